/* bhist: how long jobs have spent in each state, and with -l what happened to them. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/clock.h"
#include "cli/lsf/job_report.h"
#include "cli/lsf/listing.h"
#include "cli/lsf/old_cluster.h"
#include "cli/lsf/table.h"

enum {
    STATE_COUNT = 6, /* of those that are not finished */
    FLAG_ALL = FILTER_FLAG_COUNT,
    FLAG_DONE,
    FLAG_EXITED,
    FLAG_LONG,
    FLAG_FILES,
    FLAG_PENDING,
    FLAG_RUNNING,
    FLAG_SUSPENDED,
    FLAG_UNFOLDED,
    FLAG_WIDE,
};

static const struct flag flags[] = {
    FILTER_FLAGS,
    [FLAG_ALL] = { "-a", NULL, "also jobs that have finished lately" },
    [FLAG_DONE] = { "-d", NULL, "jobs that have finished lately" },
    [FLAG_EXITED] = { "-e", NULL, "those of them that failed" },
    [FLAG_LONG] = { "-l", NULL, "every event of each job" },
    [FLAG_FILES] = { "-n", "COUNT", "with any count, look through the whole history" },
    [FLAG_PENDING] = { "-p", NULL, "pending jobs" },
    [FLAG_RUNNING] = { "-r", NULL, "running jobs" },
    [FLAG_SUSPENDED] = { "-s", NULL, "suspended jobs" },
    [FLAG_UNFOLDED] = { "-UF", NULL, "as -l, without folding lines" },
    [FLAG_WIDE] = { "-w", NULL, "cut nothing short" },
};

static const struct column job_columns[] = {
    { "jobid", .width = 7 },
    { "user", .width = 7, .cuts = true },
    { "job_name", .width = 9, .cuts = true },
};

static const struct column time_columns[] = {
    { "PEND", .width = 7 },  { "PSUSP", .width = 7 }, { "RUN", .width = 7 },
    { "USUSP", .width = 7 }, { "SSUSP", .width = 7 }, { "UNKWN", .width = 7 },
    { "total", .width = 7 },
};

struct job_events {
    ARRAY_MEMBERS(struct event);
};

struct bhist {
    struct lsf_site *site;
    struct lsf_filter filter;
    bool is_long;
    bool is_unfolded;
    bool is_wide;
    /* Those of one job. So that a task need not look through all, they are kept in two lists. */
    struct job_events shared; /* about several tasks, in order */
    struct job_events single; /* by task, and then in order */
};

/* One task's way through the states. */
struct passage {
    int64_t milliseconds[STATE_COUNT];
    int64_t since;
    int64_t holds;
    bool is_in_error;
    bool is_running;
    bool is_stopped;
    bool is_preempted;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    static const int states[] = { [FLAG_ALL] = STATES_ALL,
                                  [FLAG_DONE] = STATES_FINISHED,
                                  [FLAG_EXITED] = STATE_EXIT,
                                  [FLAG_PENDING] = STATES_WAITING,
                                  [FLAG_RUNNING] = STATE_RUN,
                                  [FLAG_SUSPENDED] = STATES_SUSPENDED,
                                  [FLAG_WIDE] = 0 };
    struct bhist *bhist = context;
    if (which < FILTER_FLAG_COUNT)
        return lsf_filter_take(&bhist->filter, bhist->site, which, argument, err);
    bhist->filter.states |= states[which];
    bhist->filter.reads_all_history |= which == FLAG_FILES;
    bhist->is_long |= which == FLAG_LONG || which == FLAG_UNFOLDED;
    bhist->is_unfolded |= which == FLAG_UNFOLDED;
    bhist->is_wide |= which == FLAG_WIDE;
    return which == FLAG_FILES ? parse_integer(argument, 0, INT32_MAX, &(int64_t){ 0 }, err) : 0;
}

static const struct syntax syntax = {
    .usage = "bhist [OPTION...] [JOB|JOB[INDEXES]...]",
    .description = "Shows the history of your unfinished jobs, or of those that are named.\n",
    FLAGS(flags),
    .take = take,
};

static bool keep_event(void *context, void *reply)
{
    struct bhist *bhist = context;
    struct event *event = reply;
    struct job_events *list =
        task_range_count(&event->tasks) == 1 ? &bhist->single : &bhist->shared;
    *ARRAY_PUSH(list) = *event;
    *event = (struct event){ 0 };
    return true;
}

static int compare_events(const void *a, const void *b)
{
    const struct event *left = a;
    const struct event *right = b;
    int order = compare_integers(&left->tasks.first, &right->tasks.first);
    return order ? order : compare_integers(&left->seq, &right->seq);
}

