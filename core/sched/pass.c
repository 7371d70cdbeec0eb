#include "sched/pass.h"

#include <string.h>
#include <sys/param.h>

#include "model/reservation.h"
#include "sched/booking.h"
#include "sched/candidates.h"
#include "sched/quota_wait.h"
#include "sched/ranking.h"

enum {
    SLICE_STEPS = 128,
    SCREENINGS_PER_STEP = 1000, /* on a large farm, one job can be as dear as many */
    /* Each slice ranks every active bucket anew, so with many of them a slice has to do more. */
    BUCKETS_PER_EXTRA_STEP = 16,
    BUCKETS_RANKED_PER_STEP = 64,
    /* Where a ranking is dear it serves for several starts, which fill a sliver of the cluster. */
    BUCKETS_RANKED_PER_START = 16,
    RANKINGS_TO_FILL_CLUSTER = 256,
    /* Each slice also finds its reservations' places anew, for which it asks every instance. */
    INSTANCES_PER_EXTRA_STEP = 32,
};

#define DEFAULT_REVIEW_SECONDS 2.0
#define SHORTEST_REVIEW_SECONDS 0.1
#define LONGEST_REVIEW_SECONDS 3600.0

struct drover_pass {
    struct backlog *backlog;
    int64_t now;
    pass_start *start;
    void *context;
    struct candidates candidates;
    size_t steps_left; /* starts and parkings, which are what no later slice has to do again */
    size_t starts_unranked;
    bool is_complete;
    bool has_started;
    bool is_inside; /* it serves only the jobs of advance reservations */

    struct drover_job *current; /* the candidate that the policy is looking at */
    int missed;                 /* why that did not fit, once it has been tried */
    bool is_busy;
    struct verdict verdict; /* on that miss, if there are quotas */

    /* Finding a reservation's place is dear, so it waits until another job might take that. */
    ARRAY_OF(struct drover_job *) reserved;
    size_t booked;
    struct bookings bookings;
    ARRAY_OF(struct shape *) cramped; /* those with jobs that only bookings keep out */
};

static void take_step(struct drover_pass *pass, const struct shape *shape)
{
    struct notes *notes = shape->need.notes;
    pass->steps_left -= MIN(1 + notes->screenings / SCREENINGS_PER_STEP, pass->steps_left);
    notes->screenings = 0;
}

/* The same as pass_over, for a miss that concerns only the job's bucket. */
static void pass_over_bucket(struct drover_pass *pass, struct drover_job *job)
{
    struct bucket *bucket = job->bucket;
    if (pass->missed & WAIT_FOR_PLAN) {
        bucket->shape->trial.has_loose_bucket = true;
        candidates_offer_next(&pass->candidates, job, job->node.duration);
    } else if (job == bucket_head(bucket)) { /* one ahead of it may have a reservation to keep */
        quota_wait_park(pass->backlog, bucket, &pass->verdict);
        take_step(pass, bucket->shape);
    }
}

/*
 * A shape is parked only once the policy moves on from it, and not if it has a reservation. A plan
 * therefore meets the jobs that it keeps room for again in every pass.
 */
static void pass_over(struct drover_pass *pass, const struct drover_job *job)
{
    struct shape *shape = job->bucket->shape;
    struct trial *trial = &shape->trial;
    if (pass->missed & WAIT_FOR_PLAN) {
        if (trial->too_long == INT64_MAX)
            *ARRAY_PUSH(&pass->cramped) = shape;
        trial->too_long = job->node.duration;
        trial->wait |= pass->missed;
        candidates_offer_next(&pass->candidates, job, trial->too_long);
        return;
    }
    trial->is_closed = true;
    if (trial->has_reservation)
        return;
    backlog_park(pass->backlog, shape, pass->missed | trial->wait);
    take_step(pass, shape);
}

