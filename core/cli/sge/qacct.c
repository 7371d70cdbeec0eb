/* qacct: chooses records from the history. */
#include "cli/sge/qacct.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "cli/accounting_reader.h"
#include "cli/capture.h"
#include "cli/flags.h"
#include "cli/job_detail.h"
#include "cli/json.h"
#include "libdrover/option_values.h"
#include "model/pattern.h"

#define MS_PER_DAY (MS_PER_SECOND * 24 * 60 * 60)

enum {
    MAX_DAYS = 1000000
};
enum {
    FLAG_U = DIMENSION_COUNT,
    FLAG_J,
    FLAG_T,
    FLAG_B,
    FLAG_E,
    FLAG_D,
    FLAG_BY_END,
    FLAG_F,
    FLAG_L,
    FLAG_M,
    FLAG_JSON
};

static const struct flag flags[] = {
    [BY_HOST] = { "-h", "[HOST]", "sum by host, or take only this one" },
    [BY_QUEUE] = { "-q", "[QUEUE]", "likewise for queues" },
    [BY_GROUP] = { "-g", "[GROUP]", "likewise for groups" },
    [BY_OWNER] = { "-o", "[USER]", "likewise for owners" },
    [BY_PROJECT] = { "-P", "[PROJECT]", "likewise for projects" },
    [BY_DEPARTMENT] = { "-D", "[DEPARTMENT]", "likewise for departments" },
    [BY_PE] = { "-pe", "[NAME]", "likewise for parallel environments" },
    [BY_SLOTS] = { "-slots", "[COUNT]", "likewise for numbers of slots" },
    [BY_ACCOUNT] = { "-A", "[ACCOUNT]", "likewise for accounts" },
    [BY_RESERVATION] = { "-ar", "[ID]", "likewise for advance reservations" },
    [FLAG_U] = { "-u", "[USER]", "as -o" },
    [FLAG_J] = { "-j", "[JOB,...]",
                 "show each record, of all jobs or these ids, names or patterns" },
    [FLAG_T] = { "-t", "FIRST[-LAST[:STEP]]", "only these tasks" },
    [FLAG_B] = { "-b", "DATE", "only jobs started from [[CC]YY]MMDDhhmm[.SS] on" },
    [FLAG_E] = { "-e", "DATE", "only jobs started until then" },
    [FLAG_D] = { "-d", "DAYS", "only the last days, or those after -b or before -e" },
    [FLAG_BY_END] = { "-E", NULL, "-b, -e and -d go by when jobs ended" },
    [FLAG_F] = { "-f", "FILE",
                 "read this accounting file, or with - the input, and ask no master" },
    [FLAG_L] = { "-l", "NAME=VALUE,...",
                 "only jobs that ran in queues that offer these resources" },
    [FLAG_M] = { "-m", NULL, "leave out the tasks of qrsh -inherit" },
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
};

struct report {
    const char *wanted[DIMENSION_COUNT];
    struct selection jobs;
    struct task_range tasks;
    int64_t begin;
    int64_t end;
    int64_t days;
    bool by_end;
    bool main_only;
    bool each; /* -j */
    bool json;
    const char *path;      /* -f */
    struct request offers; /* -l */

    struct queue_rows queues; /* those that offer that */
    struct summary summary;
    struct json_list list;
    bool found;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct report *report = context;
    report->each |= which == FLAG_J;
    report->by_end |= which == FLAG_BY_END;
    report->main_only |= which == FLAG_M;
    report->json |= which == FLAG_JSON;
    switch (which) {
    case FLAG_OPERAND:
    case FLAG_F:
        if (report->path)
            return INVALID(err, "only one file can be read; for more, pipe them into -f -");
        report->path = argument;
        return 0;
    case FLAG_L:
        return resources_parse_list(argument, &report->offers.hard, err);
    case FLAG_J:
        return argument ? flags_add_targets(&report->jobs, argument, err) : 0;
    case FLAG_T:
        return task_range_parse(argument, &report->tasks, err);
    case FLAG_B:
    case FLAG_E:
        return clock_parse(argument, clock_now(), which == FLAG_B ? &report->begin : &report->end,
                           err);
    case FLAG_D:
        return parse_integer(argument, 1, MAX_DAYS, &report->days, err);
    default:
        which = which == FLAG_U ? BY_OWNER : which;
        if (which < DIMENSION_COUNT) {
            report->summary.by[which] = true;
            report->wanted[which] = argument;
        }
        return 0;
    }
}

