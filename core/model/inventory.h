/* What a host has that is given out piece by piece, and who has which piece when. */
#ifndef DROVER_MODEL_INVENTORY_H
#define DROVER_MODEL_INVENTORY_H

#include "model/assignment.h"
#include "model/id_map.h"
#include "model/layout.h"

struct host;

/* The time for which a run or a booking has an assignment. */
struct tenure {
    const struct assignment *assignment;
    int64_t start; /* of a booking */
    int64_t end;   /* as expected */
    bool is_booking;
};

/* Tenures name what they hold, and so stay true while the rest is unknown or changes. */
struct inventory {
    struct layout layout;
    ARRAY_OF(struct id_map) maps;
    bool has_devices;
    /*
     * The host's last supplies are for RSMAPs that a sensor may report. They are there from the
     * start so that runs are counted, and are infinite while nothing is reported.
     */
    size_t spare_supplies;
    char *reported; /* the load values that it was read from, to tell when they change */
    ARRAY_OF(struct tenure) tenures;
};

/* Reads a host's checked complex_values. Its other supplies are complete. */
void inventory_init(struct host *host, const char *complex_values);
/* Adds the spare supplies, once the inventory of the cluster as a whole is there. */
void inventory_await_sensors(struct host *host);
void inventory_clear(struct inventory *inventory);

/* The ids of the resource with that index, or NULL. */
const struct id_map *inventory_find_map(const struct inventory *inventory, size_t resource);

/* Whether a load value of this name is for the inventory, and not that of a resource. */
bool inventory_takes(const char *name);
/* Follows the host's last report, and says if it changed anything. `faults` may be NULL. */
bool inventory_read_report(struct host *host, struct texts *faults);

#endif
