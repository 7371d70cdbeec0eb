/* The bodies of the messages about licences. What a text says is up to the broker. */
#ifndef DROVER_WIRE_BROKER_MESSAGES_H
#define DROVER_WIRE_BROKER_MESSAGES_H

#include "base/record.h"

/* What a cluster calls itself in the TLS handshake with its authority: these, and then its name. */
#define IDENTITY_OF_PEER "cluster "
#define IDENTITY_OF_INVITED_PEER "invited-cluster "

struct broker_text {
    char *text;
};

/* A linked cluster, as `drover license clusters` shows it. */
struct peer_row {
    char *name; /* of the authority: what it calls this cluster */
    bool is_authority;
    char *state;
    char *fault;
    bool has_tried_all; /* of the authority's addresses, in vain */
};

struct peer_rows {
    ARRAY_MEMBERS(struct peer_row);
};

extern const struct schema broker_text_schema, peer_row_schema;

#endif
