#include "book.h"

#include <math.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define DURATION ":duration="
#define LONGEST_SECONDS 1e12

enum {
    USUAL_SHARE = 1,
    DECIMAL = 10,
    OPERATOR_LENGTH = 2
};

void book_init(struct book *book)
{
    *book = (struct book){ 0 };
    TAILQ_INIT(&book->tickets);
    TAILQ_INIT(&book->ghosts);
}

struct feature *book_find_feature(const struct book *book, const char *name)
{
    EACH(feature, &book->features)
        if (strcasecmp((*feature)->name, name) == 0)
            return *feature;
    return NULL;
}

struct feature *book_feature(struct book *book, const char *name)
{
    struct feature *feature = book_find_feature(book, name);
    if (feature)
        return feature;
    feature = zeroed(sizeof *feature);
    feature->name = plain_copy(name);
    feature->duration = NEVER;
    feature->fault = plain_copy("");
    feature_set_shares(feature, "", "");
    *APPEND(&book->features) = feature;
    return feature;
}

void book_drop_features(struct book *book, size_t count)
{
    while (book->features.count > count) {
        struct feature *feature = book->features.items[--book->features.count];
        checkouts_clear(&feature->checkouts);
        free(feature->name);
        free(feature->shares);
        free(feature->project_shares);
        free(feature->fault);
        free(feature);
    }
}

static int64_t share_of(const struct account *account)
{
    const struct feature *feature = account->feature;
    size_t length = strlen(account->name);
    const char *pair = account->parent ? feature->project_shares : feature->shares;
    for (; *pair; pair += strcspn(pair, ", "), pair += strspn(pair, ", "))
        if (strncasecmp(pair, account->name, length) == 0 && pair[length] == '=')
            return strtol(pair + length + 1, NULL, DECIMAL);
    return USUAL_SHARE;
}

void feature_set_shares(struct feature *feature, const char *shares, const char *project_shares)
{
    set_text(&feature->shares, shares);
    set_text(&feature->project_shares, project_shares);
    struct account *account;
    LIST_FOREACH(account, &feature->accounts, in_feature)
        account->share = share_of(account);
}

bool feature_is_known(const struct feature *feature, int64_t now)
{
    if (feature->source != SOURCE_SERVER)
        return feature->source == SOURCE_COUNT;
    return feature->read_at && now - feature->read_at < feature->stale_after;
}

int64_t feature_free_seats(const struct feature *feature)
{
    return feature->total - feature->outside - feature->tally.held;
}

static struct account *hold_account(struct feature *feature, struct account *parent,
                                    const char *name)
{
    struct account *account;
    LIST_FOREACH(account, &feature->accounts, in_feature)
        if (account->parent == parent && strcmp(account->name, name) == 0)
            break;
    if (!account) {
        account = zeroed(sizeof *account);
        *account =
            (struct account){ .feature = feature, .parent = parent, .name = plain_copy(name) };
        account->share = share_of(account);
        LIST_INSERT_HEAD(&feature->accounts, account, in_feature);
    }
    account->users++;
    return account;
}

static void drop_accounts(struct term *term)
{
    for (struct account *account = term->account, *parent; account; account = parent) {
        parent = account->parent;
        if (--account->users > 0)
            continue;
        LIST_REMOVE(account, in_feature);
        free(account->name);
        free(account);
    }
    term->account = NULL;
}

/* Returns what follows the term, or NULL. */
static const char *parse_term(struct book *book, const char *text, struct term *term)
{
    size_t length = strcspn(text, "=&|");
    if (length == 0 || text[length] != '=')
        return NULL;
    char *end;
    term->seats = strtol(text + length + 1, &end, DECIMAL);
    if (strncmp(end, DURATION, strlen(DURATION)) == 0) {
        double seconds = strtod(end + strlen(DURATION), &end);
        if (!(seconds > 0))
            return NULL;
        term->duration = seconds < LONGEST_SECONDS ? (int64_t)ceil(seconds * MS_IN_SECOND) : NEVER;
    }
    if (term->seats < 1 || term->seats > MAX_SEATS)
        return NULL;
    char *name = formatted("%.*s", (int)length, text);
    term->feature = book_feature(book, name);
    free(name);
    return end;
}

static bool repeats_feature(const struct ticket *ticket, const struct term *term)
{
    EACH(other, &ticket->terms)
        if (other->alternative == term->alternative && other->feature == term->feature)
            return true;
    return false;
}

