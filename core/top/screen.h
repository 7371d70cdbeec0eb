/* The whole screen: the summary, the panes and the help. */
#ifndef DROVER_TOP_SCREEN_H
#define DROVER_TOP_SCREEN_H

#include "top/board.h"
#include "top/pane.h"

/* What the keys change. */
struct screen {
    struct pane panes[TABLE_COUNT];
    size_t focus;
    bool is_zoomed;
    bool shows_help;
};

/* Draws into the memory of curses, for the caller to refresh. The caller holds the board's lock. */
void screen_draw(struct screen *screen, const struct board *board);

#endif
