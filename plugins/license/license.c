/*
 * The broker of software licences. The rules are in book.h, allot.h and reconcile.h. This file
 * takes the master's calls, and carries out what the rules decide.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "allot.h"
#include "office.h"

enum {
    ID_SIZE = 24,
    DECIMAL = 10
};

/* One of the master's tickets, in either book. */
struct own {
    char id[ID_SIZE];
    struct ticket *ticket; /* NULL if there is none */
    bool is_remote;
};

static int create(const struct drover_broker_services *services, void **self,
                  struct drover_error *err)
{
    (void)err;
    struct office *office = zeroed(sizeof *office);
    office->services = services;
    office->uplink_fault =
        plain_copy("none has answered yet; see \"drover license clusters\" and \"join\"");
    office_start_clock(office);
    book_init(&office->book);
    book_init(&office->remote);
    *self = office;
    return 0;
}

static void destroy(void *self)
{
    struct office *office = self;
    readings_clear(office);
    book_clear(&office->book);
    book_clear(&office->remote);
    history_clear(&office->history);
    EACH(client, &office->clients)
        free(*client);
    free(office->clients.items);
    free(office->shared_status);
    free(office->uplink_fault);
    json_decref(office->remote_status);
    free(office);
}

static struct own find_own(struct office *office, int64_t number)
{
    struct own own = { 0 };
    snprintf(own.id, sizeof own.id, "%" PRId64, number);
    struct ticket_name name = { ORIGIN_OWN, OWN_CLUSTER, own.id };
    own.ticket = book_find(&office->remote, &name);
    own.is_remote = own.ticket != NULL;
    if (!own.ticket)
        own.ticket = book_find(&office->book, &name);
    return own;
}

/* The master lets no request mix both kinds. */
static bool is_remote(const struct office *office, const char *request)
{
    char *name = formatted("%.*s", (int)strcspn(request, "="), request);
    bool remote = office->services->setting_number(name, "remote") != 0;
    free(name);
    return remote;
}

static void open_own(struct office *office, struct own *own, const char *request,
                     const char *project, int64_t asked)
{
    own->is_remote = is_remote(office, request);
    own->ticket = book_ask(own->is_remote ? &office->remote : &office->book,
                           &(struct ticket_name){ ORIGIN_OWN, OWN_CLUSTER, own->id }, project,
                           request, asked);
}

static void note_change(struct office *office, const struct own *own)
{
    if (own->ticket && own->is_remote)
        uplink_put(office, own->ticket);
    else
        office->has_changed = true;
}

static void acquire(void *self, int64_t number, const char *request, const char *project)
{
    struct own own = find_own(self, number);
    if (!own.ticket)
        open_own(self, &own, request, project, office_now(self));
    note_change(self, &own);
}

static void begin(void *self, int64_t number, const struct drover_ticket_use *use)
{
    struct office *office = self;
    int64_t now = office_now(office);
    int64_t started = MAX(now - use->age, 1);
    struct own own = find_own(office, number);
    if (own.ticket && !own.is_remote)
        office_note_start(office, own.ticket);
    if (!own.ticket)
        open_own(office, &own, use->granted, use->project, started);
    if (!own.ticket)
        return;
    if (!own.ticket->granted)
        ticket_grant(own.ticket, 0, started);
    ticket_begin(own.ticket, use->user, use->hosts, use->job, started);
    note_change(office, &own);
}

static void release(void *self, int64_t number)
{
    struct own own = find_own(self, number);
    if (own.is_remote)
        uplink_drop(self, own.ticket);
    else if (own.ticket)
        office_release(self, own.ticket);
}

static void count_behind(void *self, int64_t number, int64_t tasks)
{
    struct own own = find_own(self, number);
    if (own.ticket)
        own.ticket->behind = MIN(tasks, MOST_BEHIND);
    note_change(self, &own);
}

static bool lists_number(const char *list, int wanted)
{
    for (; list && *list; list += strcspn(list, ", "), list += strspn(list, ", "))
        if (strtol(list, NULL, DECIMAL) == wanted)
            return true;
    return false;
}

static bool judge_exit(void *self, int64_t number, int exit_status)
{
    struct office *office = self;
    struct own own = find_own(office, number);
    bool is_denied = false;
    for (size_t i = 0; own.ticket && !is_denied && i < own.ticket->terms.count; i++) {
        const char *name = own.ticket->terms.items[i].feature->name;
        is_denied = lists_number(office->services->setting(name, "denied_status"), exit_status);
    }
    if (is_denied && own.is_remote)
        uplink_tell_denial(office, own.ticket);
    else if (is_denied)
        office_note_denial(office, own.ticket);
    return is_denied;
}

/* A licence that has become remote, or stopped being so, takes its waiting tickets along. */
static void move_strays(struct office *office, struct book *book)
{
    for (struct ticket *ticket = TAILQ_FIRST(&book->tickets), *next; ticket; ticket = next) {
        next = TAILQ_NEXT(ticket, in_book);
        if (ticket->name.origin != ORIGIN_OWN || ticket->granted ||
            is_remote(office, ticket->request) == (book == &office->remote))
            continue;
        int64_t number = strtoll(ticket->name.id, NULL, DECIMAL);
        char *request = plain_copy(ticket->request);
        char *project = plain_copy(ticket->project);
        release(office, number);
        acquire(office, number, request, project);
        free(request);
        free(project);
    }
}

