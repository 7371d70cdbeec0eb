#include "shepherd/stages.h"

#include <signal.h>

#include "base/clock.h"
#include "model/hook_name.h"
#include "shepherd/checkpoints.h"
#include "shepherd/container.h"
#include "shepherd/members.h"
#include "shepherd/staging.h"
#include "shepherd/steps.h"
#include "shepherd/suspension.h"
#include "shepherd/termination.h"
#include "shepherd/transcript.h"
#include "shepherd/verdict.h"

enum {
    SWEEP_AGAIN_MS = 50,
    PARTING_SECONDS = 2,
    COURIER_SECONDS = 10
};

/* What a stage leaves alive. */
enum sweep {
    SWEEP_NOTHING,
    SWEEP_JOB, /* all but what start_proc_args left for stop_proc_args */
    SWEEP_ALL
};

struct stage_rule {
    const char *name;
    enum stage partner; /* a closing stage runs whenever this one did */
    enum failure failure;
    enum sweep sweep;
    bool is_users;
    const char *function;
};

static const struct stage_rule rules[STAGE_DONE] = {
    [STAGE_PROLOG] = { "prolog", .failure = FAILURE_PROLOG, .function = "prolog" },
    [STAGE_FILES_IN] = { "staging in" },
    [STAGE_PE_START] = { "start_proc_args", .failure = FAILURE_PE_START, .function = "pe_start" },
    [STAGE_PRE] = { "-pre command", .failure = FAILURE_SETUP, .is_users = true },
    [STAGE_RESTART] = { "restart_command", .failure = FAILURE_SETUP },
    [STAGE_STARTER] = { "starter_method", .failure = FAILURE_SETUP, .function = "starter" },
    [STAGE_JOB] = { .sweep = SWEEP_JOB, .is_users = true },
    [STAGE_POST] = { "-post command", STAGE_JOB, .sweep = SWEEP_JOB, .is_users = true },
    [STAGE_PE_STOP] = { "stop_proc_args", STAGE_PE_START, FAILURE_PE_STOP, SWEEP_ALL,
                        .function = "pe_stop" },
    [STAGE_EPILOG] = { "epilog", STAGE_PROLOG, FAILURE_EPILOG, SWEEP_ALL, .function = "epilog" },
    [STAGE_CLEAN] = { "clean_command", .sweep = SWEEP_ALL },
    [STAGE_FILES_OUT] = { "staging out", STAGE_PROLOG, .sweep = SWEEP_ALL },
};

static struct procedure procedure_of(const struct shepherd *shepherd)
{
    const struct start *start = &shepherd->start;
    const char *const texts[STAGE_DONE] = {
        [STAGE_PROLOG] = start->methods.prolog,
        [STAGE_PE_START] = start->methods.pe_start,
        [STAGE_PRE] = start->job.spec.pre_command,
        [STAGE_RESTART] =
            start->checkpoint.has_checkpoint ? start->checkpoint.restart_command : NULL,
        [STAGE_POST] = start->job.spec.post_command,
        [STAGE_PE_STOP] = start->methods.pe_stop,
        [STAGE_EPILOG] = start->methods.epilog,
        [STAGE_CLEAN] = start->checkpoint.clean_command,
        [STAGE_STARTER] = is_hook(start->methods.starter) && start->job.spec.command
                              ? start->methods.starter
                              : NULL,
    };
    const struct stage_rule *rule = &rules[shepherd->stage];
    return (struct procedure){ .name = rule->name,
                               .function = rule->function,
                               .text = texts[shepherd->stage],
                               .failure = rule->failure,
                               .is_users = rule->is_users,
                               .is_contained = shepherd->stage == STAGE_PE_START,
                               .must_run = shepherd->stage > STAGE_POST };
}

bool stages_run_for_user(const struct shepherd *shepherd)
{
    return shepherd->stage < STAGE_DONE && rules[shepherd->stage].is_users;
}

static bool is_staging(const struct shepherd *shepherd)
{
    return shepherd->stage == STAGE_FILES_IN || shepherd->stage == STAGE_FILES_OUT;
}

static bool is_due(const struct shepherd *shepherd)
{
    if (!shepherd_has_script(shepherd) && shepherd->stage != STAGE_JOB)
        return false;
    if (is_staging(shepherd) && !job_stages_files(&shepherd->start.job.spec))
        return false;
    if (shepherd->stage <= STAGE_JOB)
        return shepherd->outcome == RUN_ENDED && !shepherd->killing.reason;
    if ((shepherd->stage == STAGE_POST || is_staging(shepherd)) && shepherd->forced)
        return false;
    if (shepherd->stage == STAGE_CLEAN)
        return shepherd->start.checkpoint.clean_command && checkpoints_are_obsolete(shepherd);
    return shepherd->has_run[rules[shepherd->stage].partner];
}

static void start_method(struct shepherd *shepherd)
{
    struct procedure procedure = procedure_of(shepherd);
    if (!procedure.text)
        return;
    shepherd->cut = CUT_NONE;
    shepherd->due.method = deadline_in(shepherd->start.methods.timeout_seconds);
    steps_start_procedure(shepherd, &shepherd->method, &procedure);
}

static void begin_stage(struct shepherd *shepherd)
{
    shepherd->has_run[shepherd->stage] = is_due(shepherd);
    if (!shepherd->has_run[shepherd->stage] || shepherd->stage == STAGE_CLIENT)
        return;
    if (is_staging(shepherd)) {
        staging_begin(shepherd);
    } else if (shepherd->stage != STAGE_JOB) {
        start_method(shepherd);
    } else if (shepherd_has_script(shepherd)) {
        steps_start_main(shepherd);
        checkpoints_begin(shepherd);
    }
}

