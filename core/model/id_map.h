/* The value of an RSMAP on one host: "2(mic0:SCCScc mic1:SccSCC)", "100(65000-65099)" or "4". */
#ifndef DROVER_MODEL_ID_MAP_H
#define DROVER_MODEL_ID_MAP_H

#include "base/error.h"
#include "base/map.h"
#include "base/text.h"

enum {
    ID_MAP_MAX_IDS = 10000,
    ID_MAP_MAX_NAME = 64
};

struct mapped_id {
    char *name;
    size_t index;  /* in its map */
    int64_t count; /* how often it is listed, and so how many may share it */
    char *mask;    /* the cores near it, or NULL */
    char *uuid;    /* or NULL */
    struct texts devices;
};

struct id_map {
    size_t resource;
    bool is_sensed; /* and not configured */
    int64_t size;   /* the sum of the counts */
    ARRAY_OF(struct mapped_id *) ids;
    struct map by_name;
    bool has_masks;
    bool has_devices;
};

/* A bare number N stands for the ids 0 to N-1. After success the caller clears the map. */
int id_map_parse(const char *text, struct id_map *map, struct drover_error *err);
void id_map_clear(struct id_map *map);

/* If `text` starts with "=N(...)", the length of that; otherwise 0. */
size_t id_map_span(const char *text);

#endif
