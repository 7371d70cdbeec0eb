#include "master/reservations.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "master/endings.h"
#include "master/orders.h"
#include "sched/reserved.h"

static void save(struct state *state, const struct reservation_record *record)
{
    journal_put_row(state->journal, TABLE_RESERVATIONS, record->id, &reservation_record_schema,
                    record);
}

void reservations_change(struct state *state, const struct change *change)
{
    struct reservation *reservation =
        cluster_find_reservation(state->cluster, change->reservation->id);
    state->reservations_due = 0;
    backlog_wake(state->backlog, WAIT_FOR_ANYTHING);
    switch (change->type) {
    case EVENT_RESERVATION_GRANTED:
    case EVENT_MAINTENANCE_ADDED:
        reservation = reserved_add(state->backlog, change->reservation);
        state->counters.reservation = reservation->record.id;
        break;
    case EVENT_RESERVATION_BEGUN:
    case EVENT_MAINTENANCE_BEGUN:
        reservation->record.state = RESERVATION_OPEN;
        break;
    case EVENT_RESERVATION_CLOSING:
        reservation->record.state = RESERVATION_CLOSING;
        text_replace(&reservation->record.reason, change->reason);
        break;
    default:
        journal_delete_row(state->journal, TABLE_RESERVATIONS, reservation->record.id);
        reserved_remove(state->backlog, reservation);
        return;
    }
    save(state, &reservation->record);
}

int reservations_restore(void *state, int64_t id, void *stored, struct drover_error *err)
{
    const struct reservation_record *record = stored;
    if (record->id != id || !record->owner.name || record->end_time <= record->start_time)
        return FAIL(err, "the reservation is incomplete");
    reserved_add(((struct state *)state)->backlog, record);
    return 0;
}

static void announce(struct state *state, const struct reservation *reservation,
                     enum event_type type, const char *actor, const char *reason)
{
    state_apply(state, &(struct change){ .type = type,
                                         .actor = actor,
                                         .reason = reason,
                                         .reservation = &reservation->record });
}

static void end_job(struct master *master, struct job *job, const char *cause, bool abandons)
{
    char *reason = xformat("deleted while it was waiting, because %s", cause);
    for (size_t i = job->waiting->spans.count; i-- > 0;) {
        struct task_range tasks = task_map_range(job->waiting, &job->waiting->spans.items[i]);
        state_apply(master->state,
                    &(struct change){
                        .type = EVENT_DELETED, .reason = reason, .job = job, .tasks = tasks });
    }
    free(reason);
    reason = xformat("killed because %s", cause);
    for (struct run *run = TAILQ_FIRST(&job->runs), *next; run; run = next) {
        next = TAILQ_NEXT(run, in_job);
        if ((run->record.flags & TASK_DELETING) && !abandons)
            continue;
        state_apply(
            master->state,
            &(struct change){ .type = EVENT_KILLING, .reason = reason, .job = job, .run = run });
        orders_send(master, run, abandons);
        if (abandons)
            endings_abandon(master, run);
    }
    free(reason);
}

/*
 * Ends the jobs of a closing reservation, and removes it if none is left. Returns whether it did.
 * It is called again whenever one of their runs ends, and after a batch that it has filled.
 */
static bool sweep(struct master *master, struct reservation *reservation, bool abandons)
{
    struct state *state = master->state;
    bool has_jobs = false;
    int64_t id = 0;
    for (struct job *job; (job = job_table_after(&state->jobs, id));) {
        id = job->sched.id;
        if (job->sched.bucket->shape->need.reservation != reservation->record.id)
            continue;
        if (journal_is_full(state->journal) && !(abandons && job->running)) {
            has_jobs = true;
            continue;
        }
        end_job(master, job, text_or(reservation->record.reason, ""), abandons);
        has_jobs = has_jobs || !job->finished;
    }
    if (!has_jobs)
        announce(state, reservation, EVENT_RESERVATION_ENDED, NULL, NULL);
    return !has_jobs;
}

bool reservations_close(struct master *master, struct reservation *reservation, const char *actor,
                        bool abandons)
{
    const struct reservation_record *record = &reservation->record;
    if (record->is_maintenance) {
        announce(master->state, reservation, EVENT_MAINTENANCE_ENDED, actor, NULL);
        return true;
    }
    if (record->state != RESERVATION_CLOSING) {
        char *cause = actor ? xformat("%s deleted reservation %" PRId64, actor, record->id)
                            : xformat("reservation %" PRId64 " ended", record->id);
        announce(master->state, reservation, EVENT_RESERVATION_CLOSING, actor, cause);
        free(cause);
    }
    return sweep(master, reservation, abandons);
}

static int64_t next_moment(const struct reservation_record *record)
{
    if (record->state == RESERVATION_CLOSING)
        return INT64_MAX;
    return record->state == RESERVATION_WAITING ? record->start_time : record->end_time;
}

