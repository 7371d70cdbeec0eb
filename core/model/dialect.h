/* What a job that was written for LSF or PBS carries beyond its request. */
#ifndef DROVER_MODEL_DIALECT_H
#define DROVER_MODEL_DIALECT_H

#include "model/setting.h"
#include "model/tasks.h"

enum {
    DIALECT_MAX_TITLE = 4094,
    DIALECT_MAX_PIECES = 1000 /* the history of each task has a copy of them */
};

/* These values are stored, and so are fixed. */
enum dialect_kind {
    DIALECT_GRID_ENGINE,
    DIALECT_LSF,
    DIALECT_PBS
};

/* Ranges of an array's indexes, in rising order. Unlike task numbers, they may start at 0. */
struct indexes {
    ARRAY_MEMBERS(struct task_range);
};

struct dialect {
    int64_t kind; /* enum dialect_kind */
    char *title;  /* the job's name as it was typed, which need not be a valid one */
    /* Tasks 1, 2, ... stand for these. Empty where each task's index is its own number. */
    struct indexes indexes;
    bool overwrites_stdout;
    bool overwrites_stderr;
    bool wants_report;      /* LSF's summary, at the end of the output file */
    char *login_shell;      /* it reads the owner's profile, and then runs the job */
    int64_t slots_per_rank; /* if above 1, the node file has a line only for every so many slots */
    struct settings typed;  /* those options of bsub that bmod and bjobs need; names may repeat */
};

extern const struct schema dialect_schema;

int dialect_check(const struct dialect *dialect, const struct task_range *tasks,
                  struct drover_error *err);

/* Reads "1,3,10-20:5", with no index below `least`, into an empty list. The caller clears it. */
int indexes_parse(const char *text, int64_t least, struct indexes *indexes,
                  struct drover_error *err);
/* The same text again. The caller frees it. */
char *indexes_format(const struct indexes *indexes) NEVER_NULL;

/* Takes over a list that is not empty, and gives the tasks that stand for it. */
struct task_range dialect_adopt_indexes(struct dialect *dialect, struct indexes *indexes);
/* The index that a task of an array stands for. */
int64_t dialect_index(const struct dialect *dialect, int64_t task);
/* Appends the ranges of tasks that stand for those of `wanted`, which start at 1 or above. */
void dialect_find_tasks(const struct dialect *dialect, const struct task_range *wanted,
                        struct indexes *tasks);

#endif
