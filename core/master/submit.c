/* Accepting a job, and altering one. Both put the whole job through the same checks. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "master/admission.h"
#include "master/allowed_changes.h"
#include "master/apply.h"
#include "master/condition_report.h"
#include "master/hooks.h"
#include "master/job_limits.h"
#include "master/predecessors.h"
#include "master/requests.h"
#include "master/reservations.h"
#include "master/trust.h"
#include "master/verifier.h"
#include "wire/codec.h"

#define DEADLINE_USERS "deadlineusers"

static const struct job_record no_job;

/* Of a submission or an alteration. The first member is also used by its own address. */
struct submit_work {
    struct predecessors predecessors;
    struct screening screening;
    struct hook_check hook;
};

static int check_size(const char *what, size_t size, int64_t limit, struct drover_error *err)
{
    if ((int64_t)size <= limit)
        return 0;
    return INVALID(err, "the job's %s of %s is over the limit of %s", what,
                   format_memory((double)size, 1).text, format_memory((double)limit, 0).text);
}

static int check_record_size(const struct job_record *record, struct drover_error *err)
{
    struct bytes encoded = codec_encode_bytes(&job_record_schema, record);
    size_t size = encoded.size;
    bytes_clear(&encoded);
    return check_size("list of options, arguments and dependencies", size, JOB_MAX_RECORD, err);
}

static bool may_set_deadline(const struct session *session)
{
    struct texts sets = { 0 };
    membership_sets(&session->master->state->cluster->membership, &session->user, &sets);
    bool is_member = texts_contain(&sets, DEADLINE_USERS);
    texts_clear(&sets);
    return is_member;
}

/* What puts a job ahead of other people's needs a right. Keeping it as it is needs none. */
static int check_precedence(const struct session *session, const struct job_spec *spec,
                            const struct job_spec *old, struct drover_error *err)
{
    const char *user = session->user.name;
    if (session->is_operator)
        return 0;
    const struct submit_work *work = session->work;
    if (spec->priority > 0 && spec->priority > MAX(old->priority, work->hook.granted_priority))
        return DENIED(err, "%s must be a manager or an operator to raise a job's priority above 0",
                      user);
    if (spec->override_tickets != old->override_tickets)
        return DENIED(err, "%s must be a manager or an operator to set override tickets", user);
    if (spec->deadline && spec->deadline != old->deadline && !may_set_deadline(session))
        return DENIED(
            err,
            "%s may not set a deadline; a manager can allow it with qconf -au %s " DEADLINE_USERS,
            user, user);
    return 0;
}

static bool records_agree(const struct schema *schema, const void *old, const void *wanted)
{
    struct bytes before = codec_encode_bytes(schema, old);
    struct bytes after = codec_encode_bytes(schema, wanted);
    bool same = before.size == after.size && memcmp(before.data, after.data, after.size) == 0;
    bytes_clear(&before);
    bytes_clear(&after);
    return same;
}

/* What a job named before may have left the configuration, and must not block other changes. */
static int check_request(const struct cluster *cluster, struct request *request,
                         const struct job_record *old, struct drover_error *err)
{
    if (old->id && records_agree(&request_schema, &old->spec.request, request))
        return 0;
    if (request_normalise(request, &cluster->resources, err) < 0)
        return -1;
    return cluster_check_places(cluster, request, &old->spec.request, err);
}

/* Checks and normalises a job. `old` is the job before an alteration, and empty for a new one. */
static int check_job(const struct session *session, struct job_record *record,
                     const struct bytes *environment, const struct job_record *old,
                     struct drover_error *err)
{
    const struct state *state = session->master->state;
    struct job_spec *spec = &record->spec;
    if (job_check_spec(spec, err) < 0 ||
        check_size("environment", environment->size, JOB_MAX_ENVIRONMENT, err) < 0 ||
        check_request(state->cluster, &spec->request, old, err) < 0 ||
        admission_check(state->cluster, record, old, err) < 0 ||
        reservations_check_job(state, record, old, err) < 0)
        return -1;
    if (check_precedence(session, spec, &old->spec, err) < 0)
        return -1;
    if (predecessors_resolve(session->work, state, record, err) < 0)
        return -1;
    return check_record_size(record, err);
}

static bool only_verifies(int64_t verification)
{
    return verification == VERIFY_ONLY_IDLE || verification == VERIFY_ONLY_NOW;
}

/* Puts in the receipt why the job can never run, or refuses the job for that if it asks so. */
static int verify(struct state *state, const struct job_record *job, int64_t verification,
                  struct receipt *receipt, struct drover_error *err)
{
    if (verification == VERIFY_NONE)
        return 0;
    receipt->unmeetable = condition_report_foresight(state, job);
    if (verification == VERIFY_REFUSE && receipt->unmeetable)
        return INVALID(err, "%s", receipt->unmeetable);
    struct cluster *cluster = state->cluster;
    struct need need;
    need_init(&need, cluster, &job->spec.request, job);
    struct match match = { .cluster = cluster,
                           .need = &need,
                           .owner = &job->owner,
                           .when_idle = verification != VERIFY_ONLY_NOW };
    if (!match.when_idle) {
        int64_t now = clock_now();
        int64_t duration = backlog_duration(state->backlog, request_run_time(&job->spec.request));
        match.stretch = (struct stretch){ now, now, duration };
    }
    match_explain(&match, &receipt->warnings);
    need_clear(&need);
    if (verification == VERIFY_REFUSE && receipt->warnings.count)
        return INVALID(err, "no suitable queues: %s", receipt->warnings.items[0]);
    return 0;
}