const struct drover_job *pass_next(struct drover_pass *pass)
{
    if (pass->current && pass->missed && pass->verdict.is_own)
        pass_over_bucket(pass, pass->current);
    else if (pass->current && pass->missed)
        pass_over(pass, pass->current);
    pass->current = NULL;
    pass->missed = 0;
    pass->is_busy = false;
    while (!pass->current && pass->steps_left > 0 && pass->backlog->cluster->free_slots > 0) {
        struct drover_job *job = candidates_take(&pass->candidates);
        pass->is_complete = !job;
        if (!job)
            break;
        struct shape *shape = job->bucket->shape;
        struct trial *trial = &shape->trial;
        if (pass->is_inside && !shape->need.reservation) {
            trial->is_closed = true;
            continue;
        }
        shape->has_newcomer = false;
        shape->in_sweep.keeps_room = trial->has_reservation;
        if (trial->is_closed)
            continue;
        /* One job's start can keep another from starting, through -depend. */
        if (lineup_holds(&job->node) && job->node.duration < trial->too_long)
            pass->current = job;
        else
            candidates_offer_next(&pass->candidates, job, trial->too_long);
    }
    return pass->current;
}

static void rank_place(void *context, const struct instance *instance, struct drover_rank *rank)
{
    const struct drover_pass *pass = context;
    ARRAY_EACH(policy, &pass->backlog->policies.all)
        if (policy->ops->place)
            policy->ops->place(policy->self, pass->current, (const struct drover_place *)instance,
                               rank);
}

static bool places_all_alike(const struct backlog *backlog)
{
    ARRAY_EACH(policy, &backlog->policies.all) {
        const struct drover_policy_ops *ops = policy->ops;
        if (ops->place && !(ops->places_all_alike && ops->places_all_alike(policy->self)))
            return false;
    }
    return true;
}

static void book_reserved(struct drover_pass *pass)
{
    if (pass->booked == 0 && pass->reserved.count > 0)
        pass->steps_left += pass->backlog->cluster->instances.count / INSTANCES_PER_EXTRA_STEP;
    for (; pass->booked < pass->reserved.count; pass->booked++)
        bookings_add(&pass->bookings, pass->backlog,
                     booking_match(pass->backlog, pass->reserved.items[pass->booked], pass->now));
}

static int find_place(struct drover_pass *pass, struct allocation *allocation)
{
    struct match match = booking_match(pass->backlog, pass->current, pass->now);
    int missed = pass->booked < pass->reserved.count ? match_run(&match) : 0;
    if (missed)
        return missed;
    book_reserved(pass);
    match.rank = rank_place;
    match.rank_context = pass;
    match.standings = places_all_alike(pass->backlog) ? &pass->backlog->standings : NULL;
    match.allocation = allocation;
    return match_run(&match);
}

static void add_reservation(struct drover_pass *pass, struct drover_job *job)
{
    *ARRAY_PUSH(&pass->reserved) = job;
    job->bucket->shape->trial.has_reservation = true;
    job->bucket->shape->in_sweep.keeps_room = true;
}

static void keep_room(struct drover_pass *pass)
{
    add_reservation(pass, pass->current);
    pass->current = NULL;
}

/*
 * With -R y, a job that waits for its quota has room kept on that. It takes none of the plan's
 * turns, and the rest of its bucket would fit no better.
 */
static void keep_room_on_quota(struct drover_pass *pass, int missed)
{
    const struct drover_job *job = pass->current;
    if (job->bucket->shape->need.request.reserve && (missed & (WAIT_FOR_SLOTS | WAIT_FOR_PLAN)) &&
        pass->reserved.count < PASS_MAX_RESERVATIONS / 2 &&
        booking_is_possible(booking_match(pass->backlog, job, pass->now)))
        keep_room(pass);
}

static enum drover_start_result judge_under_quotas(struct drover_pass *pass)
{
    int missed = pass->missed;
    ARRAY_CLEAR(&pass->verdict.marks);
    pass->verdict = quota_wait_judge(pass->backlog, pass->current, pass->now, pass->missed);
    pass->missed = pass->verdict.wait;
    pass->is_busy = pass->verdict.is_busy;
    if (pass->verdict.is_own && !pass->is_busy && !pass->is_inside)
        keep_room_on_quota(pass, missed);
    return pass->is_busy ? DROVER_BUSY : DROVER_UNSUITABLE;
}

