/* qresub: submits copies of jobs. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "cli/control.h"
#include "cli/flags.h"
#include "cli/job_detail.h"
#include "cli/sge/failed_tasks.h"
#include "cli/submit.h"
#include "libdrover/client_jsv.h"
#include "libdrover/compose.h"

enum {
    EXIT_NO_JOB = 4
}; /* as in Grid Engine */

struct resubmission {
    struct selection selection;
    int64_t holds;
    bool holds_given;
    struct texts jsv_words; /* each -jsv and its argument */
};

enum {
    FLAG_HOLD,
    FLAG_JSV
};

static const struct flag flags[] = {
    [FLAG_HOLD] = { "-h", "u|o|s|n", "hold the copies, or do not; by default, as the originals" },
    [FLAG_JSV] = { "-jsv", "SCRIPT", "let a script verify and correct each copy first" },
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct resubmission *wanted = context;
    if (which == FLAG_JSV) {
        texts_add(&wanted->jsv_words, flags[which].name);
        texts_add(&wanted->jsv_words, argument);
        return 0;
    }
    wanted->holds_given |= which == FLAG_HOLD;
    if (which == FLAG_HOLD)
        return strcmp(argument, "n") == 0 ? 0 : control_parse_holds(argument, &wanted->holds, err);
    if (flags_add_targets(&wanted->selection, argument, err) < 0)
        return -1;
    ARRAY_EACH(target, &wanted->selection.targets)
        if (target->tasks.first)
            return INVALID(err, "\"%s\" names tasks, and only a whole job can be copied", argument);
    return 0;
}

/* The copy belongs to the caller, so a manager who copied another's job would run it as root. */
static int check_copyable(const struct job_record *record, struct drover_error *err)
{
    if (record->owner.uid != geteuid())
        return DENIED(err, "job %" PRId64 " belongs to %s, and only its owner can copy it",
                      record->id, record->owner.name);
    if (record->spec.interactive)
        return INVALID(err, "job %" PRId64 " is interactive, and cannot be copied", record->id);
    return 0;
}

static int64_t holds_of_copy(const struct resubmission *wanted, const struct job_detail *original)
{
    if (wanted->holds_given)
        return wanted->holds;
    int64_t holds = TASK_HOLD_USER;
    ARRAY_EACH(row, &original->rows)
        holds &= row->flags;
    return holds;
}

static int submit_copy(struct drover_client *client, const struct job_detail *original,
                       struct resubmission *wanted)
{
    struct submission borrowed = { .token = random_id(),
                                   .spec = original->record.spec,
                                   .script = original->script,
                                   .environment = original->environment,
                                   .holds = holds_of_copy(wanted, original) };
    borrowed.spec.immediate = false;
    borrowed.spec.override_tickets = 0;
    struct job_options options = { .front_end = FOR_QSUB };
    record_copy(&submission_schema, &options.submission, &borrowed);
    const char *const *words = (const char *const *)texts_vector(&wanted->jsv_words);
    struct drover_error err;
    int64_t copy = 0;
    int status;
    if (borrowed.spec.failed_in && failed_tasks_choose(client, &options.submission, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (compose_verifiers(client->root, words, &options.verifiers, &err) < 0 ||
             client_jsv_run(client->root, "qresub", &options, &err) < 0)
        status = submit_complain(&err);
    else
        status = submit_job(client, &options, &copy);
    if (copy)
        submit_announce(copy, &options.submission.spec, false, stdout);
    job_options_clear(&options);
    return status;
}

static int copy_job(struct drover_client *client, int64_t job, struct resubmission *wanted)
{
    struct job_detail detail;
    struct drover_error err;
    int status;
    if (job_detail_fetch(client, job, DETAIL_WITH_SCRIPT, &detail, &err) < 0 ||
        check_copyable(&detail.record, &err) < 0) {
        status = complain(&err, EXIT_FAILURE);
    } else {
        status = submit_copy(client, &detail, wanted);
    }
    record_clear(&job_detail_schema, &detail);
    return status;
}

static int copy_all(struct drover_client *client, struct resubmission *wanted)
{
    if (wanted->selection.targets.count == 0) {
        say_on_stderr("qresub: no job was named");
        return EXIT_FAILURE;
    }
    struct integers jobs = { 0 };
    int status = job_detail_find(client, &wanted->selection, &jobs) ? EXIT_SUCCESS : EXIT_NO_JOB;
    ARRAY_EACH(job, &jobs) {
        int outcome = copy_job(client, *job, wanted);
        if (outcome != EXIT_SUCCESS)
            status = outcome;
    }
    ARRAY_CLEAR(&jobs);
    return status;
}

int qresub_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "qresub [OPTION...] JOB...", "Submits a copy of each of your waiting or running jobs.\n",
        FLAGS(flags), .take = take
    };
    struct resubmission wanted = { 0 };
    int status = flags_parse(&syntax, words, &wanted);
    if (status == FLAGS_PROCEED)
        status = copy_all(client, &wanted);
    texts_clear(&wanted.jsv_words);
    record_clear(&selection_schema, &wanted.selection);
    return status;
}
