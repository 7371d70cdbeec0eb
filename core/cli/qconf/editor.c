#include "cli/qconf/editor.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "libdrover/words.h"

enum {
    EXIT_NOT_RUN = 127
};

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

/* The editor's keys for interrupting and quitting are not meant for qconf. */
static int wait_for(pid_t child)
{
    sighandler_t on_interrupt = signal(SIGINT, SIG_IGN);
    sighandler_t on_quit = signal(SIGQUIT, SIG_IGN);
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    signal(SIGINT, on_interrupt);
    signal(SIGQUIT, on_quit);
    return status;
}

/* The variable is a command line, such as "code --wait"; the path stays a word of its own. */
static int run_editor(const char *path, struct drover_error *err)
{
    const char *editor = variable_or("VISUAL", variable_or("EDITOR", "vi"));
    char *script = xformat("%s \"$@\"", editor);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", script, "sh", path, (char *)NULL);
        _exit(EXIT_NOT_RUN);
    }
    free(script);
    if (child < 0)
        return FAIL(err, "cannot start the editor: %m");
    if (wait_for(child) != 0)
        return FAIL(err,
                    "the editor \"%s\" failed, so nothing is changed; $VISUAL or $EDITOR "
                    "names it",
                    editor);
    return 0;
}

static bool was_touched(const char *path, const char *original)
{
    struct buffer text = { 0 };
    struct drover_error err;
    bool touched = read_file(path, OPTIONS_FILE_MAX_SIZE, &text, &err) < 0
                       ? err.code != DROVER_ERROR_NOT_FOUND
                       : !text_equal(buffer_text(&text), original);
    buffer_clear(&text);
    return touched;
}

int draft_load(const struct command *command, const char *path, draft_save *save,
               const void *context, struct drover_error *err)
{
    struct document document = { 0 };
    int status = document_read(&document, path, err);
    if (status == 0)
        status = save(command, &document, context, err);
    document_clear(&document);
    return status;
}

static int edit_file(const struct command *command, const struct draft *draft, const char *path,
                     struct drover_error *err)
{
    if (replace_file(path, draft->text, S_IRUSR | S_IWUSR, err) < 0 || run_editor(path, err) < 0)
        return -1;
    if (!draft->is_new && !was_touched(path, draft->text)) {
        say_on_stderr("nothing was changed");
        return 0;
    }
    return draft_load(command, path, draft->save, draft->context, err);
}

/* The option that reads a file is that of the editor, with a capital. */
static void tell_where(const struct command *command, const char *path, struct drover_error *err)
{
    const char *option = command->option->name;
    complain(err, EXIT_FAILURE);
    say_on_stderr("your text is kept; to load it: qconf -%c%s %s", toupper(option[1]), option + 2,
                  path);
    *err->message = '\0';
}

int draft_edit(const struct command *command, const struct draft *draft, struct drover_error *err)
{
    const char *parent = variable_or("TMPDIR", "/tmp");
    char *template = path_join(parent, "qconf.XXXXXX");
    char *directory = path_absolute(template);
    free(template);
    if (!mkdtemp(directory)) {
        free(directory);
        return FAIL(err, "cannot make a file to edit in %s: %m; set $TMPDIR", parent);
    }
    char *path = path_join(directory, draft->name);
    int status = edit_file(command, draft, path, err);
    if (status < 0 && was_touched(path, draft->text))
        tell_where(command, path, err);
    else
        remove_tree(directory);
    free(path);
    free(directory);
    return status;
}

int draft_refuse_conflict(struct drover_error *err)
{
    return FAIL(err, "someone changed it while you were editing; look at it again, because your "
                     "text would undo their change");
}
