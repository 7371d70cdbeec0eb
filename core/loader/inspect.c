#include "loader/inspect.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

enum {
    MAX_REQUIRED = 8
};

struct operation {
    const char *name;
    size_t offset;
};

struct kind {
    const char *name;
    size_t table_size;
    struct operation required[MAX_REQUIRED + 1];
};

/* clang-format off */
#define KIND(kind, ...) { #kind, sizeof(struct drover_##kind##_ops), { __VA_ARGS__ } }
#define NEEDS(kind, operation) { #operation, offsetof(struct drover_##kind##_ops, operation) }

static const struct kind kinds[] = {
    [DROVER_KIND_POLICY] = KIND(policy, NEEDS(policy, create)),
    [DROVER_KIND_SENSOR] = KIND(sensor, NEEDS(sensor, sample)),
    [DROVER_KIND_EXECUTOR] = KIND(executor,
        NEEDS(executor, prepare), NEEDS(executor, start), NEEDS(executor, signal),
        NEEDS(executor, suspend), NEEDS(executor, resume), NEEDS(executor, usage),
        NEEDS(executor, clean_up)),
    [DROVER_KIND_STORE] = KIND(store,
        NEEDS(store, open), NEEDS(store, close), NEEDS(store, commit), NEEDS(store, read_rows),
        NEEDS(store, read_blob), NEEDS(store, read_log)),
    [DROVER_KIND_OBSERVER] = KIND(observer, NEEDS(observer, observe)),
    [DROVER_KIND_HOOK] = KIND(hook,
        NEEDS(hook, load), NEEDS(hook, unload), NEEDS(hook, defines), NEEDS(hook, call)),
    [DROVER_KIND_BROKER] = KIND(broker,
        NEEDS(broker, create), NEEDS(broker, destroy), NEEDS(broker, configure),
        NEEDS(broker, acquire), NEEDS(broker, begin), NEEDS(broker, release), NEEDS(broker, work),
        NEEDS(broker, explain)),
};
/* clang-format on */

const char *inspect_kind_name(uint32_t kind)
{
    return kinds[kind].name;
}

size_t inspect_table_size(uint32_t kind)
{
    return kinds[kind].table_size;
}

/* False if it is no ELF file, which the dynamic linker reports well. */
static bool read_header(const char *path, ElfW(Ehdr) * header)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_elf = fd >= 0 && read(fd, header, sizeof *header) == sizeof *header &&
                  memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
    close_fd(&fd);
    return is_elf;
}

int inspect_file(const char *path, struct drover_error *err)
{
    struct stat file;
    if (stat(path, &file) < 0)
        return FAIL(err, "%m");
    if (!S_ISREG(file.st_mode))
        return FAIL(err, "it is not a plain file");
    if (file.st_mode & S_IWOTH)
        return FAIL(err, "anyone can write to it; chmod o-w it");
    ElfW(Ehdr) header;
    if (!read_header(path, &header))
        return 0;
    ElfW(Ehdr) own;
    if (read_header("/proc/self/exe", &own) &&
        (header.e_machine != own.e_machine || header.e_ident[EI_CLASS] != own.e_ident[EI_CLASS]))
        return FAIL(err, "it is built for another kind of processor; build it on this host");
    /* Linkers put the section table last. */
    if ((size_t)file.st_size < header.e_shoff + (size_t)header.e_shnum * header.e_shentsize)
        return FAIL(err, "the file is cut short; install it again");
    return 0;
}

const char *inspect_remedy(const char *cause)
{
    static const struct {
        const char *sign;
        const char *remedy;
    } remedies[] = {
        { "undefined symbol", "; link the plugin with the library that has it" },
        { "No such file", "; install that library, or link the plugin with -Wl,-rpath" },
        { "invalid ELF header", "; it is damaged, or was not built with cc -shared" },
        { "file too short", "; it is damaged, or was not built with cc -shared" },
    };
    for (size_t i = 0; i < LENGTH_OF(remedies); i++)
        if (strstr(cause, remedies[i].sign))
            return remedies[i].remedy;
    return "";
}

int inspect_head(const struct drover_plugin_head *head, const char *path, struct drover_error *err)
{
    if (head->abi != DROVER_ABI_VERSION)
        return FAIL(err, "%s is built for plugin ABI %u, not %d; rebuild it against these headers",
                    path, head->abi, DROVER_ABI_VERSION);
    if (head->size < sizeof *head || !head->name)
        return FAIL(err, "%s has no size or name in its table; use DROVER_PLUGIN_HEAD", path);
    if (head->kind >= LENGTH_OF(kinds) || !kinds[head->kind].name)
        return FAIL(err, "%s is of kind %u, which this Drover does not have; see drover/plugin.h",
                    path, head->kind);
    return 0;
}

static bool has_operation(const struct plugin *plugin, const struct operation *operation)
{
    void (*function)(void);
    memcpy(&function, (const char *)&plugin->ops + operation->offset, sizeof function);
    return function != NULL;
}

int inspect_operations(const struct plugin *plugin, const char *path, struct drover_error *err)
{
    const struct kind *kind = &kinds[plugin->ops.head.kind];
    if (plugin->ops.head.kind == DROVER_KIND_EXECUTOR && plugin->ops.executor.carry)
        return 0;
    struct texts missing = { 0 };
    for (const struct operation *operation = kind->required; operation->name; operation++)
        if (!has_operation(plugin, operation))
            texts_add(&missing, operation->name);
    if (missing.count == 0)
        return 0;
    char *names = texts_join(&missing, ", ");
    error_set(err, DROVER_ERROR_FAILED, "%s lacks an operation that drover/%s.h requires: %s", path,
              kind->name, names);
    free(names);
    texts_clear(&missing);
    return -1;
}
