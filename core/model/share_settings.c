/* The scheduler's settings that say how usage is counted. */
#include <string.h>

#include "base/units.h"
#include "model/shares.h"

static double *find_weight(struct usage_weights *weights, const char *name)
{
    if (strcasecmp(name, "wallclock") == 0)
        return &weights->wallclock;
    if (strcasecmp(name, "cpu") == 0)
        return &weights->cpu;
    if (strcasecmp(name, "mem") == 0)
        return &weights->mem;
    return strcasecmp(name, "io") == 0 ? &weights->io : NULL;
}

static int read_weight(struct usage_weights *weights, const struct setting *pair,
                       struct drover_error *err)
{
    double *weight = find_weight(weights, pair->name);
    if (!weight)
        return INVALID(err, "\"%s\" is not one of: wallclock cpu mem io", pair->name);
    if (parse_real(text_or(pair->value, ""), weight, err) < 0)
        return FAIL_IN(err, "%s", pair->name);
    return *weight < 0 ? INVALID(err, "the weight of %s must be 0 or more", pair->name) : 0;
}

int usage_weights_parse(const char *list, struct usage_weights *weights, struct drover_error *err)
{
    *weights = (struct usage_weights){ 0 };
    struct settings pairs = { 0 };
    value_pairs(list, &pairs);
    int status = 0;
    for (size_t i = 0; status == 0 && i < pairs.count; i++)
        status = read_weight(weights, &pairs.items[i], err);
    settings_clear(&pairs);
    return status;
}

int check_usage_weights(const char *value, struct drover_error *err)
{
    struct usage_weights weights;
    return usage_weights_parse(value, &weights, err);
}

int check_compensation_factor(const char *value, struct drover_error *err)
{
    double factor;
    if (parse_real(value, &factor, err) < 0)
        return -1;
    return factor == 0 || factor >= 1 ? 0 : INVALID(err, "it must be 1 or more, or 0 for no limit");
}

bool scope_is_cluster(const struct share_scope *scope)
{
    return text_equal(scope->name, CONFIG_GLOBAL);
}

bool scope_is_partition(const struct share_scope *scope)
{
    return *scope->name == '@';
}

bool scope_holds(const struct share_scope *scope, const char *queue, const char *host)
{
    if (scope_is_partition(scope))
        return map_get_text(&scope->hosts.seen, host) != NULL;
    return scope_is_cluster(scope) || text_equal(scope->name, queue);
}

static int add_scope(struct scopes *scopes, const struct config *config, const char *name,
                     struct drover_error *err)
{
    if (scopes->count == SHARE_MAX_SCOPES)
        return INVALID(err, "there can be %d at most", SHARE_MAX_SCOPES);
    if (scopes->count && scope_is_cluster(&scopes->items[scopes->count - 1]))
        return INVALID(err, "\"global\" takes every job that is left, so put it after \"%s\"",
                       name);
    struct share_scope *scope = ARRAY_PUSH(scopes);
    scope->name = xstrdup(name);
    if (scope_is_partition(scope))
        return host_set_add(&scope->hosts, config, name, err);
    return scope_is_cluster(scope) || config_require(config, &queue_kind, name, err) ? 0 : -1;
}

int scopes_read(struct scopes *scopes, const struct config *config, struct drover_error *err)
{
    struct texts names = { 0 };
    config_get_names(config_single(config, &scheduler_kind), "fairshare_scopes", &names);
    int status = 0;
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = add_scope(scopes, config, names.items[i], err);
    texts_clear(&names);
    return status;
}

void scopes_clear(struct scopes *scopes)
{
    ARRAY_EACH(scope, scopes) {
        free(scope->name);
        host_set_clear(&scope->hosts);
    }
    ARRAY_CLEAR(scopes);
}
