/* Reservations: who may pass a waiting job, and that nobody delays it. */
#include <sys/param.h>

#include "sched/farm.h"
#include "sched/forecast.h"
#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 150,
    JOBS = 40,
    SEATS = 5
};

static struct config backfill_config(size_t hosts, int64_t slots, const char *depth)
{
    struct config config = farm_config(hosts, slots);
    farm_set(&config, "scheduler", "global", "policies", "priority backfill placement");
    farm_set(&config, "scheduler", "global", "reservation_depth", depth);
    farm_add(&config, "complex", "seats");
    farm_set(&config, "complex", "seats", "consumable", "JOB");
    farm_set(&config, "exechost", "global", "complex_values", label_format("seats=%d", SEATS).text);
    return config;
}

static struct farm_job *submit(struct farm *farm, int64_t slots, int64_t seconds)
{
    struct farm_job *job =
        farm_submit(farm, (struct wish){ .pe = "smp", .min_slots = slots, .seconds = seconds });
    farm_schedule(farm);
    return job;
}

TEST(only_a_job_that_ends_in_time_or_takes_spare_slots_passes)
{
    struct farm *farm = farm_create(backfill_config(1, 8, "1"));
    submit(farm, 4, 100);
    submit(farm, 7, 100);
    submit(farm, 2, 101);
    submit(farm, 2, 100);
    submit(farm, 1, 9000);
    submit(farm, 1, 9000);
    assert_text(farm_starts(farm), "1 4 5");
    farm_destroy(farm);
}

TEST(a_big_job_is_not_starved_by_jobs_that_name_no_run_time)
{
    struct farm *farm = farm_create(backfill_config(1, 2, "1"));
    submit(farm, 1, 0);
    submit(farm, 2, 0);
    farm->now++;
    submit(farm, 1, 0);
    submit(farm, 1, 60);
    farm_drain(farm);
    assert_text(farm_starts(farm), "1 4 2 3");
    farm_destroy(farm);
}

TEST(the_depth_says_how_many_jobs_are_protected)
{
    static const char *const cases[][2] = { { "1", "1 4" }, { "2", "1" } };
    EACH_ROW(row, cases) {
        struct farm *farm = farm_create(backfill_config(1, 4, (*row)[0]));
        submit(farm, 3, 100);
        submit(farm, 2, 100);
        submit(farm, 4, 100);
        submit(farm, 1, 1000);
        assert_text(farm_starts(farm), (*row)[1]);
        farm_destroy(farm);
    }
}

TEST(a_job_that_was_kept_out_starts_when_the_reserved_one_is_deleted)
{
    struct farm *farm = farm_create(backfill_config(1, 2, "1"));
    submit(farm, 1, 100);
    struct farm_job *big = submit(farm, 2, 100);
    submit(farm, 1, 500);
    assert_text(farm_starts(farm), "1");
    farm_delete(farm, big);
    farm_schedule(farm);
    assert_text(farm_starts(farm), "1 3");
    farm_destroy(farm);
}

TEST(an_overdue_job_lets_nothing_take_reserved_slots)
{
    struct farm *farm = farm_create(backfill_config(1, 2, "1"));
    submit(farm, 1, 10);
    submit(farm, 2, 10);
    farm->now += 60 * MS_PER_SECOND;
    submit(farm, 1, 1);
    assert_text(farm_starts(farm), "1");
    farm_destroy(farm);
}

TEST(a_short_job_behind_many_long_ones_is_found_without_looking_at_them)
{
    struct farm *farm = farm_create(backfill_config(1, 2, "1"));
    submit(farm, 1, 100);
    submit(farm, 2, 100);
    for (int i = 0; i < 5000; i++)
        submit(farm, 1, 200 + i % 7);
    farm->scores = 0;
    submit(farm, 1, 50);
    assert_text(farm_starts(farm), "1 5003");
    assert_in_range(farm->scores, 1, 20);
    farm_destroy(farm);
}

TEST(strict_fifo_lets_nothing_pass)
{
    struct config config = farm_config(1, 2);
    farm_set(&config, "scheduler", "global", "strict_order", "true");
    struct farm *farm = farm_create(config);
    submit(farm, 1, 100);
    submit(farm, 3, 100); /* it can never run, and so holds up nobody */
    submit(farm, 2, 100);
    submit(farm, 1, 1);
    farm_drain(farm);
    assert_text(farm_starts(farm), "1 3 4");
    farm_destroy(farm);
}

static int64_t ready_tasks(const struct drover_job *job)
{
    return CONTAINER_OF(job, struct farm_job, sched)->waiting;
}

