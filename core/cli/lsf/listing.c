#include "cli/lsf/listing.h"

#include <fnmatch.h>
#include <string.h>

#include "base/clock.h"
#include "cli/outline.h"
#include "model/lsf_words.h"
#include "model/pattern.h"
#include "wire/codec.h"

enum {
    FIRST_HISTORY_READ = 256,
    HISTORY_GROWTH = 8
};

struct fetch {
    const struct lsf_site *site;
    struct lsf_filter *filter;
    struct lsf_listing *listing;
    struct texts users;
    int64_t last_before; /* the newest record from before the live jobs were listed */
    int64_t since;       /* records of tasks that ended earlier are left out */
    int64_t seen;
    bool has_seen_older;
    struct lsf_entries all;
};

static int settle_users(struct fetch *fetch, struct drover_error *err)
{
    ARRAY_EACH(user, &fetch->filter->users)
        texts_add(&fetch->users, *user);
    if (fetch->users.count == 0 && fetch->filter->targets.count)
        texts_add(&fetch->users, "*");
    if (fetch->users.count)
        return 0;
    struct owner caller;
    if (client_ask(fetch->site->client, MESSAGE_GET_CALLER, NULL, MESSAGE_CALLER, &caller, err) < 0)
        return -1;
    texts_add(&fetch->users, caller.name);
    record_clear(&owner_schema, &caller);
    return 0;
}

static int fetch_live(struct fetch *fetch, const struct integers *ids, struct drover_error *err)
{
    struct job_query query = { .selection.users = fetch->users, .with_record = true };
    ARRAY_EACH(id, ids)
        ARRAY_PUSH(&query.selection.targets)->job = *id;
    int status = client_call(fetch->site->client, MESSAGE_LIST_JOBS, &query, MESSAGE_TASK_ROW,
                             &fetch->listing->rows, err);
    ARRAY_CLEAR(&query.selection.targets);
    return status;
}

static bool note_last(void *context, void *reply)
{
    ((struct fetch *)context)->last_before = ((const struct accounting *)reply)->number;
    return true;
}

static bool keep_record(void *context, void *reply)
{
    struct fetch *fetch = context;
    struct accounting *record = reply;
    /* An imported record is another cluster's. Only its arrival says how far back this is. */
    int64_t arrival = record->import_time ? record->import_time : record->result.end_time;
    bool is_older = arrival < fetch->since;
    fetch->has_seen_older = fetch->has_seen_older || (is_older && fetch->seen == 0);
    fetch->seen++;
    if (is_older || record->import_time || record->interim || record->step ||
        !patterns_match(&fetch->users, record->owner))
        return true;
    *ARRAY_PUSH(&fetch->listing->records) = *record;
    *record = (struct accounting){ 0 };
    return true;
}

static int read_history(struct fetch *fetch, struct log_query query, struct drover_error *err)
{
    return client_read_log(fetch->site->client, MESSAGE_READ_HISTORY, query, keep_record, fetch,
                           err);
}

/* The history is in order of ending but has no index by time, so it is read ever further back. */
static int read_recent_history(struct fetch *fetch, struct drover_error *err)
{
    fetch->since = clock_now() - fetch->site->params.clean_seconds * MS_PER_SECOND;
    for (int64_t count = FIRST_HISTORY_READ;; count *= HISTORY_GROWTH) {
        records_clear(&accounting_schema, &fetch->listing->records);
        fetch->seen = 0;
        int64_t after = count < fetch->last_before ? fetch->last_before - count : 0;
        if (read_history(fetch, (struct log_query){ .after = after }, err) < 0)
            return -1;
        if (fetch->has_seen_older || after == 0)
            return 0;
    }
}

static int fetch_history(struct fetch *fetch, const struct integers *ids, struct drover_error *err)
{
    const char *name = fetch->filter->name;
    if (ids->count == 0 && !fetch->filter->reads_all_history)
        return read_recent_history(fetch, err);
    if (ids->count == 0) {
        char *valid = name && !strpbrk(name, "*\\") ? lsf_valid_name(name) : NULL;
        int status = read_history(fetch, (struct log_query){ .name = valid }, err);
        free(valid);
        return status;
    }
    ARRAY_EACH(id, ids) {
        const struct lsf_job *live = map_get_id(&fetch->listing->jobs, *id);
        if ((!live || live->is_array) &&
            read_history(fetch, (struct log_query){ .job = *id }, err) < 0)
            return -1;
    }
    return 0;
}