static void follow_start(struct drover_pass *pass)
{
    if (!ranking_follows_starts(pass->backlog))
        return;
    size_t effort = pass->candidates.effort;
    size_t sliver = (size_t)pass->backlog->slots / RANKINGS_TO_FILL_CLUSTER;
    if (++pass->starts_unranked < MIN(effort / BUCKETS_RANKED_PER_START, sliver))
        return;
    pass->starts_unranked = 0;
    pass->candidates.is_stale = true;
    pass->steps_left -= MIN(effort / BUCKETS_RANKED_PER_STEP, pass->steps_left);
}

/*
 * A job that waits for licences keeps its place only while the answer is on its way. Were a lesser
 * job to take that in those milliseconds, the seat would then stand idle.
 */
static bool passes_gate(struct drover_pass *pass, struct allocation *allocation)
{
    struct backlog *backlog = pass->backlog;
    struct drover_job *job = pass->current;
    if (!job->bucket->shape->need.licenses || !backlog->gate)
        return true;
    struct clearance clearance = backlog->gate(backlog->gate_context, job, allocation);
    if (clearance.is_given)
        return true;
    record_clear(&allocation_schema, allocation);
    for (size_t i = 0; i < clearance.imminent && pass->reserved.count < PASS_MAX_RESERVATIONS; i++)
        add_reservation(pass, job);
    pass->missed = WAIT_FOR_GRANT;
    pass->verdict.is_own = false;
    return false;
}

enum drover_start_result pass_try_start(struct drover_pass *pass)
{
    struct drover_job *job = pass->current;
    if (!job)
        return DROVER_UNSUITABLE;
    struct allocation allocation = { 0 };
    pass->missed = find_place(pass, &allocation);
    if (pass->missed & WAIT_FOR_START)
        pass->backlog->awaits_start = true;
    if (pass->missed && pass->backlog->cluster->quotas.count)
        return judge_under_quotas(pass);
    if (pass->missed) {
        pass->is_busy = (pass->missed & (WAIT_FOR_SLOTS | WAIT_FOR_PLAN)) &&
                        booking_is_possible(booking_match(pass->backlog, job, pass->now));
        return pass->is_busy ? DROVER_BUSY : DROVER_UNSUITABLE;
    }
    if (!passes_gate(pass, &allocation))
        return DROVER_UNSUITABLE;
    pass->current = NULL;
    pass->has_started = true;
    take_step(pass, job->bucket->shape);
    pass->start(pass->context, job, &allocation);
    candidates_offer_again(&pass->candidates, job);
    follow_start(pass);
    return DROVER_STARTED;
}

/*
 * Whether the candidate is too long to start before a reservation, a window or a closing. Those may
 * be months away, and no job that passes it meanwhile makes it wait for them.
 */
static bool is_postponed(struct drover_pass *pass)
{
    const struct cluster *cluster = pass->backlog->cluster;
    if (cluster->reservations.count == 0 && cluster->calendars.count == 0)
        return false;
    book_reserved(pass);
    int64_t start =
        booking_earliest(pass->backlog, booking_match(pass->backlog, pass->current, pass->now));
    ARRAY_EACH(each, &cluster->reservations)
        if ((*each)->record.start_time > pass->now && (*each)->record.end_time == start)
            return true;
    return start == 0;
}

bool pass_reserve(struct drover_pass *pass)
{
    struct drover_job *job = pass->current;
    if (!job || !pass->is_busy || pass->reserved.count == PASS_MAX_RESERVATIONS)
        return false;
    if (is_postponed(pass)) {
        pass->missed |= WAIT_FOR_PLAN; /* a shorter job of its shape may not be */
        return false;
    }
    keep_room(pass);
    candidates_offer_next(&pass->candidates, job, INT64_MAX);
    return true;
}

/* When other jobs hold the reservations, whatever was parked for the old ones gets another try. */
static void note_reservations(struct drover_pass *pass)
{
    struct integers *before = &pass->backlog->reserved;
    bool same = before->count == pass->reserved.count;
    for (size_t i = 0; same && i < before->count; i++)
        same = before->items[i] == pass->reserved.items[i]->id;
    if (same)
        return;
    bool had_any = before->count > 0;
    ARRAY_CLEAR(before);
    ARRAY_EACH(job, &pass->reserved)
        *ARRAY_PUSH(before) = (*job)->id;
    if (had_any)
        backlog_wake(pass->backlog, WAIT_FOR_SLOTS | WAIT_FOR_PLAN);
}

