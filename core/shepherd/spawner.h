/*
 * The spawner. Forking costs in proportion to a process's size, so shepherds are forked from this
 * small one, which has the executor loaded already. It also adopts the processes of a shepherd that
 * is killed, and kills them, which is why it stays until its last shepherd has ended.
 */
#ifndef DROVER_SHEPHERD_SPAWNER_H
#define DROVER_SHEPHERD_SPAWNER_H

#include "shepherd/executors.h"
#include "wire/channel.h"

/* Serves the execd on HELPER_CHANNEL_FD. Jobs may open `descriptor_limit` files. */
int spawner_run(const struct executor_wish *wish, int64_t descriptor_limit);

#endif