static struct lsf_job *add_job(struct lsf_listing *listing, int64_t id, const char *owner,
                               int64_t submit_time, bool is_array)
{
    struct lsf_job *job = xalloc(sizeof *job);
    *job = (struct lsf_job){
        .id = id, .owner = text_or(owner, ""), .submit_time = submit_time, .is_array = is_array
    };
    map_put_id(&listing->jobs, &job->id, job);
    return job;
}

static void add_entry(struct fetch *fetch, struct lsf_job *job, const struct lsf_entry *entry)
{
    *ARRAY_PUSH(&job->entries) = fetch->all.count;
    *ARRAY_PUSH(&fetch->all) = *entry;
}

static void add_row(struct fetch *fetch, const struct task_row *row)
{
    struct lsf_job *job = map_get_id(&fetch->listing->jobs, row->job);
    if (!job) {
        struct job_record record;
        struct drover_error ignored; /* it is empty then */
        codec_decode_stored(&job_record_schema, row->record.data, row->record.size, &record,
                            &ignored);
        job = add_job(fetch->listing, row->job, row->owner, row->submit_time, row->array);
        job->spec = record.spec;
        record.spec = (struct job_spec){ 0 };
        record_clear(&job_record_schema, &record);
    }
    add_entry(
        fetch, job,
        &(struct lsf_entry){ .job = job,
                             .tasks = row->tasks,
                             .state = lsf_state_of(row),
                             .flags = row->flags,
                             .queue = row->queue,
                             .host = row->host,
                             .slots = row->slots,
                             .grants = row->grants,
                             .result = { .start_time = row->start_time, .usage = row->usage } });
}

static bool was_listed_live(const struct fetch *fetch, const struct lsf_job *job,
                            const struct accounting *record)
{
    for (size_t i = 0; record->number > fetch->last_before && i < job->entries.count; i++) {
        const struct lsf_entry *entry = &fetch->all.items[job->entries.items[i]];
        if (entry->state & STATES_FINISHED)
            break;
        if (task_range_intersect(&entry->tasks, &record->tasks).first)
            return true;
    }
    return false;
}

static void add_record(struct fetch *fetch, const struct accounting *record)
{
    struct lsf_job *job = map_get_id(&fetch->listing->jobs, record->job);
    if (job && was_listed_live(fetch, job, record))
        return;
    if (!job) {
        job =
            add_job(fetch->listing, record->job, record->owner, record->submit_time, record->array);
        outline_read(record, &job->spec);
        text_replace(&job->spec.name, record->name);
        text_replace(&job->spec.account, record->account);
        text_replace(&job->spec.project, record->project);
    }
    add_entry(fetch, job,
              &(struct lsf_entry){ .job = job,
                                   .tasks = record->tasks,
                                   .state = lsf_is_done(&record->result) ? STATE_DONE : STATE_EXIT,
                                   .queue = record->queue,
                                   .host = record->host,
                                   .slots = record->slots,
                                   .grants = record->grants,
                                   .result = record->result });
}

static int fetch_all(struct fetch *fetch, struct drover_error *err)
{
    const struct lsf_filter *filter = fetch->filter;
    bool needs_history = filter->targets.count || (filter->states & STATES_FINISHED);
    struct integers ids = { 0 };
    ARRAY_EACH(target, &filter->targets)
        *ARRAY_PUSH(&ids) = target->job;
    integers_sort_unique(&ids);
    int status = settle_users(fetch, err);
    if (status == 0 && needs_history)
        status = client_read_log(fetch->site->client, MESSAGE_READ_HISTORY,
                                 (struct log_query){ .after = -1 }, note_last, fetch, err);
    if (status == 0)
        status = fetch_live(fetch, &ids, err);
    ARRAY_EACH(row, &fetch->listing->rows)
        add_row(fetch, row);
    if (status == 0 && needs_history)
        status = fetch_history(fetch, &ids, err);
    ARRAY_EACH(record, &fetch->listing->records)
        add_record(fetch, record);
    ARRAY_CLEAR(&ids);
    return status;
}

static bool is_in_queue(const struct lsf_entry *entry, const char *queue)
{
    if (entry->queue)
        return text_equal(entry->queue, queue);
    const struct texts *asked = &entry->job->spec.request.hard_queues;
    bool found = asked->count == 0;
    ARRAY_EACH(instance, asked) {
        char *pattern = xmemdup(*instance, strcspn(*instance, "@"));
        found = found || pattern_matches(pattern, queue, MATCH_CASE);
        free(pattern);
    }
    return found;
}

static bool is_on_hosts(const struct lsf_entry *entry, const struct texts *hosts)
{
    ARRAY_EACH(grant, &entry->grants)
        if (texts_contain(hosts, grant->host))
            return true;
    return entry->host && texts_contain(hosts, entry->host);
}

