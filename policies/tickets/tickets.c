/*
 * Grid Engine's functional and override tickets. What a user, project or department holds is
 * divided among its running tasks and the one that wants to start. So whoever is furthest below
 * their share has the most for the next task.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "holders.h"

struct tickets {
    struct holders holders;
    bool is_in_use;
    bool divides_shares;
    bool divides_tickets;
    double pools[CATEGORY_COUNT];
    double job_pool;
    double all_pools; /* the share tree's too */
};

static double scheduler_number(const struct tickets *tickets, const char *attribute)
{
    const struct holders *holders = &tickets->holders;
    double number = holders->core->setting_number(holders->config, "scheduler", NULL, attribute);
    return MAX(number, 0);
}

static void split_pool(struct tickets *tickets, double pool)
{
    static const char *const weights[CATEGORY_COUNT] = { "weight_user", "weight_project",
                                                         "weight_department" };
    double job_weight = scheduler_number(tickets, "weight_job");
    double sum = job_weight;
    for (int category = 0; category < CATEGORY_COUNT; category++)
        sum += scheduler_number(tickets, weights[category]);
    if (sum == 0)
        return;
    tickets->job_pool = pool * job_weight / sum;
    for (int category = 0; category < CATEGORY_COUNT; category++)
        tickets->pools[category] = pool * scheduler_number(tickets, weights[category]) / sum;
}

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    struct tickets *tickets = malloc(sizeof *tickets);
    if (!tickets)
        return core->core->fail(err, "out of memory");
    *tickets = (struct tickets){ .holders = { .core = core, .config = config } };
    double pool = scheduler_number(tickets, "weight_tickets_functional");
    split_pool(tickets, pool);
    tickets->all_pools = pool;
    if (core->tree_is_configured(config))
        tickets->all_pools += scheduler_number(tickets, "weight_tickets_share");
    tickets->divides_shares = scheduler_number(tickets, "share_functional_shares") > 0;
    tickets->divides_tickets = scheduler_number(tickets, "share_override_tickets") > 0;
    tickets->is_in_use = pool > 0 || holders_have_tickets(&tickets->holders);
    *self = tickets;
    return 0;
}

static void destroy(void *self)
{
    struct tickets *tickets = self;
    holders_clear(&tickets->holders);
    free(tickets);
}

static void prepare(void *self, const struct drover_ledger *ledger, int64_t now)
{
    (void)now;
    struct tickets *tickets = self;
    if (tickets->is_in_use)
        holders_take_census(&tickets->holders, ledger);
}

static bool follows_starts(void *self)
{
    const struct tickets *tickets = self;
    return tickets->is_in_use;
}

/* A job that is not ready is in no total, and so may have more than all. */
static double fraction(double shares, double total)
{
    return shares > 0 ? shares / MAX(total, shares) : 0;
}

static double functional_part(const struct tickets *tickets, int category,
                              const struct holder *holder, double tasks)
{
    const struct totals *totals = &tickets->holders.totals[category];
    if (tickets->divides_shares)
        return tickets->pools[category] * fraction(holder->shares, totals->shares) / tasks;
    return tickets->pools[category] * fraction(holder->shares, totals->shares_times_jobs);
}

static void rate(void *self, const struct drover_job *job, int64_t now,
                 struct drover_rating *rating)
{
    (void)now;
    struct tickets *tickets = self;
    const struct drover_policy_services *core = tickets->holders.core;
    rating->override_tickets += (double)core->job_override_tickets(job);
    if (!tickets->is_in_use)
        return;
    double functional =
        tickets->job_pool * fraction((double)core->job_share(job), tickets->holders.job_shares);
    const struct member *member = holders_update(&tickets->holders, core->job_account(job));
    for (int category = 0; member && category < CATEGORY_COUNT; category++) {
        const struct holder *holder = member->holders[category];
        if (!holder)
            continue;
        double tasks = (double)MAX(holder->running_tasks + !rating->is_running, 1);
        functional += functional_part(tickets, category, holder, tasks);
        rating->override_tickets += holder->tickets / (tickets->divides_tickets ? tasks : 1);
    }
    rating->functional_tickets += functional;
    rating->share += fraction(functional, tickets->all_pools);
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "tickets"),
    .create = create,
    .destroy = destroy,
    .prepare = prepare,
    .rate = rate,
    .follows_starts = follows_starts,
};
