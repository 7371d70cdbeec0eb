/* The columns of job_history and license_history, and the rows that a record makes in them. */
#ifndef DROVER_MASTER_HISTORY_ROWS_H
#define DROVER_MASTER_HISTORY_ROWS_H

#include <drover/store.h>

#include "model/accounting.h"

/* The first of the views. */
extern const struct drover_sql_view job_history_view;

/* A zeroed one is empty. */
struct history_rows {
    ARRAY_OF(struct drover_sql_row) rows;
    struct texts texts; /* that the values point to */
};

/* Adds a record's rows. A request under any of `memory_names` is one for memory. */
void history_rows_add(struct history_rows *rows, const struct accounting *record,
                      const struct texts *memory_names);
/* The rows as a list, valid until the next change; NULL if there are none. */
const struct drover_sql_row *history_rows_chain(struct history_rows *rows);
void history_rows_clear(struct history_rows *rows);

#endif
