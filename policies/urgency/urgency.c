/* Grid Engine's urgency: what a job asks for, how long it has waited, and how near -dl is. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include <drover/policy.h>

#define MS_PER_SECOND 1000.0

struct resource {
    const char *name;
    double urgency;
};

struct urgency {
    const struct drover_policy_services *core;
    const struct drover_config *config;
    bool has_weight;
    double per_slot;
    double per_second;
    double deadline_weight;
    size_t resource_count;
    struct resource resources[]; /* those with an urgency, but for slots */
};

static void read_resources(struct urgency *urgency, size_t complex_count)
{
    const struct drover_policy_services *core = urgency->core;
    for (size_t i = 0; i < complex_count; i++) {
        const char *name = core->object_name(urgency->config, "complex", i);
        double value = core->setting_number(urgency->config, "complex", name, "urgency");
        if (strcmp(name, "slots") == 0)
            urgency->per_slot = value;
        else if (value != 0)
            urgency->resources[urgency->resource_count++] = (struct resource){ name, value };
    }
}

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    size_t count = 0;
    while (core->object_name(config, "complex", count))
        count++;
    struct urgency *urgency = malloc(sizeof *urgency + count * sizeof *urgency->resources);
    if (!urgency)
        return core->core->fail(err, "out of memory");
    *urgency = (struct urgency){
        .core = core,
        .config = config,
        .has_weight = core->setting_number(config, "scheduler", NULL, "weight_urgency") != 0,
        .per_second = core->setting_number(config, "scheduler", NULL, "weight_waiting_time"),
        .deadline_weight = core->setting_number(config, "scheduler", NULL, "weight_deadline"),
    };
    read_resources(urgency, count);
    *self = urgency;
    return 0;
}

/* A range counts as its parallel environment's urgency_slots say. */
static double slots_of(const struct urgency *urgency, const struct drover_job *job)
{
    const struct drover_policy_services *core = urgency->core;
    double fewest = (double)core->job_slots(job);
    double most = (double)core->job_max_slots(job);
    const char *pe = most > fewest ? core->job_pe(urgency->config, job) : NULL;
    if (!pe)
        return fewest;
    const char *rule = core->setting(urgency->config, "pe", pe, "urgency_slots");
    if (strcasecmp(rule, "min") == 0)
        return fewest;
    double offered = core->setting_number(urgency->config, "pe", pe, "slots");
    most = MAX(MIN(most, offered), fewest);
    if (strcasecmp(rule, "max") == 0)
        return most;
    return strcasecmp(rule, "avg") == 0 ? (fewest + most) / 2 : strtod(rule, NULL);
}

static double contribution(const struct urgency *urgency, const struct drover_job *job,
                           const struct resource *resource, double slots)
{
    double amount;
    if (!urgency->core->job_requests(urgency->config, job, resource->name, &amount))
        return 0;
    if (isnan(amount))
        return resource->urgency;
    double product = resource->urgency * amount * slots;
    /* A limit of INFINITY asks for nothing. */
    return isfinite(product) ? product : 0;
}

static void rate_deadline(const struct urgency *urgency, int64_t deadline, int64_t now,
                          struct drover_rating *rating)
{
    double seconds_left = (double)(deadline - now) / MS_PER_SECOND;
    rating->deadline_urgency += urgency->deadline_weight / MAX(seconds_left, 1);
    /* Waiting time needs no such mark: it raises all jobs alike, so none passes another. */
    if (seconds_left > 1 && urgency->has_weight && urgency->deadline_weight != 0)
        rating->drifts = true;
}

static void rate(void *self, const struct drover_job *job, int64_t now,
                 struct drover_rating *rating)
{
    const struct urgency *urgency = self;
    double slots = slots_of(urgency, job);
    rating->resource_urgency += urgency->per_slot * slots;
    for (size_t i = 0; i < urgency->resource_count; i++)
        rating->resource_urgency += contribution(urgency, job, &urgency->resources[i], slots);

    int64_t waited = now - urgency->core->job_submit_time(job);
    rating->waiting_urgency += urgency->per_second * (double)MAX(waited, 0) / MS_PER_SECOND;

    int64_t deadline = urgency->core->job_deadline(job);
    if (deadline)
        rate_deadline(urgency, deadline, now, rating);
}

static double request_urgency(void *self, const struct drover_job *job, const char *resource)
{
    const struct urgency *urgency = self;
    for (size_t i = 0; i < urgency->resource_count; i++)
        if (strcmp(urgency->resources[i].name, resource) == 0)
            return contribution(urgency, job, &urgency->resources[i], slots_of(urgency, job));
    return 0;
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "urgency"),
    .create = create,
    .destroy = free,
    .rate = rate,
    .request_urgency = request_urgency,
};
