#include "shepherd/checkpoints.h"

#include <inttypes.h>
#include <signal.h>

#include "base/clock.h"
#include "base/log.h"
#include "shepherd/members.h"
#include "shepherd/steps.h"
#include "shepherd/suspension.h"
#include "shepherd/verdict.h"

static bool job_is_alive(const struct shepherd *shepherd)
{
    return shepherd->main.pid && !shepherd->killing.reason;
}

static void plan_next(struct shepherd *shepherd)
{
    double seconds = shepherd->start.checkpoint.interval_seconds;
    if (seconds > 0 && job_is_alive(shepherd))
        shepherd->due.checkpoint = deadline_in(seconds);
}

void checkpoints_begin(struct shepherd *shepherd)
{
    plan_next(shepherd);
}

static bool uses_migrate_command(const struct shepherd *shepherd)
{
    return shepherd->checkpoints.migration == MIGRATION_BEGUN &&
           shepherd->start.checkpoint.migrate_command;
}

static struct procedure present_procedure(const struct shepherd *shepherd)
{
    const struct checkpoint_plan *plan = &shepherd->start.checkpoint;
    bool migrates = uses_migrate_command(shepherd);
    return (struct procedure){ .name = migrates ? "migr_command" : "ckpt_command",
                               .text = migrates ? plan->migrate_command : plan->checkpoint_command,
                               .must_run = true };
}

static void start_saving(struct shepherd *shepherd)
{
    struct checkpoints *checkpoints = &shepherd->checkpoints;
    struct procedure procedure = present_procedure(shepherd);
    checkpoints->is_saving = true;
    record_clear(&step_result_schema, &checkpoints->command.result);
    if (!procedure.text)
        return;
    shepherd->due.saving = deadline_in(shepherd->start.methods.timeout_seconds);
    steps_start_procedure(shepherd, &checkpoints->command, &procedure);
}

/* The master hears of it with the next sample, and has to before the host can die. */
static void note_checkpoint(struct shepherd *shepherd)
{
    if (!shepherd->checkpoints.is_taken)
        shepherd->due.sample = clock_monotonic();
    shepherd->checkpoints.is_taken = true;
}

/* A migration goes on all the same, since its command may well have killed the job already. */
static void note_failure(struct shepherd *shepherd)
{
    struct checkpoints *checkpoints = &shepherd->checkpoints;
    const char *name = present_procedure(shepherd).name;
    char *end = verdict_describe(&checkpoints->command.result);
    log_warning("job %" PRId64 ": its %s %s", shepherd->start.job.id, name, end);
    if (checkpoints->migration == MIGRATION_BEGUN) {
        char *reason = xformat("%s, although its %s %s", checkpoints->reason, name, end);
        free(checkpoints->reason);
        checkpoints->reason = reason;
    }
    free(end);
}

static void evict(struct shepherd *shepherd)
{
    const struct checkpoint_plan *plan = &shepherd->start.checkpoint;
    if (plan->signal && !plan->migrate_command) {
        shepherd->grace_signal = (int)plan->signal;
        shepherd->grace_seconds = plan->grace_seconds;
    }
    shepherd_kill(shepherd, FAILURE_MIGRATED, shepherd->checkpoints.reason, KILL_WITH_NOTICE);
}

static void end_saving(struct shepherd *shepherd)
{
    struct checkpoints *checkpoints = &shepherd->checkpoints;
    checkpoints->is_saving = false;
    shepherd->due.saving = 0;
    if (checkpoints->command.result.exit_status == EXIT_SUCCESS)
        note_checkpoint(shepherd);
    else if (!shepherd->killing.reason)
        note_failure(shepherd);
    if (!job_is_alive(shepherd))
        return;
    if (checkpoints->migration == MIGRATION_BEGUN) {
        evict(shepherd);
        return;
    }
    if (shepherd->start.checkpoint.signal)
        members_signal(shepherd, (int)shepherd->start.checkpoint.signal);
    plan_next(shepherd);
}

/* The time for which the job is stopped does not count against a command that waits for it. */
static void watch_command(struct shepherd *shepherd, int64_t now)
{
    bool is_late = deadline_has_come(&shepherd->due.saving, now);
    if (is_late && shepherd->suspension.applied)
        shepherd->due.saving = deadline_in(shepherd->start.methods.timeout_seconds);
    else if (is_late || shepherd->killing.reason)
        step_signal(&shepherd->checkpoints.command, SIGKILL);
}

static void watch_clock(struct shepherd *shepherd, int64_t now)
{
    if (!deadline_has_come(&shepherd->due.checkpoint, now) || !job_is_alive(shepherd) ||
        shepherd->checkpoints.migration != MIGRATION_NONE)
        return;
    if (shepherd->suspension.ordered)
        plan_next(shepherd);
    else
        start_saving(shepherd);
}

