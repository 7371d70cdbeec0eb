/* Listing and deleting reservations and maintenance windows. */
#include "master/requests.h"
#include "master/reservations.h"
#include "model/pattern.h"

static bool is_of_users(const struct session *session, const struct reservation_query *query,
                        const struct reservation_record *record)
{
    if (query->users.count == 0)
        return record->is_maintenance || text_equal(record->owner.name, session->user.name);
    return patterns_match(&query->users, record->owner.name) ||
           (texts_contain(&query->users, "$user") &&
            text_equal(record->owner.name, session->user.name));
}

/* Appends the ids that a target stands for, or with NULL all. Returns whether there are any. */
static bool add_matching(const struct session *session, const struct reservation_query *query,
                         const char *target, struct integers *ids)
{
    int64_t id = 0;
    struct drover_error ignored;
    bool is_id = target && parse_integer(target, 1, INT64_MAX, &id, &ignored) == 0;
    size_t before = ids->count;
    ARRAY_EACH(reservation, &session->master->state->cluster->reservations) {
        const struct reservation_record *record = &(*reservation)->record;
        if (record->is_maintenance != query->is_maintenance)
            continue;
        bool has_name =
            !target || (record->name && pattern_matches(target, record->name, MATCH_CASE));
        if (is_id ? record->id == id : has_name && is_of_users(session, query, record))
            *ARRAY_PUSH(ids) = record->id;
    }
    return ids->count > before;
}

/* Gives the ids that a query selects, in order, and the targets that select none. */
static int choose(const struct session *session, const struct reservation_query *query,
                  struct integers *ids, struct texts *unknown, struct drover_error *err)
{
    if (query->targets.count > REQUEST_MAX_ITEMS || query->users.count > REQUEST_MAX_ITEMS)
        return INVALID(err, "at most %d can be named at once", REQUEST_MAX_ITEMS);
    if (query->targets.count == 0)
        add_matching(session, query, NULL, ids);
    ARRAY_EACH(target, &query->targets)
        if (!add_matching(session, query, *target, ids))
            texts_add(unknown, *target);
    integers_sort_unique(ids);
    return 0;
}

static int list_reservations(struct session *session, void *query, struct drover_error *err)
{
    struct integers ids = { 0 };
    struct texts unknown = { 0 };
    int status = choose(session, query, &ids, &unknown, err);
    if (unknown.count) {
        char *names = texts_join(&unknown, ", ");
        status = NOT_FOUND(err, "Following advance reservations do not exist: %s", names);
        free(names);
    }
    for (size_t i = 0; status == 0 && i < ids.count; i++) {
        const struct reservation *reservation =
            cluster_find_reservation(session->master->state->cluster, ids.items[i]);
        struct reservation_report report = { .record = reservation->record }; /* it borrows */
        report.record.token = 0;
        session_reply(session, MESSAGE_RESERVATION, &report);
    }
    ARRAY_CLEAR(&ids);
    texts_clear(&unknown);
    return status;
}

const struct request_handler list_reservations_handler = { .serve = list_reservations };

static enum verdict cancel(const struct session *session, int64_t id, bool force)
{
    struct reservation *reservation = cluster_find_reservation(session->master->state->cluster, id);
    const struct reservation_record *record = &reservation->record;
    bool owns = !record->is_maintenance && text_equal(record->owner.name, session->user.name);
    if (!session->is_operator && !owns)
        return VERDICT_DENIED;
    if (!session->is_operator && force)
        return VERDICT_NEEDS_MANAGER;
    return reservations_close(session->master, reservation, session->user.name, force)
               ? VERDICT_DONE
               : VERDICT_REGISTERED;
}

/* In each outcome, `job` is the reservation's id. */
static int cancel_reservations(struct session *session, void *request, struct drover_error *err)
{
    const struct reservation_query *query = request;
    if (query->targets.count == 0 && query->users.count == 0)
        return INVALID(err, "the request names neither reservations nor users");
    struct integers ids = { 0 };
    struct texts unknown = { 0 };
    int status = choose(session, query, &ids, &unknown, err);
    ARRAY_EACH(name, &unknown)
        session_reply(session, MESSAGE_OUTCOME,
                      &(struct outcome){ .verdict = VERDICT_NOT_FOUND,
                                         .name = *name,
                                         .actor = session->user.name });
    ARRAY_EACH(id, &ids) {
        struct outcome outcome = { .verdict = cancel(session, *id, query->force),
                                   .job = *id,
                                   .actor = session->user.name };
        session_reply(session, MESSAGE_OUTCOME, &outcome);
    }
    ARRAY_CLEAR(&ids);
    texts_clear(&unknown);
    return status;
}

const struct request_handler cancel_reservations_handler = { .serve = cancel_reservations,
                                                             .changes = true };