static void forget_events(struct bhist *bhist)
{
    records_clear(&event_schema, &bhist->shared);
    records_clear(&event_schema, &bhist->single);
}

static int fetch_events(struct bhist *bhist, int64_t job, struct drover_error *err)
{
    forget_events(bhist);
    int status = client_read_log(bhist->site->client, MESSAGE_READ_EVENTS,
                                 (struct log_query){ .job = job }, keep_event, bhist, err);
    ARRAY_SORT(&bhist->single, compare_events);
    return status;
}

/* The events of one task, in order. They borrow; the caller frees the array. */
static struct job_events events_of(const struct bhist *bhist, int64_t task)
{
    struct job_events events = { 0 };
    ARRAY_EACH(event, &bhist->shared)
        if (!event->tasks.first || task_range_contains(&event->tasks, task))
            *ARRAY_PUSH(&events) = *event;
    size_t low = 0;
    for (size_t high = bhist->single.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (bhist->single.items[middle].tasks.first < task)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < bhist->single.count && bhist->single.items[low].tasks.first == task; low++)
        *ARRAY_PUSH(&events) = bhist->single.items[low];
    ARRAY_SORT(&events, compare_integers);
    return events;
}

static void pass_time(struct passage *passage, int64_t now)
{
    enum lsf_state state = passage->holds || passage->is_in_error ? STATE_PSUSP : STATE_PEND;
    if (passage->is_running && passage->is_stopped)
        state = STATE_USUSP;
    else if (passage->is_running)
        state = passage->is_preempted ? STATE_SSUSP : STATE_RUN;
    passage->milliseconds[__builtin_ctz(state)] += MAX(now - passage->since, 0);
    passage->since = MAX(now, passage->since);
}

static void pass_event(struct passage *passage, const struct event *event)
{
    enum event_type type = event->type;
    pass_time(passage, event->time);
    if (type == EVENT_SUBMITTED || type == EVENT_HELD)
        passage->holds |= event->holds & TASK_MANUAL_HOLDS;
    if (type == EVENT_RELEASED)
        passage->holds &= ~event->holds;
    if (type == EVENT_SUSPENDED || type == EVENT_RESUMED || type == EVENT_STARTED)
        passage->is_stopped = type == EVENT_SUSPENDED;
    if (type == EVENT_PREEMPTED || type == EVENT_READMITTED || type == EVENT_STARTED)
        passage->is_preempted = type == EVENT_PREEMPTED;
    if (type == EVENT_STARTED || type == EVENT_REQUEUED || type == EVENT_ERRED)
        passage->is_running = type == EVENT_STARTED;
    if (type == EVENT_ERRED || type == EVENT_CLEARED)
        passage->is_in_error = type == EVENT_ERRED;
}

/* NULL for an event that LSF has no word for. */
static const char *words_for(enum event_type type)
{
    static const char *const words[] = {
        [EVENT_ALTERED] = "Parameters of Job are changed",
        [EVENT_HELD] = "Held",
        [EVENT_RELEASED] = "Released",
        [EVENT_SUSPENDED] = "Suspended",
        [EVENT_RESUMED] = "Running",
        [EVENT_KILLING] = "Signal <KILL> requested",
        [EVENT_REQUEUED] = "Pending: Job is requeued",
        [EVENT_ERRED] = "Suspended in error",
        [EVENT_CLEARED] = "Pending: Job's error is cleared",
        [EVENT_UNMEETABLE] = "Dependency condition invalid or never satisfied",
        [EVENT_PREEMPTED] = "Suspended by the system",
        [EVENT_READMITTED] = "Running",
    };
    return type < LENGTH_OF(words) ? words[type] : NULL;
}

static void print_event(const struct report *report, const struct event *event)
{
    const char *words = words_for(event->type);
    if (event->type == EVENT_STARTED)
        report_paragraph(report, event->time, "Dispatched to <%s>;", text_or(event->host, ""));
    else if (words && event->actor)
        report_paragraph(report, event->time, "%s by user or administrator <%s>;", words,
                         event->actor);
    else if (words)
        report_paragraph(report, event->time, "%s%s%s;", words, event->reason ? ": " : "",
                         text_or(event->reason, ""));
}

