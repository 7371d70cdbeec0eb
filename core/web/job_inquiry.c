/* One job, live or finished: what it asked for, its tasks, and why it waits or how it ended. */
#include <inttypes.h>

#include "libdrover/client.h"
#include "web/command.h"
#include "web/entry.h"
#include "web/inquiries.h"

enum {
    MAX_ROWS = 100 /* of each kind: live, and ended */
};

/*
 * Only what is named here is shown. A command, its arguments and the context can hold the secrets
 * that a script can, and so could options that are added later.
 */
static const char *const public_options[] = { "tasks",      "account",   "submit_host", "request",
                                              "not_before", "deadline",  "max_running", "hold_jobs",
                                              "depend",     "job_class", "reservation" };

struct dossier {
    int64_t job;
    json_t *options; /* NULL once the job has finished */
    char *category;
    struct entries entries;
    size_t ended;
    bool is_cut;
};

static json_t *json_from_options(const struct job_spec *spec)
{
    json_t *all = json_from_record(&job_spec_schema, spec);
    json_t *options = json_object();
    for (size_t i = 0; i < LENGTH_OF(public_options); i++)
        json_object_set(options, public_options[i], json_object_get(all, public_options[i]));
    json_decref(all);
    return options;
}

static int read_live(struct drover_client *client, struct dossier *dossier,
                     struct drover_error *err)
{
    struct target target = { .job = dossier->job };
    const struct job_query query = { .selection.targets = { &target, 1 } };
    struct job_details details = { 0 };
    int status =
        client_call(client, MESSAGE_DESCRIBE_JOBS, &query, MESSAGE_JOB_DETAIL, &details, err);
    if (status == 0 && details.count) {
        struct task_rows *rows = &details.items->rows;
        dossier->options = json_from_options(&details.items->record.spec);
        dossier->is_cut = rows->count > MAX_ROWS;
        for (size_t i = 0; i < rows->count && i < MAX_ROWS; i++)
            *ARRAY_PUSH(&dossier->entries) = entry_from_row(&rows->items[i]);
    }
    records_clear(&job_detail_schema, &details);
    return status;
}

/* A task that ends between the two questions is in both answers. */
static void drop_live(struct entries *entries, int64_t task)
{
    ARRAY_EACH(entry, entries) {
        if (entry->row.tasks.first == task && !(entry->row.flags & TASK_FINISHED)) {
            record_clear(&task_row_schema, &entry->row);
            ARRAY_REMOVE(entries, entry);
            return;
        }
    }
}

static bool take_record(void *context, void *reply)
{
    struct dossier *dossier = context;
    const struct accounting *record = reply;
    if (record->step || record->interim || record->import_time)
        return true;
    if (dossier->ended++ == MAX_ROWS) {
        dossier->is_cut = true;
        return false;
    }
    drop_live(&dossier->entries, record->tasks.first);
    text_replace(&dossier->category, record->category);
    *ARRAY_PUSH(&dossier->entries) = entry_from_history(record);
    return true;
}

static int read_dossier(struct dossier *dossier, struct drover_error *err)
{
    struct drover_client *client = drover_client_create(NULL);
    int status = read_live(client, dossier, err);
    if (status == 0)
        status =
            client_read_log(client, MESSAGE_READ_HISTORY, (struct log_query){ .job = dossier->job },
                            take_record, dossier, err);
    drover_client_destroy(client);
    if (status == 0 && dossier->entries.count == 0)
        return NOT_FOUND(err, "there is no job %" PRId64 ", either live or in the history",
                         dossier->job);
    return status;
}

static json_t *ask_why(int64_t job, struct drover_error *err)
{
    struct texts words = { 0 };
    texts_split(&words, label_format("why --json %" PRId64, job).text, " ");
    struct buffer out = { 0 };
    int status = command_run(&words, &out, err);
    json_t *why = status == 0 ? json_loads(buffer_text(&out), 0, NULL) : NULL;
    if (status == 0 && !why)
        error_set(err, DROVER_ERROR_FAILED, "drover why printed no JSON");
    buffer_clear(&out);
    texts_clear(&words);
    return why;
}

static void add_dossier(json_t *object, const struct dossier *dossier)
{
    json_t *rows = json_array();
    ARRAY_EACH(entry, &dossier->entries)
        json_array_append_new(rows, json_from_entry(entry));
    json_set(object, "rows", rows);
    json_set(object, "more_rows", json_boolean(dossier->is_cut));
    json_set(object, "options", dossier->options ? json_incref(dossier->options) : json_null());
    json_set(object, "category", json_from_text(dossier->category));
}

static void fetch(const void *job, struct web_answer *answer)
{
    struct dossier dossier = { .job = *(const int64_t *)job };
    struct drover_error err;
    json_t *object = read_dossier(&dossier, &err) == 0 ? ask_why(dossier.job, &err) : NULL;
    if (object) {
        add_dossier(object, &dossier);
        answer_json(answer, object);
    } else {
        answer_error(answer, &err);
    }
    json_decref(dossier.options);
    free(dossier.category);
    entries_clear(&dossier.entries);
}

void inquire_job(struct desk *desk, const struct question *question, struct web_answer *answer)
{
    int64_t job;
    struct drover_error err;
    if (parse_integer(question->operand, 1, INT64_MAX - 1, &job, &err) < 0)
        answer_error(answer, &err);
    else
        desk_ask(desk, label_format("%" PRId64, job).text, fetch, &job, answer);
}
