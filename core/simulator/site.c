#include "simulator/site.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/paths.h"
#include "cli/config/files.h"
#include "libdrover/configure.h"

#define PLUGIN_ENDING ".so"
#define PLUGIN_PATH "DROVER_PLUGIN_PATH"

/* On one host the second parallel environment would only double the matcher's work. */
void site_make(struct site *site, int64_t slots)
{
    struct config *config = &site->config;
    struct drover_error impossible;
    *config = config_create(LOCAL_HOST, slots);
    config_remove(config, config_find(config, &pe_kind, "mpi"));
    config_set(config_find(config, &queue_kind, DEFAULT_QUEUE), "pe_list", NULL, "smp",
               &impossible);
}

int site_read(struct site *site, const char *path, const char *root, struct drover_error *err)
{
    struct drover_error no_cluster;
    char *host = cluster_master_name(root, &no_cluster);
    int status = config_files_read(path, text_or(host, LOCAL_HOST), &site->config, NULL, err);
    free(host);
    return status;
}

int site_ask_config(struct site *site, struct drover_client *client, struct drover_error *err)
{
    return client_get_config(client, &site->config, err);
}

int site_ask_hosts(struct site *site, struct drover_client *client, struct drover_error *err)
{
    return client_call(client, MESSAGE_LIST_HOSTS, &(struct request){ 0 }, MESSAGE_HOST_ROW,
                       &site->hosts, err);
}

const struct policy_preset *preset_find(const char *name, struct drover_error *err)
{
    for (const struct policy_preset *preset = policy_presets; preset->name; preset++)
        if (strcasecmp(preset->name, name) == 0)
            return preset;
    struct buffer names = { 0 };
    for (const struct policy_preset *preset = policy_presets; preset->name; preset++)
        buffer_printf(&names, "%s%s", names.size ? ", " : "", preset->name);
    error_set(err, DROVER_ERROR_INVALID, "\"%s\" is none of %s; add any other policy with --with",
              name, buffer_text(&names));
    buffer_clear(&names);
    return NULL;
}

static void list_other_policies(const struct config_object *scheduler, struct texts *others)
{
    struct texts of_presets = { 0 };
    for (const struct policy_preset *preset = policy_presets; preset->name; preset++)
        value_items(preset->policies, &of_presets);
    struct texts in_force = { 0 };
    config_get_names(scheduler, "policies", &in_force);
    ARRAY_EACH(name, &in_force)
        if (!texts_contain(&of_presets, *name))
            texts_add(others, *name);
    texts_clear(&in_force);
    texts_clear(&of_presets);
}

int site_use_preset(struct site *site, const struct policy_preset *preset, bool alone,
                    struct drover_error *err)
{
    struct config_object *scheduler = config_single(&site->config, &scheduler_kind);
    struct texts names = { 0 };
    if (!alone)
        list_other_policies(scheduler, &names);
    value_items(preset->policies, &names);
    char *list = texts_join(&names, " ");
    int status = config_set(scheduler, "policies", NULL, list, err);
    free(list);
    texts_clear(&names);
    return status < 0 ? -1 : config_set(scheduler, preset->attribute, NULL, preset->value, err);
}

static int add_plugin(struct config_object *scheduler, const char *name, struct drover_error *err)
{
    struct texts names = { 0 };
    config_get_names(scheduler, "policies", &names);
    if (!texts_contain(&names, name))
        texts_add(&names, name);
    char *list = texts_join(&names, " ");
    int status = config_set(scheduler, "policies", NULL, list, err);
    free(list);
    texts_clear(&names);
    return status;
}

static int add_plugin_file(struct config_object *scheduler, const char *path,
                           struct drover_error *err)
{
    const char *file = basename(path);
    int directory_length = MAX((int)(file - path) - 1, 1);
    char *searched = xformat("%.*s:%s", directory_length, path, text_or(getenv(PLUGIN_PATH), ""));
    setenv(PLUGIN_PATH, searched, true);
    free(searched);
    char *name = xmemdup(file, strlen(file) - strlen(PLUGIN_ENDING));
    int status = add_plugin(scheduler, name, err);
    free(name);
    return status;
}

static int use_formulas(struct config_object *scheduler, const char *path, const char *language,
                        struct drover_error *err)
{
    char *script = xformat("%s:%s", language, path);
    int status = config_set(scheduler, "policy_script", NULL, script, err);
    free(script);
    return status;
}

int site_add_policy(struct site *site, const char *policy, struct drover_error *err)
{
    struct config_object *scheduler = config_single(&site->config, &scheduler_kind);
    const char *ending = strrchr(basename(policy), '.');
    if (!ending)
        return add_plugin(scheduler, policy, err);
    if (access(policy, R_OK) < 0)
        return FAIL(err, "cannot read %s: %m", policy);
    char *path = path_absolute(policy);
    int status = text_equal(ending, PLUGIN_ENDING) ? add_plugin_file(scheduler, path, err)
                                                   : use_formulas(scheduler, path, ending + 1, err);
    free(path);
    return status;
}

void site_clear(struct site *site)
{
    record_clear(&config_schema, &site->config);
    records_clear(&host_row_schema, &site->hosts);
}
