/* Random quotas and work under every plan, against a count that is made afresh each time. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "sched/farm.h"
#include "support/chance.h"
#include "support/test.h"

enum {
    CLUSTERS = 60, /* for each plan */
    STEPS = 120,
    HOSTS = 3,
    QUEUES = 2,
    PLACES = HOSTS * QUEUES,
    QUEUE_SLOTS = 3,
    LICENCES = 8,
    SETS = 2,
    RULES = 3,
    NAMES = 3,
    NO_LIMIT = 1000
};

enum {
    USER,
    PROJECT,
    PE,
    QUEUE,
    HOST,
    SCOPES
};

/* The test knows everything by its index here. */
static const char *const names[SCOPES][NAMES] = { { "ann", "bob", "cat" },
                                                  { NULL, "p1", "p2" },
                                                  { NULL, "smp", "mpi" },
                                                  { "all.q", "b.q", NULL },
                                                  { "node1", "node2", "node3" } };
static const char *const words[SCOPES] = { "users", "projects", "pes", "queues", "hosts" };

/* A list, and for each of those names whether it admits it. */
static const struct list {
    const char *text;
    const char *admits;
} lists[SCOPES][5] = {
    { { "*", "yyy" },
      { "ann", "y--" },
      { "@team", "-yy" },
      { "!bob", "y-y" },
      { "*a*,!@team", "y--" } },
    { { "*", "-yy" }, { "!*", "y--" }, { "p1", "-y-" }, { "!p1", "y-y" }, { "p1,p2", "-yy" } },
    { { "*", "-yy" }, { "!*", "y--" }, { "smp", "-y-" }, { "!smp", "y-y" }, { "m*", "--y" } },
    { { "*", "yy-" }, { "all.q", "y--" }, { "!all.q", "-y-" }, { "b*", "-y-" }, { "*.q", "yy-" } },
    { { "*", "yyy" },
      { "NODE1", "y--" },
      { "@rack", "-yy" },
      { "!@rack", "y--" },
      { "@rack,!node3", "-y-" } },
};

struct rule {
    const struct list *lists[SCOPES]; /* NULL where it has no filter */
    bool is_each[SCOPES];
    int64_t slots;
    int64_t licences;
    int64_t seconds;
};

/* One slot of a task. */
struct slot {
    size_t is[SCOPES];
    int64_t licences;
    int64_t seconds;
    bool is_first;
};

struct slots {
    ARRAY_MEMBERS(struct slot);
};

static const struct plan {
    const char *policy;
    const char *strict;
    const char *depth;
    bool holds_back; /* jobs that fit, for one that waits for room */
} plans[] = { { "fifo", "false", "1", false },
              { "fifo", "true", "1", true },
              { "backfill", "false", "1", true },
              { "backfill", "false", "3", true },
              { "backfill", "false", "1000", true } };

static struct rule rules[SETS][RULES];
static int64_t maxujobs;

static void add_any_rule(struct rule *rule, struct buffer *text)
{
    *rule = (struct rule){ .slots = any_between(0, 6),
                           .licences = one_in(3) ? any_between(1, 4) : NO_LIMIT,
                           .seconds = one_in(4) ? any_between(1, 100) : NO_LIMIT };
    for (size_t scope = 0; scope < SCOPES; scope++) {
        if (!one_in(scope == USER || scope == HOST ? 2 : 4))
            continue;
        rule->lists[scope] = &ANY_OF(lists[scope]);
        rule->is_each[scope] = one_in(2);
        buffer_printf(text, rule->is_each[scope] ? "%s {%s} " : "%s %s ", words[scope],
                      rule->lists[scope]->text);
    }
    buffer_printf(text, "to slots=%" PRId64 ",lic=%" PRId64 ",h_rt=%" PRId64 ";", rule->slots,
                  rule->licences, rule->seconds);
}

static void add_any_quotas(struct config *config)
{
    for (size_t set = 0; set < SETS; set++) {
        struct label name = label_format("set%zu", set);
        struct buffer text = { 0 };
        EACH_ROW(rule, rules[set])
            add_any_rule(rule, &text);
        farm_add(config, "resource_quota", name.text);
        farm_set(config, "resource_quota", name.text, "limit", text.data);
        buffer_clear(&text);
    }
    maxujobs = one_in(3) ? any_between(1, 3) : NO_LIMIT;
    farm_set(config, "scheduler", "global", "maxujobs", label_format("%" PRId64, maxujobs).text);
}

