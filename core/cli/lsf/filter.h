/* Which jobs a command is about: by id and index, or by user, queue, host, name and group. */
#ifndef DROVER_CLI_LSF_FILTER_H
#define DROVER_CLI_LSF_FILTER_H

#include "cli/lsf/site.h"

enum lsf_state {
    STATE_PEND = 1 << 0,
    STATE_PSUSP = 1 << 1,
    STATE_RUN = 1 << 2,
    STATE_USUSP = 1 << 3,
    STATE_SSUSP = 1 << 4,
    STATE_UNKWN = 1 << 5,
    STATE_DONE = 1 << 6,
    STATE_EXIT = 1 << 7,
    STATES_WAITING = STATE_PEND | STATE_PSUSP,
    STATES_SUSPENDED = STATE_PSUSP | STATE_USUSP | STATE_SSUSP,
    STATES_STARTED = STATE_RUN | STATE_USUSP | STATE_SSUSP | STATE_UNKWN,
    STATES_UNFINISHED = STATES_WAITING | STATES_STARTED,
    STATES_FINISHED = STATE_DONE | STATE_EXIT,
    STATES_ALL = STATES_UNFINISHED | STATES_FINISHED,
};

/* "7" or "7[1-3]". */
struct lsf_target {
    int64_t job;
    struct indexes indexes; /* empty for all */
    const char *word;       /* borrowed from the command line */
    bool is_known;          /* these two are set by lsf_list */
    bool has_entries;
};

/* Its strings borrow from the command line. */
struct lsf_filter {
    ARRAY_OF(struct lsf_target) targets;
    bool takes_all;     /* the job id 0 was given */
    int states;         /* enum lsf_state */
    struct texts users; /* patterns; if there are none, and no targets, the caller */
    struct texts hosts;
    const char *queue;
    const char *project;
    const char *group;
    char *name; /* a pattern for fnmatch */
    struct indexes name_indexes;
    bool reads_all_history; /* and not only that of the CLEAN_PERIOD; targets always do */
};

/* The flags that all these commands have. They come first in each table. */
enum filter_flag {
    FILTER_GROUP,
    FILTER_NAME,
    FILTER_HOSTS,
    FILTER_PROJECT,
    FILTER_QUEUE,
    FILTER_USER,
    FILTER_FLAG_COUNT
};

/* clang-format off */
#define FILTER_FLAGS                                                        \
    { "-g", "/GROUP", "only jobs in this job group, or below it" },         \
    { "-J", "NAME", "only jobs of this name, in which * is a wildcard" },   \
    { "-m", "\"HOST...\"", "only jobs on these hosts or groups" },          \
    { "-P", "PROJECT", "only jobs of this project" },                       \
    { "-q", "QUEUE", "only jobs in this queue" },                           \
    { "-u", "USER|GROUP|all", "the jobs of these users, and not your own" }
/* clang-format on */

/* Takes one of those flags, or an operand. */
int lsf_filter_take(struct lsf_filter *filter, const struct lsf_site *site, int which,
                    const char *argument, struct drover_error *err);
int lsf_filter_job(struct lsf_filter *filter, const char *word, struct drover_error *err);
int lsf_filter_name(struct lsf_filter *filter, const char *name, struct drover_error *err);
/* Whether a flag narrows the choice of jobs. */
bool lsf_filter_narrows(const struct lsf_filter *filter);
/*
 * Appends a command's words but for the targets that this cluster knows. Returns whether any target
 * is left, which may be the old cluster's.
 */
bool lsf_filter_unknown_words(const struct lsf_filter *filter, char **words, struct texts *rest);
void lsf_filter_clear(struct lsf_filter *filter);

#endif
