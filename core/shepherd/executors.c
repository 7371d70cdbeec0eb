#include "shepherd/executors.h"

#include "model/config_value.h"
#include "model/containment.h"
#include "shepherd/processes.h"

/* In the order of their bits. */
static const char *const ability_names[] = { "memory limits",  "swap limits",
                                             "process limits", "CPU weights",
                                             "cpusets",        "device rules",
                                             "freezing",       "soft limits on memory" };

const struct drover_executor_services executor_services = {
    .size = sizeof executor_services,
    .core = &core_services,
    .each_process = processes_each,
};

char *executors_describe(uint32_t abilities)
{
    struct texts names = { 0 };
    for (size_t i = 0; i < LENGTH_OF(ability_names); i++)
        if (abilities & 1U << i)
            texts_add(&names, ability_names[i]);
    char *text = texts_join(&names, ", ");
    texts_clear(&names);
    return text;
}

/* Adds to `reasons` why it is unusable, or what it says of its shortcomings. */
static void try_executor(const char *name, const struct drover_host_info *host,
                         struct executor_choice *choice, struct texts *reasons)
{
    struct drover_error err = { 0 };
    struct plugin *plugin = plugin_load(name, DROVER_KIND_EXECUTOR, &err);
    if (plugin && plugin->ops.executor.carry) {
        error_set(&err, DROVER_ERROR_INVALID, "it reaches nodes; make it their remote_executor");
        plugin_unload(plugin);
        plugin = NULL;
    }
    uint32_t abilities = 0;
    if (plugin)
        err = (struct drover_error){ 0 }; /* even a usable executor may leave a remark there */
    if (plugin && (!plugin->ops.executor.open ||
                   plugin->ops.executor.open(&executor_services, host, &abilities, &err) == 0)) {
        *choice = (struct executor_choice){ .plugin = plugin, .abilities = abilities };
        if (*err.message)
            texts_add(reasons, err.message);
    } else {
        texts_adopt(reasons, xformat("the executor %s is unusable: %s", name, err.message));
        plugin_unload(plugin);
    }
}

static char *describe_shortfall(uint32_t abilities, const char *why)
{
    char *missing = executors_describe(~abilities);
    char *text = *missing ? xformat("cannot enforce %s%s%s", missing, *why ? ": " : "", why) : NULL;
    free(missing);
    return text;
}

int executors_choose(const struct executor_wish *wish, struct executor_choice *choice,
                     struct drover_error *err)
{
    struct cgroups_params params;
    cgroups_params_parse(wish->params, &params, err); /* the master has checked them */
    struct drover_host_info host = { .size = sizeof host,
                                     .root = wish->root,
                                     .host = wish->host,
                                     .cgroup_path = params.cgroup_path,
                                     .may_mount = params.mount };
    struct texts names = { 0 };
    struct texts reasons = { 0 };
    value_items(wish->names, &names);
    for (size_t i = 0; !choice->plugin && i < names.count; i++)
        try_executor(names.items[i], &host, choice, &reasons);

    char *why = texts_join(&reasons, "; ");
    if (choice->plugin)
        choice->unenforced = describe_shortfall(choice->abilities, why);
    else
        error_set(err, DROVER_ERROR_FAILED, "%s", why);
    free(why);
    texts_clear(&reasons);
    texts_clear(&names);
    cgroups_params_clear(&params);
    return choice->plugin ? 0 : -1;
}

void executors_release(struct executor_choice *choice)
{
    if (choice->plugin && choice->plugin->ops.executor.close)
        choice->plugin->ops.executor.close();
    plugin_unload(choice->plugin);
    free(choice->unenforced);
    *choice = (struct executor_choice){ 0 };
}
