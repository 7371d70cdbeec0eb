/* Advance reservations and maintenance windows: what they keep out, and what they let in. */
#include <sys/param.h>

#include "sched/farm.h"
#include "sched/forecast.h"
#include "sched/reserved.h"
#include "support/chance.h"
#include "support/test.h"

#define FIFO "priority fifo placement"
#define BACKFILL "priority backfill placement"

enum {
    ROUNDS = 120,
    STEPS = 80,
    HOSTS = 3,
    SLOTS = 4,
    SEATS = 9 /* in the whole cluster; a job that asks takes one for each slot */
};

static const char *const host_names[HOSTS] = { "node1", "node2", "node3" };

static struct farm *farm_with(const char *policies, size_t hosts)
{
    struct config config = farm_config(hosts, SLOTS);
    farm_set(&config, "scheduler", "global", "policies", policies);
    farm_add(&config, "complex", "seats");
    farm_set(&config, "complex", "seats", "consumable", "YES");
    farm_set(&config, "exechost", "global", "complex_values", label_format("seats=%d", SEATS).text);
    farm_add(&config, "pe", "spread");
    farm_set(&config, "pe", "spread", "slots", "99");
    farm_set(&config, "pe", "spread", "allocation_rule", "$round_robin");
    farm_set(&config, "queue", DEFAULT_QUEUE, "pe_list", "smp spread");
    return farm_create(config);
}

static struct reservation_record record_for(const struct farm *farm, int64_t delay, int64_t seconds)
{
    static int64_t last_id;
    int64_t start = farm->now + delay * MS_PER_SECOND;
    return (struct reservation_record){ .id = ++last_id,
                                        .owner.name = "user",
                                        .start_time = start,
                                        .end_time = start + seconds * MS_PER_SECOND };
}

/* Returns the id, or 0 if there is no room. */
static int64_t reserve(struct farm *farm, int64_t delay, struct wish wish)
{
    struct reservation_record record = record_for(farm, delay, wish.seconds);
    struct job_record job = { .owner = record.owner,
                              .spec.request = { .pe = (char *)wish.pe,
                                                .min_slots = wish.min_slots,
                                                .max_slots = wish.min_slots } };
    value_pairs(text_or(wish.resources, ""), &job.spec.request.hard);
    struct texts reasons = { 0 };
    bool fits = reserved_find_room(farm->cluster, &record, &job, farm->now, &reasons);
    if (fits)
        reserved_add(farm->backlog, &record);
    texts_clear(&reasons);
    settings_clear(&job.spec.request.hard);
    record_clear(&allocation_schema, &record.allocation);
    return fits ? record.id : 0;
}

static void add_window(struct farm *farm, const char *host, int64_t delay, int64_t seconds)
{
    struct reservation_record record = record_for(farm, delay, seconds);
    record.is_maintenance = true;
    texts_add(&record.hosts, host);
    reserved_add(farm->backlog, &record);
    texts_clear(&record.hosts);
}

static struct wish smp(int64_t slots, int64_t seconds, int64_t reservation)
{
    return (struct wish){
        .pe = "smp", .min_slots = slots, .seconds = seconds, .reservation = reservation
    };
}

static struct farm_job *submit(struct farm *farm, struct wish wish)
{
    struct farm_job *job = farm_submit(farm, wish);
    farm_schedule(farm);
    return job;
}

static int64_t ready_tasks(const struct drover_job *job)
{
    return CONTAINER_OF(job, struct farm_job, sched)->waiting;
}

static int64_t seconds_until_start(struct farm *farm, const struct farm_job *job)
{
    struct forecast forecast = forecast_start(farm->backlog, &job->sched, farm->now, ready_tasks);
    assert_int_equal(forecast.outcome, FORECAST_KNOWN);
    return (forecast.start - farm->now) / MS_PER_SECOND;
}

TEST(only_jobs_that_end_in_time_start_before_a_reservation)
{
    struct farm *farm = farm_with(BACKFILL, 1);
    int64_t id = reserve(farm, 100, smp(SLOTS, 50, 0));
    const struct farm_job *endless = submit(farm, smp(1, 0, 0));
    submit(farm, smp(1, 101, 0));
    submit(farm, smp(1, 100, 0));
    const struct farm_job *first = submit(farm, smp(SLOTS, 20, id));
    const struct farm_job *second = submit(farm, smp(1, 0, id));
    assert_string_equal(farm_starts(farm), "3");
    assert_int_equal(seconds_until_start(farm, endless), 150);
    assert_int_equal(seconds_until_start(farm, first), 100);
    assert_int_equal(seconds_until_start(farm, second), 120);
    farm_destroy(farm);
}