static void advance(struct master *master, struct reservation *reservation, int64_t now)
{
    const struct reservation_record *record = &reservation->record;
    if (record->state == RESERVATION_CLOSING || now >= record->end_time)
        reservations_close(master, reservation, NULL, false);
    else if (record->state == RESERVATION_WAITING && now >= record->start_time)
        announce(master->state, reservation,
                 record->is_maintenance ? EVENT_MAINTENANCE_BEGUN : EVENT_RESERVATION_BEGUN, NULL,
                 NULL);
}

int64_t reservations_work(struct master *master, int64_t now)
{
    struct state *state = master->state;
    const struct cluster *cluster = state->cluster;
    if (cluster->reservations.count == 0)
        return INT64_MAX;
    if (now >= state->reservations_due) {
        for (size_t i = cluster->reservations.count; i-- > 0;)
            advance(master, cluster->reservations.items[i], now);
        state->reservations_due = journal_is_full(state->journal) ? now : INT64_MAX;
        ARRAY_EACH(each, &cluster->reservations)
            state->reservations_due = MIN(state->reservations_due, next_moment(&(*each)->record));
    }
    return state->reservations_due == INT64_MAX ? INT64_MAX : state->reservations_due - now;
}

static int check_run_time(const struct reservation_record *record, double seconds,
                          struct drover_error *err)
{
    double left = (double)(record->end_time - MAX(record->start_time, clock_now())) / MS_PER_SECOND;
    if (!isfinite(seconds) || seconds <= ceil(left))
        return 0;
    return INVALID(
        err,
        "the job's run time of %s is longer than the %s that advance reservation %" PRId64
        " has left; shorten it, or leave it out",
        format_duration(seconds).text, format_duration(MAX(left, 0)).text, record->id);
}

static int check_room(struct cluster *cluster, const struct job_record *job,
                      struct drover_error *err)
{
    struct need need;
    struct texts reasons = { 0 };
    need_init(&need, cluster, &job->spec.request, job);
    int status = 0;
    if (match_explain(&(struct match){ .cluster = cluster, .need = &need, .when_idle = true },
                      &reasons)) {
        char *all = texts_join(&reasons, "; ");
        status = INVALID(err, "the job does not fit in advance reservation %" PRId64 ": %s",
                         job->spec.reservation, all);
        free(all);
    }
    texts_clear(&reasons);
    need_clear(&need);
    return status;
}

int reservations_check_job(const struct state *state, const struct job_record *job,
                           const struct job_record *old, struct drover_error *err)
{
    int64_t id = job->spec.reservation;
    bool moves = id != old->spec.reservation;
    if (moves && old->id && state_find_job(state, old->id)->running)
        return INVALID(err, "job %" PRId64 " is running, so its -ar cannot change", old->id);
    if (!id)
        return 0;
    const struct reservation *reservation = cluster_find_reservation(state->cluster, id);
    if (!reservation || reservation->record.is_maintenance ||
        reservation->record.state == RESERVATION_CLOSING)
        return INVALID(err,
                       "the advance reservation id %" PRId64
                       " is invalid; qrstat -u '*' lists the valid ones",
                       id);
    const struct reservation_record *record = &reservation->record;
    if (!reservation_admits(record, state->cluster, &job->owner))
        return DENIED(err, "%s has no access to advance reservation %" PRId64 ", which is %s's",
                      job->owner.name, id, record->owner.name);
    double seconds = request_run_time(&job->spec.request);
    if ((moves || seconds != request_run_time(&old->spec.request)) &&
        check_run_time(record, seconds, err) < 0)
        return -1;
    if (job->spec.not_before >= record->end_time)
        return INVALID(err, "the job's -a is after the end of advance reservation %" PRId64 ", %s",
                       id, clock_format(record->end_time, TIME_ISO).text);
    return check_room(state->cluster, job, err);
}

int reservations_check_cluster(const struct state *state, const struct cluster *cluster,
                               struct drover_error *err)
{
    ARRAY_EACH(reservation, &state->cluster->reservations) {
        int64_t id = (*reservation)->record.id;
        const struct allocation *allocation = &(*reservation)->record.allocation;
        if (allocation->pe && !cluster_find_pe(cluster, allocation->pe))
            return INVALID(err,
                           "parallel environment \"%s\" cannot go while reservation %" PRId64
                           " has slots in it; delete that with qrdel",
                           allocation->pe, id);
        ARRAY_EACH(grant, &allocation->grants) {
            const struct instance *instance =
                cluster_find_instance(cluster, grant->queue, grant->host);
            if (!instance || instance->supplies.items->capacity < (double)grant->slots)
                return INVALID(err,
                               "queue \"%s@%s\" cannot %s while reservation %" PRId64
                               " has slots in it; delete that with qrdel",
                               grant->queue, grant->host, instance ? "shrink so far" : "go", id);
        }
    }
    return 0;
}