static struct config any_config(const struct plan *plan)
{
    struct config config = farm_config(HOSTS, QUEUE_SLOTS);
    farm_set(&config, "scheduler", "global", "policies",
             label_format("priority %s placement", plan->policy).text);
    farm_set(&config, "scheduler", "global", "strict_order", plan->strict);
    farm_set(&config, "scheduler", "global", "reservation_depth", plan->depth);
    farm_add_queue(&config, "b.q", "node1 node2 node3");
    farm_set(&config, "queue", "b.q", "slots", label_format("%d", QUEUE_SLOTS).text);
    farm_set(&config, "queue", "b.q", "pe_list", "smp mpi");
    farm_add(&config, "complex", "lic");
    farm_set(&config, "complex", "lic", "consumable", "YES");
    farm_set(&config, "exechost", "global", "complex_values",
             label_format("lic=%d", LICENCES).text);
    farm_add(&config, "userset", "team");
    farm_set(&config, "userset", "team", "entries", "bob,cat");
    farm_add(&config, "hostgroup", "@rack");
    farm_set(&config, "hostgroup", "@rack", "hostlist", "node2 node3");
    add_any_quotas(&config);
    return config;
}

static size_t index_of(size_t scope, const char *name)
{
    size_t index = 0;
    while (index < NAMES - 1 && !text_equal(names[scope][index], name))
        index++;
    return index;
}

static void add_slots(struct slots *slots, const struct wish *wish, size_t place, int64_t count,
                      bool has_first)
{
    for (int64_t i = 0; i < count; i++)
        *ARRAY_PUSH(slots) = (struct slot){
            .is = { index_of(USER, wish->owner), index_of(PROJECT, wish->project),
                    index_of(PE, wish->pe), place / HOSTS, place % HOSTS },
            .licences = wish->resources ? 1 : 0,
            .seconds = wish->seconds,
            .is_first = has_first && i == 0,
        };
}

static void add_run(struct slots *slots, const struct farm_run *run)
{
    ARRAY_EACH(grant, &run->allocation.grants)
        add_slots(slots, &run->job->wish,
                  index_of(QUEUE, grant->queue) * HOSTS + index_of(HOST, grant->host), grant->slots,
                  grant == run->allocation.grants.items);
}

static struct slots slots_in_use(const struct farm *farm)
{
    struct slots slots = { 0 };
    ARRAY_EACH(run, &farm->runs)
        add_run(&slots, *run);
    return slots;
}

static const struct rule *first_rule(size_t set, const struct slot *slot)
{
    EACH_ROW(rule, rules[set]) {
        bool admits = true;
        for (size_t scope = 0; scope < SCOPES; scope++)
            admits &= !rule->lists[scope] || rule->lists[scope]->admits[slot->is[scope]] == 'y';
        if (admits)
            return rule;
    }
    return NULL;
}

/* Each of these two holds one slot against those from number `from` on. */
static bool keeps_set(size_t set, const struct slots *slots, size_t from, const struct slot *slot)
{
    const struct rule *rule = first_rule(set, slot);
    int64_t count = 0;
    int64_t licences = 0;
    for (size_t i = from; rule && i < slots->count; i++) {
        const struct slot *other = &slots->items[i];
        bool shares = first_rule(set, other) == rule;
        for (size_t scope = 0; scope < SCOPES; scope++)
            shares &= !rule->is_each[scope] || other->is[scope] == slot->is[scope];
        count += shares;
        licences += shares ? other->licences : 0;
    }
    return !rule ||
           (count <= rule->slots && licences <= rule->licences && slot->seconds <= rule->seconds);
}

static bool keeps_quotas(const struct slots *slots, size_t from, const struct slot *slot)
{
    int64_t jobs = 0;
    for (size_t i = from; i < slots->count; i++)
        jobs += slots->items[i].is_first && slots->items[i].is[USER] == slot->is[USER];
    bool keeps = jobs <= maxujobs;
    for (size_t set = 0; set < SETS; set++)
        keeps = keeps && keeps_set(set, slots, from, slot);
    return keeps;
}

static bool has_room(const struct slots *slots, const struct slot *slot)
{
    int64_t here = 0;
    int64_t licences = 0;
    ARRAY_EACH(other, slots) {
        here += other->is[QUEUE] == slot->is[QUEUE] && other->is[HOST] == slot->is[HOST];
        licences += other->licences;
    }
    return here <= QUEUE_SLOTS && licences <= LICENCES;
}

