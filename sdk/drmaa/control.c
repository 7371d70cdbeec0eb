/* drmaa_control. */
#include "drmaa/session.h"

static const enum job_action actions[] = {
    [DRMAA_CONTROL_SUSPEND] = ACTION_SUSPEND,  [DRMAA_CONTROL_RESUME] = ACTION_RESUME,
    [DRMAA_CONTROL_HOLD] = ACTION_HOLD,        [DRMAA_CONTROL_RELEASE] = ACTION_RELEASE,
    [DRMAA_CONTROL_TERMINATE] = ACTION_DELETE,
};

static int judge(const struct outcome *outcome, struct job_id id, int action, struct diagnosis out)
{
    struct label job = job_id_format(id);
    bool is_already = outcome->verdict == VERDICT_ALREADY;
    switch (outcome->verdict) {
    case VERDICT_NOT_FOUND:
    case VERDICT_NO_SUCH_TASK:
        return REFUSE(out, DRMAA_ERRNO_INVALID_JOB, "job %s does not exist, or no longer",
                      job.text);
    case VERDICT_DENIED:
    case VERDICT_NEEDS_MANAGER:
        return REFUSE(out, DRMAA_ERRNO_AUTH_FAILURE, "%s may not change job %s",
                      text_or(outcome->actor, "the caller"), job.text);
    case VERDICT_TOO_SCATTERED:
        return REFUSE(out, DRMAA_ERRNO_TRY_LATER,
                      "job %s would have more than %d spans of tasks; act on the whole array",
                      job.text, TASK_MAX_SPANS);
    case VERDICT_ALREADY:
    case VERDICT_NOT_RUNNING:
        if (action == DRMAA_CONTROL_SUSPEND)
            return REFUSE(out, DRMAA_ERRNO_SUSPEND_INCONSISTENT_STATE, "job %s is %s", job.text,
                          is_already ? "suspended already" : "not running");
        if (action == DRMAA_CONTROL_RESUME)
            return REFUSE(out, DRMAA_ERRNO_RESUME_INCONSISTENT_STATE, "job %s is not suspended",
                          job.text);
        return DRMAA_ERRNO_SUCCESS;
    default:
        return DRMAA_ERRNO_SUCCESS;
    }
}

/* It has succeeded if it has for any task. */
static int judge_all(const struct outcomes *outcomes, struct job_id id, int action,
                     struct diagnosis out)
{
    ARRAY_EACH(outcome, outcomes)
        if (judge(outcome, id, action, (struct diagnosis){ 0 }) == DRMAA_ERRNO_SUCCESS)
            return DRMAA_ERRNO_SUCCESS;
    return outcomes->count ? judge(outcomes->items, id, action, out) : DRMAA_ERRNO_SUCCESS;
}

static void select_jobs(const struct roster *roster, struct job_id id, struct selection *selection)
{
    if (id.job) {
        struct target *target = ARRAY_PUSH(&selection->targets);
        target->job = id.job;
        if (id.task)
            target->tasks = task_range_single(id.task);
        return;
    }
    struct integers jobs = roster_jobs(roster);
    ARRAY_EACH(job, &jobs)
        if (roster_is_unfinished(roster, (struct job_id){ *job, 0 }))
            ARRAY_PUSH(&selection->targets)->job = *job;
    ARRAY_CLEAR(&jobs);
}

/* For the whole session, jobs that the action does not suit are passed over. */
static int control(struct drmaa_session *session, struct job_id id, int action,
                   struct diagnosis out)
{
    bool changes_holds = action == DRMAA_CONTROL_HOLD || action == DRMAA_CONTROL_RELEASE;
    struct job_control request = { .action = actions[action],
                                   .holds = changes_holds ? TASK_HOLD_USER : 0 };
    select_jobs(&session->roster, id, &request.selection);
    if (request.selection.targets.count == 0)
        return DRMAA_ERRNO_SUCCESS;
    struct outcomes outcomes = { 0 };
    int code =
        session_call(session, MESSAGE_CONTROL_JOBS, &request, MESSAGE_OUTCOME, &outcomes, out);
    if (!code && id.job)
        code = judge_all(&outcomes, id, action, out);
    records_clear(&outcome_schema, &outcomes);
    record_clear(&job_control_schema, &request);
    return code;
}

int drmaa_control(const char *job_id, int action, char *diagnosis, size_t diagnosis_size)
{
    if (action < 0 || (size_t)action >= LENGTH_OF(actions))
        return REFUSE(DIAGNOSIS, DRMAA_ERRNO_INVALID_ARGUMENT, "%d is no DRMAA_CONTROL_ action",
                      action);
    struct job_id id = { 0 };
    struct drmaa_session *session;
    int code = DRMAA_ERRNO_SUCCESS;
    if (!text_equal(job_id, DRMAA_JOB_IDS_SESSION_ALL))
        code = job_id_parse(job_id, &id, DIAGNOSIS);
    if (!code)
        code = session_enter(&session, DIAGNOSIS);
    if (code)
        return code;
    code = control(session, id, action, DIAGNOSIS);
    session_leave(session);
    return code;
}
