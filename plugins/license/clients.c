/*
 * A cluster that links up sends "put" for each ticket that it has, and then "synced"; after that,
 * "put" and "drop" as they change. Whatever it has not mentioned by then is over. While it is away
 * its grants stand, since its jobs may be running, and only its waiting tickets go.
 */
#include <string.h>

#include "office.h"

enum {
    STATUS_PERIOD = 500
};

static char **find_client(const struct office *office, const char *cluster)
{
    EACH(client, &office->clients)
        if (strcmp(*client, cluster) == 0)
            return client;
    return NULL;
}

bool clients_is_linked(const struct office *office, const char *cluster)
{
    return find_client(office, cluster) != NULL;
}

static bool is_from(const struct ticket *ticket, const char *cluster)
{
    return ticket->name.origin == ORIGIN_PEER && strcmp(ticket->name.cluster, cluster) == 0;
}

static void doubt_tickets(struct office *office, const char *cluster)
{
    for (struct ticket *ticket = TAILQ_FIRST(&office->book.tickets), *next; ticket; ticket = next) {
        next = TAILQ_NEXT(ticket, in_book);
        if (is_from(ticket, cluster) && ticket->granted)
            paperwork_of(ticket)->is_doubted = true;
        else if (is_from(ticket, cluster))
            office_release(office, ticket);
    }
}

void clients_linked(struct office *office, const char *cluster, bool is_up)
{
    doubt_tickets(office, cluster);
    char **known = find_client(office, cluster);
    if (known) {
        free(*known);
        *known = office->clients.items[--office->clients.count];
    }
    if (!is_up)
        return;
    *APPEND(&office->clients) = plain_copy(cluster);
    set_text(&office->shared_status, "");
    office->status_shared = 0;
    office->has_new_status = true;
}

static void end_doubts(struct office *office, const char *cluster)
{
    for (struct ticket *ticket = TAILQ_FIRST(&office->book.tickets), *next; ticket; ticket = next) {
        next = TAILQ_NEXT(ticket, in_book);
        if (is_from(ticket, cluster) && paperwork_of(ticket)->is_doubted)
            office_release(office, ticket);
    }
}

/* A grant that is unknown here was reclaimed too soon. Its job runs all the same, so it counts. */
static void put(struct office *office, const struct ticket_name *name, const json_t *message)
{
    int64_t now = office_now(office);
    bool knows_grant = *text_at(message, "granted");
    struct ticket *ticket = book_find(&office->book, name);
    if (ticket && knows_grant && !ticket->granted) {
        office_release(office, ticket);
        ticket = NULL;
    }
    bool awaited_start = ticket && !ticket->started;
    if (ticket)
        update_ticket(ticket, message, now);
    else if (knows_grant || office->book.count < MAX_TICKETS)
        ticket = take_ticket(&office->book, name, message, now);
    if (!ticket) {
        office->services->core->log(DROVER_LOG_WARNING, "cannot take a request of cluster %s",
                                    name->cluster);
        return;
    }
    struct paperwork *paperwork = paperwork_of(ticket);
    if (paperwork->is_doubted || knows_grant)
        paperwork->is_told_grant = knows_grant;
    paperwork->is_doubted = false;
    if (ticket->started && awaited_start) {
        paperwork->is_unsaved = true;
        office_note_start(office, ticket);
    }
}

void clients_receive(struct office *office, const char *cluster, const json_t *message)
{
    const char *op = text_at(message, "op");
    char *id = plain_copy(text_at(message, "id"));
    struct ticket_name name = { ORIGIN_PEER, cluster, id };
    struct ticket *ticket = book_find(&office->book, &name);
    if (strcmp(op, "put") == 0)
        put(office, &name, message);
    else if (strcmp(op, "drop") == 0 && ticket)
        office_release(office, ticket);
    else if (strcmp(op, "denied") == 0 && ticket && ticket->granted)
        office_note_denial(office, ticket);
    else if (strcmp(op, "synced") == 0)
        end_doubts(office, cluster);
    free(id);
}

void clients_announce(const struct office *office, struct ticket *ticket)
{
    json_t *message = new_message(ticket->granted ? "grant" : "defer");
    char *text = ticket->granted ? ticket_format(ticket) : status_obstacle(ticket);
    put_string(message, "id", ticket->name.id);
    put_string(message, ticket->granted ? "granted" : "why", text);
    if (!ticket->granted)
        put_string(message, "feature", ticket->obstructed->name);
    office_send(office, ticket->name.cluster, message);
    free(text);
}

int64_t clients_work(struct office *office, int64_t now)
{
    if (office->clients.count == 0 || !office->has_new_status)
        return NEVER;
    if (now - office->status_shared < STATUS_PERIOD)
        return office->status_shared + STATUS_PERIOD;
    json_t *message = new_message("status");
    json_object_set_new(message, "features", status_of_features(office));
    char *text = dump_and_release(message);
    if (strcmp(text, office->shared_status) != 0)
        EACH(client, &office->clients)
            office->services->send(*client, text);
    office->status_shared = now;
    office->has_new_status = false;
    free(office->shared_status);
    office->shared_status = text;
    return NEVER;
}