static void check_start(const struct farm *farm, const struct farm_run *run)
{
    struct slots slots = slots_in_use(farm);
    add_run(&slots, run);
    ARRAY_EACH(slot, &slots) {
        REQUIRE(has_room(&slots, slot), "job %" PRId64 " oversubscribes", run->job->sched.id);
        REQUIRE(keeps_quotas(&slots, 0, slot), "job %" PRId64 " breaks a quota",
                run->job->sched.id);
    }
    ARRAY_CLEAR(&slots);
}

/* Whether all the slots of a task fit in one place. */
static bool fits(const struct farm *farm, const struct wish *wish, bool quotas_are_unused)
{
    struct slots slots = slots_in_use(farm);
    size_t running = slots.count;
    bool found = false;
    for (size_t place = 0; !found && place < PLACES; place++) {
        slots.count = running;
        add_slots(&slots, wish, place, wish->min_slots, true);
        const struct slot *slot = &slots.items[running];
        found =
            has_room(&slots, slot) && keeps_quotas(&slots, quotas_are_unused ? running : 0, slot);
    }
    ARRAY_CLEAR(&slots);
    return found;
}

/*
 * A job that fits may wait only behind one that lacks more than its quota. The matcher spreads a
 * job of mpi greedily, so for those this cannot be told. Returns how many wait for a quota alone.
 */
static size_t check_waiting(const struct farm *farm, const struct plan *plan)
{
    size_t held_by_quota = 0;
    ARRAY_EACH(each, &farm->jobs) {
        const struct farm_job *job = *each;
        if (job->waiting == 0 || job->held)
            continue;
        bool is_spread = text_equal(job->wish.pe, "mpi") && job->wish.min_slots > 1;
        REQUIRE(is_spread || !fits(farm, &job->wish, false), "job %" PRId64 " is left waiting",
                job->sched.id);
        bool lacks_only_quota = !is_spread && fits(farm, &job->wish, true);
        held_by_quota += lacks_only_quota;
        if (plan->holds_back && !lacks_only_quota)
            break;
    }
    return held_by_quota;
}

static void submit_one(struct farm *farm)
{
    const char *pe = ANY_OF(names[PE]);
    int64_t slots = pe ? any_between(1, QUEUE_SLOTS) : 1;
    farm_submit(farm, (struct wish){ .owner = ANY_OF(names[USER]),
                                     .project = ANY_OF(names[PROJECT]),
                                     .pe = pe,
                                     .min_slots = slots,
                                     .max_slots = pe && one_in(4) ? slots + 2 : slots,
                                     .tasks = any_between(1, 3),
                                     .resources = one_in(3) ? "lic=1" : NULL,
                                     .seconds = one_in(4) ? 0 : any_between(1, 100) });
}

static void end_one(struct farm *farm)
{
    farm->now += any_between(0, 20) * MS_PER_SECOND;
    if (farm->runs.count)
        farm_end_run(farm, any_below(farm->runs.count));
}

/* It is often the oldest, lest a job that can never run stand in front for good. */
static void meddle_with_a_job(struct farm *farm)
{
    ARRAY_EACH(job, &farm->jobs) {
        if ((*job)->waiting == 0 || one_in(3))
            continue;
        if (one_in(2))
            farm_delete(farm, *job);
        else
            farm_hold(farm, *job, !(*job)->held);
        return;
    }
}

static void check_plan(const struct plan *plan)
{
    static void (*const actions[])(struct farm *) = { submit_one, submit_one, end_one, end_one,
                                                      meddle_with_a_job };
    size_t starts = 0;
    size_t held_by_quota = 0;
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        struct farm *farm = farm_create(any_config(plan));
        farm->before_start = check_start;
        for (int step = 0; step < STEPS; step++) {
            ANY_OF(actions)(farm);
            if (one_in(3))
                continue;
            farm_schedule(farm);
            held_by_quota += check_waiting(farm, plan);
        }
        starts += farm->started.count;
        farm_destroy(farm);
    }
    assert_true(starts > CLUSTERS && held_by_quota > CLUSTERS);
}

TEST(no_plan_breaks_a_quota_or_leaves_waiting_what_the_quotas_allow)
{
    EACH_ROW(plan, plans)
        check_plan(plan);
}
