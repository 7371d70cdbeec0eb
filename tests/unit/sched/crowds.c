/* Backlogs with too many buckets to rate each, against rating every job. */
#include "sched/candidates.h"
#include "sched/farm.h"
#include "sched/ranking.h"
#include "support/chance.h"
#include "support/test.h"

#define ROUNDING 1e-9

enum {
    USERS = 70,
    WIDTHS = 3,
    SIZES = 30,
    JOBS = 3000,
    SLOTS = 8,
    HOSTS = 2,
    STARTS_CHECKED = 12,
    MANY_RESERVING = 200, /* more than a window has other shapes */
    BURST = 100,
    URGENT = 100,     /* a priority that outweighs the drift of old scores */
    OVER_QUOTA = 300, /* more than a window takes for their scores */
};

static const char *const project_names[] = { NULL, "chips", "tools" };

static struct config crowd_config(const char *shares, const char *weight_of_waiting)
{
    struct config config = farm_config(HOSTS, SLOTS);
    farm_set(&config, "scheduler", "global", "policies",
             label_format("priority %s urgency backfill placement", shares).text);
    farm_set(&config, "scheduler", "global", "weight_waiting_time", weight_of_waiting);
    farm_set(&config, "scheduler", "global", "usage_weight_list", "wallclock=1");
    farm_add(&config, "project", "chips");
    farm_add(&config, "project", "tools");
    farm_add(&config, "sharenode", "/default");
    farm_set(&config, "sharenode", "/default", "shares", "1");
    return config;
}

/* Users have different pasts, so that their standings differ. */
static struct farm *crowded_farm(struct config config)
{
    struct farm *farm = farm_create(config);
    for (int user = 0; user < USERS; user += 2) {
        farm_submit(farm, (struct wish){ .owner = label_format("user%d", user).text });
        farm_schedule(farm);
        farm->now += any_between(1, 100) * MS_PER_SECOND;
        farm_end_run(farm, 0);
    }
    for (int job = 0; job < JOBS; job++) {
        farm->now += MS_PER_SECOND;
        int64_t slots = any_between(1, WIDTHS);
        struct label owner = label_format("user%d", (int)any_between(0, USERS - 1));
        struct label size = label_format("h_fsize=%dM", (int)any_between(1, SIZES));
        farm_submit(farm, (struct wish){ .owner = owner.text,
                                         .resources = size.text,
                                         .project = one_in(8) ? ANY_OF(project_names) : NULL,
                                         .priority = one_in(50) ? -1 : 0,
                                         .pe = "smp",
                                         .min_slots = slots,
                                         .seconds = any_between(1, 1000) });
    }
    assert_true(backlog_is_crowded(farm->backlog, 0));
    return farm;
}

static double score_of(const struct farm *farm, const struct drover_job *job)
{
    struct drover_rating rating;
    return ranking_score(farm->backlog, job, farm->now, &rating);
}

static void check_order(struct farm *farm)
{
    struct candidates candidates = candidates_create(farm->backlog, farm->now, true);
    size_t count = 0;
    const struct drover_job *before = NULL;
    for (struct drover_job *job; (job = candidates_take(&candidates)); before = job, count++) {
        double fall = before ? score_of(farm, before) - score_of(farm, job) : 1;
        assert_true(fall > -ROUNDING);
        assert_true(fall != 0 || !before || before->id < job->id);
        candidates_offer_next(&candidates, job, INT64_MAX);
    }
    candidates_clear(&candidates);
    assert_int_equal(count, JOBS);
}

TEST(a_crowd_comes_in_the_order_of_its_scores_with_each_job_once)
{
    static const char *const setups[][2] = {
        { "", "0" }, { "sharetree", "0" }, { "fairshare", "0" }, { "sharetree", "0.05" }
    };
    for (size_t i = 0; i < LENGTH_OF(setups); i++) {
        struct farm *farm = crowded_farm(crowd_config(setups[i][0], setups[i][1]));
        check_order(farm);
        farm_destroy(farm);
    }
}

/* Of the jobs as wide as it, which would all have fitted. */
static void check_start_is_best(const struct farm *farm, const struct farm_run *run)
{
    double score = score_of(farm, &run->job->sched);
    ARRAY_EACH(job, &farm->jobs)
        if ((*job)->waiting && (*job)->wish.min_slots == run->job->wish.min_slots &&
            (*job)->wish.seconds <= run->job->wish.seconds)
            assert_true(score_of(farm, &(*job)->sched) < score + ROUNDING);
}

