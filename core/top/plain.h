/* The form for pipes and files. */
#ifndef DROVER_TOP_PLAIN_H
#define DROVER_TOP_PLAIN_H

#include "top/board.h"

/* Sorts the tables and prints them whole, after a summary. */
void plain_print(struct board *board);

#endif
