/* qrsh: runs a command, or a shell, as a job, connected to this one's streams. */
#include "cli/qrsh/qrsh.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/qrsh/session.h"
#include "cli/submit.h"
#include "cli/waiting.h"
#include "libdrover/compose.h"
#include "libdrover/exports.h"
#include "libdrover/reach.h"
#include "model/environment.h"

enum {
    FIRST_PAUSE_MS = 1,
    LONGEST_PAUSE_MS = 100
};

static const char usage[] =
    "usage: qrsh [OPTION...] [COMMAND [ARGUMENT...]]\n"
    "       qrsh -inherit [OPTION...] HOST COMMAND [ARGUMENT...]\n"
    "Runs COMMAND, or a login shell, as a job that is connected to this terminal or these pipes, "
    "and\n"
    "exits with its status. It fails if the job cannot start at once, unless -now n is given.\n";

/* The execd may not have heard of the run yet, or may be restarting. */
static int attach(struct drover_client *client, const struct ticket_query *query,
                  struct attachment *attachment, struct channel *channel, struct drover_error *err)
{
    int64_t deadline = clock_monotonic() + client->patience + MS_PER_SECOND;
    for (int64_t pause = FIRST_PAUSE_MS;; pause = pause < LONGEST_PAUSE_MS ? 2 * pause : pause) {
        struct ticket ticket;
        if (client_ask(client, MESSAGE_GET_TICKET, query, MESSAGE_TICKET, &ticket, err) < 0)
            return -1;
        attachment->run = ticket.run;
        attachment->secret = ticket.secret;
        int status = reach_execd(client, &ticket.pass, MESSAGE_ATTACH, attachment, channel, err);
        record_clear(&ticket_schema, &ticket);
        if (status == 0)
            return 0;
        /* After a lost connection a further step may be running, and must not be run twice. */
        bool lost = err->code == DROVER_ERROR_UNREACHABLE && attachment->command.count == 0;
        if ((err->code != DROVER_ERROR_AGAIN && !lost) || clock_monotonic() > deadline)
            return -1;
        clock_sleep(pause);
    }
}

static bool keep_reason(void *err, void *reply)
{
    const struct event *event = reply;
    if (event->reason)
        error_set(err, DROVER_ERROR_FAILED, "job %" PRId64 " ended: %s", event->job, event->reason);
    return true;
}

static int explain_failure(struct drover_client *client, int64_t job, struct drover_error *err)
{
    struct drover_error ignored;
    if (err->code == DROVER_ERROR_CANCELLED)
        return submit_withdraw(client, job);
    if (err->code == DROVER_ERROR_NOT_FOUND)
        client_read_log(client, MESSAGE_READ_EVENTS, (struct log_query){ .job = job }, keep_reason,
                        err, &ignored);
    else
        drover_control(client, DROVER_DELETE, job, 0, &ignored);
    return complain(err, EXIT_FAILURE);
}

int qrsh_join(struct drover_client *client, int64_t job, const struct session_plan *plan)
{
    struct attachment attachment = session_plan_attachment(plan);
    struct channel channel;
    struct drover_error err;
    if (attach(client, &(struct ticket_query){ .job = job }, &attachment, &channel, &err) < 0)
        return explain_failure(client, job, &err);
    channel_close(&client->channel);
    return session_run(&channel, client->cancel_fd, plan);
}

static int run_job(struct drover_client *client, struct job_options *options,
                   const struct session_plan *plan)
{
    const struct job_spec *spec = &options->submission.spec;
    int64_t job;
    int status = submit_job(client, options, &job);
    if (!job)
        return status;
    client->cancel_fd = catch_interruptions();
    bool verbose = options->verbose || (options->front_end != FOR_QRSH && isatty(STDERR_FILENO));
    if (verbose)
        submit_announce(job, spec, false, stderr);
    status = wait_for_start(client, job, &options->submission, verbose);
    return status == EXIT_SUCCESS ? qrsh_join(client, job, plan) : status;
}

static int find_calling_job(struct ticket_query *query, struct drover_error *err)
{
    if (parse_integer(text_or(getenv("JOB_ID"), ""), 1, INT64_MAX, &query->job, err) < 0)
        return INVALID(err, "-inherit works only inside a job, and JOB_ID is not set");
    const char *task = text_or(getenv("SGE_TASK_ID"), "undefined");
    if (strcmp(task, "undefined") != 0 && parse_integer(task, 1, TASK_MAX, &query->task, err) < 0)
        return FAIL_IN(err, "SGE_TASK_ID");
    return 0;
}

static int run_step(struct drover_client *client, const struct job_options *options,
                    const struct session_plan *plan)
{
    const struct job_spec *spec = &options->submission.spec;
    struct ticket_query query = { .host = spec->command };
    struct drover_error err;
    if (spec->arguments.count == 0) {
        error_set(&err, DROVER_ERROR_INVALID, "-inherit needs a host and a command");
        return complain(&err, EXIT_USAGE);
    }
    struct texts environment = { 0 };
    exports_apply(options, &environment);
    struct attachment attachment = session_plan_attachment(plan); /* it borrows */
    attachment.command = spec->arguments;
    attachment.no_shell = spec->no_shell;
    attachment.environment = environment_pack(&environment);
    attachment.directory = spec->directory;
    texts_clear(&environment);
    struct channel channel;
    int status = find_calling_job(&query, &err);
    if (status == 0)
        status = attach(client, &query, &attachment, &channel, &err);
    bytes_clear(&attachment.environment);
    if (status < 0)
        return complain(&err, EXIT_FAILURE);
    if (options->verbose)
        say_on_stderr("Started a task of job %" PRId64 " on host %s", query.job, query.host);
    channel_close(&client->channel);
    return session_run(&channel, catch_interruptions(), plan);
}

int qrsh_run(struct drover_client *client, struct job_options *options)
{
    struct session_plan plan;
    struct drover_error err;
    int status;
    if (session_plan_make(&plan, options, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else
        status =
            options->inherit ? run_step(client, options, &plan) : run_job(client, options, &plan);
    session_plan_clear(&plan);
    return status;
}

int qrsh_main(struct drover_client *client, char **words)
{
    struct job_options options;
    struct drover_error err;
    int status = EXIT_SUCCESS;
    if (compose_job(client->root, FOR_QRSH, (const char *const *)words, &options, &err) < 0)
        status = submit_complain(&err);
    else if (options.help)
        submit_print_help(usage, FOR_QRSH);
    else
        status = qrsh_run(client, &options);
    job_options_clear(&options);
    return status;
}
