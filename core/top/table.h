/* Rows of cells that can be sorted: what both the screen and the plain form show. */
#ifndef DROVER_TOP_TABLE_H
#define DROVER_TOP_TABLE_H

#include "base/text.h"

enum {
    MAX_COLUMNS = 8
};

enum tone {
    TONE_PLAIN,
    TONE_FAINT,
    TONE_GOOD,
    TONE_WARNING,
    TONE_BAD,
    TONE_ACCENT,
};

enum column_kind {
    COLUMN_TEXT,   /* sorted by its text */
    COLUMN_STATE,  /* a word, sorted by its number */
    COLUMN_NUMBER, /* aligned to the right */
    COLUMN_GAUGE,  /* the same, and a bar on the screen */
};

struct column {
    const char *heading;
    enum column_kind kind;
};

struct cell {
    char *text;    /* as it came, and so not yet safe to show */
    double number; /* what it is sorted by; negative if that is unknown */
    double fill;   /* of a gauge: 1 is full */
    enum tone tone;
};

struct row {
    struct cell cells[MAX_COLUMNS]; /* the first is its name */
};

struct table {
    const char *title;
    const struct column *columns;
    size_t column_count;
    size_t usual_order; /* the column that it is sorted by at first */
    ARRAY_OF(struct row) rows;
};

/* Each makes a cell that owns a copy of its text. */
struct cell cell_of_text(const char *text, enum tone tone);
/* `tone` is for a count other than 0. */
struct cell cell_of_count(int64_t count, enum tone tone);
/* "USED/TOTAL", sorted by the part that is used. */
struct cell cell_of_slots(int64_t used, int64_t total);
struct cell cell_of_unknown(void);

bool column_is_numeric(const struct column *column);

/* Texts go up and numbers down, unless `reversed`. Ties go by name. */
void table_sort(struct table *table, size_t column, bool reversed);
/* Frees the rows, and keeps the columns. */
void table_clear(struct table *table);

#endif
