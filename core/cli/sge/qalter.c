/*
 * qalter: changes jobs. It reads each job, applies qsub's own options to it, and sends it back
 * whole, so an altered job goes through exactly the checks that a new one does.
 */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "cli/control.h"
#include "cli/flags.h"
#include "cli/job_detail.h"
#include "cli/sge/qalter_report.h"
#include "cli/submit.h"
#include "libdrover/exports.h"
#include "libdrover/mentions.h"
#include "model/environment.h"

enum {
    MAX_ATTEMPTS = 5
};

static const char usage[] =
    "usage: qalter OPTION... JOB... [-- ARGUMENT...]\n"
    "Changes jobs. A list, such as that of -l, replaces the job's; NONE empties it. Tasks that "
    "are\n"
    "running keep what they were started with.\n"
    "  -h u|o|s|U|O|S|n            set (lower case) or release (upper case) holds; n releases all\n"
    "  -t FIRST[-LAST[:STEP]]      with -h, only these tasks of the job before it\n"
    "  -u USER,...                 these users' jobs\n";

struct alteration_plan {
    struct catalog *catalog;
    struct mentions mentions;
    struct selection selection;
    int64_t holds_to_set;
    int64_t holds_to_release;
    char **arguments;  /* NULL to keep the job's */
    bool releases_all; /* all that the caller may */
    bool help;
};

static int parse_holds(const char *letters, struct alteration_plan *plan, struct drover_error *err)
{
    for (const char *letter = letters; *letter; letter++) {
        bool upper = isupper((unsigned char)*letter);
        char lower[] = { (char)tolower((unsigned char)*letter), '\0' };
        plan->releases_all |= *letter == 'n';
        if (*letter == 'n')
            plan->holds_to_release = TASK_MANUAL_HOLDS;
        else if (control_parse_holds(lower, upper ? &plan->holds_to_release : &plan->holds_to_set,
                                     err) < 0)
            return INVALID(err, "-h: \"%s\" is not made of the letters u, o, s, U, O, S and n",
                           letters);
    }
    return 0;
}

/* -h and -u mean something else here than in qsub, so qsub's reader gets one option at a time. */
static int parse_option(char ***words, struct alteration_plan *plan, struct drover_error *err)
{
    const char *word = *(*words)++;
    if (strcmp(word, "-h") == 0 || strcmp(word, "-u") == 0) {
        const char *argument = **words ? *(*words)++ : NULL;
        if (!argument)
            return INVALID(err, "option \"%s\" needs an argument", word);
        if (word[1] == 'h')
            return parse_holds(argument, plan, err);
        flags_add_list(&plan->selection.users, argument);
        return 0;
    }
    if (strcmp(word, "-t") == 0 && **words)
        return flags_limit_last_target(&plan->selection, *(*words)++, err) < 0 ? FAIL_IN(err, "-t")
                                                                               : 0;
    const struct option *option = options_find(word);
    const char *alone[OPTION_MAX_ARGUMENTS + 2] = { word };
    size_t count = option ? option_argument_count(option, **words) : 0;
    for (size_t i = 0; i < count && **words; i++)
        alone[i + 1] = *(*words)++;
    const char *const *next = alone;
    return mentions_from_words(&plan->mentions, FOR_QALTER, &next, err);
}

static int parse(char **words, struct alteration_plan *plan, struct drover_error *err)
{
    while (*words && !plan->arguments) {
        if (strcmp(*words, "--") == 0)
            plan->arguments = words + 1;
        else if (**words == '-' ? parse_option(&words, plan, err) < 0
                                : flags_add_targets(&plan->selection, *words++, err) < 0)
            return -1;
    }
    struct job_options trial = { .front_end = FOR_QALTER, .catalog = plan->catalog };
    int status = mentions_apply(&plan->mentions, &trial, err);
    plan->help = trial.help;
    bool only_verifies = trial.print_only || submit_only_verifies(trial.submission.verification);
    job_options_clear(&trial);
    if (status < 0 || plan->help)
        return status;
    if (only_verifies && (plan->holds_to_set || plan->holds_to_release))
        return INVALID(err, "-verify, -w v and -w p change nothing, and so do not go with -h");
    bool changes_job = plan->mentions.count || plan->arguments;
    if (!changes_job && !plan->holds_to_set && !plan->holds_to_release)
        return INVALID(err, "nothing to change; --help lists the options");
    if (!plan->selection.targets.count && !plan->selection.users.count)
        return INVALID(err, "no job was named");
    ARRAY_EACH(target, &plan->selection.targets)
        if (target->tasks.first && changes_job)
            return INVALID(err, "only holds can be changed for some tasks; name the whole job");
    return 0;
}

