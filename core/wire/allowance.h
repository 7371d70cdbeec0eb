/*
 * What one user may take of a daemon: connections, memory for their messages, and time in each
 * turn of its loop. The books are the process's, as its descriptors are. Only its loop uses them.
 */
#ifndef DROVER_WIRE_ALLOWANCE_H
#define DROVER_WIRE_ALLOWANCE_H

#include "wire/channel.h"

/* One connection's part of its user's allowance. A zeroed one is subject to no limit. */
struct ration {
    struct allowance *allowance;
    size_t descriptors;
    size_t bytes;
};

/* Each has its own time, so that one cannot use up the other's. */
enum labour {
    LABOUR_READING,
    LABOUR_SERVING,
    LABOUR_COUNT
};

/* A stretch of work for a user. It may outlast the ration that it began with. */
struct bout {
    struct allowance *allowance;
    enum labour labour;
    int64_t start;
};

/* Lowers the number of descriptors that all users share, where something else is scarcer. */
void allowances_confine(size_t descriptors);

/*
 * Counts a connection that takes `descriptors` against the user of that name, and no longer against
 * anyone else. It fails, as DROVER_ERROR_UNREACHABLE so that clients try again, if the user has as
 * many as are still free. So a flood takes half of them at most.
 */
int ration_open(struct ration *ration, const char *user, size_t descriptors,
                struct drover_error *err);
/* The same for the peer of a local socket. Root and the daemon's own user have no limits. */
int ration_open_for_peer(struct ration *ration, int fd, size_t descriptors,
                         struct drover_error *err);
/* Leaves it zeroed. */
void ration_close(struct ration *ration);

/* Notes how much memory the connection holds now. */
void ration_hold(struct ration *ration, size_t bytes);
/* Fails, likewise, if its user holds too much and this connection should be dropped for that. */
int ration_check_memory(const struct ration *ration, struct drover_error *err);

/* Whether the user has time left in a round. A new number starts a new round. */
bool ration_has_time(const struct ration *ration, enum labour labour, int64_t round);
/* The time between these two is charged to the round that was last asked about. */
struct bout bout_begin(const struct ration *ration, enum labour labour);
void bout_end(const struct bout *bout);

/* The memory that a channel's buffers take. */
size_t channel_weight(const struct channel *channel);
/* Tells the peer why, if it has room to hear, and closes the channel. */
void channel_turn_away(struct channel *channel, const struct drover_error *err);

#endif
