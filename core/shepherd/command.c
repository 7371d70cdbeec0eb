#include "shepherd/command.h"

#include <string.h>
#include <unistd.h>

#include "wire/spool.h"

#define BLANKS " \t"

static void add_all(struct texts *words, const struct texts *more)
{
    ARRAY_EACH(word, more)
        texts_add(words, *word);
}

/* Accounts that may not log in can still run jobs. */
static const char *login_shell(const struct start *start)
{
    const char *name = basename(start->login.shell);
    return strcmp(name, "nologin") == 0 || strcmp(name, "false") == 0 ? start->shell
                                                                      : start->login.shell;
}

/* The shell from -S, or else `fallback`. People also write -S "/usr/bin/env bash". */
static void add_shell(const struct shepherd *shepherd, const char *fallback, struct texts *words)
{
    char *named = job_path_for_host(shepherd->start.job.spec.shell, shepherd_host(shepherd));
    if (named && access(named, F_OK) < 0)
        texts_split(words, named, BLANKS);
    if (words->count == 0)
        texts_add(words, text_or(named, fallback));
    free(named);
}

/*
 * Reads "#!" as the kernel would: an interpreter and at most one argument. Doing it here lets the
 * spool be mounted noexec, and lets a failure name the interpreter that is missing.
 */
static void add_interpreter(const struct bytes *script, struct texts *words)
{
    if (!text_starts_with(script->data, "#!"))
        return;
    const char *line = script->data + 2 + strspn(script->data + 2, BLANKS);
    size_t length = strcspn(line, BLANKS "\n");
    if (length == 0)
        return;
    texts_adopt(words, xmemdup(line, length));
    const char *argument = line + length + strspn(line + length, BLANKS);
    length = strcspn(argument, "\n");
    while (length > 0 && strchr(BLANKS, argument[length - 1]))
        length--;
    if (length > 0)
        texts_adopt(words, xmemdup(argument, length));
}

static struct command script_command(const struct shepherd *shepherd)
{
    const struct start *start = &shepherd->start;
    struct command command = { .role = "the script's interpreter" };
    if (!start->ignore_hash_bang)
        add_interpreter(&start->script, &command.arguments);
    if (command.arguments.count == 0)
        add_shell(shepherd, start->shell, &command.arguments);
    texts_adopt(&command.arguments, spool_path(shepherd->site->root, start->run, SPOOL_SCRIPT));
    add_all(&command.arguments, &start->job.spec.arguments);
    return command;
}

/* As in Grid Engine and ssh, the words are joined with spaces and the shell splits them again. */
static struct command binary_command(const struct shepherd *shepherd, const struct texts *words,
                                     bool no_shell, const char *shell)
{
    struct command command = { .role = no_shell ? "the command" : "the shell" };
    if (no_shell) {
        add_all(&command.arguments, words);
        return command;
    }
    add_shell(shepherd, shell, &command.arguments);
    texts_add(&command.arguments, "-c");
    texts_adopt(&command.arguments, texts_join(words, " "));
    return command;
}

static struct command main_command(const struct shepherd *shepherd)
{
    const struct start *start = &shepherd->start;
    const struct job_spec *spec = &start->job.spec;
    if (!spec->binary)
        return script_command(shepherd);
    struct texts words = { 0 };
    texts_add(&words, spec->command);
    add_all(&words, &spec->arguments);
    struct command command = binary_command(shepherd, &words, spec->no_shell,
                                            spec->interactive ? login_shell(start) : start->shell);
    texts_clear(&words);
    return command;
}

static struct command login_command(const struct shepherd *shepherd)
{
    struct command command = { .role = "the shell" };
    add_shell(shepherd, login_shell(&shepherd->start), &command.arguments);
    char **arguments = texts_vector(&command.arguments);
    command.program = arguments[0];
    arguments[0] = xformat("-%s", basename(command.program));
    return command;
}

struct command command_for_step(const struct shepherd *shepherd,
                                const struct attachment *attachment)
{
    bool is_further = attachment && attachment->command.count;
    if (!is_further && !shepherd->start.job.spec.command)
        return login_command(shepherd);
    struct command command =
        is_further ? binary_command(shepherd, &attachment->command, attachment->no_shell,
                                    login_shell(&shepherd->start))
                   : main_command(shepherd);
    command.program = texts_vector(&command.arguments)[0];
    return command;
}
