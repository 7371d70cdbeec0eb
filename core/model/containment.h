/* How runs are contained: the settings cgroups_params and KEEP_ACTIVE, and what a run is told. */
#ifndef DROVER_MODEL_CONTAINMENT_H
#define DROVER_MODEL_CONTAINMENT_H

#include "base/error.h"
#include "base/record.h"

struct cgroups_params {
    char *cgroup_path; /* NULL if it is not given */
    bool cpuset;
    bool mount;
    bool freezer;
    bool freeze_pe_tasks;
    bool killing;
    bool forced_numa;
    bool h_vmem_limit;
    bool m_mem_free_hard;
    bool m_mem_free_soft;
    double min_memory_limit;
    int64_t max_processes; /* for each slot; 0 for no limit */
};

/* For one run on one host. The members are as in struct drover_run_info. */
struct containment {
    char *memory_name; /* the request that the first two come from, or NULL */
    int64_t memory_bytes;
    int64_t soft_memory_bytes;
    int64_t memory_and_swap_bytes; /* it stands in for h_vmem's limit on address space */
    int64_t max_processes;
    bool confines_cpus;
    bool confines_memory;
    bool freezes;
    bool spares_strangers;
};

/* Which runs' files are kept. */
enum keeping {
    KEEP_NONE,
    KEEP_FAILED,
    KEEP_ALL
};

extern const struct schema containment_schema;

/* What `text` leaves out gets its default. The caller clears `params`, even after a failure. */
int cgroups_params_parse(const char *text, struct cgroups_params *params, struct drover_error *err);
void cgroups_params_clear(struct cgroups_params *params);
/* Reads KEEP_ACTIVE from execd_params. */
int keeping_parse(const char *execd_params, enum keeping *keeping, struct drover_error *err);

/* The `check` of attributes. */
int check_cgroups_params(const char *value, struct drover_error *err);
int check_execd_params(const char *value, struct drover_error *err);
int check_executors(const char *value, struct drover_error *err);

#endif
