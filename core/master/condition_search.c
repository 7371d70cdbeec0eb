#include "master/condition_search.h"

#include <inttypes.h>

#include "base/clock.h"

enum {
    /* The next commit waits for an errand, so each reads only about this many records. */
    RECORDS_IN_ERRAND = 2000,
    RECORDS_WORTH_A_QUERY = 4,
    /* A paired condition may have to be judged for each task, through each of its tests. */
    MAX_PAIRED_TASKS = 100000,
    MAX_PAIRED_TESTS = 32,
    MAX_PAIRED_JOBS = 32
};

static int begin(struct condition_search *search, const struct state *state, const char *text,
                 const char *owner, int64_t altered, struct drover_error *err)
{
    if (condition_parse(&search->condition, text, err) < 0)
        return -1;
    double now = (double)clock_now();
    double window = config_get_number(state->cluster->global, "dependency_window") * MS_PER_SECOND;
    search->names = (struct name_search){ .owner = xstrdup(owner),
                                          .excluded = altered,
                                          .cutoff = window < now ? (int64_t)(now - window) : 0 };
    ARRAY_EACH(test, &search->condition.tests) {
        if (test->subject.job > state->counters.job)
            return INVALID(err, "there has never been a job %" PRId64, test->subject.job);
        if (test->subject.name && !name_search_add(&search->names, &test->subject, err))
            return -1;
    }
    search->position = state->counters.job + 1;
    search->names.is_done = name_search_is_empty(&search->names);
    search->stage = search->names.is_done ? STAGE_PAST_NAMES : STAGE_LIVE_NAMES;
    return 0;
}

/* The live jobs come before the history, so one that finishes meanwhile is found in either. */
static void scan_live_jobs(struct condition_search *search, const struct state *state)
{
    for (int64_t end = clock_microseconds() + SLICE_MICROSECONDS; clock_microseconds() < end;) {
        const struct job *job = job_table_before(&state->jobs, search->position);
        if (!job) {
            search->names.history_end = state->counters.history;
            search->stage = STAGE_PAST_NAMES;
            return;
        }
        search->position = job->sched.id;
        name_search_offer(&search->names, job);
    }
}

static bool has_more_to_read(const struct condition_search *search)
{
    return !search->names.is_done || search->pasts_read < search->pasts.count;
}

static int read_page(struct condition_search *search, struct store *store)
{
    if (!search->names.is_done)
        return name_search_read(&search->names, store, &search->error);
    struct past *past = &search->pasts.items[search->pasts_read];
    int count = past_read(past, store, &search->error);
    search->pasts_read += past->is_read;
    return count;
}

static void read_pages(struct errand *errand, struct store *store)
{
    struct condition_search *search = CONTAINER_OF(errand, struct condition_search, errand);
    for (int spent = 0; spent < RECORDS_IN_ERRAND && has_more_to_read(search);) {
        search->status = read_page(search, store);
        if (search->status < 0)
            return;
        spent += search->status + RECORDS_WORTH_A_QUERY;
    }
}

static void resume(struct errand *errand, bool durable)
{
    (void)durable; /* if not, every session is about to be closed */
    struct session *session = CONTAINER_OF(errand, struct condition_search, errand)->session;
    session_wake(session);
    session_release(session);
}

/* The read follows the commit of all that has been applied so far. */
static int read_on(struct condition_search *search, struct session *session)
{
    search->errand = (struct errand){ .read = read_pages, .done = resume };
    search->session = session;
    session_hold(session);
    journal_post(session->master->journal, &search->errand);
    return REQUEST_WAITING;
}

static int find_jobs(struct condition_search *search, const struct subject *subject,
                     struct integers *ids, struct drover_error *err)
{
    if (subject->job) {
        *ARRAY_PUSH(ids) = subject->job;
        return 0;
    }
    struct sought_name *name = name_search_add(&search->names, subject, err);
    if (!name)
        return -1;
    integers_sort_unique(&name->jobs);
    ARRAY_EACH(id, &name->jobs)
        *ARRAY_PUSH(ids) = *id;
    if (ids->count)
        return 0;
    if (subject->is_prefix)
        return INVALID(err,
                       "%s has no job named \"%s*\" that is live or ended within the "
                       "dependency_window",
                       search->names.owner, subject->name);
    return INVALID(err, "%s has no job named \"%s\"; submit that first, or give an id",
                   search->names.owner, subject->name);
}

static void watch_jobs(struct condition_search *search, struct state *state, struct integers *ids)
{
    integers_sort_unique(ids);
    ARRAY_EACH(id, ids) {
        struct watched *watched = watched_hold(state, *id);
        *ARRAY_PUSH(&search->held) = watched;
        if (!watched->is_complete)
            *ARRAY_PUSH(&search->pasts) = watched_past(watched);
    }
}

