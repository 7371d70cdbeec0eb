#include "base/units.h"

#include <math.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 1000,
    LONGEST_SECONDS = 100000000
};

typedef int parser(const char *text, double *value, struct drover_error *err);

static void assert_reads(parser *parse, const char *text, double expected)
{
    double value = NAN;
    assert_succeeds(parse(text, &value, &test_error));
    REQUIRE(value == expected, "\"%s\" gave %f, not %f", text, value, expected);
}

static void assert_rejects(parser *parse, const char *text)
{
    double value = NAN;
    REQUIRE(parse(text, &value, &test_error) == -1, "\"%s\" was taken for %f", text, value);
    assert_int_equal(test_error.code, DROVER_ERROR_INVALID);
    assert_contains(test_error.message, label_format("\"%s\"", text).text);
}

TEST(sizes_count_in_1024s_for_capitals_and_in_1000s_otherwise)
{
    assert_reads(parse_memory, "0", 0);
    assert_reads(parse_memory, "512", 512);
    assert_reads(parse_memory, "512B", 512);
    assert_reads(parse_memory, "1K", 1024);
    assert_reads(parse_memory, "1k", 1e3);
    assert_reads(parse_memory, ".5M", 524288);
    assert_reads(parse_memory, "2m", 2e6);
    assert_reads(parse_memory, "1.5G", 1610612736);
    assert_reads(parse_memory, "4GB", 4294967296);
    assert_reads(parse_memory, "4gb", 4e9);
    assert_reads(parse_memory, "4gib", 4294967296);
    assert_reads(parse_memory, "1T", 1099511627776);
    assert_reads(parse_memory, "Infinity", INFINITY);
}

TEST(malformed_sizes_are_refused)
{
    static const char *const texts[] = { "",     "G",     ".",    "-1G", "1X",  "1GG",     "1 G",
                                         "1,5G", "1.2.3", "0x10", "1e3", "nan", "9999999T" };
    EACH_ROW(text, texts)
        assert_rejects(parse_memory, *text);
}

TEST(durations_are_seconds_or_three_parts)
{
    assert_reads(parse_duration, "90", 90);
    assert_reads(parse_duration, "0.5", 0.5);
    assert_reads(parse_duration, "01:02:03", 3723);
    assert_reads(parse_duration, "0:90:0", 5400);
    assert_reads(parse_duration, "08:09:00", 29340);
    assert_reads(parse_duration, "1::", 3600);
    assert_reads(parse_duration, "::5", 5);
    assert_reads(parse_duration, "INFINITY", INFINITY);
}

TEST(malformed_durations_are_refused)
{
    static const char *const texts[] = { "",   "::",    "1:30",       "1:2:3:4",      "-5",
                                         "1h", "1:x:0", "1-00:00:00", "9999999999999" };
    EACH_ROW(text, texts)
        assert_rejects(parse_duration, *text);
}

TEST(formatted_durations_read_back)
{
    assert_text(format_duration(5400).text, "01:30:00");
    assert_text(format_duration(INFINITY).text, "infinity");
    for (int round = 0; round < ROUNDS; round++) {
        double seconds = (double)any_below(LONGEST_SECONDS);
        assert_reads(parse_duration, format_duration(seconds).text, seconds);
    }
}

TEST(sizes_are_shown_in_the_largest_unit)
{
    assert_text(format_memory(1023, 0).text, "1023");
    assert_text(format_memory(1024, 1).text, "1.0K");
    assert_text(format_memory(23.5 * GIB, 3).text, "23.500G");
    assert_text(format_memory(2048.0 * KIB * GIB, 0).text, "2048T");
    assert_text(format_memory(INFINITY, 1).text, "infinity");
}

TEST(reals_are_plain_decimals)
{
    static const char *const wrong[] = { "", "-", "--1", "1e5", "inf", "1.5x" };
    assert_reads(parse_real, "-2.25", -2.25);
    assert_reads(parse_real, "+7", 7);
    EACH_ROW(text, wrong)
        assert_rejects(parse_real, *text);
}

TEST(integers_keep_to_their_bounds)
{
    static const char *const wrong[] = { "", "-6", "11", "1.0", "0x1", "3 " };
    int64_t value = 0;
    assert_succeeds(parse_integer("-5", -5, 10, &value, &test_error));
    assert_int_equal(value, -5);
    assert_succeeds(parse_integer("010", -5, 10, &value, &test_error));
    assert_int_equal(value, 10);
    EACH_ROW(text, wrong)
        assert_refused(parse_integer(*text, -5, 10, &value, &test_error), "from -5 to 10");
    assert_refused(parse_integer("9223372036854775808", 0, INT64_MAX, &value, &test_error),
                   "whole number");
}

TEST(truth_values_take_any_letter_case)
{
    static const char *const pairs[][2] = {
        { "n", "Y" }, { "No", "yes" }, { "FALSE", "True" }, { "0", "1" }
    };
    static const char *const wrong[] = { "", "2", "ye", "nope" };
    bool value = true;
    EACH_ROW(pair, pairs) {
        assert_succeeds(parse_boolean((*pair)[0], &value, &test_error));
        assert_false(value);
        assert_succeeds(parse_boolean((*pair)[1], &value, &test_error));
        assert_true(value);
    }
    EACH_ROW(text, wrong)
        assert_refused(parse_boolean(*text, &value, &test_error), "neither yes nor no");
}
