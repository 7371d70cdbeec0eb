/* The terminal, through curses. All text passes here, and so none can act as a control. */
#ifndef DROVER_TOP_PAINT_H
#define DROVER_TOP_PAINT_H

#include <curses.h>

#include "top/table.h"

/* Takes the terminal over, until paint_end restores it. */
void paint_begin(void);
void paint_end(void);

/* A place on the screen. Painting moves it to the right, and is cut at the edge. */
struct brush {
    int y;
    int x;
};

attr_t paint_style(enum tone tone);
/* The columns that a text takes. */
int paint_width(const char *text);
void paint_text(struct brush *brush, attr_t style, const char *text);
/* Paints exactly `width` columns. A text that is too long ends in a mark. */
void paint_field(struct brush *brush, attr_t style, const char *text, int width, bool to_right);
/* Paints a bar, of which a `fill` of 1 or more is full. */
void paint_bar(struct brush *brush, attr_t style, double fill, int width);
void paint_arrow(struct brush *brush, attr_t style, bool up);
/* Paints `style` over the rest of the line, and leaves the brush where it is. */
void paint_band(const struct brush *brush, attr_t style);
/* Paints a time of day. */
void paint_time(struct brush *brush, attr_t style, int64_t moment);

#endif
