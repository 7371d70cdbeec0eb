/* drover plugins new: a copy of an installed example, under another name. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/units.h"
#include "cli/flags.h"
#include "workshop/workshop.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define KINDS "policy, sensor, executor, observer, hook and client"

enum {
    LONGEST_NAME = 40,
    OPERAND_COUNT = 2
};

/* An example has its name only in strings, comments and the names of files. */
static const struct example {
    const char *kind;
    const char *name;
} examples[] = {
    { "policy", "short_first" },   { "sensor", "scratch_space" }, { "executor", "expendable" },
    { "observer", "failure_log" }, { "hook", "envfile" },         { "client", "run_and_wait" },
};

struct project {
    const struct example *example;
    const char *name;
    char *source; /* the example's directory */
};

static int choose_example(struct project *project, const char *kind, struct drover_error *err)
{
    for (size_t i = 0; i < LENGTH_OF(examples); i++)
        if (strcasecmp(kind, examples[i].kind) == 0)
            project->example = &examples[i];
    if (!project->example)
        return INVALID(err, "there is no example of kind \"%s\"; there are " KINDS, kind);
    char *folder = xformat("examples/%s", project->example->kind);
    project->source = install_file(INSTALL_DATA, folder);
    free(folder);
    return 0;
}

static int check_name(const char *name, struct drover_error *err)
{
    size_t length = strspn(name, LETTERS "0123456789_");
    if (name[length] || length > LONGEST_NAME || strspn(name, LETTERS) == 0)
        return INVALID(err,
                       "\"%s\" will not do as a name; use up to %d small letters, digits and "
                       "underscores, with a letter first",
                       name, LONGEST_NAME);
    if (text_equal(name, "all") || text_equal(name, "check") || text_equal(name, "clean"))
        return INVALID(err, "\"%s\" is a target of the Makefile; choose another name", name);
    if (text_equal(name, "none"))
        return INVALID(err, "\"none\" means an empty list of plugins; choose another name");
    char *installed = find_plugin_file(name, err);
    if (!installed)
        return 0;
    error_set(err, DROVER_ERROR_INVALID, "%s has that name already; choose another", installed);
    free(installed);
    return -1;
}

/* The caller frees the result. */
static char *renamed(const struct project *project, const char *text)
{
    const char *old_name = project->example->name;
    struct buffer result = { 0 };
    for (const char *found; (found = strstr(text, old_name)); text = found + strlen(old_name)) {
        buffer_add(&result, text, (size_t)(found - text));
        buffer_add_text(&result, project->name);
    }
    buffer_add_text(&result, text);
    return buffer_take_text(&result);
}

static int write_file(const char *path, const char *text, struct drover_error *err)
{
    mode_t mode = text_starts_with(text, "#!") ? ACCESSPERMS : DEFFILEMODE;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    int status = 0;
    if (fd < 0 || write_all(fd, text, strlen(text)) < 0)
        status = FAIL(err, "cannot write %s: %m", path);
    close_fd(&fd);
    return status;
}

static int copy_file(const struct project *project, const char *file, struct drover_error *err)
{
    char *from = path_join(project->source, file);
    char *new_name = renamed(project, file);
    char *to = path_join(project->name, new_name);
    struct buffer contents = { 0 };
    int status = read_file(from, MIB, &contents, err);
    char *text = renamed(project, buffer_text(&contents));
    if (status == 0)
        status = write_file(to, text, err);
    free(text);
    buffer_clear(&contents);
    free(to);
    free(new_name);
    free(from);
    return status;
}

/* Someone may have run make among the installed examples. */
static int is_source(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return text_equal(entry->d_name, "Makefile") || text_equal(suffix, ".c") ||
           text_equal(suffix, ".sh");
}

static int make_folder(const char *name, struct drover_error *err)
{
    if (mkdir(name, ACCESSPERMS) == 0)
        return 0;
    if (errno == EEXIST)
        return FAIL(err, "%s exists already; remove it, or choose another name", name);
    return FAIL(err, "cannot create %s: %m", name);
}

static int copy_example(const struct project *project, struct drover_error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(project->source, &entries, is_source, alphasort);
    if (count < 0)
        return FAIL(err, "cannot read %s: %m; install the package libdrover-dev, or Drover again",
                    project->source);
    int status = make_folder(project->name, err);
    for (int i = 0; i < count; i++) {
        if (status == 0)
            status = copy_file(project, entries[i]->d_name, err);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static void say_what_is_next(const struct project *project)
{
    char *library = install_directory(INSTALL_PLUGINS);
    *strrchr(library, '/') = '\0';
    say("The new %s is %s/%s.c. To build and test it:", project->example->kind, project->name,
        project->name);
    say("  export PKG_CONFIG_PATH=%s/pkgconfig", library);
    say("  make -C %s check", project->name);
    free(library);
}

static int create(const struct texts *operands, struct drover_error *err)
{
    if (operands->count != OPERAND_COUNT)
        return INVALID(err, "give a kind and a name, as in \"drover plugins new policy mine\"");
    struct project project = { .name = operands->items[1] };
    if (check_name(project.name, err) < 0 || choose_example(&project, operands->items[0], err) < 0)
        return -1;
    int status = copy_example(&project, err);
    if (status == 0)
        say_what_is_next(&project);
    free(project.source);
    return status;
}

static int take(void *operands, int which, const char *argument, struct drover_error *err)
{
    (void)which;
    (void)err;
    texts_add(operands, argument);
    return 0;
}

int plugins_new_main(struct drover_client *client, char **words)
{
    (void)client;
    static const struct syntax syntax = {
        "drover plugins new KIND NAME",
        "Writes the directory NAME, with a working example, its Makefile and its test.\n"
        "The kinds are " KINDS ".\n",
        .take = take
    };
    struct texts operands = { 0 };
    struct drover_error err;
    int status = flags_parse(&syntax, words, &operands);
    if (status == FLAGS_PROCEED && create(&operands, &err) < 0)
        status = complain(&err, err.code == DROVER_ERROR_INVALID ? EXIT_USAGE : EXIT_FAILURE);
    texts_clear(&operands);
    return status == FLAGS_PROCEED ? EXIT_SUCCESS : status;
}