TEST(jobs_in_a_reservation_are_not_counted_twice)
{
    struct farm *farm = farm_with(BACKFILL, 1);
    int64_t id = reserve(farm, 0, smp(2, 50, 0));
    submit(farm, (struct wish){ .tasks = 3, .reservation = id });
    submit(farm, (struct wish){ .tasks = 3 });
    assert_string_equal(farm_starts(farm), "1 1 2 2");
    farm_destroy(farm);
}

TEST(strict_order_does_not_hold_back_the_jobs_of_a_reservation)
{
    struct farm *farm = farm_with(FIFO, 1);
    int64_t id = reserve(farm, 0, smp(2, 50, 0));
    submit(farm, smp(SLOTS, 10, 0));
    submit(farm, smp(2, 10, id));
    assert_string_equal(farm_starts(farm), "2");
    farm_destroy(farm);
}

TEST(a_reserved_slot_is_not_used_while_another_job_overstays_in_it)
{
    struct farm *farm = farm_with(BACKFILL, 1);
    submit(farm, smp(SLOTS - 1, 10, 0));
    int64_t id = reserve(farm, 10, smp(2, 50, 0));
    farm->now += 20 * MS_PER_SECOND;
    submit(farm, smp(2, 0, id));
    assert_string_equal(farm_starts(farm), "1");
    farm_end_run(farm, 0);
    farm_schedule(farm);
    assert_string_equal(farm_starts(farm), "1 2");
    farm_destroy(farm);
}

TEST(a_window_keeps_out_long_jobs_and_reservations_until_its_end)
{
    struct farm *farm = farm_with(BACKFILL, 1);
    add_window(farm, "node1", 100, 50);
    const struct farm_job *late = submit(farm, smp(1, 101, 0));
    submit(farm, smp(1, 100, 0));
    assert_string_equal(farm_starts(farm), "2");
    assert_int_equal(seconds_until_start(farm, late), 150);
    assert_int_equal(reserve(farm, 149, smp(1, 10, 0)), 0);
    assert_int_not_equal(reserve(farm, 150, smp(1, 10, 0)), 0);
    farm_destroy(farm);
}

/* What follows counts from the records alone, and never asks the timeline. */

static int64_t end_of(const struct farm_run *run)
{
    int64_t seconds = run->job->wish.seconds;
    return seconds ? run->occupant.entry.start_time + seconds * MS_PER_SECOND : INT64_MAX;
}

/* An allocation's slots on a host, or with NULL its seats. */
static int64_t share_of(const struct allocation *allocation, const char *host)
{
    if (host)
        return allocation_slots_on(allocation, host);
    return settings_find(&allocation->requests, "seats") ? allocation_slots(allocation) : 0;
}

/* What the runs of a reservation, or with 0 the others, have at a moment. */
static int64_t in_use(const struct farm *farm, int64_t reservation, const char *host,
                      int64_t moment)
{
    int64_t sum = 0;
    ARRAY_EACH(run, &farm->runs)
        if ((*run)->job->wish.reservation == reservation && end_of(*run) > moment)
            sum += share_of(&(*run)->allocation, host);
    return sum;
}

static void check_moment(const struct farm *farm, const char *host, int64_t moment)
{
    int64_t sum = in_use(farm, 0, host, moment);
    ARRAY_EACH(each, &farm->cluster->reservations) {
        const struct reservation_record *record = &(*each)->record;
        int64_t share = share_of(&record->allocation, host);
        REQUIRE(in_use(farm, record->id, host, farm->now) <= share, "a reservation is overdrawn");
        if (record->start_time <= moment && moment < record->end_time)
            sum += share;
    }
    REQUIRE(sum <= (host ? SLOTS : SEATS), "%s is oversubscribed", text_or(host, "seats"));
}

/* Use only ever rises now, or at the start of a reservation. */
static void check_promises(const struct farm *farm)
{
    for (size_t i = 0; i <= HOSTS; i++) {
        const char *host = i < HOSTS ? host_names[i] : NULL;
        check_moment(farm, host, farm->now);
        ARRAY_EACH(each, &farm->cluster->reservations)
            check_moment(farm, host, MAX((*each)->record.start_time, farm->now));
    }
}

