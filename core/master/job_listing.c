/* What clients may learn about jobs. */
#include <inttypes.h>

#include "base/clock.h"
#include "master/condition_report.h"
#include "master/dependencies.h"
#include "master/explain.h"
#include "master/parts.h"
#include "master/ratings.h"
#include "master/requests.h"
#include "master/walk.h"
#include "sched/suitability.h"
#include "wire/codec.h"

enum {
    MAX_ROWS_IN_DETAIL = 10000
};

/* Receives a row that borrows from the job. */
typedef void row_visit(void *context, const struct task_row *row);

static char *find_silent_host(const struct state *state, const struct run *run)
{
    ARRAY_EACH(part, &run->parts)
        if (!part->has_ended && !cluster_find_host(state->cluster, part->host)->up)
            return run->record.allocation.grants.items[part->grant].host;
    return NULL;
}

static void each_row(const struct state *state, const struct job *job,
                     const struct outlook *outlook, row_visit *visit, void *context)
{
    const struct bucket *bucket = job->sched.bucket;
    const struct task_row common = { .job = job->sched.id,
                                     .name = job->dossier->name,
                                     .owner = bucket->claimant->account->record.user,
                                     .project = job_terms(job)->project,
                                     .department = job_terms(job)->department,
                                     .priority = bucket->claimant->priority,
                                     .share = bucket->claimant->share,
                                     .submit_time = job->sched.submit_time,
                                     .array = job->array,
                                     .deadline = bucket->claimant->deadline,
                                     .override_tickets = bucket->claimant->override_tickets };
    const struct run *run;
    TAILQ_FOREACH(run, &job->runs, in_job) {
        const struct allocation *allocation = &run->record.allocation;
        struct task_row row = common;
        row.tasks = task_range_single(run->record.task);
        row.flags = run_flags(state, run);
        row.slots = allocation_slots(allocation);
        row.start_time = run->record.start_time;
        row.queue = allocation->grants.items->queue;
        row.host = allocation->grants.items->host;
        row.pe = allocation->pe;
        row.assignments = allocation->assignments;
        if (allocation->grants.count > 1)
            row.grants = allocation->grants;
        row.usage = run->usage;
        row.silent_host = find_silent_host(state, run);
        row.awaits_verdict = parts_have_ended(run);
        row.rating = ratings_of_task(state->backlog, outlook, &job->sched, row.flags);
        visit(context, &row);
    }
    ARRAY_EACH(span, &job->waiting->spans) {
        struct task_row row = common;
        row.tasks = task_map_range(job->waiting, span);
        row.flags = span->flags | job_waiting_flags(job);
        row.slots = request_slots(&bucket->shape->need.request);
        row.rating = ratings_of_task(state->backlog, outlook, &job->sched, row.flags);
        visit(context, &row);
    }
}

struct listing {
    struct walk walk;
    bool filtered;
    struct need filter; /* during a slice, since the configuration may change between two */
    struct session *session;
    const struct job *job; /* the one being listed */
    bool record_sent;
    struct outlook outlook;
};

static bool selects(const struct listing *listing, const char *queue, const char *host)
{
    const struct instance *instance =
        cluster_find_instance(listing->session->master->state->cluster, queue, host);
    return instance && suitability_selects(&listing->filter, instance);
}

static bool passes_filter(const struct listing *listing, const struct task_row *row)
{
    const struct cluster *cluster = listing->session->master->state->cluster;
    ARRAY_EACH(grant, &row->grants)
        if (selects(listing, grant->queue, grant->host))
            return true;
    if (row->queue)
        return selects(listing, row->queue, row->host);
    const struct queue_names *queues = &listing->job->sched.bucket->shape->need.hard_queues;
    ARRAY_EACH(instance, &cluster->instances)
        if (suitability_selects(&listing->filter, instance) &&
            queue_names_include(queues, instance))
            return true;
    return false;
}

static struct bytes encode_record(const struct job *job)
{
    struct job_record record;
    job_read_record(job, &record);
    struct bytes encoded = codec_encode_bytes(&job_record_schema, &record);
    record_clear(&job_record_schema, &record);
    return encoded;
}

static void abridge(struct task_row *row)
{
    row->project = NULL;
    row->department = NULL;
    row->usage = (struct usage){ 0 };
    row->rating = (struct task_rating){ .score = row->rating.score };
}

static void send_row(void *context, const struct task_row *row)
{
    struct listing *listing = context;
    const struct job_query *query = listing->session->request.body;
    if (listing->filtered && !passes_filter(listing, row))
        return;
    struct task_row sent = *row;
    if (query->is_brief)
        abridge(&sent);
    if (query->with_record && !listing->record_sent) {
        sent.record = encode_record(listing->job);
        sent.contributions =
            ratings_of_requests(listing->session->master->state->backlog, &listing->job->sched);
    }
    listing->record_sent = true;
    session_reply(listing->session, MESSAGE_TASK_ROW, &sent);
    bytes_clear(&sent.record);
    ARRAY_CLEAR(&sent.contributions);
}

