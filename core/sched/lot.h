/*
 * A lot: the ids and cores that a job would get on one host. They are chosen together,
 * because the ids' topology masks decide which cores will do.
 */
#ifndef DROVER_SCHED_LOT_H
#define DROVER_SCHED_LOT_H

#include "sched/need.h"
#include "sched/vacancy.h"

/* A job's part on one host. */
struct stay {
    const struct host *host;
    int64_t slots;
    bool is_first; /* the script runs there, so what is consumed once for the job is drawn there */
    struct stretch stretch;
};

/* Ids from one map. */
struct pick {
    const struct id_map *map;
    int64_t wanted;
    int64_t *left;          /* as from vacancy_count_ids, less those that are chosen */
    struct integers chosen; /* indexes into the map */
};

enum shortage {
    SHORT_OF_NOTHING,
    SHORT_OF_LAYOUT, /* no sensor has reported it */
    SHORT_OF_IDS,
    SHORT_OF_NEAR_CORES, /* the masks leave none at all */
    SHORT_OF_CORES,
    SHORT_OF_MEMORY,
};

struct lot {
    const struct need *need;
    const struct stay *stay;
    struct vacancy vacancy;
    ARRAY_OF(struct pick) picks;
    struct integers cores;
    bool *near;    /* a flag for each core that the masks allow; NULL if there are no masks */
    double memory; /* the bytes that -mbind places */
    enum shortage shortage;
    size_t tries_left;
};

/* Chooses, or sets `shortage`. It borrows the need and the stay. The caller clears it. */
struct lot lot_choose(const struct need *need, const struct stay *stay, enum rivals rivals);
void lot_clear(struct lot *lot);

/* How many ids a claim takes for a stay. */
int64_t stay_draw(const struct stay *stay, const struct claim *claim);
/* Chooses what a pick wants, starting with ids that have this mask. False if too few are left. */
bool pick_ids(struct pick *pick, const char *mask);

#endif
