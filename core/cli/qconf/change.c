#include "cli/qconf/change.h"
#include "cli/config/doubts.h"

#include <string.h>
#include <unistd.h>

#include "cli/qconf/text.h"
#include "libdrover/configure.h"

struct attempt {
    edit_function *function;
    const void *context;
    struct edit edit;
};

void edit_clear(struct edit *edit)
{
    record_clear(&config_schema, &edit->before);
    free(edit->summary);
    texts_clear(&edit->reports);
    texts_clear(&edit->remarks);
    texts_clear(&edit->non_changes);
    settings_clear(&edit->places);
    *edit = (struct edit){ 0 };
}

void edit_report(struct edit *edit, enum verb verb, const char *name, const char *list_name)
{
    static const char *const words[][2] = { [VERB_ADD] = { "added", "to" },
                                            [VERB_MODIFY] = { "modified", "in" },
                                            [VERB_REPLACE] = { "modified", "in" },
                                            [VERB_DELETE] = { "removed", "from" } };
    texts_adopt(&edit->reports,
                xformat("%s \"%s\" %s %s list", words[verb][0], name, words[verb][1], list_name));
}

static char *place_key(const struct config_object *object, const char *key)
{
    return xformat("%s %s %.*s", object->kind, object->name, (int)strcspn(key, "@"), key);
}

void edit_note_place(struct edit *edit, const struct config_object *object, const char *attribute,
                     const char *place)
{
    *ARRAY_PUSH(&edit->places) = (struct setting){ place_key(object, attribute), xstrdup(place) };
}

static const char *find_place(const struct edit *edit, const struct config_object *object,
                              const char *key)
{
    char *wanted = place_key(object, key);
    const char *place = settings_get(&edit->places, wanted);
    free(wanted);
    return place;
}

const char *edit_spell_hosts(const struct edit *edit, const char *hosts)
{
    const struct config_object *host = config_find(edit->config, &host_kind, hosts);
    return host ? host->name : hosts;
}

int edit_set(const struct edit *edit, struct config_object *object, const char *attribute,
             const char *hosts, const char *value, struct drover_error *err)
{
    if (hosts && value && overrides_are_in(value))
        return INVALID(err, "%s: the value for %s cannot have overrides of its own", attribute,
                       hosts);
    if (config_set(object, attribute, hosts ? edit_spell_hosts(edit, hosts) : NULL, value, err) < 0)
        return -1;
    if (config_kind_of(object) == &complex_kind && strchr(config_get(object, "default"), ' '))
        return INVALID(err, "default: it cannot hold a blank, because -sc lists it in a column");
    return 0;
}

void edit_unset(struct config_object *object, const struct attribute *attribute)
{
    for (size_t i = object->attributes.count; i-- > 0;) {
        struct setting *setting = &object->attributes.items[i];
        if (config_key_attribute(object, setting->name) != attribute)
            continue;
        record_clear(&setting_schema, setting);
        ARRAY_REMOVE(&object->attributes, setting);
    }
}

static int set_parts(const struct edit *edit, struct config_object *object,
                     const struct attribute *attribute, const struct settings *parts,
                     struct drover_error *err)
{
    ARRAY_EACH(part, parts) {
        size_t count = object->attributes.count;
        const char *hosts = *part->name ? part->name : NULL;
        if (edit_set(edit, object, attribute->name, hosts, part->value, err) < 0)
            return -1;
        if (hosts && object->attributes.count == count)
            return INVALID(err, "%s: \"%s\" is given twice", attribute->name, hosts);
    }
    return 0;
}

int edit_replace(const struct edit *edit, struct config_object *object,
                 const struct attribute *attribute, const char *value, struct drover_error *err)
{
    if (!config_kind_of(object)->has_overrides)
        return edit_set(edit, object, attribute->name, NULL, value, err);
    struct settings parts = { 0 };
    int status = overrides_split(value, &parts, err) < 0 ? FAIL_IN(err, "%s", attribute->name) : 0;
    if (status == 0 && !settings_find(&parts, ""))
        settings_put(&parts, "", config_get(object, attribute->name));
    if (status == 0) {
        edit_unset(object, attribute);
        status = set_parts(edit, object, attribute, &parts, err);
    }
    settings_clear(&parts);
    return status;
}

static bool is_unchanged(const struct edit *edit, const struct config_object *object)
{
    const struct config_object *old = counterpart(&edit->before, object);
    return old && config_object_same(old, object);
}

static void gather_hosts(const struct config_object *object, struct texts *names)
{
    if (config_kind_of(object) == &host_config_kind)
        texts_add(names, object->name);
    ARRAY_EACH(setting, &object->attributes) {
        const struct attribute *attribute = config_key_attribute(object, setting->name);
        if (config_key_hosts(setting->name))
            texts_add(names, config_key_hosts(setting->name));
        if (attribute && attribute->type == ATTRIBUTE_HOSTS)
            value_items(setting->value, names);
    }
}

