#include "libdrover/words.h"

#include <string.h>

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
    assert_utf16(LITERAL("q\0n\0"));
}

TEST(what_joining_and_converting_files_leaves_is_dropped)
{
    assert_normalised(LITERAL("a\r\r\nb\r\r\n"), LITERAL("a\nb\n"));
    assert_normalised(LITERAL("a\nb\r\n\x1a"), LITERAL("a\nb\n"));
    assert_normalised(LITERAL("a\n\xef\xbb\xbf#$ -cwd\n"), LITERAL("a\n#$ -cwd\n"));
}

TEST(such_bytes_stay_where_they_may_be_data)
{
    assert_normalised(LITERAL("a\n\xef\xbb\xbfid,name\n"), LITERAL("a\n\xef\xbb\xbfid,name\n"));
    assert_normalised(LITERAL("a\n\x1a\nb\x1a"), LITERAL("a\n\x1a\nb\x1a"));
    assert_normalised(LITERAL("a\n\x1a\0\n\x1a"), LITERAL("a\n\x1a\0\n\x1a"));
}

static const char *made_plain(const char *saved)
{
    struct buffer text = { 0 };
    buffer_add_text(&text, saved);
    saved_text_make_plain(&text);
    assert_int_equal(text.size, strlen(text.data));
    return freed_later(buffer_take_text(&text));
}

TEST(invisible_characters_in_settings_become_blanks_or_nothing)
{
    assert_text(made_plain("users ann,\u00a0ben\u202f\n"), "users ann, ben \n");
    assert_text(made_plain("slots\xa0\xa0two"), "slots  two");
    assert_text(made_plain("\ufeffslots 2\u200b\u2060\n\x1a"), "slots 2\n");
    assert_text(made_plain("# it's\nslots\u00a02"), "# it's\nslots 2");
    assert_text(made_plain(""), "");
}

TEST(quoted_text_and_other_characters_stay_as_they_are)
{
    static const char *const texts[] = { "voilà 加 😠", "\"a\u00a0b\" 'c\u200b'", "\"a\\\"\u00a0b\"",
                                         "\"open\\" };
    for (size_t i = 0; i < LENGTH_OF(texts); i++)
        assert_text(made_plain(texts[i]), texts[i]);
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
    assert_null(words_of("-v X=\x93y\x94"));
    assert_contains(test_error.message, "typographic quote");
    assert_text(words_of("-N Ñandú"), "-N|Ñandú");
    assert_text(words_of("'“a”'"), "“a”");
}
