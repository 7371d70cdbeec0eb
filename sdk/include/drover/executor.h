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
    bool confines_cpus;                /* if not, the affinity is all that the site wants */
    bool confines_memory;              /* to `memory_nodes`; likewise */
    /* For all of its processes together; 0 for no limit. */
    int64_t memory_bytes;
    int64_t soft_memory_bytes; /* what is beyond it is reclaimed first */
    int64_t memory_and_swap_bytes;
    int64_t max_processes; /* threads count too */
    double cpu_weight;     /* an ordinary job of one slot has 1 */
    bool freezes;          /* suspension is to send no signal */
    bool spares_strangers; /* signals are only for the shepherd's descendants */
};

/* What a process, or a whole container, is using now. */
struct drover_usage {
    uint32_t size;
    double cpu_seconds; /* of living processes and the children that they have reaped */
    int64_t virtual_bytes;
    int64_t resident_bytes;
    int64_t read_bytes; /* from disks, by the same processes; 0 if that is not known */
    int64_t written_bytes;
};

/* What all that has ever been in a container has used. Each is 0 if it is not known. */
struct drover_totals {
    uint32_t size;
    double cpu_seconds;
    int64_t peak_memory_bytes;   /* as memory limits count it, with cached files */
    int64_t peak_resident_bytes; /* without them */
    int64_t read_bytes;
    int64_t written_bytes;
};

/* Why the kernel has killed a process for want of memory. */
enum drover_memory_kill {
    DROVER_MEMORY_KILL_NONE = 0,
    DROVER_MEMORY_KILL_LIMIT = 1, /* the run's own */
    DROVER_MEMORY_KILL_HOST = 2,
};

/* What an executor can enforce. */
enum drover_ability {
    DROVER_CAN_LIMIT_MEMORY = 1 << 0,
    DROVER_CAN_LIMIT_SWAP = 1 << 1,
    DROVER_CAN_LIMIT_PROCESSES = 1 << 2,
    DROVER_CAN_WEIGH_CPU = 1 << 3,
    DROVER_CAN_CONFINE = 1 << 4,
    DROVER_CAN_DENY_DEVICES = 1 << 5,
    DROVER_CAN_FREEZE = 1 << 6,
    DROVER_CAN_LIMIT_SOFTLY = 1 << 7,
};

struct drover_host_info {
    uint32_t size;
    const char *root; /* the cluster's directory */
    const char *host;
    const char *cgroup_path; /* as in cgroups_params, or NULL */
    bool may_mount;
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

/* A node that runs no daemon. */
struct drover_node_info {
    uint32_t size;
    const char *host;
    const char *const *command; /* the words of its remote_command, if any, ended by NULL */
    bool names_host;            /* they hold the host already */
    const char *program;        /* to run there, with no arguments */
    const char *quoted_program; /* the same, for a remote shell */
};

typedef void drover_add_word(void *words, const char *word);

/* The operations up to `clean_up` are required, except of an executor that has `carry`. */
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

    /*
     * These three run in the process from which shepherds are forked. `open` comes first, and fails
     * if the executor is of no use on this host. Otherwise it sets bits of enum drover_ability, and
     * may say in `err` why others are missing.
     */
    int (*open)(const struct drover_executor_services *services,
                const struct drover_host_info *host, uint32_t *abilities, struct drover_error *err);
    /* Kills and removes what dead shepherds have left. Returns whether it must be called again. */
    bool (*tidy)(void);
    /* Comes after the last shepherd has ended. */
    void (*close)(void);

    /* The shepherd is idle or ending, so whatever was kept for its next run is to go. */
    void (*rest)(void);
    /* As `start`, for a site's method: free of the run's limits, but signalled with the rest. */
    int (*start_beside)(void *container, void (*enter)(void *argument), void *argument, pid_t *pid,
                        struct drover_error *err);
    void (*set_cpu_weight)(void *container, double weight);
    /* Fills in `totals`, which arrives zeroed but for its size. */
    void (*totals)(void *container, struct drover_totals *totals);
    /* Says whether there has been such a kill since it was last asked. */
    enum drover_memory_kill (*memory_kill)(void *container);
    /* A descriptor that becomes readable when `memory_kill` is worth asking; or -1. */
    int (*memory_alarm)(void *container);
    /* Stands in for `close`, in an ending shepherd that has outlived the process it came from. */
    void (*leave)(void);

    /*
     * Makes it a remote_executor, which takes jobs to a node, where another contains them. It adds
     * the words of a command that runs the program there and passes its three streams on unchanged.
     */
    int (*carry)(const struct drover_services *core, const struct drover_node_info *node,
                 drover_add_word *add, void *words, struct drover_error *err);
};

#endif
