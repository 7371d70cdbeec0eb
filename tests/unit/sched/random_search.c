/* The matcher's shortcuts, against a search that asks every instance of a farm of several blocks.
 */
#include <inttypes.h>

#include "model/load.h"
#include "sched/booking.h"
#include "sched/farm.h"
#include "support/chance.h"
#include "support/test.h"

enum {
    CLUSTERS = 8,
    STEPS = 150,
    HOSTS = 70,
    MANY_HOSTS = 1000,
    MANY_TASKS = 200
};

static void add_consumable(struct config *config, const char *name)
{
    farm_add(config, "complex", name);
    farm_set(config, "complex", name, "consumable", "YES");
}

static struct config any_config(void)
{
    static const char *const methods[] = { "load", "seqno", "pack" };
    static const char *const formulas[] = { "np_load_avg", "-mem_free", "np_load_avg*(seats-3)" };
    static const char *const thresholds[] = { "NONE", "np_load_avg=1.5", "seats=1" };
    struct config config = farm_config(HOSTS, any_between(1, 2));
    add_consumable(&config, "seats");
    add_consumable(&config, "disks");
    farm_set(&config, "exechost", "global", "complex_values", "seats=6");
    farm_set(&config, "exechost", "node3", "complex_values", "disks=2");
    farm_set(&config, "exechost", "node69", "complex_values", "disks=1,slots=2");
    farm_add_queue(&config, "b.q", "node1 node3 node40 node69");
    farm_set(&config, "queue", "b.q", "slots", "3");
    farm_set(&config, "queue", "b.q", "seq_no", one_in(2) ? "0" : "1");
    farm_set(&config, "queue", "b.q", "pe_list", "smp");
    farm_set(&config, "queue", "b.q", "load_thresholds", ANY_OF(thresholds));
    farm_set(&config, "scheduler", "global", "queue_sort_method", ANY_OF(methods));
    farm_set(&config, "scheduler", "global", "load_formula", ANY_OF(formulas));
    farm_set(&config, "scheduler", "global", "maxujobs", one_in(3) ? "20" : "0");
    return config;
}

static void submit_one(struct farm *farm)
{
    static const char *const resources[] = { "", "", "seats=1", "disks=1", "cpu_speed=2" };
    struct wish wish = { .owner = one_in(2) ? "one" : "other", .resources = ANY_OF(resources) };
    wish.tasks = one_in(4) ? any_between(2, HOSTS / 2) : 1;
    wish.queue = one_in(4) ? "b.q" : NULL;
    wish.host = one_in(6) ? "node6*" : NULL;
    wish.free_memory = one_in(4) ? 3 * GIB : 0;
    if (one_in(4)) {
        wish.pe = one_in(2) ? "smp" : "*";
        wish.min_slots = any_between(1, 3);
        wish.max_slots = wish.min_slots + any_between(0, 2);
    }
    farm_submit(farm, wish);
}

static void end_some(struct farm *farm)
{
    for (int64_t left = any_between(1, 8); left > 0 && farm->runs.count > 0; left--)
        farm_end_run(farm, any_below(farm->runs.count));
}

static void report_some(struct farm *farm)
{
    for (int64_t left = any_between(1, 20); left > 0; left--) {
        struct load_value values[] = {
            { .name = "np_load_avg", .number = (double)any_between(0, 8) / 4 },
            { .name = "mem_free", .number = (double)(any_between(1, 4) * GIB) },
            { .name = "mem_total", .number = 8 * GIB, .fixed = true },
            { .name = "cpu_speed", .number = one_in(100) ? 2 : 1, .fixed = true },
            { .name = "seats", .number = (double)any_between(0, 6), .global = true },
        };
        size_t count = LENGTH_OF(values) - (one_in(100) ? 0 : 1);
        struct host *host = &farm->cluster->hosts.items[any_below(HOSTS)];
        bool changed = host_set_load(host, &(struct load_values){ values, count }, farm->now, NULL);
        farm_note_news(farm, host, WAIT_FOR_LOAD | (changed ? WAIT_FOR_SETUP : 0));
    }
}

