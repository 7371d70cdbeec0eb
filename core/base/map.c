/* Open addressing with linear probing. Removal shifts entries back, so there are no tombstones. */
#include "base/map.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The golden ratio's bits, which multiplying spreads well. */
#define SPREADER UINT64_C(0x9e3779b97f4a7c15)

enum {
    FIRST_CAPACITY = 8
};

struct map_slot {
    const void *key;
    void *value; /* NULL in a free slot */
    uint32_t size;
    uint32_t hash;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * SPREADER;
    return hash ^ hash >> 32;
}

uint32_t map_hash(const void *key, size_t size)
{
    const unsigned char *bytes = key;
    uint64_t hash = size;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *bytes++;
    return (uint32_t)mix(mix(hash, word), 0);
}

/* The slot that holds the key, or else the free one where it belongs. */
static struct map_slot *find(const struct map *map, const void *key, size_t size, uint32_t hash)
{
    size_t mask = map->capacity - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        struct map_slot *slot = &map->slots[i];
        if (!slot->value)
            return slot;
        if (slot->hash == hash && slot->size == size && memcmp(slot->key, key, size) == 0)
            return slot;
    }
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->slots = xalloc(map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        const struct map_slot *slot = &old.slots[i];
        if (slot->value)
            *find(map, slot->key, slot->size, slot->hash) = *slot;
    }
    free(old.slots);
}

void *map_get(const struct map *map, const void *key, size_t size)
{
    return map->count ? find(map, key, size, map_hash(key, size))->value : NULL;
}

void map_put(struct map *map, const void *key, size_t size, void *value)
{
    if (4 * (map->count + 1) > 3 * map->capacity)
        grow(map);
    uint32_t hash = map_hash(key, size);
    *find(map, key, size, hash) =
        (struct map_slot){ .key = key, .value = value, .size = (uint32_t)size, .hash = hash };
    map->count++;
}

void map_remove(struct map *map, const void *key, size_t size)
{
    if (map->count == 0)
        return;
    struct map_slot *slot = find(map, key, size, map_hash(key, size));
    if (!slot->value)
        return;
    size_t mask = map->capacity - 1;
    size_t gap = (size_t)(slot - map->slots);
    for (size_t i = (gap + 1) & mask; map->slots[i].value; i = (i + 1) & mask) {
        bool probed_past_gap = ((i - map->slots[i].hash) & mask) >= ((i - gap) & mask);
        if (probed_past_gap) {
            map->slots[gap] = map->slots[i];
            gap = i;
        }
    }
    map->slots[gap].value = NULL;
    map->count--;
}

void *map_get_text(const struct map *map, const char *key)
{
    return map_get(map, key, strlen(key));
}

void map_put_text(struct map *map, const char *key, void *value)
{
    map_put(map, key, strlen(key), value);
}

void *map_get_id(const struct map *map, int64_t key)
{
    return map_get(map, &key, sizeof key);
}

void map_put_id(struct map *map, const int64_t *key, void *value)
{
    map_put(map, key, sizeof *key, value);
}

void map_remove_id(struct map *map, int64_t key)
{
    map_remove(map, &key, sizeof key);
}

void *map_next(const struct map *map, size_t *position)
{
    while (*position < map->capacity) {
        void *value = map->slots[(*position)++].value;
        if (value)
            return value;
    }
    return NULL;
}

void map_clear(struct map *map)
{
    free(map->slots);
    *map = (struct map){ 0 };
}

void map_clear_and_free(struct map *map)
{
    size_t position = 0;
    for (void *value; (value = map_next(map, &position));)
        free(value);
    map_clear(map);
}
