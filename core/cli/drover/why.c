/* drover why: why a job waits, or how it ended. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "cli/drover/causes.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "cli/job_detail.h"
#include "cli/json.h"
#include "cli/outline.h"

#define SETBACK "Its last run was sent back: "

enum {
    MAX_FINDINGS = 20 /* an array's further tasks are only counted */
};

/* What is so about some of a job's tasks. */
struct finding {
    struct task_range tasks;
    char *state; /* waiting, running, error, ended or failed */
    char *summary;
    struct texts reasons;
};

#define RECORD struct finding
SCHEMA(finding, NESTED(1, tasks, task_range_schema), FIELD(2, state), FIELD(3, summary),
       FIELD(4, reasons));
#undef RECORD

struct inquiry {
    struct selection selection;
    bool json;
    int64_t job;
    struct task_range wanted; /* empty for all tasks */
    char *name;
    bool array;
    bool is_imported; /* another cluster had a job of that id */
    ARRAY_OF(struct finding) findings;
    int64_t succeeded; /* tasks of an array, which get no finding each */
    int64_t untold;
    struct causes causes;
    bool is_live;
    bool is_from_bsub;
};

static bool is_from_bsub(const struct accounting *record)
{
    struct job_spec spec = { 0 };
    outline_read(record, &spec);
    bool is_lsf = spec.dialect.kind == DIALECT_LSF;
    record_clear(&job_spec_schema, &spec);
    return is_lsf;
}

static bool concerns(const struct inquiry *inquiry, const struct task_range *tasks)
{
    if (!inquiry->wanted.first)
        return true;
    if (tasks->first == tasks->last)
        return task_range_contains(&inquiry->wanted, tasks->first);
    return tasks->first <= inquiry->wanted.last && tasks->last >= inquiry->wanted.first;
}

/* Takes over the summary. NULL if there are too many findings. */
static struct finding *add_finding(struct inquiry *inquiry, const struct task_range *tasks,
                                   const char *state, char *summary)
{
    if (inquiry->findings.count == MAX_FINDINGS) {
        inquiry->untold += task_range_count(tasks);
        free(summary);
        return NULL;
    }
    struct finding *finding = ARRAY_PUSH(&inquiry->findings);
    *finding = (struct finding){ .tasks = *tasks, .state = xstrdup(state), .summary = summary };
    return finding;
}

static void find_in_error(struct inquiry *inquiry, const struct job_detail *detail,
                          const struct task_row *row)
{
    struct finding *finding =
        add_finding(inquiry, &row->tasks, "error", xformat("is in error, until qmod -cj or qdel"));
    ARRAY_EACH(error, &detail->errors)
        if (finding && task_range_contains(&row->tasks, error->task) &&
            !texts_contain(&finding->reasons, error->reason))
            texts_add(&finding->reasons, error->reason);
}

static void find_waiting(struct inquiry *inquiry, const struct job_detail *detail,
                         const struct task_row *row)
{
    struct finding *finding = add_finding(inquiry, &row->tasks, "waiting",
                                          xformat("has been waiting since %s, in state %s",
                                                  clock_format(row->submit_time, TIME_ISO).text,
                                                  task_state_letters(row->flags).text));
    ARRAY_EACH(reason, &detail->waiting_reasons)
        if (finding)
            texts_add(&finding->reasons, *reason);
}

static void find_running(struct inquiry *inquiry, const struct task_row *row)
{
    const char *doing = "running";
    if ((row->flags & (TASK_EVICTED | TASK_DELETING)) == TASK_EVICTED)
        doing = "being requeued to give way";
    else if (row->flags & (TASK_DELETING | TASK_REQUEUING))
        doing = "being killed";
    else if (row->flags & TASK_SUSPENDED)
        doing = "suspended with qmod -sj";
    else if (row->flags & TASK_QUEUE_SUSPENDED)
        doing = "suspended with its queue";
    else if (row->flags & TASK_PREEMPTIONS)
        doing = "suspended";
    struct finding *finding =
        add_finding(inquiry, &row->tasks, "running",
                    xformat("is %s in %s@%s, where it started at %s", doing, row->queue, row->host,
                            clock_format(row->start_time, TIME_ISO).text));
    if (finding && row->silent_host)
        texts_adopt(
            &finding->reasons,
            xformat("its state is unknown, because host %s does not answer", row->silent_host));
    if (finding && row->awaits_verdict)
        texts_add(&finding->reasons,
                  "it has failed at once, and runs again if its host turns out to be bad");
    for (int64_t flag = 1; finding && flag <= TASK_PREEMPTIONS; flag <<= 1)
        if (row->flags & flag & TASK_PREEMPTIONS)
            texts_adopt(&finding->reasons,
                        xformat("it is suspended %s", task_preemption_cause(flag)));
}

