/* LSF's resource requirements, the strings of -R. */
#ifndef DROVER_CLI_LSF_REQUIREMENTS_H
#define DROVER_CLI_LSF_REQUIREMENTS_H

#include "cli/lsf/site.h"

/* What an amount is counted for. */
enum scope {
    SCOPE_USUAL,
    SCOPE_JOB,
    SCOPE_HOST,
    SCOPE_TASK
};

struct reserve {
    const struct resource *resource;
    double amount;
    enum scope scope;
};

struct reserves {
    ARRAY_MEMBERS(struct reserve);
};

/* What some strings add up to. It starts zeroed. */
struct requirements {
    struct texts select; /* formulas */
    struct texts order;  /* formulas, of which the lowest is best */
    struct reserves reserves;
    struct settings licenses; /* as items of -l */
    bool on_one_host;
    int64_t slots_per_host; /* ptile; or 0 */
    int64_t cores_per_task; /* or 0 */
};

/* Adds a string. Selections add up; of the rest, what comes later counts. */
int requirements_add(struct requirements *requirements, const struct lsf_site *site,
                     const char *text, struct drover_error *err);
void requirements_clear(struct requirements *requirements);

/* Reads "4000", which counts in `unit` bytes, or "4GB". */
int lsf_parse_size(const char *text, int64_t unit, double *bytes, struct drover_error *err);

/* The resource that a name stands for, also if it is LSF's; or NULL. */
const struct resource *lsf_find_resource(const struct lsf_site *site, const char *name);
/* Appends the NAME=VALUE items of a section, in which blanks do not count. */
int requirements_split(const char *text, struct settings *pairs, struct drover_error *err);

#endif
