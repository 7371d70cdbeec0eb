/* How a job that waits for its quota bears on the others. */
#include "sched/farm.h"
#include "support/test.h"

static struct farm *farm_with(size_t hosts, const char *plan, const char *rules)
{
    struct config config = farm_config(hosts, 4);
    farm_set(&config, "scheduler", "global", "policies",
             label_format("priority %s placement", plan).text);
    farm_set(&config, "scheduler", "global", "strict_order", "true");
    farm_add(&config, "resource_quota", "set");
    farm_set(&config, "resource_quota", "set", "limit", rules);
    return farm_create(config);
}

static void submit(struct farm *farm, const char *owner, int64_t slots, int64_t seconds)
{
    farm_submit(
        farm, (struct wish){ .owner = owner, .pe = "smp", .min_slots = slots, .seconds = seconds });
    farm_schedule(farm);
}

TEST(a_job_over_its_quota_holds_up_nobody_and_has_no_room_kept)
{
    static const char *const plans[] = { "fifo", "backfill" };
    EACH_ROW(plan, plans) {
        struct farm *farm = farm_with(1, *plan, "users {*} to slots=3");
        submit(farm, "ann", 1, 10);
        submit(farm, "ann", 3, 10);
        assert_int_equal(farm->backlog->reserved.count, 0);
        submit(farm, "bob", 3, 1000);
        assert_text(farm_starts(farm), "1 3");
        farm_destroy(farm);
    }
}

TEST(the_reservation_goes_to_the_next_user_of_the_same_shape)
{
    struct farm *farm = farm_with(1, "backfill", "users {*} to slots=3");
    submit(farm, "ann", 3, 10);
    submit(farm, "ann", 3, 10);
    submit(farm, "bob", 3, 10);
    assert_int_equal(farm->backlog->shapes.count, 1);
    assert_text(freed_later(integers_join(&farm->backlog->reserved, " ")), "3");
    farm_destroy(farm);
}

TEST(a_reservation_keeps_its_part_of_a_quota)
{
    struct farm *farm = farm_with(2, "backfill", "users {*} to slots=4");
    submit(farm, "bob", 3, 100);
    submit(farm, "cat", 3, 1000);
    submit(farm, "ann", 4, 100);
    submit(farm, "ann", 1, 500); /* there is a slot beside cat, but it would use the quota */
    submit(farm, "ann", 1, 50);
    assert_text(farm_starts(farm), "1 2 5");
    submit(farm, "dan", 1, 500);
    assert_text(freed_later(integers_join(&farm->backlog->reserved, " ")), "3");
    farm_destroy(farm);
}

TEST(a_job_that_a_quota_bars_from_free_hosts_still_gets_a_reservation)
{
    struct farm *farm = farm_with(2, "backfill", "users ann hosts node2 to slots=0");
    farm_submit(farm, (struct wish){ .owner = "bob", .host = "node1", .seconds = 10 });
    submit(farm, "ann", 4, 10);
    assert_text(freed_later(integers_join(&farm->backlog->reserved, " ")), "2");
    submit(farm, "cat", 4, 10);
    assert_text(farm_starts(farm), "1 3");
    farm_destroy(farm);
}

TEST(users_at_their_quota_are_not_looked_at_while_others_come_and_go)
{
    enum {
        USERS = 50,
        TASKS = 100
    };
    struct farm *farm = farm_with(USERS, "backfill", "users {*} to slots=1");
    for (int user = 0; user < USERS; user++)
        farm_submit(farm, (struct wish){ .owner = label_format("user%d", user).text, .tasks = 2 });
    farm_submit(farm, (struct wish){ .owner = "busy", .tasks = TASKS + 1 });
    farm_schedule(farm);
    farm->scores = 0;
    for (int task = 0; task < TASKS; task++) {
        farm_end_run(farm, USERS);
        farm_schedule(farm);
    }
    assert_int_equal(farm->started.count, USERS + TASKS + 1);
    assert_true(farm->scores <= (size_t)2 * TASKS);
    farm_destroy(farm);
}

TEST(a_limit_that_follows_the_load_lets_jobs_in_as_it_rises)
{
    struct farm *farm = farm_with(1, "backfill", "hosts {*} to mem_pool=$mem_free*0.5");
    farm_submit(farm, (struct wish){ .resources = "h_vmem=1G", .tasks = 3 });
    farm_schedule(farm);
    assert_text(farm_starts(farm), "");
    farm_report_free_memory(farm, 2 * GIB);
    farm_schedule(farm);
    assert_text(farm_starts(farm), "1");
    farm_report_free_memory(farm, 4 * GIB);
    farm_schedule(farm);
    assert_text(farm_starts(farm), "1 1");
    farm_destroy(farm);
}
