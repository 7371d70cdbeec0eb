/* One test of a condition, such as "done(7)" or "numexit(align, >2)", and how it is written. */
#ifndef DROVER_MODEL_CONDITION_TEST_H
#define DROVER_MODEL_CONDITION_TEST_H

#include "model/expression.h"
#include "model/tasks.h"

/* What makes a task count. */
enum criterion {
    CRITERION_DONE,
    CRITERION_ENDED,
    CRITERION_EXIT,
    CRITERION_STARTED,
    CRITERION_POST_DONE,
    CRITERION_POST_ERROR,
    CRITERION_HELD,
    CRITERION_PENDING,
    CRITERION_RUNNING,
    CRITERION_DISPATCHED, /* running or suspended */
};

struct comparison {
    bool is_given;
    enum operation operation; /* from OP_LESS to OP_UNEQUAL */
    int64_t number;
};

/* The tasks that a test is about. */
struct subject {
    int64_t job; /* or else the name */
    char *name;
    bool is_prefix;
    struct task_range tasks; /* empty for all */
    bool is_paired;          /* each task of the dependent looks only at the one in its own place */
};

struct condition_test {
    enum criterion criterion;
    struct subject subject;
    struct comparison status; /* of exit(); without it, any status counts */
    struct comparison count;  /* without it, every task has to count */
};

/*
 * Reads a test into a zeroed `*test`, and moves `*next` past it, or to where it is wrong. The
 * caller frees the subject's name, even after a failure.
 */
int condition_test_parse(struct condition_test *test, const char **next, struct drover_error *err);

#endif