/* The name that a group id has, for the caller to free; NULL if `text` is none. */
static char *group_of_number(const char *text)
{
    int64_t id;
    struct drover_error ignored;
    if (!text || parse_integer(text, 0, UINT32_MAX, &id, &ignored) < 0)
        return NULL;
    /* A static program cannot use the name service itself. */
    const char *const words[] = { "getent", "group", text, NULL };
    struct captured answer;
    char *name = NULL;
    if (capture_run(words, &answer, &ignored) == 0 && answer.succeeded && answer.out.size)
        name = xmemdup(answer.out.data, strcspn(answer.out.data, ":"));
    captured_clear(&answer);
    return name;
}

static void settle_period(struct report *report)
{
    int64_t span = report->days * MS_PER_DAY;
    if (span && !report->begin)
        report->begin = (report->end ? report->end : clock_now()) - span;
    else if (span && !report->end)
        report->end = report->begin + span;
}

/* Only the master knows a group's hosts, so that is asked for the queues as with -l. */
static bool names_host_group(const char *queue)
{
    return queue && strstr(queue, "@@");
}

static bool needs_queues(const struct report *report)
{
    return report->offers.hard.count || report->offers.hard_queues.count;
}

static bool has_value(const struct report *report, const struct accounting *record,
                      enum dimension dimension)
{
    const char *wanted = report->wanted[dimension];
    if (dimension == BY_QUEUE)
        return names_host_group(wanted) ||
               (record->queue && pattern_matches_instance(wanted, record->queue, record->host));
    char *value = accounting_value(record, dimension);
    bool matches = strcmp(value, wanted) == 0 ||
                   pattern_matches(wanted, value, dimension == BY_HOST ? IGNORE_CASE : MATCH_CASE);
    free(value);
    return matches;
}

static bool ran_in(const struct accounting *record, const struct queue_rows *queues)
{
    ARRAY_EACH(row, queues)
        if (text_equal(row->queue, record->queue) && text_equal(row->host, record->host))
            return true;
    return false;
}

static bool is_chosen(const struct report *report, const struct accounting *record)
{
    const struct step_result *result = &record->result;
    int64_t moment = report->by_end || !result->start_time ? result->end_time : result->start_time;
    if (moment < report->begin || (report->end && moment >= report->end + MS_PER_SECOND) ||
        (report->main_only && record->step))
        return false;
    if (needs_queues(report) && !ran_in(record, &report->queues))
        return false;
    for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        if (report->wanted[dimension] && !has_value(report, record, dimension))
            return false;
    return true;
}

static bool is_chosen_task(const struct report *report, const struct accounting *record,
                           int64_t task)
{
    if (report->tasks.first && (!record->array || !task_range_contains(&report->tasks, task)))
        return false;
    ARRAY_EACH(target, &report->jobs.targets)
        if (target_matches(target, record->job, record->name) &&
            (!target->tasks.first || task_range_contains(&target->tasks, task)))
            return true;
    return report->jobs.targets.count == 0;
}

/* Grid Engine ends the records of all jobs with their sum. */
static bool has_summary(const struct report *report)
{
    return !report->each || (!report->json && report->jobs.targets.count == 0);
}

/* Tasks that were deleted together share a record, but scripts expect one for each. */
static bool see_record(void *context, void *reply)
{
    struct report *report = context;
    struct accounting *record = reply;
    struct task_range tasks = record->tasks;
    if (!is_chosen(report, record) || !task_range_is_valid(&tasks) ||
        (!report->each && !record->queue))
        return true;
    for (int64_t task = tasks.first; task <= tasks.last && !ferror(stdout); task += tasks.step) {
        if (!is_chosen_task(report, record, task))
            continue;
        report->found = true;
        record->tasks = task_range_single(task);
        if (has_summary(report) && record->queue)
            summary_add(&report->summary, record);
        if (report->each && report->json)
            json_list_add(&report->list, json_from_record(&accounting_schema, record));
        else if (report->each)
            accounting_print(record, task);
    }
    return true;
}

