#include "wire/x11_greeting.h"

#include <string.h>

#include "support/chance.h"
#include "support/test.h"

#define SCHEME "MIT-MAGIC-COOKIE-1\0\0"
#define MADE_UP "0123456789abcdef"
#define LITTLE "l\0\x0b\0\0\0\x12\0\x10\0\0\0" SCHEME MADE_UP
#define BIG "B\0\0\x0b\0\0\0\x12\0\x10\0\0" SCHEME MADE_UP

enum {
    ROUNDS = 2000,
    LENGTHS_AT = 6,
    UNUSED_AT = 10,
    SCHEME_AT = 12,
    PADDING_AT = 30,
    COOKIE_AT = 32,
    BYTE_VALUES = 256
};

static enum greeting_verdict exchange(struct buffer *stream, const char *real)
{
    return x11_greeting_exchange(stream, &(struct bytes){ LITERAL(MADE_UP) },
                                 &(struct bytes){ (char *)real, strlen(real) });
}

TEST(the_real_cookie_takes_the_place_of_the_made_up_one)
{
    static const struct {
        struct bytes given;
        const char *real;
        struct bytes sent;
    } rows[] = {
        { { LITERAL(LITTLE "rest") },
          "real5",
          { LITERAL("l\0\x0b\0\0\0\x12\0\x05\0\0\0" SCHEME "real5\0\0\0rest") } },
        { { LITERAL(BIG) }, "real", { LITERAL("B\0\0\x0b\0\0\0\x12\0\x04\0\0" SCHEME "real") } },
        { { LITERAL(BIG "rest") }, "", { LITERAL("B\0\0\x0b\0\0\0\0\0\0\0\0rest") } },
    };
    EACH_ROW(row, rows) {
        struct buffer stream = { 0 };
        buffer_add(&stream, row->given.data, row->given.size);
        assert_int_equal(exchange(&stream, row->real), GREETING_ACCEPTED);
        assert_int_equal(stream.size, row->sent.size);
        assert_memory_equal(stream.data, row->sent.data, stream.size);
        buffer_clear(&stream);
    }
}

TEST(a_greeting_may_come_a_byte_at_a_time)
{
    static const char greeting[] = LITTLE;
    struct buffer stream = { 0 };
    for (size_t i = 0; i < sizeof greeting - 1; i++) {
        assert_int_equal(exchange(&stream, "real"), GREETING_INCOMPLETE);
        buffer_add_char(&stream, greeting[i]);
    }
    assert_int_equal(exchange(&stream, "real"), GREETING_ACCEPTED);
    buffer_clear(&stream);
}

static bool is_checked(size_t at)
{
    return at == 0 || (at >= LENGTHS_AT && at < UNUSED_AT) ||
           (at >= SCHEME_AT && at < PADDING_AT) || at >= COOKIE_AT;
}

TEST(any_change_to_the_scheme_or_the_cookie_is_refused)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct buffer stream = { 0 };
        buffer_add(&stream, one_in(2) ? BIG : LITTLE, sizeof BIG - 1);
        size_t at = any_below(stream.size);
        stream.data[at] = (char)(stream.data[at] ^ any_between(1, BYTE_VALUES - 1));
        assert_int_equal(exchange(&stream, "real"),
                         is_checked(at) ? GREETING_REFUSED : GREETING_ACCEPTED);
        buffer_clear(&stream);
    }
}
