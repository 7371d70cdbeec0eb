#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    ASCII_DELETE = 0x7f
};

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

void text_replace(char **place, const char *text)
{
    char *copy = xstrdup(text);
    free(*place);
    *place = copy;
}

static bool is_control(unsigned char c)
{
    return c < ' ' || c == ASCII_DELETE;
}

char *text_substitute(const char *text, const char *from, const char *to)
{
    struct buffer copy = { 0 };
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from)) {
        buffer_add(&copy, text, (size_t)(found - text));
        buffer_add_text(&copy, to);
    }
    buffer_add_text(&copy, text);
    return buffer_take_text(&copy);
}

char *text_in_lower_case(const char *text)
{
    char *lower = xmemdup(text, strlen(text));
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

bool text_has_control(const char *text)
{
    for (; *text; text++)
        if (is_control((unsigned char)*text))
            return true;
    return false;
}

size_t text_utf8_length(const char *text)
{
    /*
     * The well-formed sequences: the second byte's range rules out overlong forms and surrogates.
     */
    static const struct {
        unsigned char first_min, first_max, second_min, second_max, length;
    } forms[] = {
        { 0xc2, 0xdf, 0x80, 0xbf, 2 }, { 0xe0, 0xe0, 0xa0, 0xbf, 3 }, { 0xe1, 0xec, 0x80, 0xbf, 3 },
        { 0xed, 0xed, 0x80, 0x9f, 3 }, { 0xee, 0xef, 0x80, 0xbf, 3 }, { 0xf0, 0xf0, 0x90, 0xbf, 4 },
        { 0xf1, 0xf3, 0x80, 0xbf, 4 }, { 0xf4, 0xf4, 0x80, 0x8f, 4 },
    };
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] <= ASCII_DELETE)
        return 1;
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        if (bytes[0] < forms[i].first_min || bytes[0] > forms[i].first_max)
            continue;
        if (bytes[1] < forms[i].second_min || bytes[1] > forms[i].second_max)
            return 0;
        for (size_t n = 2; n < forms[i].length; n++)
            if ((bytes[n] & 0xc0) != 0x80)
                return 0;
        return forms[i].length;
    }
    return 0;
}

/* U+0080 to U+009F, which some terminals obey as they do ESC. */
static bool is_high_control(const char *text)
{
    return (unsigned char)text[0] == 0xc2 && (unsigned char)text[1] < 0xa0;
}

char *text_as_utf8(const char *text)
{
    static const char replacement[] = "\xef\xbf\xbd";
    struct buffer valid = { 0 };
    while (*text) {
        size_t length = text_utf8_length(text);
        if (length)
            buffer_add(&valid, text, length);
        else
            buffer_add_text(&valid, replacement);
        text += length ? length : 1;
    }
    return buffer_take_text(&valid);
}

void text_add_printable(struct buffer *out, const char *text)
{
    const char *clean = text;
    while (*text) {
        size_t length = text_utf8_length(text);
        if (length && !is_control((unsigned char)*text) && !is_high_control(text)) {
            text += length;
            continue;
        }
        buffer_add(out, clean, (size_t)(text - clean));
        buffer_printf(out, "\\x%02x", (unsigned char)*text);
        clean = ++text;
    }
    buffer_add(out, clean, (size_t)(text - clean));
}

void texts_add(struct texts *texts, const char *text)
{
    texts_adopt(texts, xstrdup(text));
}

void texts_adopt(struct texts *texts, char *text)
{
    *ARRAY_PUSH(texts) = text;
}

void texts_split(struct texts *texts, const char *text, const char *separators)
{
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        texts_adopt(texts, xmemdup(text, length));
        text += length;
    }
}

bool texts_contain(const struct texts *texts, const char *text)
{
    ARRAY_EACH(item, texts)
        if (text_equal(*item, text))
            return true;
    return false;
}

char *texts_join(const struct texts *texts, const char *separator)
{
    struct buffer joined = { 0 };
    for (size_t i = 0; i < texts->count; i++) {
        if (i > 0)
            buffer_add_text(&joined, separator);
        buffer_add_text(&joined, texts->items[i]);
    }
    return buffer_take_text(&joined);
}

char *integers_join(const struct integers *numbers, const char *separator)
{
    struct buffer joined = { 0 };
    for (size_t i = 0; i < numbers->count; i++)
        buffer_printf(&joined, "%s%" PRId64, i ? separator : "", numbers->items[i]);
    return buffer_take_text(&joined);
}

char **texts_vector(struct texts *texts)
{
    texts->items = array_make_room(texts->items, texts->count, sizeof(char *));
    return texts->items;
}

void texts_clear(struct texts *texts)
{
    ARRAY_EACH(item, texts)
        free(*item);
    ARRAY_CLEAR(texts);
}
