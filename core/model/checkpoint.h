/* Checkpointing environments: when a job's checkpoints are taken, and how. */
#ifndef DROVER_MODEL_CHECKPOINT_H
#define DROVER_MODEL_CHECKPOINT_H

#include "model/config.h"
#include "model/job.h"

#define CHECKPOINT_APPLICATION_LEVEL "application-level"

/* These values travel, and so are fixed. */
enum checkpoint_occasion {
    OCCASION_SHUTDOWN = 1 << 0,   /* s */
    OCCASION_INTERVAL = 1 << 1,   /* m */
    OCCASION_SUSPENSION = 1 << 2, /* x */
    OCCASION_LOSS = 1 << 3,       /* r */
};

/* An environment as it applies to one run. Each text is NULL if it is not set. */
struct checkpoint_plan {
    char *name; /* NULL for a job that takes no checkpoints */
    bool is_application_level;
    char *checkpoint_command;
    char *migrate_command;
    char *restart_command;
    char *clean_command;
    char *directory;
    int64_t signal;
    int64_t occasions;       /* enum checkpoint_occasion */
    double interval_seconds; /* 0 if none are taken by the clock */
    double grace_seconds;    /* from the signal to the kill, when it migrates */
    bool has_checkpoint;     /* from an earlier run */
};

extern const struct schema checkpoint_plan_schema;

/* Reads some of the letters s, m, x and r, or n alone, in either case. */
int checkpoint_parse_occasions(const char *text, int64_t *occasions, struct drover_error *err);
/* The `check` of an environment's `when`. */
int checkpoint_check_occasions(const char *value, struct drover_error *err);
/* Checks what a job says with -ckpt and -c, as far as that needs no knowledge of the cluster. */
int checkpoint_check_job(const struct job_spec *spec, struct drover_error *err);

/*
 * The plan for a checked job in a queue with these settings. It is empty if the job names no
 * environment that exists. The caller clears it.
 */
struct checkpoint_plan checkpoint_plan_create(const struct config *config,
                                              const struct config_object *queue,
                                              const struct job_spec *spec);

/* Appends what a queue's ckpt_list names, on any host. */
void checkpoint_list_offered(const struct config_object *queue, struct texts *names);

#endif
