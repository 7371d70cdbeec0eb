#include "base/map.h"

#include "support/chance.h"
#include "support/test.h"

enum {
    KEYS = 300,
    STEPS = 20000,
    STEPS_BETWEEN_AUDITS = 100
};

struct entry {
    int64_t key;
    bool present;
};

static void audit(const struct map *map, const struct entry *entries)
{
    size_t present = 0;
    for (const struct entry *entry = entries; entry < entries + KEYS; entry++) {
        assert_ptr_equal(map_get_id(map, entry->key), entry->present ? entry : NULL);
        present += entry->present;
    }
    assert_int_equal(map->count, present);

    bool seen[KEYS] = { false };
    size_t position = 0;
    for (const struct entry *entry; (entry = map_next(map, &position)); present--) {
        assert_true(entry->present && !seen[entry - entries]);
        seen[entry - entries] = true;
    }
    assert_int_equal(present, 0);
}

TEST(map_agrees_with_a_plain_array)
{
    struct entry entries[KEYS] = { 0 };
    EACH_ROW(entry, entries)
        entry->key = (int64_t)any_bits();
    struct map map = { 0 };
    for (int step = 0; step < STEPS; step++) {
        struct entry *entry = &ANY_OF(entries);
        entry->present = !entry->present && !one_in(4);
        if (entry->present)
            map_put_id(&map, &entry->key, entry);
        else
            map_remove_id(&map, entry->key);
        if (step % STEPS_BETWEEN_AUDITS == 0)
            audit(&map, entries);
    }
    map_clear(&map);
}

TEST(empty_map_holds_nothing)
{
    struct map map = { 0 };
    size_t position = 0;
    map_remove_id(&map, 1);
    assert_null(map_get_text(&map, ""));
    assert_null(map_next(&map, &position));
}

TEST(map_tells_a_key_from_its_prefixes)
{
    char key[] = "ab\0cd";
    struct map map = { 0 };
    for (size_t size = 0; size < sizeof key; size++)
        map_put(&map, key, size, &key[size]);
    for (size_t size = 0; size < sizeof key; size++)
        assert_ptr_equal(map_get(&map, "ab\0cd", size), &key[size]);
    assert_ptr_equal(map_get_text(&map, "ab"), &key[2]);
    map_clear(&map);
}
