/* bkill, bstop and bresume: killing, signalling, suspending and resuming jobs. */
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>

#include "cli/lsf/listing.h"
#include "cli/lsf/old_cluster.h"
#include "model/method.h"

enum {
    FLAG_ALL = FILTER_FLAG_COUNT,
    FLAG_BULK = FLAG_ALL,
    FLAG_REMOVE,
    FLAG_SIGNAL,
    TARGETS_AT_ONCE = 10000,
};

static const struct flag kill_flags[] = {
    FILTER_FLAGS,
    [FLAG_BULK] = { "-b", NULL, "kill many jobs at once, as is always done" },
    [FLAG_REMOVE] = { "-r", NULL, "kill without warning; a manager does not wait for the host" },
    [FLAG_SIGNAL] = { "-s", "SIGNAL", "send this signal, in place of killing" },
};

static const struct flag stop_flags[] = {
    FILTER_FLAGS,
    [FLAG_ALL] = { "-a", NULL, "all the jobs that the options choose, as with the id 0" },
};

/* What the command is to do to one job, or to the chosen elements of one. */
struct subject_job {
    int64_t job;
    const char *word; /* as the job was named, or NULL */
    bool has_started; /* some of it */
    bool is_live;
    const char *trouble;
};

struct controller {
    struct lsf_site *site;
    bool is_bkill;
    int signal; /* 0 to kill as LSF does */
    bool forces;
    struct lsf_filter filter;
    struct selection everything;
    struct selection waiting;
    ARRAY_OF(struct subject_job) subjects;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct controller *controller = context;
    if (which < FILTER_FLAG_COUNT)
        return lsf_filter_take(&controller->filter, controller->site, which, argument, err);
    controller->filter.takes_all |= which == FLAG_ALL && !controller->is_bkill;
    controller->forces |= which == FLAG_REMOVE;
    if (which == FLAG_SIGNAL && !(controller->signal = (int)method_signal_number(argument)))
        return INVALID(err, "%s: Illegal signal value", argument);
    return 0;
}

static int settle(struct controller *controller, struct drover_error *err)
{
    struct lsf_filter *filter = &controller->filter;
    if (filter->targets.count && filter->takes_all)
        return INVALID(err, "the id 0 stands for all jobs, so name no others");
    if (!filter->targets.count && !filter->takes_all && !lsf_filter_narrows(filter))
        return INVALID(err, "name a job, or choose some with -g, -J, -m, -P, -q or -u");
    if (controller->forces && controller->signal && controller->signal != SIGKILL)
        return INVALID(err, "-r kills, and so does not go with -s");
    if (controller->signal == SIGTSTP)
        controller->signal = SIGSTOP;
    filter->takes_all |= filter->name && strchr(filter->name, '*');
    filter->states = filter->targets.count ? STATES_ALL : STATES_UNFINISHED;
    return 0;
}

static void add_target(struct selection *selection, const struct lsf_entry *entry, bool is_whole)
{
    size_t count = selection->targets.count;
    if (is_whole && count && selection->targets.items[count - 1].job == entry->job->id)
        return;
    struct target *target = ARRAY_PUSH(&selection->targets);
    target->job = entry->job->id;
    if (!is_whole && entry->job->is_array)
        target->tasks = entry->tasks;
}

/* Whether only some of a job's elements are meant. */
static bool picks_elements(const struct lsf_filter *filter, int64_t job, const char **word)
{
    bool picks = filter->hosts.count || filter->queue || filter->name_indexes.count;
    size_t mentions = 0;
    ARRAY_EACH(target, &filter->targets) {
        if (target->job != job)
            continue;
        picks = picks || target->indexes.count;
        *word = mentions++ ? NULL : target->word;
    }
    return picks;
}

/* Without an id, LSF acts only on the last job that the options choose. */
static void choose(struct controller *controller, struct lsf_listing *listing)
{
    const struct lsf_filter *filter = &controller->filter;
    lsf_listing_sort_by_job(listing);
    struct subject_job *subject = NULL;
    bool is_whole = true;
    ARRAY_EACH(entry, &listing->entries) {
        const struct lsf_job *last = listing->entries.items[listing->entries.count - 1].job;
        if (!filter->targets.count && !filter->takes_all && entry->job != last)
            continue;
        if (!subject || subject->job != entry->job->id) {
            subject = ARRAY_PUSH(&controller->subjects);
            subject->job = entry->job->id;
            is_whole = !picks_elements(filter, subject->job, &subject->word);
        }
        if (entry->state & STATES_FINISHED)
            continue;
        subject->is_live = true;
        subject->has_started |= (entry->state & STATES_STARTED) != 0;
        add_target(&controller->everything, entry, is_whole);
        if (entry->state & STATES_WAITING)
            add_target(&controller->waiting, entry, false);
    }
}

