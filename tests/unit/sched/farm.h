/*
 * A cluster in memory under the built policy plugins. The farm does for the scheduler what the
 * master does.
 */
#ifndef DROVER_TESTS_FARM_H
#define DROVER_TESTS_FARM_H

#include "loader/policies.h"
#include "sched/occupancy.h"

/* What a job asks for. A zeroed wish is one serial task that runs anywhere. */
struct wish {
    const char *owner;
    const char *project;
    int64_t priority;
    int64_t share;
    int64_t override_tickets;
    int64_t deadline;
    int64_t tasks;
    const char *queue;
    const char *host;
    const char *resources; /* as for -l */
    const char *pe;
    int64_t min_slots;
    int64_t max_slots; /* 0 for the same as min_slots */
    int64_t seconds;
    int64_t free_memory;
    bool reserve;
    int64_t reservation;
    const char *binding;
    const char *mbind;
};

struct farm_job {
    struct drover_job sched;
    struct wish wish;
    int64_t waiting; /* tasks */
    int64_t running;
    bool held;
};

struct farm_run {
    struct farm_job *job;
    struct allocation allocation;
    struct occupant occupant;
};

struct farm {
    struct setup setup;
    struct cluster *cluster;
    struct drover_ledger ledger;
    struct backlog *backlog;
    int64_t now;
    ARRAY_OF(struct farm_job *) jobs;
    ARRAY_OF(struct farm_run *) runs; /* oldest first */
    struct integers started;          /* the job of each start so far; ids count from 1 */
    size_t scores;                    /* how often the policy has been asked to rank a job */
    /* If set, this sees each start before it takes effect. */
    void (*before_start)(const struct farm *farm, const struct farm_run *run);
    /* And this once it has. */
    void (*after_start)(const struct farm_run *run);
};

/* A configuration of the hosts "node1", "node2" and so on, all of them in the default queue, and
 * scheduled by fifo. */
struct config farm_config(size_t hosts, int64_t slots);
void farm_add(struct config *config, const char *kind, const char *name);
void farm_add_queue(struct config *config, const char *name, const char *hosts);
void farm_set(struct config *config, const char *kind, const char *name, const char *attribute,
              const char *value);

/* Takes over the configuration. Every host is up. There is one farm at a time. */
struct farm *farm_create(struct config config) NEVER_NULL;
void farm_destroy(struct farm *farm);

struct farm_job *farm_submit(struct farm *farm, struct wish wish) NEVER_NULL;
void farm_hold(struct farm *farm, struct farm_job *job, bool held);
/* Deletes the tasks that are waiting. */
void farm_delete(struct farm *farm, struct farm_job *job);
void farm_end_run(struct farm *farm, size_t index);
/* As backlog_note_news, with no pause before the shapes are woken. */
void farm_note_news(struct farm *farm, const struct host *host, int wait);
void farm_set_host_up(struct farm *farm, struct host *host, bool up);
void farm_report_free_memory(struct farm *farm, int64_t bytes);

void farm_run_slice(struct farm *farm);
/* Runs slices for as long as the backlog asks for them. */
void farm_schedule(struct farm *farm);
/* Ends one run after another, scheduling in between, until none is left. */
void farm_drain(struct farm *farm);
/* `started`, such as "2 1 3". It lasts until the test ends. */
const char *farm_starts(const struct farm *farm);

#endif
