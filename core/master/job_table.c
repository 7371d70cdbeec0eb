#include "master/job_table.h"

struct job_entry {
    int64_t id;
    struct job *job; /* NULL once removed; the gaps are closed when they are the majority */
};

/* The index of the first entry with this id or a greater one. */
static size_t position_of(const struct job_table *table, int64_t id)
{
    size_t low = 0;
    for (size_t high = table->entries.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (table->entries.items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void job_table_add(struct job_table *table, int64_t id, struct job *job)
{
    *ARRAY_PUSH(&table->entries) = (struct job_entry){ id, job };
    table->live++;
}

void job_table_remove(struct job_table *table, int64_t id)
{
    table->entries.items[position_of(table, id)].job = NULL;
    if (2 * --table->live >= table->entries.count)
        return;
    size_t kept = 0;
    ARRAY_EACH(entry, &table->entries)
        if (entry->job)
            table->entries.items[kept++] = *entry;
    table->entries.count = kept;
}

struct job *job_table_find(const struct job_table *table, int64_t id)
{
    size_t index = position_of(table, id);
    if (index == table->entries.count || table->entries.items[index].id != id)
        return NULL;
    return table->entries.items[index].job;
}

struct job *job_table_after(const struct job_table *table, int64_t id)
{
    for (size_t index = position_of(table, id + 1); index < table->entries.count; index++)
        if (table->entries.items[index].job)
            return table->entries.items[index].job;
    return NULL;
}

struct job *job_table_before(const struct job_table *table, int64_t id)
{
    for (size_t index = position_of(table, id); index > 0; index--)
        if (table->entries.items[index - 1].job)
            return table->entries.items[index - 1].job;
    return NULL;
}

void job_table_clear(struct job_table *table)
{
    ARRAY_CLEAR(&table->entries);
    table->live = 0;
}
