/*
 * Rations the questions that only the master can answer. A desk puts one at a time, for a tenth
 * of the time at most, and gives the same answer to all who ask the same. Safe from any thread.
 */
#ifndef DROVER_WEB_DESK_H
#define DROVER_WEB_DESK_H

#include "web/exchange.h"

struct desk;

/* Asks the master, and fills an empty answer. */
typedef void desk_errand(const void *context, struct web_answer *answer);

/* Its answers are given again for `freshness` milliseconds. */
struct desk *desk_create(int64_t freshness) NEVER_NULL;
/*
 * Fills an empty answer to the question that `key` stands for. While the desk is busy or resting
 * that is an older answer; with none the caller waits, and is at last refused.
 */
void desk_ask(struct desk *desk, const char *key, desk_errand *errand, const void *context,
              struct web_answer *answer);
/* The number of errands so far. */
int64_t desk_errands(struct desk *desk);
/* Refuses all who wait, now and later. */
void desk_close(struct desk *desk);
/* No thread may be using it. */
void desk_destroy(struct desk *desk);

#endif
