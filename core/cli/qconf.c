/* qconf: shows the configuration, and sets single attributes. */
#include <string.h>

#include "cli/flags.h"
#include "cli/json.h"
#include "libdrover/configure.h"

enum {
    FLAG_SQ,
    FLAG_SQL,
    FLAG_SP,
    FLAG_SPL,
    FLAG_SE,
    FLAG_SEL,
    FLAG_SCONF,
    FLAG_SC,
    FLAG_MATTR,
    FLAG_JSON
};
enum {
    MATTR_WORDS = 4
};

static const struct flag flags[] = {
    [FLAG_SQ] = { "-sq", "QUEUE", "show a queue" },
    [FLAG_SQL] = { "-sql", NULL, "list the queues" },
    [FLAG_SP] = { "-sp", "NAME", "show a parallel environment" },
    [FLAG_SPL] = { "-spl", NULL, "list the parallel environments" },
    [FLAG_SE] = { "-se", "HOST", "show an execution host" },
    [FLAG_SEL] = { "-sel", NULL, "list the execution hosts" },
    [FLAG_SCONF] = { "-sconf", "[global]", "show the cluster's settings" },
    [FLAG_SC] = { "-sc", NULL, "list the resources" },
    [FLAG_MATTR] = { "-mattr", "KIND ATTRIBUTE VALUE NAME",
                     "set an attribute of a queue, pe or global" },
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
};

static const struct object_kind *const kinds[] = {
    [FLAG_SQ] = &queue_kind,     [FLAG_SQL] = &queue_kind, [FLAG_SP] = &pe_kind,
    [FLAG_SPL] = &pe_kind,       [FLAG_SE] = &host_kind,   [FLAG_SEL] = &host_kind,
    [FLAG_SCONF] = &global_kind,
};

struct wish {
    bool given;
    int flag;
    struct texts words;
    bool json;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct wish *wish = context;
    if (which == FLAG_JSON) {
        wish->json = true;
        return 0;
    }
    if (which == FLAG_OPERAND && (!wish->given || wish->flag != FLAG_MATTR))
        return flags_refuse_operand(argument, err);
    if (which != FLAG_OPERAND && wish->given)
        return INVALID(err, "qconf does one thing at a time");
    if (which != FLAG_OPERAND)
        wish->flag = which;
    wish->given = true;
    if (argument)
        texts_add(&wish->words, argument);
    return 0;
}

static void list_objects(const struct config *config, const struct object_kind *kind, bool json)
{
    struct texts names = { 0 };
    struct config_objects objects = config_all(config, kind);
    ARRAY_EACH(object, &objects)
        if (!config_is_built_in(object))
            texts_add(&names, object->name);
    print_names(&names, json);
    texts_clear(&names);
}

static void show_object(const struct config_object *object, const struct object_kind *kind,
                        bool json)
{
    struct settings lines = { 0 };
    if (kind != &global_kind)
        settings_put(&lines, kind->name_key, object->name);
    for (size_t i = 0; i < kind->attribute_count; i++)
        settings_put(&lines, kind->attributes[i].name,
                     config_get(object, kind->attributes[i].name));
    if (json)
        json_print_line(json_from_settings(&lines));
    else if (kind == &global_kind)
        say("#global:");
    for (size_t i = 0; !json && i < lines.count; i++)
        say("%-21s %s", lines.items[i].name, lines.items[i].value);
    settings_clear(&lines);
}

static int show(struct drover_client *client, const struct wish *wish, struct drover_error *err)
{
    struct config config;
    if (client_ask(client, MESSAGE_GET_CONFIG, NULL, MESSAGE_CONFIG, &config, err) < 0)
        return -1;
    const struct object_kind *kind = kinds[wish->flag];
    const char *name = wish->words.count ? wish->words.items[0] : CONFIG_GLOBAL;
    const struct config_object *object = config_find(&config, kind, name);
    int status = 0;
    if (!flags[wish->flag].argument)
        list_objects(&config, kind, wish->json);
    else if (object)
        show_object(object, kind, wish->json);
    else
        status = NOT_FOUND(err, "%s \"%s\" does not exist", kind->name, name);
    record_clear(&config_schema, &config);
    return status;
}

static int compare_resources(const void *a, const void *b)
{
    return strcmp(((const struct resource *)a)->name, ((const struct resource *)b)->name);
}

static const char *default_of(const struct resource *resource)
{
    if (resource_is_textual(resource))
        return CONFIG_NONE;
    if (resource->type == RESOURCE_TIME)
        return "0:0:0";
    return resource->consumption ? "1" : "0";
}

static void list_resources(bool json)
{
    ARRAY_OF(struct resource) sorted = { 0 };
    ARRAY_EACH(resource, &builtin_resources)
        *ARRAY_PUSH(&sorted) = *resource;
    ARRAY_SORT(&sorted, compare_resources);
    struct json_list list = { 0 };
    if (!json) {
        say("#name               shortcut   type      relop requestable consumable default  "
            "urgency ");
        say("#-------------------------------------------------------------------------------------"
            "-");
    }
    ARRAY_EACH(r, &sorted) {
        if (json)
            json_list_add(&list, json_pack("{ss ss ss ss sb sb}", "name", r->name, "shortcut",
                                           r->shortcut, "type", resource_type_words[r->type],
                                           "relop", relation_words[r->relation], "requestable",
                                           r->requestable, "consumable", r->consumption));
        else
            say("%-19s %-10s %-9s %-5s %-11s %-10s %-8s 0", r->name, r->shortcut,
                resource_type_words[r->type], relation_words[r->relation],
                r->requestable ? "YES" : "NO", r->consumption ? "YES" : "NO", default_of(r));
    }
    if (json)
        json_list_end(&list);
    ARRAY_CLEAR(&sorted);
}

static int edit(struct config_change *change, void *context, struct drover_error *err)
{
    char **words = context;
    const struct object_kind *kind = config_find_kind(words[0]);
    if (!kind)
        return INVALID(err, "unknown kind of object \"%s\"", words[0]);
    struct config_object *object = config_require(&change->config, kind, words[3], err);
    return object ? config_set(object, words[1], NULL, words[2], err) : -1;
}

static int set_attribute(struct drover_client *client, const struct texts *words,
                         struct drover_error *err)
{
    if (words->count != MATTR_WORDS)
        return INVALID(err, "-mattr must be followed by %s", flags[FLAG_MATTR].argument);
    if (client_edit_config(client, SOURCE_QCONF, edit, words->items, err) < 0)
        return -1;
    say_on_stderr("modified \"%s\" of %s \"%s\"", words->items[1], words->items[0],
                  words->items[3]);
    return 0;
}

static int fulfil(struct drover_client *client, const struct wish *wish, struct drover_error *err)
{
    if (!wish->given)
        return INVALID(err, "nothing to do; --help lists the options");
    if (wish->flag == FLAG_MATTR)
        return set_attribute(client, &wish->words, err);
    if (wish->flag != FLAG_SC)
        return show(client, wish, err);
    list_resources(wish->json);
    return 0;
}

int qconf_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "qconf OPTION [--json]",
                                          "Shows or changes the cluster's configuration.\n",
                                          FLAGS(flags), .take = take };
    struct wish wish = { 0 };
    struct drover_error err;
    int status = flags_parse(&syntax, words, &wish);
    if (status == FLAGS_PROCEED)
        status = fulfil(client, &wish, &err) < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
    texts_clear(&wish.words);
    return status;
}