static const char *trouble_in(const struct job_control *control, const struct outcome *outcome,
                              const struct subject_job *subject)
{
    switch (outcome->verdict) {
    case VERDICT_DENIED:
    case VERDICT_NEEDS_MANAGER:
        return "User permission denied";
    case VERDICT_TOO_SCATTERED:
        return "Too many scattered elements; name at most 10000 at a time";
    case VERDICT_NOT_FOUND:
        return "Job has already finished";
    case VERDICT_NOT_RUNNING:
        if (control->action != ACTION_SIGNAL || control->signal == SIGKILL)
            return NULL;
        if (!subject->has_started)
            return "Job has not started yet";
        return outcome->tasks.first || !subject->word ? NULL : "Job's host cannot be reached";
    default:
        return NULL;
    }
}

/* Troubles count only where they are `heeded`: a further step may find the job gone. */
static int send_batch(struct controller *controller, struct job_control control, bool heeded,
                      struct drover_error *err)
{
    struct outcomes outcomes = { 0 };
    int status = client_call(controller->site->client, MESSAGE_CONTROL_JOBS, &control,
                             MESSAGE_OUTCOME, &outcomes, err);
    for (size_t i = 0; heeded && i < outcomes.count; i++) {
        struct subject_job *subject =
            bsearch(&outcomes.items[i].job, controller->subjects.items, controller->subjects.count,
                    sizeof *subject, compare_integers);
        if (subject && !subject->trouble)
            subject->trouble = trouble_in(&control, &outcomes.items[i], subject);
    }
    records_clear(&outcome_schema, &outcomes);
    return status;
}

/* From the last job to the first, so that none starts because the one before it is gone. */
static int send_control(struct controller *controller, struct job_control control, bool heeded,
                        struct drover_error *err)
{
    struct target *targets = control.selection.targets.items;
    for (size_t left = control.selection.targets.count; left > 0;) {
        control.selection.targets.count = MIN(left, TARGETS_AT_ONCE);
        left -= control.selection.targets.count;
        control.selection.targets.items = targets + left;
        if (send_batch(controller, control, heeded, err) < 0)
            return -1;
    }
    return 0;
}

/* The first step decides what is reported. */
static int act(struct controller *controller, const enum job_action *steps, size_t count,
               struct drover_error *err)
{
    struct job_control control = { .selection = controller->everything, /* it borrows */
                                   .force = controller->forces,
                                   .signal = controller->signal };
    for (size_t i = 0; i < count; i++) {
        control.action = steps[i];
        control.holds = steps[i] == ACTION_HOLD ? TASK_HOLD_USER : 0;
        if (steps[i] == ACTION_RELEASE)
            control.holds = TASK_MANUAL_HOLDS;
        control.own_holds_only = steps[i] == ACTION_RELEASE;
        if (send_control(controller, control, i == 0, err) < 0)
            return -1;
    }
    return 0;
}

/* A signal that would end a job ends one that has not started, too. */
static int interrupt(struct controller *controller, struct drover_error *err)
{
    struct job_control removal = { .action = ACTION_DELETE, .selection = controller->waiting };
    struct job_control signal = { .action = ACTION_SIGNAL,
                                  .selection = controller->everything,
                                  .signal = controller->signal };
    if (send_control(controller, signal, true, err) < 0)
        return -1;
    ARRAY_EACH(subject, &controller->subjects)
        if (!subject->has_started)
            subject->trouble = NULL;
    return send_control(controller, removal, true, err);
}

/* The hold comes before the suspension, so that no element can start between the two. */
static int carry_out(struct controller *controller, struct drover_error *err)
{
    static const enum job_action kill[] = { ACTION_DELETE, ACTION_SIGNAL };
    static const enum job_action stop[] = { ACTION_HOLD, ACTION_SUSPEND };
    static const enum job_action resume[] = { ACTION_RESUME, ACTION_CLEAR_ERROR, ACTION_RELEASE };
    switch (controller->signal) {
    case 0:
        return act(controller, kill, 1, err);
    case SIGKILL:
        return act(controller, kill, LENGTH_OF(kill), err);
    case SIGSTOP:
        return act(controller, stop, LENGTH_OF(stop), err);
    case SIGCONT:
        return act(controller, resume, LENGTH_OF(resume), err);
    case SIGINT:
    case SIGTERM:
        return interrupt(controller, err);
    default:
        return act(controller, kill + 1, 1, err);
    }
}