static void send_receipt(struct session *session, const struct receipt *receipt)
{
    struct receipt sent = *receipt;
    sent.messages = ((struct submit_work *)session->work)->hook.answer.messages;
    session_reply(session, MESSAGE_RECEIPT, &sent);
}

static int answer_retry(struct session *session, int64_t id, struct drover_error *err)
{
    const char *fault = session->master->fault;
    if (fault)
        return FAIL_AS(err, DROVER_ERROR_AGAIN,
                       "job %" PRId64 " was written but is not safe, because the qmaster %s", id,
                       fault);
    const struct job *job = state_find_job(session->master->state, id);
    struct job_record record = { 0 };
    if (job)
        job_read_record(job, &record);
    struct receipt receipt = { .job = id, .name = record.spec.name, .tasks = record.spec.tasks };
    session_reply(session, MESSAGE_RECEIPT, &receipt);
    record_clear(&job_record_schema, &record);
    return REQUEST_DONE;
}

static int check_submitter(const struct session *session, const struct submission *submission,
                           struct drover_error *err)
{
    if (geteuid() != 0 && !trust_is_masters_user(session))
        return DENIED(err,
                      "this is the personal cluster of user id %u, and runs nobody else's jobs",
                      geteuid());
    if (submission->holds & ~session_holds(session))
        return DENIED(err, "%s must be a manager to set that hold", session->user.name);
    if (submission->drmaa_session < 0)
        return INVALID(err, "the DRMAA session is not valid");
    if (submission->spec.binary != (submission->script.size == 0))
        return INVALID(err, "the job needs either a script or -b y");
    return check_size("script", submission->script.size, JOB_MAX_SCRIPT, err);
}

static int check_chosen_tasks(const struct job_spec *spec, const struct task_map *chosen,
                              struct drover_error *err)
{
    if (!spec->failed_in)
        return 0;
    struct task_range range = job_tasks(spec);
    if (chosen->spans.count == 0 || !task_map_lies_in(chosen, &range))
        return INVALID(err, "the tasks that failed in job %" PRId64 " are not among this job's, %s",
                       spec->failed_in, task_range_format(&range).text);
    if (chosen->spans.count > TASK_MAX_SPANS)
        return INVALID(err,
                       "the tasks that failed in job %" PRId64 " lie in more than %d stretches; "
                       "submit the whole array again",
                       spec->failed_in, TASK_MAX_SPANS);
    return 0;
}

static int add_job(struct session *session, struct submission *submission, struct drover_error *err)
{
    struct state *state = session->master->state;
    struct job_record record = { .id = state->counters.job + 1,
                                 .submit_time = clock_now(),
                                 .spec = submission->spec,
                                 .origin = xstrdup(session->master->site.listen.port
                                                       ? session_host(session)
                                                       : session->host),
                                 .drmaa_session = submission->drmaa_session };
    submission->spec = (struct job_spec){ 0 };
    record_copy(&owner_schema, &record.owner, &session->user);
    struct receipt receipt = { .name = xstrdup(record.spec.name), .tasks = record.spec.tasks };
    int status = check_job(session, &record, &submission->environment, &no_job, err);
    if (status == 0)
        status = check_chosen_tasks(&record.spec, &submission->chosen_tasks, err);
    if (status == 0)
        status = job_limits_check(state, &record, err);
    if (status == 0)
        status = verify(state, &record, submission->verification, &receipt, err);
    if (status == 0 && !only_verifies(submission->verification)) {
        state_apply(state, &(struct change){ .type = EVENT_SUBMITTED,
                                             .actor = session->user.name,
                                             .holds = submission->holds,
                                             .record = &record,
                                             .script = &submission->script,
                                             .environment = &submission->environment,
                                             .token = submission->token,
                                             .chosen_tasks = &submission->chosen_tasks });
        receipt.job = record.id;
    }
    if (status == 0)
        send_receipt(session, &receipt);
    record_clear(&receipt_schema, &receipt);
    record_clear(&job_record_schema, &record);
    return status;
}

static int submit(struct session *session, void *request, struct drover_error *err)
{
    struct submission *submission = request;
    struct state *state = session->master->state;
    int64_t made_before = tokens_find(&state->tokens, submission->token);
    if (made_before)
        return answer_retry(session, made_before, err);
    if (session->master->fault)
        return request_refuse_change(session->master, err);
    if (check_submitter(session, submission, err) < 0)
        return -1;
    struct submit_work *work = session->work;
    int progress = verifier_screen(&work->screening, session, err);
    if (progress == REQUEST_DONE)
        progress =
            hooks_check_job(&work->hook, session,
                            &(struct hooked_job){ &submission->spec, &submission->environment,
                                                  &submission->holds, NULL },
                            err);
    if (progress != REQUEST_DONE)
        return progress;
    progress = predecessors_search(session->work, session, &submission->spec, session->user.name,
                                   &no_job, err);
    return progress == REQUEST_DONE ? add_job(session, submission, err) : progress;
}

