/*
 * drover-ferry carries sockets between a front's execd and a node that runs no daemon, all over the
 * standard input and output of one remote command. One ferry runs at each end. That on the node
 * starts an execd there, which lasts as long as the connection; shepherds outlive both.
 */
#ifndef DROVER_FERRY_FERRY_H
#define DROVER_FERRY_FERRY_H

#include "wire/tunnels.h"

/* What the node's end says first. A login's chatter before it is skipped. */
#define FERRY_GREETING "\ndrover-ferry is ready\n"

enum {
    FERRY_START_MS = 30000
};

/* A channel whose two directions are descriptors of their own. */
struct pipes {
    struct cipher cipher;
    struct channel channel; /* its descriptor is the one that is read */
    int out;
};

struct ferry {
    bool is_on_front;
    struct channel execd; /* closed once that has gone, or has been told to go */
    struct pipes far;
    int64_t patience; /* with silence from there, in milliseconds */
    struct tunnels tunnels;
    int64_t next_tunnel; /* odd on the front, and even on the node */
    int complaints;      /* on the front, the remote command's standard error; or -1 */
    struct buffer complaint;
    char *farewell; /* on the node, what to tell the front if the execd ends */
};

/* crossings.c */

/* Takes over both descriptors. */
void ferry_connect(struct ferry *ferry, int in, int out);
/* Waits until what is queued for the far end is written, or for a few seconds. */
void ferry_drain(struct ferry *ferry);
/* Keeps the last of what has come on `complaints`. */
void ferry_read_complaints(struct ferry *ferry);
/* Carries sockets until none is left and no more can come; or fails when the far end is lost. */
int ferry_run(struct ferry *ferry, struct drover_error *err);
void ferry_clear(struct ferry *ferry);

/* front.c and node.c: the two ends. Each returns the exit status. */
int ferry_serve_front(void);
int ferry_serve_node(void);

#endif
