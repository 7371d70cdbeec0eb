#include "fields.h"

#include <sys/param.h>

const char *text_at(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

int64_t number_at(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

bool truth_at(const json_t *object, const char *name)
{
    return json_is_true(json_object_get(object, name));
}

void put_string(json_t *object, const char *name, const char *value)
{
    char *plain = plain_copy(value);
    json_object_set_new(object, name, json_string(plain));
    free(plain);
}

void put_number(json_t *object, const char *name, int64_t value)
{
    json_object_set_new(object, name, json_integer(value));
}

void put_truth(json_t *object, const char *name, bool value)
{
    json_object_set_new(object, name, json_boolean(value));
}

json_t *new_message(const char *op)
{
    json_t *message = insist(json_object());
    put_string(message, "op", op);
    return message;
}

char *dump_and_release(json_t *value)
{
    char *text = insist(json_dumps(value, JSON_COMPACT));
    json_decref(value);
    return text;
}

void put_ticket(json_t *object, const struct ticket *ticket, int64_t now)
{
    put_string(object, "project", ticket->project);
    put_string(object, "request", ticket->request);
    put_number(object, "behind", ticket->behind);
    put_number(object, "asked_ago", now - ticket->asked);
    if (!ticket->granted)
        return;
    char *granted = ticket_format(ticket);
    put_string(object, "granted", granted);
    free(granted);
    put_number(object, "granted_ago", now - ticket->granted);
    if (!ticket->started)
        return;
    put_number(object, "started_ago", now - ticket->started);
    put_string(object, "user", ticket->user);
    put_string(object, "hosts", ticket->hosts);
    put_string(object, "job", ticket->job);
}

static int64_t moment_at(const json_t *object, const char *name, int64_t now)
{
    return now - MIN(MAX(number_at(object, name), 0), now - 1);
}

struct ticket *take_ticket(struct book *book, const struct ticket_name *name, const json_t *object,
                           int64_t now)
{
    const char *granted = text_at(object, "granted");
    const char *request = text_at(object, "request");
    struct ticket *ticket =
        book_ask(book, name, text_at(object, "project"), *granted ? granted : request,
                 moment_at(object, "asked_ago", now));
    if (ticket && *granted) {
        set_text(&ticket->request, request);
        ticket_grant(ticket, 0, moment_at(object, "granted_ago", now));
    }
    if (ticket)
        update_ticket(ticket, object, now);
    return ticket;
}

void update_ticket(struct ticket *ticket, const json_t *object, int64_t now)
{
    ticket->behind = MIN(MAX(number_at(object, "behind"), 0), MOST_BEHIND);
    if (ticket->granted && json_object_get(object, "started_ago"))
        ticket_begin(ticket, text_at(object, "user"), text_at(object, "hosts"),
                     text_at(object, "job"), moment_at(object, "started_ago", now));
}
