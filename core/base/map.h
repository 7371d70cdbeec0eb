/*
 * A hash table from bytes to pointers. A zeroed one is empty. It owns neither keys nor values: a
 * key usually lies inside its value, and must stay put while it is in the table.
 */
#ifndef DROVER_BASE_MAP_H
#define DROVER_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

struct map {
    struct map_slot *slots;
    size_t capacity;
    size_t count;
};

/* The value, or NULL. */
void *map_get(const struct map *map, const void *key, size_t size);
/* Adds a key that is not in the table yet. `value` is not NULL. */
void map_put(struct map *map, const void *key, size_t size, void *value);
/* Removes a key, if it is there. */
void map_remove(struct map *map, const void *key, size_t size);

/* The same, for keys that are strings and integers. */
void *map_get_text(const struct map *map, const char *key);
void map_put_text(struct map *map, const char *key, void *value);
void *map_get_id(const struct map *map, int64_t key);
void map_put_id(struct map *map, const int64_t *key, void *value);
void map_remove_id(struct map *map, int64_t key);

/* Gives each value in turn, then NULL. `*position` starts at 0. The table must not change. */
void *map_next(const struct map *map, size_t *position);
/* Frees the table, but no value. */
void map_clear(struct map *map);
/* The same, after passing each value to free. */
void map_clear_and_free(struct map *map);

/* The hash by which a map files a key. */
uint32_t map_hash(const void *key, size_t size);

#endif
