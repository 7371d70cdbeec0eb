#include "cli/reservations.h"

#include <inttypes.h>

#include "base/dates.h"
#include "base/random.h"
#include "cli/json.h"

int reservation_parse_start(const char *text, int64_t *start, struct drover_error *err)
{
    int64_t now = clock_now();
    if (dates_parse_moment(text, now, start, err) < 0)
        return -1;
    if (*start == now)
        *start = 0;
    return 0;
}

int reservation_place_order(struct drover_client *client, struct reservation_order *order,
                            struct reservation_report *report, struct drover_error *err)
{
    order->record.token = random_id();
    return client_ask(client, MESSAGE_RESERVE, order, MESSAGE_RESERVATION, report, err);
}

int reservation_add_targets(struct texts *targets, const char *list, struct drover_error *err)
{
    size_t before = targets->count;
    texts_split(targets, list, ", \t\r\n");
    return targets->count > before ? 0 : INVALID(err, "the list is empty");
}

/* Returns whether it is good news. */
static bool tell(const struct outcome *outcome, const char *noun)
{
    const char *actor = text_or(outcome->actor, "");
    switch (outcome->verdict) {
    case VERDICT_DONE:
        say("%s has deleted %s %" PRId64, actor, noun, outcome->job);
        return true;
    case VERDICT_REGISTERED:
        say("%s has registered the %s %" PRId64 " for deletion", actor, noun, outcome->job);
        return true;
    case VERDICT_NOT_FOUND:
        say_on_stderr("denied: %s \"%s\" does not exist", noun, text_or(outcome->name, ""));
        return false;
    default:
        say_on_stderr("denied: %s must be a manager or an operator to delete %s %" PRId64 "%s",
                      actor, noun, outcome->job,
                      outcome->verdict == VERDICT_NEEDS_MANAGER ? " with -f" : "");
        return false;
    }
}

int reservations_cancel(struct drover_client *client, const struct reservation_query *query)
{
    struct outcomes outcomes = { 0 };
    struct drover_error err;
    int status = EXIT_SUCCESS;
    if (client_call(client, MESSAGE_CANCEL_RESERVATIONS, query, MESSAGE_OUTCOME, &outcomes, &err) <
        0)
        status = complain(&err, EXIT_FAILURE);
    else if (outcomes.count == 0)
        say("Those users have no advance reservations");
    ARRAY_EACH(outcome, &outcomes)
        if (!tell(outcome, query->is_maintenance ? "maintenance window" : "advance_reservation"))
            status = EXIT_FAILURE;
    records_clear(&outcome_schema, &outcomes);
    return status;
}

const char *reservation_state_letter(const struct reservation_record *record)
{
    if (record->state == RESERVATION_CLOSING)
        return clock_now() < record->end_time ? "d" : "x";
    return record->state == RESERVATION_OPEN ? "r" : "w";
}

struct label reservation_duration(const struct reservation_record *record)
{
    int64_t seconds = record->end_time / MS_PER_SECOND - record->start_time / MS_PER_SECOND;
    return format_duration((double)seconds);
}

json_t *reservation_json(const struct reservation_record *record)
{
    static const char *const not_of_windows[] = { "name",        "account", "request",
                                                  "interactive", "users",   "allocation" };
    json_t *object = json_from_record(&reservation_record_schema, record);
    json_set(object, "owner", json_from_text(record->owner.name));
    json_object_del(object, "is_maintenance");
    if (!record->is_maintenance)
        json_object_del(object, "hosts");
    for (size_t i = 0; record->is_maintenance && i < LENGTH_OF(not_of_windows); i++)
        json_object_del(object, not_of_windows[i]);
    return object;
}

void reservations_print_json(const struct reservation_reports *reports)
{
    struct json_list list = { 0 };
    ARRAY_EACH(report, reports)
        json_list_add(&list, reservation_json(&report->record));
    json_list_end(&list);
}
