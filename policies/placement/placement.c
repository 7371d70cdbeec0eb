/*
 * Chooses among the places where a job fits, by the scheduler's queue_sort_method:
 *
 *   load     the lowest load_formula, and then the lowest seq_no
 *   seqno    the lowest seq_no, and then the lowest load_formula
 *   pack     the fewest free slots, which keeps whole hosts free for large jobs
 *   fastest  the highest cpu_speed, and then the lowest load_formula
 */
#include <stdlib.h>
#include <string.h>

#include <drover/policy.h>

enum {
    KEY_COUNT = 2
};

static const struct {
    const char *method;
    const char *keys[KEY_COUNT]; /* formulas; NULL for load_formula */
} methods[] = {
    { "load", { NULL, "seq_no" } },
    { "seqno", { "seq_no", NULL } },
    { "pack", { "slots", "seq_no" } },
    { "fastest", { "-cpu_speed", NULL } },
};

struct placement {
    const struct drover_policy_services *core;
    struct drover_formula *keys[KEY_COUNT];
};

static void destroy(void *self)
{
    struct placement *placement = self;
    for (size_t i = 0; i < KEY_COUNT; i++)
        placement->core->formula_destroy(placement->keys[i]);
    free(placement);
}

static int compile_keys(struct placement *placement, const struct drover_config *config,
                        struct drover_error *err)
{
    const struct drover_policy_services *core = placement->core;
    const char *method = core->setting(config, "scheduler", NULL, "queue_sort_method");
    const char *load = core->setting(config, "scheduler", NULL, "load_formula");
    if (strcmp(load, "NONE") == 0)
        load = "0";
    for (size_t i = 0; i < sizeof methods / sizeof methods[0]; i++) {
        if (strcmp(methods[i].method, method) != 0)
            continue;
        for (size_t key = 0; key < KEY_COUNT; key++) {
            const char *text = methods[i].keys[key];
            placement->keys[key] = core->formula_create(config, text ? text : load, err);
            if (!placement->keys[key])
                return -1;
        }
        return 0;
    }
    return core->core->fail(err, "it does not know queue_sort_method \"%s\"", method);
}

static int create(const struct drover_policy_services *services, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    struct placement *placement = calloc(1, sizeof *placement);
    if (!placement)
        return services->core->fail(err, "out of memory");
    placement->core = services;
    if (compile_keys(placement, config, err) < 0) {
        destroy(placement);
        return -1;
    }
    *self = placement;
    return 0;
}

static void place(void *self, const struct drover_job *job, const struct drover_place *where,
                  struct drover_rank *rank)
{
    (void)job;
    const struct placement *placement = self;
    rank->first = placement->core->formula_value(placement->keys[0], where);
    rank->second = placement->core->formula_value(placement->keys[1], where);
}

static bool places_all_alike(void *self)
{
    (void)self;
    return true;
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "placement"),
    .create = create,
    .destroy = destroy,
    .place = place,
    .places_all_alike = places_all_alike,
};
