#include "master/name_search.h"

#include <string.h>
#include <sys/param.h>

enum {
    MAX_PREFIXES = 64,
    RECORDS_IN_PAGE = 500,
    /* Results can arrive late, so one old record does not prove that those before it are old. */
    RECORDS_IN_SAMPLE = 64
};

static struct sought_name *find_name(const struct name_search *search,
                                     const struct subject *subject)
{
    if (!subject->is_prefix)
        return map_get_text(&search->exact_by_text, subject->name);
    ARRAY_EACH(prefix, &search->prefixes)
        if (text_equal((*prefix)->text, subject->name))
            return *prefix;
    return NULL;
}

struct sought_name *name_search_add(struct name_search *search, const struct subject *subject,
                                    struct drover_error *err)
{
    struct sought_name *name = find_name(search, subject);
    if (name)
        return name;
    if (subject->is_prefix && search->prefixes.count == MAX_PREFIXES) {
        error_set(err, DROVER_ERROR_INVALID, "at most %d different names may end in \"*\"",
                  MAX_PREFIXES);
        return NULL;
    }
    name = xalloc(sizeof *name);
    name->text = subject->name;
    if (subject->is_prefix) {
        *ARRAY_PUSH(&search->prefixes) = name;
    } else {
        *ARRAY_PUSH(&search->exact) = name;
        map_put_text(&search->exact_by_text, name->text, name);
    }
    return name;
}

bool name_search_is_empty(const struct name_search *search)
{
    return search->exact.count == 0 && search->prefixes.count == 0;
}

/* An array has a record for each task, so repeats are many. */
static void add_job(struct sought_name *name, int64_t job)
{
    struct integers *jobs = &name->jobs;
    if (jobs->count == 0 || jobs->items[jobs->count - 1] != job)
        *ARRAY_PUSH(jobs) = job;
}

static void offer_to_prefixes(struct name_search *search, const char *name, int64_t job)
{
    ARRAY_EACH(prefix, &search->prefixes)
        if (text_starts_with(name, (*prefix)->text))
            add_job(*prefix, job);
}

static bool is_eligible(const struct name_search *search, int64_t job, const char *owner)
{
    return job != search->excluded && text_equal(owner, search->owner);
}

void name_search_offer(struct name_search *search, const struct job *job)
{
    if (!is_eligible(search, job->sched.id, job_owner(job)))
        return;
    struct sought_name *exact = map_get_text(&search->exact_by_text, job->dossier->name);
    if (exact)
        add_job(exact, job->sched.id);
    offer_to_prefixes(search, job->dossier->name, job->sched.id);
}

/* A place in the history that is twice as far from its end. */
static int64_t further_back(const struct name_search *search, int64_t place)
{
    return MAX(0, place - MAX(search->history_end - place, RECORDS_IN_SAMPLE));
}

static int note_newest(void *newest, int64_t number, void *entry, struct drover_error *err)
{
    (void)number;
    (void)err;
    const struct accounting *record = entry;
    int64_t arrival = record->import_time ? record->import_time : record->result.end_time;
    *(int64_t *)newest = MAX(*(int64_t *)newest, arrival);
    return 0;
}

/* The store reads only forwards, so the window's start is found by leaping back. */
static int seek_window(struct name_search *search, struct store *store, struct drover_error *err)
{
    int64_t place = search->window_start ? search->window_start : search->history_end;
    struct drover_store_query query = { .log = DROVER_LOG_HISTORY,
                                        .after = MAX(0, place - RECORDS_IN_SAMPLE),
                                        .limit = RECORDS_IN_SAMPLE };
    int64_t newest = 0;
    int count = store_read_entries(store, query, &accounting_schema, note_newest, &newest, err);
    search->window_start = newest < search->cutoff ? place : further_back(search, place);
    search->knows_window = newest < search->cutoff || search->window_start == 0;
    search->reach = search->window_start;
    search->position = search->window_start;
    return count;
}

/* NULL once it is the turn of the prefixes. */
static struct sought_name *present_name(const struct name_search *search)
{
    return search->exact_done < search->exact.count ? search->exact.items[search->exact_done]
                                                    : NULL;
}

static int note_record(void *context, int64_t number, void *entry, struct drover_error *err)
{
    (void)err;
    struct name_search *search = context;
    const struct accounting *record = entry;
    struct sought_name *exact = present_name(search);
    bool is_recent = record->result.end_time >= search->cutoff;
    search->position = number;
    if (record->step || record->interim || record->import_time ||
        !is_eligible(search, record->job, record->owner))
        return 0;
    if (exact && is_recent)
        add_job(exact, record->job);
    else if (exact)
        exact->latest = record->job;
    else if (is_recent)
        offer_to_prefixes(search, text_or(record->name, ""), record->job);
    return 0;
}

/* Looks further back for a name that nothing has answered to, or else goes on to the next. */
static void conclude_name(struct name_search *search, struct sought_name *name)
{
    if (name->jobs.count == 0 && name->latest)
        add_job(name, name->latest);
    if (name->jobs.count == 0 && search->reach > 0) {
        search->reach = further_back(search, search->reach);
    } else {
        search->exact_done++;
        search->reach = search->window_start;
    }
    search->position = search->reach;
    search->is_done = !present_name(search) && search->prefixes.count == 0;
}

int name_search_read(struct name_search *search, struct store *store, struct drover_error *err)
{
    if (!search->knows_window)
        return seek_window(search, store, err);
    struct sought_name *exact = present_name(search);
    struct drover_store_query query = { .log = DROVER_LOG_HISTORY,
                                        .after = search->position,
                                        .name = exact ? exact->text : NULL,
                                        .limit = RECORDS_IN_PAGE };
    int count = store_read_entries(store, query, &accounting_schema, note_record, search, err);
    if (count == RECORDS_IN_PAGE && search->position < search->history_end)
        return count;
    if (exact)
        conclude_name(search, exact);
    else
        search->is_done = true;
    return count;
}

static void free_name(struct sought_name *name)
{
    ARRAY_CLEAR(&name->jobs);
    free(name);
}

void name_search_clear(struct name_search *search)
{
    ARRAY_EACH(name, &search->exact)
        free_name(*name);
    ARRAY_EACH(name, &search->prefixes)
        free_name(*name);
    ARRAY_CLEAR(&search->exact);
    ARRAY_CLEAR(&search->prefixes);
    map_clear(&search->exact_by_text);
    text_replace(&search->owner, NULL);
}
