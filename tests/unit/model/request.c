#include "model/request.h"

#include <math.h>

#include "support/chance.h"
#include "support/test.h"

static void assert_item_refused(const char *name, const char *value, const char *words)
{
    struct request request = { 0 };
    settings_put(&request.soft, name, value);
    assert_refused(request_normalise(&request, &builtin_resources, &test_error), words);
    record_clear(&request_schema, &request);
}

static void assert_slots(const char *text, int64_t min, int64_t max)
{
    struct request request = { 0 };
    assert_succeeds(request_parse_slots(&request, text, &test_error));
    assert_int_equal(request.min_slots, min);
    assert_int_equal(request.max_slots, max);
}

TEST(normalising_gives_full_names_once_and_times_in_seconds)
{
    struct request request = { 0 };
    settings_put(&request.hard, "mf", "1G");
    settings_put(&request.hard, "H_RT", "1:30:00");
    settings_put(&request.hard, "mem_free", "2G");
    settings_put(&request.soft, "a", "lx-*");
    for (int time = 0; time < 2; time++) {
        assert_succeeds(request_normalise(&request, &builtin_resources, &test_error));
        assert_text(freed_later(request_format(&request)),
                    "-l mem_free=2G,h_rt=5400 -soft -l arch=lx-*");
    }
    assert_true(request_limit(&request, RESOURCE_H_RT) == 5400);
    assert_true(isinf(request_limit(&request, RESOURCE_H_VMEM)));
    record_clear(&request_schema, &request);
}

TEST(wrong_resources_are_refused_by_name)
{
    assert_item_refused("gpus", "1", "unknown resource \"gpus\"");
    assert_item_refused("slots", "2", "use -pe");
    assert_item_refused("load_avg", "1", "\"load_avg\" cannot be requested");
    assert_item_refused("h_vmem", NULL, "\"h_vmem\" needs a value");
    assert_item_refused("h_vmem", "lots", "h_vmem: \"lots\" is not a size");
    assert_item_refused("h", "(a", "is missing");
}

TEST(only_a_parallel_request_has_slots)
{
    struct request request = { .min_slots = 4, .max_slots = 8 };
    assert_succeeds(request_normalise(&request, &builtin_resources, &test_error));
    assert_int_equal(request.max_slots, 0);
    assert_int_equal(request_slots(&request), 1);
    request.pe = xstrdup("smp");
    assert_refused(request_normalise(&request, &builtin_resources, &test_error), "slots");
    record_clear(&request_schema, &request);
}

TEST(a_request_names_only_so_many_things)
{
    struct request request = { 0 };
    for (int i = 0; i < REQUEST_MAX_ITEMS; i++)
        texts_add(&request.hard_queues, "all.q");
    assert_succeeds(request_normalise(&request, &builtin_resources, &test_error));
    texts_add(&request.soft_queues, "all.q");
    assert_refused(request_normalise(&request, &builtin_resources, &test_error), "at most");
    record_clear(&request_schema, &request);
}

TEST(slot_ranges_may_be_open_at_one_end)
{
    static const char *const wrong[] = { "", "-", "0", "8-2", "1-2-3", "four", "10000000" };
    assert_slots("4", 4, 4);
    assert_slots("2-8", 2, 8);
    assert_slots("-8", 1, 8);
    assert_slots("2-", 2, SLOTS_MAX);
    struct request request = { 0 };
    EACH_ROW(text, wrong)
        assert_refused(request_parse_slots(&request, *text, &test_error), "number of slots");
}

TEST(a_list_of_slot_counts_allows_just_those_that_it_names)
{
    enum {
        ROUNDS = 300,
        MOST = 30,
        RANGES = 5
    };
    for (int round = 0; round < ROUNDS; round++) {
        bool is_named[MOST + 1] = { false };
        struct buffer text = { 0 };
        for (int i = 0; i < RANGES; i++) {
            int first = (int)any_between(1, MOST);
            int last = one_in(2) ? first : (int)any_between(first, MOST);
            buffer_printf(&text, "%s%d-%d", i ? "," : "", first, last);
            while (first <= last)
                is_named[first++] = true;
        }
        struct request request = { .pe = xstrdup("smp") };
        assert_succeeds(request_parse_slots(&request, text.data, &test_error));
        assert_succeeds(
            request_parse_slots(&request, request_format_slots(&request).text, &test_error));
        assert_succeeds(request_normalise(&request, &builtin_resources, &test_error));
        int64_t highest = 0;
        for (int64_t slots = request.min_slots; slots <= request.max_slots; slots++) {
            highest = is_named[slots] ? slots : highest;
            assert_int_equal(request_round_slots(&request, slots), highest);
        }
        assert_int_equal(highest, request.max_slots);
        record_clear(&request_schema, &request);
        buffer_clear(&text);
    }
}

TEST(a_verifiers_new_bounds_outdate_the_gaps_that_they_touch)
{
    struct request request = { .pe = xstrdup("smp") };
    assert_succeeds(request_parse_slots(&request, "1,4,8,16", &test_error));
    request.min_slots = 3;
    request.max_slots = 12;
    assert_succeeds(request_normalise(&request, &builtin_resources, &test_error));
    assert_text(request_format_slots(&request).text, "3-4,8-12");
    record_clear(&request_schema, &request);
}
