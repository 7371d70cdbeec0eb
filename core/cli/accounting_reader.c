#include "cli/accounting_reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    /* So that IMPORT_MAX_RECORDS of them fit into a message. */
    MAX_LINE = 16384,
    MAX_COMPLAINTS = 20,
    SEPARATORS_IN_LINE = 44,
};

struct source {
    const char *path;
    FILE *file;
    int64_t number;
    char line[MAX_LINE + 1];
    size_t length; /* of the whole line, even if that is more than was kept */
    bool is_ended;
};

static bool is_trailing_blank(char c)
{
    return c == '\r' || c == ' ' || c == '\t';
}

/* False at the end of the file. */
static bool read_line(struct source *source)
{
    int c;
    size_t kept = 0;
    source->length = 0;
    while ((c = getc_unlocked(source->file)) != EOF && c != '\n')
        if (source->length++ < MAX_LINE)
            source->line[kept++] = (char)c;
    while (kept == source->length && kept > 0 && is_trailing_blank(source->line[kept - 1]))
        source->length = --kept;
    source->line[kept] = '\0';
    source->is_ended = c == '\n';
    source->number++;
    return source->is_ended || source->length > 0;
}

static int check_format(const struct source *source, struct drover_error *err)
{
    static const char *const formats[][2] = {
        { "\x1f\x8b", "compressed; pipe it in through zcat, and give - as the file" },
        { "BZh9", "compressed; pipe it in through bzcat, and give - as the file" },
        { "\xfd\x37\x7a\x58\x5a", "compressed; pipe it in through xzcat, and give - as the file" },
        { "\x28\xb5\x2f\xfd", "compressed; pipe it in through zstdcat, and give - as the file" },
        { "\xff\xfe", "in UTF-16; convert it with iconv -f UTF-16 -t UTF-8" },
        { "\xfe\xff", "in UTF-16; convert it with iconv -f UTF-16 -t UTF-8" },
        { "{\"", "in JSON; only the format with colons can be read" },
    };
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        if (text_starts_with(source->line, formats[i][0]))
            return INVALID(err, "%s is %s", source->path, formats[i][1]);
    return 0;
}

static size_t count_separators(const char *line)
{
    size_t count = 0;
    for (; *line; line++)
        count += *line == ':';
    return count;
}

static int check_whole(const struct source *source, struct drover_error *err)
{
    if (source->length > MAX_LINE)
        return INVALID(err, "it is longer than %d bytes", MAX_LINE);
    if (strlen(source->line) < source->length)
        return INVALID(err, "it holds a NUL byte");
    if (!source->is_ended && count_separators(source->line) < SEPARATORS_IN_LINE)
        return INVALID(err, "it is cut short");
    return 0;
}

static void note_bad_line(const struct source *source, const struct drover_error *fault,
                          int64_t *bad_lines)
{
    if (++*bad_lines <= MAX_COMPLAINTS)
        say_on_stderr("%s:%" PRId64 ": left out: %s", source->path, source->number, fault->message);
    else if (*bad_lines == MAX_COMPLAINTS + 1)
        say_on_stderr("%s: further lines are left out too", source->path);
}

/* Returns whether to go on. */
static bool take_line(const struct source *source, reply_visit *visit, void *context,
                      int64_t *bad_lines)
{
    const char *text = source->line;
    text += text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    text += strspn(text, " \t");
    if (*text == '#' || text == source->line + source->length)
        return true;
    struct accounting record = { 0 };
    struct drover_error fault;
    bool goes_on = true;
    if (check_whole(source, &fault) < 0 || accounting_parse_line(text, &record, &fault) < 0)
        note_bad_line(source, &fault, bad_lines);
    else
        goes_on = visit(context, &record);
    record_clear(&accounting_schema, &record);
    return goes_on;
}

static int read_lines(struct source *source, reply_visit *visit, void *context, int64_t *bad_lines,
                      struct drover_error *err)
{
    while (read_line(source)) {
        if (source->number == 1 && check_format(source, err) < 0)
            return -1;
        if (!take_line(source, visit, context, bad_lines))
            return 0;
    }
    return ferror(source->file) ? FAIL(err, "cannot read %s: %m", source->path) : 0;
}

int accounting_read_file(const char *path, reply_visit *visit, void *context, int64_t *bad_lines,
                         struct drover_error *err)
{
    bool is_input = text_equal(path, "-");
    struct source source = { .path = is_input ? "standard input" : path,
                             .file = is_input ? stdin : fopen(path, "re") };
    if (!source.file)
        return FAIL(err, "cannot open %s: %m", path);
    int status = read_lines(&source, visit, context, bad_lines, err);
    if (!is_input)
        fclose(source.file);
    return status;
}