static void find_live(struct inquiry *inquiry, const struct job_detail *detail)
{
    text_replace(&inquiry->name, detail->record.spec.name);
    inquiry->array = job_is_array(&detail->record.spec);
    ARRAY_EACH(row, &detail->rows) {
        if ((row->flags & TASK_RUNNING) || !concerns(inquiry, &row->tasks))
            continue;
        (row->flags & TASK_ERROR ? find_in_error : find_waiting)(inquiry, detail, row);
    }
}

/* The history comes oldest first, so the latest run of a task that waits again is the one kept. */
static void note_setback(struct inquiry *inquiry, const struct accounting *record)
{
    const char *reason = record->result.reason;
    ARRAY_EACH(finding, &inquiry->findings) {
        if (!reason || !text_equal(finding->state, "waiting") ||
            !task_range_contains(&finding->tasks, record->tasks.first))
            continue;
        struct texts *reasons = &finding->reasons;
        if (reasons->count && text_starts_with(reasons->items[reasons->count - 1], SETBACK))
            free(reasons->items[--reasons->count]);
        bool is_told = false;
        ARRAY_EACH(told, reasons)
            is_told = is_told || strstr(*told, reason);
        if (!is_told)
            texts_adopt(reasons, xformat(SETBACK "%s", reason));
    }
}

static bool find_ended(void *context, void *reply)
{
    struct inquiry *inquiry = context;
    const struct accounting *record = reply;
    const struct step_result *result = &record->result;
    inquiry->is_imported |= record->import_time != 0;
    if (record->import_time)
        return true;
    text_replace(&inquiry->name, record->name);
    inquiry->array = record->array;
    if (record->step || !concerns(inquiry, &record->tasks))
        return true;
    if (record->interim) {
        note_setback(inquiry, record);
        return true;
    }
    bool is_success = !result->failed && !result->exit_status;
    if (is_success && record->array && !inquiry->wanted.first) {
        inquiry->succeeded++;
        return true;
    }
    if (!is_success && inquiry->causes.count == 0)
        inquiry->is_from_bsub = is_from_bsub(record);
    if (!is_success)
        causes_count(&inquiry->causes, record);
    struct label end = clock_format(result->end_time, TIME_ISO);
    char *summary =
        result->start_time
            ? xformat("ended at %s with status %" PRId64 ", after %s in %s@%s", end.text,
                      result->exit_status, format_duration(accounting_wall_seconds(record)).text,
                      text_or(record->queue, ""), text_or(record->host, ""))
            : xformat("ended at %s without having run", end.text);
    struct finding *finding =
        add_finding(inquiry, &record->tasks, is_success ? "ended" : "failed", summary);
    if (finding && result->reason)
        texts_add(&finding->reasons, result->reason);
    return true;
}

/* A task that ends between the two questions is in both answers, and never in neither. */
static int inquire(struct drover_client *client, struct inquiry *inquiry, struct drover_error *err)
{
    struct job_detail detail;
    struct target target = { .job = inquiry->job, .tasks = inquiry->wanted };
    int status = job_detail_fetch_target(client, target, DETAIL_WITH_ESTIMATE, &detail, err);
    inquiry->is_live = status == 0;
    if (inquiry->is_live)
        find_live(inquiry, &detail);
    if (inquiry->is_live || err->code == DROVER_ERROR_NOT_FOUND)
        status =
            client_read_log(client, MESSAGE_READ_HISTORY, (struct log_query){ .job = inquiry->job },
                            find_ended, inquiry, err);
    ARRAY_EACH(row, &detail.rows)
        if ((row->flags & TASK_RUNNING) && concerns(inquiry, &row->tasks))
            find_running(inquiry, row);
    record_clear(&job_detail_schema, &detail);
    if (status == 0 && !inquiry->name && inquiry->is_imported)
        return NOT_FOUND(
            err, "job %" PRId64 " ran in another cluster; qacct -j shows its imported record",
            inquiry->job);
    if (status == 0 && !inquiry->name)
        return NOT_FOUND(err, "there has never been a job %" PRId64, inquiry->job);
    if (status == 0 && !inquiry->findings.count && !inquiry->succeeded)
        return NOT_FOUND(err, "job %" PRId64 " has no such task", inquiry->job);
    return status;
}

