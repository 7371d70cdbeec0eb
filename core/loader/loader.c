#include "loader/loader.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <ltdl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/text.h"
#include "loader/scripts.h"

#define TABLE_SYMBOL "drover_plugin"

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
};

static const char *kind_name(uint32_t kind)
{
    static const char *const names[] = {
        [DROVER_KIND_POLICY] = "policy",     [DROVER_KIND_SENSOR] = "sensor",
        [DROVER_KIND_EXECUTOR] = "executor", [DROVER_KIND_STORE] = "store",
        [DROVER_KIND_OBSERVER] = "observer", [DROVER_KIND_HOOK] = "hook",
    };
    return kind < LENGTH_OF(names) && names[kind] ? names[kind] : "unknown";
}

/* The dynamic linker would die of SIGBUS on such a file. Linkers put the section table last. */
static bool is_cut_short(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ElfW(Ehdr) header;
    bool cut = fd >= 0 && read(fd, &header, sizeof header) == sizeof header &&
               memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
               (size_t)lseek(fd, 0, SEEK_END) <
                   header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    close_fd(&fd);
    return cut;
}

/*
 * libltdl says "file not found" whatever went wrong, and finds a missing symbol only at its first
 * use. So the dynamic linker is asked first, to bind everything now.
 */
static int open_library(struct plugin *plugin, const char *path, struct drover_error *err)
{
    if (is_cut_short(path))
        return FAIL(err, "cannot load %s: the file is cut short; install it again", path);
    void *probe = dlopen(path, RTLD_NOW);
    if (!probe)
        return FAIL(err, "cannot load %s: %s", path, dlerror());
    plugin->library = lt_dlopen(path);
    dlclose(probe);
    return plugin->library ? 0 : FAIL(err, "cannot load %s: %s", path, lt_dlerror());
}

static bool has_required_operations(const struct plugin *plugin)
{
    const struct drover_executor_ops *executor = &plugin->ops.executor;
    const struct drover_store_ops *store = &plugin->ops.store;
    const struct drover_hook_ops *hook = &plugin->ops.hook;
    switch (plugin->ops.head.kind) {
    case DROVER_KIND_POLICY:
        return plugin->ops.policy.create;
    case DROVER_KIND_SENSOR:
        return plugin->ops.sensor.sample;
    case DROVER_KIND_EXECUTOR:
        return executor->prepare && executor->start && executor->signal && executor->suspend &&
               executor->resume && executor->usage && executor->clean_up;
    case DROVER_KIND_STORE:
        return store->open && store->close && store->commit && store->read_rows &&
               store->read_blob && store->read_log;
    case DROVER_KIND_HOOK:
        return hook->load && hook->unload && hook->defines && hook->call;
    default:
        return plugin->ops.observer.observe;
    }
}

static int read_table(struct plugin *plugin, const char *path, enum drover_plugin_kind kind,
                      struct drover_error *err)
{
    const struct drover_plugin_head *head = lt_dlsym(plugin->library, TABLE_SYMBOL);
    if (!head)
        return FAIL(err, "%s exports no " TABLE_SYMBOL "; define it with DROVER_EXPORT", path);
    if (head->abi != DROVER_ABI_VERSION)
        return FAIL(err, "%s is built for plugin ABI %u, not %d; rebuild it against these headers",
                    path, head->abi, DROVER_ABI_VERSION);
    if (head->kind != kind)
        return FAIL(err, "%s is a plugin of kind %s, not %s", path, kind_name(head->kind),
                    kind_name(kind));
    memcpy(&plugin->ops, head, MIN(head->size, sizeof plugin->ops));
    if (head->size < sizeof *head || !has_required_operations(plugin))
        return FAIL(err, "%s lacks an operation that drover/%s.h requires", path, kind_name(kind));
    return 0;
}

struct plugin *plugin_load(const char *name, enum drover_plugin_kind kind, struct drover_error *err)
{
    char *path = find_plugin_file(name, err);
    if (!path)
        return NULL;
    struct plugin *plugin = xalloc(sizeof *plugin);
    lt_dlinit();
    int status = open_library(plugin, path, err) < 0 ? -1 : read_table(plugin, path, kind, err);
    free(path);
    if (status == 0)
        return plugin;
    plugin_unload(plugin);
    return NULL;
}

void plugin_unload(struct plugin *plugin)
{
    if (!plugin)
        return;
    if (plugin->library)
        lt_dlclose(plugin->library);
    lt_dlexit();
    free(plugin);
}
