/*
 * Executors contain the processes of one run of a task. They work inside that run's shepherd, a
 * single-threaded process that adopts and reaps everything the job starts. No operation waits for
 * processes to obey: the shepherd learns of their end by reaping them.
 */
#ifndef DROVER_EXECUTOR_H
#define DROVER_EXECUTOR_H

#include <stdbool.h>
#include <sys/types.h>

#include <drover/plugin.h>

/* Where a run's memory comes from. */
enum drover_memory_policy {
    DROVER_MEMORY_NONE = 0,
    DROVER_MEMORY_PREFERRED = 1,  /* its nodes, while they have any */
    DROVER_MEMORY_STRICT = 2,     /* only its nodes */
    DROVER_MEMORY_INTERLEAVE = 3, /* its nodes in turn; all nodes if it has none */
    DROVER_MEMORY_LOCAL = 4,      /* the node of the processor that asks */
};

struct drover_run_info {
    uint32_t size;
    int64_t job;
    int64_t task;
    int64_t slots; /* on this host */
    uid_t uid;
    /*
     * Lists such as "0-3,8"; empty for no binding. The shepherd sets each step's affinity and
     * memory policy, which a job can undo. An executor that is able to makes them binding.
     */
    const char *cpus;
    const char *memory_nodes;
    enum drover_memory_policy memory_policy;
    const char *const *denied_devices; /* paths, ended by NULL */
};

/* What a process, or a whole container, is using now. */
struct drover_usage {
    uint32_t size;
    double cpu_seconds; /* of living processes and the children that they have reaped */
    int64_t virtual_bytes;
    int64_t resident_bytes;
};

struct drover_process {
    uint32_t size;
    pid_t pid;
    bool stopped;
    const struct drover_usage *usage;
};

struct drover_executor_services {
    uint32_t size;
    const struct drover_services *core;
    /* Visits every descendant of the shepherd, parents first, including those that detached. */
    void (*each_process)(void (*visit)(const struct drover_process *process, void *context),
                         void *context);
};

/* Every operation is required. */
struct drover_executor_ops {
    struct drover_plugin_head head;
    /* Makes an empty container. `services` outlives it; `run` does not. */
    int (*prepare)(const struct drover_executor_services *services,
                   const struct drover_run_info *run, void **container, struct drover_error *err);
    /*
     * Calls `enter` in a new child of the shepherd, inside the container, and stores its id.
     * `enter` does not return. This is called once for each step of the run.
     */
    int (*start)(void *container, void (*enter)(void *argument), void *argument, pid_t *pid,
                 struct drover_error *err);
    /* Signals every process. To end a run, the shepherd repeats SIGKILL until none is left. */
    void (*signal)(void *container, int number);
    void (*suspend)(void *container);
    void (*resume)(void *container);
    /* Fills in `usage`, which arrives zeroed but for its size. */
    void (*usage)(void *container, struct drover_usage *usage);
    /* Removes and frees a container that has no process left. */
    void (*clean_up)(void *container);
};

#endif
