#include "allot.h"

#include <math.h>

enum {
    GRANTS_AT_ONCE = 64
};

/* A waiting ticket that could be granted if others gave seats back. */
struct claimant {
    struct ticket *ticket;
    size_t alternative; /* the first for which that is so */
    double cluster_load;
    double project_load;
};

struct claimants {
    struct claimant *items;
    size_t count;
};

/* What no release of a ticket would mend. */
static enum obstacle find_lasting_obstacle(const struct term *term, int64_t now)
{
    const struct feature *feature = term->feature;
    if (!feature_is_known(feature, now))
        return feature->source == SOURCE_NONE ? OBSTACLE_UNKNOWN : OBSTACLE_STALE;
    if (feature->source == SOURCE_SERVER && feature->denied_at >= feature->read_at)
        return OBSTACLE_UNCHECKED;
    if (term->seats > feature->total)
        return OBSTACLE_TOO_MANY;
    return term->seats > feature->total - feature->outside ? OBSTACLE_OUTSIDE : OBSTACLE_NONE;
}

static size_t count_alternatives(const struct ticket *ticket)
{
    return ticket->terms.items[ticket->terms.count - 1].alternative + 1;
}

static const struct term *find_hopeless(const struct ticket *ticket, size_t alternative,
                                        int64_t now)
{
    EACH(term, &ticket->terms)
        if (term->alternative == alternative && find_lasting_obstacle(term, now))
            return term;
    return NULL;
}

static const struct term *find_short(const struct ticket *ticket, size_t alternative)
{
    EACH(term, &ticket->terms)
        if (term->alternative == alternative && term->seats > term->feature->spare)
            return term;
    return NULL;
}

static double load_of(const struct account *account)
{
    return account->share ? (double)account->tally.held / (double)account->share : INFINITY;
}

static int compare_loads(const struct claimant *a, const struct claimant *b)
{
    if (a->cluster_load != b->cluster_load)
        return a->cluster_load < b->cluster_load ? -1 : 1;
    return (a->project_load > b->project_load) - (a->project_load < b->project_load);
}

static int compare_ages(const void *a, const void *b)
{
    const struct ticket *first = ((const struct claimant *)a)->ticket;
    const struct ticket *second = ((const struct claimant *)b)->ticket;
    int order = compare_numbers(first->asked, second->asked);
    return order ? order : compare_numbers(first->serial, second->serial);
}

static int compare_claimants(const void *a, const void *b)
{
    int order = compare_loads(a, b);
    return order ? order : compare_ages(a, b);
}

/*
 * A ticket for several features goes by the one of which its holder has least. It passes no older
 * one of that holder with which it shares a feature, or it could keep that one waiting for ever.
 */
static void weigh(struct claimant *claimant)
{
    claimant->cluster_load = INFINITY;
    claimant->project_load = INFINITY;
    EACH(term, &claimant->ticket->terms) {
        if (term->alternative != claimant->alternative)
            continue;
        claimant->cluster_load = fmin(claimant->cluster_load, load_of(term->account->parent));
        claimant->project_load = fmin(claimant->project_load, load_of(term->account));
    }
    EACH(term, &claimant->ticket->terms) {
        const struct claimant *elder = term->account->last_in;
        if (term->alternative == claimant->alternative && elder &&
            compare_loads(claimant, elder) < 0) {
            claimant->cluster_load = elder->cluster_load;
            claimant->project_load = elder->project_load;
        }
    }
    EACH(term, &claimant->ticket->terms)
        if (term->alternative == claimant->alternative)
            term->account->last_in = claimant;
}

static void enter(struct claimants *claimants, struct ticket *ticket, int64_t now)
{
    EACH(term, &ticket->terms)
        term->account->last_in = NULL;
    for (size_t i = 0; i < count_alternatives(ticket); i++) {
        if (!find_hopeless(ticket, i, now)) {
            *APPEND(claimants) = (struct claimant){ .ticket = ticket, .alternative = i };
            return;
        }
    }
    const struct term *term = find_hopeless(ticket, 0, now);
    ticket->obstacle = find_lasting_obstacle(term, now);
    ticket->obstructed = term->feature;
}

static struct claimants line_up(struct book *book, int64_t now)
{
    struct claimants claimants = { 0 };
    struct ticket *ticket;
    TAILQ_FOREACH(ticket, &book->tickets, in_book)
        if (!ticket->granted)
            enter(&claimants, ticket, now);
    SORT(&claimants, compare_ages);
    EACH(claimant, &claimants)
        weigh(claimant);
    SORT(&claimants, compare_claimants);
    return claimants;
}

static bool try_to_grant(const struct claimant *claimant, int64_t now)
{
    struct ticket *ticket = claimant->ticket;
    for (size_t i = claimant->alternative; i < count_alternatives(ticket); i++) {
        if (find_short(ticket, i) || find_hopeless(ticket, i, now))
            continue;
        ticket_grant(ticket, i, now);
        EACH(term, &ticket->terms) {
            term->feature->tally.held += term->seats;
            term->account->tally.held += term->seats;
            term->account->parent->tally.held += term->seats;
        }
        return true;
    }
    return false;
}

/* One that is not next in line for what it lacks keeps none of what it could have. */
static void keep_seats(const struct claimant *claimant)
{
    struct ticket *ticket = claimant->ticket;
    const struct term *lacking = find_short(ticket, claimant->alternative);
    bool are_kept = lacking->seats <= feature_free_seats(lacking->feature);
    ticket->obstacle = are_kept ? OBSTACLE_QUEUE : OBSTACLE_BUSY;
    ticket->obstructed = lacking->feature;
    bool is_next = true;
    EACH(term, &ticket->terms)
        if (term->alternative == claimant->alternative && term->feature->has_queue)
            is_next = false;
    EACH(term, &ticket->terms) {
        struct feature *feature = term->feature;
        bool is_short = term->seats > feature->spare;
        if (term->alternative != claimant->alternative || !(is_short || is_next))
            continue;
        feature->spare -= term->seats;
        feature->has_queue = feature->has_queue || is_short;
    }
}

/* Each grant changes the loads, and with them the order. */
static bool grant_next(struct book *book, int64_t now)
{
    EACH(feature, &book->features) {
        (*feature)->spare = feature_free_seats(*feature);
        (*feature)->has_queue = false;
    }
    struct claimants claimants = line_up(book, now);
    bool has_granted = false;
    for (size_t i = 0; !has_granted && i < claimants.count; i++) {
        has_granted = try_to_grant(&claimants.items[i], now);
        if (!has_granted)
            keep_seats(&claimants.items[i]);
    }
    free(claimants.items);
    return has_granted;
}

bool allot_seats(struct book *book, int64_t now)
{
    for (int i = 0; i < GRANTS_AT_ONCE; i++)
        if (!grant_next(book, now))
            return true;
    return false;
}
