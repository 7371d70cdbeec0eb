#include "top/pane.h"

#include <sys/param.h>

#include "base/units.h"
#include "top/paint.h"

enum {
    GAP = 2, /* before a column; a heading's mark of order is in there too */
    MAX_TEXT_WIDTH = 32,
    MIN_NAME_WIDTH = 8,
    MIN_BAR_WIDTH = 3,
    MAX_BAR_WIDTH = 20,
    NOTE_SHARE = 3, /* notes get at least one part in so many of the spare room */
};

struct layout {
    int widths[MAX_COLUMNS];
    int bar; /* 0 if there is no room for bars */
};

/* The last column, if it is text, takes the rest of the line. */
static bool is_note(const struct table *table, size_t column)
{
    return column == table->column_count - 1 && table->columns[column].kind == COLUMN_TEXT;
}

/* All rows count, so that the columns stand still while the pane scrolls. */
static int widest(const struct table *table, size_t column)
{
    int width = paint_width(table->columns[column].heading);
    if (is_note(table, column))
        return width;
    ARRAY_EACH(row, &table->rows) {
        int own = paint_width(row->cells[column].text);
        width = MAX(width, own);
    }
    return MIN(width, MAX_TEXT_WIDTH);
}

static struct layout lay_out(const struct table *table)
{
    struct layout layout = { 0 };
    int spare = COLS;
    int gauges = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        layout.widths[i] = widest(table, i);
        spare -= layout.widths[i] + GAP;
        gauges += table->columns[i].kind == COLUMN_GAUGE;
    }
    if (spare < 0 && layout.widths[0] > MIN_NAME_WIDTH)
        layout.widths[0] = MAX(layout.widths[0] + spare, MIN_NAME_WIDTH);
    if (is_note(table, table->column_count - 1))
        spare -= spare / NOTE_SHARE;
    int bar = gauges ? spare / gauges - 1 : 0;
    layout.bar = bar < MIN_BAR_WIDTH ? 0 : MIN(bar, MAX_BAR_WIDTH);
    return layout;
}

static int bar_width(const struct layout *layout, const struct column *column)
{
    return column->kind == COLUMN_GAUGE ? layout->bar : 0;
}

static void draw_title(const struct pane *pane, const struct pane_look *look)
{
    struct brush brush = { look->top, 1 };
    int count = (int)pane->table->rows.count;
    attr_t style = look->has_focus ? paint_style(TONE_ACCENT) : A_NORMAL;
    paint_text(&brush, style | A_BOLD, pane->table->title);
    if (count > pane->page)
        paint_text(&brush, A_DIM,
                   label_format(" %d-%d of", pane->first + 1, pane->first + pane->page).text);
    paint_text(&brush, A_DIM, label_format(" %d", count).text);
    if (look->as_of) {
        paint_text(&brush, A_DIM, ", as of ");
        paint_time(&brush, A_DIM, look->as_of);
    }
}

static void draw_headings(const struct pane *pane, const struct layout *layout,
                          const struct pane_look *look)
{
    const struct table *table = pane->table;
    struct brush brush = { look->top + 1, 0 };
    attr_t style = look->has_focus ? paint_style(TONE_ACCENT) | A_REVERSE : A_UNDERLINE;
    paint_band(&brush, style);
    brush.x++;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        int bar = bar_width(layout, column);
        int next = brush.x + layout->widths[i] + (bar ? bar + 1 : 0) + GAP;
        if (column_is_numeric(column))
            brush.x += layout->widths[i] - paint_width(column->heading);
        paint_text(&brush, i == pane->order ? style | A_BOLD : style, column->heading);
        bool rises = (column->kind == COLUMN_TEXT) != pane->reversed;
        if (i == pane->order)
            paint_arrow(&brush, style | A_BOLD, rises);
        brush.x = next;
    }
}

static void draw_row(const struct table *table, const struct layout *layout, const struct row *row,
                     int y, bool is_faint)
{
    struct brush brush = { y, 1 };
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        const struct cell *cell = &row->cells[i];
        attr_t style = paint_style(is_faint ? TONE_FAINT : cell->tone);
        int width = is_note(table, i) ? COLS - brush.x : layout->widths[i];
        /* Part of a number would read as another number. */
        if (column_is_numeric(column) && brush.x + width > COLS)
            return;
        paint_field(&brush, style, cell->text, width, column_is_numeric(column));
        int bar = bar_width(layout, column);
        if (bar && cell->number >= 0)
            paint_bar(&(struct brush){ y, brush.x + 1 }, style, cell->fill, bar);
        brush.x += (bar ? bar + 1 : 0) + GAP;
    }
}

void pane_draw(struct pane *pane, const struct pane_look *look)
{
    struct table *table = pane->table;
    int count = (int)table->rows.count;
    pane->page = MAX(look->height - PANE_HEADER_LINES, 1);
    pane->first = MAX(MIN(pane->first, count - pane->page), 0);
    table_sort(table, pane->order, pane->reversed);
    struct layout layout = lay_out(table);
    draw_title(pane, look);
    draw_headings(pane, &layout, look);
    for (int i = 0; i < pane->page && pane->first + i < count; i++)
        draw_row(table, &layout, &table->rows.items[pane->first + i],
                 look->top + PANE_HEADER_LINES + i, look->is_faint);
}
