/* Subordination, suspend thresholds and calendars on a farm, with the test in the master's place.
 */
#include "sched/preemption.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "model/load.h"
#include "sched/farm.h"
#include "support/chance.h"
#include "support/test.h"

enum {
    MOST_RUNS = 512,
    RANDOM_FARMS = 60,
    RANDOM_STEPS = 150,
    RANDOM_HOSTS = 3
};

static const char *const queues[] = { "a.q", "b.q", "c.q", "d.q" };

struct task {
    struct tenant tenant;
    const struct farm_run *run; /* NULL once it has ended */
    int64_t flags;
};

static struct {
    struct farm *farm;
    struct preemption *preemption;
    struct task tasks[MOST_RUNS]; /* in the order of their starts */
    size_t count;
    int64_t changes;
} site;

#define EACH_TASK(task)                                                                 \
    for (struct task * (task) = site.tasks; (task) < site.tasks + site.count; (task)++) \
        if ((task)->run)

static void impose(void *context, struct tenant *tenant, int64_t causes)
{
    (void)context;
    struct task *task = CONTAINER_OF(tenant, struct task, tenant);
    task->flags = (task->flags & ~TASK_PREEMPTIONS) | causes;
    site.changes++;
}

static void settle(void)
{
    preemption_follow_calendars(site.preemption, site.farm->now);
    preemption_settle(site.preemption, site.farm->now, impose, NULL);
}

static void after_start(const struct farm_run *run)
{
    REQUIRE(site.count < MOST_RUNS, "too many starts");
    struct task *task = &site.tasks[site.count++];
    *task = (struct task){
        { .id = (int64_t)site.count, .allocation = &run->allocation, .flags = &task->flags }, run, 0
    };
    preemption_enter(site.preemption, &task->tenant);
    settle();
    REQUIRE(!task->flags, "a task was started only to be suspended");
}

static void schedule(void)
{
    settle();
    farm_schedule(site.farm);
}

static struct config four_queues(size_t hosts, int64_t slots)
{
    struct config config = farm_config(hosts, 0);
    farm_add(&config, "pe", "spread");
    farm_set(&config, "pe", "spread", "allocation_rule", "$round_robin");
    EACH_ROW(name, queues) {
        farm_add_queue(&config, *name,
                       config_get(config_find(&config, &queue_kind, DEFAULT_QUEUE), "hostlist"));
        farm_set(&config, "queue", *name, "slots", label_format("%" PRId64, slots).text);
        farm_set(&config, "queue", *name, "pe_list", "smp spread");
    }
    return config;
}

static void subordinate(struct config *config, const char *queue, const char *list)
{
    farm_set(config, "queue", queue, SUBORDINATE_LIST, list);
}

static void open_site(struct config config)
{
    site.farm = farm_create(config);
    site.farm->after_start = after_start;
    site.preemption = preemption_create(site.farm->backlog);
    site.count = 0;
}

static void end(struct task *task)
{
    preemption_leave(site.preemption, &task->tenant);
    size_t index = 0;
    while (site.farm->runs.items[index] != task->run)
        index++;
    farm_end_run(site.farm, index);
    task->run = NULL;
}

static void close_site(void)
{
    EACH_TASK(task)
    end(task);
    preemption_destroy(site.preemption);
    farm_destroy(site.farm);
}

/* A letter for each task that has started so far, or "-" if it has ended. */
static const char *states(void)
{
    schedule();
    struct buffer text = { 0 };
    for (const struct task *task = site.tasks; task < site.tasks + site.count; task++)
        buffer_add_text(&text,
                        task->run ? task_state_letters(task->flags | TASK_RUNNING).text : "-");
    return freed_later(buffer_take_text(&text));
}

static const char *after_submitting(const char *queue)
{
    farm_submit(site.farm, (struct wish){ .queue = queue });
    return states();
}

static const char *after_ending(size_t index)
{
    end(&site.tasks[index]);
    return states();
}

