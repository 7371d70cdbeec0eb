/* drover hook test: tries a hook on a made-up job or host, with no cluster. */
#ifndef DROVER_HOOK_TRIAL_H
#define DROVER_HOOK_TRIAL_H

/* `words` follow "test". Returns the exit status. */
int trial_main(char **words);

#endif
