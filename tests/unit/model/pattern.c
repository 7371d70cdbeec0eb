#include "model/pattern.h"

#include <string.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 3000,
    DEEPEST = 5
};

/* From the loosest to the tightest. */
enum operation {
    EITHER,
    BOTH,
    NOT,
    WORD
};

/* Each word says which of the subjects it matches, so the expected answer needs no matcher. */
static const char *const subjects[] = { "gpu-4", "gpu-50", "cpu" };
static const struct word {
    const char *text;
    bool matches[LENGTH_OF(subjects)];
} words[] = {
    { "*", { true, true, true } },       { "gpu-*", { true, true, false } },
    { "gpu-?", { true, false, false } }, { "gpu-[5-9]0", { false, true, false } },
    { "cpu", { false, false, true } },   { "gpu", { false, false, false } },
};

/* Writes an expression with no more parentheses than it needs, mostly, and returns its value. */
static bool add_expression(struct buffer *out, size_t subject, int depth, enum operation outer)
{
    enum operation operation = depth == DEEPEST ? WORD : (enum operation)any_between(EITHER, WORD);
    bool enclosed = operation < outer || one_in(8);
    buffer_add_text(out, one_in(4) ? " " : "");
    buffer_add_text(out, enclosed ? "(" : "");
    bool value;
    if (operation == WORD) {
        const struct word *word = &ANY_OF(words);
        buffer_add_text(out, word->text);
        value = word->matches[subject];
    } else if (operation == NOT) {
        buffer_add_char(out, '!');
        value = !add_expression(out, subject, depth + 1, NOT);
    } else {
        bool left = add_expression(out, subject, depth + 1, operation);
        buffer_add_char(out, operation == BOTH ? '&' : '|');
        bool right = add_expression(out, subject, depth + 1, operation);
        value = operation == BOTH ? left && right : left || right;
    }
    buffer_add_text(out, enclosed ? ")" : "");
    buffer_add_text(out, one_in(4) ? " " : "");
    return value;
}

static const char *nested(size_t depth)
{
    char *pattern = freed_later(xalloc(2 * depth + 2));
    memset(pattern, '(', depth);
    pattern[depth] = 'a';
    memset(pattern + depth + 1, ')', depth);
    return pattern;
}

TEST(patterns_have_the_value_of_the_tree_they_were_written_from)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct buffer pattern = { 0 };
        size_t subject = any_below(LENGTH_OF(subjects));
        bool expected = add_expression(&pattern, subject, 0, EITHER);
        assert_succeeds(pattern_check(pattern.data, &test_error));
        REQUIRE(pattern_matches(pattern.data, subjects[subject], MATCH_CASE) == expected,
                "\"%s\" on \"%s\" is not %d", pattern.data, subjects[subject], expected);
        buffer_clear(&pattern);
    }
}

TEST(malformed_patterns_are_refused_and_match_nothing)
{
    static const char *const patterns[] = { "",   "!",  "a|",   "|a",   "a&&a", "(a",
                                            "a)", "()", "(a)a", "a(a)", "!(b" };
    EACH_ROW(pattern, patterns) {
        assert_refused(pattern_check(*pattern, &test_error), *pattern);
        assert_false(pattern_matches(*pattern, "a", MATCH_CASE));
    }
}

TEST(patterns_nest_up_to_a_limit)
{
    assert_true(pattern_matches(nested(PATTERN_MAX_DEPTH), "a", MATCH_CASE));
    assert_refused(pattern_check(nested(PATTERN_MAX_DEPTH + 1), &test_error), "32 deep");
    assert_refused(pattern_check(nested(PATTERN_MAX_LENGTH), &test_error), "longer than the limit");
    assert_false(pattern_matches(nested(1000000), "a", MATCH_CASE));
}

TEST(instances_ignore_letter_case_only_in_the_host)
{
    assert_true(pattern_matches_instance("all.q", "all.q", "node1"));
    assert_true(pattern_matches_instance("*.q@NODE?", "all.q", "node1"));
    assert_true(pattern_matches_instance("@node1", "all.q", "node1"));
    assert_false(pattern_matches_instance("ALL.Q@node1", "all.q", "node1"));
    assert_false(pattern_matches_instance("all.q@!node1", "all.q", "node1"));
}
