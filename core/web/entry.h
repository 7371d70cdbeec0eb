/* One line of the list of jobs: a task that runs or has ended, or a span of like ones that wait. */
#ifndef DROVER_WEB_ENTRY_H
#define DROVER_WEB_ENTRY_H

#include "cli/json.h"

enum phase {
    PHASE_RUNNING,
    PHASE_SUSPENDED,
    PHASE_ERROR,
    PHASE_WAITING,
    PHASE_HELD,
    PHASE_SUCCEEDED,
    PHASE_FAILED,
    PHASE_DELETED,
    PHASE_COUNT,
    LIVE_PHASES = PHASE_SUCCEEDED
};

/* As the API and the metrics call them, ended by NULL. */
extern const char *const phase_names[];

struct entry {
    struct task_row row; /* that of a waiting task has a queue if only one is open to it */
    enum phase phase;
    int64_t end_time;
    int64_t exit_status;
};

struct entries {
    ARRAY_MEMBERS(struct entry);
};

/* Takes what the row owns, and zeroes it. */
struct entry entry_from_row(struct task_row *row);
struct entry entry_from_history(const struct accounting *record);
void entries_clear(struct entries *entries);

int64_t entry_tasks(const struct entry *entry);
/* Whether it has slots on a host now. */
bool entry_is_placed(const struct entry *entry);
/* Sorts live entries: by phase, then those that wait by their turn, then by id. */
void entries_sort(struct entries *entries);

/* Each gives a new reference. */
json_t *json_from_entry(const struct entry *entry);
/* An object from the names of the first so many phases to their counts. */
json_t *json_from_phases(const int64_t *counts, size_t phases);

#endif