/*
 * Ids, and one plain name, are looked up by the store's indexes. The rest reads the whole history.
 */
static int read_records(struct drover_client *client, struct report *report,
                        struct drover_error *err)
{
    char *name = report->jobs.targets.count == 1 ? report->jobs.targets.items->name : NULL;
    if (name && pattern_is_plain(name))
        return client_read_log(client, MESSAGE_READ_HISTORY, (struct log_query){ .name = name },
                               see_record, report, err);
    struct integers ids = { 0 };
    ARRAY_EACH(target, &report->jobs.targets)
        *ARRAY_PUSH(&ids) = target->job;
    ARRAY_SORT(&ids, compare_integers);
    if (ids.count == 0 || ids.items[0] == 0) {
        ARRAY_CLEAR(&ids);
        *ARRAY_PUSH(&ids) = 0;
    }
    int status = 0;
    ARRAY_EACH(id, &ids)
        if (status == 0 && (id == ids.items || id[-1] != *id))
            status = client_read_log(client, MESSAGE_READ_HISTORY, (struct log_query){ .job = *id },
                                     see_record, report, err);
    ARRAY_CLEAR(&ids);
    return status;
}

/* A damaged line is told of, and the others still count. */
static int read_source(struct drover_client *client, struct report *report,
                       struct drover_error *err)
{
    if (names_host_group(report->wanted[BY_QUEUE]))
        texts_add(&report->offers.hard_queues, report->wanted[BY_QUEUE]);
    if (needs_queues(report) && client_call(client, MESSAGE_LIST_QUEUES, &report->offers,
                                            MESSAGE_QUEUE_ROW, &report->queues, err) < 0)
        return -1;
    if (!report->path)
        return read_records(client, report, err);
    int64_t bad_lines = 0;
    return accounting_read_file(report->path, see_record, report, &bad_lines, err);
}

static void report_missing(const struct report *report)
{
    const struct target *first = report->jobs.targets.items;
    if (first->job && report->tasks.first)
        say_on_stderr("error: Job-array tasks %" PRId64 ".%s not found", first->job,
                      task_range_format(&report->tasks).text);
    else if (first->job)
        say_on_stderr("error: job id %" PRId64 " not found", first->job);
    else
        say_on_stderr("error: job name %s not found", first->name);
}

static int run(struct drover_client *client, struct report *report)
{
    struct drover_error err;
    settle_period(report);
    report->summary.by[BY_HOST] |=
        report->wanted[BY_QUEUE] && !report->json; /* as Grid Engine does */
    char *group = group_of_number(report->wanted[BY_GROUP]);
    report->wanted[BY_GROUP] = text_or(group, report->wanted[BY_GROUP]);
    int status = read_source(client, report, &err);
    free(group);
    if (status < 0)
        return complain(&err, EXIT_FAILURE);
    if (has_summary(report))
        summary_print(&report->summary, report->json);
    else if (report->json)
        json_list_end(&report->list);
    if (report->found || report->jobs.targets.count == 0)
        return EXIT_SUCCESS;
    report_missing(report);
    return EXIT_FAILURE;
}

int qacct_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "qacct [OPTION...] [FILE]",
        "Sums the usage of jobs that have ended, or with -j shows each.\n", FLAGS(flags),
        .take = take
    };
    struct report report = { 0 };
    int status = flags_parse(&syntax, words, &report);
    if (status == FLAGS_PROCEED)
        status = run(client, &report);
    record_clear(&selection_schema, &report.jobs);
    record_clear(&request_schema, &report.offers);
    records_clear(&queue_row_schema, &report.queues);
    summary_clear(&report.summary);
    return status;
}
