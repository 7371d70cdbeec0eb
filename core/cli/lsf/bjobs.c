/* bjobs: lists jobs as LSF does, whichever command submitted them. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "cli/json.h"
#include "cli/lsf/job_fields.h"
#include "cli/lsf/job_report.h"
#include "cli/lsf/listing.h"
#include "cli/lsf/merging.h"
#include "cli/lsf/old_cluster.h"
#include "model/lsf_words.h"

enum {
    NAME_WIDTH = 10,
    EXEC_HOST_COLUMN = 45,
    FLAG_ARRAYS = FILTER_FLAG_COUNT + TABLE_FLAG_COUNT,
    FLAG_ALL,
    FLAG_DONE,
    FLAG_LONG,
    FLAG_PENDING,
    FLAG_RUNNING,
    FLAG_SUSPENDED,
    FLAG_UNFOLDED,
    FLAG_USAGE,
};

static const struct flag flags[] = {
    FILTER_FLAGS,
    TABLE_FLAGS,
    [FLAG_ARRAYS] = { "-A", NULL, "one line for each array, with counts of its elements" },
    [FLAG_ALL] = { "-a", NULL, "also jobs that have finished lately" },
    [FLAG_DONE] = { "-d", NULL, "jobs that have finished lately" },
    [FLAG_LONG] = { "-l", NULL, "a long report on each job" },
    [FLAG_PENDING] = { "-p", NULL, "pending jobs, and why they wait" },
    [FLAG_RUNNING] = { "-r", NULL, "running jobs" },
    [FLAG_SUSPENDED] = { "-s", NULL, "suspended jobs, and why they are" },
    [FLAG_UNFOLDED] = { "-UF", NULL, "as -l, without folding lines" },
    [FLAG_USAGE] = { "-W", NULL, "as -w, with usage and times" },
};

static const struct column usual_columns[] = {
    { "jobid", .width = 7 },
    { "user", .width = 7, .cuts = true },
    { "stat", .width = 5 },
    { "queue", .width = 10, .cuts = true },
    { "from_host", .width = 11, .cuts = true },
    { "exec_host", .width = 11, .cuts = true },
    { "job_name", .width = NAME_WIDTH },
    { "submit_time", .width = 12 },
};

static const struct column usage_columns[] = {
    { "proj_name", .width = 10 },   { "cpu_used", .width = 12 }, { "mem", .width = 6 },
    { "swap", .width = 6 },         { "pids", .width = 4 },      { "start_time", .width = 14 },
    { "finish_time", .width = 14 },
};

static const struct column array_columns[] = {
    { "jobid", .width = 8 },  { "array_spec", .width = 11 }, { "owner", .width = 7 },
    { "njobs", .width = -5 }, { "PEND", .width = -4 },       { "DONE", .width = -4 },
    { "RUN", .width = -4 },   { "EXIT", .width = -4 },       { "SSUSP", .width = -5 },
    { "USUSP", .width = -5 }, { "PSUSP", .width = -5 },
};

struct bjobs {
    struct lsf_site *site;
    struct lsf_filter filter;
    struct table table;
    int asked_states;
    bool sums_arrays;
    bool is_long;
    bool is_unfolded;
    bool with_reasons;
    bool with_usage;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    static const int states[] = { [FLAG_ALL] = STATES_ALL,
                                  [FLAG_DONE] = STATES_FINISHED,
                                  [FLAG_PENDING] = STATES_WAITING,
                                  [FLAG_RUNNING] = STATE_RUN,
                                  [FLAG_SUSPENDED] = STATES_SUSPENDED,
                                  [FLAG_USAGE] = 0 };
    struct bjobs *bjobs = context;
    if (which < FILTER_FLAG_COUNT)
        return lsf_filter_take(&bjobs->filter, bjobs->site, which, argument, err);
    if (which < FLAG_ARRAYS)
        return table_take(&bjobs->table, which - FILTER_FLAG_COUNT, argument, job_fields, err);
    bjobs->asked_states |= states[which];
    bjobs->sums_arrays |= which == FLAG_ARRAYS;
    bjobs->is_long |= which == FLAG_LONG || which == FLAG_UNFOLDED;
    bjobs->is_unfolded |= which == FLAG_UNFOLDED;
    bjobs->with_reasons |= which == FLAG_PENDING || which == FLAG_SUSPENDED;
    bjobs->with_usage |= which == FLAG_USAGE;
    return 0;
}

static const struct syntax syntax = {
    .usage = "bjobs [OPTION...] [JOB|JOB[INDEXES]...]",
    .description = "Lists your unfinished jobs, or those that are named, as LSF does.\n",
    FLAGS(flags),
    .take = take,
};

static int settle(struct bjobs *bjobs, struct drover_error *err)
{
    struct table *table = &bjobs->table;
    bool has_format = table->is_custom || table->is_json;
    if (has_format + bjobs->is_long + bjobs->sums_arrays + bjobs->with_usage > 1)
        return INVALID(err, "-o or -json, -l, -A and -W are different listings; choose one");
    const char *usual = getenv("LSB_BJOBS_FORMAT");
    bool is_plain = !table->is_custom && !table->is_wide && !bjobs->is_long &&
                    !bjobs->sums_arrays && !bjobs->with_usage;
    if (usual && *usual && is_plain && table_take(table, TABLE_FORMAT, usual, job_fields, err) < 0)
        return FAIL_IN(err, "LSB_BJOBS_FORMAT");
    table->is_wide |= bjobs->with_usage;
    if (bjobs->sums_arrays)
        table_add_columns(table, array_columns, LENGTH_OF(array_columns));
    else
        table_add_columns(table, usual_columns, LENGTH_OF(usual_columns));
    if (bjobs->with_usage)
        table_add_columns(table, usage_columns, LENGTH_OF(usage_columns));
    bjobs->filter.states = bjobs->asked_states;
    if (!bjobs->asked_states)
        bjobs->filter.states = bjobs->filter.targets.count ? STATES_ALL : STATES_UNFINISHED;
    return 0;
}

/* The end of a name is what tells the elements of an array apart. */
static void shorten_name(struct settings *row)
{
    const char *name = settings_get(row, "job_name");
    if (cell_width(name) <= NAME_WIDTH)
        return;
    if (strlen(name) > KIB)
        name += strlen(name) - NAME_WIDTH * sizeof(uint32_t);
    while (cell_width(name) >= NAME_WIDTH)
        name++;
    row_put(row, "job_name", "*%s", name);
}

