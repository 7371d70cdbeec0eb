#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "office.h"

enum {
    LONGEST_NAME = 255,
    LONGEST_HOSTS = 16384
};

struct command {
    struct office *office;
    int64_t call;
    const struct drover_broker_caller *caller;
    const json_t *request;
    struct ticket_name name; /* as the request gives it */
    char *user;              /* the caller's, plain */
};

/* Returns false, for `return refuse(...)`. */
static __attribute__((format(printf, 3, 4))) bool
refuse(const struct command *command, enum drover_error_code code, const char *format, ...)
{
    char message[DROVER_ERROR_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    command->office->services->refuse(command->call, code, message);
    return false;
}

static void answer(const struct office *office, int64_t call, json_t *value)
{
    char *text = dump_and_release(value);
    office->services->answer(call, text);
    free(text);
}

static void answer_count(const struct command *command, int64_t count)
{
    json_t *object = insist(json_object());
    put_number(object, "count", count);
    answer(command->office, command->call, object);
}

static json_t *describe_remote(const struct office *office, const char *name)
{
    for (size_t i = 0; i < json_array_size(office->remote_status); i++) {
        json_t *feature = json_array_get(office->remote_status, i);
        if (strcasecmp(text_at(feature, "name"), name) == 0)
            return insist(json_copy(feature));
    }
    json_t *feature = insist(json_object());
    put_string(feature, "name", name);
    put_string(feature, "state", "unknown");
    put_string(feature, "fault",
               office->uplink_fault ? office->uplink_fault : "the authority has not listed it");
    return feature;
}

static void show_status(const struct command *command)
{
    const struct office *office = command->office;
    json_t *features = status_of_features(office);
    for (size_t i = 0; i < json_array_size(features); i++)
        put_truth(json_array_get(features, i), "remote", false);
    const char *name;
    for (size_t i = 0; (name = office->services->name(i)); i++) {
        if (office->services->setting_number(name, "remote") == 0)
            continue;
        json_t *feature = describe_remote(office, name);
        put_truth(feature, "remote", true);
        json_array_append_new(features, feature);
    }
    answer(office, command->call, features);
}

static void list_tickets(const struct command *command)
{
    answer(command->office, command->call,
           status_of_tickets(command->office, text_at(command->request, "feature")));
}

static void show_history(const struct command *command)
{
    struct office *office = command->office;
    int64_t days = number_at(command->request, "days");
    int64_t now = office_now(office);
    history_follow(&office->history, &office->book, now);
    answer(office, command->call,
           history_report(&office->history, text_at(command->request, "feature"),
                          days > 0 && days < DAYS_KEPT ? days : DAYS_KEPT,
                          truth_at(command->request, "daily"), now));
}

static bool check_word(const struct command *command, const char *member, size_t longest)
{
    const char *text = text_at(command->request, member);
    bool is_word = strlen(text) <= longest;
    for (; is_word && *text; text++)
        is_word = isgraph((unsigned char)*text) && isascii((unsigned char)*text);
    return is_word || refuse(command, DROVER_ERROR_INVALID,
                             "the %s must be up to %zu printable ASCII characters, with no space",
                             member, longest);
}

static bool check_change(const struct command *command)
{
    if (!command->caller->may_change)
        return refuse(command, DROVER_ERROR_DENIED,
                      "seats cannot change hands for root on a host that is no admin host, nor "
                      "while the store fails; see \"drover status\"");
    if (!*command->name.cluster)
        return refuse(command, DROVER_ERROR_INVALID, "name the cluster with --cluster");
    return check_word(command, "cluster", LONGEST_NAME) && check_word(command, "id", LONGEST_NAME);
}

/* `ticket` is the one that the command names, or NULL. */
static bool check_script(const struct command *command, const struct ticket *ticket)
{
    if (!check_change(command))
        return false;
    if (!*command->name.id)
        return refuse(command, DROVER_ERROR_INVALID, "name the job with --id");
    if (ticket && !command->caller->is_operator && strcmp(ticket->user, command->user) != 0)
        return refuse(command, DROVER_ERROR_DENIED, "%s of cluster %s belongs to %s",
                      ticket->name.id, ticket->name.cluster, ticket->user);
    return true;
}

static bool check_acquisition(const struct command *command, const struct ticket *ticket)
{
    const char *user = text_at(command->request, "user");
    if (!check_script(command, ticket) || !check_word(command, "project", LONGEST_NAME) ||
        !check_word(command, "hosts", LONGEST_HOSTS))
        return false;
    if (*user && strcmp(user, command->user) != 0 && !command->caller->is_operator)
        return refuse(command, DROVER_ERROR_DENIED,
                      "only an operator may acquire for another user");
    if (ticket && strcmp(ticket->request, text_at(command->request, "request")) != 0)
        return refuse(command, DROVER_ERROR_CONFLICT,
                      "%s of cluster %s has asked for %s; release that first, or use another id",
                      ticket->name.id, ticket->name.cluster, ticket->request);
    if (!ticket && command->office->book.count >= MAX_TICKETS)
        return refuse(command, DROVER_ERROR_DEFERRED, "there are %d tickets already", MAX_TICKETS);
    return true;
}

static struct ticket *open_ticket(const struct command *command)
{
    struct office *office = command->office;
    size_t known_features = office->book.features.count;
    struct ticket *ticket =
        book_ask(&office->book, &command->name, text_at(command->request, "project"),
                 text_at(command->request, "request"), office_now(office));
    bool is_valid = ticket != NULL;
    for (size_t i = 0; is_valid && i < ticket->terms.count; i++)
        is_valid = ticket->terms.items[i].feature->source != SOURCE_NONE;
    if (is_valid)
        return ticket;
    if (ticket)
        office_release(office, ticket);
    book_drop_features(&office->book, known_features);
    refuse(command, DROVER_ERROR_INVALID,
           "this cluster does not grant that; a remote licence is acquired at its authority");
    return NULL;
}

static void turn_away(const struct office *office, struct ticket *ticket, const char *message)
{
    struct paperwork *paperwork = paperwork_of(ticket);
    if (paperwork->call)
        office->services->refuse(paperwork->call, DROVER_ERROR_CONFLICT, message);
    paperwork->call = 0;
}

/* A repeat finds the ticket, and takes the place of any call that still waits for it. */
static void acquire(const struct command *command)
{
    struct ticket *ticket = book_find(&command->office->book, &command->name);
    if (!check_acquisition(command, ticket))
        return;
    if (!ticket)
        ticket = open_ticket(command);
    if (!ticket)
        return;
    const char *user = text_at(command->request, "user");
    const char *hosts = text_at(command->request, "hosts");
    ticket_begin(ticket, *user ? user : command->user, *hosts ? hosts : command->caller->host,
                 ticket->name.id, 0);
    turn_away(command->office, ticket, "another acquire with that id has taken its place");
    struct paperwork *paperwork = paperwork_of(ticket);
    paperwork->call = command->call;
    paperwork->is_impatient = truth_at(command->request, "now");
    paperwork->is_unsaved = true;
    command->office->has_changed = true;
}

void commands_announce(struct office *office, struct ticket *ticket)
{
    struct paperwork *paperwork = paperwork_of(ticket);
    if (paperwork->call && ticket->granted) {
        json_t *object = insist(json_object());
        put_ticket(object, ticket, office_now(office));
        answer(office, paperwork->call, object);
        paperwork->call = 0;
    } else if (paperwork->call && paperwork->is_impatient && ticket->obstacle) {
        char *why = status_obstacle(ticket);
        office->services->refuse(paperwork->call, DROVER_ERROR_DEFERRED, why);
        free(why);
        office_release(office, ticket);
    }
}

void commands_abandon(struct office *office, int64_t call)
{
    struct ticket *ticket;
    TAILQ_FOREACH(ticket, &office->book.tickets, in_book)
        if (ticket->paperwork && ticket->paperwork->call == call)
            break;
    if (ticket && ticket->granted)
        ticket->paperwork->call = 0;
    else if (ticket)
        office_release(office, ticket);
}

static void release(const struct command *command)
{
    struct office *office = command->office;
    struct ticket *ticket = book_find(&office->book, &command->name);
    if (!check_script(command, ticket))
        return;
    if (ticket && ticket->granted && truth_at(command->request, "denied"))
        office_note_denial(office, ticket);
    if (ticket) {
        turn_away(office, ticket, "it was released while it waited");
        office_release(office, ticket);
    }
    answer_count(command, ticket != NULL);
}

static bool check_reclaiming(const struct command *command)
{
    if (!command->caller->is_operator)
        return refuse(command, DROVER_ERROR_DENIED, "%s must be an operator to reclaim seats",
                      command->user);
    if (clients_is_linked(command->office, command->name.cluster))
        return refuse(command, DROVER_ERROR_CONFLICT,
                      "cluster %s is linked, and gives its own seats back; delete its jobs there",
                      command->name.cluster);
    return check_change(command);
}

static void reclaim(const struct command *command)
{
    struct office *office = command->office;
    const struct ticket_name *name = &command->name;
    if (!check_reclaiming(command))
        return;
    int64_t count = 0;
    for (struct ticket *ticket = TAILQ_FIRST(&office->book.tickets), *next; ticket; ticket = next) {
        next = TAILQ_NEXT(ticket, in_book);
        if (ticket->name.origin == ORIGIN_OWN || !ticket->granted ||
            strcmp(ticket->name.cluster, name->cluster) != 0 ||
            (*name->id && strcmp(ticket->name.id, name->id) != 0))
            continue;
        /* Its job may be alive after all, so what it has checked out stays taken. */
        EACH(term, &ticket->terms)
            term->lingers = true;
        ticket->started = 0;
        turn_away(office, ticket, "it was reclaimed");
        office_release(office, ticket);
        count++;
    }
    office->services->core->log(DROVER_LOG_INFO, "%s has reclaimed %lld grants of cluster %s",
                                command->user, (long long)count, name->cluster);
    answer_count(command, count);
}

void commands_serve(struct office *office, int64_t call, const struct drover_broker_caller *caller,
                    const json_t *request)
{
    static const struct {
        const char *op;
        void (*serve)(const struct command *command);
    } table[] = { { "status", show_status },   { "tickets", list_tickets },
                  { "history", show_history }, { "acquire", acquire },
                  { "release", release },      { "reclaim", reclaim } };
    enum {
        OP_COUNT = sizeof table / sizeof *table
    };
    char *cluster = formatted("%s", text_at(request, "cluster"));
    for (char *c = cluster; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    struct command command = { .office = office,
                               .call = call,
                               .caller = caller,
                               .request = request,
                               .name = { ORIGIN_SCRIPT, cluster, text_at(request, "id") },
                               .user = plain_copy(caller->user) };
    size_t i = 0;
    while (i < OP_COUNT && strcmp(table[i].op, text_at(request, "op")) != 0)
        i++;
    if (i < OP_COUNT)
        table[i].serve(&command);
    else
        refuse(&command, DROVER_ERROR_INVALID,
               "this broker does not know that request; upgrade it");
    free(command.user);
    free(cluster);
}
