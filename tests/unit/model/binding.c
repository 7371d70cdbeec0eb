/* The syntax of -binding, -mbind and RSMAP values. */
#include "model/binding.h"

#include "model/config_value.h"
#include "model/id_map.h"
#include "model/layout.h"
#include "support/chance.h"
#include "support/test.h"

TEST(a_binding_has_one_spelling)
{
    static const char *const spellings[][2] = {
        { "linear:2", "set linear:2" },
        { "  ENV\tLinear:2:1,0 ", "env linear:2:1,0" },
        { "linear", "set linear_per_task:1" },
        { "pe linear:slots", "pe linear_per_task:1" },
        { "striding:2:4", "set striding:2:4" },
        { "set striding:2:4:0,1", "set striding:2:4:0,1" },
        { "explicit:1,0:0,03", "set explicit:1,0:0,3" },
        { "none", NULL },
    };
    EACH_ROW(row, spellings) {
        char *stored = NULL;
        assert_succeeds(core_binding_store(&stored, (*row)[0], &test_error));
        assert_text(freed_later(stored), (*row)[1]);
    }
}

TEST(a_wrong_binding_is_refused_with_the_remedy)
{
    static const char *const mistakes[][2] = {
        { "", "write set, env, pe" },
        { "sett linear:1", "write set, env, pe" },
        { "balance_sockets:2", "write linear:N" },
        { "striding:2", "striding:N:STEP" },
        { "linear:1:0,0:0,1", "write linear:N" },
        { "explicit", "explicit:SOCKET,CORE" },
        { "linear:0", "the number of cores" },
        { "linear:8193", "the number of cores" },
        { "striding:2:0", "the step" },
        { "explicit:0", "is not SOCKET,CORE" },
        { "explicit:0,1:0,1", "core 0,1 is named twice" },
    };
    struct core_binding binding;
    EACH_ROW(row, mistakes)
        assert_refused(core_binding_parse((*row)[0], &binding, &test_error), (*row)[1]);
}

TEST(ids_are_listed_counted_or_given_as_ranges)
{
    static const char *const maps[][2] = {
        { "2(a b)", "a b" },
        { "2 ( a,  b )", "a b" },
        { "3", "0 1 2" },
        { "4(7-9 x-1)", "7 8 9 x-1" },
        { "3(008-010)", "008 009 010" },
        { "3(a b a)", "a a b" },
        { "0()", "" },
        { "2(a[device=/dev/a, uuid=GPU-1]:SCc b:ScC[DEVICE=/dev/b])", "a b" },
    };
    EACH_ROW(row, maps) {
        struct id_map map;
        struct texts names = { 0 };
        assert_succeeds(id_map_parse((*row)[0], &map, &test_error));
        ARRAY_EACH(id, &map.ids)
            for (int64_t i = 0; i < (*id)->count; i++)
                texts_add(&names, (*id)->name);
        assert_text(freed_later(texts_join(&names, " ")), (*row)[1]);
        assert_int_equal(map.size, names.count);
        texts_clear(&names);
        id_map_clear(&map);
    }
}

TEST(a_wrong_list_of_ids_is_refused_with_the_remedy)
{
    static const char *const mistakes[][2] = {
        { "(a b)", "starts with the number" },
        { "2 a b", "in parentheses" },
        { "2(a b", "must end with" },
        { "1(a) b", "must end with" },
        { "3(a b)", "the number is 3, but the list has 2" },
        { "1(a$b)", "is no id" },
        { "1(a:CC)", "no topology mask" },
        { "1(a:Scc)", "allows no core" },
        { "1(a[memory=80G])", "no property \"memory\"" },
        { "1(a[device=a)", "has no \"]\"" },
        { "1(a[device=a])", "absolute path" },
        { "2(a:SCc a:ScC)", "another mask" },
        { "2(9-8)", "range \"9-8\"" },
        { "1(0-2000000000)", "at most 10000" },
    };
    struct id_map map;
    EACH_ROW(row, mistakes)
        assert_refused(id_map_parse((*row)[0], &map, &test_error), (*row)[1]);
}

TEST(a_list_of_values_keeps_ids_together_and_splits_other_parentheses_as_ever)
{
    struct texts items = { 0 };
    value_items("g=2(a[device=/a,uuid=b] c[device=/c]) tag=a(,n=2(,m=Xeon(R) Gold", &items);
    assert_text(freed_later(texts_join(&items, "|")),
                "g=2(a[device=/a,uuid=b] c[device=/c])|tag=a(|n=2(|m=Xeon(R) Gold");
    texts_clear(&items);
}

/* Text that comes close enough to each syntax to get deep into it. */
static const char *any_jumble(void)
{
    static const char *const pieces[] = { "1",       "2",         "0",         "(",        ")",
                                          "[",       "]",         ":",         ",",        " ",
                                          "-",       "SC",        "a",         "device=/", "uuid",
                                          "linear:", "striding:", "explicit:", "pe " };
    enum {
        MOST_PIECES = 10
    };
    struct buffer text = { 0 };
    for (size_t left = any_below(MOST_PIECES); left > 0; left--)
        buffer_add_text(&text, ANY_OF(pieces));
    return freed_later(buffer_take_text(&text));
}

TEST(any_text_is_read_or_refused_and_a_stored_binding_stays_as_it_is)
{
    enum {
        ROUNDS = 20000
    };
    for (int round = 0; round < ROUNDS; round++) {
        const char *text = any_jumble();
        char *once = NULL;
        char *twice = NULL;
        if (core_binding_store(&once, text, &test_error) == 0)
            assert_succeeds(core_binding_store(&twice, once, &test_error));
        assert_text(freed_later(twice), freed_later(once));
        struct id_map map;
        if (id_map_parse(freed_later(xformat("2(%s)", text)), &map, &test_error) == 0)
            assert_int_equal(map.size, 2);
        id_map_clear(&map);
        struct layout layout;
        if (layout_parse("0:1 1:1", text, &layout, &test_error) == 0)
            assert_int_equal(layout.nodes.count, 2);
        layout_clear(&layout);
    }
}