static void print_causes(const struct inquiry *inquiry)
{
    say("%" PRId64 " of the tasks of job %" PRId64 " (%s) failed:", causes_total(&inquiry->causes),
        inquiry->job, inquiry->name);
    ARRAY_EACH(cause, &inquiry->causes)
        say("  %" PRId64 ", such as %" PRId64 ".%" PRId64 ": %s", cause->tasks, inquiry->job,
            cause->first_task, cause->reason);
    if (!inquiry->is_live && !inquiry->is_from_bsub)
        say("To run only those again, add -failed %" PRId64 " to the same qsub command.",
            inquiry->job);
}

static void print_text(const struct inquiry *inquiry)
{
    ARRAY_EACH(finding, &inquiry->findings) {
        say("Job %" PRId64 "%s%s (%s) %s%s", inquiry->job, inquiry->array ? "." : "",
            inquiry->array ? task_range_format_short(&finding->tasks).text : "", inquiry->name,
            finding->summary, finding->reasons.count ? ":" : ".");
        ARRAY_EACH(reason, &finding->reasons)
            say("  %s", *reason);
    }
    if (inquiry->untold)
        say("%" PRId64 " more tasks are left out; ask for %" PRId64 ".TASK.", inquiry->untold,
            inquiry->job);
    if (inquiry->succeeded)
        say("%" PRId64 " of the tasks of job %" PRId64 " (%s) ended with status 0.",
            inquiry->succeeded, inquiry->job, inquiry->name);
    if (inquiry->array && !inquiry->wanted.first && inquiry->causes.count)
        print_causes(inquiry);
}

static json_t *json_from_inquiry(const struct inquiry *inquiry)
{
    json_t *findings = json_array();
    ARRAY_EACH(finding, &inquiry->findings)
        json_array_append_new(findings, json_from_record(&finding_schema, finding));
    json_t *causes = json_array();
    ARRAY_EACH(cause, &inquiry->causes)
        json_array_append_new(causes, json_from_record(&cause_schema, cause));
    return json_pack("{sI so so sI sI so}", "job", (json_int_t)inquiry->job, "name",
                     json_from_text(inquiry->name), "findings", findings, "succeeded",
                     (json_int_t)inquiry->succeeded, "left_out", (json_int_t)inquiry->untold,
                     "causes", causes);
}

static bool note_job(void *job, void *reply)
{
    const struct accounting *record = reply;
    if (!record->import_time)
        *(int64_t *)job = record->job;
    return true;
}

/* A name stands for the caller's newest live job of that name, or else the last that ended. */
static int resolve_name(struct drover_client *client, struct inquiry *inquiry,
                        struct drover_error *err)
{
    char *name = inquiry->selection.targets.items->name;
    struct task_rows rows = { 0 };
    int status = client_call(client, MESSAGE_LIST_JOBS,
                             &(struct job_query){ .selection = inquiry->selection },
                             MESSAGE_TASK_ROW, &rows, err);
    ARRAY_EACH(row, &rows)
        inquiry->job = row->job;
    records_clear(&task_row_schema, &rows);
    if (status == 0 && !inquiry->job)
        status = client_read_log(client, MESSAGE_READ_HISTORY, (struct log_query){ .name = name },
                                 note_job, &inquiry->job, err);
    if (status == 0 && !inquiry->job)
        return NOT_FOUND(err, "there is no job named \"%s\"", name);
    return status;
}

static int answer(struct drover_client *client, struct inquiry *inquiry, struct drover_error *err)
{
    if (inquiry->selection.targets.count != 1)
        return INVALID(err, "name one job");
    inquiry->job = inquiry->selection.targets.items->job;
    inquiry->wanted = inquiry->selection.targets.items->tasks;
    if ((!inquiry->job && resolve_name(client, inquiry, err) < 0) ||
        inquire(client, inquiry, err) < 0)
        return -1;
    if (inquiry->json)
        json_print_line(json_from_inquiry(inquiry));
    else
        print_text(inquiry);
    return 0;
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct inquiry *inquiry = context;
    inquiry->json |= which != FLAG_OPERAND;
    return which == FLAG_OPERAND ? flags_add_targets(&inquiry->selection, argument, err) : 0;
}

int drover_why_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = { { "--json", NULL, "print JSON" } };
    static const struct syntax syntax = {
        "drover why [OPTION...] JOB[.TASKS]",
        "Says what exactly a job is waiting for, or why it ended. JOB is an id or a name.\n",
        FLAGS(flags), .take = take
    };
    struct inquiry inquiry = { 0 };
    struct drover_error err;
    int status = flags_parse(&syntax, words, &inquiry);
    if (status == FLAGS_PROCEED)
        status = answer(client, &inquiry, &err) < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
    record_clear(&selection_schema, &inquiry.selection);
    records_clear(&finding_schema, &inquiry.findings);
    records_clear(&cause_schema, &inquiry.causes);
    free(inquiry.name);
    return status;
}
