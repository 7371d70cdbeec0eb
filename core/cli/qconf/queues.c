/* What needs a queue's hosts and overrides: -sq, -sds, -sobjl, -cq and -cloneq. */
#include <string.h>

#include "cli/control.h"
#include "cli/json.h"
#include "cli/qconf/change.h"
#include "cli/qconf/listing.h"
#include "libdrover/configure.h"
#include "model/host_groups.h"
#include "model/pattern.h"

/* Gets the queue as it is on one host: an object of the same name, with no overrides. */
typedef void instance_visit(void *context, const struct config_object *instance, const char *host);

static void visit_instance(const struct config_object *queue, const char *host,
                           const struct host_overrides *overrides, instance_visit *visit,
                           void *context)
{
    struct config_object instance = { .kind = queue->kind, .name = queue->name };
    struct drover_error checked;
    ARRAY_EACH(setting, &queue->attributes)
        if (!config_key_hosts(setting->name))
            config_set(&instance, setting->name, NULL, setting->value, &checked);
    for (size_t i = 0; overrides && i < overrides->count; i++)
        config_set(&instance, config_key_attribute(queue, overrides->items[i]->name)->name, NULL,
                   overrides->items[i]->value, &checked);
    visit(context, &instance, host);
    settings_clear(&instance.attributes);
}

/* The hosts that a pattern for hosts, or for @groups, stands for. */
static void find_hosts(const struct config *config, const char *pattern, struct host_set *set)
{
    bool is_group = *pattern == '@';
    struct config_objects objects = config_all(config, is_group ? &host_group_kind : &host_kind);
    struct drover_error is_global;
    ARRAY_EACH(object, &objects)
        if (pattern_matches(pattern, object->name, is_group ? MATCH_CASE : IGNORE_CASE))
            host_set_add(set, config, object->name, &is_global);
}

static void visit_instances(const struct config *config, const struct config_object *queue,
                            const char *host_pattern, instance_visit *visit, void *context)
{
    struct host_set wanted = { 0 };
    struct host_set own = { 0 };
    struct map by_host = { 0 };
    struct drover_error checked;
    const char *key;
    find_hosts(config, host_pattern, &wanted);
    host_set_add(&own, config, config_get(queue, "hostlist"), &checked);
    overrides_resolve(&by_host, config, queue, &key, &checked);
    ARRAY_EACH(host, &own.hosts) {
        const char *name = (*host)->name;
        if (map_get_text(&wanted.seen, name))
            visit_instance(queue, name, map_get_text(&by_host, name), visit, context);
    }
    overrides_clear(&by_host);
    host_set_clear(&own);
    host_set_clear(&wanted);
}

struct showing {
    struct printer printer;
    size_t count;
};

/* `host` is NULL for the queue as a whole. */
static void show(void *context, const struct config_object *queue, const char *host)
{
    struct showing *showing = context;
    struct settings listing = listing_create(queue, showing->printer.json);
    if (host) {
        settings_remove(&listing, "hostlist");
        listing_insert(&listing, queue_kind.name_key, host_kind.name_key, host);
    }
    printer_add(&showing->printer, queue, &listing);
    showing->count++;
    settings_clear(&listing);
}

static int show_matching(struct showing *showing, const struct config *config, const char *phrase,
                         struct drover_error *err)
{
    const char *at = strchr(phrase, '@');
    char *pattern = xmemdup(phrase, strcspn(phrase, "@"));
    size_t shown = showing->count;
    struct config_objects queues = config_all(config, &queue_kind);
    ARRAY_EACH(queue, &queues) {
        if (*pattern && !pattern_matches(pattern, queue->name, MATCH_CASE))
            continue;
        if (at)
            visit_instances(config, queue, at + 1, show, showing);
        else
            show(showing, queue, NULL);
    }
    free(pattern);
    if (showing->count == shown)
        return NOT_FOUND(err, "No cluster queue or queue instance matches the phrase \"%s\"",
                         phrase);
    return 0;
}

