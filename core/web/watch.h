/*
 * What the server knows of the cluster. One thread reads the master at its own pace, and all
 * requests share the result, so their number makes no difference to the master.
 */
#ifndef DROVER_WEB_WATCH_H
#define DROVER_WEB_WATCH_H

#include <pthread.h>

#include "web/endings.h"
#include "web/series.h"

enum {
    WATCH_DURATIONS = 3
};

/* It starts zeroed, but for the first two members. Times are in milliseconds. */
struct watch {
    pthread_mutex_t lock; /* all other threads hold it to look at the rest */
    int64_t interval;     /* the shortest rest between two readings */
    int64_t rest;         /* the present one */
    int64_t readings;     /* tried so far */
    int64_t reading_time; /* that they took */
    char *fault;          /* why the last one failed, or NULL */

    int64_t durations[WATCH_DURATIONS]; /* of the last few */
    struct snapshot snapshot;           /* of the last that worked; its time is 0 if none has */
    struct census census;
    struct endings endings;
    struct series series;
};

/* Takes one reading. The caller then waits for `rest` before the next. */
int watch_read(struct watch *watch, struct drover_client *client, struct drover_error *err);
void watch_clear(struct watch *watch);

#endif
