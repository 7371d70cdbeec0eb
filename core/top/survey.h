/* Asking the master, at a pace that costs it little however large the cluster is. */
#ifndef DROVER_TOP_SURVEY_H
#define DROVER_TOP_SURVEY_H

#include "libdrover/client.h"
#include "top/board.h"

struct survey {
    struct drover_client *client;
    struct board *board;
    /* On the monotonic clock. A listing is not repeated before then. */
    int64_t places_due;
    int64_t jobs_due;
};

/*
 * Brings the status and the listings that are due up to date. A failure is noted on the board too.
 * It takes the board's lock, but never holds it while it waits.
 */
int survey_take(struct survey *survey, struct drover_error *err);

#endif