TEST(slot_wise_victims_go_by_seq_no_and_then_by_run_time)
{
    struct config config = four_queues(1, 4);
    subordinate(&config, "a.q", "slots=4(b.q:1:sr,c.q:2:lr)");
    open_site(config);
    after_submitting("b.q");
    after_submitting("b.q");
    after_submitting("c.q");
    assert_text(after_submitting("c.q"), "rrrr");
    assert_text(after_submitting("a.q"), "rrSrr");
    assert_text(after_submitting("a.q"), "rrSSrr");
    assert_text(after_submitting("a.q"), "rSSSrrr");
    assert_text(after_submitting("c.q"), "rSSSrrr");
    assert_text(after_ending(4), "rrSS-rr");
    assert_text(after_ending(5), "rrSr--r");
    assert_text(after_ending(6), "rrrr---");
    assert_text(after_ending(0), "-rrr---r");
    close_site();
}

TEST(a_job_takes_only_one_of_two_related_queues_on_a_host)
{
    struct config config = four_queues(1, 2);
    subordinate(&config, "a.q", "b.q");
    farm_set(&config, "pe", "spread", "allocation_rule", "$fill_up");
    open_site(config);
    farm_submit(
        site.farm,
        (struct wish){ .queue = "a.q|b.q", .pe = "spread", .min_slots = 1, .max_slots = 4 });
    assert_text(states(), "r");
    assert_int_equal(allocation_slots(&site.tasks->run->allocation), 2);
    close_site();
}

TEST(a_parallel_job_gives_way_whole_and_makes_room_on_its_other_hosts)
{
    struct config config = four_queues(2, 1);
    subordinate(&config, "a.q", "slots=1(b.q:1,c.q:2)");
    open_site(config);
    farm_submit(site.farm, (struct wish){ .queue = "c.q@node2" });
    schedule();
    farm_submit(site.farm, (struct wish){ .queue = "b.q", .pe = "spread", .min_slots = 2 });
    assert_text(states(), "Sr");
    assert_text(after_submitting("a.q@node1"), "rSr");
    assert_text(after_ending(2), "Sr-");
    close_site();
}

static const char *at_load(int64_t second, double load)
{
    struct host *host = site.farm->cluster->hosts.items;
    struct load_value value = { .name = "load_avg", .number = load };
    site.farm->now = second * MS_PER_SECOND;
    host_set_load(host, &(struct load_values){ &value, 1 }, site.farm->now, NULL);
    preemption_note_load(site.preemption, host);
    return states();
}

TEST(thresholds_stop_and_resume_nsuspend_tasks_in_each_interval)
{
    struct config config = four_queues(1, 4);
    farm_set(&config, "queue", "a.q", "suspend_thresholds", "load_avg=5");
    farm_set(&config, "queue", "a.q", "nsuspend", "2");
    farm_set(&config, "queue", "a.q", "suspend_interval", "60");
    open_site(config);
    farm_submit(site.farm, (struct wish){ .queue = "a.q", .tasks = 3 });
    assert_text(at_load(10, 4.9), "rrr");
    assert_text(at_load(11, 5), "rTT");
    assert_text(after_submitting("a.q"), "rTT");
    assert_text(at_load(70, 9), "rTT");
    assert_text(at_load(71, 9), "TTT");
    assert_text(at_load(131, 1), "rrTr");
    assert_text(at_load(190, 1), "rrTr");
    assert_text(at_load(191, 1), "rrrr");
    close_site();
}

TEST(a_job_too_long_for_the_calendar_holds_back_no_other)
{
    setenv("TZ", "UTC0", 1);
    tzset();
    struct config config = four_queues(1, 4);
    farm_add(&config, "calendar", "night");
    farm_set(&config, "calendar", "night", "week", "1-2=suspended");
    farm_set(&config, "queue", "a.q", "calendar", "night");
    open_site(config); /* one second after midnight */
    farm_submit(site.farm, (struct wish){ .queue = "a.q", .seconds = 3600 });
    farm_submit(site.farm, (struct wish){ .queue = "a.q" });
    farm_submit(site.farm, (struct wish){ .queue = "a.q", .seconds = 3599 });
    assert_text(states(), "rr");
    assert_text(farm_starts(site.farm), "2 3");
    site.farm->now = preemption_follow_calendars(site.preemption, site.farm->now);
    assert_int_equal(site.farm->now, 3600 * MS_PER_SECOND);
    assert_text(states(), "SS");
    site.farm->now = preemption_follow_calendars(site.preemption, site.farm->now);
    assert_text(states(), "rrr");
    close_site();
}