static bool names_one_at_most(const struct texts *phrases)
{
    if (phrases->count != 1)
        return false;
    const char *first = phrases->items[0];
    return pattern_is_plain(first) && *first != '@' && !strstr(first, "@@");
}

static int show_all(const struct command *command, const struct config *config,
                    struct drover_error *err)
{
    struct texts phrases = { 0 };
    int status = command_names(command, 0, &phrases, err);
    struct showing showing = { .printer = { command->json, !names_one_at_most(&phrases) } };
    for (size_t i = 0; i < phrases.count; i++) {
        if (show_matching(&showing, config, phrases.items[i], err) == 0)
            continue;
        status = complain(err, -1);
        *err->message = '\0';
    }
    printer_end(&showing.printer);
    texts_clear(&phrases);
    return status;
}

int qconf_show_queues(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    int status = 0;
    if (command->words.count) {
        status = show_all(command, &config, err);
    } else {
        struct config_object template = { xstrdup(queue_kind.name),
                                          .name = xstrdup(TEMPLATE_NAME) };
        show(&(struct showing){ .printer.json = command->json }, &template, NULL);
        record_clear(&config_object_schema, &template);
    }
    record_clear(&config_schema, &config);
    return status;
}

/* -sobjl. */
struct search {
    const char *attribute; /* patterns, both */
    const char *value;
    struct texts found;
};

static bool value_matches(const struct search *search, const struct attribute *attribute,
                          const char *value)
{
    if (!pattern_matches(search->attribute, attribute->name, IGNORE_CASE))
        return false;
    struct texts candidates = { 0 };
    texts_add(&candidates, value);
    if (attribute_is_list(attribute))
        value_items(value, &candidates);
    bool found = false;
    ARRAY_EACH(candidate, &candidates)
        found = found || text_equal(search->value, *candidate) ||
                pattern_matches(search->value, *candidate, MATCH_CASE);
    texts_clear(&candidates);
    return found;
}

static void search_object(void *context, const struct config_object *object, const char *host)
{
    struct search *search = context;
    const struct object_kind *kind = config_kind_of(object);
    bool found = false;
    for (size_t i = 0; !found && i < kind->attribute_count; i++)
        found = value_matches(search, &kind->attributes[i],
                              config_get(object, kind->attributes[i].name));
    if (found)
        texts_adopt(&search->found,
                    host ? xformat("%s@%s", object->name, host) : xstrdup(object->name));
}

static void search_domains(struct search *search, const struct config_object *queue)
{
    ARRAY_EACH(setting, &queue->attributes) {
        const char *hosts = config_key_hosts(setting->name);
        if (!hosts || *hosts != '@' ||
            !value_matches(search, config_key_attribute(queue, setting->name), setting->value))
            continue;
        char *name = xformat("%s@%s", queue->name, hosts);
        if (!texts_contain(&search->found, name))
            texts_add(&search->found, name);
        free(name);
    }
}

static int search_kind(struct search *search, const struct config *config, const char *kind_name,
                       struct drover_error *err)
{
    bool in_instances = text_equal(kind_name, "queue_instance");
    bool in_domains = text_equal(kind_name, "queue_domain");
    const struct object_kind *kind =
        in_instances || in_domains ? &queue_kind : subject_find_kind(kind_name, err);
    if (!kind || pattern_check(search->attribute, err) < 0 ||
        (pattern_is_plain(search->attribute) && !kind_find_attribute(kind, search->attribute, err)))
        return -1;
    struct config_objects objects = config_all(config, kind);
    ARRAY_EACH(object, &objects) {
        if (in_instances)
            visit_instances(config, object, "*", search_object, search);
        else if (in_domains)
            search_domains(search, object);
        else
            search_object(search, object, NULL);
    }
    return 0;
}

int qconf_list_matching(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    char **words = command->words.items;
    struct search search = { .attribute = words[1], .value = words[2] };
    int status = search_kind(&search, &config, words[0], err);
    if (status == 0)
        print_names(&search.found, command->json);
    texts_clear(&search.found);
    record_clear(&config_schema, &config);
    return status;
}

