/* The master's end of its links to execds. */
#ifndef DROVER_MASTER_NODES_H
#define DROVER_MASTER_NODES_H

#include "master/session.h"

/* A host whose execd is connected. */
struct node {
    struct session *session;
    char *name;
    bool runs_jobs; /* otherwise it only submits, and keeps a door */
    char *boot_id;
    struct texts load_faults; /* in its last report */
    int64_t heard;            /* on the monotonic clock */
    int64_t shortest_lease;   /* of the runs that it has had on this link; 0 if none had one */
    struct integers strays;   /* runs that it still had, though the master had given them up */
    int64_t strays_due; /* when it gets jobs even if those have not died; on the monotonic clock */
    struct door door;   /* empty until it tells */
    struct settings node_faults; /* why it cannot reach those that it fronts */
};

/* NULL if the host's execd is not connected. */
struct node *nodes_find(const struct master *master, const char *host);
/* The same for a name in any letter case. */
struct node *nodes_search(const struct master *master, const char *host);
void node_receive(struct node *node, struct message *message);
/* Marks the host as down, and frees the node. Its runs keep their slots until it returns. */
void node_leave(struct node *node);

/* Notes that the host has a part of this run, so that its pulses keep pace with the lease. */
void node_note_run(struct node *node, const struct run *run);
/* Tells every host its part of the configuration. */
void nodes_send_config(struct master *master);
/* The same, but only to those for which something differs from the `old` configuration. */
void nodes_follow_config(struct master *master, const struct cluster *old);

/* Tells only the hosts that front others. */
void nodes_tell_fronts(struct master *master);

#endif
