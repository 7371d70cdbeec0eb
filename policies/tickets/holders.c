#include "holders.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_DEPARTMENT "defaultdepartment"

static const char *const kinds[CATEGORY_COUNT] = { "user", "project", "userset" };

static int compare_holders(const void *a, const void *b)
{
    return strcmp(((const struct holder *)a)->name, ((const struct holder *)b)->name);
}

static void free_holder(void *holder)
{
    free(((struct holder *)holder)->name);
    free(holder);
}

void holders_clear(struct holders *holders)
{
    for (int category = 0; category < CATEGORY_COUNT; category++)
        tdestroy(holders->by_name[category], free_holder);
    free(holders->members);
}

bool holders_have_tickets(const struct holders *holders)
{
    const struct drover_policy_services *core = holders->core;
    for (int category = 0; category < CATEGORY_COUNT; category++) {
        const char *name;
        for (size_t i = 0; (name = core->object_name(holders->config, kinds[category], i)); i++)
            if (core->setting_number(holders->config, kinds[category], name, "oticket") > 0)
                return true;
    }
    return core->setting_number(holders->config, "global", NULL, "auto_user_oticket") > 0;
}

/* A user who has no object gets the global setting `automatic`. */
static double amount_of(const struct holders *holders, int category, const char *name,
                        const char *attribute, const char *automatic)
{
    const struct drover_policy_services *core = holders->core;
    double amount = core->setting_number(holders->config, kinds[category], name, attribute);
    if (!isnan(amount))
        return amount;
    return category == USERS ? core->setting_number(holders->config, "global", NULL, automatic) : 0;
}

/* Makes the holder if it is new. NULL if memory is short. */
static struct holder *find_holder(struct holders *holders, int category, const char *name)
{
    struct holder wanted = { .name = (char *)name };
    struct holder **found = tfind(&wanted, &holders->by_name[category], compare_holders);
    if (found)
        return *found;
    struct holder *holder = malloc(sizeof *holder);
    if (!holder)
        return NULL;
    *holder = (struct holder){
        .name = strdup(name),
        .shares = amount_of(holders, category, name, "fshare", "auto_user_fshare"),
        .tickets = amount_of(holders, category, name, "oticket", "auto_user_oticket"),
    };
    if (holder->name && tsearch(holder, &holders->by_name[category], compare_holders))
        return holder;
    free_holder(holder);
    return NULL;
}

static struct member *find_member(struct holders *holders, size_t index)
{
    if (index >= holders->member_count) {
        size_t count = 2 * (index + 1);
        struct member *members = reallocarray(holders->members, count, sizeof *members);
        if (!members)
            return NULL;
        memset(members + holders->member_count, 0,
               (count - holders->member_count) * sizeof *members);
        holders->members = members;
        holders->member_count = count;
    }
    return &holders->members[index];
}

/* An account's department can change, so the names are checked at each census. */
static void enrol(struct holders *holders, struct member *member,
                  const struct drover_account *account)
{
    const char *department = account->department ? account->department : DEFAULT_DEPARTMENT;
    const char *names[CATEGORY_COUNT] = { account->user, account->project, department };
    for (int category = 0; category < CATEGORY_COUNT; category++) {
        struct holder **holder = &member->holders[category];
        if (names[category] && (!*holder || strcmp((*holder)->name, names[category]) != 0))
            *holder = find_holder(holders, category, names[category]);
        if (*holder && (*holder)->census != holders->census) {
            (*holder)->census = holders->census;
            (*holder)->running_tasks = 0;
        }
    }
    member->counted_tasks = 0;
    member->census = holders->census;
}

const struct member *holders_update(struct holders *holders, const struct drover_account *account)
{
    struct member *member = find_member(holders, account->index);
    if (!member)
        return NULL;
    if (member->census != holders->census)
        enrol(holders, member, account);
    for (int category = 0; category < CATEGORY_COUNT; category++)
        if (member->holders[category])
            member->holders[category]->running_tasks +=
                account->running_tasks - member->counted_tasks;
    member->counted_tasks = account->running_tasks;
    return member;
}

static void add_to_totals(struct holders *holders, const struct member *member, int64_t jobs)
{
    for (int category = 0; category < CATEGORY_COUNT; category++) {
        struct holder *holder = member->holders[category];
        if (!holder)
            continue;
        struct totals *totals = &holders->totals[category];
        if (holder->totalled != holders->census)
            totals->shares += holder->shares;
        holder->totalled = holders->census;
        totals->shares_times_jobs += holder->shares * (double)jobs;
    }
}

void holders_take_census(struct holders *holders, const struct drover_ledger *ledger)
{
    holders->census++;
    holders->job_shares = 0;
    memset(holders->totals, 0, sizeof holders->totals);
    size_t count = holders->core->account_count(ledger);
    for (size_t i = 0; i < count; i++) {
        const struct drover_account *account = holders->core->account_at(ledger, i);
        int64_t jobs = account->ready_jobs + account->running_tasks;
        const struct member *member = jobs ? holders_update(holders, account) : NULL;
        if (member)
            add_to_totals(holders, member, jobs);
        holders->job_shares += (double)account->job_shares;
    }
}
