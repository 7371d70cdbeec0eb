#include "libdrover/words.h"

#include "base/saved_text.h"
#include "support/test.h"

static void assert_normalised(const char *data, size_t size, const char *expected,
                              size_t expected_size)
{
    struct buffer text = { 0 };
    buffer_add(&text, data, size);
    assert_succeeds(saved_text_normalise(&text, "job.sh", &test_error));
    assert_int_equal(text.size, expected_size);
    assert_memory_equal(text.data, expected, expected_size + 1);
    buffer_clear(&text);
}

static void assert_utf16(const char *data, size_t size)
{
    struct buffer text = { 0 };
    buffer_add(&text, data, size);
    assert_refused(saved_text_normalise(&text, "job.sh", &test_error), "job.sh is saved as UTF-16");
    buffer_clear(&text);
}

/* The words without their quotes and with "|" between them; NULL if the line is refused. */
static const char *words_of(const char *line)
{
    struct texts words = { 0 };
    int status = words_split(line, &words, &test_error);
    ARRAY_EACH(word, &words)
        *word = words_unquote(freed_later(*word));
    const char *joined = freed_later(texts_join(&words, "|"));
    texts_clear(&words);
    return status < 0 ? NULL : joined;
}

TEST(windows_and_old_mac_line_ends_become_unix_ones)
{
    assert_normalised(LITERAL("a\r\nb\r\n"), LITERAL("a\nb\n"));
    assert_normalised(LITERAL("a\r\nb\nc\r"), LITERAL("a\nb\nc"));
    assert_normalised(LITERAL("a\nb\r\n"), LITERAL("a\nb\n"));
    assert_normalised(LITERAL("a\rb\r\nc"), LITERAL("a\nb\nc"));
}

TEST(returns_that_end_no_line_of_the_script_are_kept)
{
    assert_normalised(LITERAL("a\nb\r\nc\n"), LITERAL("a\nb\r\nc\n"));
    assert_normalised(LITERAL("a\r\nb\rc\r\n"), LITERAL("a\nb\rc\n"));
    assert_normalised(LITERAL("a\r\n\0\r\n"), LITERAL("a\n\0\r\n"));
}

TEST(a_byte_order_mark_is_dropped)
{
    assert_normalised(LITERAL("\xef\xbb\xbf#!/bin/sh\r\n"), LITERAL("#!/bin/sh\n"));
    assert_normalised(LITERAL("\xef\xbb\xbf"), LITERAL(""));
    assert_normalised(LITERAL(""), LITERAL(""));
}

TEST(utf16_is_refused_by_name)
{
    assert_utf16(LITERAL("\xff\xfe#\0!\0"));
    assert_utf16(LITERAL("\xfe\xff\0#\0!"));
    assert_utf16(LITERAL("#\0!\0"));
}

TEST(blanks_split_words_except_in_quotes)
{
    assert_text(words_of(" -N\tx \r\n-o y"), "-N|x");
    assert_text(words_of("-N\xc2\xa0x"), "-N|x");
    assert_text(words_of("\"a b\" c'd e'f \"it's\" ''"), "a b|cd ef|it's|");
}

TEST(any_unquoted_hash_starts_a_comment)
{
    assert_text(words_of("a '#c' # it's a comment"), "a|#c");
    assert_text(words_of("'#c' a#b it's a comment"), "#c|a");
}

TEST(open_and_typographic_quotes_are_refused)
{
    assert_null(words_of("-N \"a\nb\""));
    assert_text(test_error.message, "a quote is not closed in \"a");
    assert_null(words_of("-N “a”"));
    assert_contains(test_error.message, "typographic quote");
    assert_text(words_of("'“a”'"), "“a”");
}
