/* Traces the master's refusal of a job back to the file and line of the option at fault. */
#ifndef DROVER_LIBDROVER_BLAME_H
#define DROVER_LIBDROVER_BLAME_H

#include "libdrover/mentions.h"

/* Remembers where those options stand whose values only the master checks. */
void blame_note(struct job_options *options, const struct mentions *mentions);
/* Puts the place before the message, if an option there brought in the word that it quotes. */
void blame_locate(const struct job_options *options, struct drover_error *err);

#endif
