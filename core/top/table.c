#include "top/table.h"

#include <inttypes.h>
#include <string.h>

struct cell cell_of_text(const char *text, enum tone tone)
{
    return (struct cell){ .text = xstrdup(text), .tone = tone };
}

struct cell cell_of_count(int64_t count, enum tone tone)
{
    return (struct cell){ .text = xformat("%" PRId64, count),
                          .number = (double)count,
                          .tone = count ? tone : TONE_FAINT };
}

struct cell cell_of_slots(int64_t used, int64_t total)
{
    double fill = total ? (double)used / (double)total : 0;
    return (struct cell){ .text = xformat("%" PRId64 "/%" PRId64, used, total),
                          .number = fill,
                          .fill = fill,
                          .tone = TONE_ACCENT };
}

struct cell cell_of_unknown(void)
{
    return (struct cell){ .text = xstrdup("-"), .number = -1, .tone = TONE_FAINT };
}

bool column_is_numeric(const struct column *column)
{
    return column->kind == COLUMN_NUMBER || column->kind == COLUMN_GAUGE;
}

struct order {
    size_t column;
    bool by_text;
    bool reversed;
};

static int compare_rows(const void *first, const void *second, void *context)
{
    const struct order *order = context;
    const struct row *a = first;
    const struct row *b = second;
    const struct cell *x = &a->cells[order->column];
    const struct cell *y = &b->cells[order->column];
    int result = order->by_text ? strverscmp(x->text, y->text)
                                : (x->number < y->number) - (x->number > y->number);
    if (result == 0)
        return strverscmp(a->cells->text, b->cells->text);
    return order->reversed ? -result : result;
}

void table_sort(struct table *table, size_t column, bool reversed)
{
    struct order order = { column, table->columns[column].kind == COLUMN_TEXT, reversed };
    if (table->rows.count)
        qsort_r(table->rows.items, table->rows.count, sizeof(struct row), compare_rows, &order);
}

void table_clear(struct table *table)
{
    ARRAY_EACH(row, &table->rows)
        for (size_t i = 0; i < table->column_count; i++)
            free(row->cells[i].text);
    ARRAY_CLEAR(&table->rows);
}
