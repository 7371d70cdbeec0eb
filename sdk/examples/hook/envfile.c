/*
 * A very small language for prologs: each line of a file is NAME=VALUE, and sets that in the job's
 * environment. Set a queue's `prolog` to envfile:/PATH.
 */
#include <stdlib.h>
#include <string.h>

#include <drover/hook.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct variable {
    struct variable *next;
    char *name; /* the whole line, cut at its "=" */
    const char *value;
};

struct script {
    const struct drover_hook_services *services;
    struct variable *first;
};

static void unload(void *self)
{
    struct script *script = self;
    while (script->first) {
        struct variable *variable = script->first;
        script->first = variable->next;
        free(variable->name);
        free(variable);
    }
    free(script);
}

/* Appends a variable at `*end`. Returns what is wrong, or NULL. */
static const char *read_variable(const char *line, size_t length, struct variable **end)
{
    size_t name_length = strcspn(line, "=");
    if (name_length == 0 || name_length >= length)
        return "this is not NAME=VALUE";
    struct variable *variable = calloc(1, sizeof *variable);
    *end = variable;
    if (variable)
        variable->name = strndup(line, length);
    if (!variable || !variable->name)
        return "out of memory";
    variable->name[name_length] = '\0';
    variable->value = variable->name + name_length + 1;
    return NULL;
}

static int read_lines(struct script *script, const char *path, const char *line,
                      struct drover_error *err)
{
    struct variable **end = &script->first;
    for (int number = 1; *line; number++) {
        size_t length = strcspn(line, "\r\n");
        if (strspn(line, " \t") < length && *line != '#') {
            const char *fault = read_variable(line, length, end);
            if (fault)
                return script->services->core->fail(err, "%s:%d: %s", path, number, fault);
            end = &(*end)->next;
        }
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return 0;
}

static int load(const struct drover_hook_services *services, const char *path, const char *source,
                double seconds, void **self, struct drover_error *err)
{
    (void)seconds;
    struct script *script = calloc(1, sizeof *script);
    if (!script)
        return services->core->fail(err, "out of memory");
    script->services = services;
    if (strncmp(source, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        source += strlen(BYTE_ORDER_MARK);
    if (read_lines(script, path, source, err) < 0) {
        unload(script);
        return -1;
    }
    *self = script;
    return 0;
}

static bool defines(void *self, const char *function)
{
    (void)self;
    return strcmp(function, "prolog") == 0;
}

static int call(void *self, const char *function, struct drover_call *subject, double seconds,
                struct drover_error *err)
{
    (void)function;
    (void)seconds;
    const struct script *script = self;
    for (const struct variable *variable = script->first; variable; variable = variable->next) {
        struct drover_datum value = { .type = DROVER_TEXT, .text = variable->value };
        if (script->services->set(subject, "env", variable->name, &value, err) < 0)
            return -1;
    }
    return 0;
}

DROVER_PLUGIN_VERSION("1.0");

DROVER_EXPORT const struct drover_hook_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_hook_ops, DROVER_KIND_HOOK, "envfile"),
    .load = load,
    .unload = unload,
    .defines = defines,
    .call = call,
};
