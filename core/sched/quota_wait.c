#include "sched/quota_wait.h"

#include "sched/booking.h"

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
    bucket->wait = verdict->wait;
    bucket->marks = verdict->marks;
    verdict->marks = (struct quota_marks){ 0 };
    LIST_INSERT_HEAD(&backlog->parked_buckets, bucket, in_parked);
}

void quota_wait_end(struct bucket *bucket)
{
    if (!bucket->wait)
        return;
    bucket->wait = 0;
    ARRAY_CLEAR(&bucket->marks);
    LIST_REMOVE(bucket, in_parked);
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
    for (struct bucket *bucket = LIST_FIRST(&backlog->parked_buckets), *next; bucket;
         bucket = next) {
        next = LIST_NEXT(bucket, in_parked);
        if ((bucket->wait & wait) || ((wait & WAIT_FOR_SLOTS) && any_has_fallen(&bucket->marks))) {
            quota_wait_end(bucket);
            backlog_park(backlog, bucket->shape, 0);
        }
    }
}
