#include "master/dispatch.h"

#include <sys/param.h>

#include "base/clock.h"
#include "master/apply.h"
#include "master/demands.h"
#include "master/orders.h"
#include "master/peers.h"
#include "master/preempt.h"
#include "master/reprioritize.h"
#include "master/reservations.h"
#include "master/silence.h"
#include "master/starts.h"
#include "sched/booking.h"
#include "sched/pass.h"

/* The wall clock may be set while the loop sleeps. */
#define CLOCK_TOLERANCE MS_PER_SECOND
#define LONGEST_SLEEP (10 * MS_PER_SECOND)
#define LONGEST_REST_MICROSECONDS INT64_C(5000)
/* After the master starts, its hosts get this long to return before -now y gives up on them. */
#define HOST_GRACE (3 * MS_PER_SECOND)

/*
 * Lists the boot ids of an allocation's hosts, and returns the run's lease: the longest that any
 * host but the master's allows.
 */
static int64_t survey_hosts(const struct master *master, const struct allocation *allocation,
                            struct texts *boot_ids)
{
    struct integers firsts = allocation_first_grants(allocation);
    int64_t longest = 0;
    bool is_endless = false;
    ARRAY_EACH(grant, &firsts) {
        const struct node *node = nodes_find(master, allocation->grants.items[*grant].host);
        texts_add(boot_ids, node->boot_id);
        if (!node->session->host)
            continue;
        int64_t lease = silence_lease_on(node);
        longest = MAX(longest, lease);
        is_endless = is_endless || !lease;
    }
    ARRAY_CLEAR(&firsts);
    return is_endless ? 0 : longest;
}

static void start_task(void *context, struct drover_job *scheduled, struct allocation *allocation)
{
    struct master *master = context;
    struct job *job = CONTAINER_OF(scheduled, struct job, sched);
    struct texts boot_ids = { 0 };
    struct change change = {
        .type = EVENT_STARTED,
        .job = job,
        .tasks = task_range_single(task_map_first_without(job->waiting, TASK_BLOCKERS)),
        .allocation = allocation,
        .boot_ids = &boot_ids,
        .lease = survey_hosts(master, allocation, &boot_ids),
    };
    state_apply(master->state, &change);
    texts_clear(&boot_ids);
    preempt_settle(master);
    ARRAY_EACH(part, &change.run->parts)
        starts_send(nodes_find(master, part->host), change.run);
    /* A host ignores an order for a run that it does not have yet. */
    if (change.run->record.flags & (TASK_PREEMPTIONS | TASK_EVICTED))
        orders_send(master, change.run, false);
}

/* A pause before a job's next attempt would grow by as much. Only the time of -a is to hold. */
static void end_pauses_if_clock_went_back(struct state *state, int64_t now)
{
    int64_t lead = now - clock_monotonic();
    bool went_back = lead < state->clock_lead - CLOCK_TOLERANCE;
    state->clock_lead = lead;
    if (!went_back)
        return;
    ARRAY_OF(struct job *) delayed = { 0 };
    ARRAY_EACH(alarm, &state->alarms)
        *ARRAY_PUSH(&delayed) = CONTAINER_OF(*alarm, struct job_extras, alarm)->job;
    ARRAY_EACH(job, &delayed) {
        struct job_record record;
        job_read_record(*job, &record);
        state_delay_job(state, *job, record.spec.not_before);
        state_refresh_job(state, *job);
        record_clear(&job_record_schema, &record);
    }
    ARRAY_CLEAR(&delayed);
}

/* Returns the milliseconds until the next job's time comes, or INT64_MAX. */
static int64_t wake_due_jobs(struct state *state, int64_t now)
{
    for (struct heap_node *alarm; (alarm = heap_first(&state->alarms));) {
        if (alarm->key > (double)now)
            return (int64_t)MIN(alarm->key - (double)now, (double)LONGEST_SLEEP);
        heap_remove(&state->alarms, alarm);
        state_refresh_job(state, CONTAINER_OF(alarm, struct job_extras, alarm)->job);
    }
    return INT64_MAX;
}