static bool parse_request(struct book *book, struct ticket *ticket)
{
    const char *text = ticket->request;
    for (size_t alternative = 0; ticket->terms.count < MAX_TERMS; text += OPERATOR_LENGTH) {
        struct term term = { .alternative = alternative };
        text = parse_term(book, text, &term);
        if (!text || repeats_feature(ticket, &term))
            return false;
        *APPEND(&ticket->terms) = term;
        if (strncmp(text, "||", OPERATOR_LENGTH) == 0)
            alternative++;
        else if (strncmp(text, "&&", OPERATOR_LENGTH) != 0)
            return !*text;
    }
    return false;
}

char *ticket_format(const struct ticket *ticket)
{
    char *text = NULL;
    size_t size;
    FILE *out = insist(open_memstream(&text, &size));
    EACH(term, &ticket->terms) {
        if (term != ticket->terms.items)
            fputs(term->alternative == term[-1].alternative ? "&&" : "||", out);
        fprintf(out, "%s=%lld", term->feature->name, (long long)term->seats);
        if (term->duration == NEVER)
            fputs(DURATION "INFINITY", out);
        else if (term->duration)
            fprintf(out, DURATION "%.15g", (double)term->duration / MS_IN_SECOND);
    }
    fclose(out);
    return insist(text);
}

static int compare_names(const void *a, const void *b)
{
    const struct ticket_name *first = a;
    const struct ticket_name *second = b;
    int order = compare_numbers(first->origin, second->origin);
    if (!order)
        order = strcmp(first->cluster, second->cluster);
    return order ? order : strcmp(first->id, second->id);
}

struct ticket *book_find(const struct book *book, const struct ticket_name *name)
{
    struct ticket **found = tfind(name, &book->index, compare_names);
    return found ? *found : NULL;
}

static void free_ticket(struct ticket *ticket)
{
    EACH(term, &ticket->terms)
        drop_accounts(term);
    free(ticket->terms.items);
    free((char *)ticket->name.cluster);
    free((char *)ticket->name.id);
    free(ticket->project);
    free(ticket->request);
    free(ticket->user);
    free(ticket->hosts);
    free(ticket->job);
    free(ticket->paperwork);
    free(ticket);
}

struct ticket *book_ask(struct book *book, const struct ticket_name *name, const char *project,
                        const char *request, int64_t now)
{
    struct ticket *ticket = zeroed(sizeof *ticket);
    *ticket = (struct ticket){
        .name = { name->origin, formatted("%s", name->cluster), formatted("%s", name->id) },
        .project = plain_copy(project),
        .request = plain_copy(request),
        .serial = ++book->last_serial,
        .asked = now,
    };
    ticket_begin(ticket, "", "", "", 0);
    if (!parse_request(book, ticket)) {
        free_ticket(ticket);
        return NULL;
    }
    EACH(term, &ticket->terms)
        term->account = hold_account(
            term->feature, hold_account(term->feature, NULL, name->cluster), ticket->project);
    TAILQ_INSERT_TAIL(&book->tickets, ticket, in_book);
    insist(tsearch(ticket, &book->index, compare_names));
    book->count++;
    return ticket;
}

void ticket_grant(struct ticket *ticket, size_t alternative, int64_t now)
{
    size_t kept = 0;
    EACH(term, &ticket->terms) {
        if (term->alternative == alternative)
            ticket->terms.items[kept++] = *term;
        else
            drop_accounts(term);
    }
    ticket->terms.count = kept;
    ticket->granted = now;
    ticket->obstacle = OBSTACLE_NONE;
}

void ticket_begin(struct ticket *ticket, const char *user, const char *hosts, const char *job,
                  int64_t started)
{
    set_text(&ticket->user, user);
    set_text(&ticket->hosts, hosts);
    set_text(&ticket->job, job);
    if (!ticket->started)
        ticket->started = started;
}

/*
 * A checkout that lingers outlives its job. One that stood in for a lapsed promise may have been
 * that of a like job, which still runs. Either stays taken until a reading shows otherwise.
 */
static void leave_behind(const struct term *term)
{
    if (term->lingers || term->has_lapsed)
        term->feature->outside += term->seen;
}

