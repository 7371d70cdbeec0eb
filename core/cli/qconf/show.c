/* Showing and listing objects of any kind. */
#include <string.h>

#include "cli/qconf/listing.h"
#include "cli/qconf/qconf.h"
#include "cli/queues.h"
#include "libdrover/configure.h"
#include "model/complexes.h"
#include "model/host_groups.h"

enum {
    TREE_INDENT = 3
};

/* Scripts take memory here to be in megabytes, as Grid Engine gives it. */
static void put_load(struct settings *values, const struct resources *resources,
                     const struct offer_row *offer)
{
    const struct resource *resource = resources_find_exact(resources, offer->name);
    if (resource && resource->type == RESOURCE_MEMORY)
        settings_put(values, offer->name, label_format("%fM", offer->number / MIB).text);
    else
        settings_put(values, offer->name, offer->text);
}

static void add_load(struct settings *listing, const struct config *config,
                     const struct host_rows *rows, const struct config_object *host)
{
    struct resources resources = resources_create(config);
    const char *source = config_is_built_in(host) ? "gl" : "hl";
    const char *processors = "0";
    struct settings values = { 0 };
    ARRAY_EACH(row, rows) {
        if (strcasecmp(row->name, host->name) != 0)
            continue;
        ARRAY_EACH(offer, &row->offers)
            if (text_equal(offer->source, source))
                put_load(&values, &resources, offer);
        const struct offer_row *count = offers_find(&row->offers, "num_proc");
        processors = count ? count->text : processors;
    }
    char *text = settings_format(&values);
    listing_insert(listing, "complex_values", LISTING_LOAD_VALUES, *text ? text : CONFIG_NONE);
    listing_insert(listing, LISTING_LOAD_VALUES, LISTING_PROCESSORS, processors);
    free(text);
    settings_clear(&values);
    resources_destroy(&resources);
}

static int show_named(const struct command *command, const struct config *config,
                      const struct host_rows *hosts, struct drover_error *err)
{
    struct texts names = { 0 };
    if (command->words.count == 0)
        texts_add(&names, CONFIG_GLOBAL);
    int status = command_names(command, 0, &names, err);
    struct printer printer = { .json = command->json, .is_list = names.count > 1 };
    ARRAY_EACH(name, &names) {
        const struct object_kind *kind = command_kind(command, *name);
        const struct config_object *object =
            config_require(config, kind, kind->is_single ? CONFIG_GLOBAL : *name, err);
        if (!object) {
            status = complain(err, -1);
            *err->message = '\0';
            continue;
        }
        struct settings listing = listing_create(object, command->json);
        if (kind == &host_kind)
            add_load(&listing, config, hosts, object);
        printer_add(&printer, object, &listing);
        settings_clear(&listing);
    }
    printer_end(&printer);
    texts_clear(&names);
    return status;
}

int qconf_show(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    struct host_rows hosts = { 0 };
    int status = 0;
    if (command->option->kind == &host_kind)
        status = client_call(command->client, MESSAGE_LIST_HOSTS, &(struct request){ 0 },
                             MESSAGE_HOST_ROW, &hosts, err);
    if (status == 0)
        status = show_named(command, &config, &hosts, err);
    records_clear(&host_row_schema, &hosts);
    record_clear(&config_schema, &config);
    return status;
}

int qconf_list(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    const struct object_kind *kind = command->option->kind;
    struct texts names = { 0 };
    struct config_objects objects = config_all(&config, kind);
    ARRAY_EACH(object, &objects)
        if (kind != &host_kind || !config_is_built_in(object))
            texts_add(&names, object->name);
    int status = command_print_names(command, &names, kind->noun, err);
    texts_clear(&names);
    record_clear(&config_schema, &config);
    return status;
}

/* A group that two others share is opened only once, or the tree could double at each level. */
static void find_members(const struct config *config, const char *name, struct map *opened,
                         struct texts *members)
{
    struct config_object *group = config_find(config, &host_group_kind, name);
    if (!group || map_get_text(opened, name))
        return;
    map_put_text(opened, group->name, group);
    config_get_names(group, "hostlist", members);
}

static void print_tree(const struct config *config, const char *name, struct map *opened, int depth)
{
    say("%*s%s", depth * TREE_INDENT, "", name);
    struct texts members = { 0 };
    find_members(config, name, opened, &members);
    ARRAY_EACH(member, &members)
        print_tree(config, *member, opened, depth + 1);
    texts_clear(&members);
}

static json_t *json_from_tree(const struct config *config, const char *name, struct map *opened)
{
    if (*name != '@')
        return json_from_text(name);
    struct texts members = { 0 };
    find_members(config, name, opened, &members);
    json_t *branches = json_array();
    ARRAY_EACH(member, &members)
        json_array_append_new(branches, json_from_tree(config, *member, opened));
    texts_clear(&members);
    return json_pack("{ss so}", "group_name", name, "hostlist", branches);
}

int qconf_show_group_tree(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    const char *name = command->words.items[0];
    int status = config_require(&config, &host_group_kind, name, err) ? 0 : -1;
    struct map opened = { 0 };
    if (status == 0 && command->json)
        json_print_line(json_from_tree(&config, name, &opened));
    else if (status == 0)
        print_tree(&config, name, &opened, 0);
    map_clear(&opened);
    record_clear(&config_schema, &config);
    return status;
}

int qconf_show_group_hosts(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    const char *name = command->words.items[0];
    struct host_set set = { 0 };
    int status = config_require(&config, &host_group_kind, name, err)
                     ? host_set_add(&set, &config, name, err)
                     : -1;
    struct texts names = { 0 };
    ARRAY_EACH(host, &set.hosts)
        texts_add(&names, (*host)->name);
    char *line = texts_join(&names, " ");
    if (status == 0 && command->json)
        print_names(&names, true);
    else if (status == 0 && names.count)
        say("%s", line);
    free(line);
    texts_clear(&names);
    host_set_clear(&set);
    record_clear(&config_schema, &config);
    return status;
}
