#include "cli/qrsh/session_plan.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/qrsh/terminal.h"

/* Whatever the job shows ends up there. */
#define LOG_MODE 0600

static bool wants_pty(const struct job_options *options)
{
    if (options->pty != ANSWER_DEFAULT)
        return options->pty == ANSWER_YES;
    if (options->front_end == FOR_QLOGIN)
        return true;
    if (!options->submission.spec.command)
        return isatty(STDIN_FILENO);
    return options->front_end == FOR_QSUB && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

static int prepare_x11(struct session_plan *plan, const struct job_options *options,
                       struct drover_error *err)
{
    if (!options->forwards_x11 && !options->display)
        return 0;
    const char *display = text_or(options->display, text_or(getenv("DISPLAY"), ""));
    if (!*display)
        return INVALID(err, "-X needs a display, and DISPLAY is not set; log in with ssh -X, or "
                            "name one with -display");
    plan->x11 = x11_create(display, err);
    return plan->x11 ? 0 : -1;
}

static int open_log(struct session_plan *plan, struct drover_error *err)
{
    if (!plan->log_path)
        return 0;
    plan->log =
        open(plan->log_path, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC, LOG_MODE);
    return plan->log < 0 ? FAIL(err, "-log: cannot open \"%s\": %m", plan->log_path) : 0;
}

int session_plan_make(struct session_plan *plan, const struct job_options *options,
                      struct drover_error *err)
{
    *plan = (struct session_plan){ .pty = wants_pty(options),
                                   .sends_input = !options->no_stdin,
                                   .modes = terminal_current_modes(),
                                   .log_path = options->log_path,
                                   .log = -1 };
    return prepare_x11(plan, options, err) < 0 ? -1 : open_log(plan, err);
}

struct attachment session_plan_attachment(const struct session_plan *plan)
{
    return (struct attachment){ .pty = plan->pty,
                                .window = terminal_window(),
                                .modes = plan->modes,
                                .x11 = x11_offer(plan->x11) };
}

void session_plan_clear(struct session_plan *plan)
{
    record_clear(&terminal_modes_schema, &plan->modes);
    close_fd(&plan->log);
    x11_destroy(plan->x11);
    plan->x11 = NULL;
}
