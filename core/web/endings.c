#include "web/endings.h"

#include <string.h>

enum {
    KEPT_ENDINGS = 1000,
    TRIM_AT = 2 * KEPT_ENDINGS
};

struct reader {
    struct endings *news;
    int64_t counted; /* the last record that is in the counts already */
};

static void drop_oldest(struct entries *entries)
{
    if (entries->count <= KEPT_ENDINGS)
        return;
    size_t excess = entries->count - KEPT_ENDINGS;
    for (size_t i = 0; i < excess; i++)
        record_clear(&task_row_schema, &entries->items[i].row);
    memmove(entries->items, entries->items + excess, KEPT_ENDINGS * sizeof *entries->items);
    entries->count = KEPT_ENDINGS;
}

static bool take_record(void *context, void *reply)
{
    const struct reader *reader = context;
    const struct accounting *record = reply;
    struct endings *news = reader->news;
    news->last_record = record->number;
    if (record->step || record->interim || record->import_time)
        return true;
    struct entry entry = entry_from_history(record);
    if (record->number > reader->counted)
        news->counts[entry.phase] += entry_tasks(&entry);
    *ARRAY_PUSH(&news->entries) = entry;
    if (news->entries.count >= TRIM_AT)
        drop_oldest(&news->entries);
    return true;
}

int endings_read(struct drover_client *client, const struct endings *known, struct endings *news,
                 struct drover_error *err)
{
    struct status master;
    *news = (struct endings){ 0 };
    if (client_ask(client, MESSAGE_GET_STATUS, NULL, MESSAGE_STATUS, &master, err) < 0)
        return -1;
    int64_t start_time = master.start_time;
    record_clear(&status_schema, &master);
    bool goes_on = start_time == known->master_start;
    *news = (struct endings){ .last_record = goes_on ? known->last_record : 0,
                              .master_start = start_time };
    struct reader reader = { news, known->master_start ? known->last_record : INT64_MAX };
    struct log_query query = { .after = goes_on ? known->last_record : -KEPT_ENDINGS };
    return client_read_log(client, MESSAGE_READ_HISTORY, query, take_record, &reader, err);
}

void endings_merge(struct endings *known, struct endings *news)
{
    if (news->master_start != known->master_start)
        entries_clear(&known->entries);
    ARRAY_EACH(entry, &news->entries)
        *ARRAY_PUSH(&known->entries) = *entry;
    ARRAY_CLEAR(&news->entries);
    drop_oldest(&known->entries);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        known->counts[phase] += news->counts[phase];
    known->last_record = news->last_record;
    known->master_start = news->master_start;
}

void endings_clear(struct endings *endings)
{
    entries_clear(&endings->entries);
}
