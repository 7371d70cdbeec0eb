/*
 * How the latest runs have fared, by kind of job and by host. It is a table of fixed size in which
 * a new run takes the place of an old one, so a busy farm is sampled. Times are in seconds.
 */
#ifndef DROVER_BADHOST_TRACK_RECORD_H
#define DROVER_BADHOST_TRACK_RECORD_H

#include <stdint.h>

enum {
    TRACKED_RUNS = 8192
};

enum fate {
    FATE_UNTOLD, /* it says nothing about its host */
    FATE_RUNNING,
    FATE_SUCCEEDED,
    FATE_FAILED, /* at once */
};

struct tracked_run {
    int64_t job;
    int64_t task;
    uint64_t kind;
    uint64_t host;
    double start;
    enum fate fate;
};

/* A zeroed one is empty. */
struct track_record {
    struct tracked_run runs[TRACKED_RUNS];
};

/* How a kind of job fares on the hosts other than one. Each host counts once, the worst way. */
struct testimony {
    int failing;
    int working; /* a run has succeeded there, or has lasted */
    int undecided;
    double last_good_start;
    double last_good_start_here; /* of any kind, on the one host */
};

/* Jobs of one owner are of a kind if their names differ only in digits. */
uint64_t kind_of(const char *owner, const char *name);
uint64_t host_key(const char *host);

void track_start(struct track_record *record, struct tracked_run run);
/* The run, if it is still in the table and has not ended; else NULL. */
struct tracked_run *track_find(struct track_record *record, int64_t job, int64_t task);
/* Strikes out the failures on a host that is to blame for them. */
void track_forgive(struct track_record *record, uint64_t host);

/* A run that is older than `quick_seconds` has lasted. */
struct testimony track_testify(const struct track_record *record, uint64_t kind, uint64_t host,
                               double now, double quick_seconds);

#endif