static bool is_in_group(const struct lsf_entry *entry, const char *group)
{
    const char *own = text_or(settings_get(&entry->job->spec.dialect.typed, "-g"), "");
    size_t length = strlen(group);
    length -= length > 0 && group[length - 1] == '/';
    return *own && strncmp(own, group, length) == 0 && (!own[length] || own[length] == '/');
}

static bool passes(const struct lsf_filter *filter, const struct lsf_entry *entry)
{
    return (entry->state & filter->states) &&
           (!filter->queue || is_in_queue(entry, filter->queue)) &&
           (!filter->hosts.count || is_on_hosts(entry, &filter->hosts)) &&
           (!filter->project || text_equal(lsf_entry_project(entry), filter->project)) &&
           (!filter->group || is_in_group(entry, filter->group)) &&
           (!filter->name || fnmatch(filter->name, lsf_job_name(&entry->job->spec), 0) == 0);
}

/* Appends the parts of an entry that have these indexes, or with none the whole of it. */
static void add_elements(struct lsf_entries *entries, const struct lsf_entry *entry,
                         const struct indexes *indexes)
{
    if (indexes->count == 0)
        *ARRAY_PUSH(entries) = *entry;
    struct indexes tasks = { 0 };
    for (size_t i = 0; entry->job->is_array && i < indexes->count; i++)
        dialect_find_tasks(&entry->job->spec.dialect, &indexes->items[i], &tasks);
    ARRAY_EACH(range, &tasks) {
        struct lsf_entry part = *entry;
        part.tasks = task_range_intersect(&entry->tasks, range);
        if (part.tasks.first)
            *ARRAY_PUSH(entries) = part;
    }
    ARRAY_CLEAR(&tasks);
}

static int compare_by_job(const void *a, const void *b)
{
    const struct lsf_entry *left = a;
    const struct lsf_entry *right = b;
    int order = compare_integers(&left->job->id, &right->job->id);
    return order ? order : compare_integers(&left->tasks.first, &right->tasks.first);
}

static int phase_of(const struct lsf_entry *entry)
{
    return !(entry->state & STATES_STARTED) + !!(entry->state & STATES_FINISHED);
}

static int compare_by_phase(const void *a, const void *b)
{
    int order = phase_of(a) - phase_of(b);
    return order ? order : compare_by_job(a, b);
}

static void choose_target(const struct fetch *fetch, struct lsf_target *target)
{
    const struct lsf_job *job = map_get_id(&fetch->listing->jobs, target->job);
    struct lsf_entries chosen = { 0 };
    target->is_known = job;
    for (size_t i = 0; job && i < job->entries.count; i++) {
        const struct lsf_entry *entry = &fetch->all.items[job->entries.items[i]];
        if (passes(fetch->filter, entry))
            add_elements(&chosen, entry, &target->indexes);
    }
    target->has_entries = chosen.count;
    ARRAY_SORT(&chosen, compare_by_job);
    ARRAY_EACH(entry, &chosen)
        *ARRAY_PUSH(&fetch->listing->entries) = *entry;
    ARRAY_CLEAR(&chosen);
}

static void choose(const struct fetch *fetch)
{
    struct lsf_filter *filter = fetch->filter;
    ARRAY_EACH(target, &filter->targets)
        choose_target(fetch, target);
    if (filter->targets.count)
        return;
    ARRAY_EACH(entry, &fetch->all)
        if (passes(filter, entry))
            add_elements(&fetch->listing->entries, entry, &filter->name_indexes);
    ARRAY_SORT(&fetch->listing->entries, compare_by_phase);
}

int lsf_list(const struct lsf_site *site, struct lsf_filter *filter, struct lsf_listing *listing,
             struct drover_error *err)
{
    struct fetch fetch = { .site = site, .filter = filter, .listing = listing };
    int status = fetch_all(&fetch, err);
    if (status == 0)
        choose(&fetch);
    texts_clear(&fetch.users);
    ARRAY_CLEAR(&fetch.all);
    return status;
}

void lsf_listing_sort_by_job(struct lsf_listing *listing)
{
    ARRAY_SORT(&listing->entries, compare_by_job);
}

void lsf_listing_clear(struct lsf_listing *listing)
{
    size_t position = 0;
    for (struct lsf_job *job; (job = map_next(&listing->jobs, &position));) {
        record_clear(&job_spec_schema, &job->spec);
        ARRAY_CLEAR(&job->entries);
        free(job);
    }
    map_clear(&listing->jobs);
    ARRAY_CLEAR(&listing->entries);
    records_clear(&task_row_schema, &listing->rows);
    records_clear(&accounting_schema, &listing->records);
}
