#include "sched/backlog.h"

#include <math.h>
#include <sys/param.h>

#include "sched/quota_wait.h"

#define BUCKET_KEY_SIZE offsetof(struct bucket, ready)

enum {
    CROWD = 2048,             /* rating so many takes about half a millisecond */
    HOSTS_PER_MS_OF_NEWS = 20 /* so 10,000 hosts wake the backlog twice a second */
};

static int64_t duration_of(double seconds)
{
    return (int64_t)MIN(MAX(seconds * MS_PER_SECOND, 1), (double)UNKNOWN_DURATION);
}

struct backlog *backlog_create(struct cluster *cluster, const struct policies *policies,
                               struct drover_ledger *ledger, int64_t now)
{
    struct backlog *backlog = xalloc(sizeof *backlog);
    backlog->cluster = cluster;
    backlog->policies = *policies;
    backlog->ledger = ledger;
    backlog->default_duration =
        duration_of(config_get_number(cluster->scheduler, "default_duration"));
    ARRAY_EACH(instance, &cluster->instances)
        backlog->slots += instance_slots(instance);
    ledger_set_half_life(ledger, config_get_number(cluster->scheduler, "halftime"), now);
    return backlog;
}

void backlog_destroy(struct backlog *backlog)
{
    if (!backlog)
        return;
    heap_clear(&backlog->sweep.by_score);
    claimants_clear(&backlog->claimants);
    map_clear(&backlog->shapes);
    map_clear(&backlog->buckets);
    ARRAY_CLEAR(&backlog->timeline.ends);
    ARRAY_CLEAR(&backlog->reserved);
    standings_clear(&backlog->standings);
    free(backlog);
}

static bool has_urgency(const struct cluster *cluster, const struct resource *resource)
{
    const struct config_object *object =
        config_find(&cluster->config, &complex_kind, resource->name);
    return object && config_get_number(object, "urgency") != 0;
}

/*
 * Jobs that differ only in run time should share a shape, yet a queue's limit must still keep long
 * ones out. So a shape asks for the lowest limit of any queue that the job fits under.
 */
