#include "sched/quota_wait.h"

#include "sched/booking.h"

struct quota_stop {
    struct bucket *bucket;
    int wait; /* as for a shape */
    struct quota_marks marks;
    LIST_ENTRY(quota_stop) in_backlog;
};

static bool has_reservation(const struct backlog *backlog, const struct drover_job *job)
{
    ARRAY_EACH(id, &backlog->reserved)
        if (*id == job->id)
            return true;
    return false;
}

/* As match_run, were the cluster empty but for what the quotas count. */
static int miss_in_empty_cluster(struct match match, enum quota_use use, struct quota_marks *marks)
{
    match.stretch.from = END_OF_TIME;
    match.quota_use = use;
    match.quota_marks = marks;
    return match_run(&match);
}

struct verdict quota_wait_judge(struct backlog *backlog, const struct drover_job *job, int64_t now,
                                int missed)
{
    struct match match = booking_match(backlog, job, now);
    struct match anyone = match;
    anyone.owner = NULL;

    /* Short jobs that went first on its quota, in time to give it back, do not cost it its place.
     */
    enum quota_use use = has_reservation(backlog, job) ? QUOTA_USE_NONE : QUOTA_USE_PRESENT;
    struct verdict verdict = { .is_own = true };
    verdict.wait = miss_in_empty_cluster(match, use, &verdict.marks);
    if (verdict.wait && (verdict.marks.count || booking_is_possible(anyone)))
        return verdict;
    ARRAY_CLEAR(&verdict.marks);

    int shared = match_run(&anyone);
    if (shared)
        return (struct verdict){ .wait = shared,
                                 .is_busy =
                                     !verdict.wait && (shared & (WAIT_FOR_SLOTS | WAIT_FOR_PLAN)) };

    /* There is room, but not where the quotas let this job go. */
    match.quota_use = QUOTA_USE_NONE;
    return (struct verdict){ .wait = missed,
                             .is_own = true,
                             .is_busy = !verdict.wait &&
                                        (match_run(&match) & (WAIT_FOR_SLOTS | WAIT_FOR_PLAN)) };
}

void quota_wait_park(struct backlog *backlog, struct bucket *bucket, struct verdict *verdict)
{
    quota_wait_end(bucket);
    bucket->stop = xalloc(sizeof *bucket->stop);
    *bucket->stop =
        (struct quota_stop){ .bucket = bucket, .wait = verdict->wait, .marks = verdict->marks };
    verdict->marks = (struct quota_marks){ 0 };
    bucket_seat(bucket)->is_parked = true;
    LIST_INSERT_HEAD(&backlog->quota_stops, bucket->stop, in_backlog);
}

void quota_wait_end(struct bucket *bucket)
{
    if (!bucket->stop)
        return;
    bucket_seat(bucket)->is_parked = false;
    LIST_REMOVE(bucket->stop, in_backlog);
    ARRAY_CLEAR(&bucket->stop->marks);
    free(bucket->stop);
    bucket->stop = NULL;
}

static bool any_has_fallen(const struct quota_marks *marks)
{
    ARRAY_EACH(mark, marks)
        if (mark->supply->used < mark->used)
            return true;
    return false;
}

void quota_wait_wake(struct backlog *backlog, int wait)
{
    for (struct quota_stop *stop = LIST_FIRST(&backlog->quota_stops), *next; stop; stop = next) {
        next = LIST_NEXT(stop, in_backlog);
        if ((stop->wait & wait) || ((wait & WAIT_FOR_SLOTS) && any_has_fallen(&stop->marks))) {
            backlog_park(backlog, stop->bucket->shape, 0);
            quota_wait_end(stop->bucket);
        }
    }
}