static void print_altered(const struct job_detail *detail, const struct alteration *alteration)
{
    struct job_detail altered = *detail; /* it borrows */
    altered.record.spec = alteration->spec;
    altered.environment = alteration->environment;
    job_detail_print(&altered);
}

static int ask_master(struct drover_client *client, const struct job_detail *detail,
                      const struct alteration *alteration, const struct alteration_plan *plan,
                      struct drover_error *err)
{
    struct receipt receipt = { 0 };
    int status = client_ask(client, MESSAGE_ALTER, alteration, MESSAGE_RECEIPT, &receipt, err);
    if (status == 0 && !submit_only_verifies(alteration->verification))
        qalter_report(client, detail, &plan->mentions, plan->arguments != NULL);
    if (status == 0)
        status = submit_report_verification(alteration->verification, &receipt);
    record_clear(&receipt_schema, &receipt);
    return status;
}

/* Takes the spec out of `detail`. Returns the exit status, or -1 if the master refused. */
static int send_alteration(struct drover_client *client, struct job_detail *detail,
                           const struct alteration_plan *plan, struct drover_error *err)
{
    struct job_options options = { .front_end = FOR_QALTER,
                                   .catalog = plan->catalog,
                                   .submission.spec = detail->record.spec };
    detail->record.spec = (struct job_spec){ 0 };
    int status = mentions_apply(&plan->mentions, &options, err);
    if (plan->arguments)
        texts_clear(&options.submission.spec.arguments);
    for (char **word = plan->arguments; word && *word; word++)
        texts_add(&options.submission.spec.arguments, *word);
    struct texts environment = { 0 };
    environment_unpack(&environment, &detail->environment);
    exports_apply(&options, &environment);

    struct alteration alteration = { .job = detail->record.id,
                                     .version = detail->record.version,
                                     .spec = options.submission.spec, /* borrowed */
                                     .environment = environment_pack(&environment),
                                     .verification = options.submission.verification };
    if (status == 0 && options.print_only)
        print_altered(detail, &alteration);
    else if (status == 0)
        status = ask_master(client, detail, &alteration, plan, err);
    bytes_clear(&alteration.environment);
    texts_clear(&environment);
    job_options_clear(&options);
    return status;
}

static int alter_job(struct drover_client *client, int64_t job, const struct alteration_plan *plan)
{
    struct drover_error err = { .code = DROVER_ERROR_CONFLICT };
    int status = -1;
    for (int i = 0; status < 0 && err.code == DROVER_ERROR_CONFLICT && i < MAX_ATTEMPTS; i++) {
        struct job_detail detail;
        status = job_detail_fetch(client, job, DETAIL_PLAIN, &detail, &err);
        if (status == 0)
            status = send_alteration(client, &detail, plan, &err);
        record_clear(&job_detail_schema, &detail);
    }
    return status < 0 ? complain(&err, EXIT_FAILURE) : status;
}

static int alter_all(struct drover_client *client, const struct alteration_plan *plan)
{
    struct integers jobs = { 0 };
    int status = job_detail_find(client, &plan->selection, &jobs) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (status == EXIT_SUCCESS && jobs.count == 0) {
        control_report_missing(&(struct target){ 0 });
        status = EXIT_FAILURE;
    }
    ARRAY_EACH(job, &jobs)
        if (alter_job(client, *job, plan) != EXIT_SUCCESS)
            status = EXIT_FAILURE;
    ARRAY_CLEAR(&jobs);
    return status;
}

static bool change_holds(struct drover_client *client, const struct alteration_plan *plan,
                         enum job_action action, int64_t holds)
{
    struct job_control control = { .action = action,
                                   .selection = plan->selection,
                                   .holds = holds,
                                   .own_holds_only =
                                       action == ACTION_RELEASE && plan->releases_all };
    return !holds || control_jobs(client, &control) == TROUBLE_NONE;
}

/* Holding comes first and releasing last, so that the job cannot start half changed. */
static int carry_out(struct drover_client *client, const struct alteration_plan *plan)
{
    bool good =
        change_holds(client, plan, ACTION_HOLD, plan->holds_to_set) &&
        (!(plan->mentions.count || plan->arguments) || alter_all(client, plan) == EXIT_SUCCESS) &&
        change_holds(client, plan, ACTION_RELEASE, plan->holds_to_release);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

int qalter_main(struct drover_client *client, char **words)
{
    struct catalog catalog = { .root = client->root };
    struct alteration_plan plan = { .catalog = &catalog };
    struct drover_error err;
    int status = EXIT_SUCCESS;
    if (parse(words, &plan, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (plan.help)
        submit_print_help(usage, FOR_QALTER);
    else
        status = carry_out(client, &plan);
    catalog_clear(&catalog);
    mentions_clear(&plan.mentions);
    record_clear(&selection_schema, &plan.selection);
    return status;
}
