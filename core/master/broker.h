/*
 * The broker plugin, and the services that it gets. It is loaded once there is a licence, and lives
 * as long as the state does. A process has one.
 */
#ifndef DROVER_MASTER_BROKER_H
#define DROVER_MASTER_BROKER_H

#include "master/master.h"

/* A running broker. */
struct broker {
    const struct drover_broker_ops *ops;
    void *self;
};

/* Starts it for a state that has just been read, if that needs one. A failure is only logged. */
void broker_open(struct master *master);
/* Ends it, and its samples and links. Call it with no session left, before the state goes. */
void broker_close(void);

/* Starts it if it is not running, as `cluster` names it. */
int broker_provide(struct master *master, const struct cluster *cluster, struct drover_error *err);
/* Tells it of a new configuration. */
void broker_configure(void);

/* NULL unless it runs. Whoever gets it may call operations, so `work` is called afterwards. */
const struct broker *broker_use(void);
/* Ends a ticket. Accepts 0. */
void broker_release(int64_t id);
/* Why it could not be started with the master, or NULL. */
const char *broker_fault(void);

/* Lets it work if anything has happened. Returns the milliseconds until it is due, or INT64_MAX. */
int64_t broker_work(void);

#endif