static void clear_submit_work(void *memory)
{
    struct submit_work *work = memory;
    predecessors_clear(&work->predecessors);
    screening_clear(&work->screening);
    hook_check_clear(&work->hook);
}

const struct request_handler submit_handler = { .serve = submit,
                                                .work_size = sizeof(struct submit_work),
                                                .clear_work = clear_submit_work };

static int check_alteration(const struct job_record *old, const struct alteration *alteration,
                            struct drover_error *err)
{
    const struct job_spec *spec = &alteration->spec;
    if (alteration->version != old->version)
        return FAIL_AS(err, DROVER_ERROR_CONFLICT, "job %" PRId64 " was changed meanwhile",
                       old->id);
    if (memcmp(&spec->tasks, &old->spec.tasks, sizeof spec->tasks) != 0 ||
        spec->binary != old->spec.binary || spec->interactive != old->spec.interactive)
        return INVALID(err, "a job's kind and task range cannot be altered");
    return 0;
}

/* An operator who could change more would be able to run anything as the job's owner. */
static int check_only_priority(const struct job_spec *old, const struct job_spec *wanted,
                               struct drover_error *err)
{
    struct job_spec same_priority = *wanted;
    same_priority.priority = old->priority;
    same_priority.share = old->share;
    same_priority.override_tickets = old->override_tickets;
    same_priority.deadline = old->deadline;
    bool same = records_agree(&job_spec_schema, old, &same_priority);
    return same ? 0
                : DENIED(err, "an operator may change only the priority of another's job: -p, -js, "
                              "-ot and -dl");
}

static int replace_job(struct session *session, struct job *job, const struct job_record *old,
                       struct alteration *alteration, struct drover_error *err)
{
    struct state *state = session->master->state;
    struct job_record record = { .id = old->id,
                                 .version = old->version + 1,
                                 .submit_time = old->submit_time,
                                 .spec = alteration->spec,
                                 .origin = xstrdup(old->origin),
                                 .drmaa_session = old->drmaa_session };
    alteration->spec = (struct job_spec){ 0 };
    record.spec.failed_in = old->spec.failed_in;
    record_copy(&owner_schema, &record.owner, &old->owner);
    struct receipt receipt = { .job = record.id };
    int status = check_job(session, &record, &alteration->environment, old, err);
    if (status == 0)
        status = verify(state, &record, alteration->verification, &receipt, err);
    if (status == 0 && !only_verifies(alteration->verification))
        state_apply(state, &(struct change){ .type = EVENT_ALTERED,
                                             .actor = session->user.name,
                                             .job = job,
                                             .record = &record,
                                             .environment = session_owns(session, job)
                                                                ? &alteration->environment
                                                                : NULL });
    if (status == 0)
        send_receipt(session, &receipt);
    record_clear(&receipt_schema, &receipt);
    record_clear(&job_record_schema, &record);
    return status;
}

static int check_rights(struct session *session, const struct job *job,
                        const struct job_record *old, struct alteration *alteration,
                        struct drover_error *err)
{
    int status = 0;
    if (!session_owns(session, job))
        status = alteration->environment.size
                     ? DENIED(err, "an operator may not change another's environment")
                     : check_only_priority(&old->spec, &alteration->spec, err);
    if (status == 0)
        status = allowed_changes_check(session, job, &old->spec, alteration, err);
    return status;
}

static int alter(struct session *session, void *request, struct drover_error *err)
{
    struct alteration *alteration = request;
    struct job *job = state_find_job(session->master->state, alteration->job);
    if (!job)
        return NOT_FOUND(err, "job \"%" PRId64 "\" does not exist", alteration->job);
    if (!session_controls(session, job))
        return DENIED(err,
                      "\"%s\" must be the owner of job %" PRId64 ", or a manager, to change it",
                      session->user.name, alteration->job);
    struct job_record old;
    job_read_record(job, &old);
    int status = check_alteration(&old, alteration, err);
    struct hook_check *hook = &((struct submit_work *)session->work)->hook;
    /* The hook may change what the caller may not. */
    if (status == 0 && !hook->is_applied)
        status = check_rights(session, job, &old, alteration, err);
    if (status == 0)
        status = hooks_check_job(
            hook, session,
            &(struct hooked_job){ &alteration->spec, &alteration->environment, NULL, &old }, err);
    if (status == 0)
        status = predecessors_search(session->work, session, &alteration->spec, old.owner.name,
                                     &old, err);
    if (status == REQUEST_DONE)
        status = replace_job(session, job, &old, alteration, err);
    record_clear(&job_record_schema, &old);
    return status;
}

const struct request_handler alter_handler = { .serve = alter,
                                               .work_size = sizeof(struct submit_work),
                                               .clear_work = clear_submit_work,
                                               .changes = true };