static void configure(void *self)
{
    struct office *office = self;
    readings_configure(office);
    move_strays(office, &office->book);
    move_strays(office, &office->remote);
    office->has_changed = true;
}

static void announce_own(const struct office *office, const struct ticket *ticket)
{
    int64_t number = strtoll(ticket->name.id, NULL, DECIMAL);
    char *granted = ticket->granted ? ticket_format(ticket) : NULL;
    if (granted)
        office->services->grant(number, granted);
    else
        office->services->defer(number);
    free(granted);
}

/* The row comes first, so that no word of a grant leaves before it is durable. */
static void carry_out(struct office *office, struct ticket *ticket, int64_t now)
{
    struct paperwork *paperwork = paperwork_of(ticket);
    enum origin origin = ticket->name.origin;
    if (origin == ORIGIN_SCRIPT && ticket->granted && !ticket->started) {
        ticket->started = now;
        office_note_start(office, ticket);
    }
    if (origin != ORIGIN_OWN && ticket->granted && (paperwork->is_unsaved || !paperwork->row))
        office_save_ticket(office, ticket);
    bool has_news =
        ticket->granted ? !paperwork->is_told_grant : ticket->obstacle != paperwork->told_obstacle;
    paperwork->is_told_grant = ticket->granted;
    paperwork->told_obstacle = ticket->obstacle;
    if (origin == ORIGIN_SCRIPT)
        commands_announce(office, ticket);
    else if (has_news && origin == ORIGIN_PEER)
        clients_announce(office, ticket);
    else if (has_news)
        announce_own(office, ticket);
}

/* Returns when time alone will call for this again. */
static int64_t settle(struct office *office, int64_t now)
{
    book_tally(&office->book, now);
    office->has_changed = !allot_seats(&office->book, now);
    for (struct ticket *ticket = TAILQ_FIRST(&office->book.tickets), *next; ticket; ticket = next) {
        next = TAILQ_NEXT(ticket, in_book);
        carry_out(office, ticket, now);
    }
    int64_t due = book_tally(&office->book, now);
    history_follow(&office->history, &office->book, now);
    office->has_new_status = true;
    int64_t history_due = office_save_history(office, now);
    return MIN(due, history_due);
}

static int64_t work(void *self)
{
    struct office *office = self;
    int64_t now = office_now(office);
    if (office->has_changed || now >= office->settled_until)
        office->settled_until = settle(office, now);
    int64_t reading_due = readings_work(office, now);
    int64_t status_due = clients_work(office, now);
    int64_t due = MIN(office->settled_until, MIN(reading_due, status_due));
    return office->has_changed ? 0 : MAX(due - now, 0);
}

static char *explain_here(const struct office *office, const struct ticket *ticket)
{
    json_t *features = status_of_features(office);
    char *obstacle = status_obstacle(ticket);
    char *summary = status_summary(features, ticket->obstacle ? ticket->obstructed->name : "");
    char *text = formatted("%s%s", obstacle, summary);
    free(summary);
    free(obstacle);
    json_decref(features);
    return text;
}

static void explain(void *self, int64_t number, char *text, size_t size)
{
    struct own own = find_own(self, number);
    if (!own.ticket)
        return;
    char *why = own.is_remote ? uplink_explain(self, own.ticket) : explain_here(self, own.ticket);
    snprintf(text, size, "%s", why);
    free(why);
}

static int restore(void *self, int64_t key, const char *text, struct drover_error *err)
{
    return office_restore(self, key, text, err);
}

static void command(void *self, int64_t call, const struct drover_broker_caller *caller,
                    const char *text)
{
    struct office *office = self;
    if (office->has_changed)
        book_tally(&office->book, office_now(office));
    json_t *request = json_loads(text, 0, NULL);
    commands_serve(office, call, caller, request);
    json_decref(request);
}

static void abandon(void *self, int64_t call)
{
    commands_abandon(self, call);
}

static void linked(void *self, const char *peer, const char *fault)
{
    if (strcmp(peer, DROVER_AUTHORITY) == 0)
        uplink_linked(self, fault);
    else
        clients_linked(self, peer, !fault);
}

static void receive(void *self, const char *peer, const char *text)
{
    struct office *office = self;
    json_t *message = json_loads(text, 0, NULL);
    if (strcmp(peer, DROVER_AUTHORITY) == 0) {
        uplink_receive(office, message);
    } else {
        clients_receive(office, peer, message);
        office->has_changed = true;
    }
    json_decref(message);
}

static void sampled(void *self, int64_t tag, const struct drover_sample *sample, const char *fault)
{
    readings_take(self, tag, sample, fault);
}

static const char *staleness(void *self, const char *name)
{
    const struct office *office = self;
    const struct feature *feature = book_find_feature(&office->book, name);
    if (!feature || feature->source != SOURCE_SERVER ||
        feature_is_known(feature, office_now(office)))
        return NULL;
    return feature->fault ? feature->fault : "its server has not answered yet";
}

DROVER_EXPORT const struct drover_broker_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_broker_ops, DROVER_KIND_BROKER, "license"),
    .create = create,
    .destroy = destroy,
    .configure = configure,
    .acquire = acquire,
    .begin = begin,
    .release = release,
    .work = work,
    .explain = explain,
    .count_behind = count_behind,
    .judge_exit = judge_exit,
    .restore = restore,
    .staleness = staleness,
    .command = command,
    .abandon = abandon,
    .linked = linked,
    .receive = receive,
    .sampled = sampled,
};