static void round_up_run_time(const struct cluster *cluster, struct request *request,
                              enum resource_index limit)
{
    const struct resource *resource = &cluster->resources.items[limit];
    if (!settings_find(&request->hard, resource->name) || has_urgency(cluster, resource))
        return;
    double wanted = request_limit(request, limit);
    double rounded = INFINITY;
    bool fits_everywhere = true;
    ARRAY_EACH(offered, &cluster->run_time_limits) {
        fits_everywhere = fits_everywhere && *offered >= wanted;
        if (*offered >= wanted && *offered < rounded)
            rounded = *offered;
    }
    /* A calendar treats jobs that name a run time differently from those that do not. */
    if (fits_everywhere && resource->requestable != REQUESTABLE_FORCED && !cluster->calendars.count)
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

static struct bucket *intern_bucket(struct backlog *backlog, struct shape *shape,
                                    struct claimant *claimant)
{
    struct bucket wanted = { .shape = shape, .claimant = claimant };
    struct bucket *bucket = map_get(&backlog->buckets, &wanted, BUCKET_KEY_SIZE);
    if (!bucket) {
        bucket = xalloc(sizeof *bucket);
        *bucket = wanted;
        shape->buckets++;
        claimant->buckets++;
        map_put(&backlog->buckets, bucket, BUCKET_KEY_SIZE, bucket);
    }
    bucket->users++;
    return bucket;
}

int64_t backlog_duration(const struct backlog *backlog, double seconds)
{
    return isfinite(seconds) ? duration_of(seconds) : backlog->default_duration;
}

void backlog_add(struct backlog *backlog, struct drover_job *job, const struct job_record *record)
{
    double seconds = request_run_time(&record->spec.request);
    struct claimant *claimant =
        claimants_intern(&backlog->claimants, backlog->cluster, backlog->ledger, record);
    job->bucket = intern_bucket(backlog, intern_shape(backlog, record), claimant);
    job->id = record->id;
    job->submit_time = record->submit_time;
    job->run_time = isfinite(seconds) ? (int64_t)ceil(seconds) : 0;
    job->node =
        (struct lineup_node){ .tie = job->id, .duration = backlog_duration(backlog, seconds) };
}

void backlog_add_like(struct backlog *backlog, struct drover_job *job, struct claimant *claimant,
                      const struct likeness *likeness)
{
    job->bucket = intern_bucket(backlog, likeness->shape, claimant);
    job->run_time = likeness->run_time;
    job->node = (struct lineup_node){ .tie = job->id, .duration = likeness->duration };
}

struct likeness backlog_likeness(const struct drover_job *job)
{
    return (struct likeness){ job->bucket->shape, job->run_time, job->node.duration };
}

static void free_shape(struct backlog *backlog, struct shape *shape)
{
    map_remove(&backlog->shapes, shape->key.data, shape->key.size);
    ARRAY_CLEAR(&shape->seats);
    need_clear(&shape->need);
    bytes_clear(&shape->key);
    free(shape);
}

static void free_bucket(struct backlog *backlog, struct bucket *bucket)
{
    map_remove(&backlog->buckets, bucket, BUCKET_KEY_SIZE);
    if (--bucket->shape->buckets == 0)
        free_shape(backlog, bucket->shape);
    if (--bucket->claimant->buckets == 0)
        claimants_remove(&backlog->claimants, bucket->claimant);
    free(bucket);
}

void backlog_remove(struct backlog *backlog, struct drover_job *job)
{
    backlog_set_ready(backlog, job, false);
    if (--job->bucket->users == 0)
        free_bucket(backlog, job->bucket);
    job->bucket = NULL;
}

struct drover_job *bucket_head(const struct bucket *bucket)
{
    return CONTAINER_OF(lineup_first(&bucket->ready), struct drover_job, node);
}

struct seat *bucket_seat(const struct bucket *bucket)
{
    return &bucket->shape->seats.items[bucket->seat];
}

struct bucket *shape_oldest_bucket(const struct shape *shape)
{
    const struct seat *oldest = shape->seats.items;
    for (size_t i = 1; i < shape->seats.count; i++)
        if (shape->seats.items[i].job < oldest->job)
            oldest = &shape->seats.items[i];
    return oldest->bucket;
}

struct bucket *shape_newest_bucket(const struct shape *shape)
{
    const struct seat *newest = shape->seats.items;
    for (size_t i = 1; i < shape->seats.count; i++)
        if (shape->seats.items[i].job > newest->job)
            newest = &shape->seats.items[i];
    return newest->bucket;
}

bool backlog_is_crowded(const struct backlog *backlog, int last_wait)
{
    if (backlog->active_shapes > CROWD)
        return true;
    size_t seats = 0;
    const struct shape *shape;
    for (int wait = 0; wait <= last_wait; wait++) {
        LIST_FOREACH(shape, &backlog->by_wait[wait], in_state) {
            seats += shape->seats.count;
            if (seats > CROWD)
                return true;
        }
    }
    return false;
}

static double key_of(const struct backlog *backlog, const struct drover_job *job)
{
    double key = 0;
    ARRAY_EACH(policy, &backlog->policies.all)
        if (policy->ops->key)
            key += policy->ops->key(policy->self, job);
    return isnan(key) ? 0 : key;
}

/* A newcomer may outrank the holder of a reservation, or be short enough to go before one. */
static bool may_change_plan(const struct drover_job *job)
{
    const struct shape *shape = job->bucket->shape;
    if ((shape->wait & WAIT_FOR_PLAN) && job->node.duration < shape->trial.too_long)
        return true;
    return (shape->wait & WAIT_FOR_SLOTS) && bucket_head(job->bucket) == job;
}

static void file_shape(struct backlog *backlog, struct shape *shape, int wait)
{
    shape->wait = wait;
    LIST_INSERT_HEAD(&backlog->by_wait[wait], shape, in_state);
    if (wait)
        return;
    backlog->active_shapes++;
    sweep_enter(&backlog->sweep, shape, shape->has_newcomer);
}

static void unfile_shape(struct backlog *backlog, struct shape *shape)
{
    LIST_REMOVE(shape, in_state);
    if (shape->wait)
        return;
    backlog->active_shapes--;
    sweep_leave(&backlog->sweep, shape);
}

static void take_seat(struct backlog *backlog, struct bucket *bucket)
{
    struct shape *shape = bucket->shape;
    bucket->seat = (uint32_t)shape->seats.count;
    bucket->claimant->ready_buckets++;
    *ARRAY_PUSH(&shape->seats) =
        (struct seat){ .bucket = bucket, .claimant = (uint32_t)bucket->claimant->index };
    if (shape->seats.count == 1)
        file_shape(backlog, shape, 0);
}

static void leave_seat(struct backlog *backlog, struct bucket *bucket)
{
    struct shape *shape = bucket->shape;
    quota_wait_end(bucket);
    bucket->claimant->ready_buckets--;
    const struct seat *last = &shape->seats.items[--shape->seats.count];
    last->bucket->seat = bucket->seat;
    *bucket_seat(bucket) = *last;
    if (shape->seats.count == 0)
        unfile_shape(backlog, shape);
}

static void update_seat(const struct bucket *bucket)
{
    const struct drover_job *head = bucket_head(bucket);
    struct seat *seat = bucket_seat(bucket);
    seat->job = head->id;
    seat->submit_second = (uint32_t)(head->submit_time / MS_PER_SECOND);
    seat->shortest = bucket->ready.root->shortest;
}

static void enter_bucket(struct backlog *backlog, struct drover_job *job)
{
    struct bucket *bucket = job->bucket;
    if (!bucket->ready.root)
        take_seat(backlog, bucket);
    job->node.key = key_of(backlog, job);
    lineup_add(&bucket->ready, &job->node);
    update_seat(bucket);
    backlog->has_newcomer = true;
    if (bucket->stop && bucket_head(bucket) == job)
        quota_wait_end(bucket);
    if (may_change_plan(job))
        backlog_park(backlog, bucket->shape, 0);
    if (bucket->shape->wait)
        return;
    bool is_first = bucket_seat(bucket)->job == job->id;
    bucket->shape->has_newcomer |= is_first;
    sweep_enter(&backlog->sweep, bucket->shape, is_first);
}

static void leave_bucket(struct backlog *backlog, struct drover_job *job)
{
    struct bucket *bucket = job->bucket;
    lineup_remove(&bucket->ready, &job->node);
    if (bucket->ready.root)
        update_seat(bucket);
    else
        leave_seat(backlog, bucket);
}

void backlog_set_ready(struct backlog *backlog, struct drover_job *job, bool ready)
{
    if (ready == lineup_holds(&job->node))
        return;
    const struct claimant *claimant = job->bucket->claimant;
    account_count_ready(claimant->account, ready ? 1 : -1);
    claimant->account->shown.job_shares += ready ? claimant->share : -claimant->share;
    if (ready)
        enter_bucket(backlog, job);
    else
        leave_bucket(backlog, job);
    /* Even a job that leaves matters: the plan may have been holding others back for it. */
    if (job->bucket->shape->wait == 0)
        backlog->wants_pass = true;
}

bool backlog_has_set_aside(const struct drover_job *job)
{
    return !lineup_holds(&job->node) || job->bucket->shape->wait || job->bucket->stop;
}

void backlog_park(struct backlog *backlog, struct shape *shape, int wait)
{
    unfile_shape(backlog, shape);
    file_shape(backlog, shape, wait);
}

static void wake_shapes(struct backlog *backlog, int wait)
{
    quota_wait_wake(backlog, wait);
    sweep_wake(&backlog->sweep);
    for (int reasons = 1; reasons <= WAIT_FOR_ANYTHING; reasons++)
        while ((reasons & wait) && !LIST_EMPTY(&backlog->by_wait[reasons]))
            backlog_park(backlog, LIST_FIRST(&backlog->by_wait[reasons]), 0);
    if (!LIST_EMPTY(&backlog->by_wait[0]))
        backlog->wants_pass = true;
}

void backlog_wake(struct backlog *backlog, int wait)
{
    if (wait & WAIT_FOR_SETUP)
        changes_note_all(&backlog->cluster->changes);
    wake_shapes(backlog, wait);
}

void backlog_wake_for_host(struct backlog *backlog, const struct host *host)
{
    changes_note_setup(host);
    wake_shapes(backlog, WAIT_FOR_SETUP);
}

void backlog_note_news(struct backlog *backlog, const struct host *host, int wait)
{
    if (wait & WAIT_FOR_SETUP)
        changes_note_setup(host);
    backlog->news |= wait;
}

int64_t backlog_follow_news(struct backlog *backlog, int64_t monotonic_now, bool is_urgent)
{
    if (!backlog->news)
        return INT64_MAX;
    bool pass_begins = backlog->wants_pass && !backlog->is_amid_pass;
    if (monotonic_now < backlog->news_due && !is_urgent && !pass_begins)
        return backlog->news_due - monotonic_now;
    wake_shapes(backlog, backlog->news);
    backlog->news = 0;
    backlog->news_due =
        monotonic_now + (int64_t)backlog->cluster->hosts.count / HOSTS_PER_MS_OF_NEWS;
    return INT64_MAX;
}
