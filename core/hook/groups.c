#include "hook/groups.h"

#include <string.h>

#include "base/clock.h"
#include "model/environment.h"
#include "model/resource.h"

enum group_kind {
    GROUP_ENV,
    GROUP_REQUESTS,
    GROUP_SOFT_REQUESTS,
    GROUP_GRANTED,
    GROUP_CONTEXT,
    GROUP_USAGE,
    GROUP_VALUES,
    GROUP_GLOBAL_VALUES,
    GROUP_COUNT
};

static const struct {
    const char *name;
    int shown; /* enum occasion */
    int writable;
} groups[GROUP_COUNT] = {
    [GROUP_ENV] = { "env", AT_JOB, AT_SUBMIT | AT_START },
    [GROUP_REQUESTS] = { "requests", AT_JOB, AT_SUBMIT },
    [GROUP_SOFT_REQUESTS] = { "soft_requests", AT_JOB, AT_SUBMIT },
    [GROUP_GRANTED] = { "granted", AT_RUN, 0 },
    [GROUP_CONTEXT] = { "context", AT_JOB, AT_SUBMIT },
    [GROUP_USAGE] = { "usage", AT_EPILOG, 0 },
    [GROUP_VALUES] = { "values", AT_SENSE, AT_SENSE },
    [GROUP_GLOBAL_VALUES] = { "global_values", AT_SENSE, AT_SENSE },
};

static const char *const usage_names[] = { "wall", "cpu", "max_rss", "max_vmem", "io" };

const char *group_name_at(struct drover_call *call, size_t index)
{
    for (size_t i = 0; i < GROUP_COUNT; i++)
        if ((groups[i].shown & call->occasion) && index-- == 0)
            return groups[i].name;
    return NULL;
}

static enum group_kind kind_of(const struct drover_call *call, const char *group)
{
    enum group_kind kind = 0;
    while (kind < GROUP_COUNT &&
           (strcmp(groups[kind].name, group) != 0 || !(groups[kind].shown & call->occasion)))
        kind++;
    return kind;
}

static struct texts *environment_of(struct drover_call *call)
{
    if (!call->has_environment)
        environment_unpack(&call->environment, &call->request->environment);
    call->has_environment = true;
    return &call->environment;
}

/* Each of these two gives NULL for a group of another sort. */

static struct hook_items *items_of(struct drover_call *call, enum group_kind kind)
{
    struct hook_resources *resources = &call->request->resources;
    if (kind == GROUP_REQUESTS || kind == GROUP_SOFT_REQUESTS)
        return kind == GROUP_REQUESTS ? &resources->hard : &resources->soft;
    return kind == GROUP_GRANTED ? &resources->granted : NULL;
}

static struct settings *settings_of(struct drover_call *call, enum group_kind kind)
{
    struct job_spec *spec = &call->request->job.spec;
    struct settings *const all[GROUP_COUNT + 1] = {
        [GROUP_REQUESTS] = &spec->request.hard,
        [GROUP_SOFT_REQUESTS] = &spec->request.soft,
        [GROUP_CONTEXT] = &spec->context,
        [GROUP_VALUES] = &call->readings,
        [GROUP_GLOBAL_VALUES] = &call->global_readings,
    };
    return all[kind];
}

const char *group_member_at(struct drover_call *call, const char *group, size_t index)
{
    enum group_kind kind = kind_of(call, group);
    const struct hook_items *items = items_of(call, kind);
    const struct settings *settings = settings_of(call, kind);
    if (items)
        return index < items->count ? items->items[index].name : NULL;
    if (settings)
        return index < settings->count ? settings->items[index].name : NULL;
    if (kind == GROUP_USAGE)
        return index < LENGTH_OF(usage_names) ? usage_names[index] : NULL;
    if (kind != GROUP_ENV || index >= environment_of(call)->count)
        return NULL;
    const char *entry = call->environment.items[index];
    return call_lend(call, xmemdup(entry, strcspn(entry, "=")));
}

static struct hook_item *find_item(const struct hook_items *items, const char *name)
{
    ARRAY_EACH(item, items)
        if (strcasecmp(item->name, name) == 0)
            return item;
    return NULL;
}

/* A hook's process knows only the built-in resources, by their names and their shortcuts. */
static const char *full_name(const char *name)
{
    const struct resource *resource = resources_find(&builtin_resources, name);
    return resource ? resource->name : name;
}

