/* drover logs: a batch job's output, from any host. */
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "cli/job_output.h"

struct options {
    struct selection selection;
    bool follows;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct options *options = context;
    if (which == FLAG_OPERAND)
        return flags_add_targets(&options->selection, argument, err);
    options->follows = true;
    return 0;
}

static int show(struct drover_client *client, const struct options *options)
{
    const struct target *target = options->selection.targets.items;
    if (options->selection.targets.count != 1 || !target->job ||
        target->tasks.first != target->tasks.last) {
        say_on_stderr("drover logs: name one job by its id, or one task of an array, as in 7.3");
        return EXIT_USAGE;
    }
    struct drover_error err;
    if (job_output_show(client, target->job, target->tasks.first, options->follows, &err) < 0)
        return complain(&err, EXIT_FAILURE);
    return EXIT_SUCCESS;
}

int drover_logs_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = {
        { "-f", NULL, "wait for the job to start, and go on until it ends" },
        { "--follow", NULL, "the same" },
    };
    static const struct syntax syntax = {
        "drover logs [-f] JOB[.TASK]",
        "Copies a batch job's output and error files, from whichever host has them.\n",
        FLAGS(flags), .take = take
    };
    struct options options = { 0 };
    int status = flags_parse(&syntax, words, &options);
    if (status == FLAGS_PROCEED)
        status = show(client, &options);
    record_clear(&selection_schema, &options.selection);
    return status;
}
