/* The table of users, summed up as the rows of a job listing arrive. */
#ifndef DROVER_TOP_USERS_H
#define DROVER_TOP_USERS_H

#include "base/map.h"
#include "top/table.h"
#include "wire/client_messages.h"

/* Each task counts once. */
struct task_counts {
    int64_t running;
    int64_t suspended;
    int64_t waiting;
    int64_t held;
    int64_t in_error;
};

/* A zeroed one is empty. */
struct users {
    struct map by_name;
    struct task_counts tasks; /* of all users */
    int64_t slots;            /* that they hold */
    int64_t rows;             /* that were added */
};

void users_add(struct users *users, const struct task_row *row);
/* The caller clears the result. */
struct table users_tabulate(const struct users *users, int64_t now);
void users_clear(struct users *users);

#endif
