/*
 * A job's priority: qsub -p, urgency, tickets and the dispatch_priority of its queue, each from 0
 * to 1 and with its weight.
 */
#include <stdlib.h>

#include <drover/policy.h>

#define PRIORITY_RANGE 2048.0

struct queue {
    const char *name;
    double priority;
};

struct weights {
    const struct drover_policy_services *core;
    double priority;
    double urgency;
    double ticket;
    double queue;
    double top_queue_priority;
    size_t queue_count;
    struct queue queues[]; /* by rising priority */
};

static int compare_queues(const void *a, const void *b)
{
    const struct queue *left = a;
    const struct queue *right = b;
    return (left->priority > right->priority) - (left->priority < right->priority);
}

static void read_queues(struct weights *weights, const struct drover_config *config)
{
    const struct drover_policy_services *core = weights->core;
    for (size_t i = 0; i < weights->queue_count; i++) {
        struct queue *queue = &weights->queues[i];
        queue->name = core->object_name(config, "queue", i);
        queue->priority = core->setting_number(config, "queue", queue->name, "dispatch_priority");
        if (queue->priority > weights->top_queue_priority)
            weights->top_queue_priority = queue->priority;
    }
    qsort(weights->queues, weights->queue_count, sizeof *weights->queues, compare_queues);
}

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    size_t queue_count = 0;
    while (core->object_name(config, "queue", queue_count))
        queue_count++;
    struct weights *weights = malloc(sizeof *weights + queue_count * sizeof *weights->queues);
    if (!weights)
        return core->core->fail(err, "out of memory");
    *weights = (struct weights){
        .core = core,
        .priority = core->setting_number(config, "scheduler", NULL, "weight_priority"),
        .urgency = core->setting_number(config, "scheduler", NULL, "weight_urgency"),
        .ticket = core->setting_number(config, "scheduler", NULL, "weight_ticket"),
        .queue = core->setting_number(config, "scheduler", NULL, "weight_queue"),
        .queue_count = queue_count,
    };
    read_queues(weights, config);
    *self = weights;
    return 0;
}

/* The lowest of the queues that it names counts, or -q "*" would put any job first. */
static double queue_rank(const struct weights *weights, const struct drover_job *job)
{
    if (weights->top_queue_priority == 0)
        return 0;
    for (size_t i = 0; i < weights->queue_count; i++)
        if (weights->core->job_names_queue(job, weights->queues[i].name))
            return weights->queues[i].priority / weights->top_queue_priority;
    return 0;
}

static double score(void *self, const struct drover_job *job, int64_t now,
                    const struct drover_rating *rating)
{
    (void)now;
    const struct weights *weights = self;
    double priority_rank = weights->core->job_priority(job) / PRIORITY_RANGE + 0.5;
    return weights->priority * priority_rank + weights->urgency * rating->urgency_rank +
           weights->ticket * rating->ticket_rank + weights->queue * queue_rank(weights, job);
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "priority"),
    .create = create,
    .destroy = free,
    .score = score,
};
