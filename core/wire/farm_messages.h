/* The bodies of the messages that only a cluster of several hosts has. */
#ifndef DROVER_WIRE_FARM_MESSAGES_H
#define DROVER_WIRE_FARM_MESSAGES_H

#include "model/outlet.h"

enum {
    KEY_SIZE = 32
};

/* What a host calls itself in a TLS handshake: one of these, and then its name. */
#define IDENTITY_OF_HOST "host "
#define IDENTITY_OF_INVITED "invited "

/* These values are stored, and so are fixed. */
enum host_role {
    ROLE_EXEC = 1 << 0,   /* runs jobs, and vouches for their owners meanwhile */
    ROLE_SUBMIT = 1 << 1, /* vouches for all ordinary users */
    ROLE_ADMIN = 1 << 2,  /* and for root, managers and operators */
    ROLES_ALL = ROLE_EXEC | ROLE_SUBMIT | ROLE_ADMIN,
};

/* The names of the roles, in the order of their bits, ended by NULL. */
extern const char *const host_role_names[];

/* Asks for an invitation, or names the host to revoke or to give up for dead. */
struct host_order {
    char *host;
    int64_t roles;
    double seconds; /* for which an invitation holds */
    bool is_master; /* it is to run a master that stands by */
};

/* Drains hosts or lets them resume; or names the one whose log is wanted. */
struct drain_order {
    struct texts hosts;
    bool resumes;
    char *reason;
};

/* What a token holds. */
struct invitation {
    char *host;
    struct bytes secret;
    int64_t expiry;
    struct texts addresses; /* of the masters, to be tried in turn */
    bool is_master;
};

/* The only request of an invited host. */
struct joining {
    struct bytes key;
    int64_t slots;
    struct texts addresses; /* where its master will listen, if it is to run one */
};

/* The answer to that. */
struct enrolment {
    char *leader;
    struct texts masters; /* their addresses */
    char *store;          /* its location, only for a master */
};

/* Has the leader of that epoch resign. */
struct handover {
    int64_t epoch;
    char *heir; /* NULL for any */
};

/* See master/archive.h. The members are those of a drover_store_change. */
struct archive_entry {
    int64_t action;
    int64_t table;
    int64_t key;
    int64_t job;
    struct bytes digest;
    struct bytes data;
    char *name;
};

struct archive_entries {
    ARRAY_MEMBERS(struct archive_entry);
};

/* A host as `drover host list` shows it. */
struct member_row {
    char *name;
    struct texts roles;
    char *state;
    char *address; /* that it is connected from */
    int64_t join_time;
    int64_t token_expiry;
    int64_t runs;
    char *front;   /* of a node that runs no daemon */
    char *fault;   /* why that cannot reach it */
    char *drained; /* why; NULL while it is in service */
};

struct member_rows {
    ARRAY_MEMBERS(struct member_row);
};

/* An execd's sign of life, which the master sends back. */
struct pulse {
    int64_t sent;     /* on the execd's clock */
    int64_t interval; /* in the answer: the milliseconds until the next one is due */
    int64_t patience; /* and the silence after which the link counts as lost */
};

/* Where other hosts reach an execd, and the key from which all passes to it are made. */
struct door {
    char *address; /* NULL in a cluster that does not listen */
    struct bytes key;
};

enum purpose {
    PURPOSE_ATTACH,
    PURPOSE_OUTPUT,
    PURPOSE_STAGE_IN,
    PURPOSE_STAGE_OUT
};

/* What the holder of a pass may do. To attach, the first three are enough. */
struct permit {
    int64_t run;     /* 0 for the output of one that has ended */
    char *host;      /* on which it may do so */
    int64_t purpose; /* enum purpose */
    int64_t job;
    int64_t task; /* 0 unless it is an array */
    char *name;
    struct owner owner;
    char *run_host;
    struct outlet outlet;
    struct texts paths; /* to stage */
};

/* The way through a door. It is empty if none is needed. */
struct pass {
    char *host;
    char *address;    /* NULL if the door is that of the asker's host, or of its front */
    char *identity;   /* the permit, encoded, in hexadecimal */
    struct bytes key; /* that signed with the door's key */
};

struct file_query {
    int64_t purpose; /* enum purpose */
    int64_t run;     /* to stage its files */
    int64_t job;     /* and these, for output */
    int64_t task;    /* 0 unless it is an array */
    bool awaits_start;
};

struct file_pass {
    struct pass pass;
    int64_t run; /* if it still runs */
    bool is_staged;
    bool is_own;
    int64_t waits_after; /* if the task waits, the last event so far; there is no pass then */
};

struct output_query {
    bool follows;
    int64_t stdout_offset;
    int64_t stderr_offset;
};

enum parcel_kind {
    PARCEL_NONE, /* the end of a directory, or a tree that is absent */
    PARCEL_FILE,
    PARCEL_DIRECTORY,
    PARCEL_LINK
};

/* See shepherd/parcels.h. */
struct parcel {
    int64_t kind; /* enum parcel_kind */
    char *name;
    int64_t mode;
    int64_t seconds; /* of its last change */
    int64_t nanoseconds;
    char *target;
};

/* A node that runs no daemon, as its front has to know it. */
struct remote_node {
    char *name;
    char *master;
    char *executor;
    char *command; /* NULL for the executor's own */
    char *prefix;  /* NULL for the front's */
    char *directory;
    int64_t patience; /* max_unheard, in milliseconds */
};

struct remote_nodes {
    ARRAY_MEMBERS(struct remote_node);
};

struct node_fault {
    char *node;
    char *fault; /* NULL once it answers */
};

/* A socket on its way over a ferry: to a node with a permit, or from one. */
struct crossing {
    int64_t tunnel;
    struct permit permit;
    bool is_for_master;
    struct pass pass; /* otherwise */
};

extern const struct schema drain_order_schema, enrolment_schema, handover_schema,
    archive_entry_schema;
extern const struct schema host_order_schema, invitation_schema, joining_schema, member_row_schema,
    pulse_schema, door_schema, permit_schema, pass_schema, file_query_schema, file_pass_schema,
    output_query_schema, parcel_schema, remote_node_schema, node_fault_schema, crossing_schema;

#endif
