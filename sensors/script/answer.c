#include "answer.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\r"

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

/* Domains do not count, as with Grid Engine's usual ignore_fqdn. */
static bool is_same_host(const char *a, const char *b)
{
    size_t length = strcspn(a, ".");
    return length == strcspn(b, ".") && strncasecmp(a, b, length) == 0;
}

static void remark(struct answer_reader *reader, const char *text, const char *why)
{
    if (!reader->remark[0])
        snprintf(reader->remark, sizeof reader->remark, "\"%.80s\" is skipped: %s", text, why);
}

static const char *skip_stray(struct answer_reader *reader, const char *line, const char *why)
{
    remark(reader, line, why);
    reader->has_nonsense = true;
    reader->stray_lines++;
    return reader->stray_lines > ANSWER_STRAY_LIMIT ? "it printed over 100 lines that make no sense"
                                                    : NULL;
}

static size_t add_text(struct answer *answer, const char *text)
{
    size_t offset = answer->size;
    size_t size = strlen(text) + 1;
    memcpy(answer->text + offset, text, size);
    answer->size += size;
    return offset;
}

static const char *add_value(struct answer *answer, const char *name, const char *value,
                             bool is_global)
{
    if (answer->count == ANSWER_VALUE_LIMIT ||
        answer->size + strlen(name) + strlen(value) + 2 > ANSWER_SIZE_LIMIT)
        return "its answer has over 1000 values, or over 64 KiB of them";
    answer->values[answer->count].name = add_text(answer, name);
    answer->values[answer->count].value = add_text(answer, value);
    answer->values[answer->count].is_global = is_global;
    answer->count++;
    return NULL;
}

/* The value may hold colons of its own, as a time does. */
static const char *take_value(struct answer_reader *reader, char *line)
{
    char *first = strchr(line, ':');
    char *second = first ? strchr(first + 1, ':') : NULL;
    if (!second || first == line || first + 1 + strspn(first + 1, BLANKS) == second)
        return skip_stray(reader, line, "a line must be HOST:NAME:VALUE");
    *first = '\0';
    *second = '\0';
    const char *host = trim(line);
    const char *name = trim(first + 1);
    const char *value = trim(second + 1);
    bool is_global = strcasecmp(host, "global") == 0;
    reader->has_sense = true;
    if (!is_global && !is_same_host(host, reader->host))
        remark(reader, host, "a script may report only for its own host, or for global");
    else if (!value[0])
        remark(reader, name, "its value is empty");
    else
        return add_value(&reader->draft, name, value, is_global);
    return NULL;
}

static void begin(struct answer_reader *reader)
{
    reader->has_begun = true;
    reader->draft.count = 0;
    reader->draft.size = 0;
    reader->has_sense = false;
    reader->has_nonsense = false;
}

static const char *end(struct answer_reader *reader)
{
    if (reader->has_nonsense && !reader->has_sense)
        return "no line of its answer makes sense";
    reader->latest = reader->draft;
    reader->completed++;
    reader->has_begun = false;
    reader->stray_lines = 0;
    return NULL;
}

static const char *take_line(struct answer_reader *reader, char *line)
{
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    line = trim(line);
    if (!line[0])
        return NULL;
    /* Grid Engine takes either word. */
    if (strcasecmp(line, "begin") == 0 || strcasecmp(line, "start") == 0) {
        begin(reader);
        return NULL;
    }
    if (!reader->has_begun)
        return skip_stray(reader, line, "an answer must start with \"begin\"");
    return strcasecmp(line, "end") == 0 ? end(reader) : take_value(reader, line);
}

static const char *take_byte(struct answer_reader *reader, char byte)
{
    if (byte == '\n') {
        reader->line[reader->length] = '\0';
        reader->length = 0;
        return take_line(reader, reader->line);
    }
    if (byte == '\0')
        return "it printed a NUL byte";
    if (reader->length == ANSWER_LINE_LIMIT)
        return "it printed a line of over 4096 bytes";
    reader->line[reader->length++] = byte;
    return NULL;
}

const char *answer_read(struct answer_reader *reader, const char *data, size_t size)
{
    const char *fault = NULL;
    for (size_t i = 0; i < size && !fault; i++)
        fault = take_byte(reader, data[i]);
    return fault;
}

void answer_restart(struct answer_reader *reader)
{
    reader->has_begun = false;
    reader->stray_lines = 0;
    reader->length = 0;
}
