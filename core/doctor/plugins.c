/* The plugins that the daemons could not put to work, and those that they could not load. */
#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/paths.h"
#include "doctor/checks.h"
#include "workshop/probe.h"

static void check_in_use(const struct status *daemon, struct texts *seen, struct report *report)
{
    ARRAY_EACH(plugin, &daemon->plugins) {
        if (!plugin->fault)
            continue;
        texts_adopt(seen, xformat("%s.so", plugin->name));
        report_add(report, LEVEL_ERROR, "%s %s is not at work: %s", text_or(plugin->kind, "plugin"),
                   plugin->name, plugin->fault);
        report_remedy(report, "mend it, or take it out of the configuration");
    }
}

static void check_file(const char *path, struct report *report)
{
    struct stat file;
    if (stat(path, &file) == 0 && (file.st_mode & S_IWOTH)) {
        /* It is not loaded, since that would run whatever a user has put there. */
        report_add(report, LEVEL_ERROR, "every user can change %s", path);
        report_command(report, "chmod o-w", path);
        return;
    }
    struct probe probe = probe_plugin(path);
    if (probe.plugin.fault) {
        report_add(report, LEVEL_WARNING, "%s", probe.plugin.fault);
        report_remedy(report, "build or install %s again, or remove it", path);
    }
    probe_clear(&probe);
}

static int is_plugin_file(const struct dirent *entry)
{
    return fnmatch("*.so", entry->d_name, FNM_PERIOD) == 0;
}

/* A file whose name has been `seen` is hidden by an earlier one, or reported already. */
static void check_directory(const char *directory, struct texts *seen, struct report *report)
{
    struct dirent **entries = NULL;
    int count = *directory == '/' ? scandir(directory, &entries, is_plugin_file, alphasort) : -1;
    if (count < 0) {
        report_add(report, LEVEL_WARNING, "%s is not the absolute path of a readable directory",
                   directory);
        report_remedy(report, "correct DROVER_PLUGIN_PATH if it names that, or install again");
    }
    for (int i = 0; i < count; i++) {
        char *path = path_join(directory, entries[i]->d_name);
        if (!texts_contain(seen, entries[i]->d_name)) {
            texts_add(seen, entries[i]->d_name);
            check_file(path, report);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
}

void check_plugins(const struct exam *exam, struct report *report)
{
    struct texts seen = { 0 };
    check_in_use(&exam->leader.status, &seen, report);
    check_in_use(&exam->execd.status, &seen, report);
    struct texts directories = { 0 };
    plugin_directories(&directories);
    ARRAY_EACH(directory, &directories)
        check_directory(*directory, &seen, report);
    report_pass(report, "all %zu load", seen.count);
    texts_clear(&directories);
    texts_clear(&seen);
}
