/* bmod: changes jobs. Like qalter, it reads each job, applies the options and sends it back. */
#include <inttypes.h>

#include "cli/job_detail.h"
#include "cli/lsf/draft.h"
#include "cli/lsf/listing.h"
#include "cli/lsf/old_cluster.h"
#include "cli/submit.h"

enum {
    MAX_ATTEMPTS = 5
};

static const char usage[] =
    "usage: bmod OPTION... JOB\n"
    "Changes a job. -Xn undoes option -X, and -J %N changes an array's limit. Elements that are\n"
    "running keep what they were started with.\n";

static int check_timing(const struct job_detail *detail, const struct choices *choices,
                        struct drover_error *err)
{
    ARRAY_EACH(row, &detail->rows)
        if (!(row->flags & TASK_RUNNING))
            return 0;
    ARRAY_EACH(choice, choices) {
        if (choice->option->traits & WHILE_RUNNING)
            continue;
        error_set(err, DROVER_ERROR_INVALID,
                  "Job has already started, and keeps what it was started with");
        return choice_blame(choice, err);
    }
    return 0;
}

/* Takes the spec out of `detail`. */
static int send_change(struct lsf_site *site, struct job_detail *detail,
                       const struct choices *choices, struct drover_error *err)
{
    struct job_options options = { .submission.spec = detail->record.spec };
    detail->record.spec = (struct job_spec){ 0 };
    struct draft draft = { site, &options, &options.submission.spec, true };
    int status = draft_apply(&draft, choices, err);
    struct alteration alteration = { .job = detail->record.id, /* it borrows */
                                     .version = detail->record.version,
                                     .spec = options.submission.spec,
                                     .environment = detail->environment };
    struct receipt receipt = { 0 };
    if (status == 0)
        status =
            client_ask(site->client, MESSAGE_ALTER, &alteration, MESSAGE_RECEIPT, &receipt, err);
    if (status == 0)
        submit_report_verification(alteration.verification, &receipt);
    record_clear(&receipt_schema, &receipt);
    job_options_clear(&options);
    return status;
}

static int change(struct lsf_site *site, int64_t job, const struct choices *choices,
                  struct drover_error *err)
{
    int status = choices_check(choices, err);
    for (int attempt = 0; status == 0 && attempt < MAX_ATTEMPTS; attempt++) {
        struct job_detail detail;
        status = job_detail_fetch(site->client, job, DETAIL_PLAIN, &detail, err);
        if (status == 0)
            status = check_timing(&detail, choices, err);
        if (status == 0)
            status = send_change(site, &detail, choices, err);
        record_clear(&job_detail_schema, &detail);
        if (status == 0 || err->code != DROVER_ERROR_CONFLICT || attempt == MAX_ATTEMPTS - 1)
            break;
        status = 0;
    }
    return status;
}

static int read_words(char **words, struct choices *choices, struct lsf_filter *filter,
                      struct drover_error *err)
{
    while (*words)
        if (choices_from_words(choices, true, &words, err) < 0 ||
            (*words && lsf_filter_job(filter, *words++, err) < 0))
            return -1;
    if (filter->targets.count != 1 || filter->takes_all)
        return INVALID(err, "name one job");
    if (filter->targets.items[0].indexes.count)
        return INVALID(err, "the elements of an array cannot differ; name the whole job");
    return choices->count ? 0 : INVALID(err, "nothing to change; --help lists the options");
}

static int refuse(const struct drover_error *err)
{
    say_on_stderr("%s. Job not modified.", err->message);
    return EXIT_LSF;
}

static int carry_out(struct lsf_site *site, char **words, const struct lsf_listing *listing,
                     int64_t job, const struct choices *choices)
{
    struct drover_error err;
    bool is_live = false;
    ARRAY_EACH(entry, &listing->entries)
        is_live = is_live || (entry->state & STATES_UNFINISHED);
    if (listing->entries.count == 0 && old_cluster_exists(site))
        return old_cluster_run(site, words, NULL);
    if (!is_live) {
        error_set(&err, DROVER_ERROR_NOT_FOUND, "%s",
                  listing->entries.count ? "Job has already finished" : "No matching job found");
        return refuse(&err);
    }
    if (change(site, job, choices, &err) < 0)
        return refuse(&err);
    say("Parameters of job <%" PRId64 "> are being changed", job);
    return EXIT_SUCCESS;
}

int bmod_main(struct lsf_site *site, char **words)
{
    if (text_equal(*words, "--help")) {
        fputs(usage, stdout);
        lsf_options_print_help(true);
        return EXIT_SUCCESS;
    }
    struct choices choices = { 0 };
    struct lsf_filter filter = { .states = STATES_ALL };
    struct lsf_listing listing = { 0 };
    struct drover_error err;
    bool is_listed = read_words(words, &choices, &filter, &err) == 0 &&
                     lsf_list(site, &filter, &listing, &err) == 0;
    int status = is_listed ? carry_out(site, words, &listing, filter.targets.items[0].job, &choices)
                           : refuse(&err);
    lsf_listing_clear(&listing);
    lsf_filter_clear(&filter);
    choices_clear(&choices);
    return status;
}
