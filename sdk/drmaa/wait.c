#include "drmaa/wait.h"

#include "base/clock.h"
#include "drmaa/follower.h"
#include "drmaa/listing.h"
#include "drmaa/outcome.h"

static int find_deadline(signed long timeout, int64_t *deadline, struct diagnosis out)
{
    if (timeout < DRMAA_TIMEOUT_WAIT_FOREVER)
        return REFUSE(out, DRMAA_ERRNO_INVALID_ARGUMENT,
                      "the timeout is %ld; give seconds, or DRMAA_TIMEOUT_WAIT_FOREVER", timeout);
    bool is_endless = timeout == DRMAA_TIMEOUT_WAIT_FOREVER || timeout > INT32_MAX;
    *deadline = is_endless ? INT64_MAX : clock_monotonic() + timeout * MS_PER_SECOND;
    return DRMAA_ERRNO_SUCCESS;
}

struct reaping {
    struct job_id id;
    bool is_reaped;
    struct ending ending;
};

static bool try_to_reap(struct drmaa_session *session, void *context)
{
    struct reaping *reaping = context;
    reaping->is_reaped = roster_reap(&session->roster, reaping->id, &reaping->ending);
    return reaping->is_reaped || !roster_knows(&session->roster, reaping->id);
}

static int reap(struct reaping *reaping, int64_t deadline, struct diagnosis out)
{
    struct drmaa_session *session;
    int code = session_enter(&session, out);
    if (code)
        return code;
    code = follower_await(session, reaping->id, deadline, try_to_reap, reaping, out);
    session_leave(session);
    if (code || reaping->is_reaped)
        return code;
    if (!reaping->id.job)
        return REFUSE(out, DRMAA_ERRNO_INVALID_JOB, "the session has no job left to wait for");
    return REFUSE(out, DRMAA_ERRNO_INVALID_JOB, "job %s has been reaped, or is not of this session",
                  job_id_format(reaping->id).text);
}

int drmaa_wait(const char *job_id, char *ended_id, size_t ended_id_size, int *status,
               signed long timeout, drmaa_attr_values_t **usage, char *diagnosis,
               size_t diagnosis_size)
{
    struct reaping reaping = { 0 };
    int64_t deadline = 0;
    int code = find_deadline(timeout, &deadline, DIAGNOSIS);
    if (!code && !text_equal(job_id, DRMAA_JOB_IDS_SESSION_ANY))
        code = job_id_parse(job_id, &reaping.id, DIAGNOSIS);
    if (!code)
        code = reap(&reaping, deadline, DIAGNOSIS);
    if (code)
        return code;
    copy_out(ended_id, ended_id_size, job_id_format(reaping.ending.id).text);
    if (status)
        *status = outcome_status(&reaping.ending);
    if (usage)
        *usage = outcome_usage(&reaping.ending);
    return DRMAA_ERRNO_SUCCESS;
}

static bool is_finished(struct drmaa_session *session, void *id)
{
    return !roster_is_unfinished(&session->roster, *(struct job_id *)id);
}

int wait_until_finished(struct drmaa_session *session, struct job_id id, int64_t deadline,
                        struct diagnosis out)
{
    return follower_await(session, id, deadline, is_finished, &id, out);
}

struct job_ids {
    ARRAY_MEMBERS(struct job_id);
};

static int add_ids(const struct drmaa_session *session, const char *text, struct job_ids *ids,
                   struct diagnosis out)
{
    if (strcmp(text, DRMAA_JOB_IDS_SESSION_ALL) != 0)
        return job_id_parse(text, ARRAY_PUSH(ids), out);
    struct integers jobs = roster_jobs(&session->roster);
    ARRAY_EACH(job, &jobs)
        ARRAY_PUSH(ids)->job = *job;
    ARRAY_CLEAR(&jobs);
    return DRMAA_ERRNO_SUCCESS;
}

/* A job that is gone counts as finished. One of another session must not pass for that. */
static int refuse_strangers(struct drmaa_session *session, const struct job_ids *ids,
                            struct diagnosis out)
{
    struct integers jobs = { 0 };
    ARRAY_EACH(id, ids)
        if (!roster_knows(&session->roster, (struct job_id){ id->job, 0 }))
            *ARRAY_PUSH(&jobs) = id->job;
    integers_sort_unique(&jobs);
    struct task_rows rows = { 0 };
    int code = jobs.count ? listing_of_jobs(session, &jobs, &rows, out) : DRMAA_ERRNO_SUCCESS;
    if (!code && rows.count)
        code = REFUSE(out, DRMAA_ERRNO_INVALID_JOB,
                      "job %s is not of this session, and so cannot be waited for",
                      job_id_format((struct job_id){ rows.items[0].job, 0 }).text);
    records_clear(&task_row_schema, &rows);
    ARRAY_CLEAR(&jobs);
    return code;
}

static int synchronize(struct drmaa_session *session, const char *const *texts, int64_t deadline,
                       bool disposes, struct diagnosis out)
{
    struct job_ids ids = { 0 };
    int code = DRMAA_ERRNO_SUCCESS;
    for (; !code && *texts; texts++)
        code = add_ids(session, *texts, &ids, out);
    if (!code)
        code = refuse_strangers(session, &ids, out);
    for (size_t i = 0; !code && i < ids.count; i++)
        code = wait_until_finished(session, ids.items[i], deadline, out);
    for (size_t i = 0; !code && disposes && i < ids.count; i++)
        roster_discard(&session->roster, ids.items[i]);
    ARRAY_CLEAR(&ids);
    return code;
}

int drmaa_synchronize(const char *job_ids[], signed long timeout, int dispose, char *diagnosis,
                      size_t diagnosis_size)
{
    if (!job_ids)
        return REFUSE_NULL(DIAGNOSIS);
    int64_t deadline = 0;
    struct drmaa_session *session;
    int code = find_deadline(timeout, &deadline, DIAGNOSIS);
    if (!code)
        code = session_enter(&session, DIAGNOSIS);
    if (code)
        return code;
    code = synchronize(session, job_ids, deadline, dispose, DIAGNOSIS);
    session_leave(session);
    return code;
}
