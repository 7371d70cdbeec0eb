#include "cli/sge/failed_tasks.h"

#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/flags.h"
#include "cli/job_detail.h"
#include "cli/outline.h"

static bool note_own_job(void *context, void *reply)
{
    int64_t *newest = context;
    const struct accounting *record = reply;
    if (!record->import_time && record->uid == geteuid())
        *newest = MAX(*newest, record->job);
    return true;
}

static int find_by_name(struct drover_client *client, const struct selection *selection,
                        int64_t *job, struct drover_error *err)
{
    char *name = selection->targets.items->name;
    struct task_rows rows = { 0 };
    struct job_query query = { .selection = *selection };
    int status = client_call(client, MESSAGE_LIST_JOBS, &query, MESSAGE_TASK_ROW, &rows, err);
    ARRAY_EACH(row, &rows)
        *job = MAX(*job, row->job);
    records_clear(&task_row_schema, &rows);
    if (status < 0 ||
        client_read_log(client, MESSAGE_READ_HISTORY, (struct log_query){ .name = name },
                        note_own_job, job, err) < 0)
        return -1;
    return *job ? 0 : NOT_FOUND(err, "you have had no job named \"%s\"", name);
}

int failed_tasks_find_job(struct drover_client *client, const char *word, int64_t *job,
                          struct drover_error *err)
{
    struct selection selection = { 0 };
    int status = flags_add_targets(&selection, word, err);
    if (status == 0 && (selection.targets.count != 1 || selection.targets.items->tasks.first))
        status = INVALID(err, "\"%s\" is not one whole job; give its id or its name", word);
    *job = status == 0 ? selection.targets.items->job : 0;
    if (status == 0 && !*job)
        status = find_by_name(client, &selection, job, err);
    record_clear(&selection_schema, &selection);
    return status;
}

/* An older master would pass over the choice, and run every task again. */
static int check_master(struct drover_client *client, struct drover_error *err)
{
    struct status master;
    if (client_ask(client, MESSAGE_GET_STATUS, NULL, MESSAGE_STATUS, &master, err) < 0)
        return -1;
    bool is_able = master.takes_chosen_tasks;
    record_clear(&status_schema, &master);
    return is_able ? 0 : FAIL(err, "the master is too old for this; upgrade it and restart it");
}

static int check_finished(struct drover_client *client, int64_t job, struct drover_error *err)
{
    struct job_detail detail;
    int status = job_detail_fetch(client, job, DETAIL_PLAIN, &detail, err);
    record_clear(&job_detail_schema, &detail);
    if (status == 0)
        return FAIL(err,
                    "job %" PRId64 " still has tasks that wait or run; let them end, or qdel them",
                    job);
    return err->code == DROVER_ERROR_NOT_FOUND ? 0 : -1;
}

static bool copy_outline(void *spec, void *reply)
{
    const struct accounting *record = reply;
    outline_read(record, spec);
    return record->import_time != 0;
}

static char *format_indexes(const struct job_spec *spec)
{
    struct task_range tasks = spec->tasks;
    struct indexes plain = { &tasks, job_is_array(spec) };
    return indexes_format(spec->dialect.indexes.count ? &spec->dialect.indexes : &plain);
}

static int compare_indexes(const struct job_spec *spec, const struct job_spec *earlier,
                           struct drover_error *err)
{
    if (earlier->dialect.kind == DIALECT_LSF)
        return INVALID(err,
                       "job %" PRId64 " is an array of bsub's, and qsub sets no LSB_JOBINDEX; give "
                       "bsub -J the indexes that \"bjobs -a %" PRId64 "\" shows as EXIT",
                       spec->failed_in, spec->failed_in);
    char *ours = format_indexes(spec);
    char *theirs = format_indexes(earlier);
    int status = 0;
    if (!text_equal(ours, theirs))
        status = INVALID(err, "job %" PRId64 " had the indexes %s; ask for them as it did",
                         spec->failed_in, theirs);
    free(theirs);
    free(ours);
    return status;
}

/*
 * The tasks of an array for LSF or PBS stand for indexes, and only such a job has an outline. With
 * other indexes, or with none, the tasks of the same numbers would do other work.
 */
static int check_indexes(struct drover_client *client, const struct job_spec *spec,
                         struct drover_error *err)
{
    struct job_spec earlier = { 0 };
    struct log_query query = { .job = spec->failed_in };
    int status = client_read_log(client, MESSAGE_READ_HISTORY, query, copy_outline, &earlier, err);
    if (status == 0 && job_is_array(&earlier))
        status = compare_indexes(spec, &earlier, err);
    else if (status == 0 && spec->dialect.indexes.count)
        status = INVALID(err, "job %" PRId64 " had no such list of indexes; submit it as before",
                         spec->failed_in);
    record_clear(&job_spec_schema, &earlier);
    return status;
}

static bool copy_first_event(void *first, void *event)
{
    record_copy(&event_schema, first, event);
    return false;
}

static int adopt_range(struct job_spec *spec, const struct event *submitted,
                       struct drover_error *err)
{
    if (submitted->type != EVENT_SUBMITTED)
        return NOT_FOUND(err, "there has been no job %" PRId64 ", or it is too old to be on record",
                         spec->failed_in);
    if (!submitted->array && job_is_array(spec))
        return INVALID(err, "job %" PRId64 " was no array; leave out -t", spec->failed_in);
    if (!submitted->array)
        return 0;
    struct label theirs = task_range_format(&submitted->tasks);
    if (job_is_array(spec) && !text_equal(theirs.text, task_range_format(&spec->tasks).text))
        return INVALID(err, "job %" PRId64 " had other tasks; give -t %s, or no -t",
                       spec->failed_in, theirs.text);
    spec->tasks = submitted->tasks;
    return 0;
}

/* No event is kept longer than the history, so a job whose first is there has all its records. */
static int take_range(struct drover_client *client, struct job_spec *spec, struct drover_error *err)
{
    struct event first = { 0 };
    struct log_query query = { .job = spec->failed_in };
    int status = client_read_log(client, MESSAGE_READ_EVENTS, query, copy_first_event, &first, err);
    if (status == 0)
        status = adopt_range(spec, &first, err);
    record_clear(&event_schema, &first);
    return status;
}

static bool note_failure(void *chosen, void *reply)
{
    const struct accounting *record = reply;
    bool is_final = !record->import_time && !record->step && !record->interim;
    if (is_final && (record->result.failed || record->result.exit_status))
        task_map_put(chosen, record->tasks.first, record->tasks.last, 0);
    return true;
}

int failed_tasks_choose(struct drover_client *client, struct submission *submission,
                        struct drover_error *err)
{
    struct job_spec *spec = &submission->spec;
    struct task_map *chosen = &submission->chosen_tasks;
    if (check_master(client, err) < 0 || check_finished(client, spec->failed_in, err) < 0 ||
        check_indexes(client, spec, err) < 0 || take_range(client, spec, err) < 0)
        return -1;
    chosen->step = job_tasks(spec).step;
    struct log_query query = { .job = spec->failed_in };
    if (client_read_log(client, MESSAGE_READ_HISTORY, query, note_failure, chosen, err) < 0)
        return -1;
    if (chosen->spans.count == 0)
        return FAIL(err, "nothing failed in job %" PRId64 ", so nothing is submitted",
                    spec->failed_in);
    return 0;
}
