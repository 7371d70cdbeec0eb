/* Jobs as LSF sees them, whether they are live or in the history. */
#ifndef DROVER_CLI_LSF_ENTRY_H
#define DROVER_CLI_LSF_ENTRY_H

#include "cli/lsf/filter.h"

struct lsf_job {
    int64_t id;
    const char *owner;
    int64_t submit_time;
    struct job_spec spec; /* for a finished job from qsub, little but its name */
    bool is_array;
    ARRAY_OF(size_t) entries; /* where its entries are, among all that were fetched */
};

/* One task, or a span of them that are alike. It borrows from its listing. */
struct lsf_entry {
    const struct lsf_job *job;
    struct task_range tasks;
    enum lsf_state state;
    int64_t flags;     /* enum task_flag, of a live one */
    const char *queue; /* NULL, like the host, until it is dispatched */
    const char *host;
    int64_t slots;
    struct grants grants;      /* empty unless there are several */
    struct step_result result; /* of a live one, only the start and the usage */
};

struct lsf_entries {
    ARRAY_MEMBERS(struct lsf_entry);
};

/* Runs the statement that follows for each task of an entry. */
#define ENTRY_EACH_TASK(task, entry)                                          \
    for (int64_t(task) = (entry)->tasks.first; (task) <= (entry)->tasks.last; \
         (task) += (entry)->tasks.step)

enum lsf_state lsf_state_of(const struct task_row *row);
const char *lsf_state_name(enum lsf_state state) NEVER_NULL;

/* The first queue that a job asks for; "-" if it names none. */
struct label lsf_asked_queue(const struct job_spec *spec);
/* Where it runs or ran, or else the one that it asks for. */
struct label lsf_entry_queue(const struct lsf_entry *entry);
const char *lsf_entry_project(const struct lsf_entry *entry) NEVER_NULL;
/* A task's index; 0 if the job is no array. */
int64_t lsf_entry_index(const struct lsf_entry *entry, int64_t task);
/* "7" or "7[3]". */
struct label lsf_entry_id(const struct lsf_entry *entry, int64_t task);
/* "align" or "align[3]". The caller frees it. */
char *lsf_entry_name(const struct lsf_entry *entry, int64_t task) NEVER_NULL;
/* Appends "4*node1" for each host, or "node1" for one slot. */
void lsf_entry_hosts(const struct lsf_entry *entry, struct texts *hosts);
/* How long it has run. */
int64_t lsf_entry_run_seconds(const struct lsf_entry *entry);
/* Appends why a task waits or is suspended, if it does. */
void lsf_entry_reasons(struct drover_client *client, const struct lsf_entry *entry,
                       struct texts *reasons);

/* "Dec  6 09:05" in lists, and "Sun Dec  6 09:05:21" in long reports. */
struct label lsf_short_time(int64_t moment);
struct label lsf_long_time(int64_t moment);

#endif
