/* What the terminal can do. It stands apart because <term.h> makes macros of common words. */
#ifndef DROVER_TOP_TERMINAL_H
#define DROVER_TOP_TERMINAL_H

#include <stdbool.h>

/* Whether input and output are a terminal that can move its cursor. */
bool terminal_has_screen(void);

#endif
