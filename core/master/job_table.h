/* The live jobs in order of id, so that a walk can stop at any id and go on later. */
#ifndef DROVER_MASTER_JOB_TABLE_H
#define DROVER_MASTER_JOB_TABLE_H

#include "base/array.h"
#include "base/map.h"

struct job;

/* A zeroed table is empty. */
struct job_table {
    ARRAY_OF(struct job_entry) entries;
    size_t live;
};

/* `id` is greater than any added before. */
void job_table_add(struct job_table *table, int64_t id, struct job *job);
void job_table_remove(struct job_table *table, int64_t id);
/* Each gives NULL if there is no such job. */
struct job *job_table_find(const struct job_table *table, int64_t id);
struct job *job_table_after(const struct job_table *table, int64_t id);
struct job *job_table_before(const struct job_table *table, int64_t id);
void job_table_clear(struct job_table *table);

/* A table for each owner. It starts zeroed. */
struct job_tables {
    struct map by_owner;
};

void job_tables_add(struct job_tables *tables, const char *owner, int64_t id, struct job *job);
void job_tables_remove(struct job_tables *tables, const char *owner, int64_t id);
/* It is empty for one who has no jobs, and good until a job is added or removed. */
const struct job_table *job_tables_of(const struct job_tables *tables,
                                      const char *owner) NEVER_NULL;
/* Every job has been removed. */
void job_tables_clear(struct job_tables *tables);

#endif