static void give_up_on(struct state *state, struct job *job)
{
    struct texts reasons = { 0 };
    struct match match = booking_match(state->backlog, &job->sched, clock_now());
    if (!match_explain(&match, &reasons) && !demands_explain(job, &reasons) &&
        lineup_holds(&job->sched.node))
        texts_add(&reasons, "the free slots are kept for a job ahead of it; a short h_rt may fit");
    char *reason =
        xformat("could not be scheduled at once: %s",
                reasons.count ? reasons.items[0] : "it is held, or waits for a time or other jobs");
    for (size_t i = job->waiting->spans.count; i-- > 0;) {
        const struct task_span *span = &job->waiting->spans.items[i];
        if (!(span->flags & (TASK_RESTARTED | TASK_ERROR)))
            state_apply(state, &(struct change){ .type = EVENT_DELETED,
                                                 .reason = reason,
                                                 .job = job,
                                                 .tasks = task_map_range(job->waiting, span) });
    }
    free(reason);
    texts_clear(&reasons);
}

/*
 * Deletes what a complete pass has left of -now y jobs, or what an unfinished one has set aside.
 * Returns how long that must wait, if it must.
 */
static int64_t judge_immediate_jobs(struct master *master)
{
    struct state *state = master->state;
    if (state->immediate.count == 0 || demands_await_answer(state))
        return INT64_MAX;
    int64_t grace = master->serving_since + HOST_GRACE - clock_monotonic();
    ARRAY_EACH(host, &state->cluster->hosts)
        if (!host->up && grace > 0)
            return grace;
    bool is_complete = !state->backlog->wants_pass;
    struct integers undecided = { 0 };
    ARRAY_EACH(id, &state->immediate) {
        struct job *job = state_find_job(state, *id);
        if (!job || job->waiting->spans.count == 0)
            continue;
        if (is_complete || backlog_has_set_aside(&job->sched))
            give_up_on(state, job);
        else
            *ARRAY_PUSH(&undecided) = *id;
    }
    ARRAY_CLEAR(&state->immediate);
    state->immediate = undecided;
    return INT64_MAX;
}

/*
 * A sweep of thousands of shapes can go on and on, so it leaves the loop to clients half the time.
 * Returns whether it is resting.
 */
static bool run_pass_unless_resting(struct master *master, int64_t now)
{
    struct backlog *backlog = master->state->backlog;
    int64_t start = clock_microseconds();
    if (backlog->sweep.is_on && !backlog->has_newcomer && start < master->sweep_rests_until)
        return true;
    pass_run(backlog, now, start_task, master);
    int64_t end = clock_microseconds();
    master->sweep_rests_until = end + MIN(end - start, LONGEST_REST_MICROSECONDS);
    return false;
}

static void wake_loop(uv_timer_t *timer)
{
    (void)timer;
}

bool dispatch_work(struct master *master)
{
    struct state *state = master->state;
    if (journal_is_full(master->journal))
        return false;
    int64_t now = clock_now();
    end_pauses_if_clock_went_back(state, now);
    int64_t sleep = wake_due_jobs(state, now);
    int64_t calendars_due = preempt_follow_calendars(master, now);
    if (calendars_due != INT64_MAX)
        sleep = MIN(sleep, MIN(calendars_due - now, LONGEST_SLEEP));
    int64_t until_reservation = reservations_work(master, now);
    if (until_reservation != INT64_MAX)
        sleep = MIN(sleep, MIN(until_reservation, LONGEST_SLEEP));
    int64_t until_peers = peers_work();
    int64_t until_broker = demands_work(state);
    sleep = MIN(sleep, MIN(until_peers, until_broker));
    pass_review(state->backlog, now);
    /* A job that cannot wait must not be judged by stale news. */
    int64_t until_news =
        backlog_follow_news(state->backlog, clock_monotonic(), state->immediate.count > 0);
    sleep = MIN(sleep, until_news);
    bool is_resting = state->backlog->wants_pass && run_pass_unless_resting(master, now);
    if (is_resting)
        sleep = 0;
    if (!state->backlog->wants_pass) {
        int64_t grace = judge_immediate_jobs(master);
        until_broker = demands_review(state);
        sleep = MIN(sleep, MIN(grace, until_broker));
    } else if (state->backlog->sweep.is_on) {
        /* Each job that ends sets a sweep back, so on a busy farm no pass is ever complete. */
        judge_immediate_jobs(master);
    }
    if (state->backlog->review_time)
        sleep = MIN(sleep, MIN(state->backlog->review_time - now, LONGEST_SLEEP));
    int64_t next_round = reprioritize_work(master, now);
    sleep = MIN(sleep, next_round);
    if (sleep != INT64_MAX)
        uv_timer_start(&master->alarm, wake_loop, (uint64_t)sleep + 1, 0);
    return state->backlog->wants_pass && !is_resting;
}
