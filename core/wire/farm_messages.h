/* The bodies of the messages that only a cluster of several hosts has. */
#ifndef DROVER_WIRE_FARM_MESSAGES_H
#define DROVER_WIRE_FARM_MESSAGES_H

#include "base/record.h"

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
};

/* What a token holds. */
struct invitation {
    char *host;
    struct bytes secret;
    int64_t expiry;
    struct texts addresses; /* of the master, to be tried in turn */
};

/* The only request of an invited host. The reply is the master's STATUS. */
struct joining {
    struct bytes key;
    int64_t slots;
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

/* Where other hosts reach an execd, and the key from which their passes are made. */
struct door {
    char *address;
    struct bytes key;
};

/* What a visitor from another host may do. */
struct permit {
    int64_t run; /* attach to it */
};

/* The way through a door. It is empty if that is on the asker's own host. */
struct pass {
    char *host;
    char *address;
    char *identity;   /* the permit, encoded, in hexadecimal */
    struct bytes key; /* that signed with the door's key */
};

extern const struct schema host_order_schema, invitation_schema, joining_schema, member_row_schema,
    pulse_schema, door_schema, permit_schema, pass_schema;

#endif