TEST(the_forecast_counts_every_task_ahead)
{
    struct farm *farm = farm_create(backfill_config(1, 2, "1"));
    farm_submit(farm, (struct wish){ .tasks = 6, .seconds = 100 });
    struct farm_job *last = submit(farm, 2, 10);
    struct forecast forecast = forecast_start(farm->backlog, &last->sched, farm->now, ready_tasks);
    assert_int_equal(forecast.outcome, FORECAST_KNOWN);
    assert_int_equal(forecast.start - farm->now, 300 * MS_PER_SECOND);
    assert_int_equal(forecast.tasks_ahead, 4);
    farm_destroy(farm);
}

static struct wish any_wish(void)
{
    static const char *const seats[] = { NULL, NULL, "seats=1", "seats=3", "seats=5", "excl" };
    struct wish wish = { .owner = one_in(2) ? "one" : "other", .resources = ANY_OF(seats) };
    wish.seconds = any_between(1, 100);
    wish.host = one_in(6) ? "node1" : NULL;
    if (one_in(2)) {
        wish.pe = one_in(2) || wish.host ? "smp" : "mpi";
        wish.min_slots = any_between(1, text_equal(wish.pe, "smp") ? 4 : 8);
    }
    return wish;
}

static void check_supplies(const struct supplies *supplies)
{
    ARRAY_EACH(supply, supplies)
        assert_true(supply->used <= supply->capacity);
}

static void check_books(const struct farm *farm)
{
    int64_t seats = 0;
    ARRAY_EACH(run, &farm->runs)
        seats +=
            strtol(text_or(settings_get(&(*run)->allocation.requests, "seats"), "0"), NULL, 10);
    assert_in_range(seats, 0, SEATS);
    ARRAY_EACH(host, &farm->cluster->hosts)
        check_supplies(&host->supplies);
    ARRAY_EACH(instance, &farm->cluster->instances)
        check_supplies(&instance->supplies);
}

static struct farm_job *first_waiting(const struct farm *farm)
{
    ARRAY_EACH(job, &farm->jobs)
        if ((*job)->waiting)
            return *job;
    return NULL;
}

static int64_t end_of(const struct farm_run *run)
{
    return run->occupant.entry.start_time + run->job->wish.seconds * MS_PER_SECOND;
}

/* Ends runs that are due, and some early, and moves the clock on to no later than the next end. */
static void let_time_pass(struct farm *farm)
{
    int64_t next = farm->now + any_between(1, 20) * MS_PER_SECOND;
    ARRAY_EACH(run, &farm->runs)
        next = MIN(next, end_of(*run));
    farm->now = next;
    for (size_t i = farm->runs.count; i-- > 0;)
        if (end_of(farm->runs.items[i]) <= farm->now || one_in(20))
            farm_end_run(farm, i);
}

TEST(the_oldest_job_starts_no_later_than_it_was_first_promised)
{
    static const char *const depths[] = { "1", "3", "1000" };
    int promises = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct farm *farm =
            farm_create(backfill_config((size_t)any_between(2, 4), 4, ANY_OF(depths)));
        const struct farm_job *promised = NULL;
        int64_t promise = 0;
        while (farm->jobs.count < JOBS || first_waiting(farm)) {
            for (int64_t more = any_between(0, 3); more > 0 && farm->jobs.count < JOBS; more--)
                farm_submit(farm, any_wish());
            farm_schedule(farm);
            check_books(farm);
            const struct farm_job *oldest = first_waiting(farm);
            if (oldest && oldest != promised) {
                promise =
                    forecast_start(farm->backlog, &oldest->sched, farm->now, ready_tasks).start;
                promised = oldest;
                promises++;
            }
            REQUIRE(!oldest || farm->now < promise, "round %d: job %d is late", round,
                    (int)oldest->sched.id);
            let_time_pass(farm);
        }
        farm_destroy(farm);
    }
    assert_true(promises > 5 * ROUNDS);
}

/* Parking is only a short cut: whatever it has set aside must really be unable to start. */
TEST(waking_every_shape_starts_nothing_more)
{
    static const char *const depths[] = { "1", "2", "3" };
    for (int round = 0; round < ROUNDS; round++) {
        struct config config = backfill_config((size_t)any_between(2, 4), 4, ANY_OF(depths));
        struct farm *farm = farm_create(config);
        while (farm->jobs.count < JOBS) {
            farm_submit(farm, any_wish());
            if (one_in(5))
                farm_delete(farm, farm->jobs.items[any_below(farm->jobs.count)]);
            if (one_in(4))
                let_time_pass(farm);
            farm_schedule(farm);
            size_t started = farm->started.count;
            backlog_wake(farm->backlog, WAIT_FOR_ANYTHING);
            farm_schedule(farm);
            REQUIRE(farm->started.count == started, "round %d: a job was left parked", round);
        }
        farm_destroy(farm);
    }
}
