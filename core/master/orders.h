/* Telling a run's hosts what state it should be in. */
#ifndef DROVER_MASTER_ORDERS_H
#define DROVER_MASTER_ORDERS_H

#include "master/master.h"

/* A host that is away is told when it returns. `urgent` skips the grace of -notify. */
void orders_send(struct master *master, const struct run *run, bool urgent);
void orders_send_to_part(struct master *master, const struct run *run, const struct part *part,
                         bool urgent);
/* For every run that has a part on a host. */
void orders_send_on(struct master *master, const char *host);

/* Passes a signal to the processes on the host of a run's script. False if that is out of reach. */
bool orders_send_signal(struct master *master, const struct run *run, int64_t signal);

#endif
