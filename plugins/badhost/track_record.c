#include "track_record.h"

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/param.h>

/* FNV-1a. */
#define HASH_BASIS 0xcbf29ce484222325U
#define HASH_PRIME 0x100000001b3U

enum {
    HOST_BITS = 4096,
    WORD_BITS = 64,
    /* A prime, so that the tasks of successive jobs do not take each other's places. */
    PLACES_BETWEEN_JOBS = 1021,
    FAILURE_MEMORY_SECONDS = 600,
    REPORTING_SECONDS = 1, /* that a result may take to arrive */
};

/* Hosts that share a bit count as one. */
struct host_set {
    uint64_t words[HOST_BITS / WORD_BITS];
};

static uint64_t mix(uint64_t hash, const char *text, bool with_digits)
{
    for (; *text; text++)
        if (with_digits || !isdigit((unsigned char)*text))
            hash = (hash ^ (unsigned char)*text) * HASH_PRIME;
    return hash * HASH_PRIME;
}

uint64_t kind_of(const char *owner, const char *name)
{
    return mix(mix(HASH_BASIS, owner, true), name, false);
}

uint64_t host_key(const char *host)
{
    return mix(HASH_BASIS, host, true);
}

static struct tracked_run *place_of(struct track_record *record, int64_t job, int64_t task)
{
    return &record->runs[((uint64_t)job * PLACES_BETWEEN_JOBS + (uint64_t)task) % TRACKED_RUNS];
}

void track_start(struct track_record *record, struct tracked_run run)
{
    run.fate = FATE_RUNNING;
    *place_of(record, run.job, run.task) = run;
}

struct tracked_run *track_find(struct track_record *record, int64_t job, int64_t task)
{
    struct tracked_run *run = place_of(record, job, task);
    return run->job == job && run->task == task && run->fate == FATE_RUNNING ? run : NULL;
}

void track_forgive(struct track_record *record, uint64_t host)
{
    for (struct tracked_run *run = record->runs; run < record->runs + TRACKED_RUNS; run++)
        if (run->host == host && run->fate == FATE_FAILED)
            run->fate = FATE_UNTOLD;
}

static void add_host(struct host_set *set, uint64_t host)
{
    set->words[host % HOST_BITS / WORD_BITS] |= (uint64_t)1 << host % WORD_BITS;
}

/* Counts the hosts of a set that are not counted yet. */
static int count_new(const struct host_set *set, struct host_set *counted)
{
    int count = 0;
    for (size_t i = 0; i < HOST_BITS / WORD_BITS; i++) {
        count += __builtin_popcountll(set->words[i] & ~counted->words[i]);
        counted->words[i] |= set->words[i];
    }
    return count;
}

struct testimony track_testify(const struct track_record *record, uint64_t kind, uint64_t host,
                               double now, double quick_seconds)
{
    struct testimony testimony = { 0 };
    struct host_set failing = { 0 };
    struct host_set working = { 0 };
    struct host_set undecided = { 0 };
    for (const struct tracked_run *run = record->runs; run < record->runs + TRACKED_RUNS; run++) {
        double age = now - run->start;
        bool is_good = run->fate == FATE_SUCCEEDED ||
                       (run->fate == FATE_RUNNING && age > quick_seconds + REPORTING_SECONDS);
        if (run->host == host && is_good)
            testimony.last_good_start_here = MAX(testimony.last_good_start_here, run->start);
        if (run->host == host || run->kind != kind)
            continue;
        if (is_good) {
            add_host(&working, run->host);
            testimony.last_good_start = MAX(testimony.last_good_start, run->start);
        } else if (run->fate == FATE_RUNNING) {
            add_host(&undecided, run->host);
        } else if (run->fate == FATE_FAILED && age < FAILURE_MEMORY_SECONDS) {
            add_host(&failing, run->host);
        }
    }
    struct host_set counted = { 0 };
    testimony.failing = count_new(&failing, &counted);
    testimony.working = count_new(&working, &counted);
    testimony.undecided = count_new(&undecided, &counted);
    return testimony;
}
