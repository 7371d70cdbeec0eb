#include "cli/queues.h"

#include <inttypes.h>
#include <string.h>

#include "libdrover/configure.h"
#include "model/cluster.h"
#include "model/complexes.h"

int queue_filter_pe(struct queue_filter *filter, const char *list)
{
    text_replace(&filter->request.pe, list);
    for (char *c = filter->request.pe; *c; c++)
        if (*c == ',')
            *c = '|';
    filter->request.min_slots = 1;
    filter->request.max_slots = 1;
    return 0;
}

int queue_filter_states(struct queue_filter *filter, const char *letters, struct drover_error *err)
{
    if (!*letters || letters[strspn(letters, "acdosuACDES")])
        return INVALID(err, "\"%s\" is not made of the letters acdosuACDES", letters);
    text_replace(&filter->states, letters);
    return 0;
}

void queue_filter_clear(struct queue_filter *filter)
{
    record_clear(&request_schema, &filter->request);
    text_replace(&filter->states, NULL);
}

int queues_fetch(struct drover_client *client, const struct queue_filter *filter,
                 struct queue_rows *rows, struct drover_error *err)
{
    if (client_call(client, MESSAGE_LIST_QUEUES, &filter->request, MESSAGE_QUEUE_ROW, rows, err) <
        0)
        return -1;
    size_t kept = 0;
    ARRAY_EACH(row, rows) {
        if (!filter->states || strpbrk(queue_state_letters(row->flags).text, filter->states))
            rows->items[kept++] = *row;
        else
            record_clear(&queue_row_schema, row);
    }
    rows->count = kept;
    return 0;
}

struct label queue_slots_label(const struct queue_row *row)
{
    return label_format("%" PRId64 "/%" PRId64 "/%" PRId64, row->reserved, row->used, row->slots);
}

bool task_next_share(const struct task_row *task, size_t *position, struct task_share *share)
{
    size_t index = (*position)++;
    if (index > 0 && index >= task->grants.count)
        return false;
    *share = (struct task_share){ .row = *task, .has_script = index == 0 };
    if (task->grants.count) {
        share->row.queue = task->grants.items[index].queue;
        share->row.host = task->grants.items[index].host;
        share->row.slots = task->grants.items[index].slots;
    }
    return true;
}

bool task_is_in(const struct task_row *task, const struct queue_row *queue,
                struct task_share *share)
{
    if (!(task->flags & TASK_RUNNING))
        return false;
    for (size_t position = 0; task_next_share(task, &position, share);)
        if (text_equal(share->row.host, queue->host) && text_equal(share->row.queue, queue->queue))
            return true;
    return false;
}

const char *task_share_role(const struct task_share *share, int64_t slot)
{
    return share->has_script && slot == 0 ? "MASTER" : "SLAVE";
}

void by_host_add(struct by_host *index, const char *host, size_t position)
{
    struct integers *list = map_get_text(&index->lists, host);
    if (!list) {
        list = xalloc(sizeof *list);
        map_put_text(&index->lists, host, list);
    }
    if (list->count == 0 || list->items[list->count - 1] != (int64_t)position)
        *ARRAY_PUSH(list) = (int64_t)position;
}

void by_host_add_task(struct by_host *index, const struct task_row *task, size_t position)
{
    struct task_share share;
    for (size_t next = 0; (task->flags & TASK_RUNNING) && task_next_share(task, &next, &share);)
        if (share.row.host)
            by_host_add(index, share.row.host, position);
}

const struct integers *by_host_get(const struct by_host *index, const char *host)
{
    static const struct integers none;
    const struct integers *list = host ? map_get_text(&index->lists, host) : NULL;
    return list ? list : &none;
}

void by_host_clear(struct by_host *index)
{
    size_t position = 0;
    for (struct integers *list; (list = map_next(&index->lists, &position)); free(list))
        ARRAY_CLEAR(list);
    map_clear(&index->lists);
}

const struct offer_row *offers_find(const struct offer_rows *offers, const char *name)
{
    ARRAY_EACH(offer, offers)
        if (strcmp(offer->name, name) == 0)
            return offer;
    return NULL;
}

int offers_choose(struct drover_client *client, struct texts *wanted, struct drover_error *err)
{
    if (wanted->count == 0)
        return 0;
    struct config config;
    if (client_get_config(client, &config, err) < 0)
        return -1;
    struct resources resources = resources_create(&config);
    int status = 0;
    for (size_t i = 0; status == 0 && i < wanted->count; i++) {
        const struct resource *resource = resources_find(&resources, wanted->items[i]);
        if (resource)
            text_replace(&wanted->items[i], resource->name);
        else
            status = resources_refuse_unknown(&resources, wanted->items[i], err);
    }
    resources_destroy(&resources);
    record_clear(&config_schema, &config);
    return status;
}

bool offer_is_wanted(const struct offer_row *offer, const struct texts *wanted)
{
    return wanted->count == 0 || texts_contain(wanted, offer->name);
}
