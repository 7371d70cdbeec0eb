#include "cli/config/doubts.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "libdrover/parameters.h"
#include "model/checkpoint.h"
#include "model/hook_name.h"
#include "model/jsv_url.h"
#include "model/method.h"

static int find_plugin(const char *name, struct drover_error *err)
{
    char *path = find_plugin_file(name, err);
    int status = path ? 0 : -1;
    free(path);
    return status;
}

static int find_hook(const char *value, struct drover_error *err)
{
    const char *path = hook_path(value);
    struct stat file;
    if (stat(path, &file) < 0)
        return FAIL(err, "%s cannot be read on this host: %m", path);
    if (!S_ISREG(file.st_mode))
        return FAIL(err, "%s is not a file", path);
    return find_plugin(hook_plugin(value).text, err);
}

static int find_program(const char *path, struct drover_error *err)
{
    if (is_hook(path))
        return find_hook(path, err);
    if (*path != '/' || access(path, X_OK) == 0)
        return 0;
    return FAIL(err, "%s cannot be run on this host: %m", path);
}

static int find_verifier(const char *url, struct drover_error *err)
{
    char *user;
    int status = find_program(jsv_url_parse(url, &user), err);
    free(user);
    return status;
}

/* A program whose path has a variable in it is known only once there is a job. */
static int find_method(const char *text, struct drover_error *err)
{
    if (is_hook(text))
        return find_hook(text, err);
    const char *marks[METHOD_VARIABLE_COUNT];
    for (size_t i = 0; i < LENGTH_OF(marks); i++)
        marks[i] = "$";
    struct method method = { 0 };
    int status = method_parse(text, marks, &method, err);
    if (status == 0 && method.words.count && !strchr(method.words.items[0], '$'))
        status = find_program(method.words.items[0], err);
    method_clear(&method);
    return status;
}

static int find_parameter(const char *name, struct drover_error *err)
{
    static const char *const groups[] = { "l", "q", "pe", "c", "v", "wd", "binding", "CMDARGS" };
    for (size_t i = 0; i < LENGTH_OF(groups); i++)
        if (text_equal(name, groups[i]))
            return 0;
    if (parameter_exists(name) || strcasecmp(name, "all") == 0)
        return 0;
    return INVALID(err, "\"%s\" is no parameter of a job, and allows nothing", name);
}

/* Policies and observers are not here, because the master loads them before it agrees. */
static const struct lookup {
    const char *attribute;
    int (*find)(const char *item, struct drover_error *err);
} lookups[] = {
    { "sensors", find_plugin },         { "executor", find_plugin },
    { "remote_executor", find_plugin }, { "start_command", find_method },
    { "stop_command", find_method },    { "load_sensor", find_program },
    { "submit_hook", find_hook },       { "host_hook", find_hook },
    { "mailer", find_program },         { "shell", find_program },
    { "jsv_url", find_verifier },       { "jsv_allowed_mod", find_parameter },
    { "prolog", find_method },          { "epilog", find_method },
    { "start_proc_args", find_method }, { "stop_proc_args", find_method },
    { "starter_method", find_method },  { "suspend_method", find_method },
    { "resume_method", find_method },   { "terminate_method", find_method },
    { "ckpt_command", find_method },    { "migr_command", find_method },
    { "restart_command", find_method }, { "clean_command", find_method },
};

static const struct lookup *lookup_for(const struct attribute *attribute)
{
    for (size_t i = 0; i < LENGTH_OF(lookups); i++)
        if (text_equal(lookups[i].attribute, attribute->name))
            return &lookups[i];
    return NULL;
}

void config_doubt_value(const struct attribute *attribute, const char *value, const char *place,
                        struct texts *warnings)
{
    const struct lookup *lookup = lookup_for(attribute);
    if (!lookup || !attribute->help || value_is_none(value) ||
        text_equal(value, attribute->fallback))
        return;
    struct texts items = { 0 };
    if (attribute_is_list(attribute))
        value_items(value, &items);
    else
        texts_add(&items, value);
    struct drover_error err;
    ARRAY_EACH(item, &items)
        if (lookup->find(*item, &err) < 0)
            texts_adopt(warnings,
                        xformat("%s: warning: %s: %s", place, attribute->name, err.message));
    texts_clear(&items);
}

static void doubt_object(const struct config_object *old, const struct config_object *object,
                         struct texts *warnings)
{
    const struct object_kind *kind = config_kind_of(object);
    char *place =
        kind->is_single ? xstrdup(kind->noun) : xformat("%s \"%s\"", kind->noun, object->name);
    ARRAY_EACH(setting, &object->attributes)
        if (!old || !text_equal(settings_get(&old->attributes, setting->name), setting->value))
            config_doubt_value(config_key_attribute(object, setting->name), setting->value, place,
                               warnings);
    free(place);
}

/* What was missing before has been told of already. */
static void doubt_checkpoints(const struct config *before, const struct config *after,
                              const struct config_object *queue, struct texts *warnings)
{
    const struct config_object *old = config_find(before, &queue_kind, queue->name);
    struct texts old_names = { 0 };
    struct texts names = { 0 };
    if (old)
        checkpoint_list_offered(old, &old_names);
    checkpoint_list_offered(queue, &names);
    ARRAY_EACH(name, &names) {
        bool was_missing =
            texts_contain(&old_names, *name) && !config_find(before, &checkpoint_kind, *name);
        struct drover_error err;
        if (!was_missing && !config_require(after, &checkpoint_kind, *name, &err))
            texts_adopt(warnings, xformat("queue \"%s\": warning: " CHECKPOINT_LIST ": %s",
                                          queue->name, err.message));
    }
    texts_clear(&old_names);
    texts_clear(&names);
}

void config_doubt_changes(const struct config *before, const struct config *after,
                          struct texts *warnings)
{
    ARRAY_EACH(object, &after->objects)
        doubt_object(config_find(before, config_kind_of(object), object->name), object, warnings);
    struct config_objects queues = config_all(after, &queue_kind);
    ARRAY_EACH(queue, &queues)
        doubt_checkpoints(before, after, queue, warnings);
}
