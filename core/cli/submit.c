#include "cli/submit.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "libdrover/blame.h"

enum {
    EXIT_NO_SCRIPT = 14,
    EXIT_TRY_LATER = 25
};

void submit_print_help(const char *usage, enum front_end front_end)
{
    fputs(usage, stdout);
    options_print_help(front_end, stdout);
}

static int report_refusal(const struct drover_error *err)
{
    say_on_stderr("Unable to run job: %s", err->message);
    return err->code == DROVER_ERROR_DEFERRED ? EXIT_TRY_LATER : EXIT_FAILURE;
}

int submit_complain(const struct drover_error *err)
{
    if (err->code == DROVER_ERROR_REJECTED || err->code == DROVER_ERROR_DEFERRED ||
        err->code == DROVER_ERROR_UNREACHABLE || err->code == DROVER_ERROR_AGAIN)
        return report_refusal(err);
    return complain(err, err->code == DROVER_ERROR_INVALID ? EXIT_USAGE : EXIT_NO_SCRIPT);
}

bool submit_only_verifies(int64_t verification)
{
    return verification == VERIFY_ONLY_IDLE || verification == VERIFY_ONLY_NOW;
}

/* Clients parse all that qsub prints, so unasked warnings go only to a person at a terminal. */
int submit_report_verification(int64_t verification, const struct receipt *receipt)
{
    bool only_verifies = submit_only_verifies(verification);
    ARRAY_EACH(message, &receipt->messages)
        say_on_stderr("%s", *message);
    if (receipt->warnings.count == 0 && !receipt->unmeetable) {
        if (only_verifies)
            say("verification: found suitable queue(s)");
        return EXIT_SUCCESS;
    }
    if (verification == VERIFY_WARN_QUIETLY && !(isatty(STDERR_FILENO) && isatty(STDOUT_FILENO)))
        return EXIT_SUCCESS;
    const char *heading = only_verifies ? "verification" : "warning";
    if (receipt->unmeetable)
        say_on_stderr("%s: %s", heading, receipt->unmeetable);
    if (receipt->warnings.count)
        say_on_stderr("%s: no suitable queues", heading);
    ARRAY_EACH(warning, &receipt->warnings)
        say_on_stderr("    %s", *warning);
    return only_verifies ? EXIT_FAILURE : EXIT_SUCCESS;
}

int submit_job(struct drover_client *client, struct job_options *options, int64_t *job)
{
    struct receipt receipt;
    struct drover_error err;
    *job = 0;
    if (client_ask(client, MESSAGE_SUBMIT, &options->submission, MESSAGE_RECEIPT, &receipt, &err) <
        0) {
        blame_locate(options, &err);
        return report_refusal(&err);
    }
    *job = receipt.job;
    if (receipt.name) {
        text_replace(&options->submission.spec.name, receipt.name);
        options->submission.spec.tasks = receipt.tasks;
    }
    int status = submit_report_verification(options->submission.verification, &receipt);
    record_clear(&receipt_schema, &receipt);
    return status;
}

void submit_announce(int64_t job, const struct job_spec *spec, bool terse, FILE *out)
{
    bool array = job_is_array(spec);
    struct label id = label_format("%" PRId64 "%s%s", job, array ? "." : "",
                                   array ? task_range_format(&spec->tasks).text : "");
    void (*print)(const char *, ...) = out == stdout ? say : say_on_stderr;
    if (terse)
        print("%s", id.text);
    else
        print("Your job%s %s (\"%s\") has been submitted", array ? "-array" : "", id.text,
              spec->name);
    fflush(out);
}

int submit_withdraw(struct drover_client *client, int64_t job)
{
    int signal = take_signal(client->cancel_fd);
    struct drover_error err;
    if (drover_control(client, DROVER_DELETE, job, 0, &err) == 0)
        say_on_stderr("%s: interrupted; job %" PRId64 " is deleted", program_invocation_short_name,
                      job);
    else if (err.code != DROVER_ERROR_NOT_FOUND)
        say_on_stderr("%s: interrupted, but job %" PRId64 " stays: %s",
                      program_invocation_short_name, job, err.message);
    return EXIT_SIGNAL_BASE + signal;
}
