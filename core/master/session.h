/*
 * A connection to the master, from a client or an execd.
 *
 * A client's request is served in slices, one each turn of the loop, and only while the client
 * keeps up with the replies. Lengthy requests take turns at one slice between them, so however many
 * there are, a short one never waits long. All output waits until the changes made before it are
 * durable.
 */
#ifndef DROVER_MASTER_SESSION_H
#define DROVER_MASTER_SESSION_H

#include "master/master.h"
#include "master/turnstile.h"

/* About how long one slice of a request may hold the loop. A submission takes several turns. */
enum {
    SLICE_MICROSECONDS = 400
};

/* What a slice of a request returns, unless it fails with -1. */
enum progress {
    REQUEST_DONE = 0,
    REQUEST_MORE = 1,    /* call again */
    REQUEST_WAITING = 2, /* call again after session_wake */
};

struct session {
    struct master *master;
    struct link *link; /* NULL once closed */
    char *host;        /* that its key is for, in lower case; NULL on the master's own */
    char *front;       /* for a node that runs no daemon, the host that passes it on; else NULL */
    bool is_invited;   /* the key is a token's */
    struct owner user; /* as the kernel or that host tells it; the name is NULL if it is unknown */
    bool is_manager;   /* these three as of the present request */
    bool is_operator;  /* or a manager */
    bool is_doubted_root; /* root, on a host that may not vouch for root */
    struct node *node;    /* if it is an execd's */
    struct peer *peer;    /* if it is another cluster's, which makes no requests */

    struct message request; /* being served, if it has a body */
    void *work;             /* the request's own memory between slices: zeroed at first */
    size_t request_weight;  /* its memory, if the caller has an allowance */
    bool waiting;
    bool wants_more;             /* its last slice returned REQUEST_MORE */
    struct turnstile *turnstile; /* these three are turnstile.c's */
    enum turnstile_stage stage;
    TAILQ_ENTRY(session) in_line;

    struct buffer draft; /* output of this turn */
    size_t held;         /* bytes of output that wait for a commit */
    int references;
    bool is_busy;
    LIST_ENTRY(session) in_master;
    TAILQ_ENTRY(session) in_busy;
};

/* Who makes a request over TLS. */
enum caller {
    CALLER_USER,
    CALLER_EXECD,
    CALLER_INVITED
};

/* How one type of request is served; see requests.c. */
struct request_handler {
    int (*serve)(struct session *session, void *request, struct drover_error *err);
    size_t work_size;
    void (*clear_work)(void *work); /* optional */
    bool changes;                   /* it is refused while the store fails */
    bool is_lengthy;                /* even its first slice waits its turn */
    bool is_public;                 /* any user of any host with a key may make it */
    enum caller caller;
};

/* The `accepted` of the master's listener. */
void session_accept(void *owner, int fd);
/* Takes over a channel whose peer has proved that it has the key, or the token, of `host`. */
void session_admit(struct master *master, struct channel channel, const char *host,
                   bool is_invited);
/* Takes over the channel to another cluster; see peers.h. */
struct session *session_open_peer(struct master *master, struct channel channel,
                                  struct peer *peer) NEVER_NULL;
/* The name of the host that the caller is on. */
const char *session_host(const struct session *session);
/* The session lives on, closed, while anything holds it. */
void session_close(struct session *session);
void session_hold(struct session *session);
void session_release(struct session *session);

/* Queues a message, to leave once all changes so far are durable. */
void session_reply(struct session *session, enum message_type type, const void *body);
/* Hands queued messages to the journal now, and not at the end of the turn. */
void session_post_output(struct session *session);
/* Lets a request that returned REQUEST_WAITING go on. */
void session_wake(struct session *session);
/* Whether so much output is waiting that a request should pause. */
bool session_is_behind(const struct session *session);
/* Whether the caller may delete, hold, suspend and requeue a job. */
bool session_controls(const struct session *session, const struct job *job);
/* Whether the caller may change what it runs, and read its script and environment. */
bool session_owns(const struct session *session, const struct job *job);

/* The enum task_flag of the holds that the caller may set and release. */
int64_t session_holds(const struct session *session);

/* Serves a slice of each request that can go on. */
void sessions_work(struct master *master);
/* Hands this turn's output to the journal. */
void sessions_post_output(struct master *master);
/* Whether another turn could get on without waiting for anything. */
bool sessions_have_work(const struct master *master);
void sessions_close_all(struct master *master);

#endif
