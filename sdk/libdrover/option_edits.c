#include "libdrover/option_edits.h"

#include <string.h>

#include "libdrover/parameters.h"
#include "model/environment.h"

struct edit {
    struct job_options *options;
    void *list;
    const char *key;
    const char *value; /* NULL to remove the entry; empty for a bare key */
};

static const char *value_unless_bare(const struct edit *edit)
{
    return *edit->value ? edit->value : NULL;
}

static int edit_resources(const struct edit *edit, struct drover_error *err)
{
    struct catalog *catalog = edit->options->catalog;
    if (catalog_load(catalog, err) < 0)
        return -1;
    const struct resource *resource = resources_find(&catalog->resources, edit->key);
    if (!resource)
        return resources_refuse_unknown(&catalog->resources, edit->key, err);
    struct settings *requested = edit->list;
    for (size_t i = requested->count; i-- > 0;)
        if (resources_find(&catalog->resources, requested->items[i].name) == resource)
            settings_remove(requested, requested->items[i].name);
    if (edit->value)
        settings_put(requested, resource->name, value_unless_bare(edit));
    return 0;
}

static int edit_context(const struct edit *edit, struct drover_error *err)
{
    (void)err;
    if (edit->value)
        settings_put(edit->list, edit->key, value_unless_bare(edit));
    else
        settings_remove(edit->list, edit->key);
    return 0;
}

static void remove_all(struct texts *list, const char *text,
                       bool (*matches)(const char *, const char *))
{
    size_t kept = 0;
    ARRAY_EACH(item, list) {
        if (matches(*item, text))
            free(*item);
        else
            list->items[kept++] = *item;
    }
    list->count = kept;
}

static int edit_names(const struct edit *edit, struct drover_error *err)
{
    if (edit->value && *edit->value)
        return INVALID(err, "the entries of this list have no values; write \"\" for \"%s\"",
                       edit->value);
    remove_all(edit->list, edit->key, text_equal);
    if (edit->value)
        texts_add(edit->list, edit->key);
    return 0;
}

static int edit_variables(const struct edit *edit, struct drover_error *err)
{
    (void)err;
    char *start = environment_entry(edit->key, "");
    remove_all(edit->list, start, text_starts_with);
    free(start);
    if (edit->value)
        texts_adopt(edit->list, environment_entry(edit->key, edit->value));
    else
        texts_add(&edit->options->dropped_variables, edit->key);
    return 0;
}

#define SPEC(member) offsetof(struct job_options, submission.spec.member)

static const struct {
    const char *name;
    int (*edit)(const struct edit *edit, struct drover_error *err);
    size_t offset;
} lists[] = {
    { "l_hard", edit_resources, SPEC(request.hard) },
    { "l_soft", edit_resources, SPEC(request.soft) },
    { "q_hard", edit_names, SPEC(request.hard_queues) },
    { "q_soft", edit_names, SPEC(request.soft_queues) },
    { "masterq", edit_names, SPEC(request.master_queues) },
    { "v", edit_variables, offsetof(struct job_options, variables) },
    { "ac", edit_context, SPEC(context) },
    { "M", edit_names, SPEC(mail_to) },
    { "hold_jid", edit_names, SPEC(hold_jobs) },
    { "hold_jid_ad", edit_names, SPEC(hold_tasks) },
};

static int refuse_list(const char *name, struct drover_error *err)
{
    struct buffer names = { 0 };
    for (size_t i = 0; i < LENGTH_OF(lists); i++)
        buffer_printf(&names, " %s", lists[i].name);
    error_set(err, DROVER_ERROR_INVALID, "\"%s\" is not one of the lists:%s", name, names.data);
    buffer_clear(&names);
    return -1;
}

int option_edit_list(struct job_options *options, const struct option *option,
                     char *const *arguments, struct drover_error *err)
{
    (void)option;
    struct edit edit = { .options = options, .key = arguments[1], .value = arguments[2] };
    if (!*edit.key || strpbrk(edit.key, "=, "))
        return INVALID(err, "\"%s\" is not a key; give one name, and any value as the next word",
                       edit.key);
    for (size_t i = 0; i < LENGTH_OF(lists); i++) {
        if (strcmp(lists[i].name, arguments[0]) == 0) {
            edit.list = (char *)options + lists[i].offset;
            return lists[i].edit(&edit, err);
        }
    }
    return refuse_list(arguments[0], err);
}

int option_clear_parameter(struct job_options *options, const struct option *option,
                           char *const *arguments, struct drover_error *err)
{
    (void)option;
    const char *name = arguments[0];
    if (strcmp(name, "v") == 0) {
        texts_clear(&options->variables);
        options->export_all = false;
        options->drops_environment = true;
        return 0;
    }
    if (strcmp(name, "h") == 0 && options->front_end == FOR_QALTER)
        return INVALID(err, "\"h\" is not cleared this way; use -h U");
    return parameter_clear(&options->submission, strcmp(name, "pe") == 0 ? "pe_name" : name, err);
}
