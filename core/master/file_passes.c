/* Passes to a job's files: for `drover logs`, and for its shepherd to stage them. */
#include <inttypes.h>
#include <strings.h>

#include "master/parts.h"
#include "master/passes.h"
#include "master/requests.h"
#include "master/run_files.h"
#include "wire/codec.h"

/* A look into the history for a task's last run. */
struct search {
    struct errand errand;
    struct session *session;
    struct file_query query;
    struct accounting last; /* with no host if there is none */
    bool knows_job;
    bool is_done;
    int status;
    struct drover_error error;
};

static int grant(struct session *session, const struct permit *permit, struct drover_error *err)
{
    if (permit->outlet.is_session)
        return FAIL(err, "job %" PRId64 " is interactive, and has no output files", permit->job);
    struct file_pass reply = { .run = permit->run,
                               .is_staged = permit->outlet.is_staged,
                               .is_own = text_equal(permit->owner.name, session->user.name) };
    if (passes_issue(session, permit, &reply.pass, err) < 0)
        return -1;
    session_reply(session, MESSAGE_FILE_PASS, &reply);
    record_clear(&file_pass_schema, &reply);
    return REQUEST_DONE;
}

static int check_task(const struct file_query *query, bool is_array, struct drover_error *err)
{
    if (is_array && !query->task)
        return INVALID(err, "job %" PRId64 " is an array; name one task, as in %" PRId64 ".1",
                       query->job, query->job);
    return 0;
}

static int refuse_stranger(const struct session *session, int64_t job, struct drover_error *err)
{
    return DENIED(err, "job %" PRId64 " does not belong to %s", job, session->user.name);
}

static char *origin_of(const struct session *session, const struct outlet *outlet)
{
    return outlet->origin ? outlet->origin : session->master->daemon.host;
}

/* Only the host of its script may stage a job's files, and only those that the job names. */
static int grant_for_run(struct session *session, const struct run *run, int64_t purpose,
                         struct drover_error *err)
{
    bool stages = purpose != PURPOSE_OUTPUT;
    bool may_stage = text_equal(session->user.name, job_owner(run->job)) &&
                     strcasecmp(run->parts.items->host, session_host(session)) == 0;
    if (stages ? !may_stage : !session_owns(session, run->job))
        return refuse_stranger(session, run->record.job, err);
    struct job_record job;
    run_files_read_job(run, &job);
    struct permit permit = { .run = run->record.id,
                             .purpose = purpose,
                             .job = job.id,
                             .task = run->job->array ? run->record.task : 0,
                             .name = job.spec.name,
                             .owner = job.owner,
                             .run_host = run->record.allocation.grants.items->host,
                             .outlet = outlet_of(&job) };
    permit.host = stages ? origin_of(session, &permit.outlet) : permit.run_host;
    if (stages)
        permit.paths = purpose == PURPOSE_STAGE_IN ? job.spec.stage_in : job.spec.stage_out;
    int status = stages && !permit.outlet.is_staged
                     ? DENIED(err, "job %" PRId64 " stages no files", job.id)
                     : grant(session, &permit, err);
    record_clear(&job_record_schema, &job);
    return status;
}

static int grant_from_history(struct session *session, const struct accounting *record,
                              struct drover_error *err)
{
    bool is_owner = !session->is_doubted_root && text_equal(session->user.name, record->owner);
    if (!is_owner && !session->is_manager)
        return refuse_stranger(session, record->job, err);
    struct permit permit = {
        .host = record->outlet.is_staged ? origin_of(session, &record->outlet) : record->host,
        .purpose = PURPOSE_OUTPUT,
        .job = record->job,
        .task = record->array ? record->tasks.first : 0,
        .name = record->outlet.name ? record->outlet.name : record->name,
        .owner = { .name = record->owner, .uid = record->uid },
        .run_host = record->host,
        .outlet = record->outlet,
    };
    return grant(session, &permit, err);
}

