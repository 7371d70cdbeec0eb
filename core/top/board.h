/* All that is known of the cluster. A survey writes it, and the screen reads it. */
#ifndef DROVER_TOP_BOARD_H
#define DROVER_TOP_BOARD_H

#include <pthread.h>

#include "top/users.h"

enum {
    TABLE_HOSTS,
    TABLE_QUEUES,
    TABLE_USERS,
    TABLE_COUNT
};

struct board {
    pthread_mutex_t lock; /* guards the rest, where there are two threads */
    struct status status;
    int64_t status_time; /* 0 until the master has answered */
    struct table tables[TABLE_COUNT];
    int64_t table_times[TABLE_COUNT]; /* each is 0 until that table has been listed */
    struct task_counts tasks;         /* as old as the table of users */
    int64_t waiting_since;            /* for the master, on the monotonic clock; else 0 */
    struct drover_error trouble;      /* why the last survey failed; its code is 0 if it did not */
};

/* An empty board, whose tables have their columns. */
struct board *board_create(void);
void board_destroy(struct board *board);

#endif
