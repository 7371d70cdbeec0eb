/*
 * The condition of -depend: tests on other jobs, joined by !, && and ||. A test is judged by a
 * tally of its tasks, and every term remembers its truth, so a change costs only what it changes.
 */
#ifndef DROVER_MODEL_CONDITION_H
#define DROVER_MODEL_CONDITION_H

#include "model/condition_test.h"
#include "model/standing.h"

#define CONDITION_MAX_LENGTH (128 * KIB)

struct truth {
    bool holds;    /* now */
    bool is_final; /* whatever happens to the tasks that have not ended */
};

/* Some tasks, as one test sees them. */
struct tally {
    int64_t total;
    int64_t counted;
    int64_t ended;
    int64_t counted_for_good; /* those that count and have ended */
};

struct condition {
    struct expression expression;
    ARRAY_OF(struct condition_test) tests;
    ARRAY_OF(size_t) test_terms;      /* where each test is among the expression's terms */
    struct condition_term *judgments; /* one for each of those */
};

/* A test that keeps a condition from holding. */
struct culprit {
    size_t test;
    bool is_negated; /* it holds, and should not */
};

struct culprits {
    ARRAY_MEMBERS(struct culprit);
};

bool truth_equal(struct truth a, struct truth b);
bool truth_is_never(struct truth truth);

/* Whether a task with that standing counts for a test. */
bool condition_test_counts(const struct condition_test *test, int64_t standing);
/* Adds tasks of one standing to a test's tally. A negative number takes them away. */
void tally_add(struct tally *tally, const struct condition_test *test, int64_t standing,
               int64_t tasks);
struct truth tally_judge(const struct tally *tally, const struct condition_test *test);

/* Every test starts false, and not final. The caller clears the condition, even after a failure. */
int condition_parse(struct condition *condition, const char *text, struct drover_error *err);
void condition_clear(struct condition *condition);

/* Gives a test its truth. Returns whether that differs from the one before. */
bool condition_set(struct condition *condition, size_t test, struct truth truth);
struct truth condition_truth(const struct condition *condition);
/*
 * Appends, as they are written, the tests for which a false condition waits; or, if it can never
 * hold, those that make it so.
 */
void condition_blame(const struct condition *condition, struct culprits *culprits);
/* A test as it was written. The caller frees the result. */
char *condition_quote(const struct condition *condition, size_t test) NEVER_NULL;

#endif
