/* The tables of hosts and of queues. Each row sums up some queue instances. */
#ifndef DROVER_TOP_PLACES_H
#define DROVER_TOP_PLACES_H

#include "top/table.h"
#include "wire/client_messages.h"

/* Each takes whole listings from the master. The caller clears the result. */
struct table places_tabulate_hosts(const struct host_rows *hosts,
                                   const struct queue_rows *instances);
struct table places_tabulate_queues(const struct queue_rows *instances);

#endif
