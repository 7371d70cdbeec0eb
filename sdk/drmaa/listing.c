#include "drmaa/listing.h"

#include "base/clock.h"
#include "drmaa/wait.h"

enum {
    /* For the event of a job's end, once the master no longer lists the job. */
    EVENT_DELAY_MS = 10000
};

int listing_of_jobs(struct drmaa_session *session, const struct integers *jobs,
                    struct task_rows *rows, struct diagnosis out)
{
    struct job_query query = { 0 };
    ARRAY_EACH(job, jobs)
        ARRAY_PUSH(&query.selection.targets)->job = *job;
    int code = session_call(session, MESSAGE_LIST_JOBS, &query, MESSAGE_TASK_ROW, rows, out);
    record_clear(&job_query_schema, &query);
    return code;
}

/* `both` is the state if the user and the system each have a part in it. */
static int by_cause(bool is_by_user, bool is_by_system, int user, int system, int both)
{
    if (is_by_user && is_by_system)
        return both;
    return is_by_user ? user : system;
}

static int state_of_row(const struct task_row *row)
{
    int64_t flags = row->flags;
    if (row->silent_host)
        return DRMAA_PS_UNDETERMINED;
    if ((flags & TASK_RUNNING) && (flags & TASK_SUSPENSIONS))
        return by_cause(flags & TASK_SUSPENDED, flags & TASK_SUSPENSIONS & ~TASK_SUSPENDED,
                        DRMAA_PS_USER_SUSPENDED, DRMAA_PS_SYSTEM_SUSPENDED,
                        DRMAA_PS_USER_SYSTEM_SUSPENDED);
    if (flags & TASK_RUNNING)
        return DRMAA_PS_RUNNING;
    if (flags & TASK_ERROR)
        return DRMAA_PS_FAILED;
    int64_t holds = flags & (TASK_HOLDS | TASK_HOLD_TIME);
    if (holds)
        return by_cause(holds & TASK_HOLD_USER, holds & ~TASK_HOLD_USER, DRMAA_PS_USER_ON_HOLD,
                        DRMAA_PS_SYSTEM_ON_HOLD, DRMAA_PS_USER_SYSTEM_ON_HOLD);
    return DRMAA_PS_QUEUED_ACTIVE;
}

/* Running tasks are listed first, so a whole array counts as running if any of it does. */
static int ask_state(struct drmaa_session *session, struct job_id id, int *state, bool *is_listed,
                     struct diagnosis out)
{
    struct task_rows rows = { 0 };
    int code = listing_of_jobs(session, &(struct integers){ &id.job, 1 }, &rows, out);
    for (size_t i = 0; !code && !*is_listed && i < rows.count; i++) {
        *is_listed = !id.task || task_range_contains(&rows.items[i].tasks, id.task);
        if (*is_listed)
            *state = state_of_row(&rows.items[i]);
    }
    records_clear(&task_row_schema, &rows);
    return code;
}

static int find_state(struct drmaa_session *session, struct job_id id, int *state,
                      struct diagnosis out)
{
    const struct roster *roster = &session->roster;
    if (!roster_knows(roster, id) || roster_is_unfinished(roster, id)) {
        bool is_listed = false;
        int code = ask_state(session, id, state, &is_listed, out);
        if (code || is_listed)
            return code;
    }
    int code = wait_until_finished(session, id, clock_monotonic() + EVENT_DELAY_MS, out);
    *state = DRMAA_PS_UNDETERMINED;
    if (code)
        return code == DRMAA_ERRNO_EXIT_TIMEOUT ? DRMAA_ERRNO_SUCCESS : code;
    if (!roster_knows(roster, id))
        return REFUSE(out, DRMAA_ERRNO_INVALID_JOB, "job %s does not exist, or no longer",
                      job_id_format(id).text);
    *state = roster_has_failed(roster, id) ? DRMAA_PS_FAILED : DRMAA_PS_DONE;
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_job_ps(const char *job_id, int *state, char *diagnosis, size_t diagnosis_size)
{
    if (!state)
        return REFUSE_NULL(DIAGNOSIS);
    struct job_id id;
    struct drmaa_session *session;
    int code = job_id_parse(job_id, &id, DIAGNOSIS);
    if (!code)
        code = session_enter(&session, DIAGNOSIS);
    if (code)
        return code;
    code = find_state(session, id, state, DIAGNOSIS);
    session_leave(session);
    return code;
}
