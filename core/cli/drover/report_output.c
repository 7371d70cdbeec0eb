#include "cli/drover/report_output.h"

#include <drover/store.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "cli/cli.h"
#include "cli/json.h"

#define FORMULA_STARTS "=+-@"

struct column {
    size_t width;
    bool has_text;
    bool has_fractions;
};

static struct label format_number(const struct report_cell *cell)
{
    if (cell->type == DROVER_SQL_INTEGER)
        return label_format("%" PRId64, cell->integer);
    return label_format("%.15g", cell->real);
}

static bool is_number(const struct report_cell *cell)
{
    return cell->type == DROVER_SQL_INTEGER || cell->type == DROVER_SQL_REAL;
}

/* The caller frees it. */
static char *table_text(const struct report_cell *cell, const struct column *column)
{
    if (!is_number(cell))
        return xstrdup(cell->type == DROVER_SQL_TEXT ? text_or(cell->text, "") : "-");
    if (!column->has_fractions)
        return xstrdup(format_number(cell).text);
    return xformat("%.3f", cell->type == DROVER_SQL_REAL ? cell->real : (double)cell->integer);
}

static struct column measure_column(const struct report_rows *rows, size_t place)
{
    struct column column = { 0 };
    for (size_t i = 1; i < rows->count; i++) {
        const struct report_cell *cell = &rows->items[i].cells.items[place];
        column.has_text |= cell->type == DROVER_SQL_TEXT;
        column.has_fractions |= is_number(cell) && strchr(format_number(cell).text, '.');
    }
    ARRAY_EACH(row, rows) {
        char *text = table_text(&row->cells.items[place], &column);
        column.width = MAX(column.width, cell_width(text));
        free(text);
    }
    return column;
}

static void print_table_row(const struct report_row *row, const struct column *columns)
{
    struct buffer line = { 0 };
    for (size_t i = 0; i < row->cells.count; i++) {
        char *text = table_text(&row->cells.items[i], &columns[i]);
        size_t indent = columns[i].has_text ? 0 : columns[i].width - cell_width(text);
        buffer_printf(&line, "%*s", (int)indent + (i > 0), "");
        add_cell(&line, text, columns[i].width - indent, false);
        free(text);
    }
    while (line.size && line.data[line.size - 1] == ' ')
        line.data[--line.size] = '\0';
    put_line(&line);
}

void report_print_table(const struct report_rows *rows)
{
    size_t count = rows->items[0].cells.count;
    struct column *columns = xalloc((count + 1) * sizeof *columns);
    for (size_t i = 0; i < count; i++)
        columns[i] = measure_column(rows, i);
    ARRAY_EACH(row, rows)
        print_table_row(row, columns);
    free(columns);
}

static bool starts_formula(const char *text)
{
    text += strspn(text, " \"");
    return *text && strchr(FORMULA_STARTS, *text);
}

/*
 * Control characters are spelt out, so a row is one line and no cell starts with a tab. Where the
 * custom is to separate by semicolons, a spreadsheet may start a new cell after each.
 */
static void add_csv_text(struct buffer *line, const char *text)
{
    struct buffer printable = { 0 };
    text_add_printable(&printable, text);
    const char *whole = buffer_text(&printable);
    bool is_quoted = !*whole || strpbrk(whole, ",;\" ");
    if (is_quoted)
        buffer_add_char(line, '"');
    for (const char *c = whole; *c; c++) {
        if ((c == whole || c[-1] == ';') && starts_formula(c))
            buffer_add_char(line, '\'');
        if (*c == '"')
            buffer_add_char(line, '"');
        buffer_add_char(line, *c);
    }
    if (is_quoted)
        buffer_add_char(line, '"');
    buffer_clear(&printable);
}

void report_print_csv(const struct report_rows *rows)
{
    struct buffer line = { 0 };
    ARRAY_EACH(row, rows) {
        ARRAY_EACH(cell, &row->cells) {
            if (cell != row->cells.items)
                buffer_add_char(&line, ',');
            if (is_number(cell))
                buffer_add_text(&line, format_number(cell).text);
            else if (cell->type == DROVER_SQL_TEXT)
                add_csv_text(&line, text_or(cell->text, ""));
        }
        put_line(&line);
    }
}

static json_t *json_from_cell(const struct report_cell *cell)
{
    if (cell->type == DROVER_SQL_INTEGER)
        return json_integer(cell->integer);
    if (cell->type == DROVER_SQL_REAL)
        return json_real(cell->real);
    return cell->type == DROVER_SQL_TEXT ? json_from_text(text_or(cell->text, "")) : json_null();
}

static int check_names(const struct report_row *names, struct drover_error *err)
{
    ARRAY_EACH(name, &names->cells)
        for (const struct report_cell *earlier = names->cells.items; earlier < name; earlier++)
            if (text_equal(earlier->text, name->text))
                return INVALID(err, "two columns are called \"%s\"; rename one with AS",
                               text_or(name->text, ""));
    return 0;
}

int report_print_json(const struct report_rows *rows, struct drover_error *err)
{
    const struct report_row *names = rows->items;
    if (check_names(names, err) < 0)
        return -1;
    struct json_list list = { 0 };
    for (const struct report_row *row = names + 1; row < names + rows->count; row++) {
        json_t *object = json_object();
        for (size_t i = 0; i < row->cells.count; i++)
            json_set(object, text_or(names->cells.items[i].text, ""),
                     json_from_cell(&row->cells.items[i]));
        json_list_add(&list, object);
    }
    json_list_end(&list);
    return 0;
}
