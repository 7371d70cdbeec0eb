/*
 * The book: features, and the tickets that hold or wait for their seats. With allot.h and
 * reconcile.h it is all the rules, and has no I/O and no clock. Times are milliseconds, above 0.
 *
 * A feature's free seats are its total, less those used outside, less those that tickets hold. A
 * seat is held from its grant on, so it makes no difference when its checkout appears.
 */
#ifndef DROVER_LICENSE_BOOK_H
#define DROVER_LICENSE_BOOK_H

#include <sys/queue.h>

#include "basics.h"

#define OWN_CLUSTER "local"
#define UNCOUNTED (INT64_MAX / 4)

enum {
    MAX_TERMS = 64,
    MAX_SEATS = 1000000,
    MOST_BEHIND = 1 << 24
};

enum source {
    SOURCE_NONE, /* it is not configured, or not granted here */
    SOURCE_COUNT,
    SOURCE_SERVER
};

/* Seats of one feature. */
struct tally {
    int64_t held;
    int64_t used; /* of those: checked out, or with no server to ask, of jobs that run */
    int64_t waiting;
};

/* What one cluster, or one project in it, has of a feature. It lasts while tickets name it. */
struct account {
    struct feature *feature;
    struct account *parent; /* a project's cluster; NULL in that */
    char *name;
    int64_t share;
    struct tally tally;
    size_t users;
    struct day *day;     /* history.c's */
    const void *last_in; /* allot.c's */
    LIST_ENTRY(account) in_feature;
};

struct checkout {
    char *stamp; /* with `who`, it tells this from every other */
    char *who;   /* "USER HOST", and anything after a further space */
    int64_t seats;
    bool lingers;
    int64_t first_seen;
    int64_t unmatched; /* of its seats: those that no ticket accounts for */
};

struct checkouts {
    struct checkout *items;
    size_t count;
};

struct feature {
    char *name;
    enum source source;
    int64_t total;    /* or UNCOUNTED */
    int64_t duration; /* of a promise that names none; or NEVER */
    int64_t stale_after;
    char *shares; /* "NAME=SHARE,..." */
    char *project_shares;

    int64_t read_at;   /* when the last good reading began; 0 if there is none */
    int64_t denied_at; /* when a job was last denied a seat */
    char *fault;       /* of the last reading; "" if that was good */
    int64_t outside;
    struct checkouts checkouts;

    struct tally tally;
    LIST_HEAD(, account) accounts;
    int64_t spare; /* allot.c's, as is the next */
    bool has_queue;
    struct day *day; /* history.c's */
};

struct term {
    struct feature *feature;
    struct account *account;
    size_t alternative;
    int64_t seats;
    int64_t duration; /* 0 for the feature's; or NEVER */
    int64_t seen;     /* the seats that the last reading showed as its own */
    bool lingers;
    bool has_lapsed; /* its duration is over, so it holds only what is seen */
};

/* These values are stored, and so are fixed. */
enum origin {
    ORIGIN_OWN,
    ORIGIN_PEER,
    ORIGIN_SCRIPT
};

enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_BUSY,
    OBSTACLE_QUEUE,     /* there are seats, but they are kept for a ticket ahead */
    OBSTACLE_OUTSIDE,   /* it would not fit even if no ticket held any */
    OBSTACLE_TOO_MANY,  /* nor if nobody did */
    OBSTACLE_UNCHECKED, /* a job was denied a seat since the last reading */
    OBSTACLE_STALE,
    OBSTACLE_UNKNOWN,
};

/* What tells a ticket from all others. */
struct ticket_name {
    enum origin origin;
    const char *cluster;
    const char *id;
};

struct ticket {
    struct ticket_name name;
    char *project;
    char *request;
    VECTOR(struct term) terms; /* once it is granted, only of the one alternative */
    int64_t serial;
    int64_t behind; /* tasks that wait for the same, and have no ticket yet */
    int64_t asked;
    int64_t granted; /* each is 0 until it has happened */
    int64_t started;
    int64_t released;
    char *user; /* these three are "" until they are known */
    char *hosts;
    char *job;
    enum obstacle obstacle; /* as the last allotment found it */
    const struct feature *obstructed;
    TAILQ_ENTRY(ticket) in_book;

    struct paperwork *paperwork; /* for the book's user, and freed with the ticket */
};

TAILQ_HEAD(tickets, ticket);

struct book {
    VECTOR(struct feature *) features;
    struct tickets tickets; /* in the order that they came */
    struct tickets ghosts;  /* released ones, whose checkouts a reading may still show */
    void *index;
    size_t count;
    int64_t last_serial;
};

void book_init(struct book *book);
void book_clear(struct book *book);

/* By name in any letter case. The first gives NULL if there is none; the second adds it. */
struct feature *book_find_feature(const struct book *book, const char *name);
struct feature *book_feature(struct book *book, const char *name) SURE;
/* Takes back the features that were added last and that no ticket names, until `count` are left. */
void book_drop_features(struct book *book, size_t count);
/* Gives a feature's accounts the shares that it now has. */
void feature_set_shares(struct feature *feature, const char *shares, const char *project_shares);
/* Whether its seats can be judged now: by a count, or by a reading that is fresh. */
bool feature_is_known(const struct feature *feature, int64_t now);
/* Negative if more are taken than there are. It goes by the last book_tally. */
int64_t feature_free_seats(const struct feature *feature);

/* The ticket, or NULL. */
struct ticket *book_find(const struct book *book, const struct ticket_name *name);
/* Adds a waiting ticket of a new name. NULL if the request is not as drover/broker.h has it. */
struct ticket *book_ask(struct book *book, const struct ticket_name *name, const char *project,
                        const char *request, int64_t now);
/* Grants a waiting ticket one alternative, whatever is free. */
void ticket_grant(struct ticket *ticket, size_t alternative, int64_t now);
/* Says who uses a granted ticket. Only the first call sets the start. */
void ticket_begin(struct ticket *ticket, const char *user, const char *hosts, const char *job,
                  int64_t started);
/* Its terms as a request. The caller frees the result. */
char *ticket_format(const struct ticket *ticket) SURE;
/* Ends a ticket, which may be freed at once. */
void book_release(struct book *book, struct ticket *ticket, int64_t now);
/* Notes that the server denied a ticket's job its seats, so that the last reading was wrong. */
void ticket_note_denial(const struct ticket *ticket, int64_t now);

/* When a granted term's promise ends, or NEVER. */
int64_t term_lapse_time(const struct ticket *ticket, const struct term *term);
int64_t term_held(const struct term *term);
int64_t term_used(const struct ticket *ticket, const struct term *term);

/* Frees the ghosts that no reading can show any more. */
void book_lay_ghosts(struct book *book, int64_t now);
/*
 * Lets promises on counted features lapse, and works out every tally afresh. Returns when the next
 * will lapse or a reading will turn stale, or NEVER.
 */
int64_t book_tally(struct book *book, int64_t now);

void checkouts_clear(struct checkouts *checkouts);

#endif
