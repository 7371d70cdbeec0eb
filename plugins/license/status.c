#include <string.h>
#include <sys/param.h>

#include "office.h"
#include "reconcile.h"

enum {
    MOST_LISTED = 20000
};

static void put_tally(json_t *object, const struct tally *tally)
{
    put_number(object, "used_inside", tally->used);
    put_number(object, "promised", tally->held - tally->used);
    put_number(object, "waiting", tally->waiting);
}

static int compare_accounts(const void *a, const void *b)
{
    const struct account *first = *(const struct account *const *)a;
    const struct account *second = *(const struct account *const *)b;
    int order = strcmp(first->parent->name, second->parent->name);
    return order ? order : strcmp(first->name, second->name);
}

static json_t *describe_holders(const struct feature *feature)
{
    VECTOR(const struct account *) accounts = { 0 };
    const struct account *account;
    LIST_FOREACH(account, &feature->accounts, in_feature)
        if (account->parent && (account->tally.held || account->tally.waiting))
            *APPEND(&accounts) = account;
    SORT(&accounts, compare_accounts);
    json_t *holders = insist(json_array());
    EACH(each, &accounts) {
        json_t *holder = insist(json_object());
        put_string(holder, "cluster", (*each)->parent->name);
        put_string(holder, "project", (*each)->name);
        put_number(holder, "share", (*each)->parent->share);
        put_number(holder, "project_share", (*each)->share);
        put_tally(holder, &(*each)->tally);
        json_array_append_new(holders, holder);
    }
    free(accounts.items);
    return holders;
}

/* From "USER@HOST" to seats. */
static json_t *describe_outsiders(const struct feature *feature)
{
    json_t *outsiders = insist(json_object());
    EACH(checkout, &feature->checkouts) {
        if (!checkout->unmatched)
            continue;
        char *person = formatted("%.*s", (int)person_length(checkout->who), checkout->who);
        char *space = strchr(person, ' ');
        if (space)
            *space = '@';
        put_number(outsiders, person, number_at(outsiders, person) + checkout->unmatched);
        free(person);
    }
    return outsiders;
}

static const char *state_of(const struct feature *feature, int64_t now)
{
    if (feature->source != SOURCE_SERVER)
        return feature->source == SOURCE_COUNT ? "counted" : "removed";
    if (!feature->read_at)
        return "unread";
    return feature_is_known(feature, now) ? "fresh" : "stale";
}

static json_t *describe_feature(const struct feature *feature, int64_t now)
{
    bool is_counted = feature->total != UNCOUNTED;
    int64_t free_seats = feature_is_known(feature, now) ? MAX(feature_free_seats(feature), 0) : 0;
    json_t *object = insist(json_object());
    put_string(object, "name", feature->name);
    put_string(object, "state", state_of(feature, now));
    put_string(object, "fault", feature->fault);
    json_object_set_new(object, "total", is_counted ? json_integer(feature->total) : json_null());
    json_object_set_new(object, "free", is_counted ? json_integer(free_seats) : json_null());
    put_number(object, "used_outside", feature->outside);
    put_tally(object, &feature->tally);
    json_object_set_new(object, "holders", describe_holders(feature));
    json_object_set_new(object, "outsiders", describe_outsiders(feature));
    return object;
}

json_t *status_of_features(const struct office *office)
{
    json_t *features = insist(json_array());
    EACH(feature, &office->book.features)
        if ((*feature)->source != SOURCE_NONE || !LIST_EMPTY(&(*feature)->accounts))
            json_array_append_new(features, describe_feature(*feature, office_now(office)));
    return features;
}

static bool concerns(const struct ticket *ticket, const char *feature)
{
    EACH(term, &ticket->terms)
        if (!*feature || strcasecmp(term->feature->name, feature) == 0)
            return true;
    return false;
}

static const char *stage_of(const struct ticket *ticket)
{
    if (!ticket->granted)
        return "waiting";
    EACH(term, &ticket->terms)
        if (term_used(ticket, term))
            return "using";
    return ticket->terms.items->has_lapsed ? "lapsed" : "promised";
}

static json_t *describe_ticket(const struct ticket *ticket, int64_t now)
{
    json_t *object = insist(json_object());
    char *request = ticket_format(ticket);
    put_string(object, "cluster", ticket->name.cluster);
    put_string(object, "id", ticket->name.id);
    put_string(object, "project", ticket->project);
    put_string(object, "job", ticket->job);
    put_string(object, "user", ticket->user);
    put_string(object, "hosts", ticket->hosts);
    put_string(object, "request", request);
    put_string(object, "state", stage_of(ticket));
    put_number(object, "seconds",
               (now - (ticket->granted ? ticket->granted : ticket->asked)) / MS_IN_SECOND);
    free(request);
    return object;
}

json_t *status_of_tickets(const struct office *office, const char *feature)
{
    json_t *tickets = insist(json_array());
    const struct book *books[] = { &office->book, &office->remote };
    for (size_t i = 0; i < sizeof books / sizeof(const struct book *); i++) {
        const struct ticket *ticket;
        TAILQ_FOREACH(ticket, &books[i]->tickets, in_book)
            if (concerns(ticket, feature) && json_array_size(tickets) < MOST_LISTED)
                json_array_append_new(tickets, describe_ticket(ticket, office_now(office)));
    }
    return tickets;
}

char *status_obstacle(const struct ticket *ticket)
{
    const char *name = ticket->obstacle ? ticket->obstructed->name : "";
    switch (ticket->obstacle) {
    case OBSTACLE_BUSY:
        return formatted("too few seats of %s are free", name);
    case OBSTACLE_QUEUE:
        return formatted("the free seats of %s are kept for a job ahead of it", name);
    case OBSTACLE_OUTSIDE:
        return formatted("too many seats of %s are used outside the clusters", name);
    case OBSTACLE_TOO_MANY:
        return formatted("it asks for more seats of %s than there are", name);
    case OBSTACLE_UNCHECKED:
        return formatted("a job was denied %s, so the server is being read again", name);
    case OBSTACLE_STALE:
        return formatted("the readings of %s are stale or missing, so no seat is granted", name);
    case OBSTACLE_UNKNOWN:
        return formatted("%s is not granted there; see \"drover license add\"", name);
    default:
        return formatted("its turn has not been judged yet");
    }
}

char *status_summary(const json_t *features, const char *name)
{
    for (size_t i = 0; i < json_array_size(features); i++) {
        const json_t *feature = json_array_get(features, i);
        const char *fault = text_at(feature, "fault");
        if (strcasecmp(text_at(feature, "name"), name) != 0)
            continue;
        if (*fault)
            return formatted("; the last reading failed: %s", fault);
        return formatted(" (%lld in all, %lld used inside, %lld outside, %lld promised)",
                         (long long)number_at(feature, "total"),
                         (long long)number_at(feature, "used_inside"),
                         (long long)number_at(feature, "used_outside"),
                         (long long)number_at(feature, "promised"));
    }
    return formatted("%s", "");
}
