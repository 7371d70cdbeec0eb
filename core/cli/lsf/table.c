#include "cli/lsf/table.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "cli/json.h"
#include "libdrover/words.h"

#define DELIMITER "delimiter="

enum {
    MAX_WIDTH = 4096,
    MAX_COLUMNS = 256,
    USUAL_WIDTH = 11,
    JSON_STYLE = JSON_INDENT(2) | JSON_COMPACT,
    WHOLE_SIZES_FROM = 100
};

/* The field that a name or an alias stands for, for the caller to free; or NULL. */
static char *find_field(const char *fields, const char *name)
{
    struct texts entries = { 0 };
    texts_split(&entries, fields, " ");
    char *found = NULL;
    ARRAY_EACH(entry, &entries) {
        char *alias = strchr(*entry, '/');
        if (alias)
            *alias++ = '\0';
        if (!found && (strcasecmp(*entry, name) == 0 || (alias && strcasecmp(alias, name) == 0)))
            found = xstrdup(*entry);
    }
    texts_clear(&entries);
    return found;
}

static int add_column(struct table *table, char *word, const char *fields, struct drover_error *err)
{
    char *colon = strchr(word, ':');
    int64_t width = 0;
    if (colon) {
        *colon++ = '\0';
        width = *colon == '-' ? -USUAL_WIDTH : USUAL_WIDTH;
        if (colon[*colon == '-'] && parse_integer(colon, -MAX_WIDTH, MAX_WIDTH, &width, err) < 0)
            return FAIL_IN(err, "%s", word);
    }
    if (table->columns.count == MAX_COLUMNS)
        return INVALID(err, "there may be at most %d columns", MAX_COLUMNS);
    char *field = find_field(fields, word);
    if (!field)
        return INVALID(err, "<%s> in the format string is not a valid field name; there are: %s",
                       word, fields);
    *ARRAY_PUSH(&table->columns) =
        (struct column){ .field = field, .width = (int)width, .cuts = width != 0 };
    return 0;
}

static void clear_columns(struct table *table)
{
    for (size_t i = 0; table->is_custom && i < table->columns.count; i++)
        free((char *)table->columns.items[i].field);
    ARRAY_CLEAR(&table->columns);
}

static int take_format(struct table *table, const char *format, const char *fields,
                       struct drover_error *err)
{
    clear_columns(table);
    table->is_custom = true;
    struct texts words = { 0 };
    int status = words_split(format, &words, err);
    for (size_t i = 0; status == 0 && i < words.count; i++) {
        if (strncasecmp(words.items[i], DELIMITER, strlen(DELIMITER)) == 0) {
            free(table->delimiter);
            table->delimiter = words_unquote(words.items[i] + strlen(DELIMITER));
        } else {
            status = add_column(table, words.items[i], fields, err);
        }
    }
    texts_clear(&words);
    return status == 0 && table->columns.count == 0 ? INVALID(err, "it names no field") : status;
}

int table_take(struct table *table, int which, const char *argument, const char *fields,
               struct drover_error *err)
{
    table->is_json = table->is_json || which == TABLE_JSON;
    table->has_no_heading = table->has_no_heading || which == TABLE_NO_HEADING;
    table->is_wide = table->is_wide || which == TABLE_WIDE;
    return which == TABLE_FORMAT ? take_format(table, argument, fields, err) : 0;
}

void table_add_columns(struct table *table, const struct column *columns, size_t count)
{
    for (size_t i = 0; !table->is_custom && i < count; i++)
        *ARRAY_PUSH(&table->columns) = columns[i];
}

bool table_has_field(const struct table *table, const char *field)
{
    ARRAY_EACH(column, &table->columns)
        if (text_equal(column->field, field))
            return true;
    return false;
}

void row_put(struct settings *row, const char *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    settings_put(row, field, text);
    free(text);
}

static struct label in_capitals(const char *field)
{
    struct label label = label_format("%s", field);
    for (char *c = label.text; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return label;
}

static void add_text(const struct table *table, const struct column *column, const char *text,
                     struct buffer *line)
{
    bool is_last = column == &table->columns.items[table->columns.count - 1];
    size_t width = (size_t)abs(column->width);
    for (size_t used = column->width < 0 ? cell_width(text) : width; used < width; used++)
        buffer_add_char(line, ' ');
    bool cuts = column->cuts && !table->is_wide && cell_width(text) > width;
    bool pads = column->width > 0 && (!is_last || table->is_custom);
    add_cell(line, text, cuts || pads ? width : 0, cuts);
    line->data[--line->size] = '\0'; /* the space that follows a cell */
    if (!is_last)
        buffer_add_text(line, text_or(table->delimiter, " "));
}

static void print_headings(const struct table *table)
{
    struct buffer line = { 0 };
    ARRAY_EACH(column, &table->columns)
        add_text(table, column, text_or(column->heading, in_capitals(column->field).text), &line);
    put_line(&line);
}

void table_add_record(struct table *table, json_t *record)
{
    if (!table->records)
        table->records = json_array();
    json_array_append_new(table->records, record);
}

static json_t *record_of(const struct table *table, const struct settings *row)
{
    json_t *record = json_object();
    ARRAY_EACH(column, &table->columns)
        json_set(record, in_capitals(column->field).text,
                 json_from_text(text_or(settings_get(row, column->field), "")));
    return record;
}

static void print_text(const struct table *table, const struct settings *row)
{
    if (table->row_count == 0 && !table->has_no_heading)
        print_headings(table);
    struct buffer line = { 0 };
    ARRAY_EACH(column, &table->columns)
        add_text(table, column, text_or(settings_get(row, column->field), "-"), &line);
    put_line(&line);
}

void table_print_row(struct table *table, struct settings *row)
{
    if (table->is_json)
        table_add_record(table, record_of(table, row));
    else
        print_text(table, row);
    table->row_count++;
    settings_clear(row);
}

void table_finish(struct table *table, const char *count_name)
{
    if (!table->is_json)
        return;
    json_t *document = json_object();
    json_set(document, "COMMAND", json_from_text(program_invocation_short_name));
    json_set(document, count_name, json_integer((json_int_t)json_array_size(table->records)));
    json_set(document, "RECORDS", table->records ? table->records : json_array());
    table->records = NULL;
    json_dumpf(document, stdout, JSON_STYLE | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(document);
}

void table_clear(struct table *table)
{
    clear_columns(table);
    free(table->delimiter);
    json_decref(table->records);
}

struct label table_format_size(double bytes)
{
    double amount = bytes / MIB;
    const char *unit = "MGTP";
    for (; amount >= KIB && unit[1]; unit++)
        amount /= KIB;
    bool is_whole = *unit == 'M' || amount >= WHOLE_SIZES_FROM;
    return label_format(is_whole ? "%.0f%c" : "%.1f%c", amount, *unit);
}
