/* The LSF cluster that a site is leaving, which lsf_old_cluster reaches. */
#ifndef DROVER_CLI_LSF_OLD_CLUSTER_H
#define DROVER_CLI_LSF_OLD_CLUSTER_H

#include "cli/lsf/site.h"

/* Whether there is one. For a command that has itself been forwarded, there is not. */
bool old_cluster_exists(const struct lsf_site *site);
/* Whether the first of the queues in a list is one of lsf_forward_queues. */
bool old_cluster_has_queue(const struct lsf_site *site, const char *queues);

/*
 * Runs this command there with other words, on this one's streams, but reading `input` if that is
 * not NULL. Returns its exit status.
 */
int old_cluster_run(const struct lsf_site *site, char *const *words, const struct bytes *input);

struct old_answer {
    int status;
    struct buffer output;
    struct buffer complaints;
};

/* The same under a time limit, keeping what it prints. The caller clears the answer, always. */
int old_cluster_ask(const struct lsf_site *site, char *const *words, struct old_answer *answer,
                    struct drover_error *err);
void old_answer_clear(struct old_answer *answer);

#endif