/* Groups, and names that no host can have, are left for the check to complain of. */
void edit_add_named_hosts(struct edit *edit)
{
    struct texts names = { 0 };
    ARRAY_EACH(object, &edit->config->objects)
        if (!is_unchanged(edit, object))
            gather_hosts(object, &names);
    struct drover_error ignored;
    ARRAY_EACH(name, &names)
        if (config_add(edit->config, &host_kind, *name, &ignored))
            edit_report(edit, VERB_ADD, *name, subject_of(&host_kind)->list_name);
    texts_clear(&names);
}

/* The deleted object that an error quotes, or NULL. */
static const struct config_object *find_missed(const struct edit *edit, const char *message)
{
    const struct config_object *missed = NULL;
    ARRAY_EACH(object, &edit->before.objects) {
        if (missed || counterpart(edit->config, object))
            continue;
        char *quoted = xformat("\"%s\"", object->name);
        if (strcasestr(message, quoted))
            missed = object;
        free(quoted);
    }
    return missed;
}

static int refuse_deletion(const struct config_object *missed, const struct config_place *fault,
                           struct drover_error *err)
{
    const char *key = text_or(fault->key, "the name");
    return INVALID(err, "denied: %s \"%s\" is still referenced in %.*s of %s \"%s\"",
                   config_kind_of(missed)->noun, missed->name, (int)strcspn(key, "@"), key,
                   config_kind_of(fault->object)->noun, fault->object->name);
}

/* The master checks too, but only here is it known which line of which file is at fault. */
static int check(const struct edit *edit, struct drover_error *err)
{
    struct config_place fault;
    if (config_check(edit->config, &fault, err) == 0)
        return 0;
    const struct config_object *missed = find_missed(edit, err->message);
    if (missed && config_kind_of(fault.object) && is_unchanged(edit, fault.object))
        return refuse_deletion(missed, &fault, err);
    const char *place = find_place(edit, fault.object, text_or(fault.key, ""));
    if (!place)
        place = find_place(edit, fault.object, "");
    return place ? FAIL_IN(err, "%s", place) : -1;
}

static int try_edit(struct config_change *change, void *context, struct drover_error *err)
{
    struct attempt *attempt = context;
    struct edit *edit = &attempt->edit;
    edit_clear(edit);
    edit->config = &change->config;
    record_copy(&config_schema, &edit->before, edit->config);
    if (attempt->function(edit, attempt->context, err) < 0)
        return -1;
    edit_add_named_hosts(edit);
    if (check(edit, err) < 0)
        return -1;
    config_doubt_changes(&edit->before, edit->config, &edit->remarks);
    if (isatty(STDERR_FILENO))
        differences_find_idle(&edit->before, edit->config, &edit->remarks);
    edit->config->summary =
        edit->summary ? xstrdup(edit->summary) : differences_sum_up(&edit->before, edit->config);
    return 0;
}

int edit_ask_master(const struct command *command, struct status *master, struct drover_error *err)
{
    *master = (struct status){ 0 };
    return client_ask(command->client, MESSAGE_GET_STATUS, NULL, MESSAGE_STATUS, master, err);
}

static int ask_as_manager(const struct command *command, struct status *master,
                          struct drover_error *err)
{
    if (edit_ask_master(command, master, err) < 0)
        return -1;
    if (!master->caller_manages)
        return DENIED(err, "denied: \"%s\" must be a manager for %s", text_or(master->caller, ""),
                      command->option->name);
    return 0;
}

int edit_check_manager(const struct command *command, struct drover_error *err)
{
    struct status master;
    int status = ask_as_manager(command, &master, err);
    record_clear(&status_schema, &master);
    return status;
}

static void report(const struct edit *edit, const struct status *master)
{
    ARRAY_EACH(remark, &edit->remarks)
        say_on_stderr("%s", *remark);
    ARRAY_EACH(line, &edit->non_changes)
        (edit->reports_on_stdout ? say : say_on_stderr)("%s", *line);
    ARRAY_EACH(line, &edit->reports)
        (edit->reports_on_stdout ? say : say_on_stderr)("%s@%s %s", master->caller, master->host,
                                                        *line);
}

int edit_run(const struct command *command, edit_function *function, const void *context,
             struct drover_error *err)
{
    struct attempt attempt = { .function = function, .context = context };
    struct status master;
    int status = ask_as_manager(command, &master, err);
    if (status == 0)
        status = client_edit_config(command->client, SOURCE_QCONF, try_edit, &attempt, err);
    /* Nothing but JSON may stand beside JSON. */
    if (command->json)
        attempt.edit.reports_on_stdout = false;
    if (status == 0)
        report(&attempt.edit, &master);
    edit_clear(&attempt.edit);
    record_clear(&status_schema, &master);
    return status;
}
