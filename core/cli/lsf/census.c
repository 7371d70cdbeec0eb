#include "cli/lsf/census.h"

#include <inttypes.h>

#include "cli/lsf/table.h"
#include "cli/queues.h"

struct named_counts {
    struct slot_counts counts;
    char *name;
};

static void count(struct map *map, const char *name, enum lsf_state state, int64_t slots)
{
    struct named_counts *named = map_get_text(map, name);
    if (!named) {
        named = xalloc(sizeof *named);
        named->name = xstrdup(name);
        map_put_text(map, named->name, named);
    }
    if (state & STATES_WAITING)
        named->counts.pending += slots;
    else if (state == STATE_USUSP)
        named->counts.user_suspended += slots;
    else if (state == STATE_SSUSP)
        named->counts.system_suspended += slots;
    else
        named->counts.running += slots;
}

static void count_grant(struct census *census, const char *queue, const char *host,
                        enum lsf_state state, int64_t slots)
{
    count(&census->queues, queue, state, slots);
    count(&census->hosts, host, state, slots);
}

/* A job from qsub may name no queue, and then counts in the default one. */
static void count_entry(struct census *census, const struct lsf_site *site,
                        const struct lsf_entry *entry)
{
    if (entry->host && entry->grants.count == 0)
        count_grant(census, entry->queue, entry->host, entry->state, entry->slots);
    ARRAY_EACH(grant, &entry->grants)
        count_grant(census, grant->queue, grant->host, entry->state, grant->slots);
    if (entry->host)
        return;
    struct label asked = lsf_entry_queue(entry);
    const char *queue = text_equal(asked.text, "-") ? lsf_default_queue(site) : asked.text;
    count(&census->queues, text_or(queue, ""), entry->state,
          entry->slots * task_range_count(&entry->tasks));
}

int census_take(struct census *census, const struct lsf_site *site, struct drover_error *err)
{
    struct lsf_filter filter = { .states = STATES_UNFINISHED };
    struct lsf_listing listing = { 0 };
    texts_add(&filter.users, "*");
    int status = queues_fetch(site->client, &(struct queue_filter){ 0 }, &census->instances, err);
    if (status == 0)
        status = lsf_list(site, &filter, &listing, err);
    ARRAY_EACH(entry, &listing.entries)
        count_entry(census, site, entry);
    lsf_listing_clear(&listing);
    lsf_filter_clear(&filter);
    return status;
}

struct slot_counts census_counts(const struct map *map, const char *name)
{
    const struct named_counts *named = map_get_text(map, name);
    return named ? named->counts : (struct slot_counts){ 0 };
}

void census_put(struct settings *row, struct slot_counts counts)
{
    int64_t suspended = counts.system_suspended + counts.user_suspended;
    row_put(row, "njobs", "%" PRId64, counts.pending + counts.running + suspended);
    row_put(row, "pend", "%" PRId64, counts.pending);
    row_put(row, "run", "%" PRId64, counts.running);
    row_put(row, "susp", "%" PRId64, suspended);
    row_put(row, "ssusp", "%" PRId64, counts.system_suspended);
    row_put(row, "ususp", "%" PRId64, counts.user_suspended);
}

static void clear_counts(struct map *map)
{
    size_t position = 0;
    for (struct named_counts *named; (named = map_next(map, &position));) {
        free(named->name);
        free(named);
    }
    map_clear(map);
}

void census_clear(struct census *census)
{
    records_clear(&queue_row_schema, &census->instances);
    clear_counts(&census->queues);
    clear_counts(&census->hosts);
}
