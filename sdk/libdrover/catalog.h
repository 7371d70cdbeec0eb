/* The cluster's configuration, for the few options that need it. It is fetched on first use. */
#ifndef DROVER_LIBDROVER_CATALOG_H
#define DROVER_LIBDROVER_CATALOG_H

#include "model/complexes.h"
#include "model/config.h"

/* Set `root`, which it borrows, and leave the rest zeroed. */
struct catalog {
    const char *root;
    bool is_loaded;
    struct config config;
    struct resources resources;
};

/* Fills in `config` and `resources`, unless that has been done. */
int catalog_load(struct catalog *catalog, struct drover_error *err);
void catalog_clear(struct catalog *catalog);

#endif
