#include "base/saved_text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool is_utf16(const struct buffer *text)
{
    return text_starts_with(text->data, "\xff\xfe") || text_starts_with(text->data, "\xfe\xff") ||
           (text->size >= 4 && text->data[0] == '#' && !text->data[1] && !text->data[3]);
}

/* What follows a NUL is no text, but perhaps an archive that the script carries, and stays. */
static void convert_line_ends(struct buffer *text, bool lone_returns_too)
{
    size_t length = strlen(text->data);
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        char c = text->data[i];
        bool ends_line = c == '\r' && (text->data[i + 1] == '\n' || i + 1 == text->size);
        if (c == '\r' && lone_returns_too && !ends_line)
            c = '\n';
        if (!ends_line)
            text->data[kept++] = c;
    }
    memmove(text->data + kept, text->data + length, text->size - length + 1);
    text->size -= length - kept;
}

int saved_text_normalise(struct buffer *text, const char *source, struct drover_error *err)
{
    buffer_reserve(text, 0);
    if (is_utf16(text))
        return INVALID(err, "%s is saved as UTF-16; save it as UTF-8, or convert it with iconv",
                       source);
    if (text_starts_with(text->data, BYTE_ORDER_MARK))
        buffer_consume(text, strlen(BYTE_ORDER_MARK));
    const char *first_end = text->data + strcspn(text->data, "\r\n");
    const char *last_end = strrchr(first_end, '\n');
    if (*first_end == '\r' || (last_end && last_end > first_end && last_end[-1] == '\r'))
        convert_line_ends(text, first_end[0] == '\r' && first_end[1] != '\n');
    return 0;
}
