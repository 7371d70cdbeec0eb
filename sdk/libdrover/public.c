/* The functions of drover/client.h. They alone are exported from the shared library. */
#include <inttypes.h>

#include "libdrover/client.h"
#include "libdrover/compose.h"

int drover_submit(struct drover_client *client, const char *const *words, int64_t *job,
                  struct drover_error *err)
{
    struct job_options options;
    struct receipt receipt = { 0 };
    int status = compose_job(client->root, FOR_LIBRARY, words, &options, err);
    if (status == 0)
        status =
            client_ask(client, MESSAGE_SUBMIT, &options.submission, MESSAGE_RECEIPT, &receipt, err);
    if (status == 0 && !receipt.job && receipt.unmeetable)
        status = INVALID(err, "%s", receipt.unmeetable);
    if (status == 0 && !receipt.job && receipt.warnings.count)
        status = INVALID(err, "no suitable queues: %s", receipt.warnings.items[0]);
    *job = receipt.job;
    record_clear(&receipt_schema, &receipt);
    job_options_clear(&options);
    return status;
}

static int check_outcome(const struct outcome *outcome, struct drover_error *err)
{
    switch (outcome->verdict) {
    case VERDICT_NOT_FOUND:
    case VERDICT_NO_SUCH_TASK:
        return NOT_FOUND(err, "job %" PRId64 ", or that task of it, does not exist", outcome->job);
    case VERDICT_DENIED:
    case VERDICT_NEEDS_MANAGER:
        return DENIED(err, "%s may not change job %" PRId64, outcome->actor, outcome->job);
    case VERDICT_NOT_RUNNING:
        return INVALID(err, "job %" PRId64 " is not running", outcome->job);
    default:
        return 0;
    }
}

int drover_control(struct drover_client *client, enum drover_action action, int64_t job,
                   int64_t task, struct drover_error *err)
{
    static const enum job_action actions[] = {
        [DROVER_DELETE] = ACTION_DELETE,   [DROVER_HOLD] = ACTION_HOLD,
        [DROVER_RELEASE] = ACTION_RELEASE, [DROVER_SUSPEND] = ACTION_SUSPEND,
        [DROVER_RESUME] = ACTION_RESUME,
    };
    if (action < DROVER_DELETE || action >= LENGTH_OF(actions) || job < 1)
        return INVALID(err, "there is no action %d, or no job %" PRId64, action, job);
    struct target target = { .job = job };
    if (task)
        target.tasks = task_range_single(task);
    struct job_control control = {
        .action = actions[action],
        .selection.targets = { &target, 1 },
        .holds = action == DROVER_HOLD || action == DROVER_RELEASE ? TASK_HOLD_USER : 0,
    };
    struct outcomes outcomes = { 0 };
    int status =
        client_call(client, MESSAGE_CONTROL_JOBS, &control, MESSAGE_OUTCOME, &outcomes, err);
    ARRAY_EACH(outcome, &outcomes)
        if (status == 0)
            status = check_outcome(outcome, err);
    records_clear(&outcome_schema, &outcomes);
    return status;
}

struct visitor {
    const struct schema *schema;
    drover_visit *visit;
    void *context;
};

static bool pass_on(void *context, void *reply)
{
    const struct visitor *visitor = context;
    return visitor->visit(&(struct drover_record){ visitor->schema, reply }, visitor->context) == 0;
}

int drover_list_tasks(struct drover_client *client, int64_t job, drover_visit *visit, void *context,
                      struct drover_error *err)
{
    struct job_query query = { 0 };
    ARRAY_PUSH(&query.selection.targets)->job = job;
    texts_add(&query.selection.users, "*");
    struct task_rows rows = { 0 };
    int status = client_call(client, MESSAGE_LIST_JOBS, &query, MESSAGE_TASK_ROW, &rows, err);
    struct visitor visitor = { &task_row_schema, visit, context };
    for (size_t i = 0; status == 0 && i < rows.count; i++) {
        text_replace(&rows.items[i].state, task_state_letters(rows.items[i].flags).text);
        if (!pass_on(&visitor, &rows.items[i]))
            break;
    }
    records_clear(&task_row_schema, &rows);
    record_clear(&job_query_schema, &query);
    return status;
}

/* Whoever asks about one job means this cluster's, and another's may have had the same id. */
static bool pass_on_own(void *context, void *reply)
{
    return ((const struct accounting *)reply)->import_time || pass_on(context, reply);
}

int drover_read_history(struct drover_client *client, int64_t job, drover_visit *visit,
                        void *context, struct drover_error *err)
{
    struct visitor visitor = { &accounting_schema, visit, context };
    return client_read_log(client, MESSAGE_READ_HISTORY, (struct log_query){ .job = job },
                           job ? pass_on_own : pass_on, &visitor, err);
}

int drover_follow_events(struct drover_client *client, int64_t job, int64_t since,
                         drover_visit *visit, void *context, struct drover_error *err)
{
    struct visitor visitor = { &event_schema, visit, context };
    struct log_query query = { .after = since, .job = job, .follow = true };
    return client_read_log(client, MESSAGE_READ_EVENTS, query, pass_on, &visitor, err);
}

int64_t drover_record_integer(const struct drover_record *record, const char *field)
{
    return record_get_integer(record, field);
}

double drover_record_real(const struct drover_record *record, const char *field)
{
    return record_get_real(record, field);
}

const char *drover_record_text(const struct drover_record *record, const char *field)
{
    return record_get_text(record, field);
}
