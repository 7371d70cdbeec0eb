/* LSF's listings: rows of named fields, in a command's own columns or those of -o, or as -json. */
#ifndef DROVER_CLI_LSF_TABLE_H
#define DROVER_CLI_LSF_TABLE_H

#include <jansson.h>

#include "cli/cli.h"

struct column {
    const char *field;
    const char *heading; /* NULL for the field's name in capitals */
    int width;           /* negative to align on the right; 0 for no padding */
    bool cuts;           /* longer text is cut, unless the table is wide */
};

/* It starts zeroed. */
struct table {
    ARRAY_OF(struct column) columns;
    char *delimiter; /* NULL for a space */
    bool is_custom;
    bool is_wide;
    bool is_json;
    bool has_no_heading;
    size_t row_count;
    json_t *records;
};

/* The flags that all these commands have, in a row. */
enum table_flag {
    TABLE_JSON,
    TABLE_NO_HEADING,
    TABLE_FORMAT,
    TABLE_WIDE,
    TABLE_FLAG_COUNT
};

/* clang-format off */
#define TABLE_FLAGS                                                                            \
    { "-json", NULL, "print the fields of -o as JSON" },                                       \
    { "-noheader", NULL, "leave out the headings" },                                           \
    { "-o", "\"FIELD[:[-]WIDTH]...\"", "choose the columns; delimiter='C' goes between them" }, \
    { "-w", NULL, "cut nothing short" }
/* clang-format on */

/* Takes one of those. `fields` are all that -o may name, as "NAME" or "NAME/ALIAS", with blanks. */
int table_take(struct table *table, int which, const char *argument, const char *fields,
               struct drover_error *err);
/* Appends columns, unless -o has chosen them. */
void table_add_columns(struct table *table, const struct column *columns, size_t count);
bool table_has_field(const struct table *table, const char *field);

/* Sets a field of a row. */
void row_put(struct settings *row, const char *field, const char *format, ...) PRINTF_LIKE(3);
/* Prints a row, the first after the headings, and clears it. A field that is missing shows as "-".
 */
void table_print_row(struct table *table, struct settings *row);
/* Adds a JSON record, which it takes over. */
void table_add_record(struct table *table, json_t *record);
/* Prints the JSON, if that was asked for, with the number of records under `count_name`. */
void table_finish(struct table *table, const char *count_name);
void table_clear(struct table *table);

/* "3.9G", as lsload and lshosts show a size. */
struct label table_format_size(double bytes);

#endif
