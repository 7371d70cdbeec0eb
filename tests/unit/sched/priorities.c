/* Tickets, urgency and queue priority, under the default policies and a virtual clock. */
#include <math.h>

#include "sched/farm.h"
#include "sched/ranking.h"
#include "support/chance.h"
#include "support/test.h"

#define assert_near(actual, expected, margin) \
    REQUIRE(fabs((actual) - (expected)) <= (margin), "%s is %f", #actual, (double)(actual))
#define assert_amount(actual, expected) assert_near(actual, expected, 1e-6)

enum {
    MANY_TASKS = 100000,
    PARTIES = 3
};

static const char *const parties[PARTIES] = { "ann", "bob", "cy" };

static void tune(struct config *config, const char *attribute, const char *value)
{
    farm_set(config, "scheduler", "global", attribute, value);
}

static struct config default_config(int64_t slots)
{
    struct config config = farm_config(1, slots);
    tune(&config, "policies", NULL);
    return config;
}

static void add_holder(struct config *config, const char *kind, const char *name,
                       const char *attribute, const char *value)
{
    farm_add(config, kind, name);
    farm_set(config, kind, name, attribute, value);
    if (!text_equal(kind, "userset"))
        return;
    farm_set(config, kind, name, "type", "DEPT");
    farm_set(config, kind, name, "entries", name);
}

/* 10000 functional tickets, and shares of 60, 30 and 10 for three holders of a kind. */
static struct config functional_config(int64_t slots, const char *kind)
{
    static const char *const shares[PARTIES] = { "60", "30", "10" };
    struct config config = default_config(slots);
    tune(&config, "weight_tickets_functional", "10000");
    for (size_t i = 0; i < PARTIES; i++)
        add_holder(&config, kind, parties[i], "fshare", shares[i]);
    return config;
}

static struct drover_rating rating_of(struct farm *farm, const struct farm_job *job)
{
    struct outlook outlook = { 0 };
    struct drover_rating rating;
    ranking_look(farm->backlog, farm->now, &outlook);
    ranking_report(farm->backlog, &outlook, &job->sched, job->waiting == 0, &rating);
    return rating;
}

static void expect_order(struct farm *farm, const char *starts)
{
    farm_drain(farm);
    assert_text(farm_starts(farm), starts);
    farm_destroy(farm);
}

TEST(a_new_cluster_orders_by_priority_and_then_by_age_alone)
{
    struct farm *farm = farm_create(default_config(2));
    farm_submit(farm, (struct wish){ .priority = -1, .deadline = farm->now });
    farm_submit(farm, (struct wish){ .tasks = 2 });
    farm_submit(farm, (struct wish){ .owner = "other", .share = 100 });
    farm_submit(farm, (struct wish){ .pe = "smp", .min_slots = 2 });
    farm_submit(farm, (struct wish){ .priority = 1 });
    expect_order(farm, "5 2 2 3 4 1");
}

TEST(functional_tickets_go_by_the_shares_of_those_who_have_jobs)
{
    struct farm *farm = farm_create(functional_config(2, "user"));
    struct farm_job *ann = farm_submit(farm, (struct wish){ .owner = "ann", .tasks = 3 });
    assert_amount(rating_of(farm, ann).functional_tickets, 2500);
    farm_schedule(farm);
    struct farm_job *bob = farm_submit(farm, (struct wish){ .owner = "bob" });
    assert_amount(rating_of(farm, ann).functional_tickets, 2500.0 * 60 / 90 / 3);
    assert_amount(rating_of(farm, bob).functional_tickets, 2500.0 * 30 / 90);
    assert_amount(rating_of(farm, bob).ticket_rank, 1);
    farm_destroy(farm);
}

TEST(undivided_shares_count_once_for_each_job)
{
    struct config config = functional_config(1, "user");
    tune(&config, "share_functional_shares", "false");
    struct farm *farm = farm_create(config);
    struct farm_job *ann = farm_submit(farm, (struct wish){ .owner = "ann" });
    farm_submit(farm, (struct wish){ .owner = "ann" });
    farm_submit(farm, (struct wish){ .owner = "bob" });
    farm_schedule(farm);
    assert_amount(rating_of(farm, ann).functional_tickets, 2500.0 * 60 / 150);
    farm_destroy(farm);
}

TEST(job_shares_divide_their_part_of_the_pool)
{
    struct config config = default_config(1);
    tune(&config, "weight_tickets_functional", "1000");
    tune(&config, "weight_job", "0.75");
    struct farm *farm = farm_create(config);
    struct farm_job *small = farm_submit(farm, (struct wish){ .share = 1 });
    farm_submit(farm, (struct wish){ .share = 3 });
    assert_amount(rating_of(farm, small).functional_tickets, 125);
    farm_schedule(farm);
    assert_amount(rating_of(farm, small).functional_tickets, 125);
    farm_end_run(farm, 0);
    assert_amount(rating_of(farm, small).functional_tickets, 500);
    expect_order(farm, "2 1");
}

TEST(override_tickets_add_up_and_are_divided_if_that_is_asked)
{
    static const struct {
        const char *divided;
        double tickets;
    } rows[] = { { "true", (300 + 60 + 30) / 3.0 + 7 }, { "false", 300 + 60 + 30 + 7 } };
    EACH_ROW(row, rows) {
        struct config config = default_config(2);
        tune(&config, "share_override_tickets", row->divided);
        farm_set(&config, "global", "global", "auto_user_oticket", "300");
        add_holder(&config, "project", "p", "oticket", "60");
        add_holder(&config, "userset", "ann", "oticket", "30");
        struct farm *farm = farm_create(config);
        struct farm_job *job = farm_submit(
            farm,
            (struct wish){ .owner = "ann", .project = "p", .tasks = 3, .override_tickets = 7 });
        farm_schedule(farm);
        assert_amount(rating_of(farm, job).override_tickets, row->tickets);
        farm_destroy(farm);
    }
}

TEST(equal_users_take_turns_within_one_pass_however_many_buckets_they_have)
{
    struct config config = default_config(6);
    tune(&config, "weight_tickets_functional", "10000");
    farm_set(&config, "global", "global", "auto_user_fshare", "100");
    struct farm *farm = farm_create(config);
    for (int64_t i = 0; i < 8; i++)
        farm_submit(farm, (struct wish){ .owner = parties[i / 4], .deadline = 1 + i });
    farm_schedule(farm);
    assert_text(farm_starts(farm), "1 5 2 6 3 7");
    farm_destroy(farm);
}

/* Runs end at random. The smallest party submits first, and in the most ways. */
static void expect_shares_under_saturation(const char *kind)
{
    static const double targets[PARTIES] = { 0.6, 0.3, 0.1 };
    const int rounds = 2000;
    int64_t slots = any_between(50, 100);
    struct farm *farm = farm_create(functional_config(slots, kind));
    bool by_project = text_equal(kind, "project");
    for (size_t party = PARTIES; party-- > 0;)
        for (size_t way = 0; way <= party; way++)
            farm_submit(farm, (struct wish){ .owner = parties[by_project ? way : party],
                                             .project = by_project ? parties[party] : NULL,
                                             .deadline = (int64_t)way,
                                             .tasks = MANY_TASKS });
    double held[PARTIES] = { 0 };
    for (int round = 0; round < rounds; round++) {
        farm_schedule(farm);
        ARRAY_EACH(job, &farm->jobs)
            for (size_t party = 0; party < PARTIES; party++)
                if (text_equal(text_or((*job)->wish.project, (*job)->wish.owner), parties[party]))
                    held[party] += (double)(*job)->running;
        farm->now += any_between(1, 2 * MS_PER_SECOND);
        for (int64_t ended = any_between(1, slots); ended > 0; ended--)
            farm_end_run(farm, any_below(farm->runs.count));
    }
    for (size_t party = 0; party < PARTIES; party++)
        assert_near(held[party] / (double)(slots * rounds), targets[party], 0.02);
    farm_destroy(farm);
}

TEST(users_projects_and_departments_get_their_shares_under_saturation)
{
    expect_shares_under_saturation("user");
    expect_shares_under_saturation("project");
    expect_shares_under_saturation("userset");
}

TEST(resource_urgency_counts_amounts_for_each_slot_and_strings_once)
{
    struct config config = default_config(4);
    farm_set(&config, "complex", "mem_free", "urgency", "0.5");
    farm_set(&config, "complex", "hostname", "urgency", "30");
    farm_set(&config, "complex", "h_rt", "urgency", "-1");
    struct farm *farm = farm_create(config);
    struct farm_job *job = farm_submit(
        farm, (struct wish){
                  .pe = "smp", .min_slots = 2, .free_memory = 100, .host = "node1", .seconds = 7 });
    assert_amount(rating_of(farm, job).resource_urgency, 2 * (1000 + 50 - 7) + 30);
    farm_destroy(farm);
}

TEST(a_range_of_slots_counts_as_urgency_slots_says)
{
    static const struct {
        const char *rule;
        double slots;
    } rows[] = { { "min", 2 }, { "max", 8 }, { "AVG", 5 }, { "3", 3 } };
    EACH_ROW(row, rows) {
        struct config config = default_config(4);
        farm_set(&config, "pe", "smp", "urgency_slots", row->rule);
        farm_set(&config, "pe", "smp", "slots", "8");
        struct farm *farm = farm_create(config);
        struct farm_job *job =
            farm_submit(farm, (struct wish){ .pe = "s*", .min_slots = 2, .max_slots = SLOTS_MAX });
        assert_amount(rating_of(farm, job).resource_urgency, 1000 * row->slots);
        farm_destroy(farm);
    }
}

TEST(urgency_grows_with_waiting_and_until_the_deadline)
{
    struct config config = default_config(1);
    tune(&config, "weight_waiting_time", "2");
    struct farm *farm = farm_create(config);
    struct farm_job *old = farm_submit(farm, (struct wish){ 0 });
    farm->now += 10 * MS_PER_SECOND;
    struct farm_job *middle = farm_submit(farm, (struct wish){ 0 });
    farm->now += 30 * MS_PER_SECOND;
    farm_submit(farm, (struct wish){ 0 });
    assert_amount(rating_of(farm, old).waiting_urgency, 80);
    assert_amount(rating_of(farm, middle).urgency_rank, 0.75);

    struct farm_job *due =
        farm_submit(farm, (struct wish){ .deadline = farm->now + 100 * MS_PER_SECOND });
    assert_amount(rating_of(farm, due).deadline_urgency, 36000);
    farm->now += 1000 * MS_PER_SECOND;
    assert_amount(rating_of(farm, due).deadline_urgency, 3600000);
    farm_destroy(farm);
}

TEST(a_nearing_deadline_takes_the_slot_that_was_kept_for_another_job)
{
    static const char *const plans[] = { "priority urgency backfill", "priority urgency fifo" };
    EACH_ROW(plan, plans) {
        struct config config = default_config(2);
        tune(&config, "policies", *plan);
        tune(&config, "strict_order", "true");
        tune(&config, "weight_urgency", "1");
        struct farm *farm = farm_create(config);
        farm_submit(farm, (struct wish){ 0 });
        farm_schedule(farm);
        farm_submit(farm, (struct wish){ .pe = "smp", .min_slots = 2 });
        farm_schedule(farm);
        assert_int_equal(farm->backlog->review_time, 0);

        /* It passes the wide job's extra 1000 with 3600 s to go. */
        int64_t deadline = farm->now + 3700 * MS_PER_SECOND;
        farm_submit(farm, (struct wish){ .deadline = deadline });
        for (farm_schedule(farm); farm->backlog->review_time; farm_schedule(farm))
            farm->now = farm->backlog->review_time;
        assert_text(farm_starts(farm), "1 3");
        assert_in_range(deadline - farm->now, 3597 * MS_PER_SECOND, 3600 * MS_PER_SECOND);
        farm_destroy(farm);
    }
}

TEST(a_job_has_the_lowest_priority_of_the_queues_that_it_names)
{
    struct config config = default_config(1);
    farm_set(&config, "exechost", "node1", "complex_values", "slots=1");
    farm_add_queue(&config, "fast", "node1");
    farm_add_queue(&config, "faster", "node1");
    farm_set(&config, "queue", "fast", "dispatch_priority", "30");
    farm_set(&config, "queue", "faster", "dispatch_priority", "40");
    struct farm *farm = farm_create(config);
    farm_submit(farm, (struct wish){ 0 });
    farm_submit(farm, (struct wish){ .queue = "*" });
    farm_submit(farm, (struct wish){ .queue = "fast*" });
    farm_submit(farm, (struct wish){ .queue = "faster@node1" });
    expect_order(farm, "4 3 1 2");
}
