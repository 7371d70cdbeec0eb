/* History: one record for each step that ended, and for each span of tasks deleted unrun. */
#ifndef DROVER_MODEL_ACCOUNTING_H
#define DROVER_MODEL_ACCOUNTING_H

#include "model/outlet.h"
#include "model/run.h"

/* The highest job id that an accounting file can hold. */
#define ACCOUNTING_MAX_JOB INT64_C(4294967295)

/* Grid Engine measures these by themselves, so they do not follow from the rest of its line. */
struct stated_usage {
    double cpu_seconds;
    double io_gb;
    double io_wait_seconds;
};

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
    struct outlet outlet;
    struct bytes outline; /* of a job for LSF or PBS: its encoded job_spec, for bjobs */
    struct grants grants; /* of such a job, if it had several */
    int64_t import_time;  /* 0 for a job of this cluster; another's may have the same id */
    bool is_from_file;    /* it was read from a line, which stated the following */
    struct stated_usage stated;
    char *licenses; /* the seats that the run was granted, as "a=1&&b=2"; only with its script */
};

struct accountings {
    ARRAY_MEMBERS(struct accounting);
};

extern const struct schema accounting_schema;

double accounting_wall_seconds(const struct accounting *record);
/* Its processor time and I/O, as stated or else as measured. */
struct stated_usage accounting_totals(const struct accounting *record);
/*
 * "1.node1" for a step that qrsh -inherit added; "NONE" for the job's script. The caller frees it.
 */
char *accounting_step_name(const struct accounting *record) NEVER_NULL;
/* Appends the record as a line of Grid Engine's accounting file. */
void accounting_format_line(const struct accounting *record, struct buffer *out);
/* Reads such a line, without its end. The caller clears the record, even after a failure. */
int accounting_parse_line(const char *line, struct accounting *record, struct drover_error *err);
/* The job that such a line is about, or 0. */
int64_t accounting_line_job(const char *line);

#endif
