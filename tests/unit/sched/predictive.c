/* The predictive policy: what it learns, what outranks it, and what it saves. */
#include "sched/farm.h"
#include "support/chance.h"
#include "support/test.h"

#define HOUR (3600 * MS_PER_SECOND)

enum {
    LIMIT = 36000,
    MANY_USERS = 15000
};

static const struct wish slow = { .owner = "slow", .seconds = LIMIT };
static const struct wish quick = { .owner = "quick", .seconds = LIMIT };

static struct farm *one_slot(void)
{
    struct config config = farm_config(1, 1);
    farm_set(&config, "scheduler", "global", "policies", "priority backfill predictive");
    return farm_create(config);
}

static const struct policy *predictive_in(const struct farm *farm)
{
    return &farm->setup.policies.all.items[2];
}

static void run_for(struct farm *farm, struct wish wish, int64_t duration)
{
    farm_submit(farm, wish);
    farm_schedule(farm);
    farm->now += duration;
    farm_end_run(farm, 0);
}

/* It has run jobs 1 and 2. */
static struct farm *experienced(void)
{
    struct farm *farm = one_slot();
    run_for(farm, slow, 9 * HOUR);
    run_for(farm, quick, MS_PER_SECOND);
    return farm;
}

static void assert_order(struct farm *farm, struct wish first, int64_t pause, struct wish second,
                         const char *starts)
{
    farm_submit(farm, first);
    farm->now += pause;
    farm_submit(farm, second);
    farm_drain(farm);
    assert_text(farm_starts(farm), starts);
    farm_destroy(farm);
}

static struct bytes saved_by(struct farm *farm)
{
    const struct policy *policy = predictive_in(farm);
    struct bytes saved = { freed_later(xalloc(DROVER_POLICY_SAVE_MAX)), 0 };
    saved.size = policy->ops->save(policy->self, saved.data, DROVER_POLICY_SAVE_MAX);
    farm_destroy(farm);
    return saved;
}

static struct farm *restored_from(struct bytes saved)
{
    struct farm *farm = one_slot();
    predictive_in(farm)->ops->restore(predictive_in(farm)->self, saved.data, saved.size);
    return farm;
}

TEST(with_no_history_the_shorter_request_goes_first)
{
    assert_order(one_slot(), slow, 0, quick, "1 2");
    assert_order(one_slot(), slow, 0, (struct wish){ .owner = "quick", .seconds = 60 }, "2 1");
    assert_order(one_slot(), slow, 0, (struct wish){ .owner = "slow", .seconds = 60 }, "2 1");
}

TEST(the_user_whose_jobs_were_short_goes_first)
{
    assert_order(experienced(), slow, HOUR, quick, "1 2 4 3");
}

TEST(one_step_of_priority_outranks_any_prediction_and_any_wait)
{
    struct wish urgent = slow;
    urgent.priority = 1;
    assert_order(experienced(), quick, 0, urgent, "1 2 4 3");
    assert_order(experienced(), quick, 10000 * HOUR, urgent, "1 2 4 3");
}

TEST(a_job_that_has_waited_for_the_bound_goes_before_short_ones)
{
    assert_order(experienced(), slow, 36 * HOUR - 1, quick, "1 2 4 3");
    assert_order(experienced(), slow, 36 * HOUR, quick, "1 2 3 4");
}

TEST(a_job_gives_way_to_its_owners_short_ones_for_a_quarter_of_the_bound)
{
    struct wish brief = { .owner = "slow", .seconds = 1 };
    assert_order(one_slot(), slow, 8 * HOUR, brief, "2 1");
    assert_order(one_slot(), slow, 9 * HOUR, brief, "1 2");
}

TEST(what_is_saved_gives_the_same_order_again)
{
    assert_order(restored_from(saved_by(experienced())), slow, 0, quick, "2 1");
}

TEST(saved_data_that_is_cut_or_of_another_format_is_ignored)
{
    struct bytes saved = saved_by(experienced());
    assert_order(restored_from((struct bytes){ saved.data, saved.size - 1 }), slow, 0, quick,
                 "1 2");
    saved.data[0]++;
    assert_order(restored_from(saved), slow, 0, quick, "1 2");
}

TEST(a_table_that_has_overflowed_keeps_the_latest_and_is_restored_exactly)
{
    struct farm *farm = one_slot();
    for (int i = 0; i < MANY_USERS; i++) {
        struct label user = label_format("user%d", i);
        run_for(farm, (struct wish){ .owner = user.text }, any_between(1, HOUR));
    }
    run_for(farm, quick, MS_PER_SECOND);
    struct bytes saved = saved_by(farm);
    assert_in_range(saved.size, DROVER_POLICY_SAVE_MAX / 4, DROVER_POLICY_SAVE_MAX - 1);
    struct bytes again = saved_by(restored_from(saved));
    assert_int_equal(again.size, saved.size);
    assert_memory_equal(again.data, saved.data, saved.size);
    assert_order(restored_from(saved), slow, 0, quick, "2 1");
}
