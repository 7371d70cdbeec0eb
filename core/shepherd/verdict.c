#include "shepherd/verdict.h"

#include <inttypes.h>
#include <signal.h>

#include "base/log.h"
#include "shepherd/watch.h"

char *verdict_describe(const struct step_result *result)
{
    if (!result->start_time)
        return xformat("did not start: %s", result->reason);
    if (result->reason) /* from a hook */
        return xformat("%s: %s", result->exit_status == EXIT_FAILURE ? "had an error" : "said",
                       result->reason);
    if (result->signal)
        return xformat("was killed by %s", signal_name(result->signal).text);
    return xformat("exited with status %" PRId64, result->exit_status);
}

static char *describe_failure(const struct shepherd *shepherd, const struct procedure *procedure)
{
    const struct step_result *result = &shepherd->method.result;
    if (shepherd->cut == CUT_BY_TIMEOUT && result->signal == SIGKILL)
        return xformat("its %s took longer than the queue's method_timeout of %s", procedure->name,
                       format_duration(shepherd->start.methods.timeout_seconds).text);
    char *end = verdict_describe(result);
    char *reason = xformat("its %s %s", procedure->name, end);
    free(end);
    return reason;
}

/* The first failure is the one on record. */
static void fail(struct shepherd *shepherd, enum failure failure, const char *reason)
{
    struct step_result *main = &shepherd->main.result;
    if (main->failed)
        return;
    main->failed = failure;
    text_replace(&main->reason, reason);
    if (shepherd->stage < STAGE_JOB)
        main->exit_status = shepherd->method.result.exit_status;
}

static void decide(struct shepherd *shepherd, enum run_outcome outcome, enum failure failure,
                   const char *reason)
{
    if (shepherd->outcome != RUN_ENDED)
        return;
    shepherd->outcome = outcome;
    fail(shepherd, failure, reason);
}

static void blame_queue(struct shepherd *shepherd, const char *reason)
{
    if (!shepherd->queue_error)
        shepherd->queue_error = xstrdup(reason);
}

static void note_kill(struct shepherd *shepherd, const struct procedure *procedure)
{
    char *reason = xformat("%s, during its %s", shepherd->killing.reason, procedure->name);
    fail(shepherd, shepherd->killing.failure, reason);
    free(reason);
}

/* A wrong directory or output file is the job's mistake, and must not close a queue. */
static bool is_mistake_of_job(const struct step_result *result)
{
    return result->failed == FAILURE_DIRECTORY || result->failed == FAILURE_STREAM ||
           result->failed == FAILURE_SHELL;
}

static void judge_opening(struct shepherd *shepherd, const struct procedure *procedure,
                          const char *reason)
{
    const struct step_result *result = &shepherd->method.result;
    if (is_mistake_of_job(result)) {
        decide(shepherd, RUN_CANNOT_START, result->failed, result->reason);
    } else if (result->exit_status == EXIT_ERROR) {
        decide(shepherd, RUN_REJECTED, FAILURE_APPLICATION, reason);
    } else if (procedure->is_users) {
        decide(shepherd, RUN_PRE_FAILED, procedure->failure, reason);
    } else if (result->exit_status == EXIT_REQUEUE) {
        decide(shepherd, RUN_SENT_BACK, FAILURE_REQUEUED, reason);
    } else if (shepherd->stage == STAGE_RESTART) {
        /* One damaged checkpoint must not close a queue after another. */
        decide(shepherd, RUN_REJECTED, procedure->failure, reason);
    } else {
        decide(shepherd, RUN_QUEUE_FAULT, procedure->failure, reason);
        blame_queue(shepherd, reason);
    }
}

static void judge_closing(struct shepherd *shepherd, const struct procedure *procedure,
                          const char *reason)
{
    int64_t status = shepherd->method.result.exit_status;
    int64_t job_status = shepherd->main.result.exit_status;
    if (status == EXIT_ERROR) {
        decide(shepherd, RUN_REJECTED, FAILURE_APPLICATION, reason);
    } else if (status == EXIT_REQUEUE) {
        decide(shepherd, RUN_SENT_BACK, FAILURE_REQUEUED, reason);
    } else if (!is_mistake_of_job(&shepherd->method.result)) {
        blame_queue(shepherd, reason);
        /* What the job itself asked for still holds. */
        if (job_status != EXIT_REQUEUE && job_status != EXIT_ERROR)
            fail(shepherd, procedure->failure, reason);
    }
}

void verdict_on_method(struct shepherd *shepherd, const struct procedure *procedure)
{
    const struct step_result *result = &shepherd->method.result;
    if (shepherd->stage == STAGE_POST)
        shepherd->main.result.post_status = result->exit_status;
    if (result->exit_status == EXIT_SUCCESS)
        return;
    if (shepherd->cut == CUT_BY_KILL && result->signal == SIGKILL) {
        note_kill(shepherd, procedure);
        return;
    }
    char *reason = describe_failure(shepherd, procedure);
    if (shepherd->stage < STAGE_JOB)
        judge_opening(shepherd, procedure, reason);
    else if (shepherd->stage == STAGE_POST)
        text_replace(&shepherd->post_failure, reason);
    else if (shepherd->stage == STAGE_CLEAN)
        log_warning("job %" PRId64 ": %s", shepherd->start.job.id, reason);
    else
        judge_closing(shepherd, procedure, reason);
    free(reason);
}

static void judge_failed_start(struct shepherd *shepherd)
{
    const struct step_result *result = &shepherd->main.result;
    if (result->failed == FAILURE_SETUP) {
        shepherd->outcome = RUN_QUEUE_FAULT;
        blame_queue(shepherd, result->reason);
    } else if (shepherd->outcome == RUN_ENDED) {
        shepherd->outcome = RUN_CANNOT_START;
    }
}

/* A job that ended by itself, just before it would have been killed, was not killed. */
static void explain_end(struct shepherd *shepherd)
{
    struct step_result *result = &shepherd->main.result;
    const struct cause *killing = &shepherd->killing;
    if (killing->reason &&
        (killing->signal != SIGKILL || result->exit_status == EXIT_SIGNAL_BASE + SIGKILL ||
         !result->start_time)) {
        result->failed = killing->failure;
        result->reason = xstrdup(killing->reason);
    } else if ((result->reason = watch_explain(shepherd))) {
        result->failed = FAILURE_LIMIT;
    } else if (result->signal) {
        result->failed = FAILURE_KILLED;
        result->reason = watch_explain_signal(shepherd);
    }
    if (!result->start_time)
        result->exit_status = EXIT_FAILURE;
}

/* Being told to end is the normal end of a job's part on a further host. */
static void judge_further_part(struct shepherd *shepherd)
{
    const struct cause *killing = &shepherd->killing;
    if (!text_equal(killing->reason, shepherd->last_kill_order))
        fail(shepherd, killing->failure == FAILURE_LIMIT ? FAILURE_LIMIT : FAILURE_LOST,
             killing->reason);
}

void verdict_on_job(struct shepherd *shepherd)
{
    if (!shepherd_has_script(shepherd))
        judge_further_part(shepherd);
    else if (!shepherd->main.result.failed)
        explain_end(shepherd);
    else if (shepherd->has_run[STAGE_JOB])
        judge_failed_start(shepherd);
}
