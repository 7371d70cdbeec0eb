#include "sched/backlog.h"

#include <math.h>
#include <string.h>

struct backlog *backlog_create(struct cluster *cluster, const struct policies *policies)
{
    struct backlog *backlog = xalloc(sizeof *backlog);
    backlog->cluster = cluster;
    backlog->policies = *policies;
    return backlog;
}

void backlog_destroy(struct backlog *backlog)
{
    if (backlog)
        map_clear(&backlog->shapes);
    free(backlog);
}

/*
 * Jobs that differ only in run time should share a shape, yet a queue's limit must still keep long
 * ones out. So a shape asks for the lowest limit of any queue that the job fits under.
 */
static void round_up_run_time(const struct cluster *cluster, struct request *request,
                              enum resource_index limit)
{
    const struct resource *resource = &cluster->resources.items[limit];
    if (!settings_find(&request->hard, resource->name))
        return;
    double wanted = request_limit(request, limit);
    double rounded = INFINITY;
    bool fits_everywhere = true;
    ARRAY_EACH(offered, &cluster->run_time_limits) {
        fits_everywhere = fits_everywhere && *offered >= wanted;
        if (*offered >= wanted && *offered < rounded)
            rounded = *offered;
    }
    if (fits_everywhere && resource->requestable != REQUESTABLE_FORCED)
        settings_remove(&request->hard, resource->name);
    else
        settings_put(&request->hard, resource->name,
                     isinf(rounded) ? "INFINITY" : label_format("%.15g", rounded).text);
}

static struct shape *intern_shape(struct backlog *backlog, const struct job_record *job)
{
    struct request request;
    record_copy(&request_schema, &request, &job->spec.request);
    round_up_run_time(backlog->cluster, &request, RESOURCE_S_RT);
    round_up_run_time(backlog->cluster, &request, RESOURCE_H_RT);
    struct bytes key = need_key(backlog->cluster, &request, job);

    struct shape *shape = map_get(&backlog->shapes, key.data, key.size);
    if (shape) {
        bytes_clear(&key);
    } else {
        shape = xalloc(sizeof *shape);
        shape->key = key;
        need_init(&shape->need, backlog->cluster, &request, job);
        map_put(&backlog->shapes, key.data, key.size, shape);
    }
    record_clear(&request_schema, &request);
    return shape;
}

static struct bucket *intern_bucket(struct shape *shape, const char *owner, int priority)
{
    char *key = xformat("%d %s", priority, owner);
    struct bucket *bucket = map_get_text(&shape->buckets, key);
    if (bucket) {
        free(key);
        return bucket;
    }
    bucket = xalloc(sizeof *bucket);
    bucket->shape = shape;
    bucket->key = key;
    bucket->owner = strchr(key, ' ') + 1;
    bucket->priority = priority;
    map_put_text(&shape->buckets, key, bucket);
    return bucket;
}

static int64_t requested_run_time(const struct request *request)
{
    double soft = request_limit(request, RESOURCE_S_RT);
    double hard = request_limit(request, RESOURCE_H_RT);
    if (isfinite(hard))
        return (int64_t)hard;
    return isfinite(soft) ? (int64_t)soft : 0;
}

void backlog_add(struct backlog *backlog, struct drover_job *job, const struct job_record *record)
{
    struct shape *shape = intern_shape(backlog, record);
    job->bucket = intern_bucket(shape, record->owner.name, (int)record->spec.priority);
    job->bucket->users++;
    job->id = record->id;
    job->submit_time = record->submit_time;
    job->run_time = requested_run_time(&record->spec.request);
}

static void free_bucket(struct backlog *backlog, struct bucket *bucket)
{
    struct shape *shape = bucket->shape;
    map_remove(&shape->buckets, bucket->key, strlen(bucket->key));
    heap_clear(&bucket->ready);
    free(bucket->key);
    free(bucket);
    if (shape->buckets.count > 0)
        return;
    map_remove(&backlog->shapes, shape->key.data, shape->key.size);
    map_clear(&shape->buckets);
    need_clear(&shape->need);
    bytes_clear(&shape->key);
    free(shape);
}

void backlog_remove(struct backlog *backlog, struct drover_job *job)
{
    backlog_set_ready(backlog, job, false);
    if (--job->bucket->users == 0)
        free_bucket(backlog, job->bucket);
    job->bucket = NULL;
}

static void enter_bucket(struct backlog *backlog, struct drover_job *job)
{
    struct bucket *bucket = job->bucket;
    struct shape *shape = bucket->shape;
    if (LIST_EMPTY(&shape->ready_buckets)) {
        shape->wait = 0;
        LIST_INSERT_HEAD(&backlog->by_wait[0], shape, in_state);
    }
    if (bucket->ready.count == 0)
        LIST_INSERT_HEAD(&shape->ready_buckets, bucket, in_shape);

    const struct policy *order = &backlog->policies.order;
    double key = order->ops && order->ops->key ? order->ops->key(order->self, job) : 0;
    job->node = (struct heap_node){ .key = isnan(key) ? 0 : key, .tie = job->id };
    heap_add(&bucket->ready, &job->node);
}

static void leave_bucket(struct drover_job *job)
{
    struct bucket *bucket = job->bucket;
    heap_remove(&bucket->ready, &job->node);
    if (bucket->ready.count == 0)
        LIST_REMOVE(bucket, in_shape);
    if (LIST_EMPTY(&bucket->shape->ready_buckets))
        LIST_REMOVE(bucket->shape, in_state);
}

void backlog_set_ready(struct backlog *backlog, struct drover_job *job, bool ready)
{
    if (ready == heap_holds(&job->node))
        return;
    backlog->has_newcomer |= ready;
    if (ready)
        enter_bucket(backlog, job);
    else
        leave_bucket(job);
    /* Even a job that leaves matters: the plan may have been holding others back for it. */
    if (job->bucket->shape->wait == 0)
        backlog->wants_pass = true;
}

void backlog_park(struct backlog *backlog, struct shape *shape, int wait)
{
    LIST_REMOVE(shape, in_state);
    shape->wait = wait;
    LIST_INSERT_HEAD(&backlog->by_wait[wait], shape, in_state);
}

void backlog_wake(struct backlog *backlog, int wait)
{
    for (int reasons = 1; reasons <= WAIT_FOR_ANYTHING; reasons++)
        while ((reasons & wait) && !LIST_EMPTY(&backlog->by_wait[reasons]))
            backlog_park(backlog, LIST_FIRST(&backlog->by_wait[reasons]), 0);
    if (!LIST_EMPTY(&backlog->by_wait[0]))
        backlog->wants_pass = true;
}
