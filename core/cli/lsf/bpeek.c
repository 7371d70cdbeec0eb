/* bpeek: shows what a job has written so far. */
#include <stdio.h>

#include "cli/job_output.h"
#include "cli/lsf/listing.h"
#include "cli/lsf/old_cluster.h"

enum {
    FLAG_FOLLOW = FILTER_FLAG_COUNT
};

static const struct flag flags[] = {
    FILTER_FLAGS,
    [FLAG_FOLLOW] = { "-f", NULL, "go on until the job ends" },
};

struct bpeek {
    struct lsf_site *site;
    struct lsf_filter filter;
    bool follows;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct bpeek *bpeek = context;
    if (which == FLAG_FOLLOW) {
        bpeek->follows = true;
        return 0;
    }
    if (lsf_filter_take(&bpeek->filter, bpeek->site, which, argument, err) < 0)
        return -1;
    return bpeek->filter.targets.count > 1 || bpeek->filter.takes_all ? INVALID(err, "name one job")
                                                                      : 0;
}

static const struct syntax syntax = {
    .usage = "bpeek [OPTION...] [JOB|JOB[INDEX]]",
    .description = "Shows the output of a job, by default your last that is unfinished.\n",
    FLAGS(flags),
    .take = take,
};

static int peek(const struct bpeek *bpeek, const struct lsf_entries *entries)
{
    if (entries->count == 0) {
        say_on_stderr("No matching job found");
        return EXIT_LSF;
    }
    const struct lsf_entry *entry = &entries->items[entries->count - 1];
    struct label id = lsf_entry_id(entry, entry->tasks.first);
    bool has_siblings = entries->count > 1 && entry[-1].job == entry->job;
    if (has_siblings || task_range_count(&entry->tasks) > 1) {
        say_on_stderr("The job is an array; name one element, such as \"%s\"", id.text);
        return EXIT_LSF;
    }
    if ((entry->state & STATES_WAITING) && !bpeek->follows) {
        say_on_stderr("Job <%s> : Not yet started.", id.text);
        return EXIT_LSF;
    }
    puts("<< output from stdout >>");
    fflush(stdout);
    struct drover_error err;
    int64_t task = entry->job->is_array ? entry->tasks.first : 0;
    if (job_output_show(bpeek->site->client, entry->job->id, task, bpeek->follows, &err) < 0)
        return complain(&err, EXIT_LSF);
    return EXIT_SUCCESS;
}

int bpeek_main(struct lsf_site *site, char **words)
{
    struct bpeek bpeek = { .site = site };
    struct lsf_filter *filter = &bpeek.filter;
    struct lsf_listing listing = { 0 };
    struct drover_error err;
    int status = lsf_parse_flags(&syntax, words, &bpeek);
    filter->states = filter->targets.count ? STATES_ALL : STATES_UNFINISHED;
    if (status == FLAGS_PROCEED && lsf_list(site, filter, &listing, &err) < 0)
        status = complain(&err, EXIT_LSF);
    lsf_listing_sort_by_job(&listing);
    bool is_unknown = filter->targets.count && !filter->targets.items[0].is_known;
    if (status == FLAGS_PROCEED && is_unknown && old_cluster_exists(site))
        status = old_cluster_run(site, words, NULL);
    if (status == FLAGS_PROCEED)
        status = peek(&bpeek, &listing.entries);
    lsf_listing_clear(&listing);
    lsf_filter_clear(filter);
    return status;
}