/* Prints the events with -l. Returns the last moment that counts. */
static int64_t replay(const struct bhist *bhist, const struct report *report, struct settings *row)
{
    const struct lsf_entry *entry = report->entry;
    struct passage passage = { .since = entry->job->submit_time };
    struct job_events events = events_of(bhist, report->task);
    bool has_ended = false;
    for (size_t i = 0; !has_ended && i < events.count; i++) {
        pass_event(&passage, &events.items[i]);
        has_ended = events.items[i].type == EVENT_ENDED || events.items[i].type == EVENT_DELETED;
        if (bhist->is_long)
            print_event(report, &events.items[i]);
    }
    ARRAY_CLEAR(&events);
    if (!has_ended)
        pass_time(&passage, entry->result.end_time ? entry->result.end_time : clock_now());
    int64_t total = 0;
    for (int i = 0; i < STATE_COUNT; i++) {
        row_put(row, lsf_state_name(1 << i), "%" PRId64, passage.milliseconds[i] / MS_PER_SECOND);
        total += passage.milliseconds[i] / MS_PER_SECOND;
    }
    row_put(row, "total", "%" PRId64, total);
    return passage.since;
}

static void print_long(const struct bhist *bhist, const struct report *report)
{
    struct settings row = { 0 };
    report_submission(report, false);
    int64_t until = replay(bhist, report, &row);
    if (report->entry->state & STATES_FINISHED)
        report_end(report, &report->entry->result);
    printf("\nSummary of time in seconds spent in various states by  %s\n",
           lsf_long_time(until).text);
    struct table table = { .delimiter = xstrdup("  ") };
    table_add_columns(&table, &(struct column){ "", .width = 0 }, 1);
    table_add_columns(&table, time_columns, LENGTH_OF(time_columns));
    settings_put(&row, "", "");
    table_print_row(&table, &row);
    table_clear(&table);
}

static void print_task(const struct bhist *bhist, struct table *table, const struct report *report)
{
    if (bhist->is_long) {
        if (table->row_count++)
            report_separate();
        print_long(bhist, report);
        return;
    }
    if (table->row_count == 0)
        puts("Summary of time in seconds spent in various states:");
    struct settings row = { 0 };
    char *name = lsf_entry_name(report->entry, report->task);
    replay(bhist, report, &row);
    row_put(&row, "jobid", "%s", lsf_entry_id(report->entry, report->task).text);
    row_put(&row, "user", "%s", report->entry->job->owner);
    row_put(&row, "job_name", "%s", name);
    table_print_row(table, &row);
    free(name);
}

static int print_all(struct bhist *bhist, struct lsf_listing *listing, struct drover_error *err)
{
    struct table table = { .is_wide = bhist->is_wide };
    table_add_columns(&table, job_columns, LENGTH_OF(job_columns));
    table_add_columns(&table, time_columns, LENGTH_OF(time_columns));
    lsf_listing_sort_by_job(listing);
    int status = 0;
    ARRAY_EACH(entry, &listing->entries) {
        bool is_new_job = entry == listing->entries.items || entry[-1].job != entry->job;
        if (is_new_job && (status = fetch_events(bhist, entry->job->id, err)) < 0)
            break;
        ENTRY_EACH_TASK(task, entry)
            print_task(bhist, &table, &(struct report){ entry, task, bhist->is_unfolded });
    }
    forget_events(bhist);
    table_clear(&table);
    return status;
}

static int report_rest(const struct bhist *bhist, const struct lsf_listing *listing, char **words)
{
    struct texts rest = { 0 };
    bool asks_old =
        lsf_filter_unknown_words(&bhist->filter, words, &rest) && old_cluster_exists(bhist->site);
    int status = asks_old ? old_cluster_run(bhist->site, texts_vector(&rest), NULL) : EXIT_SUCCESS;
    texts_clear(&rest);
    bool lacks_some = listing->entries.count == 0 && !asks_old;
    ARRAY_EACH(target, &bhist->filter.targets)
        lacks_some |= !target->has_entries && (target->is_known || !asks_old);
    if (lacks_some)
        say_on_stderr("No matching job found");
    return lacks_some ? EXIT_LSF : status;
}

int bhist_main(struct lsf_site *site, char **words)
{
    struct bhist bhist = { .site = site };
    struct lsf_listing listing = { 0 };
    struct drover_error err;
    int status = lsf_parse_flags(&syntax, words, &bhist);
    if (!bhist.filter.states)
        bhist.filter.states = bhist.filter.targets.count ? STATES_ALL : STATES_UNFINISHED;
    if (status == FLAGS_PROCEED && (lsf_list(site, &bhist.filter, &listing, &err) < 0 ||
                                    print_all(&bhist, &listing, &err) < 0))
        status = complain(&err, EXIT_LSF);
    if (status == FLAGS_PROCEED)
        status = report_rest(&bhist, &listing, words);
    lsf_listing_clear(&listing);
    lsf_filter_clear(&bhist.filter);
    return status;
}
