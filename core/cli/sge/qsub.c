/* qsub: submits a batch job. */
#include <inttypes.h>

#include "cli/job_detail.h"
#include "cli/qrsh/qrsh.h"
#include "cli/sge/failed_tasks.h"
#include "cli/submit.h"
#include "cli/waiting.h"
#include "libdrover/compose.h"

static const char usage[] =
    "usage: qsub [OPTION...] [SCRIPT|- [ARGUMENT...]]\n"
    "Submits a batch job, and answers once it is safely on disk. Without SCRIPT, reads one from\n"
    "standard input. Options may also stand in the script, on lines that start with \"#$ \".\n"
    "With -I, the job is connected to this terminal, and is a login shell if there is no SCRIPT.\n";

static int print_job(const struct submission *submission)
{
    struct job_detail detail = { .record.spec = submission->spec, /* it borrows */
                                 .disclosed = true,
                                 .environment = submission->environment };
    job_detail_print(&detail);
    job_detail_print_script(&submission->script);
    return EXIT_SUCCESS;
}

static int choose_tasks(struct drover_client *client, struct job_options *options,
                        struct drover_error *err)
{
    struct submission *submission = &options->submission;
    if (!options->failed_job || submission->spec.interactive)
        return 0;
    if (failed_tasks_find_job(client, options->failed_job, &submission->spec.failed_in, err) < 0 ||
        failed_tasks_choose(client, submission, err) < 0)
        return FAIL_IN(err, "-failed");
    return 0;
}

static void announce_choice(const struct submission *submission)
{
    int64_t count = task_map_count(&submission->chosen_tasks);
    say("It has only the %" PRId64 " task%s that failed in job %" PRId64 ".", count,
        count == 1 ? "" : "s", submission->spec.failed_in);
    fflush(stdout);
}

static int submit_and_wait(struct drover_client *client, struct job_options *options)
{
    const struct job_spec *spec = &options->submission.spec;
    int64_t job;
    int status = submit_job(client, options, &job);
    if (!job)
        return status;
    if (options->sync || spec->immediate)
        client->cancel_fd = catch_interruptions();
    submit_announce(job, spec, options->terse, stdout);
    if (spec->failed_in && job_is_array(spec) && !options->terse)
        announce_choice(&options->submission);
    if (spec->immediate)
        status = wait_for_start(client, job, &options->submission, !options->terse);
    if (status == EXIT_SUCCESS && options->sync)
        status = wait_for_end(client, job, &options->submission);
    return status;
}

int qsub_main(struct drover_client *client, char **words)
{
    struct job_options options;
    struct drover_error err;
    int status = EXIT_SUCCESS;
    if (compose_job(client->root, FOR_QSUB, (const char *const *)words, &options, &err) < 0)
        status = submit_complain(&err);
    else if (options.help)
        submit_print_help(usage, FOR_QSUB);
    else if (choose_tasks(client, &options, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (options.print_only)
        status = print_job(&options.submission);
    else if (options.submission.spec.interactive)
        status = qrsh_run(client, &options);
    else
        status = submit_and_wait(client, &options);
    job_options_clear(&options);
    return status;
}