/* What a request that is set to some text reads as afterwards. */
static int read_back(const char *name, struct drover_datum *value, struct drover_error *err)
{
    const struct resource *resource = resources_find(&builtin_resources, name);
    struct value parsed = { 0 };
    if (!resource || value->type != DROVER_TEXT)
        return 0;
    if (resource_parse(resource, value->text, &parsed, err) < 0)
        return -1;
    if (!parsed.text)
        *value = (struct drover_datum){ .type = resource->type == RESOURCE_BOOL ? DROVER_BOOLEAN
                                                                                : DROVER_NUMBER,
                                        .number = parsed.number };
    free(parsed.text);
    return 0;
}

static void get_usage(const struct step_result *result, const char *name,
                      struct drover_datum *value)
{
    const struct usage *usage = &result->usage;
    const double amounts[LENGTH_OF(usage_names)] = {
        result->start_time ? (double)(result->end_time - result->start_time) / MS_PER_SECOND : 0,
        usage_cpu_seconds(usage),
        (double)usage->max_resident_bytes,
        (double)usage->max_virtual_bytes,
        usage_io_bytes(usage),
    };
    for (size_t i = 0; i < LENGTH_OF(usage_names); i++)
        if (strcmp(usage_names[i], name) == 0)
            *value = (struct drover_datum){ .type = DROVER_NUMBER, .number = amounts[i] };
}

void group_get(struct drover_call *call, const char *group, const char *name,
               struct drover_datum *value)
{
    enum group_kind kind = kind_of(call, group);
    const struct hook_items *items = items_of(call, kind);
    const struct settings *settings = items ? NULL : settings_of(call, kind);
    const struct hook_item *item = items ? find_item(items, full_name(name)) : NULL;
    const struct setting *setting = settings ? settings_find(settings, name) : NULL;
    const char *text = item ? item->text : NULL;
    if (setting)
        text = text_or(setting->value, "");
    else if (kind == GROUP_ENV)
        text = environment_get(environment_of(call), name);
    else if (kind == GROUP_USAGE)
        get_usage(&call->request->result, name, value);
    if (text)
        *value = (struct drover_datum){ .type = DROVER_TEXT, .text = text };
    else if (item)
        *value = (struct drover_datum){ .type = item->is_boolean ? DROVER_BOOLEAN : DROVER_NUMBER,
                                        .number = item->number };
}

static void set_item(struct hook_items *items, const char *name, const struct drover_datum *value)
{
    struct hook_item *old = find_item(items, name);
    if (old) {
        record_clear(&hook_item_schema, old);
        ARRAY_REMOVE(items, old);
    }
    if (value->type != DROVER_NOTHING)
        *ARRAY_PUSH(items) =
            (struct hook_item){ .name = xstrdup(name),
                                .text = value->type == DROVER_TEXT ? xstrdup(value->text) : NULL,
                                .number = value->number,
                                .is_boolean = value->type == DROVER_BOOLEAN };
}

static void store(struct drover_call *call, enum group_kind kind, const char *name,
                  const char *text)
{
    struct settings *settings = settings_of(call, kind);
    if (settings && text)
        settings_put(settings, name, text);
    else if (settings)
        settings_remove(settings, name);
    if (settings) {
        call->answer.has_spec = call->occasion == AT_SUBMIT;
        return;
    }
    environment_set(environment_of(call), name, text);
    texts_adopt(&call->answer.variables, text ? environment_entry(name, text) : xstrdup(name));
}

int group_set(struct drover_call *call, const char *group, const char *name,
              const struct drover_datum *value, struct drover_error *err)
{
    enum group_kind kind = kind_of(call, group);
    if (kind == GROUP_COUNT || !(groups[kind].writable & call->occasion))
        return INVALID(err, "%s cannot change it", call->request->function);
    if (!*name || strpbrk(name, "=: ") || text_has_control(name))
        return INVALID(err, "that is not a valid name");
    struct hook_items *items = items_of(call, kind);
    struct drover_datum meaning = *value;
    if (items && read_back(name, &meaning, err) < 0)
        return -1;
    char *text = value->type == DROVER_NOTHING ? NULL : datum_to_text(value, err);
    if (!text && value->type != DROVER_NOTHING)
        return -1;
    int status = 0;
    if (items)
        name = full_name(name);
    const struct hook_item *known = items ? find_item(items, name) : NULL;
    char *spelt = xstrdup(known ? known->name : name);
    if (text && call->occasion == AT_SENSE && text_has_control(text))
        status = INVALID(err, "a load value may hold no control character");
    else
        store(call, kind, spelt, text);
    if (items)
        set_item(items, spelt, &meaning);
    free(spelt);
    free(text);
    return status;
}
