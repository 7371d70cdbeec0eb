/* The master's end of its links to execds. */
#ifndef DROVER_MASTER_NODES_H
#define DROVER_MASTER_NODES_H

#include "master/session.h"

/* A host whose execd is connected. */
struct node {
    struct session *session;
    char *name;
    char *boot_id;
    struct texts load_faults; /* in its last report */
};

/* NULL if the host's execd is not connected. */
struct node *nodes_find(const struct master *master, const char *host);
void node_receive(struct node *node, struct message *message);
/* Marks the host as down, and frees the node. Its runs keep their slots until it returns. */
void node_leave(struct node *node);

/*
 * Tells a run's host whether the run should be suspended or killed. A host that is away is told
 * when it returns. `urgent` skips the grace of -notify.
 */
void nodes_send_order(struct master *master, const struct run *run, bool urgent);
void nodes_send_orders_on(struct master *master, const char *host);
/* Tells every host its part of the configuration. */
void nodes_send_config(struct master *master);

#endif
