/* Those who hold shares and tickets: users, projects and departments, each with its running tasks.
 */
#ifndef DROVER_TICKETS_HOLDERS_H
#define DROVER_TICKETS_HOLDERS_H

#include <drover/policy.h>

enum category {
    USERS,
    PROJECTS,
    DEPARTMENTS,
    CATEGORY_COUNT
};

struct holder {
    char *name;
    double shares;  /* fshare */
    double tickets; /* oticket */
    int64_t running_tasks;
    uint64_t census;   /* the one that running_tasks belongs to */
    uint64_t totalled; /* the last census that found it with a job */
};

/* One account's holders. Each is NULL if the account has none in that category. */
struct member {
    struct holder *holders[CATEGORY_COUNT];
    int64_t counted_tasks; /* its part in their running_tasks */
    uint64_t census;       /* the last that counted it */
};

/* The sums over a category's holders that have jobs. */
struct totals {
    double shares;
    double shares_times_jobs;
};

/* It starts zeroed, but for the first two. */
struct holders {
    const struct drover_policy_services *core;
    const struct drover_config *config;
    void *by_name[CATEGORY_COUNT]; /* trees of tsearch */
    struct member *members;        /* by the account's index */
    size_t member_count;
    uint64_t census;
    struct totals totals[CATEGORY_COUNT];
    double job_shares;
};

void holders_clear(struct holders *holders);

/* Whether anyone can have override tickets under this configuration. */
bool holders_have_tickets(const struct holders *holders);

/* Counts all jobs anew, and works out the totals. */
void holders_take_census(struct holders *holders, const struct drover_ledger *ledger);

/*
 * Brings the running tasks of an account's holders up to date. The result lasts until the next
 * call. NULL if memory is short.
 */
const struct member *holders_update(struct holders *holders, const struct drover_account *account);

#endif
