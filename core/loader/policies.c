#include "loader/policies.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/log.h"
#include "loader/loader.h"
#include "model/hook_name.h"
#include "model/offer.h"
#include "model/pattern.h"
#include "sched/job_scope.h"
#include "sched/pass.h"
#include "sched/share_tree.h"

static int64_t job_id(const struct drover_job *job)
{
    return job->id;
}

static const char *job_name(const struct drover_job *job)
{
    return job->name;
}

static const struct drover_account *job_account(const struct drover_job *job)
{
    return &job->bucket->claimant->account->shown;
}

static int job_priority(const struct drover_job *job)
{
    return job->bucket->claimant->priority;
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

/* The SDK's handles are the core's own structures under other names. */

static const struct instance *instance_of(const struct drover_place *place)
{
    return (const struct instance *)place;
}

static const struct cluster *cluster_of(const struct drover_config *config)
{
    return (const struct cluster *)config;
}

static const char *place_queue(const struct drover_place *place)
{
    return instance_of(place)->queue->name;
}

static const char *place_host(const struct drover_place *place)
{
    return instance_of(place)->host->name;
}

static const struct config_object *find_object(const struct drover_config *config, const char *kind,
                                               const char *name)
{
    const struct object_kind *known = config_find_kind(kind);
    return known ? config_find(&cluster_of(config)->config, known, text_or(name, CONFIG_GLOBAL))
                 : NULL;
}

static const char *setting(const struct drover_config *config, const char *kind, const char *name,
                           const char *attribute)
{
    const struct config_object *object = find_object(config, kind, name);
    return object ? config_get(object, attribute) : NULL;
}

static double setting_number(const struct drover_config *config, const char *kind, const char *name,
                             const char *attribute)
{
    const struct config_object *object = find_object(config, kind, name);
    return object ? config_get_number(object, attribute) : NAN;
}

static struct drover_formula *create_formula(const struct drover_config *config, const char *text,
                                             struct drover_error *err)
{
    return (struct drover_formula *)formula_create(&cluster_of(config)->resources, text, err);
}

static void destroy_formula(struct drover_formula *formula)
{
    formula_destroy((struct formula *)formula);
}

static double formula_value(const struct drover_formula *formula, const struct drover_place *place)
{
    struct vantage vantage = { .instance = instance_of(place), .view = VIEW_ADJUSTED };
    return formula_evaluate((const struct formula *)formula, vantage_source(&vantage));
}

static size_t account_count(const struct drover_ledger *ledger)
{
    return ledger->accounts.count;
}

static const struct drover_account *account_at(const struct drover_ledger *ledger, size_t index)
{
    return &ledger->accounts.items[index]->shown;
}

static void get_account_use(const struct drover_account *account, int64_t now,
                            struct drover_use *use)
{
    struct amounts used = account_use(CONTAINER_OF(account, struct account, shown), now);
    struct drover_use all = { use->size, used.slot_seconds, used.cpu_seconds,
                              used.memory_gb_seconds, used.io_gb };
    memcpy(use, &all, MIN(use->size, sizeof all));
}

static uint64_t ledger_version(const struct drover_ledger *ledger)
{
    return ledger->version;
}

static const char *object_name(const struct drover_config *config, const char *kind, size_t index)
{
    const struct object_kind *known = config_find_kind(kind);
    if (!known)
        return NULL;
    struct config_objects objects = config_all(&cluster_of(config)->config, known);
    return index < objects.count ? objects.items[index].name : NULL;
}

static int64_t job_share(const struct drover_job *job)
{
    return job->bucket->claimant->share;
}

static int64_t job_override_tickets(const struct drover_job *job)
{
    return job->bucket->claimant->override_tickets;
}

static int64_t job_deadline(const struct drover_job *job)
{
    return job->bucket->claimant->deadline;
}

static int64_t job_max_slots(const struct drover_job *job)
{
    const struct request *request = &job->bucket->shape->need.request;
    return request->pe ? request->max_slots : 1;
}

static const char *job_pe(const struct drover_config *config, const struct drover_job *job)
{
    const char *pattern = job->bucket->shape->need.request.pe;
    ARRAY_EACH(pe, &cluster_of(config)->pes)
        if (pattern && pattern_matches(pattern, pe->name, MATCH_CASE))
            return pe->name;
    return NULL;
}

static bool job_names_queue(const struct drover_job *job, const char *queue)
{
    ARRAY_EACH(name, &job->bucket->shape->need.hard_queues)
        if (!*name->queue || pattern_matches(name->queue, queue, MATCH_CASE))
            return true;
    return false;
}

static bool job_requests(const struct drover_config *config, const struct drover_job *job,
                         const char *resource, double *amount)
{
    ARRAY_EACH(item, &job->bucket->shape->need.hard) {
        if (text_equal(cluster_of(config)->resources.items[item->resource].name, resource)) {
            *amount = item->value.text ? NAN : item->value.number;
            return true;
        }
    }
    return false;
}

static const struct drover_policy_services services = {
    .size = sizeof services,
    .core = &core_services,
    .job_id = job_id,
    .job_name = job_name,
    .job_account = job_account,
    .job_priority = job_priority,
    .job_submit_time = job_submit_time,
    .job_slots = job_slots,
    .job_run_time = job_run_time,
    .job_wants_reservation = job_wants_reservation,
    .place_queue = place_queue,
    .place_host = place_host,
    .setting = setting,
    .setting_number = setting_number,
    .formula_create = create_formula,
    .formula_destroy = destroy_formula,
    .formula_value = formula_value,
    .account_count = account_count,
    .account_at = account_at,
    .account_use = get_account_use,
    .ledger_version = ledger_version,
    .tree_is_configured = tree_is_configured,
    .tree_create = tree_create,
    .tree_destroy = tree_destroy,
    .tree_update = tree_update,
    .tree_size = tree_size,
    .tree_node = tree_node,
    .tree_leaf = tree_leaf,
    .scope_name = scope_name,
    .job_scope = job_scope,
    .next = pass_next,
    .start = pass_try_start,
    .reserve = pass_reserve,
    .object_name = object_name,
    .job_share = job_share,
    .job_override_tickets = job_override_tickets,
    .job_deadline = job_deadline,
    .job_max_slots = job_max_slots,
    .job_pe = job_pe,
    .job_names_queue = job_names_queue,
    .job_requests = job_requests,
};

static int load_one(struct setup *setup, const char *name, struct drover_error *err)
{
    struct plugin *plugin = plugin_load(name, DROVER_KIND_POLICY, err);
    if (!plugin)
        return -1;
    struct policy policy = { .ops = &plugin->ops.policy };
    if (policy.ops->create(&services, (const struct drover_config *)setup->cluster, &policy.self,
                           err) < 0) {
        plugin_unload(plugin);
        return FAIL_IN(err, "policy %s", name);
    }
    *ARRAY_PUSH(&setup->plugins) = plugin;
    *ARRAY_PUSH(&setup->policies.all) = policy;
    if (policy.ops->plan)
        setup->policies.plan = policy;
    return 0;
}

/* The caller clears the result. */
static struct texts policy_names(const struct config_object *scheduler)
{
    struct texts names = { 0 };
    config_get_names(scheduler, "policies", &names);
    const char *script = config_get(scheduler, "policy_script");
    if (is_hook(script))
        texts_adopt(&names, xformat("%s_policy", hook_plugin(script).text));
    return names;
}

static int require_plan(const struct setup *setup, struct drover_error *err)
{
    if (!setup->policies.plan.ops)
        return FAIL(err, "none of the policies has a plan operation, so no job would start");
    return 0;
}

static int require_score(const struct setup *setup, struct drover_error *err)
{
    const char *rater = NULL;
    ARRAY_EACH(policy, &setup->policies.all) {
        if (policy->ops->score)
            return 0;
        if (policy->ops->rate)
            rater = policy->ops->head.name;
    }
    if (rater)
        return FAIL(err, "policy %s would have no effect; add priority, which weighs its ratings",
                    rater);
    return 0;
}

int setup_init(struct setup *setup, const struct config *config, struct drover_error *err)
{
    *setup = (struct setup){ .cluster = cluster_create(config) };
    struct texts names = policy_names(setup->cluster->scheduler);
    plugins_prepare(&names);
    int status = 0;
    for (size_t i = 0; i < names.count && status == 0; i++)
        status = load_one(setup, names.items[i], err);
    texts_clear(&names);
    return status < 0 || require_plan(setup, err) < 0 ? -1 : require_score(setup, err);
}

static bool can_plan(const char *name)
{
    struct drover_error ignored;
    struct plugin *plugin = plugin_load(name, DROVER_KIND_POLICY, &ignored);
    bool has_plan = plugin && plugin->ops.policy.plan;
    plugin_unload(plugin);
    return has_plan;
}

static void load_default_plan(struct setup *setup)
{
    struct config_object defaults = { .kind = setup->cluster->scheduler->kind,
                                      .name = setup->cluster->scheduler->name };
    struct texts names = policy_names(&defaults);
    struct drover_error ignored;
    ARRAY_EACH(name, &names)
        if (can_plan(*name) && load_one(setup, *name, &ignored) == 0)
            log_warning("policy %s plans meanwhile", *name);
    texts_clear(&names);
}

/* A master that starts loads those next, and so forks only once for both. */
static void prepare_with_observers(const struct cluster *cluster)
{
    struct texts names = policy_names(cluster->scheduler);
    config_get_names(cluster->global, "observers", &names);
    plugins_prepare(&names);
    texts_clear(&names);
}

int setup_restore(struct setup *setup, const struct config *config, struct drover_error *err)
{
    *setup = (struct setup){ .cluster = cluster_create(config) };
    struct texts names = policy_names(setup->cluster->scheduler);
    prepare_with_observers(setup->cluster);
    ARRAY_EACH(name, &names)
        if (load_one(setup, *name, err) < 0)
            plugin_leave_out(&setup->left_out, *name, DROVER_KIND_POLICY, err);
    texts_clear(&names);
    if (!setup->policies.plan.ops)
        load_default_plan(setup);
    if (!setup->policies.plan.ops && setup->left_out.count)
        return FAIL(err, "%s", setup->left_out.items->fault);
    return require_plan(setup, err);
}

void setup_clear(struct setup *setup)
{
    ARRAY_EACH(policy, &setup->policies.all)
        if (policy->ops->destroy)
            policy->ops->destroy(policy->self);
    ARRAY_EACH(plugin, &setup->plugins)
        plugin_unload(*plugin);
    ARRAY_CLEAR(&setup->policies.all);
    ARRAY_CLEAR(&setup->plugins);
    records_clear(&plugin_row_schema, &setup->left_out);
    cluster_destroy(setup->cluster);
    *setup = (struct setup){ 0 };
}