static void check_start(const struct farm *farm, const struct farm_run *run)
{
    const struct wish *wish = &run->job->wish;
    int64_t end = wish->seconds ? farm->now + wish->seconds * MS_PER_SECOND : INT64_MAX;
    if (wish->reservation) {
        const struct reservation *own = cluster_find_reservation(farm->cluster, wish->reservation);
        REQUIRE(own && own->record.start_time <= farm->now && farm->now < own->record.end_time,
                "a job starts outside its reservation");
        end = MIN(end, own->record.end_time);
    }
    ARRAY_EACH(each, &farm->cluster->reservations) {
        const struct reservation_record *window = &(*each)->record;
        if (window->is_maintenance && window->start_time < end && window->end_time > farm->now)
            REQUIRE(allocation_slots_on(&run->allocation, window->hosts.items[0]) == 0,
                    "a job runs into maintenance");
    }
}

static void end_reservation(struct farm *farm, struct reservation *reservation)
{
    for (size_t i = farm->runs.count; i-- > 0;)
        if (farm->runs.items[i]->job->wish.reservation == reservation->record.id)
            farm_end_run(farm, i);
    ARRAY_EACH(job, &farm->jobs)
        if ((*job)->wish.reservation == reservation->record.id)
            farm_delete(farm, *job);
    reserved_remove(farm->backlog, reservation);
}

/* Does what the master's timer does, and ends some things early. */
static void let_time_pass(struct farm *farm)
{
    int64_t before = farm->now;
    farm->now += any_between(1, 15) * MS_PER_SECOND;
    for (size_t i = farm->runs.count; i-- > 0;)
        if (end_of(farm->runs.items[i]) <= farm->now || one_in(10))
            farm_end_run(farm, i);
    for (size_t i = farm->cluster->reservations.count; i-- > 0;) {
        struct reservation *reservation = farm->cluster->reservations.items[i];
        if (reservation->record.end_time <= farm->now || one_in(30))
            end_reservation(farm, reservation);
        else if (reservation->record.start_time > before &&
                 reservation->record.start_time <= farm->now)
            backlog_wake(farm->backlog, WAIT_FOR_ANYTHING);
    }
}

static struct wish any_wish(int64_t most_slots)
{
    return (struct wish){ .pe = one_in(2) ? "smp" : "spread",
                          .min_slots = any_between(1, most_slots),
                          .seconds = any_between(1, 60),
                          .resources = one_in(2) ? "seats=1" : NULL };
}

static void submit_any(struct farm *farm)
{
    struct wish wish = any_wish(SLOTS - 1);
    wish.seconds = one_in(6) ? 0 : wish.seconds;
    size_t count = farm->cluster->reservations.count;
    if (count && one_in(2)) {
        const struct reservation *chosen = farm->cluster->reservations.items[any_below(count)];
        wish.reservation = chosen->record.is_maintenance ? 0 : chosen->record.id;
    }
    farm_submit(farm, wish);
}

static void check_nothing_is_left(struct farm *farm)
{
    while (farm->cluster->reservations.count)
        end_reservation(farm, farm->cluster->reservations.items[0]);
    while (farm->runs.count)
        farm_end_run(farm, 0);
    assert_int_equal(farm->backlog->timeline.ends.count, 0);
    ARRAY_EACH(instance, &farm->cluster->instances)
        assert_int_equal(instance->supplies.items->shifts.count, 0);
}

TEST(nothing_is_oversubscribed_and_no_job_intrudes)
{
    int starts_inside = 0;
    int starts_outside = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct farm *farm = farm_with(one_in(3) ? FIFO : BACKFILL, HOSTS);
        farm->before_start = check_start;
        for (int step = 0; step < STEPS; step++) {
            if (one_in(3))
                reserve(farm, one_in(3) ? 0 : any_between(1, 60), any_wish(SLOTS + 2));
            if (one_in(20))
                add_window(farm, ANY_OF(host_names), any_between(0, 60), any_between(1, 40));
            submit_any(farm);
            if (one_in(2))
                let_time_pass(farm);
            farm_schedule(farm);
            check_promises(farm);
        }
        ARRAY_EACH(id, &farm->started)
            ++*(farm->jobs.items[*id - 1]->wish.reservation ? &starts_inside : &starts_outside);
        check_nothing_is_left(farm);
        farm_destroy(farm);
    }
    REQUIRE(starts_inside > 3 * ROUNDS && starts_outside > 3 * ROUNDS,
            "only %d and %d jobs started", starts_inside, starts_outside);
}
