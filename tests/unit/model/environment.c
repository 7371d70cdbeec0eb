#include "model/environment.h"

#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 300,
    MOST_VARIABLES = 8,
    LONGEST_VALUE = 20
};

/* Some are prefixes of others. */
static const char *const names[] = { "A", "AB", "ABC", "B", "PATH", "BASH_FUNC_f%%" };

static void set_some(struct texts *environment, struct texts *entries)
{
    for (size_t left = any_below(MOST_VARIABLES); left > 0; left--) {
        const char *name = ANY_OF(names);
        const char *value = freed_later(any_text(LONGEST_VALUE));
        environment_set(environment, name, value);
        assert_text(environment_get(environment, name), value);
        texts_adopt(entries, environment_entry(name, value));
    }
}

static void assert_same(const struct texts *actual, const struct texts *expected)
{
    REQUIRE(actual->count == expected->count, "%zu variables, not %zu", actual->count,
            expected->count);
    for (size_t i = 0; i < expected->count; i++)
        assert_text(actual->items[i], expected->items[i]);
}

TEST(merging_is_setting_each_variable_in_turn)
{
    struct texts merged = { 0 };
    struct texts expected = { 0 };
    for (int round = 0; round < ROUNDS; round++) {
        struct texts additions = { 0 };
        set_some(&expected, &additions);
        environment_merge(&merged, &additions);
        assert_same(&merged, &expected);
        texts_clear(&additions);
    }
    texts_clear(&merged);
    texts_clear(&expected);
}

TEST(packed_environments_unpack_unchanged)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct texts original = { 0 };
        struct texts unpacked = { 0 };
        for (size_t left = any_below(MOST_VARIABLES); left > 0; left--)
            texts_adopt(&original,
                        environment_entry(ANY_OF(names), freed_later(any_text(LONGEST_VALUE))));
        struct bytes packed = environment_pack(&original);
        environment_unpack(&unpacked, &packed);
        assert_same(&unpacked, &original);
        bytes_clear(&packed);
        texts_clear(&original);
        texts_clear(&unpacked);
    }
}

TEST(unpacking_skips_what_is_no_variable_and_needs_no_last_nul)
{
    char data[] = { 'j', 'u', 'n', 'k', '\0', '\0', 'A', '=', '1' };
    struct texts environment = { 0 };
    environment_unpack(&environment, &(struct bytes){ data, sizeof data });
    assert_text(freed_later(texts_join(&environment, " ")), "A=1");
    texts_clear(&environment);
}

TEST(removing_a_variable_spares_longer_names)
{
    struct texts environment = { 0 };
    texts_split(&environment, "AB=1 A=2", " ");
    environment_set(&environment, "A", NULL);
    assert_null(environment_get(&environment, "A"));
    assert_text(environment_get(&environment, "AB"), "1");
    texts_clear(&environment);
}
