#include "model/newcomer.h"
#include "base/units.h"

#include <inttypes.h>
#include <string.h>

static int set_membership(struct config_object *object, const char *attribute, const char *host,
                          bool is_member, struct drover_error *err)
{
    struct texts present = { 0 };
    struct texts wanted = { 0 };
    config_get_names(object, attribute, &present);
    ARRAY_EACH(name, &present)
        if (strcasecmp(*name, host) != 0)
            texts_add(&wanted, *name);
    bool was_member = wanted.count < present.count;
    if (is_member)
        texts_add(&wanted, host);
    char *value = value_join(config_key_attribute(object, attribute), &wanted);
    int status = was_member == is_member ? 0 : config_set(object, attribute, NULL, value, err);
    free(value);
    texts_clear(&wanted);
    texts_clear(&present);
    return status;
}

static int add_execution_host(struct config *config, const struct newcomer *newcomer,
                              struct drover_error *err)
{
    if (!config_add(config, &host_kind, newcomer->name, err))
        return -1;
    struct config_object *queue = config_find(config, &queue_kind, DEFAULT_QUEUE);
    if (!queue)
        return 0;
    if (set_membership(queue, "hostlist", newcomer->name, true, err) < 0)
        return -1;
    struct label slots = label_format("%" PRId64, newcomer->slots);
    if (text_equal(slots.text, config_get(queue, "slots")))
        return 0;
    return config_set(queue, "slots", newcomer->name, slots.text, err);
}

bool newcomer_is_configured(const struct cluster *cluster, const struct newcomer *newcomer)
{
    return (!newcomer->runs_jobs || cluster_search_host(cluster, newcomer->name)) &&
           host_list_has(&cluster->submit_hosts, newcomer->name) == newcomer->submits &&
           host_list_has(&cluster->admin_hosts, newcomer->name) == newcomer->administers;
}

int newcomer_add(struct config *config, const struct newcomer *newcomer, struct drover_error *err)
{
    if (newcomer->runs_jobs && !config_find(config, &host_kind, newcomer->name) &&
        add_execution_host(config, newcomer, err) < 0)
        return -1;
    struct config_object *roles = config_single(config, &roles_kind);
    if (set_membership(roles, "submit_hosts", newcomer->name, newcomer->submits, err) < 0)
        return -1;
    return set_membership(roles, "admin_hosts", newcomer->name, newcomer->administers, err);
}
