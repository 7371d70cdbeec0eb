#include "base/saved_text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END "\x1a"

enum {
    FIRST_NON_ASCII = 0x80, /* in UTF-8, these go on with a character */
    FIRST_LEADING = 0xc0    /* and from here on they begin one */
};

struct invisible {
    const char *bytes;
    bool is_blank;
};

static const struct invisible invisibles[] = {
    { "\xc2\xa0", true },      /* no-break space */
    { "\xa0", true },          /* the same, in Windows-1252 */
    { "\xe2\x80\xaf", true },  /* narrow no-break space */
    { "\xe2\x80\x8b", false }, /* zero-width space */
    { "\xe2\x81\xa0", false }, /* word joiner */
    { BYTE_ORDER_MARK, false }, { DOS_END, false },
};

static bool is_utf16(const struct buffer *text)
{
    return text_starts_with(text->data, "\xff\xfe") || text_starts_with(text->data, "\xfe\xff") ||
           (text->size >= 4 && text->data[0] && !text->data[1] && text->data[2] && !text->data[3]);
}

/* Its second form is what a CRLF becomes when it is converted once more. */
static bool starts_windows_end(const char *text)
{
    return text_starts_with(text, "\r\n") || text_starts_with(text, "\r\r\n");
}

/* Drops what lies between the part that is kept and the first NUL, which was at `length`. */
static void close_gap(struct buffer *text, size_t kept, size_t length)
{
    memmove(text->data + kept, text->data + length, text->size - length + 1);
    text->size -= length - kept;
}

/* A mark that no "#" follows may be data, as in a here-document. */
static void drop_marks(struct buffer *text)
{
    if (text_starts_with(text->data, BYTE_ORDER_MARK))
        buffer_consume(text, strlen(BYTE_ORDER_MARK));
    size_t length = strlen(text->data);
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool starts_line = kept && text->data[kept - 1] == '\n';
        if (starts_line && text_starts_with(text->data + i, BYTE_ORDER_MARK "#"))
            i += strlen(BYTE_ORDER_MARK);
        if (!(starts_line && i + 1 == text->size && text_equal(text->data + i, DOS_END)))
            text->data[kept++] = text->data[i];
    }
    close_gap(text, kept, length);
}

/* What follows a NUL is no text, but perhaps an archive that the script carries, and stays. */
static void convert_line_ends(struct buffer *text, bool lone_returns_too)
{
    size_t length = strlen(text->data);
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        char c = text->data[i];
        bool ends_line = c == '\r' && (starts_windows_end(text->data + i) || i + 1 == text->size);
        if (c == '\r' && lone_returns_too && !ends_line)
            c = '\n';
        if (!ends_line)
            text->data[kept++] = c;
    }
    close_gap(text, kept, length);
}

int saved_text_normalise(struct buffer *text, const char *source, struct drover_error *err)
{
    buffer_reserve(text, 0);
    if (is_utf16(text))
        return INVALID(err, "%s is saved as UTF-16; save it as UTF-8, or convert it with iconv",
                       source);
    drop_marks(text);
    const char *first_end = text->data + strcspn(text->data, "\r\n");
    const char *last_end = strrchr(first_end, '\n');
    if (*first_end == '\r' || (last_end && last_end > first_end && last_end[-1] == '\r'))
        convert_line_ends(text, first_end[0] == '\r' && !starts_windows_end(first_end));
    return 0;
}

static const struct invisible *invisible_at(const char *text)
{
    if (*text >= ' ' && *text <= '~')
        return NULL;
    for (size_t i = 0; i < LENGTH_OF(invisibles); i++)
        if (text_starts_with(text, invisibles[i].bytes))
            return &invisibles[i];
    return NULL;
}

bool saved_text_starts_invisibly(const char *text)
{
    return invisible_at(text);
}

/* A quote that is not closed, such as an apostrophe in a comment, ends with its line. */
static size_t quoted_length(const char *text)
{
    size_t length = 1;
    for (; text[length] && text[length] != '\n' && text[length] != *text; length++)
        if (text_starts_with(text + length, "\\\"") || text_starts_with(text + length, "\\\\"))
            length++;
    return length + (text[length] == *text);
}

static bool continues_character(char byte)
{
    return (unsigned char)byte >= FIRST_NON_ASCII && (unsigned char)byte < FIRST_LEADING;
}

/* Of something in quotes, or of a character with all its bytes, one of which may be 0xa0. */
static size_t piece_length(const char *text)
{
    if (*text == '"' || *text == '\'')
        return quoted_length(text);
    size_t length = 1;
    while ((unsigned char)*text >= FIRST_LEADING && continues_character(text[length]))
        length++;
    return length;
}

void saved_text_make_plain(struct buffer *text)
{
    buffer_reserve(text, 0);
    size_t length = strlen(text->data);
    size_t kept = 0;
    for (size_t i = 0; i < length;) {
        const struct invisible *invisible = invisible_at(text->data + i);
        size_t end = i + (invisible ? strlen(invisible->bytes) : piece_length(text->data + i));
        if (invisible && invisible->is_blank)
            text->data[kept++] = ' ';
        for (; !invisible && i < end; i++)
            text->data[kept++] = text->data[i];
        i = end;
    }
    close_gap(text, kept, length);
}