void book_release(struct book *book, struct ticket *ticket, int64_t now)
{
    TAILQ_REMOVE(&book->tickets, ticket, in_book);
    tdelete(ticket, &book->index, compare_names);
    book->count--;
    bool may_be_shown = false;
    EACH(term, &ticket->terms) {
        leave_behind(term);
        drop_accounts(term);
        may_be_shown = may_be_shown || (ticket->started && term->feature->source == SOURCE_SERVER);
    }
    ticket->released = now;
    if (may_be_shown)
        TAILQ_INSERT_TAIL(&book->ghosts, ticket, in_book);
    else
        free_ticket(ticket);
}

void ticket_note_denial(const struct ticket *ticket, int64_t now)
{
    EACH(term, &ticket->terms)
        term->feature->denied_at = now;
}

int64_t term_lapse_time(const struct ticket *ticket, const struct term *term)
{
    int64_t duration = term->duration ? term->duration : term->feature->duration;
    return ticket->started && duration != NEVER ? ticket->started + duration : NEVER;
}

int64_t term_held(const struct term *term)
{
    return term->has_lapsed ? term->seen : term->seats;
}

int64_t term_used(const struct ticket *ticket, const struct term *term)
{
    if (term->feature->source == SOURCE_SERVER)
        return term->seen;
    return ticket->started ? term_held(term) : 0;
}

/* A reading that began before its release and has not come by now will be stale when it does. */
static bool may_haunt(const struct ticket *ghost, int64_t now)
{
    EACH(term, &ghost->terms)
        if (term->feature->source == SOURCE_SERVER && term->feature->read_at <= ghost->released &&
            now - ghost->released < term->feature->stale_after)
            return true;
    return false;
}

void book_lay_ghosts(struct book *book, int64_t now)
{
    for (struct ticket *ghost = TAILQ_FIRST(&book->ghosts), *next; ghost; ghost = next) {
        next = TAILQ_NEXT(ghost, in_book);
        if (may_haunt(ghost, now))
            continue;
        TAILQ_REMOVE(&book->ghosts, ghost, in_book);
        free_ticket(ghost);
    }
}

static void add_tally(struct tally *sum, const struct tally *more)
{
    sum->held += more->held;
    sum->used += more->used;
    sum->waiting += more->waiting;
}

/* A waiting ticket counts under the alternative that it prefers. */
static void tally_term(const struct ticket *ticket, const struct term *term)
{
    struct tally tally = { 0 };
    if (ticket->granted)
        tally = (struct tally){ .held = term_held(term), .used = term_used(ticket, term) };
    else if (term->alternative == 0)
        tally.waiting = term->seats * (1 + ticket->behind);
    add_tally(&term->feature->tally, &tally);
    add_tally(&term->account->tally, &tally);
    add_tally(&term->account->parent->tally, &tally);
}

/* With a server, only a reading can end a promise: the job may have checked out since the last. */
static int64_t follow_promise(const struct ticket *ticket, struct term *term, int64_t now)
{
    if (term->feature->source == SOURCE_SERVER)
        return NEVER;
    int64_t end = term_lapse_time(ticket, term);
    term->has_lapsed = now >= end;
    term->seen = 0;
    return term->has_lapsed ? NEVER : end;
}

int64_t book_tally(struct book *book, int64_t now)
{
    int64_t due = NEVER;
    EACH(each, &book->features) {
        struct feature *feature = *each;
        feature->tally = (struct tally){ 0 };
        struct account *account;
        LIST_FOREACH(account, &feature->accounts, in_feature)
            account->tally = (struct tally){ 0 };
        if (feature->source == SOURCE_SERVER && feature_is_known(feature, now))
            due = MIN(due, feature->read_at + feature->stale_after);
    }
    struct ticket *ticket;
    TAILQ_FOREACH(ticket, &book->tickets, in_book) {
        EACH(term, &ticket->terms) {
            int64_t end = follow_promise(ticket, term, now);
            due = MIN(due, end);
            tally_term(ticket, term);
        }
    }
    return due;
}

void checkouts_clear(struct checkouts *checkouts)
{
    EACH(checkout, checkouts) {
        free(checkout->stamp);
        free(checkout->who);
    }
    free(checkouts->items);
    *checkouts = (struct checkouts){ 0 };
}

void book_clear(struct book *book)
{
    for (struct ticket *ticket = TAILQ_FIRST(&book->tickets), *next; ticket; ticket = next) {
        next = TAILQ_NEXT(ticket, in_book);
        book_release(book, ticket, 1);
    }
    book_lay_ghosts(book, NEVER);
    book_drop_features(book, 0);
    free(book->features.items);
    book_init(book);
}
