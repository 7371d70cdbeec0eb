/* Granting a reservation or a maintenance window. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "master/admission.h"
#include "master/requests.h"
#include "master/reservations.h"
#include "model/host_groups.h"
#include "sched/reserved.h"

#define RESERVING_USERS "arusers"
/* "Now", written to the minute, is up to this long ago. */
#define START_GRACE (60 * MS_PER_SECOND)
/* Well within the time that a job of unknown length is taken to last. */
#define HORIZON (MS_PER_SECOND * 60 * 60 * 24 * 366 * HORIZON_YEARS)

enum {
    HORIZON_YEARS = 4,
    MAX_OF_A_KIND = 1000,
    MAX_REASON = 200,
    MAX_HOST_NAMES = 10000,
    MAX_OVERLAPS = 1000
};

static int check_right(const struct session *session, const struct reservation_record *record,
                       struct drover_error *err)
{
    if (session->is_operator)
        return 0;
    if (record->is_maintenance)
        return DENIED(err, "%s must be a manager or an operator to plan maintenance",
                      session->user.name);
    struct texts sets = { 0 };
    membership_sets(&session->master->state->cluster->membership, &session->user, &sets);
    bool may = texts_contain(&sets, RESERVING_USERS);
    texts_clear(&sets);
    return may ? 0
               : DENIED(err,
                        "%s must be a manager, an operator or in the user set \"%s\" to reserve",
                        session->user.name, RESERVING_USERS);
}

static int check_count(const struct cluster *cluster, bool is_maintenance, struct drover_error *err)
{
    int count = 0;
    ARRAY_EACH(reservation, &cluster->reservations)
        count += (*reservation)->record.is_maintenance == is_maintenance;
    if (count >= MAX_OF_A_KIND)
        return FAIL(err, "a cluster can have at most %d %s; delete one first", MAX_OF_A_KIND,
                    is_maintenance ? "maintenance windows" : "advance reservations");
    double allowed = config_get_number(cluster->global, "max_advance_reservations");
    if (!is_maintenance && allowed > 0 && count >= allowed)
        return FAIL(
            err, "the cluster has the %.0f that max_advance_reservations allows; delete one first",
            allowed);
    return 0;
}

static int settle_times(struct reservation_record *record, int64_t duration, int64_t now,
                        struct drover_error *err)
{
    if (duration < 0 || record->start_time < 0 || record->end_time < 0 ||
        (!duration && !record->end_time))
        return INVALID(err, "an end or a duration is needed");
    if (duration > HORIZON || MAX(record->start_time, record->end_time) > now + HORIZON)
        return INVALID(err, "the end may be at most %d years from now", HORIZON_YEARS);
    if (!record->start_time)
        record->start_time = record->end_time && duration ? record->end_time - duration : now;
    if (!record->end_time)
        record->end_time = record->start_time + duration;
    if (duration && record->end_time - record->start_time != duration)
        return INVALID(err, "the start, the end and the duration disagree; give only two of them");
    if (record->end_time > now + HORIZON)
        return INVALID(err, "the end may be at most %d years from now", HORIZON_YEARS);
    if (!record->is_maintenance && record->start_time < now - START_GRACE)
        return INVALID(err, "the start time, %s, is in the past",
                       clock_format(record->start_time, TIME_ISO).text);
    record->start_time = MAX(record->start_time, now);
    if (record->end_time <= record->start_time)
        return INVALID(err, "the end time, %s, must be after the start and in the future",
                       clock_format(record->end_time, TIME_ISO).text);
    return 0;
}

static int check_window(const struct cluster *cluster, const struct reservation_record *record,
                        struct drover_error *err)
{
    if (!record->reason || !*record->reason || strlen(record->reason) > MAX_REASON)
        return INVALID(err, "a maintenance window needs a reason of 1 to %d bytes", MAX_REASON);
    if (record->hosts.count == 0 || record->hosts.count > MAX_HOST_NAMES)
        return INVALID(err, "a maintenance window needs 1 to %d hosts or @groups", MAX_HOST_NAMES);
    struct host_set set = { 0 };
    int status = 0;
    for (size_t i = 0; status == 0 && i < record->hosts.count; i++)
        status = host_set_add(&set, &cluster->config, record->hosts.items[i], err);
    host_set_clear(&set);
    return status;
}

static int check_users(const struct cluster *cluster, const struct texts *users,
                       struct drover_error *err)
{
    if (users->count > REQUEST_MAX_ITEMS)
        return INVALID(err, "-u takes at most %d names; put them in a user set", REQUEST_MAX_ITEMS);
    ARRAY_EACH(entry, users) {
        const char *name = *entry + (**entry == '!');
        if (!*name || strlen(name) > JOB_MAX_NAME || strpbrk(name, "*?"))
            return INVALID(err, "-u takes USER, @SET, !USER or !@SET, and not \"%s\"", *entry);
        if (*name == '@' && !config_require(&cluster->config, &user_set_kind, name + 1, err))
            return -1;
    }
    return 0;
}

static int check_labels(const struct reservation_record *record, struct drover_error *err)
{
    if (record->account &&
        (strlen(record->account) > JOB_MAX_NAME || text_has_control(record->account)))
        return INVALID(err, "an account is at most %d printable characters", JOB_MAX_NAME);
    return record->name ? job_check_name(record->name, err) : 0;
}

static int refuse_room(const struct texts *reasons, struct drover_error *err)
{
    char *all = texts_join(reasons, "; ");
    error_set(err, DROVER_ERROR_FAILED, "no suitable queues: %s", all);
    free(all);
    return -1;
}

