/* drover import: its command line. */
#include <stdio.h>

#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "cli/import/import.h"

enum {
    FLAG_QCONF,
    FLAG_NEXT_JOB
};

static const struct flag flags[] = {
    [FLAG_QCONF] = { "--qconf", "PROGRAM",
                     "config: Grid Engine's qconf; by default the first on PATH" },
    [FLAG_NEXT_JOB] = { "--next-job", "ID", "accounting: give new jobs no lower id than this" },
};

struct plan {
    const char *part;
    struct texts paths;
    const char *qconf;
    int64_t next_job;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct plan *plan = context;
    if (which == FLAG_NEXT_JOB)
        return parse_integer(argument, 1, ACCOUNTING_MAX_JOB, &plan->next_job, err);
    if (which == FLAG_QCONF)
        plan->qconf = argument;
    else if (plan->part)
        texts_add(&plan->paths, argument);
    else
        plan->part = argument;
    return 0;
}

static const struct syntax syntax = {
    .usage = "drover import config DIRECTORY [--qconf PROGRAM]\n"
             "       drover import accounting FILE... [--next-job ID]",
    .description =
        "config reads a running Grid Engine cluster, changes nothing in it, writes files for\n"
        "\"drover config apply\", and lists what it could not carry over.\n"
        "accounting adds the records that the history lacks, and charges them to the shares.\n"
        "A FILE of - is standard input.\n",
    FLAGS(flags),
    .take = take,
};

static int run(struct drover_client *client, const struct plan *plan)
{
    if (text_equal(plan->part, "config") && plan->paths.count == 1 && !plan->next_job)
        return import_config(plan->qconf, plan->paths.items[0]);
    if (text_equal(plan->part, "accounting") && (plan->paths.count || plan->next_job) &&
        !plan->qconf)
        return import_history(client, &plan->paths, plan->next_job);
    fprintf(stderr, "usage: %s\n", syntax.usage);
    return EXIT_USAGE;
}

int drover_import_main(struct drover_client *client, char **words)
{
    struct plan plan = { 0 };
    int status = flags_parse(&syntax, words, &plan);
    if (status == FLAGS_PROCEED)
        status = run(client, &plan);
    texts_clear(&plan.paths);
    return status;
}
