/* The slots that jobs hold or wait for, in each queue and on each host. */
#ifndef DROVER_CLI_LSF_CENSUS_H
#define DROVER_CLI_LSF_CENSUS_H

#include "cli/lsf/listing.h"

struct slot_counts {
    int64_t pending;
    int64_t running;
    int64_t system_suspended;
    int64_t user_suspended;
};

/* It starts zeroed. */
struct census {
    struct queue_rows instances;
    struct map queues; /* of struct slot_counts, by name */
    struct map hosts;
};

/* The caller clears the census, even after a failure. */
int census_take(struct census *census, const struct lsf_site *site, struct drover_error *err);
/* The counts in one of its maps; zeros for a name that is not there. */
struct slot_counts census_counts(const struct map *map, const char *name);
/* Sets njobs, pend, run, susp, ssusp and ususp. */
void census_put(struct settings *row, struct slot_counts counts);
void census_clear(struct census *census);

#endif
