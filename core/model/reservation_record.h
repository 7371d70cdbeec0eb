/*
 * Reservations and maintenance windows: stretches of time in which part of the cluster is set
 * aside. A reservation keeps slots for its own jobs, and a window keeps whole hosts for nobody.
 */
#ifndef DROVER_MODEL_RESERVATION_RECORD_H
#define DROVER_MODEL_RESERVATION_RECORD_H

#include "model/job.h"
#include "model/run.h"

/* These values are stored, and so are fixed. */
enum reservation_state {
    RESERVATION_WAITING,
    RESERVATION_OPEN,
    RESERVATION_CLOSING, /* it is over, and stays only until its jobs have gone */
};

struct reservation_record {
    int64_t id; /* reservations and windows are numbered together */
    bool is_maintenance;
    int64_t state; /* enum reservation_state */
    struct owner owner;
    int64_t submit_time;
    int64_t start_time;
    int64_t end_time;
    int64_t token;
    char *reason; /* for a window; or why a reservation is closing */

    struct texts hosts; /* of a window: hosts and @groups */

    char *name;
    char *account;
    struct request request;
    bool interactive;   /* -now y: only queues that take interactive jobs */
    struct texts users; /* who else may use it: USER or @SET, barred if after a "!" */
    struct allocation allocation;
};

extern const struct schema reservation_record_schema;

/* Whether it shares a moment with the time from `start` until just before `end`. */
bool reservation_overlaps(const struct reservation_record *record, int64_t start, int64_t end);
/* "reservation 3 (course) of ann, from A until B", or the like for a window. The caller frees it.
 */
char *reservation_describe(const struct reservation_record *record) NEVER_NULL;

#endif