static int fix_jobs(struct condition_search *search, struct state *state, struct drover_error *err)
{
    struct integers all = { 0 };
    int status = 0;
    for (size_t i = 0; status == 0 && i < search->condition.tests.count; i++) {
        struct integers *ids = &ARRAY_PUSH(&search->jobs)->ids;
        status = find_jobs(search, &search->condition.tests.items[i].subject, ids, err);
        ARRAY_EACH(id, ids)
            *ARRAY_PUSH(&all) = *id;
        if (all.count > JOB_MAX_LIST)
            status =
                INVALID(err, "its tests look at more than %d jobs; use an array", JOB_MAX_LIST);
    }
    if (status == 0)
        watch_jobs(search, state, &all);
    ARRAY_CLEAR(&all);
    search->stage = STAGE_PASTS;
    return status;
}

static int check_subject(const struct subject *subject, const struct watched *watched,
                         const struct job_spec *spec, struct drover_error *err)
{
    if (!subject->is_paired && !subject->tasks.first)
        return 0;
    if (!watched->array)
        return INVALID(err, "job %" PRId64 " is not an array; leave out the tasks", watched->id);
    int64_t size = task_range_count(&watched->tasks);
    if (subject->is_paired && size != task_range_count(&spec->tasks))
        return INVALID(err,
                       "[*] pairs arrays of equal size, and job %" PRId64 " has %" PRId64
                       " tasks; give -t as many, or leave out [*] to wait for all of them",
                       watched->id, size);
    if (subject->is_paired)
        return 0;
    struct task_range both = task_range_intersect(&watched->tasks, &subject->tasks);
    if (task_range_count(&both) < task_range_count(&subject->tasks))
        return INVALID(err, "job %" PRId64 " has the tasks %s, which do not include %s",
                       watched->id, task_range_format(&watched->tasks).text,
                       task_range_format_short(&subject->tasks).text);
    return 0;
}

static int check_subjects(const struct condition_search *search, const struct state *state,
                          const struct job_spec *spec, struct drover_error *err)
{
    size_t paired_jobs = 0;
    for (size_t i = 0; i < search->jobs.count; i++) {
        const struct subject *subject = &search->condition.tests.items[i].subject;
        ARRAY_EACH(id, &search->jobs.items[i].ids) {
            if (check_subject(subject, map_get_id(&state->watched, *id), spec, err) < 0)
                return -1;
            paired_jobs += subject->is_paired;
        }
    }
    if (paired_jobs && task_range_count(&spec->tasks) > MAX_PAIRED_TASKS)
        return INVALID(err, "[*] pairs at most %d tasks; use -hold_jid_ad", MAX_PAIRED_TASKS);
    if (paired_jobs > MAX_PAIRED_JOBS || (paired_jobs && search->jobs.count > MAX_PAIRED_TESTS))
        return INVALID(err, "with [*], a condition may have at most %d tests and pair %d arrays",
                       MAX_PAIRED_TESTS, MAX_PAIRED_JOBS);
    return 0;
}

/* Goes through the stages that follow parsing, as far as one slice can. */
static int advance(struct condition_search *search, struct session *session,
                   const struct job_spec *spec, struct drover_error *err)
{
    struct state *state = session->master->state;
    if (search->status < 0)
        return FAIL(err, "%s", search->error.message);
    if (search->stage == STAGE_LIVE_NAMES)
        scan_live_jobs(search, state);
    if (search->stage == STAGE_LIVE_NAMES)
        return REQUEST_MORE;
    if (search->stage == STAGE_PAST_NAMES && search->names.is_done &&
        fix_jobs(search, state, err) < 0)
        return -1;
    if (has_more_to_read(search))
        return read_on(search, session);
    ARRAY_EACH(past, &search->pasts)
        watched_complete(map_get_id(&state->watched, past->id), past);
    search->stage = STAGE_DONE;
    return check_subjects(search, state, spec, err);
}

int condition_search_continue(struct condition_search *search, struct session *session,
                              const struct job_spec *spec, const char *owner,
                              const struct job_record *old, struct drover_error *err)
{
    if (!spec->depend || search->stage == STAGE_DONE)
        return REQUEST_DONE;
    if (old->depend_jobs.count && text_equal(spec->depend, old->spec.depend)) {
        ARRAY_EACH(jobs, &old->depend_jobs)
            record_copy(&job_set_schema, ARRAY_PUSH(&search->jobs), jobs);
        search->stage = STAGE_DONE;
        return REQUEST_DONE;
    }
    int progress = 0;
    if (search->stage == STAGE_PARSE)
        progress = begin(search, session->master->state, spec->depend, owner, old->id, err);
    if (progress == 0)
        progress = advance(search, session, spec, err);
    return progress < 0 ? FAIL_IN(err, "-depend \"%.80s\"", spec->depend) : progress;
}

void condition_search_conclude(struct condition_search *search, struct job_record *record)
{
    record->depend_jobs = search->jobs;
    search->jobs = (struct job_sets){ 0 };
}

void condition_search_clear(struct condition_search *search)
{
    ARRAY_EACH(watched, &search->held)
        watched_release(*watched);
    ARRAY_EACH(past, &search->pasts)
        task_map_clear(&past->endings);
    ARRAY_CLEAR(&search->held);
    ARRAY_CLEAR(&search->pasts);
    records_clear(&job_set_schema, &search->jobs);
    name_search_clear(&search->names);
    condition_clear(&search->condition);
}