static bool is_running(const struct shepherd *shepherd)
{
    if (shepherd->stage == STAGE_CLIENT)
        return shepherd->due.attach && !shepherd->killing.reason;
    if (shepherd->stage == STAGE_JOB && !shepherd_has_script(shepherd))
        return !shepherd->killing.reason;
    if (shepherd->stage == STAGE_JOB)
        return shepherd->main.pid || shepherd->checkpoints.command.pid ||
               termination_grants_time(shepherd);
    return shepherd->method.pid;
}

static void end_method(struct shepherd *shepherd)
{
    struct procedure procedure = procedure_of(shepherd);
    if (!procedure.text)
        return;
    shepherd->due.method = 0;
    shepherd->has_run[shepherd->stage] = shepherd->method.result.start_time;
    verdict_on_method(shepherd, &procedure);
    if (shepherd->stage == STAGE_PE_START && shepherd->start.methods.pe_stop)
        members_spare_present(shepherd);
}

static bool is_contained_method(const struct shepherd *shepherd)
{
    struct procedure procedure = procedure_of(shepherd);
    return procedure.text && (procedure.is_users || procedure.is_contained);
}

/* mpirun ends once its tasks have taken their leave, which is a moment before they have ended. */
static void give_tasks_time_to_part(struct shepherd *shepherd)
{
    bool may_have_tasks = shepherd->steps.count || shepherd->start.allocation.grants.count > 1;
    if (may_have_tasks && !shepherd->killing.reason)
        shepherd->due.sweep = deadline_in(PARTING_SECONDS);
}

static void end_running(struct shepherd *shepherd)
{
    if (shepherd->has_run[shepherd->stage] &&
        (shepherd->stage == STAGE_JOB || is_contained_method(shepherd)))
        container_end_stage(shepherd);
    suspension_end_stage(shepherd);
    if (shepherd->stage == STAGE_CLIENT)
        shepherd->due.attach = 0;
    else if (shepherd->stage == STAGE_JOB)
        termination_end(shepherd);
    else if (shepherd->has_run[shepherd->stage] && is_staging(shepherd))
        staging_end(shepherd);
    else if (shepherd->has_run[shepherd->stage])
        end_method(shepherd);
    if (shepherd->stage == STAGE_JOB)
        give_tasks_time_to_part(shepherd);
    if (rules[shepherd->stage].sweep == SWEEP_ALL)
        ARRAY_CLEAR(&shepherd->spared);
}

/* A process may fork between being listed and being killed, so this repeats until none is left. */
static bool sweep(struct shepherd *shepherd)
{
    if (rules[shepherd->stage].sweep == SWEEP_NOTHING || !members_remain(shepherd)) {
        shepherd->due.sweep = 0;
        return true;
    }
    int64_t now = clock_monotonic();
    if (shepherd->due.sweep <= now) {
        members_signal(shepherd, SIGKILL);
        shepherd->due.sweep = now + SWEEP_AGAIN_MS;
    }
    return false;
}

static void end_sweeping(struct shepherd *shepherd)
{
    if (shepherd->stage == STAGE_JOB) {
        verdict_on_job(shepherd);
        checkpoints_judge(shepherd);
        shepherd->has_run[STAGE_JOB] = shepherd->main.result.start_time;
    }
    if (transcript_deliver(shepherd))
        shepherd->due.method = deadline_in(COURIER_SECONDS);
}

/* Returns false if it has to wait. */
static bool take_step(struct shepherd *shepherd)
{
    switch (shepherd->phase) {
    case PHASE_NEW:
        begin_stage(shepherd);
        shepherd->phase = PHASE_RUNNING;
        break;
    case PHASE_RUNNING:
        if (is_running(shepherd))
            return false;
        end_running(shepherd);
        shepherd->phase = PHASE_SWEEPING;
        break;
    case PHASE_SWEEPING:
        if (!sweep(shepherd))
            return false;
        end_sweeping(shepherd);
        shepherd->phase = PHASE_DELIVERING;
        break;
    case PHASE_DELIVERING:
        if (shepherd->method.pid)
            return false;
        shepherd->due.method = 0;
        shepherd->stage++;
        shepherd->phase = PHASE_NEW;
        break;
    }
    return true;
}

bool stages_advance(struct shepherd *shepherd)
{
    while (shepherd->stage < STAGE_DONE)
        if (!take_step(shepherd))
            return true;
    return false;
}

/* The site's clean-up gets a moment to finish, so that a well-timed qdel cannot skip it. */
void stages_interrupt(struct shepherd *shepherd)
{
    if (shepherd->phase != PHASE_RUNNING || !shepherd->method.pid || shepherd->cut)
        return;
    shepherd->cut = CUT_BY_KILL;
    bool is_clean_up = shepherd->stage > STAGE_POST;
    int64_t end = deadline_in(is_clean_up ? shepherd->start.methods.terminate_seconds : 0);
    if (!shepherd->due.method || end < shepherd->due.method)
        shepherd->due.method = end;
}

void stages_check(struct shepherd *shepherd, int64_t now)
{
    if (!deadline_has_come(&shepherd->due.method, now))
        return;
    if (!shepherd->cut)
        shepherd->cut = CUT_BY_TIMEOUT;
    step_signal(&shepherd->method, SIGKILL);
}
