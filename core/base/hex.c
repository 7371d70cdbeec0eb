#include "base/hex.h"

#include <ctype.h>
#include <string.h>

static const char digits[] = "0123456789abcdef";

enum {
    BASE = sizeof digits - 1
};

char *hex_encode(const struct bytes *bytes)
{
    struct buffer text = { 0 };
    for (size_t i = 0; i < bytes->size; i++)
        buffer_printf(&text, "%02x", (unsigned char)bytes->data[i]);
    return buffer_take_text(&text);
}

int hex_decode(const char *text, struct bytes *bytes)
{
    struct buffer decoded = { 0 };
    const char *high = NULL;
    for (; *text; text++) {
        if (isspace((unsigned char)*text))
            continue;
        const char *digit = strchr(digits, tolower((unsigned char)*text));
        if (!digit)
            break;
        if (high)
            buffer_add_char(&decoded, (char)((high - digits) * BASE + (digit - digits)));
        high = high ? NULL : digit;
    }
    bool is_whole = !*text && !high;
    if (!is_whole)
        buffer_clear(&decoded);
    *bytes = buffer_take_bytes(&decoded);
    return is_whole ? 0 : -1;
}