/* A reservation goes only where a job of its owner could. */
static int find_room(struct cluster *cluster, struct reservation_record *record, int64_t now,
                     struct drover_error *err)
{
    if (check_labels(record, err) < 0 || check_users(cluster, &record->users, err) < 0 ||
        cluster_check_request(cluster, &record->request, err) < 0)
        return -1;
    ARRAY_EACH(item, &record->request.hard)
        if (resources_find(&cluster->resources, item->name)->is_brokered)
            return INVALID(err, "licence \"%s\" cannot be reserved; the jobs ask for it themselves",
                           item->name);
    struct job_record job = { .spec.immediate = record->interactive };
    record_copy(&owner_schema, &job.owner, &record->owner);
    record_copy(&request_schema, &job.spec.request, &record->request);
    struct texts reasons = { 0 };
    int status = admission_check(cluster, &job, &(struct job_record){ 0 }, err);
    if (status == 0 && !reserved_find_room(cluster, record, &job, now, &reasons))
        status = refuse_room(&reasons, err);
    texts_clear(&reasons);
    record_clear(&job_record_schema, &job);
    return status;
}

/* The first of an allocation's hosts that a window covers, or NULL. */
static const char *covered_host(const struct cluster *cluster, const struct allocation *allocation,
                                const struct reservation_record *window)
{
    ARRAY_EACH(grant, &allocation->grants) {
        const struct host *host = cluster_find_host(cluster, grant->host);
        for (size_t i = 0; host && i < host->windows.count; i++)
            if (host->windows.items[i] == window)
                return grant->host;
    }
    return NULL;
}

/* NULL if the run is expected to end in time, or is elsewhere. */
static char *describe_overlap(const struct cluster *cluster, const struct run *run,
                              const struct reservation_record *window)
{
    const struct allocation *allocation = &run->record.allocation;
    const char *host = covered_host(cluster, allocation, window);
    bool is_known = allocation->duration > 0 && allocation->duration < UNKNOWN_DURATION;
    int64_t end = MAX(run->record.start_time + allocation->duration, window->submit_time + 1);
    if (!host || (is_known && end <= window->start_time))
        return NULL;
    return xformat("job %s (%s) of %s, on %s, %s%s",
                   job_task_label(run->record.job, run->job->array, run->record.task).text,
                   run->job->dossier->name, job_owner(run->job), host,
                   is_known ? "may run until " : "has no run time limit",
                   is_known ? clock_format(end, TIME_ISO).text : "");
}

static void list_overlaps(const struct state *state, const struct reservation_record *window,
                          struct texts *lines)
{
    ARRAY_EACH(reservation, &state->cluster->reservations) {
        const struct reservation_record *record = &(*reservation)->record;
        if (reservation_overlaps(record, window->start_time, window->end_time) &&
            covered_host(state->cluster, &record->allocation, window))
            texts_adopt(lines, reservation_describe(record));
    }
    size_t others = 0;
    for (const struct job *job = job_table_after(&state->jobs, 0); job;
         job = job_table_after(&state->jobs, job->sched.id)) {
        const struct run *run;
        TAILQ_FOREACH(run, &job->runs, in_job) {
            char *line = describe_overlap(state->cluster, run, window);
            if (line && lines->count < MAX_OVERLAPS)
                texts_add(lines, line);
            else if (line)
                others++;
            free(line);
        }
    }
    if (others)
        texts_adopt(lines, xformat("%zu more running tasks", others));
}

static int answer(struct session *session, const struct reservation_record *record)
{
    struct reservation_report report = { .record = *record }; /* it borrows */
    if (record->is_maintenance)
        list_overlaps(session->master->state, record, &report.overlaps);
    session_reply(session, MESSAGE_RESERVATION, &report);
    texts_clear(&report.overlaps);
    return REQUEST_DONE;
}

/* What the same order has made already, if its answer was lost; or NULL. */
static const struct reservation_record *find_earlier(const struct session *session, int64_t token)
{
    ARRAY_EACH(reservation, &session->master->state->cluster->reservations) {
        const struct reservation_record *record = &(*reservation)->record;
        if (token && record->token == token && record->owner.uid == session->user.uid)
            return record;
    }
    return NULL;
}

/* Replaces what only the master may say. */
static void stamp(struct reservation_record *record, const struct session *session)
{
    record->id = 0;
    record->state = RESERVATION_WAITING;
    record->submit_time = clock_now();
    record_clear(&owner_schema, &record->owner);
    record_copy(&owner_schema, &record->owner, &session->user);
    record_clear(&allocation_schema, &record->allocation);
    if (record->is_maintenance)
        return;
    text_replace(&record->reason, NULL);
    texts_clear(&record->hosts);
}

static int reserve(struct session *session, void *request, struct drover_error *err)
{
    struct reservation_order *order = request;
    struct reservation_record *record = &order->record;
    struct state *state = session->master->state;
    const struct reservation_record *earlier = find_earlier(session, record->token);
    if (earlier)
        return answer(session, earlier);
    stamp(record, session);
    if (check_right(session, record, err) < 0 ||
        check_count(state->cluster, record->is_maintenance, err) < 0 ||
        settle_times(record, order->duration, record->submit_time, err) < 0)
        return -1;
    if (record->is_maintenance ? check_window(state->cluster, record, err) < 0
                               : find_room(state->cluster, record, record->submit_time, err) < 0)
        return -1;
    if (order->only_checks)
        return answer(session, record);
    record->id = state->counters.reservation + 1;
    state_apply(state, &(struct change){ .type = record->is_maintenance ? EVENT_MAINTENANCE_ADDED
                                                                        : EVENT_RESERVATION_GRANTED,
                                         .actor = session->user.name,
                                         .reason = record->reason,
                                         .reservation = record });
    return answer(session, &cluster_find_reservation(state->cluster, record->id)->record);
}

const struct request_handler reserve_handler = { .serve = reserve, .changes = true };