static const char *deed_of(int signal)
{
    if (signal == SIGSTOP || signal == SIGCONT)
        return signal == SIGSTOP ? "stopped" : "resumed";
    return signal == 0 || signal == SIGKILL ? "terminated" : "signaled";
}

static int report(const struct controller *controller)
{
    int status = EXIT_SUCCESS;
    ARRAY_EACH(subject, &controller->subjects) {
        struct label id = label_format("%" PRId64, subject->job);
        const char *name = text_or(subject->word, id.text);
        const char *trouble = subject->is_live ? subject->trouble : "Job has already finished";
        if (trouble) {
            say_on_stderr("Job <%s>: %s", name, trouble);
            status = EXIT_LSF;
        } else {
            say("Job <%s> is being %s", name, deed_of(controller->signal));
        }
    }
    ARRAY_EACH(target, &controller->filter.targets) {
        if (target->has_entries || (!target->is_known && old_cluster_exists(controller->site)))
            continue;
        say_on_stderr("Job <%s>: No matching job found", target->word);
        status = EXIT_LSF;
    }
    if (controller->subjects.count || controller->filter.targets.count)
        return status;
    say_on_stderr("No matching job found");
    return EXIT_LSF;
}

static int control_both_clusters(struct controller *controller, char **words)
{
    struct lsf_listing listing = { 0 };
    struct drover_error err;
    int status = lsf_list(controller->site, &controller->filter, &listing, &err);
    choose(controller, &listing);
    lsf_listing_clear(&listing);
    if (status < 0 || carry_out(controller, &err) < 0)
        return complain(&err, EXIT_LSF);
    status = report(controller);
    struct texts rest = { 0 };
    if (lsf_filter_unknown_words(&controller->filter, words, &rest) &&
        old_cluster_exists(controller->site) &&
        old_cluster_run(controller->site, texts_vector(&rest), NULL) != EXIT_SUCCESS)
        status = EXIT_LSF;
    texts_clear(&rest);
    return status;
}

static int run(struct controller controller, const struct syntax *syntax, char **words)
{
    struct drover_error err;
    int status = lsf_parse_flags(syntax, words, &controller);
    if (status == FLAGS_PROCEED && settle(&controller, &err) < 0)
        status = complain(&err, EXIT_LSF);
    if (status == FLAGS_PROCEED && old_cluster_has_queue(controller.site, controller.filter.queue))
        status = old_cluster_run(controller.site, words, NULL);
    if (status == FLAGS_PROCEED)
        status = control_both_clusters(&controller, words);
    lsf_filter_clear(&controller.filter);
    record_clear(&selection_schema, &controller.everything);
    record_clear(&selection_schema, &controller.waiting);
    ARRAY_CLEAR(&controller.subjects);
    return status;
}

#define CHOOSING \
    "The id 0 stands for all jobs that the options choose; with no id, only the last counts.\n"

int bkill_main(struct lsf_site *site, char **words)
{
    static const struct syntax syntax = {
        .usage = "bkill [OPTION...] [0|JOB|JOB[INDEXES]...]",
        .description = "Kills jobs, with SIGINT, SIGTERM and SIGKILL in turn.\n" CHOOSING,
        FLAGS(kill_flags),
        .take = take,
    };
    return run((struct controller){ .site = site, .is_bkill = true }, &syntax, words);
}

int bstop_main(struct lsf_site *site, char **words)
{
    static const struct syntax syntax = {
        .usage = "bstop [OPTION...] [0|JOB|JOB[INDEXES]...]",
        .description = "Suspends running jobs, and holds pending ones.\n" CHOOSING,
        FLAGS(stop_flags),
        .take = take,
    };
    return run((struct controller){ .site = site, .signal = SIGSTOP }, &syntax, words);
}

int bresume_main(struct lsf_site *site, char **words)
{
    static const struct syntax syntax = {
        .usage = "bresume [OPTION...] [0|JOB|JOB[INDEXES]...]",
        .description = "Resumes jobs that are suspended, held or in error.\n" CHOOSING,
        FLAGS(stop_flags),
        .take = take,
    };
    return run((struct controller){ .site = site, .signal = SIGCONT }, &syntax, words);
}
