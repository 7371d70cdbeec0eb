#include "web/snapshot.h"

#include <string.h>

#include "base/clock.h"
#include "model/pattern.h"
#include "wire/broker_messages.h"
#include "wire/codec.h"

#define LICENSE_QUESTION "{\"op\": \"status\"}"

static int read_hosts(struct drover_client *client, struct snapshot *snapshot,
                      struct drover_error *err)
{
    const struct request everything = { 0 };
    struct host_rows *hosts = &snapshot->hosts;
    if (client_call(client, MESSAGE_LIST_HOSTS, &everything, MESSAGE_HOST_ROW, hosts, err) < 0 ||
        client_call(client, MESSAGE_LIST_QUEUES, &everything, MESSAGE_QUEUE_ROW,
                    &snapshot->instances, err) < 0)
        return -1;
    /* The first row stands for the cluster as a whole. */
    if (hosts->count) {
        record_clear(&host_row_schema, hosts->items);
        ARRAY_REMOVE(hosts, hosts->items);
    }
    ARRAY_EACH(instance, &snapshot->instances)
        if (!texts_contain(&snapshot->queues, instance->queue))
            texts_add(&snapshot->queues, instance->queue);
    return 0;
}

static bool is_open_to(const struct request *request, const char *queue)
{
    const char *named = settings_get(&request->hard, "qname");
    if (named && !pattern_matches(named, queue, MATCH_CASE))
        return false;
    bool is_listed = request->hard_queues.count == 0;
    ARRAY_EACH(pattern, &request->hard_queues) {
        char *part = xmemdup(*pattern, strcspn(*pattern, "@"));
        is_listed = is_listed || !*part || pattern_matches(part, queue, MATCH_CASE);
        free(part);
    }
    return is_listed;
}

/* The one queue that a job's request leaves it, or NULL. */
static const char *only_queue(const struct texts *queues, const struct bytes *encoded)
{
    struct job_record record = { 0 };
    struct drover_error ignored;
    codec_decode(&job_record_schema, encoded->data, encoded->size, &record, &ignored);
    const char *found = NULL;
    size_t count = 0;
    for (size_t i = 0; count < 2 && i < queues->count; i++) {
        if (is_open_to(&record.spec.request, queues->items[i])) {
            found = queues->items[i];
            count++;
        }
    }
    record_clear(&job_record_schema, &record);
    return count == 1 ? found : NULL;
}

static int read_jobs(struct drover_client *client, struct snapshot *snapshot,
                     struct drover_error *err)
{
    /* The records double the size of the listing, and serve only to tell queues apart. */
    struct job_query query = { .with_record = snapshot->queues.count > 1 };
    texts_add(&query.selection.users, "*");
    struct task_rows rows = { 0 };
    int status = client_call(client, MESSAGE_LIST_JOBS, &query, MESSAGE_TASK_ROW, &rows, err);
    const char *queue = snapshot->queues.count == 1 ? snapshot->queues.items[0] : NULL;
    ARRAY_EACH(row, &rows) {
        if (row->record.size)
            queue = only_queue(&snapshot->queues, &row->record);
        bytes_clear(&row->record);
        if (!row->queue)
            row->queue = xstrdup(queue);
        *ARRAY_PUSH(&snapshot->entries) = entry_from_row(row);
    }
    ARRAY_CLEAR(&rows);
    record_clear(&job_query_schema, &query);
    entries_sort(&snapshot->entries);
    return status;
}

/* A master with no broker refuses the question, and has no licences. */
static int read_licenses(struct drover_client *client, struct snapshot *snapshot,
                         struct drover_error *err)
{
    const struct broker_text question = { LICENSE_QUESTION };
    struct broker_text reply;
    int status =
        client_ask(client, MESSAGE_BROKER_CALL, &question, MESSAGE_BROKER_TEXT, &reply, err);
    json_t *licenses = status == 0 ? json_loads(reply.text, 0, NULL) : NULL;
    snapshot->licenses = licenses ? licenses : json_array();
    free(reply.text);
    return status < 0 && err->code == DROVER_ERROR_UNREACHABLE ? -1 : 0;
}

int snapshot_read(struct drover_client *client, struct snapshot *snapshot, struct drover_error *err)
{
    *snapshot = (struct snapshot){ .time = clock_now() };
    if (client_ask(client, MESSAGE_GET_STATUS, NULL, MESSAGE_STATUS, &snapshot->status, err) < 0 ||
        read_hosts(client, snapshot, err) < 0 || read_jobs(client, snapshot, err) < 0 ||
        read_licenses(client, snapshot, err) < 0)
        return -1;
    return client_call(client, MESSAGE_LIST_SHARES, NULL, MESSAGE_SHARE_ROW, &snapshot->shares,
                       err);
}

void snapshot_clear(struct snapshot *snapshot)
{
    record_clear(&status_schema, &snapshot->status);
    records_clear(&host_row_schema, &snapshot->hosts);
    records_clear(&queue_row_schema, &snapshot->instances);
    texts_clear(&snapshot->queues);
    entries_clear(&snapshot->entries);
    records_clear(&share_row_schema, &snapshot->shares);
    json_decref(snapshot->licenses);
    *snapshot = (struct snapshot){ 0 };
}