static void conclude(struct drover_pass *pass)
{
    ARRAY_EACH(each, &pass->cramped) {
        struct shape *shape = *each;
        if (!shape->trial.has_reservation && !shape->trial.is_closed && shape->seats.count)
            backlog_park(pass->backlog, shape, shape->trial.wait);
    }
    if (!pass->is_inside)
        note_reservations(pass);
}

/*
 * A new order can start a job only if slots are free and the plan has kept them for another. In any
 * other case the event that frees a slot comes first, and the order is worked out then.
 */
static void plan_review(const struct drover_pass *pass)
{
    struct backlog *backlog = pass->backlog;
    bool holds_back = pass->reserved.count > 0 || !pass->is_complete;
    if (!backlog->survey.drifts || !holds_back || backlog->cluster->free_slots == 0) {
        backlog->review_time = 0;
    } else if (!backlog->review_time) {
        double seconds = config_get_number(backlog->cluster->scheduler, "schedule_interval");
        seconds = seconds > 0 ? MAX(seconds, SHORTEST_REVIEW_SECONDS) : DEFAULT_REVIEW_SECONDS;
        backlog->review_time =
            pass->now + (int64_t)(MIN(seconds, LONGEST_REVIEW_SECONDS) * MS_PER_SECOND);
    }
}

void pass_review(struct backlog *backlog, int64_t now)
{
    if (!backlog->review_time || now < backlog->review_time)
        return;
    backlog->review_time = 0;
    backlog_wake(backlog, WAIT_FOR_SLOTS | WAIT_FOR_PLAN);
}

static void start_all_that_fit(struct drover_pass *pass)
{
    while (pass_next(pass))
        pass_try_start(pass);
}

static void run_slice(struct backlog *backlog, int64_t now, pass_start *start, void *context,
                      bool is_inside)
{
    backlog->wants_pass = false;
    backlog->has_newcomer = false;
    if (backlog->cluster->free_slots == 0)
        return;
    struct shape_window window =
        is_inside ? (struct shape_window){ 0 } : sweep_open_window(backlog, now);
    struct drover_pass pass = { .backlog = backlog,
                                .now = now,
                                .start = start,
                                .context = context,
                                .is_inside = is_inside,
                                .candidates = window.count
                                                  ? candidates_of_window(backlog, now, &window)
                                                  : candidates_create(backlog, now, false) };
    pass.steps_left =
        SLICE_STEPS + window.count + pass.candidates.heap.count / BUCKETS_PER_EXTRA_STEP;

    const struct policy *plan = &backlog->policies.plan;
    if (is_inside)
        start_all_that_fit(&pass);
    else
        plan->ops->plan(plan->self, &pass);
    backlog->wants_pass = pass.steps_left == 0 || backlog->has_newcomer;
    bool is_tried = pass.is_complete && !backlog->has_newcomer;
    if (is_tried)
        conclude(&pass);
    backlog->wants_pass |= sweep_close_window(&backlog->sweep, &window, is_tried);
    if (!is_inside)
        plan_review(&pass);
    if (pass.has_started && backlog->awaits_start) {
        backlog->awaits_start = false;
        backlog_wake(backlog, WAIT_FOR_START);
    }
    bookings_clear(&pass.bookings, backlog);
    candidates_clear(&pass.candidates);
    ARRAY_CLEAR(&pass.reserved);
    ARRAY_CLEAR(&pass.cramped);
    ARRAY_CLEAR(&pass.verdict.marks);
}

static bool has_work_inside(const struct backlog *backlog)
{
    if (backlog->cluster->reservations.count == 0 || backlog->cluster->free_slots == 0)
        return false;
    const struct shape *shape;
    LIST_FOREACH(shape, &backlog->by_wait[0], in_state)
        if (shape->need.reservation)
            return true;
    return false;
}

/* Jobs in reservations compete with no others, so no plan may hold them back for those. */
void pass_run(struct backlog *backlog, int64_t now, pass_start *start, void *context)
{
    if (has_work_inside(backlog))
        run_slice(backlog, now, start, context, true);
    if (has_work_inside(backlog))
        backlog->wants_pass = true;
    else
        run_slice(backlog, now, start, context, false);
    backlog->is_amid_pass = backlog->wants_pass;
}
