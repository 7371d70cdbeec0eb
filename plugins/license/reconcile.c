#include "reconcile.h"

#include <string.h>
#include <sys/param.h>

/*
 * Like jobs cannot be told apart, so the doubt goes to the side that counts more seats: first to
 * lapsed promises, which hold only what is seen, and last to ghosts, which hold nothing.
 */
enum precedence {
    PRECEDENCE_LAPSED,
    PRECEDENCE_LIVE,
    PRECEDENCE_GHOST,
    PRECEDENCE_COUNT
};

/* A term, on one of its ticket's hosts. */
struct suspect {
    char *who; /* "USER HOST" */
    const struct ticket *ticket;
    struct term *term;
};

struct suspects {
    struct suspect *items;
    size_t count;
};

static size_t short_host_length(const char *host)
{
    return strcspn(host, ". ,");
}

size_t person_length(const char *who)
{
    size_t user = strcspn(who, " ");
    return who[user] ? user + 1 + short_host_length(who + user + 1) : user;
}

/* By the first two words, which are only the user's if that name has a space. */
static int compare_people(const char *a, const char *b)
{
    size_t length = person_length(a);
    int order = compare_numbers((int64_t)length, (int64_t)person_length(b));
    return order ? order : strncasecmp(a, b, length);
}

static bool is_by(const struct checkout *checkout, const struct suspect *suspect)
{
    size_t length = strlen(suspect->who);
    return strncasecmp(checkout->who, suspect->who, length) == 0 &&
           short_host_length(checkout->who + length) == 0;
}

static int compare_suspects(const void *a, const void *b)
{
    const struct suspect *first = a;
    const struct suspect *second = b;
    int order = compare_people(first->who, second->who);
    return order ? order : compare_numbers(first->ticket->granted, second->ticket->granted);
}

static int compare_stamps(const void *a, const void *b)
{
    const struct checkout *first = a;
    const struct checkout *second = b;
    int order = strcmp(first->stamp, second->stamp);
    return order ? order : strcmp(first->who, second->who);
}

static int compare_sightings(const void *a, const void *b)
{
    return compare_numbers(((const struct checkout *)a)->first_seen,
                           ((const struct checkout *)b)->first_seen);
}

static void date_checkouts(struct checkouts *known, struct reading *reading)
{
    SORT(known, compare_stamps);
    EACH(checkout, &reading->checkouts) {
        const struct checkout *old = known->count ? bsearch(checkout, known->items, known->count,
                                                            sizeof *old, compare_stamps)
                                                  : NULL;
        checkout->first_seen = old ? old->first_seen : reading->ended;
        checkout->unmatched = checkout->seats;
    }
    SORT(&reading->checkouts, compare_sightings);
}

static void add_hosts(struct suspects *suspects, const struct ticket *ticket, struct term *term)
{
    for (const char *host = ticket->hosts; *host; host += strspn(host, ",")) {
        char *who = formatted("%s %.*s", ticket->user, (int)short_host_length(host), host);
        *APPEND(suspects) = (struct suspect){ who, ticket, term };
        host += strcspn(host, ",");
    }
}

static void round_up(const struct tickets *tickets, const struct feature *feature,
                     const struct reading *reading, struct suspects *by_precedence)
{
    struct ticket *ticket;
    TAILQ_FOREACH(ticket, tickets, in_book) {
        if (!ticket->started || (ticket->released && ticket->released < reading->began))
            continue;
        EACH(term, &ticket->terms) {
            if (term->feature != feature)
                continue;
            term->seen = 0;
            term->lingers = false;
            term->has_lapsed = reading->began > term_lapse_time(ticket, term);
            enum precedence precedence = term->has_lapsed ? PRECEDENCE_LAPSED : PRECEDENCE_LIVE;
            add_hosts(&by_precedence[ticket->released ? PRECEDENCE_GHOST : precedence], ticket,
                      term);
        }
    }
}

static size_t find_first_like(const struct suspects *suspects, const char *who)
{
    size_t low = 0;
    for (size_t high = suspects->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_people(suspects->items[middle].who, who) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void attribute(struct checkout *checkout, const struct suspects *suspects)
{
    for (size_t i = find_first_like(suspects, checkout->who);
         checkout->unmatched && i < suspects->count; i++) {
        const struct suspect *suspect = &suspects->items[i];
        struct term *term = suspect->term;
        if (term->seen == term->seats)
            continue;
        if (compare_people(suspect->who, checkout->who) != 0)
            return;
        if (suspect->ticket->granted >= checkout->first_seen || !is_by(checkout, suspect) ||
            (checkout->lingers && suspect->ticket->released))
            continue;
        int64_t seats = MIN(checkout->unmatched, term->seats - term->seen);
        checkout->unmatched -= seats;
        term->seen += seats;
        term->lingers = term->lingers || checkout->lingers;
    }
}

/* The total may count more than is listed, as reservations; or less, as checkouts that share. */
static int64_t count_outside(const struct reading *reading)
{
    int64_t listed = 0;
    int64_t unmatched = 0;
    EACH(checkout, &reading->checkouts) {
        listed += checkout->seats;
        unmatched += checkout->unmatched;
    }
    return unmatched + MAX(reading->in_use - listed, 0);
}

void reconcile(struct book *book, struct feature *feature, struct reading *reading)
{
    date_checkouts(&feature->checkouts, reading);
    struct suspects by_precedence[PRECEDENCE_COUNT] = { 0 };
    round_up(&book->tickets, feature, reading, by_precedence);
    round_up(&book->ghosts, feature, reading, by_precedence);
    for (struct suspects *suspects = by_precedence; suspects < by_precedence + PRECEDENCE_COUNT;
         suspects++) {
        SORT(suspects, compare_suspects);
        EACH(checkout, &reading->checkouts)
            attribute(checkout, suspects);
        EACH(suspect, suspects)
            free(suspect->who);
        free(suspects->items);
    }
    feature->total = reading->issued;
    feature->outside = count_outside(reading);
    feature->read_at = reading->began;
    set_text(&feature->fault, "");
    checkouts_clear(&feature->checkouts);
    feature->checkouts = reading->checkouts;
    reading->checkouts = (struct checkouts){ 0 };
}
