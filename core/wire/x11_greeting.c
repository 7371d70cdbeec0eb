#include "wire/x11_greeting.h"

#include <limits.h>
#include <string.h>

#include "wire/host_messages.h"

/* A header is followed by the name of a scheme and by its data, each padded to whole words. */
enum {
    BYTE_ORDER_AT = 0,
    SCHEME_LENGTH_AT = 6,
    COOKIE_LENGTH_AT = 8,
    HEADER_SIZE = 12,
    WORD_SIZE = 4,
    BIG_END_FIRST = 'B',
    LITTLE_END_FIRST = 'l',
    SCHEME_LENGTH = sizeof X11_COOKIE_SCHEME - 1
};

static size_t padded(size_t size)
{
    return (size + WORD_SIZE - 1) / WORD_SIZE * WORD_SIZE;
}

static size_t read_length(const char *header, size_t at)
{
    size_t low = header[BYTE_ORDER_AT] == BIG_END_FIRST ? 1 : 0;
    const unsigned char *bytes = (const unsigned char *)header + at;
    return (size_t)bytes[1 - low] << CHAR_BIT | bytes[low];
}

static void write_length(char *header, size_t at, size_t length)
{
    size_t low = header[BYTE_ORDER_AT] == BIG_END_FIRST ? 1 : 0;
    header[at + low] = (char)(length & UCHAR_MAX);
    header[at + 1 - low] = (char)(length >> CHAR_BIT);
}

/* It takes as long wherever they differ, so that a cookie cannot be guessed a byte at a time. */
static bool is_cookie(const char *given, const struct bytes *cookie)
{
    unsigned difference = 0;
    for (size_t i = 0; i < cookie->size; i++)
        difference |= (unsigned char)(given[i] ^ cookie->data[i]);
    return difference == 0;
}

static void add_padded(struct buffer *out, const char *data, size_t size)
{
    buffer_add(out, data, size);
    for (size_t i = size; i < padded(size); i++)
        buffer_add_char(out, '\0');
}

static void rewrite(struct buffer *stream, size_t greeting_size, const struct bytes *cookie)
{
    struct buffer changed = { 0 };
    buffer_add(&changed, stream->data, HEADER_SIZE);
    write_length(changed.data, SCHEME_LENGTH_AT, cookie->size ? SCHEME_LENGTH : 0);
    write_length(changed.data, COOKIE_LENGTH_AT, cookie->size);
    if (cookie->size) {
        add_padded(&changed, X11_COOKIE_SCHEME, SCHEME_LENGTH);
        add_padded(&changed, cookie->data, cookie->size);
    }
    buffer_add(&changed, stream->data + greeting_size, stream->size - greeting_size);
    buffer_clear(stream);
    *stream = changed;
}

enum greeting_verdict x11_greeting_exchange(struct buffer *stream, const struct bytes *made_up,
                                            const struct bytes *real)
{
    if (stream->size < HEADER_SIZE)
        return GREETING_INCOMPLETE;
    const char *header = stream->data;
    if ((header[BYTE_ORDER_AT] != BIG_END_FIRST && header[BYTE_ORDER_AT] != LITTLE_END_FIRST) ||
        read_length(header, SCHEME_LENGTH_AT) != SCHEME_LENGTH ||
        read_length(header, COOKIE_LENGTH_AT) != made_up->size)
        return GREETING_REFUSED;
    size_t cookie_at = HEADER_SIZE + padded(SCHEME_LENGTH);
    size_t greeting_size = cookie_at + padded(made_up->size);
    if (stream->size < greeting_size)
        return GREETING_INCOMPLETE;
    if (memcmp(header + HEADER_SIZE, X11_COOKIE_SCHEME, SCHEME_LENGTH) != 0 ||
        !is_cookie(header + cookie_at, made_up))
        return GREETING_REFUSED;
    rewrite(stream, greeting_size, real);
    return GREETING_ACCEPTED;
}