/* Scripts split these lines at blanks, so the times have none. */
static void put_moment(struct settings *row, const char *field, int64_t moment)
{
    struct label text = clock_format(moment, TIME_LISTING);
    if (moment)
        row_put(row, field, "%.5s-%s", text.text, strchr(text.text, ' ') + 1);
}

static void put_usage(struct settings *row, const struct lsf_entry *entry)
{
    const struct usage *usage = &entry->result.usage;
    row_put(row, "proj_name", "%s", lsf_entry_project(entry));
    row_put(row, "cpu_used", "0%s.00", format_duration(usage_cpu_seconds(usage)).text);
    row_put(row, "mem", "%" PRId64, usage->max_resident_bytes / KIB);
    row_put(row, "swap", "%" PRId64, usage->max_virtual_bytes / KIB);
    put_moment(row, "submit_time", entry->job->submit_time);
    put_moment(row, "start_time", entry->result.start_time);
    put_moment(row, "finish_time", entry->result.end_time);
}

/* In the plain listing each further host has a line of its own. */
static void print_narrow(struct table *table, struct settings *row, const struct lsf_entry *entry)
{
    struct texts hosts = { 0 };
    lsf_entry_hosts(entry, &hosts);
    settings_put(row, "exec_host", hosts.count ? hosts.items[0] : "");
    shorten_name(row);
    table_print_row(table, row);
    for (size_t i = 1; i < hosts.count; i++)
        say("%*s%s", EXEC_HOST_COLUMN, "", hosts.items[i]);
    texts_clear(&hosts);
}

static void print_row(struct bjobs *bjobs, const struct lsf_entry *entry, int64_t task,
                      const struct texts *reasons)
{
    struct table *table = &bjobs->table;
    struct settings row = { 0 };
    bool has_format = table->is_custom || table->is_json;
    job_fields_put_basic(&row, entry, task);
    if (table->is_custom)
        job_fields_put_rest(&row, entry, task);
    if (bjobs->with_usage)
        put_usage(&row, entry);
    char *joined = texts_join(reasons, "; ");
    if (reasons->count && (entry->state & STATES_WAITING))
        row_put(&row, "pend_reason", "%s;", joined);
    free(joined);
    if (has_format || table->is_wide)
        table_print_row(table, &row);
    else
        print_narrow(table, &row, entry);
    for (size_t i = 0; !has_format && i < reasons->count; i++)
        say(" %s;", reasons->items[i]);
}

static void print_entry(struct bjobs *bjobs, const struct lsf_entry *entry)
{
    struct texts reasons = { 0 };
    if (bjobs->with_reasons || bjobs->is_long || table_has_field(&bjobs->table, "pend_reason"))
        lsf_entry_reasons(bjobs->site->client, entry, &reasons);
    ENTRY_EACH_TASK(task, entry) {
        if (!bjobs->is_long) {
            print_row(bjobs, entry, task, &reasons);
            continue;
        }
        if (bjobs->table.row_count++)
            report_separate();
        report_job(&(struct report){ entry, task, bjobs->is_unfolded }, &reasons);
    }
    texts_clear(&reasons);
}

