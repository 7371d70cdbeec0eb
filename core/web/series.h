/* Each queue's running and waiting tasks over time, in memory. A zeroed one is empty. */
#ifndef DROVER_WEB_SERIES_H
#define DROVER_WEB_SERIES_H

#include "web/census.h"

enum {
    SERIES_SPANS = 4,
    SERIES_POINTS = 300
};

/* From the shortest to the longest, ended by NULL. */
extern const char *const series_span_names[];

/* The readings that fell into one step of a span. */
struct series_step {
    int64_t number; /* of steps since 1970 */
    int64_t readings;
};

struct series {
    struct series_step steps[SERIES_SPANS][SERIES_POINTS]; /* each a ring */
    ARRAY_OF(struct series_track *) tracks;
};

void series_record(struct series *series, int64_t time, const struct tallies *queues);
/* A new reference to the means of each step that has readings, within a span up to `now`. */
json_t *series_describe(const struct series *series, int span, int64_t now);
void series_clear(struct series *series);

#endif
