/* A table on the screen. */
#ifndef DROVER_TOP_PANE_H
#define DROVER_TOP_PANE_H

#include "top/table.h"

enum {
    PANE_HEADER_LINES = 2
};

struct pane {
    struct table *table;
    size_t order; /* the column that it is sorted by */
    bool reversed;
    int first; /* the row at the top; drawing brings it within bounds */
    int page;  /* how many rows there was last room for */
};

struct pane_look {
    int top;
    int height; /* with the header */
    bool has_focus;
    bool is_faint;
    int64_t as_of; /* when its rows were listed, if that is worth saying; else 0 */
};

/* Sorts the pane's table, and draws the rows that fit. */
void pane_draw(struct pane *pane, const struct pane_look *look);

#endif
