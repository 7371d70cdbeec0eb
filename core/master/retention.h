/*
 * Deleting old events and history, in slices between commits. A sweep goes through the events, and
 * then the history, from their beginnings up to what is recent. It spares
 *
 *   - the jobs that are live or watched (watched.h);
 *   - the history of a job whose `submitted` event it has spared, since -depend takes a job with
 *     that event for one of which the history says everything;
 *   - each log's last entry, by which readers know how far the log has got.
 */
#ifndef DROVER_MASTER_RETENTION_H
#define DROVER_MASTER_RETENTION_H

#include "master/master.h"

/* In the order of a master's life. The last accepts one that was never opened. */
void retention_open(struct master *master);
void retention_stop(struct master *master);
void retention_close(struct master *master);

/* Refuses settings that the store cannot honour. */
int retention_check(const struct master *master, const struct cluster *cluster,
                    struct drover_error *err);
/* Follows the settings of a new state or configuration, those of the accounting file too. */
void retention_configure(struct master *master);

#endif
