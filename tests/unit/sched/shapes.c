/* What jobs share, and what a backlog costs. Cost is counted in calls to the policy. */
#include "sched/farm.h"
#include "support/test.h"

enum {
    HOUR = 3600,
    MANY = 2000,
    /* A slice ranks every active bucket and tries at least a sixteenth of them. */
    MOST_SCORES_PER_SHAPE = 16,
};

TEST(a_queues_time_limit_keeps_long_jobs_out)
{
    struct config config = farm_config(1, 1);
    farm_set(&config, "queue", DEFAULT_QUEUE, "h_rt", "1:00:00");
    farm_add_queue(&config, "long.q", "node1");
    farm_set(&config, "queue", "long.q", "h_rt", "2:00:00");
    struct farm *farm = farm_create(config);
    farm_submit(farm, (struct wish){ .seconds = HOUR + HOUR + 1 });
    farm_submit(farm, (struct wish){ .seconds = HOUR + 1 });
    farm_submit(farm, (struct wish){ .seconds = HOUR + HOUR });
    farm_submit(farm, (struct wish){ .seconds = HOUR });
    farm_schedule(farm);
    assert_text(farm_starts(farm), "2 4");
    assert_text(farm->runs.items[0]->allocation.grants.items->queue, "long.q");
    assert_text(farm->runs.items[1]->allocation.grants.items->queue, DEFAULT_QUEUE);
    farm_drain(farm);
    assert_text(farm_starts(farm), "2 4 3");
    farm_destroy(farm);
}

TEST(run_times_under_the_same_limits_share_a_shape)
{
    struct config config = farm_config(1, 1);
    farm_add_queue(&config, "short.q", "node1");
    farm_set(&config, "queue", "short.q", "h_rt", "100");
    struct farm *farm = farm_create(config);
    for (int64_t seconds = 0; seconds < MANY; seconds++)
        assert_int_equal(farm_submit(farm, (struct wish){ .seconds = seconds })->sched.run_time,
                         seconds);
    assert_int_equal(farm->backlog->shapes.count, 2);
    farm_destroy(farm);
}

TEST(a_pass_costs_what_it_starts_and_not_what_waits)
{
    struct farm *farm = farm_create(farm_config(1, 4));
    for (int i = 0; i < MANY; i++)
        farm_submit(farm, (struct wish){ 0 });
    farm_schedule(farm);
    assert_int_equal(farm->started.count, 4);
    assert_in_range(farm->scores, 1, farm->started.count + 1);
    farm_destroy(farm);
}

TEST(a_parked_shape_is_left_alone_until_its_reason_is_woken)
{
    struct farm *farm = farm_create(farm_config(1, 2));
    farm_report_free_memory(farm, GIB);
    farm_submit(farm, (struct wish){ .free_memory = 2 * GIB });
    farm_schedule(farm);
    assert_int_equal(farm->scores, 1);

    farm_submit(farm, (struct wish){ .free_memory = 2 * GIB, .owner = "other" });
    assert_false(farm->backlog->wants_pass);
    farm_submit(farm, (struct wish){ 0 });
    farm_drain(farm);
    assert_text(farm_starts(farm), "3");
    assert_int_equal(farm->scores, 2);

    farm_report_free_memory(farm, 2 * GIB);
    farm_schedule(farm);
    assert_text(farm_starts(farm), "3 1 2");
    farm_destroy(farm);
}

TEST(load_reports_do_not_wake_a_shape_that_waits_for_slots)
{
    struct farm *farm = farm_create(farm_config(1, 2));
    farm_report_free_memory(farm, GIB);
    farm_submit(farm, (struct wish){ 0 });
    farm_submit(farm, (struct wish){ .pe = "smp", .min_slots = 2 });
    farm_schedule(farm);
    farm_report_free_memory(farm, 2 * GIB);
    assert_false(farm->backlog->wants_pass);
    farm_drain(farm);
    assert_text(farm_starts(farm), "1 2");
    farm_destroy(farm);
}

TEST(shapes_that_all_differ_are_parked_at_linear_cost_and_start_in_order)
{
    struct farm *farm = farm_create(farm_config(1, MANY));
    farm_report_free_memory(farm, 0);
    for (int64_t bytes = 1; bytes <= MANY; bytes++)
        farm_submit(farm, (struct wish){ .free_memory = bytes });
    assert_int_equal(farm->backlog->shapes.count, MANY);
    farm_schedule(farm);
    assert_int_equal(farm->started.count, 0);
    assert_in_range(farm->scores, MANY, MANY * MOST_SCORES_PER_SHAPE);

    farm->scores = 0;
    farm_submit(farm, (struct wish){ 0 });
    farm_drain(farm);
    assert_int_equal(farm->scores, 1);

    farm_report_free_memory(farm, GIB);
    farm_schedule(farm);
    assert_int_equal(farm->started.count, MANY + 1);
    for (size_t id = 1; id <= MANY; id++)
        assert_int_equal(farm->started.items[id], id);
    farm_destroy(farm);
}