static int clone_queue(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct texts *names = context;
    const struct config_object *old =
        config_require(&edit->before, &queue_kind, names->items[0], err);
    struct config_object *copy =
        old ? config_add(edit->config, &queue_kind, names->items[1], err) : NULL;
    if (!copy)
        return -1;
    ARRAY_EACH(setting, &old->attributes)
        record_copy(&setting_schema, ARRAY_PUSH(&copy->attributes), setting);
    edit->summary = xformat("add queue %s as a copy of %s", copy->name, old->name);
    edit_report(edit, VERB_ADD, copy->name, subject_of(&queue_kind)->list_name);
    return 0;
}

int qconf_clone_queue(const struct command *command, struct drover_error *err)
{
    return edit_run(command, clone_queue, &command->words, err);
}

static int require_instances(struct drover_client *client, char *phrase, struct drover_error *err)
{
    struct queue_rows rows = { 0 };
    struct request filter = { .hard_queues = { &phrase, 1 } };
    int status = client_call(client, MESSAGE_LIST_QUEUES, &filter, MESSAGE_QUEUE_ROW, &rows, err);
    if (status == 0 && rows.count == 0)
        status = NOT_FOUND(err, "no queue instance matches \"%s\"", phrase);
    records_clear(&queue_row_schema, &rows);
    return status;
}

int qconf_clean_queues(const struct command *command, struct drover_error *err)
{
    if (edit_check_manager(command, err) < 0)
        return -1;
    struct job_control control = { .action = ACTION_DELETE, .force = true };
    texts_add(&control.selection.users, "*");
    int status = command_names(command, 0, &control.queues, err);
    for (size_t i = 0; status == 0 && i < control.queues.count; i++)
        status = require_instances(command->client, control.queues.items[i], err);
    if (status == 0 && control_jobs(command->client, &control) != TROUBLE_NONE)
        status = FAIL(err, "not every job could be deleted");
    record_clear(&job_control_schema, &control);
    return status;
}

static bool is_within(const struct config *config, const char *hosts, const struct host_set *own)
{
    struct host_set named = { 0 };
    struct drover_error checked;
    host_set_add(&named, config, hosts, &checked);
    bool is_inside = true;
    ARRAY_EACH(host, &named.hosts)
        is_inside = is_inside && map_get_text(&own->seen, (*host)->name);
    host_set_clear(&named);
    return is_inside;
}

static char *describe_detached(const struct config_object *queue, const char *key)
{
    const char *hosts = config_key_hosts(key);
    const char *attribute = config_key_attribute(queue, key)->name;
    if (*hosts != '@')
        return xformat("unused setting for attribute \"%s\" and host \"%s\" in queue \"%s\".",
                       attribute, hosts, queue->name);
    return xformat(
        "default value of \"%s\" is overwritten for hostgroup \"%s\" in queue \"%s\". Not all "
        "hosts of \"%s\" are contained in the hostlist specification of queue \"%s\".",
        attribute, hosts, queue->name, hosts, queue->name);
}

static void find_detached(const struct config *config, const struct config_object *queue,
                          struct texts *lines)
{
    struct host_set own = { 0 };
    struct drover_error checked;
    host_set_add(&own, config, config_get(queue, "hostlist"), &checked);
    ARRAY_EACH(setting, &queue->attributes) {
        const char *hosts = config_key_hosts(setting->name);
        if (hosts && !is_within(config, hosts, &own))
            texts_adopt(lines, describe_detached(queue, setting->name));
    }
    host_set_clear(&own);
}

int qconf_show_detached(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    struct texts lines = { 0 };
    struct config_objects queues = config_all(&config, &queue_kind);
    ARRAY_EACH(queue, &queues)
        find_detached(&config, queue, &lines);
    print_names(&lines, command->json);
    /* As in Grid Engine, to find any is to fail. */
    int status = lines.count && !command->json ? -1 : 0;
    texts_clear(&lines);
    record_clear(&config_schema, &config);
    return status;
}
