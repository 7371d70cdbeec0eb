#include "loader/policies.h"

#include "loader/loader.h"
#include "sched/pass.h"

struct loaded_policy {
    struct plugin *plugin;
    void *self;
};

static int64_t job_id(const struct drover_job *job)
{
    return job->id;
}

static const char *job_owner(const struct drover_job *job)
{
    return job->bucket->owner;
}

static int job_priority(const struct drover_job *job)
{
    return job->bucket->priority;
}

static int64_t job_submit_time(const struct drover_job *job)
{
    return job->submit_time;
}

static int64_t job_slots(const struct drover_job *job)
{
    return request_slots(&job->bucket->shape->need.request);
}

static int64_t job_run_time(const struct drover_job *job)
{
    return job->run_time;
}

static bool job_wants_reservation(const struct drover_job *job)
{
    return job->bucket->shape->need.request.reserve;
}

static const char *host_name(const struct drover_host *host)
{
    return host->name;
}

static const struct drover_policy_services services = {
    .size = sizeof services,
    .core = &core_services,
    .job_id = job_id,
    .job_owner = job_owner,
    .job_priority = job_priority,
    .job_submit_time = job_submit_time,
    .job_slots = job_slots,
    .job_run_time = job_run_time,
    .job_wants_reservation = job_wants_reservation,
    .host_name = host_name,
    .host_number = host_load_number,
    .next = pass_next,
    .start = pass_try_start,
};

static int load_one(struct policy_set *set, const char *name, struct drover_error *err)
{
    struct plugin *plugin = plugin_load(name, DROVER_KIND_POLICY, err);
    if (!plugin)
        return -1;
    struct policy policy = { .ops = &plugin->ops.policy };
    if (policy.ops->create(&services, &policy.self, err) < 0) {
        plugin_unload(plugin);
        return FAIL_IN(err, "policy %s", name);
    }
    *ARRAY_PUSH(&set->loaded) = (struct loaded_policy){ plugin, policy.self };
    if (policy.ops->key || policy.ops->score)
        set->roles.order = policy;
    if (policy.ops->plan)
        set->roles.plan = policy;
    if (policy.ops->place)
        set->roles.place = policy;
    return 0;
}

int policy_set_load(struct policy_set *set, const struct texts *names, struct drover_error *err)
{
    int status = 0;
    for (size_t i = 0; i < names->count && status == 0; i++)
        status = load_one(set, names->items[i], err);
    if (status == 0 && !set->roles.plan.ops)
        status = FAIL(err, "none of the policies has a plan operation, so no job would start");
    if (status < 0)
        policy_set_unload(set);
    return status;
}

void policy_set_unload(struct policy_set *set)
{
    ARRAY_EACH(policy, &set->loaded) {
        if (policy->plugin->ops.policy.destroy)
            policy->plugin->ops.policy.destroy(policy->self);
        plugin_unload(policy->plugin);
    }
    ARRAY_CLEAR(&set->loaded);
    set->roles = (struct policies){ 0 };
}