static int consider(void *context, int64_t number, const void *data, size_t size,
                    struct drover_error *err)
{
    (void)number;
    struct search *search = context;
    struct accounting record;
    if (codec_decode(&accounting_schema, data, size, &record, err) < 0)
        return -1;
    bool is_ours = !record.import_time;
    search->knows_job = search->knows_job || is_ours;
    int status = is_ours ? check_task(&search->query, record.array, err) : 0;
    int64_t task = search->query.task ? search->query.task : 1;
    if (is_ours && record.host && !record.step && record.tasks.first == task) {
        record_clear(&accounting_schema, &search->last);
        search->last = record;
    } else {
        record_clear(&accounting_schema, &record);
    }
    return status;
}

static void read_history(struct errand *errand, struct store *store)
{
    struct search *search = CONTAINER_OF(errand, struct search, errand);
    struct drover_store_query query = { .log = DROVER_LOG_HISTORY,
                                        .job = search->query.job,
                                        .limit = INT64_MAX };
    search->status = store_read_log(store, query, consider, search, &search->error);
}

static void end_search(struct errand *errand, bool durable)
{
    struct search *search = CONTAINER_OF(errand, struct search, errand);
    search->is_done = true;
    if (durable)
        session_wake(search->session);
    session_release(search->session);
}

static int begin_search(struct session *session, const struct file_query *query)
{
    struct search *search = session->work;
    *search = (struct search){ .errand = { .read = read_history, .done = end_search },
                               .session = session,
                               .query = *query };
    session_hold(session);
    journal_post(session->master->journal, &search->errand);
    return REQUEST_WAITING;
}

static int report_search(struct session *session, struct drover_error *err)
{
    const struct search *search = session->work;
    if (search->status < 0) {
        *err = search->error;
        return -1;
    }
    if (search->last.host)
        return grant_from_history(session, &search->last, err);
    const struct job *job = state_find_job(session->master->state, search->query.job);
    if (!job && !search->knows_job)
        return NOT_FOUND(err, "there is no job %" PRId64, search->query.job);
    return NOT_FOUND(
        err, "job %s has not run, and so has no output",
        job_task_label(search->query.job, search->query.task, search->query.task).text);
}

static int serve_output(struct session *session, const struct file_query *query,
                        struct drover_error *err)
{
    const struct state *state = session->master->state;
    const struct job *job = state_find_job(state, query->job);
    int64_t task = query->task ? query->task : 1;
    if (job && check_task(query, job->array, err) < 0)
        return -1;
    const struct run *run = job ? job_find_run(job, task) : NULL;
    if (run)
        return grant_for_run(session, run, PURPOSE_OUTPUT, err);
    if (job && query->awaits_start && task_map_get(job->waiting, task) >= 0) {
        session_reply(session, MESSAGE_FILE_PASS,
                      &(struct file_pass){ .waits_after = state->counters.event });
        return REQUEST_DONE;
    }
    const struct search *search = session->work;
    return search->is_done ? report_search(session, err) : begin_search(session, query);
}

static int get_file_pass(struct session *session, void *request, struct drover_error *err)
{
    const struct file_query *query = request;
    if (query->purpose == PURPOSE_OUTPUT && query->job > 0)
        return serve_output(session, query, err);
    if (query->purpose != PURPOSE_STAGE_IN && query->purpose != PURPOSE_STAGE_OUT)
        return INVALID(err, "this master does not know that request for files; upgrade it");
    const struct run *run = state_find_run(session->master->state, query->run);
    return run ? grant_for_run(session, run, query->purpose, err)
               : NOT_FOUND(err, "the master has given this run up");
}

static void clear_search(void *work)
{
    record_clear(&accounting_schema, &((struct search *)work)->last);
}

const struct request_handler get_file_pass_handler = { .serve = get_file_pass,
                                                       .work_size = sizeof(struct search),
                                                       .clear_work = clear_search };