/* All of a job's rows go out in one slice, so no task is missed as it starts or is requeued. */
static bool list_job(struct session *session, struct job *job, const struct task_range *tasks)
{
    (void)tasks;
    struct listing *listing = session->work;
    listing->job = job;
    listing->record_sent = false;
    each_row(session->master->state, job, &listing->outlook, send_row, listing);
    return !session_is_behind(session);
}

static int list_jobs(struct session *session, void *request, struct drover_error *err)
{
    static const struct walker walker = { .visit = list_job };
    struct job_query *query = request;
    struct listing *listing = session->work;
    const struct cluster *cluster = session->master->state->cluster;
    const struct request *filter = &query->filter;
    if (request_normalise(&query->filter, &cluster->resources, err) < 0)
        return -1;
    need_init(&listing->filter, cluster, filter, NULL);
    listing->filtered = filter->hard.count || filter->hard_queues.count || filter->pe ||
                        filter->select.count || filter->users.count;
    listing->session = session;
    ranking_look(session->master->state->backlog, clock_now(), &listing->outlook);
    int progress = walk_slice(&listing->walk, session, &query->selection, &walker, err);
    need_clear(&listing->filter);
    return progress;
}

const struct request_handler list_jobs_handler = { .serve = list_jobs,
                                                   .is_lengthy = true,
                                                   .work_size = sizeof(struct listing) };

/* One job is described at a time, while its environment and script are read from the store. */
struct description {
    struct walk walk;
    struct errand errand;
    struct session *session;
    struct job_detail detail;
    struct digest environment;
    struct digest script;
    bool reading;
    int status;
    struct drover_error error;
};

static void keep_row(void *context, const struct task_row *row)
{
    struct task_rows *rows = context;
    if (rows->count < MAX_ROWS_IN_DETAIL)
        record_copy(&task_row_schema, ARRAY_PUSH(rows), row);
}

static void fill_detail(struct state *state, const struct job *job, bool estimates,
                        struct job_detail *detail)
{
    const struct job_extras *extras = job_extras(job);
    job_read_record(job, &detail->record);
    struct outlook outlook = ranking_glance(state->backlog, clock_now());
    each_row(state, job, &outlook, keep_row, &detail->rows);
    ARRAY_EACH(error, &extras->errors)
        record_copy(&task_error_schema, ARRAY_PUSH(&detail->errors), error);
    explain_wait(state, job, &detail->record, estimates, &detail->waiting_reasons);
    dependencies_keep_live(state, &detail->record.predecessors, &detail->predecessors);
    dependencies_keep_live(state, &detail->record.array_predecessors, &detail->array_predecessors);
    dependencies_keep_live(state, &extras->successors, &detail->successors);
    dependencies_keep_live(state, &extras->array_successors, &detail->array_successors);
}

static void read_secrets(struct errand *errand, struct store *store)
{
    struct description *work = CONTAINER_OF(errand, struct description, errand);
    work->status =
        store_read_blob(store, &work->environment, &work->detail.environment, &work->error);
    if (work->status == 0)
        work->status = store_read_blob(store, &work->script, &work->detail.script, &work->error);
}

static void send_detail(struct errand *errand, bool durable)
{
    struct description *work = CONTAINER_OF(errand, struct description, errand);
    work->reading = false;
    if (durable && work->status == 0)
        session_reply(work->session, MESSAGE_JOB_DETAIL, &work->detail);
    record_clear(&job_detail_schema, &work->detail);
    session_wake(work->session);
    session_release(work->session);
}

static bool describe_job(struct session *session, struct job *job, const struct task_range *tasks)
{
    const struct job_query *query = session->request.body;
    struct description *work = session->work;
    fill_detail(session->master->state, job, query->with_estimate, &work->detail);
    condition_report_wait(job, tasks, &work->detail.waiting_reasons);
    work->detail.disclosed = session_owns(session, job);
    work->environment = work->detail.disclosed ? job->environment : (struct digest){ 0 };
    work->script =
        work->detail.disclosed && query->with_script ? job->script : (struct digest){ 0 };
    work->errand = (struct errand){ .read = read_secrets, .done = send_detail };
    work->session = session;
    work->reading = true;
    session_hold(session);
    journal_post(session->master->journal, &work->errand);
    return false;
}

static int describe_jobs(struct session *session, void *request, struct drover_error *err)
{
    static const struct walker walker = { .visit = describe_job };
    const struct job_query *query = request;
    struct description *work = session->work;
    if (work->status < 0) {
        /* The job finished or was altered in the commit that the read rode on. */
        bool overtaken = work->error.code == DROVER_ERROR_NOT_FOUND;
        return FAIL_AS(err, overtaken ? DROVER_ERROR_AGAIN : work->error.code, "%s",
                       work->error.message);
    }
    int progress = walk_slice(&work->walk, session, &query->selection, &walker, err);
    return work->reading ? REQUEST_WAITING : progress;
}

const struct request_handler describe_jobs_handler = { .serve = describe_jobs,
                                                       .work_size = sizeof(struct description) };
