#include "cli/drover/cluster_directory.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "cli/drover/drover.h"

#define DRMAA_LIBRARY "libdrmaa.so.1.0"
#define PUBLIC_DIRECTORY 0755
#define PRIVATE_DIRECTORY 0700
#define PASSABLE_DIRECTORY 0711
#define PUBLIC_FILE 0644
#define PRIVATE_FILE 0600

static const struct {
    const char *name;
    mode_t mode;
} directories[] = {
    { CELL_NAME, PUBLIC_DIRECTORY },   { PATH_COMMON, PUBLIC_DIRECTORY },
    { PATH_RUN, PUBLIC_DIRECTORY },    { PATH_LOG, PRIVATE_DIRECTORY },
    { PATH_STORE, PRIVATE_DIRECTORY }, { PATH_SPOOL, PASSABLE_DIRECTORY },
    { PATH_TMP, PUBLIC_DIRECTORY },
};

static const char site_request[] =
    "# Default options for every qsub and qrsh, such as: -l h_rt=24:00:00\n";

bool cluster_exists(const char *root)
{
    char *path = path_join(root, PATH_MASTER_NAME);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

struct settings cluster_variables(const char *root)
{
    struct settings variables = { 0 };
    settings_put(&variables, "DROVER_ROOT", root);
    settings_put(&variables, "SGE_ROOT", root);
    settings_put(&variables, "SGE_CELL", CELL_NAME);
    settings_put(&variables, "SGE_CLUSTER_NAME", CLUSTER_NAME);
    char *library = install_file(INSTALL_LIBRARIES, DRMAA_LIBRARY);
    settings_put(&variables, "DRMAA_LIBRARY_PATH", library);
    free(library);
    return variables;
}

static void add_quoted(struct buffer *out, const char *text)
{
    buffer_add_char(out, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add_text(out, "'\\'");
        buffer_add_char(out, *text);
    }
    buffer_add_char(out, '\'');
}

static char *settings_script(const char *root)
{
    struct buffer script = { 0 };
    struct settings variables = cluster_variables(root);
    buffer_add_text(&script, "# Source this file to use the cluster.\n");
    ARRAY_EACH(variable, &variables) {
        buffer_printf(&script, "export %s=", variable->name);
        add_quoted(&script, variable->value);
        buffer_add_char(&script, '\n');
    }
    char *commands = install_directory(INSTALL_COMMANDS);
    buffer_add_text(&script, "export PATH=");
    add_quoted(&script, commands);
    buffer_add_text(&script, ":\"$PATH\"\n");
    free(commands);
    settings_clear(&variables);
    return buffer_take_text(&script);
}

static int check_empty(const char *root, struct drover_error *err)
{
    DIR *directory = opendir(root);
    if (!directory)
        return FAIL(err, "cannot read %s: %m", root);
    int status = 0;
    for (const struct dirent *entry; status == 0 && (entry = readdir(directory));) {
        const char *name = entry->d_name;
        bool harmless =
            strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, "lost+found") == 0;
        if (!harmless)
            status =
                FAIL(err, "%s is not empty, and is no cluster; choose another directory", root);
    }
    closedir(directory);
    return status;
}

static int make_root(const char *root, struct drover_error *err)
{
    mode_t mode = geteuid() == 0 ? PUBLIC_DIRECTORY : PRIVATE_DIRECTORY;
    char *path = xstrdup(root);
    int status = 0;
    for (char *slash = strchr(path + 1, '/'); status == 0 && slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        status = access(path, F_OK) == 0 ? 0 : make_directory(path, mode, err);
        *slash = '/';
    }
    free(path);
    struct stat owner;
    if (status < 0 || make_directory(root, mode, err) < 0 || check_empty(root, err) < 0)
        return -1;
    if (stat(root, &owner) == 0 && owner.st_uid != geteuid())
        return DENIED(err, "%s belongs to another user; choose a directory of your own", root);
    return chmod(root, mode) < 0 ? FAIL(err, "cannot set the mode of %s: %m", root) : 0;
}

int cluster_directory_write(const char *root, const char *name, const char *text,
                            struct drover_error *err)
{
    char *path = path_join(root, name);
    int status = replace_file(path, text, PUBLIC_FILE, err);
    free(path);
    return status;
}

int cluster_directory_name_store(const char *root, const char *directory, const char *store,
                                 struct drover_error *err)
{
    if (!store)
        return 0;
    char *path = xformat("%s/%s/" STORE_LOCATION, root, directory);
    char *line = xformat("%s\n", store);
    int status = replace_file(path, line, PRIVATE_FILE, err);
    free(line);
    free(path);
    return status;
}

static int fill_root(const char *root, struct drover_error *err)
{
    int status = 0;
    for (size_t i = 0; status == 0 && i < LENGTH_OF(directories); i++) {
        char *path = path_join(root, directories[i].name);
        status = make_directory(path, directories[i].mode, err);
        free(path);
    }
    char *script = settings_script(root);
    if (status < 0 || cluster_directory_write(root, PATH_SETTINGS, script, err) < 0 ||
        cluster_directory_write(root, PATH_SITE_REQUEST, site_request, err) < 0)
        status = -1;
    free(script);
    return status;
}

/* A job is acknowledged only once it is safe, which includes the names on the way to the store. */
int cluster_directory_sync(const char *root, struct drover_error *err)
{
    static const char *const names[] = { PATH_STORE, PATH_COMMON, CELL_NAME, "." };
    int status = 0;
    for (size_t i = 0; status == 0 && i < LENGTH_OF(names); i++) {
        char *path = path_join(root, names[i]);
        status = sync_directory(path, err);
        free(path);
    }
    char *parent = path_join(root, "..");
    if (status == 0 && access(parent, R_OK) == 0)
        status = sync_directory(parent, err);
    free(parent);
    return status;
}

void cluster_directory_undo(const char *root)
{
    static const char *const files[] = { PATH_SITE_FILE, PATH_HOST_NAME, PATH_HOST_KEY,
                                         PATH_MASTERS, PATH_MASTER_MARK };
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        char *path = path_join(root, files[i]);
        unlink(path);
        free(path);
    }
    for (size_t i = 0; i < LENGTH_OF(directories); i++) {
        char *path = path_join(root, directories[i].name);
        remove_tree(path);
        free(path);
    }
}

int cluster_directory_make(const char *root, struct drover_error *err)
{
    if (text_has_control(root) || strchr(root, ':'))
        return INVALID(err, "%s holds a colon or a control character, which a job's PATH cannot",
                       root);
    if (make_root(root, err) < 0)
        return -1;
    if (fill_root(root, err) == 0)
        return 0;
    cluster_directory_undo(root);
    return -1;
}
