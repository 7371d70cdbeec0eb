/*
 * Keeps the SQL views up with the history. They are filled from it in slices between commits, and
 * never in a task's own commit. So an older store, an import and a restore need no path of their
 * own.
 */
#ifndef DROVER_MASTER_HISTORY_VIEWS_H
#define DROVER_MASTER_HISTORY_VIEWS_H

#include "master/master.h"

/* In the order of a master's life. The last accepts one that was never opened. */
void history_views_open(struct master *master);
void history_views_stop(struct master *master);
void history_views_close(struct master *master);

/* The store has been read afresh. */
void history_views_begin(struct master *master);
/* There has been a commit. Its records get their rows within a second. */
void history_views_follow(struct master *master);
/* Whether the views hold the history up to a record. If not, it hurries, and calls queries_advance.
 */
bool history_views_await(struct master *master, int64_t number);
/* Says why they do not, and returns -1. */
int history_views_explain(const struct master *master, struct drover_error *err);

#endif