TEST(in_a_crowd_each_start_follows_the_standings_that_the_last_one_left)
{
    struct farm *farm = crowded_farm(crowd_config("sharetree", "0"));
    size_t before = farm->started.count;
    farm->before_start = check_start_is_best;
    for (farm_schedule(farm); farm->started.count < before + STARTS_CHECKED; farm_schedule(farm))
        farm_end_run(farm, 0);
    farm_destroy(farm);
}

TEST(a_crowd_is_ranked_by_its_claimants_and_shapes_and_not_by_its_buckets)
{
    struct farm *farm = crowded_farm(crowd_config("sharetree", "0"));
    farm->scores = 0;
    struct candidates candidates = candidates_create(farm->backlog, farm->now, false);
    candidates_clear(&candidates);
    assert_in_range(farm->scores, 1, farm->backlog->buckets.count / 3);
    farm_destroy(farm);
}

/* Each is a shape of its own. */
static struct farm_job *submit_odd_job(struct farm *farm, int64_t slots, int64_t priority)
{
    struct label size = label_format("h_fsize=%zuK", farm->jobs.count + 1);
    return farm_submit(farm, (struct wish){ .resources = size.text,
                                            .pe = "smp",
                                            .min_slots = slots,
                                            .priority = priority,
                                            .seconds = 1 });
}

/* All slots but one on each host are taken, and the many shapes need two. */
static struct farm *farm_of_many_shapes(void)
{
    struct farm *farm = farm_create(crowd_config("sharetree", "0"));
    for (int host = 0; host < HOSTS; host++)
        farm_submit(farm, (struct wish){ .pe = "smp", .min_slots = SLOTS - 1, .seconds = 1000 });
    farm_schedule(farm);
    for (int job = 0; job < JOBS; job++)
        submit_odd_job(farm, 2, 0);
    return farm;
}

TEST(among_thousands_of_shapes_the_best_start_first_and_the_last_is_still_reached)
{
    struct farm *farm = farm_of_many_shapes();
    struct farm_job *humble = submit_odd_job(farm, 1, -1);
    farm_hold(farm, humble, true);
    struct farm_job *urgent = submit_odd_job(farm, 2, 1);
    farm_schedule(farm);
    assert_in_range(farm->backlog->active_shapes, 0, 1);

    farm_end_run(farm, 0);
    farm_hold(farm, humble, false);
    farm_schedule(farm);
    assert_int_equal(farm->started.items[HOSTS], urgent->sched.id);
    assert_int_equal(farm->started.items[HOSTS + 1], HOSTS + 1);
    assert_int_equal(farm->started.items[HOSTS + 2], HOSTS + 2);
    assert_int_equal(humble->running, 1);
    farm_destroy(farm);
}

TEST(among_thousands_of_shapes_a_slice_ranks_few_and_tries_a_newcomer_at_once)
{
    struct farm *farm = farm_of_many_shapes();
    farm_schedule(farm);
    backlog_wake(farm->backlog, WAIT_FOR_SLOTS);
    struct farm_job *humble = submit_odd_job(farm, 1, -1);
    farm->scores = 0;
    farm_run_slice(farm);
    assert_int_equal(humble->running, 1);
    assert_in_range(farm->scores, 1, JOBS / 4);
    farm_destroy(farm);
}

TEST(among_thousands_of_shapes_a_newcomer_without_room_is_set_aside_by_the_next_slice)
{
    struct farm *farm = farm_of_many_shapes();
    farm_run_slice(farm);
    struct farm_job *newcomer = submit_odd_job(farm, 2, -1);
    assert_false(backlog_has_set_aside(&newcomer->sched));
    farm_run_slice(farm);
    assert_true(farm->backlog->wants_pass);
    assert_true(backlog_has_set_aside(&newcomer->sched));
    farm_destroy(farm);
}

