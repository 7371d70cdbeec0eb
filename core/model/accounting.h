/* History: one record for each step that ended, and for each span of tasks deleted unrun. */
#ifndef DROVER_MODEL_ACCOUNTING_H
#define DROVER_MODEL_ACCOUNTING_H

#include "model/run.h"

struct accounting {
    int64_t number; /* its place in the history */
    int64_t job;
    bool array;
    struct task_range tasks;
    int64_t step; /* 0 for the job's script */
    char *name;
    char *owner;
    int64_t uid;
    char *group;
    char *account;
    char *project;
    char *department;
    int64_t priority;
    int64_t submit_time;
    char *queue; /* NULL, like the host, if it was never dispatched */
    char *host;
    char *pe;
    int64_t slots;
    char *category; /* the request, as qsub options */
    struct step_result result;
    bool interim; /* the task did not end here: it waits again, perhaps in the error state */
    int64_t reservation;
    int64_t reservation_time; /* when that was granted */
};

extern const struct schema accounting_schema;

double accounting_wall_seconds(const struct accounting *record);
/*
 * "1.node1" for a step that qrsh -inherit added; "NONE" for the job's script. The caller frees it.
 */
char *accounting_step_name(const struct accounting *record) NEVER_NULL;
/* Appends the record as a line of Grid Engine's accounting file. */
void accounting_format_line(const struct accounting *record, struct buffer *out);
/* The job that such a line is about, or 0. */
int64_t accounting_line_job(const char *line);

#endif
