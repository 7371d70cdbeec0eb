#include "master/job_table.h"

#include <string.h>
#include <sys/param.h>

struct job_entry {
    int64_t id;
    struct job *job; /* NULL once removed; the gaps are closed when they are the majority */
};

struct owners_table {
    struct job_table table;
    char owner[];
};

/* The index of the first entry with this id or a greater one. */
static size_t position_of(const struct job_table *table, int64_t id)
{
    size_t count = table->entries.count;
    if (count == 0)
        return 0;
    /* Ids mostly follow each other closely, which leaves few places where this one can be. */
    int64_t first = table->entries.items[0].id;
    int64_t last = table->entries.items[count - 1].id;
    if (id <= first || id > last)
        return id <= first ? 0 : count;
    size_t low = count - 1 - MIN((size_t)(last - id), count - 1);
    size_t high = MIN((size_t)(id - first), count - 1);
    while (low < high) {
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

void job_tables_add(struct job_tables *tables, const char *owner, int64_t id, struct job *job)
{
    struct owners_table *own = map_get_text(&tables->by_owner, owner);
    if (!own) {
        size_t size = strlen(owner) + 1;
        own = xalloc(sizeof *own + size);
        memcpy(own->owner, owner, size);
        map_put_text(&tables->by_owner, own->owner, own);
    }
    job_table_add(&own->table, id, job);
}

void job_tables_remove(struct job_tables *tables, const char *owner, int64_t id)
{
    struct owners_table *own = map_get_text(&tables->by_owner, owner);
    job_table_remove(&own->table, id);
    if (own->table.live > 0)
        return;
    map_remove(&tables->by_owner, owner, strlen(owner));
    job_table_clear(&own->table);
    free(own);
}

const struct job_table *job_tables_of(const struct job_tables *tables, const char *owner)
{
    static const struct job_table none;
    const struct owners_table *own = map_get_text(&tables->by_owner, owner);
    return own ? &own->table : &none;
}

void job_tables_clear(struct job_tables *tables)
{
    map_clear(&tables->by_owner);
}