void checkpoints_check(struct shepherd *shepherd, int64_t now)
{
    struct checkpoints *checkpoints = &shepherd->checkpoints;
    watch_command(shepherd, now);
    watch_clock(shepherd, now);
    while (!checkpoints->command.pid) {
        if (checkpoints->is_saving) {
            end_saving(shepherd);
        } else if (checkpoints->migration == MIGRATION_WANTED && job_is_alive(shepherd)) {
            checkpoints->migration = MIGRATION_BEGUN;
            start_saving(shepherd);
        } else {
            return;
        }
    }
}

static bool can_migrate(const struct shepherd *shepherd)
{
    return shepherd->start.checkpoint.name && !shepherd->killing.reason &&
           shepherd->checkpoints.migration == MIGRATION_NONE &&
           (shepherd->stage < STAGE_JOB || shepherd->main.pid);
}

static void want_migration(struct shepherd *shepherd, const char *reason)
{
    shepherd->checkpoints.migration = MIGRATION_WANTED;
    text_replace(&shepherd->checkpoints.reason, reason);
}

/* A job that has not started has nothing to save, and must not spoil its last checkpoint. */
static void migrate(struct shepherd *shepherd, const char *reason)
{
    want_migration(shepherd, reason);
    if (shepherd->stage < STAGE_JOB)
        shepherd_kill(shepherd, FAILURE_MIGRATED, reason, KILL_AT_ONCE);
    else
        suspension_order(shepherd, false);
}

static void note_deletion(struct shepherd *shepherd, const char *reason)
{
    shepherd->checkpoints.is_deleted = true;
    shepherd->checkpoints.migration = MIGRATION_NONE;
    if (shepherd->killing.failure == FAILURE_MIGRATED) {
        shepherd->killing.failure = FAILURE_KILLED;
        text_replace(&shepherd->killing.reason, reason);
    }
}

bool checkpoints_take_order(struct shepherd *shepherd, const struct order *order)
{
    if (order->kill_reason && !order->requeues) {
        note_deletion(shepherd, order->kill_reason);
        return false;
    }
    bool has_to_give_way = order->requeues || order->suspended;
    if (has_to_give_way && (shepherd->start.checkpoint.occasions & OCCASION_SUSPENSION) &&
        can_migrate(shepherd)) {
        shepherd->grace_signal = (int)order->grace_signal;
        shepherd->grace_seconds = order->grace_seconds;
        migrate(shepherd, text_or(order->kill_reason, "migrated in place of being suspended"));
    }
    return shepherd->checkpoints.migration != MIGRATION_NONE;
}

/* Without "s" the job is killed at once, and waits again as if its host had died. */
bool checkpoints_take_shutdown(struct shepherd *shepherd)
{
    static const char reason[] = "migrated because its shepherd was told to stop, as at a shutdown";
    if (!can_migrate(shepherd))
        return false;
    bool saves = shepherd->start.checkpoint.occasions & OCCASION_SHUTDOWN;
    if (saves)
        migrate(shepherd, reason);
    else if (shepherd->start.job.spec.rerun != ANSWER_NO)
        want_migration(shepherd, reason);
    return saves;
}

/* Once it has been asked to save itself, no exit status shows that a job's work is done. */
void checkpoints_judge(struct shepherd *shepherd)
{
    const struct checkpoints *checkpoints = &shepherd->checkpoints;
    struct step_result *result = &shepherd->main.result;
    bool was_cut_short = checkpoints->migration == MIGRATION_BEGUN ||
                         (checkpoints->migration == MIGRATION_WANTED && result->failed);
    if (!was_cut_short || shepherd->outcome != RUN_ENDED)
        return;
    shepherd->outcome = RUN_SENT_BACK;
    result->failed = FAILURE_MIGRATED;
    text_replace(&result->reason, checkpoints->reason);
}

/*
 * This foresees what master/endings.c will decide. A run that is killed by force, or for any cause
 * but qdel or a limit, may have a successor on another host that needs the checkpoint.
 */
bool checkpoints_are_obsolete(const struct shepherd *shepherd)
{
    const struct step_result *result = &shepherd->main.result;
    bool may_have_one = shepherd->has_run[STAGE_JOB] || shepherd->start.checkpoint.has_checkpoint;
    if (!may_have_one || shepherd->forced)
        return false;
    if (shepherd->checkpoints.is_deleted)
        return true;
    if (shepherd->outcome != RUN_ENDED)
        return false;
    if (result->failed)
        return !shepherd->killing.reason || shepherd->killing.failure == FAILURE_LIMIT;
    return result->exit_status != EXIT_REQUEUE && result->exit_status != EXIT_ERROR;
}
