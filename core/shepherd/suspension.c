#include "shepherd/suspension.h"

#include <inttypes.h>
#include <signal.h>

#include "base/clock.h"
#include "base/log.h"
#include "model/method.h"
#include "shepherd/members.h"
#include "shepherd/settling.h"
#include "shepherd/steps.h"
#include "shepherd/verdict.h"

/* The time for which a method is stopped does not count against it. */
static void freeze(struct shepherd *shepherd)
{
    struct suspension *suspension = &shepherd->suspension;
    shepherd->site->executor->suspend(shepherd->container);
    suspension->frozen = true;
    settling_begin(shepherd);
    if (shepherd->due.method) {
        suspension->method_time_left = shepherd->due.method - clock_monotonic();
        shepherd->due.method = 0;
    }
}

static void thaw(struct shepherd *shepherd)
{
    struct suspension *suspension = &shepherd->suspension;
    shepherd->site->executor->resume(shepherd->container);
    if (suspension->frozen && shepherd->method.pid)
        shepherd->due.method = clock_monotonic() + suspension->method_time_left;
    suspension->frozen = false;
}

static void apply_built_in(struct shepherd *shepherd)
{
    if (shepherd->suspension.applied)
        freeze(shepherd);
    else
        thaw(shepherd);
}

static struct procedure present_procedure(const struct shepherd *shepherd)
{
    const struct methods *methods = &shepherd->start.methods;
    bool suspends = shepherd->suspension.applied;
    return (struct procedure){ .name = suspends ? "suspend_method" : "resume_method",
                               .function = suspends ? "suspend" : "resume",
                               .text = suspends ? methods->suspend : methods->resume,
                               .must_run = true };
}

static void apply(struct shepherd *shepherd)
{
    struct procedure procedure = present_procedure(shepherd);
    struct method method = { 0 };
    struct drover_error ignored; /* the master has checked it */
    if (!shepherd->main.pid || !procedure.text ||
        method_parse(procedure.text, NULL, &method, &ignored) < 0) {
        apply_built_in(shepherd);
    } else if (method.signals.count) {
        members_signal(shepherd, (int)method.signals.items[0]);
    } else {
        shepherd->suspension.awaits_command = true;
        shepherd->due.control = deadline_in(shepherd->start.methods.timeout_seconds);
        steps_start_procedure(shepherd, &shepherd->suspension.command, &procedure);
    }
    method_clear(&method);
}

/* Listings already show the new state, so it has to come about even if the command failed. */
static void end_command(struct shepherd *shepherd)
{
    const struct step_result *result = &shepherd->suspension.command.result;
    shepherd->suspension.awaits_command = false;
    shepherd->due.control = 0;
    if (result->exit_status == EXIT_SUCCESS)
        return;
    char *end = verdict_describe(result);
    log_warning("job %" PRId64 ": its %s %s, so the default signal is sent", shepherd->start.job.id,
                present_procedure(shepherd).name, end);
    free(end);
    apply_built_in(shepherd);
}

void suspension_check(struct shepherd *shepherd, int64_t now)
{
    struct suspension *suspension = &shepherd->suspension;
    deadline_has_come(&shepherd->due.suspend, now);
    settling_check(shepherd, now);
    if (deadline_has_come(&shepherd->due.control, now))
        step_signal(&suspension->command, SIGKILL);
    while (shepherd->phase == PHASE_RUNNING && !suspension->command.pid) {
        bool is_wanted = suspension->ordered && !shepherd->due.suspend;
        if (suspension->awaits_command) {
            end_command(shepherd);
        } else if (suspension->frozen && !suspension->applied) {
            thaw(shepherd); /* a resume_method need not know which processes were stopped */
        } else if (is_wanted != suspension->applied) {
            suspension->applied = is_wanted;
            apply(shepherd);
        } else {
            return;
        }
    }
}

void suspension_order(struct shepherd *shepherd, bool suspended)
{
    if (suspended == shepherd->suspension.ordered)
        return;
    shepherd->suspension.ordered = suspended;
    shepherd->due.suspend = 0;
    if (suspended && shepherd->start.job.spec.notify && shepherd->main.pid) {
        step_signal(&shepherd->main, SIGUSR1);
        shepherd->due.suspend = deadline_in(shepherd->start.notify_seconds);
    }
    suspension_check(shepherd, clock_monotonic());
}

void suspension_lift(struct shepherd *shepherd, enum kill_manner manner)
{
    struct suspension *suspension = &shepherd->suspension;
    bool has_notice = shepherd->start.job.spec.notify || shepherd->grace_signal;
    bool is_warned = (manner == KILL_WITH_NOTICE && has_notice) ||
                     (manner < KILL_AT_ONCE && shepherd->start.methods.terminate);
    if (shepherd->main.pid && !is_warned) {
        /* SIGKILL reaches it as it is. */
        suspension->ordered = false;
        suspension->applied = false;
        return;
    }
    suspension_order(shepherd, false);
}

void suspension_end_stage(struct shepherd *shepherd)
{
    struct suspension *suspension = &shepherd->suspension;
    if (suspension->frozen && shepherd->stage == STAGE_JOB)
        members_signal(shepherd, SIGKILL); /* first, so that none of the job runs again */
    if (suspension->frozen)
        thaw(shepherd);
    suspension->frozen = false;
    suspension->applied = false;
    suspension->awaits_command = false;
    shepherd->due.control = 0;
}
