/* The master keeps the tickets of running jobs, so nothing is stored here. See clients.c. */
#include <stdio.h>
#include <string.h>

#include "office.h"

enum {
    DECIMAL = 10
};

static json_t *new_message_about(const char *op, const struct ticket *ticket)
{
    json_t *message = new_message(op);
    put_string(message, "id", ticket->name.id);
    return message;
}

static int64_t number_of(const struct ticket *ticket)
{
    return strtoll(ticket->name.id, NULL, DECIMAL);
}

void uplink_put(struct office *office, struct ticket *ticket)
{
    if (office->uplink_fault) {
        office->services->defer(number_of(ticket));
        return;
    }
    json_t *message = new_message_about("put", ticket);
    put_ticket(message, ticket, office_now(office));
    office_send(office, DROVER_AUTHORITY, message);
}

void uplink_drop(struct office *office, struct ticket *ticket)
{
    office_send(office, DROVER_AUTHORITY, new_message_about("drop", ticket));
    book_release(&office->remote, ticket, office_now(office));
}

void uplink_tell_denial(const struct office *office, const struct ticket *ticket)
{
    office_send(office, DROVER_AUTHORITY, new_message_about("denied", ticket));
}

void uplink_linked(struct office *office, const char *fault)
{
    free(office->uplink_fault);
    office->uplink_fault = fault ? plain_copy(fault) : NULL;
    json_decref(office->remote_status);
    office->remote_status = NULL;
    struct ticket *ticket;
    TAILQ_FOREACH(ticket, &office->remote.tickets, in_book)
        uplink_put(office, ticket);
    if (!fault)
        office_send(office, DROVER_AUTHORITY, new_message("synced"));
}

static void take_grant(struct office *office, struct ticket *asked, const char *granted)
{
    int64_t now = office_now(office);
    json_t *fields = insist(json_object());
    put_ticket(fields, asked, now);
    put_string(fields, "granted", granted);
    char *id = plain_copy(asked->name.id);
    int64_t number = number_of(asked);
    book_release(&office->remote, asked, now);
    if (take_ticket(&office->remote, &(struct ticket_name){ ORIGIN_OWN, OWN_CLUSTER, id }, fields,
                    now))
        office->services->grant(number, granted);
    free(id);
    json_decref(fields);
}

static void take_deferral(struct office *office, struct ticket *ticket, const json_t *message)
{
    struct paperwork *paperwork = paperwork_of(ticket);
    snprintf(paperwork->why, sizeof paperwork->why, "%s", text_at(message, "why"));
    ticket->obstructed = book_find_feature(&office->remote, text_at(message, "feature"));
    office->services->defer(number_of(ticket));
}

void uplink_receive(struct office *office, const json_t *message)
{
    const char *op = text_at(message, "op");
    struct ticket *ticket = book_find(
        &office->remote, &(struct ticket_name){ ORIGIN_OWN, OWN_CLUSTER, text_at(message, "id") });
    bool is_waiting = ticket && !ticket->granted;
    if (strcmp(op, "grant") == 0 && is_waiting && *text_at(message, "granted")) {
        take_grant(office, ticket, text_at(message, "granted"));
    } else if (strcmp(op, "defer") == 0 && is_waiting) {
        take_deferral(office, ticket, message);
    } else if (strcmp(op, "status") == 0) {
        json_decref(office->remote_status);
        office->remote_status = json_incref(json_object_get(message, "features"));
    }
}

char *uplink_explain(const struct office *office, struct ticket *ticket)
{
    if (office->uplink_fault)
        return formatted("there is no link to the authority: %s", office->uplink_fault);
    if (!ticket->obstructed)
        return formatted("the authority has not answered yet");
    char *summary = status_summary(office->remote_status, ticket->obstructed->name);
    char *text = formatted("the authority says that %s%s", paperwork_of(ticket)->why, summary);
    free(summary);
    return text;
}
