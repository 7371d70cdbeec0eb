#include "shepherd/termination.h"

#include <inttypes.h>
#include <signal.h>

#include "base/log.h"
#include "model/method.h"
#include "shepherd/members.h"
#include "shepherd/steps.h"
#include "shepherd/verdict.h"

/* Once the script is dead, the stage's sweep sees to whatever this misses. */
static void kill_outright(struct shepherd *shepherd)
{
    shepherd->due.kill = 0;
    shepherd->termination = TERMINATION_KILLED;
    step_signal(&shepherd->main, SIGKILL);
    members_signal(shepherd, SIGKILL);
}

/* NULL for none. Jobs written for LSF count on its warnings to clean up. */
static const char *method_of(const struct start *start)
{
    bool is_lsf = start->job.spec.dialect.kind == DIALECT_LSF;
    return text_or(start->methods.terminate, is_lsf ? "SIGINT SIGTERM SIGKILL" : NULL);
}

/* Returns false if the method has no step left. */
static bool take_method_step(struct shepherd *shepherd)
{
    const char *text = method_of(&shepherd->start);
    struct method method = { 0 };
    struct drover_error ignored; /* the master has checked it */
    size_t step = shepherd->termination_steps++;
    bool has_step = text && method_parse(text, NULL, &method, &ignored) == 0 &&
                    step < (method.words.count ? 1 : method.signals.count);
    if (has_step && method.words.count) {
        struct procedure procedure = {
            .name = "terminate_method", .function = "terminate", .text = text, .must_run = true
        };
        steps_start_procedure(shepherd, &shepherd->terminator, &procedure);
    } else if (has_step) {
        has_step = method.signals.items[step] != SIGKILL;
        members_signal(shepherd, (int)method.signals.items[step]);
    }
    method_clear(&method);
    return has_step;
}

static void escalate(struct shepherd *shepherd)
{
    if (!take_method_step(shepherd)) {
        kill_outright(shepherd);
        return;
    }
    shepherd->termination = TERMINATION_BY_METHOD;
    shepherd->killing.signal = SIGTERM; /* however the job ends now, it was made to */
    const struct methods *methods = &shepherd->start.methods;
    shepherd->due.kill = deadline_in(shepherd->terminator.hook ? methods->timeout_seconds
                                                               : methods->terminate_seconds);
}

static void give_notice(struct shepherd *shepherd)
{
    shepherd->termination = TERMINATION_NOTIFIED;
    shepherd->killing.signal = SIGUSR2;
    step_signal(&shepherd->main, SIGUSR2);
    shepherd->due.kill = deadline_in(shepherd->start.notify_seconds);
}

static void give_grace(struct shepherd *shepherd)
{
    shepherd->termination = TERMINATION_NOTIFIED;
    shepherd->killing.signal = shepherd->grace_signal;
    members_signal(shepherd, shepherd->grace_signal);
    shepherd->due.kill = deadline_in(shepherd->grace_seconds);
}

void termination_begin(struct shepherd *shepherd, enum kill_manner manner)
{
    bool is_new = shepherd->termination == TERMINATION_NONE;
    bool ends_notice = shepherd->termination == TERMINATION_NOTIFIED && manner == KILL_BY_METHOD;
    if (manner >= KILL_AT_ONCE)
        kill_outright(shepherd);
    else if (is_new && manner == KILL_WITH_NOTICE && shepherd->grace_signal)
        give_grace(shepherd);
    else if (is_new && manner == KILL_WITH_NOTICE && shepherd->start.job.spec.notify)
        give_notice(shepherd);
    else if (is_new || ends_notice)
        escalate(shepherd);
}

void termination_check(struct shepherd *shepherd, int64_t now)
{
    if (deadline_has_come(&shepherd->due.kill, now))
        escalate(shepherd);
}

bool termination_grants_time(const struct shepherd *shepherd)
{
    bool in_grace = shepherd->termination == TERMINATION_NOTIFIED && shepherd->grace_signal;
    return (in_grace || shepherd->termination == TERMINATION_BY_METHOD) && members_remain(shepherd);
}

void termination_end(struct shepherd *shepherd)
{
    const struct step_result *result = &shepherd->terminator.result;
    shepherd->due.kill = 0;
    if (result->exit_status == EXIT_SUCCESS)
        return;
    char *end = verdict_describe(result);
    log_warning("job %" PRId64 ": its terminate_method %s", shepherd->start.job.id, end);
    free(end);
}