static struct farm_job *submit_reserving_job(struct farm *farm, int64_t priority)
{
    struct label size = label_format("h_fsize=%zuK", farm->jobs.count + 1);
    return farm_submit(farm, (struct wish){ .resources = size.text,
                                            .pe = "smp",
                                            .min_slots = SLOTS,
                                            .priority = priority,
                                            .reserve = true,
                                            .seconds = 1 });
}

/* farm_schedule fails if the slices never end. */
TEST(among_thousands_of_shapes_humble_jobs_keep_their_reservations_and_the_scheduler_rests)
{
    struct farm *farm = farm_of_many_shapes();
    size_t reserving = 0;
    for (size_t more = 1; more <= MANY_RESERVING; more *= MANY_RESERVING) {
        for (size_t i = 0; i < more; i++, reserving++)
            submit_reserving_job(farm, -1);
        farm_schedule(farm);
        assert_int_equal(farm->backlog->reserved.count, 1 + reserving);

        backlog_wake(farm->backlog, WAIT_FOR_SLOTS);
        farm_run_slice(farm);
        assert_int_equal(farm->backlog->reserved.count, 1 + reserving);
        farm_schedule(farm);
    }
    farm_destroy(farm);
}

/* There every slice ends with its first start, and so no window is tried to its end. */
TEST(in_a_full_cluster_an_urgent_job_is_found_behind_a_burst_of_newcomers)
{
    struct farm *farm = farm_create(crowd_config("sharetree", "0"));
    for (int job = 0; job < JOBS; job++)
        submit_odd_job(farm, 1, 0);
    farm_schedule(farm);
    struct farm_job *urgent = submit_odd_job(farm, 1, URGENT);
    for (int job = 0; job < BURST; job++)
        submit_odd_job(farm, 1, 0);
    farm_end_run(farm, 0);
    farm_schedule(farm);
    assert_int_equal(urgent->running, 1);
    farm_destroy(farm);
}

TEST(in_a_sweep_without_end_a_job_starts_once_no_booking_keeps_it_out_of_its_quota)
{
    struct config config = crowd_config("", "0");
    farm_add(&config, "resource_quota", "set");
    farm_set(&config, "resource_quota", "set", "limit",
             label_format("users ann to slots=%d", SLOTS).text);
    struct farm *farm = farm_create(config);
    for (int64_t host = 1; host <= HOSTS; host++)
        farm_submit(farm,
                    (struct wish){ .pe = "smp", .min_slots = SLOTS - 1, .seconds = host * 100 });
    struct farm_job *wide = farm_submit(
        farm, (struct wish){ .owner = "ann", .pe = "smp", .min_slots = SLOTS, .seconds = 100 });
    struct farm_job *narrow = farm_submit(farm, (struct wish){ .owner = "ann", .seconds = 150 });
    for (int job = 0; job < JOBS; job++)
        submit_odd_job(farm, 2, -1);
    farm_run_slice(farm);
    farm_run_slice(farm);
    assert_int_equal(narrow->running, 0);

    farm_delete(farm, wide);
    backlog_wake(farm->backlog, WAIT_FOR_SLOTS);
    farm_run_slice(farm);
    assert_int_equal(narrow->running, 1);
    farm_destroy(farm);
}

TEST(in_strict_order_no_later_job_holds_up_the_first_behind_many_that_are_over_their_quota)
{
    struct config config = farm_config(HOSTS, SLOTS);
    farm_set(&config, "scheduler", "global", "strict_order", "true");
    farm_add(&config, "resource_quota", "set");
    farm_set(&config, "resource_quota", "set", "limit", "users ann to slots=0");
    struct farm *farm = farm_create(config);
    for (int host = 0; host < HOSTS; host++)
        farm_submit(farm, (struct wish){ .pe = "smp", .min_slots = SLOTS - 1 });
    farm_schedule(farm);
    for (int job = 0; job < JOBS; job++)
        submit_odd_job(farm, 2, -1);
    farm_schedule(farm);
    for (int job = 1; job <= OVER_QUOTA; job++)
        farm_submit(farm, (struct wish){ .owner = "ann",
                                         .resources = label_format("h_core=%dK", job).text });
    struct farm_job *first = submit_odd_job(farm, 1, 0);
    for (int job = 0; job < BURST; job++)
        submit_odd_job(farm, 2, -1);
    farm_schedule(farm);
    assert_int_equal(first->running, 1);
    farm_destroy(farm);
}
