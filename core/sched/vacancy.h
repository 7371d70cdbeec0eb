/* Which of a host's cores, NUMA memory and ids nobody has during a stretch of time. */
#ifndef DROVER_SCHED_VACANCY_H
#define DROVER_SCHED_VACANCY_H

#include "sched/timeline.h"

/* Whose tenures count. */
enum rivals {
    RIVALS_NONE,
    RIVALS_RUNNING,
    RIVALS_ALL, /* bookings too */
};

struct vacancy {
    const struct layout *layout;
    bool *cores;    /* whether each of the layout's can be had */
    double *memory; /* the bytes that each of its nodes has left */
};

/* The caller clears it. */
struct vacancy vacancy_create(const struct host *host, const struct stretch *stretch,
                              enum rivals rivals);
void vacancy_clear(struct vacancy *vacancy);

/*
 * How many more times each id of one of the host's maps can be given. Bookings play no part: their
 * number is kept on the supply, and they get whichever ids are left. The caller frees the result.
 */
int64_t *vacancy_count_ids(const struct host *host, const struct id_map *map,
                           const struct stretch *stretch, enum rivals rivals) NEVER_NULL;

#endif
