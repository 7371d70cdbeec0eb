#include "cli/qconf/text.h"

#include <string.h>

#include "libdrover/words.h"

#define BLANKS " \t\r"
#define NO_BREAK_SPACE "\xc2\xa0"
#define NOT_IN_HOSTS "=,[]" BLANKS

static bool is_blank(char c)
{
    return c && strchr(BLANKS, c);
}

/* The length of `text` up to `end`, without any of `characters` at its end. */
static size_t length_without(const char *text, const char *end, const char *characters)
{
    while (end > text && strchr(characters, end[-1]))
        end--;
    return (size_t)(end - text);
}

/* No-break spaces come with text that is copied from a web page. */
static const char *skip_blanks(const char *text)
{
    text += strspn(text, BLANKS);
    while (text_starts_with(text, NO_BREAK_SPACE)) {
        text += strlen(NO_BREAK_SPACE);
        text += strspn(text, BLANKS);
    }
    return text;
}

/* Whether a word starts here with "#", or with backslashes and then "#". */
static bool starts_hash(const char *text, const char *at)
{
    return (at == text || is_blank(at[-1])) && at[strspn(at, "\\")] == '#';
}

/* Appends one line of the file without its comment. Returns whether the next line continues it. */
static bool add_piece(struct buffer *joined, const char *line)
{
    const char *start = skip_blanks(line);
    bool after_comma = joined->size && joined->data[joined->size - 1] == ',';
    if (joined->size && start > line && !after_comma && !is_blank(joined->data[joined->size - 1]))
        buffer_add_char(joined, ' ');
    const char *end = start;
    while (*end && *end != '\n' && !(*end == '#' && starts_hash(start, end)))
        end++;
    end = start + length_without(start, end, BLANKS);
    bool continues = end > start && end[-1] == '\\';
    if (continues)
        end--;
    /* Grid Engine puts a blank of its own where it breaks a line after a comma. */
    size_t length = length_without(start, end, BLANKS);
    if (length > 0 && start[length - 1] == ',')
        end = start + length;
    for (const char *c = start; c < end; c++)
        if (!starts_hash(start, c))
            buffer_add_char(joined, *c);
    return continues;
}

static void add_line(struct document *document, const char *text, size_t number)
{
    const char *end = text;
    while (*end && skip_blanks(end) == end)
        end++;
    if (end == text)
        return;
    const char *value = skip_blanks(end);
    *ARRAY_PUSH(document) = (struct line){
        .place = xformat("%s:%zu", document->path, number),
        .key = xmemdup(text, (size_t)(end - text)),
        .value = xmemdup(value, length_without(value, value + strlen(value), BLANKS)),
    };
}

void document_add_text(struct document *document, const char *text)
{
    struct buffer joined = { 0 };
    size_t first = 1;
    size_t number = 1;
    for (const char *line = text; line; line = words_next_line(line), number++) {
        if (add_piece(&joined, line))
            continue;
        add_line(document, buffer_text(&joined), first);
        buffer_clear(&joined);
        first = number + 1;
    }
    add_line(document, buffer_text(&joined), first);
    buffer_clear(&joined);
}

int document_read(struct document *document, const char *path, struct drover_error *err)
{
    document->path = xstrdup(path);
    struct buffer text = { 0 };
    int status = words_read_file(path, &text, err);
    if (status == 0)
        document_add_text(document, buffer_text(&text));
    buffer_clear(&text);
    return status;
}

void document_clear(struct document *document)
{
    ARRAY_EACH(line, document) {
        free(line->place);
        free(line->key);
        free(line->value);
    }
    ARRAY_CLEAR(document);
    text_replace(&document->path, NULL);
}

const struct line *document_find(const struct document *document, const char *key)
{
    ARRAY_EACH(line, document)
        if (strcasecmp(line->key, key) == 0)
            return line;
    return NULL;
}

void document_add_line(struct buffer *text, const char *key, int width, const char *value)
{
    struct buffer escaped = { 0 };
    for (const char *c = value; *c; c++) {
        if (starts_hash(value, c))
            buffer_add_char(&escaped, '\\');
        buffer_add_char(&escaped, *c);
    }
    buffer_printf(text, "%-*s ", width, key);
    text_add_printable(text, buffer_text(&escaped));
    /* A value's own last backslash must not join the next line to it. */
    buffer_add_text(text, text->data[text->size - 1] == '\\' ? " \\\n\n" : "\n");
    buffer_clear(&escaped);
}

/* Whether "[HOST=" stands here, at the start of the value or after a comma or another override. */
static bool starts_override(const char *value, const char *at)
{
    if (*at != '[')
        return false;
    size_t before = length_without(value, at, BLANKS);
    const char *host = skip_blanks(at + 1);
    const char *end = host + strcspn(host, NOT_IN_HOSTS);
    return (before == 0 || strchr(",]", value[before - 1])) && end > host &&
           *skip_blanks(end) == '=';
}

static const char *next_override(const char *value, const char *from)
{
    while (*from && !starts_override(value, from))
        from++;
    return from;
}

bool overrides_are_in(const char *value)
{
    return *next_override(value, value) != '\0';
}

static int add_override(const char *start, const char *end, struct settings *parts,
                        struct drover_error *err)
{
    size_t length = length_without(start, end, "," BLANKS);
    if (start[length - 1] != ']')
        return INVALID(err, "\"%.*s\" does not end with \"]\"; write VALUE,[HOST=VALUE],...",
                       (int)length, start);
    const char *host = skip_blanks(start + 1);
    const char *value = strchr(host, '=') + 1;
    *ARRAY_PUSH(parts) = (struct setting){ xmemdup(host, strcspn(host, NOT_IN_HOSTS)),
                                           xmemdup(value, (size_t)(start + length - 1 - value)) };
    return 0;
}

int overrides_split(const char *value, struct settings *parts, struct drover_error *err)
{
    const char *start = next_override(value, value);
    size_t length = *start ? length_without(value, start, "," BLANKS) : strlen(value);
    if (length > 0 || !*start)
        *ARRAY_PUSH(parts) = (struct setting){ xstrdup(""), xmemdup(value, length) };
    while (*start) {
        const char *end = next_override(value, start + 1);
        if (add_override(start, end, parts, err) < 0)
            return -1;
        start = end;
    }
    return 0;
}

char *overrides_join(const struct config_object *object, const struct attribute *attribute)
{
    struct buffer text = { 0 };
    buffer_add_text(&text, config_get(object, attribute->name));
    ARRAY_EACH(setting, &object->attributes) {
        const char *hosts = config_key_hosts(setting->name);
        if (hosts && config_key_attribute(object, setting->name) == attribute)
            buffer_printf(&text, ",[%s=%s]", hosts, setting->value);
    }
    return buffer_take_text(&text);
}