static void switch_a_host(struct farm *farm)
{
    if (one_in(3))
        farm_set_host_up(farm, &farm->cluster->hosts.items[any_below(HOSTS)], !one_in(3));
}

static void rank(void *context, const struct instance *instance, struct drover_rank *result)
{
    const struct farm *farm = context;
    ARRAY_EACH(policy, &farm->backlog->policies.all)
        if (policy->ops->place)
            policy->ops->place(policy->self, NULL, (const struct drover_place *)instance, result);
}

static const char *describe(const struct allocation *allocation)
{
    struct buffer text = { 0 };
    ARRAY_EACH(grant, &allocation->grants)
        buffer_printf(&text, "%s@%s=%" PRId64 " ", grant->queue, grant->host, grant->slots);
    return freed_later(buffer_take_text(&text));
}

static struct match exhaustive_match(const struct farm *farm, const struct farm_job *job)
{
    struct match match = booking_match(farm->backlog, &job->sched, farm->now);
    match.is_exhaustive = true;
    return match;
}

static void check_place(const struct farm *farm, const struct farm_run *run)
{
    struct allocation best = { 0 };
    struct match match = exhaustive_match(farm, run->job);
    match.rank = rank;
    match.rank_context = (void *)farm;
    match.allocation = &best;
    assert_int_equal(match_run(&match), 0);
    assert_text(describe(&run->allocation), describe(&best));
    record_clear(&allocation_schema, &best);
}

static void check_none_fits(const struct farm *farm)
{
    ARRAY_EACH(job, &farm->jobs) {
        if ((*job)->waiting == 0)
            continue;
        struct match match = exhaustive_match(farm, *job);
        assert_int_not_equal(match_run(&match), 0);
        bool is_possible = booking_is_possible(match);
        match.is_exhaustive = false;
        assert_int_equal(booking_is_possible(match), is_possible);
    }
}

TEST(each_start_has_the_best_place_of_all_and_nothing_that_fits_is_left_waiting)
{
    static void (*const actions[])(struct farm *) = { submit_one, end_some, end_some, report_some,
                                                      switch_a_host };
    size_t starts = 0;
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        struct farm *farm = farm_create(any_config());
        farm->before_start = check_place;
        for (int round = 0; round < HOSTS; round++)
            report_some(farm);
        for (int step = 0; step < STEPS; step++) {
            ANY_OF(actions)(farm);
            farm_schedule(farm);
            check_none_fits(farm);
        }
        starts += farm->started.count;
        farm_destroy(farm);
    }
    assert_true(starts > (size_t)CLUSTERS * HOSTS / 2);
}

static size_t rankings;

static void count_ranking(void *self, const struct drover_job *job,
                          const struct drover_place *place, struct drover_rank *result)
{
    (void)self;
    (void)job;
    (void)place;
    (void)result;
    rankings++;
}

/* How often a place is ranked while an array starts, after one start has come before. */
static size_t rankings_for_array(bool places_all_alike)
{
    struct farm *farm = farm_create(farm_config(MANY_HOSTS, 2));
    struct policy *placement = NULL;
    ARRAY_EACH(policy, &farm->backlog->policies.all)
        if (policy->ops->place)
            placement = policy;
    REQUIRE(placement, "no policy places");
    const struct drover_policy_ops *real = placement->ops;
    struct drover_policy_ops counting = *real;
    counting.place = count_ranking;
    if (!places_all_alike)
        counting.places_all_alike = NULL;
    placement->ops = &counting;
    farm_submit(farm, (struct wish){ 0 });
    farm_schedule(farm);
    rankings = 0;
    farm_submit(farm, (struct wish){ .tasks = MANY_TASKS });
    farm_schedule(farm);
    assert_int_equal(farm->runs.count, MANY_TASKS + 1);
    placement->ops = real;
    farm_destroy(farm);
    return rankings;
}

TEST(a_start_ranks_only_what_has_changed_unless_a_policy_looks_at_the_job)
{
    assert_in_range(rankings_for_array(true), 1, MANY_TASKS);
    assert_true(rankings_for_array(false) > (size_t)MANY_TASKS * (MANY_HOSTS - MANY_TASKS));
}
