/* The cluster's lsf_params: what a site has tuned in LSF, under LSF's own names. */
#ifndef DROVER_MODEL_LSF_PARAMS_H
#define DROVER_MODEL_LSF_PARAMS_H

#include "base/units.h"
#include "model/setting.h"

struct lsf_params {
    int64_t limit_unit; /* the bytes that a bare number stands for in -M and its kin */
    int64_t usage_unit; /* the same in -R */
    bool parses_script; /* a script that is named on the command line has its #BSUB lines read */
    bool reserves_per_task;
    bool forwards_refused;
    int64_t clean_seconds; /* how long bjobs -a lists a finished job */
    int64_t old_cluster_seconds;
    struct label default_queue; /* empty if none is set */
};

/* Reads the setting. What it leaves out gets its default. */
int lsf_params_parse(const char *value, struct lsf_params *params, struct drover_error *err);
/* Sets one parameter. */
int lsf_params_set(struct lsf_params *params, const char *name, const char *value,
                   struct drover_error *err);
/* The `check` of the attribute. */
int check_lsf_params(const char *value, struct drover_error *err);

/* The bytes in "KB", "m" or "GiB", which all count in 1024s; 0 for any other word. */
int64_t binary_unit(const char *word);

#endif
