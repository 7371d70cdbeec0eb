/* The installed programs, and whether a shell finds them. */
#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "doctor/checks.h"

/* Not drover-web, which is optional. */
static const struct {
    enum install_directory directory;
    const char *name;
} programs[] = {
    { INSTALL_COMMANDS, "drover" },         { INSTALL_DAEMONS, "droverd" },
    { INSTALL_DAEMONS, "drover-execd" },    { INSTALL_HELPERS, "drover-bridge" },
    { INSTALL_HELPERS, "drover-ferry" },    { INSTALL_HELPERS, "drover-hook" },
    { INSTALL_HELPERS, "drover-jsv" },      { INSTALL_HELPERS, "drover-plugins" },
    { INSTALL_HELPERS, "drover-sensor" },   { INSTALL_HELPERS, "drover-shepherd" },
    { INSTALL_HELPERS, "drover-simulate" }, { INSTALL_HELPERS, "drover-top" },
};

static void check_replaceable(const char *path, struct report *report)
{
    struct stat file;
    if (stat(path, &file) < 0 || !(file.st_mode & S_IWOTH))
        return;
    report_add(report, LEVEL_ERROR, "every user can change %s, and so what the daemons run", path);
    report_command(report, "chmod o-w", path);
}

static void check_program(const char *path, struct report *report)
{
    if (access(path, F_OK) < 0) {
        report_add(report, LEVEL_ERROR, "cannot find %s: %m", path);
        report_remedy(report, "install Drover again");
    } else if (access(path, X_OK) < 0) {
        report_add(report, LEVEL_ERROR, "cannot run %s: %m", path);
        report_command(report, "chmod 755", path);
    } else {
        check_replaceable(path, report);
    }
}

void check_programs(const struct exam *exam, struct report *report)
{
    (void)exam;
    for (size_t i = 0; i < LENGTH_OF(programs); i++) {
        char *path = install_file(programs[i].directory, programs[i].name);
        check_program(path, report);
        free(path);
    }
    for (enum install_directory which = INSTALL_COMMANDS; which <= INSTALL_PLUGINS; which++) {
        char *directory = install_directory(which);
        check_replaceable(directory, report);
        free(directory);
    }
    report_pass(report, "Drover " PACKAGE_VERSION " is installed whole");
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat file;
    return stat(path, &file) == 0 && file.st_dev == other->st_dev && file.st_ino == other->st_ino;
}

/* The names that the one program has in its directory. */
static struct texts list_commands(const char *directory, const struct stat *program)
{
    struct texts names = { 0 };
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = path_join(directory, entries[i]->d_name);
        if (is_same_file(path, program))
            texts_add(&names, entries[i]->d_name);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return names;
}

/* Moves the commands that a shell would find in `directory` from `sought` to `rivals`, or away. */
static void search_directory(const char *directory, const struct stat *program,
                             struct texts *sought, struct texts *rivals)
{
    struct texts left = { 0 };
    ARRAY_EACH(name, sought) {
        char *path = path_join(directory, *name);
        struct stat file;
        if (stat(path, &file) < 0 || !S_ISREG(file.st_mode) || access(path, X_OK) < 0)
            texts_add(&left, *name);
        else if (!is_same_file(path, program))
            texts_add(rivals, *name);
        free(path);
    }
    texts_clear(sought);
    *sought = left;
}

static void warn_of(const struct texts *names, const char *problem, const char *own_directory,
                    struct report *report)
{
    if (names->count == 0)
        return;
    char *list = texts_join(names, " ");
    report_add(report, LEVEL_WARNING, "%s: %s", problem, list);
    report_remedy(report, "put %s first on PATH, as the cluster's " PATH_SETTINGS " does",
                  own_directory);
    free(list);
}

static void search_path(const char *own_directory, const struct stat *program,
                        struct report *report)
{
    struct texts sought = list_commands(own_directory, program);
    struct texts directories = { 0 };
    texts_split(&directories, text_or(getenv("PATH"), ""), ":");
    ARRAY_EACH(directory, &directories) {
        struct texts rivals = { 0 };
        search_directory(*directory, program, &sought, &rivals);
        char *problem = xformat("other programs in %s come first on PATH", *directory);
        warn_of(&rivals, problem, own_directory, report);
        free(problem);
        texts_clear(&rivals);
    }
    warn_of(&sought, "commands are not on PATH", own_directory, report);
    texts_clear(&directories);
    texts_clear(&sought);
}

void check_path(const struct exam *exam, struct report *report)
{
    (void)exam;
    char *directory = install_directory(INSTALL_COMMANDS);
    char *path = path_join(directory, "drover");
    struct stat program;
    if (stat(path, &program) == 0)
        search_path(directory, &program, report);
    else
        report_add(report, LEVEL_SKIPPED, "cannot find %s: %m", path);
    report_pass(report, "qsub and its kin are those in %s", directory);
    free(path);
    free(directory);
}
