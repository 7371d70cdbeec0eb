#include "loader/loader.h"

#include <dlfcn.h>
#include <ltdl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/log.h"
#include "base/paths.h"
#include "loader/inspect.h"
#include "loader/programs.h"
#include "loader/rehearsal.h"
#include "loader/scripts.h"

#define TABLE_SYMBOL "drover_plugin"
#define VERSION_SYMBOL "drover_plugin_version"
#define SUFFIX ".so"

static ARRAY_OF(struct plugin *) loaded;

static PRINTF_LIKE(2) int fail(struct drover_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->code = DROVER_ERROR_FAILED;
    return -1;
}

const struct drover_services core_services = {
    .size = sizeof core_services,
    .log = log_line,
    .fail = fail,
    .script_open = script_open,
    .script_close = script_close,
    .script_refresh = script_refresh,
    .log_about = log_about,
    .program_start = program_start,
    .program_run = program_run,
};

/*
 * libltdl says "file not found" whatever went wrong, and finds a missing symbol only at its first
 * use. So the dynamic linker is asked first, to bind everything now.
 */
static int open_library(struct plugin *plugin, const char *path, struct drover_error *err)
{
    if (inspect_file(path, err) < 0)
        return FAIL_IN(err, "cannot load %s", path);
    void *probe = dlopen(path, RTLD_NOW);
    if (!probe) {
        const char *cause = dlerror();
        return FAIL(err, "cannot load %s: %s%s", path, cause, inspect_remedy(cause));
    }
    plugin->library = lt_dlopen(path);
    dlclose(probe);
    return plugin->library ? 0 : FAIL(err, "cannot load %s: %s", path, lt_dlerror());
}

static int read_table(struct plugin *plugin, const char *path, struct drover_error *err)
{
    const struct drover_plugin_head *head = lt_dlsym(plugin->library, TABLE_SYMBOL);
    if (!head)
        return FAIL(err, "%s exports no " TABLE_SYMBOL "; define it with DROVER_EXPORT", path);
    if (inspect_head(head, path, err) < 0)
        return -1;
    memcpy(&plugin->ops, head, MIN(head->size, sizeof plugin->ops));
    return inspect_operations(plugin, path, err);
}

/* Settings go by the file's name, and what a policy has saved goes by the table's. */
static int check_name(const struct plugin *plugin, const char *path, struct drover_error *err)
{
    const char *name = plugin->ops.head.name;
    char *expected = xformat("%s" SUFFIX, name);
    bool agrees = text_equal(strrchr(path, '/') + 1, expected);
    free(expected);
    if (agrees)
        return 0;
    return FAIL(err, "%s calls itself \"%s\"; name the file %s" SUFFIX ", or change its table",
                path, name, name);
}

static void enter_in_list(struct plugin *plugin, const char *path)
{
    plugin->row.name = xstrdup(plugin->ops.head.name);
    plugin->row.kind = xstrdup(inspect_kind_name(plugin->ops.head.kind));
    plugin->row.path = xstrdup(path);
    text_replace(&plugin->row.version, lt_dlsym(plugin->library, VERSION_SYMBOL));
    *ARRAY_PUSH(&loaded) = plugin;
}

struct plugin *plugin_load_file(const char *path, struct drover_error *err)
{
    struct plugin *plugin = xalloc(sizeof *plugin);
    lt_dlinit();
    if (open_library(plugin, path, err) < 0 || read_table(plugin, path, err) < 0 ||
        check_name(plugin, path, err) < 0) {
        plugin_unload(plugin);
        return NULL;
    }
    enter_in_list(plugin, path);
    return plugin;
}

/* A fault that the child survives is met again, and reported, by the parent. */
static void try_loading(const char *path, struct buffer *report)
{
    (void)report;
    struct drover_error ignored;
    plugin_load_file(path, &ignored);
}

void plugins_prepare(const struct texts *names)
{
    struct texts paths = { 0 };
    struct drover_error ignored;
    ARRAY_EACH(name, names) {
        char *path = find_plugin_file(*name, &ignored);
        if (path)
            texts_adopt(&paths, path);
    }
    rehearse_together(&paths, try_loading);
    texts_clear(&paths);
}

struct plugin *plugin_load(const char *name, enum drover_plugin_kind kind, struct drover_error *err)
{
    char *path = find_plugin_file(name, err);
    bool is_fatal =
        !path || (inspect_file(path, err) == 0 && rehearse_once(path, try_loading, err) < 0);
    free(path);
    return is_fatal ? NULL : plugin_load_unrehearsed(name, kind, err);
}

struct plugin *plugin_load_unrehearsed(const char *name, enum drover_plugin_kind kind,
                                       struct drover_error *err)
{
    char *path = find_plugin_file(name, err);
    struct plugin *plugin = path ? plugin_load_file(path, err) : NULL;
    free(path);
    if (plugin)
        error_set(err, DROVER_ERROR_FAILED, "it failed, and gave no reason");
    if (!plugin || plugin->ops.head.kind == kind)
        return plugin;
    error_set(err, DROVER_ERROR_FAILED, "%s is a plugin of kind %s, not %s", plugin->row.path,
              plugin->row.kind, inspect_kind_name(kind));
    plugin_unload(plugin);
    return NULL;
}

static void remove_from_list(const struct plugin *plugin)
{
    ARRAY_EACH(each, &loaded) {
        if (*each == plugin) {
            ARRAY_REMOVE(&loaded, each);
            break;
        }
    }
    if (loaded.count == 0)
        ARRAY_CLEAR(&loaded);
}

void plugin_unload(struct plugin *plugin)
{
    if (!plugin)
        return;
    remove_from_list(plugin);
    if (plugin->library)
        lt_dlclose(plugin->library);
    lt_dlexit();
    record_clear(&plugin_row_schema, &plugin->row);
    free(plugin);
}

void plugin_leave_out(struct plugin_rows *rows, const char *name, enum drover_plugin_kind kind,
                      const struct drover_error *cause)
{
    log_error("going on without the %s %s: %s", inspect_kind_name(kind), name, cause->message);
    *ARRAY_PUSH(rows) = (struct plugin_row){ .name = xstrdup(name),
                                             .kind = xstrdup(inspect_kind_name(kind)),
                                             .fault = xstrdup(cause->message) };
}

struct plugin_rows plugins_loaded(void)
{
    struct plugin_rows rows = { 0 };
    ARRAY_EACH(plugin, &loaded)
        *ARRAY_PUSH(&rows) = (*plugin)->row;
    return rows;
}
