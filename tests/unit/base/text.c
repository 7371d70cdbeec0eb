#include "base/text.h"

#include <string.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    LAST_CODE_POINT = 0x10ffff,
    FIRST_SURROGATE = 0xd800,
    LAST_SURROGATE = 0xdfff,
    LONGEST_CHARACTER = 4,
    BITS_PER_CONTINUATION = 6,
    ROUNDS = 2000,
    LONGEST_TEXT = 40,
};

/* Writes a code point in `length` bytes, even if that is more than it needs. */
static void encode(uint32_t code, size_t length, char *out)
{
    static const unsigned char leads[] = { [1] = 0x00, [2] = 0xc0, [3] = 0xe0, [4] = 0xf0 };
    out[length] = '\0';
    for (size_t i = length - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (code & 0x3f));
        code >>= BITS_PER_CONTINUATION;
    }
    out[0] = (char)(leads[length] | code);
}

static size_t shortest_length(uint32_t code)
{
    return (size_t)1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

static const char *printable(const char *text)
{
    struct buffer out = { 0 };
    text_add_printable(&out, text);
    return freed_later(buffer_take_text(&out));
}

TEST(only_the_shortest_form_of_a_character_is_utf8)
{
    char text[LONGEST_CHARACTER + 1];
    for (uint32_t code = 1; code <= LAST_CODE_POINT + 1; code++) {
        bool exists = code <= LAST_CODE_POINT && (code < FIRST_SURROGATE || code > LAST_SURROGATE);
        for (size_t length = shortest_length(code); length <= LONGEST_CHARACTER; length++) {
            encode(code, length, text);
            size_t expected = exists && length == shortest_length(code) ? length : 0;
            REQUIRE(text_utf8_length(text) == expected, "U+%04X in %zu bytes", code, length);
        }
    }
}

TEST(cut_off_characters_are_not_utf8)
{
    static const char *const texts[] = { "\x80",         "\xc3",      "\xe2\x82",
                                         "\xf0\x9f\x98", "\xe2\x82z", "\xff" };
    EACH_ROW(text, texts)
        assert_int_equal(text_utf8_length(*text), 0);
}

TEST(printable_text_escapes_controls_and_stray_bytes)
{
    assert_text(printable(""), "");
    assert_text(printable("größe €"), "größe €");
    assert_text(printable("a\nb\033[0m\177"), "a\\x0ab\\x1b[0m\\x7f");
    assert_text(printable("caf\xe9"), "caf\\xe9");
    assert_text(printable("\xc2\x9b"), "\\xc2\\x9b");
}

TEST(printable_text_is_utf8_whatever_it_was_made_of)
{
    for (int round = 0; round < ROUNDS; round++) {
        const char *safe = printable(freed_later(any_text(LONGEST_TEXT)));
        assert_false(text_has_control(safe));
        assert_text(printable(safe), safe);
        for (const char *rest = safe; *rest; rest += text_utf8_length(rest))
            assert_int_not_equal(text_utf8_length(rest), 0);
    }
}

TEST(splitting_leaves_out_empty_pieces)
{
    struct texts pieces = { 0 };
    texts_split(&pieces, ",a, b,,c ", ", ");
    assert_text(freed_later(texts_join(&pieces, "|")), "a|b|c");
    assert_null(texts_vector(&pieces)[3]);
    texts_clear(&pieces);
}
