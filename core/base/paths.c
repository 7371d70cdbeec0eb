#include "base/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

#define SYSTEM_ROOT "/var/lib/drover"
#define PERSONAL_ROOT ".drover"

/* As configured; the build defines these. */
static const char *const configured[] = {
    [INSTALL_COMMANDS] = DROVER_BINDIR,    [INSTALL_DAEMONS] = DROVER_SBINDIR,
    [INSTALL_HELPERS] = DROVER_LIBEXECDIR, [INSTALL_PLUGINS] = DROVER_PLUGINDIR,
    [INSTALL_DATA] = DROVER_DATADIR,       [INSTALL_LIBRARIES] = DROVER_LIBDIR,
};

char *path_join(const char *directory, const char *name)
{
    if (name[0] == '/')
        return xformat("%s", name);
    size_t length = strlen(directory);
    return xformat("%s%s%s", directory, length && directory[length - 1] == '/' ? "" : "/", name);
}

char *path_absolute(const char *path)
{
    char *here = path[0] == '/' ? NULL : getcwd(NULL, 0);
    char *absolute = path_join(text_or(here, "."), path);
    free(here);
    return absolute;
}

static const char *nonempty_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static char *choose_root(bool creating)
{
    const char *named = nonempty_variable("DROVER_ROOT");
    if (named)
        return path_absolute(named);
    const char *home = nonempty_variable("HOME");
    char *personal = home ? path_join(home, PERSONAL_ROOT) : NULL;
    if (personal && (access(personal, F_OK) == 0 || (creating && geteuid() != 0)))
        return personal;
    free(personal);
    return path_absolute(SYSTEM_ROOT);
}

char *cluster_root(void)
{
    return choose_root(false);
}

char *cluster_root_to_create(void)
{
    return choose_root(true);
}

static char *read_name(const char *root, const char *file, struct drover_error *err)
{
    char *path = path_join(root, file);
    struct buffer contents = { 0 };
    char *name = NULL;
    if (read_file(path, PATH_MAX, &contents, err) == 0)
        name = xmemdup(buffer_text(&contents), strcspn(buffer_text(&contents), " \t\r\n"));
    else if (err->code == DROVER_ERROR_NOT_FOUND)
        error_set(err, DROVER_ERROR_NOT_FOUND,
                  "there is no cluster in %s; set DROVER_ROOT, or make one with \"drover init\"",
                  root);
    buffer_clear(&contents);
    free(path);
    return name;
}

static bool has_file(const char *root, const char *name)
{
    char *path = path_join(root, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

bool cluster_is_joined(const char *root)
{
    return has_file(root, PATH_HOST_NAME);
}

bool cluster_has_master(const char *root)
{
    return !cluster_is_joined(root) || has_file(root, PATH_MASTER_MARK);
}

const char *cluster_master_socket(const char *root)
{
    return cluster_is_joined(root) ? PATH_OWN_SOCKET : PATH_MASTER_SOCKET;
}

char *cluster_master_name(const char *root, struct drover_error *err)
{
    return read_name(root, PATH_MASTER_NAME, err);
}

char *cluster_host_name(const char *root, struct drover_error *err)
{
    return read_name(root, cluster_is_joined(root) ? PATH_HOST_NAME : PATH_MASTER_NAME, err);
}

/* The part of a configured directory that follows the prefix; NULL if it lies elsewhere. */
static const char *after_prefix(enum install_directory which)
{
    if (!text_starts_with(configured[which], DROVER_PREFIX "/"))
        return NULL;
    return configured[which] + strlen(DROVER_PREFIX);
}

/* The prefix that the running program is really under, or NULL. */
static char *actual_prefix(void)
{
    char program[PATH_MAX];
    ssize_t size = readlink("/proc/self/exe", program, sizeof program);
    const char *end = size > 0 ? memrchr(program, '/', (size_t)size) : NULL;
    if (!end)
        return NULL;
    for (enum install_directory which = INSTALL_COMMANDS; which <= INSTALL_HELPERS; which++) {
        const char *suffix = after_prefix(which);
        size_t length = suffix ? strlen(suffix) : SIZE_MAX;
        if (length <= (size_t)(end - program) && memcmp(end - length, suffix, length) == 0)
            return xmemdup(program, (size_t)(end - program) - length);
    }
    return NULL;
}

char *install_directory_under(const char *prefix, enum install_directory which)
{
    const char *suffix = after_prefix(which);
    return prefix && suffix ? xformat("%s%s", prefix, suffix) : xformat("%s", configured[which]);
}

char *install_directory(enum install_directory which)
{
    char *prefix = actual_prefix();
    char *path = install_directory_under(prefix, which);
    free(prefix);
    return path;
}

char *install_file(enum install_directory which, const char *name)
{
    char *directory = install_directory(which);
    char *path = path_join(directory, name);
    free(directory);
    return path;
}

void plugin_directories(struct texts *directories)
{
    texts_split(directories, text_or(getenv("DROVER_PLUGIN_PATH"), ""), ":");
    texts_adopt(directories, install_directory(INSTALL_PLUGINS));
}

char *find_plugin_file(const char *name, struct drover_error *err)
{
    if (strchr(name, '/') || text_equal(strrchr(name, '.'), ".so")) {
        error_set(err, DROVER_ERROR_INVALID, "name the plugin %s with no directory and no .so",
                  name);
        return NULL;
    }
    struct texts directories = { 0 };
    plugin_directories(&directories);
    char *path = NULL;
    ARRAY_EACH(directory, &directories) {
        path = xformat("%s/%s.so", *directory, name);
        if (path[0] == '/' && access(path, F_OK) == 0)
            break;
        text_replace(&path, NULL);
    }
    if (!path) {
        char *searched = texts_join(&directories, ", ");
        error_set(err, DROVER_ERROR_NOT_FOUND,
                  "there is no plugin %s.so in %s; check the name and its letter case, install it, "
                  "or set DROVER_PLUGIN_PATH to its absolute directory",
                  name, searched);
        free(searched);
    }
    texts_clear(&directories);
    return path;
}