TEST(a_start_costs_nothing_where_there_are_no_rules)
{
    open_site(four_queues(2, 1));
    assert_text(after_submitting("a.q"), "r");
    assert_int_equal(site.tasks->tenant.lodgings.count, 0);
    end(site.tasks);
    assert_false(preemption_is_unsettled(site.preemption));
    close_site();
}

/* The lists of a.q and b.q, and for each the letters of all the queues that it counts. */
static const struct tree {
    const char *lists[2];
    const char *members[2];
} trees[] = {
    { { "b.q" }, { "ab" } },
    { { "b.q:1:lr,c.q:2,d.q:2:lr" }, { "abcd" } },
    { { "b.q", "c.q:0:lr" }, { "abc", "bc" } },
    { { "b.q:2,d.q:1", "c.q" }, { "abcd", "bc" } },
    { { "b.q:1,c.q:2", "c.q,d.q:1" }, { "abcd", "bcd" } },
};

static int64_t slots_in(const struct task *task, const char *host, const char *members)
{
    int64_t slots = 0;
    ARRAY_EACH(grant, &task->run->allocation.grants)
        if (text_equal(grant->host, host) && strchr(members, *grant->queue))
            slots += grant->slots;
    return slots;
}

/* Whether every limit holds with the running tasks and one more, which may be NULL. */
static bool limits_hold(const struct tree *tree, int64_t limit, const struct task *extra)
{
    ARRAY_EACH(host, &site.farm->cluster->hosts) {
        for (size_t i = 0; i < LENGTH_OF(tree->members) && tree->members[i]; i++) {
            int64_t running = 0;
            EACH_TASK(task)
            if (!task->flags || task == extra)
                running += slots_in(task, host->name, tree->members[i]);
            if (running > limit)
                return false;
        }
    }
    return true;
}

static void do_anything(int64_t limit)
{
    struct task *task = site.count ? &site.tasks[any_below(site.count)] : NULL;
    if (task && task->run && one_in(4)) {
        task->flags ^= TASK_SUSPENDED;
        preemption_note_tenant(site.preemption, &task->tenant);
    } else if (task && task->run) {
        end(task);
    } else if (one_in(2)) {
        farm_submit(site.farm, (struct wish){ .queue = ANY_OF(queues) });
    } else {
        farm_submit(site.farm, (struct wish){ .queue = ANY_OF(queues),
                                              .pe = one_in(2) ? "smp" : "spread",
                                              .min_slots = any_between(1, limit) });
    }
}

/* Returns how many tasks are suspended for want of slots. */
static int64_t check_site(const struct tree *tree, int64_t limit)
{
    int64_t displaced = 0;
    REQUIRE(limits_hold(tree, limit, NULL), "more than %" PRId64 " slots run", limit);
    EACH_TASK(task)
    {
        if (task->flags != TASK_DISPLACED)
            continue;
        displaced++;
        REQUIRE(!limits_hold(tree, limit, task), "a task is suspended needlessly");
        REQUIRE(*task->run->allocation.grants.items->queue != 'a', "the top queue gave way");
    }
    return displaced;
}

TEST(slot_wise_never_runs_too_much_nor_suspends_needlessly)
{
    int64_t displaced = 0;
    for (int farm = 0; farm < RANDOM_FARMS; farm++) {
        const struct tree *tree = &ANY_OF(trees);
        int64_t limit = any_between(1, 6);
        struct config config = four_queues((size_t)any_between(1, RANDOM_HOSTS), limit);
        for (size_t i = 0; i < LENGTH_OF(tree->lists) && tree->lists[i]; i++)
            subordinate(&config, queues[i],
                        label_format("slots=%" PRId64 "(%s)", limit, tree->lists[i]).text);
        if (one_in(2))
            farm_set(&config, "scheduler", "global", "policies", "priority backfill placement");
        open_site(config);
        for (int step = 0; step < RANDOM_STEPS; step++) {
            for (int64_t together = any_between(1, 3); together > 0; together--)
                do_anything(limit);
            settle();
            check_site(tree, limit);
            schedule();
            displaced += check_site(tree, limit);
        }
        close_site();
    }
    assert_true(displaced > RANDOM_FARMS);
}