static void print_array(struct table *table, const struct lsf_entries *entries)
{
    const struct lsf_job *job = entries->items[0].job;
    struct settings row = { 0 };
    int64_t total = 0;
    for (int state = STATE_PEND; state <= STATE_EXIT; state <<= 1) {
        int64_t count = 0;
        ARRAY_EACH(entry, entries)
            count += (int)entry->state == state ? task_range_count(&entry->tasks) : 0;
        row_put(&row, lsf_state_name(state), "%" PRId64, count);
        total += count;
    }
    struct task_range tasks = job->spec.tasks;
    struct indexes plain = { &tasks, job_is_array(&job->spec) };
    char *indexes =
        indexes_format(job->spec.dialect.indexes.count ? &job->spec.dialect.indexes : &plain);
    row_put(&row, "jobid", "%" PRId64, job->id);
    row_put(&row, "array_spec", "%s[%s]", lsf_job_name(&job->spec), indexes);
    row_put(&row, "owner", "%s", job->owner);
    row_put(&row, "njobs", "%" PRId64, total);
    table_print_row(table, &row);
    free(indexes);
}

/* Each array is fetched again, since its counts take in the elements that ended long ago. */
static int print_arrays(struct bjobs *bjobs, struct lsf_listing *listing, struct drover_error *err)
{
    lsf_listing_sort_by_job(listing);
    int status = 0;
    for (size_t i = 0; status == 0 && i < listing->entries.count; i++) {
        const struct lsf_job *job = listing->entries.items[i].job;
        if (!job->is_array || (i > 0 && listing->entries.items[i - 1].job == job))
            continue;
        struct lsf_target target = { .job = job->id };
        struct lsf_filter filter = { .targets = { &target, 1 }, .states = STATES_ALL };
        struct lsf_listing whole = { 0 };
        status = lsf_list(bjobs->site, &filter, &whole, err);
        if (whole.entries.count)
            print_array(&bjobs->table, &whole.entries);
        lsf_listing_clear(&whole);
    }
    return status;
}

static void report_none(const struct bjobs *bjobs)
{
    const char *kind = "";
    if (bjobs->filter.states == STATES_UNFINISHED)
        kind = "unfinished ";
    else if (bjobs->filter.states == STATES_WAITING)
        kind = "pending ";
    else if (bjobs->filter.states == STATE_RUN)
        kind = "running ";
    else if (bjobs->filter.states == STATES_SUSPENDED)
        kind = "suspended ";
    else if (bjobs->filter.states == STATES_FINISHED)
        kind = "recently finished ";
    if (bjobs->filter.queue)
        say_on_stderr("No %sjob found in queue <%s>", kind, bjobs->filter.queue);
    else
        say_on_stderr("No %sjob found", kind);
}

static int report_missing(struct bjobs *bjobs)
{
    int status = EXIT_SUCCESS;
    ARRAY_EACH(target, &bjobs->filter.targets) {
        if (target->has_entries || (!target->is_known && old_cluster_exists(bjobs->site)))
            continue;
        char *message = xformat("Job <%s> is not found", target->word);
        if (bjobs->table.is_json)
            table_add_record(&bjobs->table,
                             json_pack("{soso}", "JOBID", json_from_text(target->word), "ERROR",
                                       json_from_text(message)));
        else
            say_on_stderr("%s", message);
        free(message);
        status = EXIT_LSF;
    }
    return status;
}

/* A queue is in one cluster or the other. The hosts of -m are this one's. */
static int add_old_jobs(struct bjobs *bjobs, char **words)
{
    const struct lsf_filter *filter = &bjobs->filter;
    struct texts rest = { 0 };
    bool has_unknown = lsf_filter_unknown_words(filter, words, &rest);
    bool may_have_more = filter->targets.count == 0 && filter->hosts.count == 0 &&
                         (!filter->queue || old_cluster_has_queue(bjobs->site, filter->queue));
    int status = EXIT_SUCCESS;
    if (old_cluster_exists(bjobs->site) && (has_unknown || may_have_more))
        status = merge_old_jobs(bjobs->site, texts_vector(&rest), &bjobs->table);
    texts_clear(&rest);
    return status;
}

static int print_all(struct bjobs *bjobs, struct lsf_listing *listing, char **words)
{
    struct drover_error err;
    if (bjobs->sums_arrays && print_arrays(bjobs, listing, &err) < 0)
        return complain(&err, EXIT_LSF);
    for (size_t i = 0; !bjobs->sums_arrays && i < listing->entries.count; i++)
        print_entry(bjobs, &listing->entries.items[i]);
    int status = add_old_jobs(bjobs, words);
    if (report_missing(bjobs) != EXIT_SUCCESS)
        status = EXIT_LSF;
    if (status == EXIT_SUCCESS && bjobs->table.row_count == 0 && !bjobs->table.is_json)
        report_none(bjobs);
    table_finish(&bjobs->table, "JOBS");
    return status;
}

int bjobs_main(struct lsf_site *site, char **words)
{
    struct bjobs bjobs = { .site = site };
    struct lsf_listing listing = { 0 };
    struct drover_error err;
    int status = lsf_parse_flags(&syntax, words, &bjobs);
    if (status == FLAGS_PROCEED &&
        (settle(&bjobs, &err) < 0 || lsf_list(site, &bjobs.filter, &listing, &err) < 0))
        status = complain(&err, EXIT_LSF);
    if (status == FLAGS_PROCEED)
        status = print_all(&bjobs, &listing, words);
    lsf_listing_clear(&listing);
    lsf_filter_clear(&bjobs.filter);
    table_clear(&bjobs.table);
    return status;
}
