#include "shepherd/command.h"

#include <string.h>
#include <unistd.h>

#include "model/environment.h"
#include "model/hook_name.h"
#include "shepherd/substitution.h"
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

static void make_login_shell(struct command *command)
{
    char **arguments = texts_vector(&command->arguments);
    command->program = arguments[0];
    arguments[0] = xformat("-%s", basename(command->program));
}

static bool is_login_shell(const struct start *start, const char *shell)
{
    return texts_contain(&start->login_shells, basename(shell));
}

static struct command script_command(const struct shepherd *shepherd)
{
    const struct start *start = &shepherd->start;
    struct command command = { .role = "the script's interpreter" };
    if (!start->ignore_hash_bang)
        add_interpreter(&start->script, &command.arguments);
    if (command.arguments.count == 0) {
        add_shell(shepherd, start->shell, &command.arguments);
        if (is_login_shell(start, texts_vector(&command.arguments)[0]))
            make_login_shell(&command);
    }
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

static struct command bare_command(const struct shepherd *shepherd)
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

/* A login shell's first word is no program, so that becomes an option. */
static struct texts plain_words(struct command command)
{
    if (command.program) {
        free(command.arguments.items[0]);
        command.arguments.items[0] = command.program;
        *ARRAY_INSERT(&command.arguments, 1) = xstrdup("-l");
    }
    return command.arguments;
}

static struct command main_command(const struct shepherd *shepherd)
{
    const char *shell = shepherd->start.job.spec.dialect.login_shell;
    if (!shell)
        return bare_command(shepherd);
    const char *const wrapper[] = { shell, "-l", "-c", "exec \"$@\"", shell };
    struct command command = { .role = "the login shell" };
    for (size_t i = 0; i < LENGTH_OF(wrapper); i++)
        texts_add(&command.arguments, wrapper[i]);
    struct texts job = plain_words(bare_command(shepherd));
    add_all(&command.arguments, &job);
    texts_clear(&job);
    return command;
}

static struct command login_command(const struct shepherd *shepherd)
{
    struct command command = { .role = "the shell" };
    add_shell(shepherd, login_shell(&shepherd->start), &command.arguments);
    make_login_shell(&command);
    return command;
}

static void tell_starter(const struct shepherd *shepherd, struct texts *environment)
{
    const struct start *start = &shepherd->start;
    struct texts shell = { 0 };
    add_shell(shepherd, start->shell, &shell);
    char *path = texts_join(&shell, " ");
    environment_set(environment, "SGE_STARTER_SHELL_PATH", path);
    environment_set(environment, "SGE_STARTER_SHELL_START_MODE",
                    start->ignore_hash_bang ? "posix_compliant" : "unix_behavior");
    environment_set(environment, "SGE_STARTER_USE_LOGIN_SHELL",
                    is_login_shell(start, path) ? "true" : "false");
    free(path);
    texts_clear(&shell);
}

/* Whatever the job is, `exec "$@"` in the starter runs it. */
static struct command starter_command(const struct shepherd *shepherd, struct command *job,
                                      bool is_script)
{
    const struct start *start = &shepherd->start;
    struct command command = { .role = "the starter_method",
                               .arguments = substitution_words(shepherd, start->methods.starter),
                               .is_sites = true };
    if (is_script) {
        texts_adopt(&command.arguments, spool_path(shepherd->site->root, start->run, SPOOL_SCRIPT));
        add_all(&command.arguments, &start->job.spec.arguments);
    } else {
        add_all(&command.arguments, &job->arguments);
    }
    texts_clear(&job->arguments);
    return command;
}

struct texts command_of_job(const struct shepherd *shepherd)
{
    return plain_words(main_command(shepherd));
}

struct command command_for_step(const struct shepherd *shepherd,
                                const struct attachment *attachment, struct texts *environment)
{
    const struct start *start = &shepherd->start;
    bool is_further = attachment && attachment->command.count;
    if (!is_further && !start->job.spec.command)
        return login_command(shepherd);
    struct command command = is_further ? binary_command(shepherd, &attachment->command,
                                                         attachment->no_shell, login_shell(start))
                                        : main_command(shepherd);
    if (!is_further && shepherd->hook_command.count) {
        command = (struct command){ .role = "the starter hook's command", .is_sites = true };
        add_all(&command.arguments, &shepherd->hook_command);
    } else if (start->methods.starter && !is_hook(start->methods.starter)) {
        tell_starter(shepherd, environment);
        command = starter_command(shepherd, &command, !is_further && !start->job.spec.binary);
    }
    if (!command.program)
        command.program = texts_vector(&command.arguments)[0];
    return command;
}

struct command command_for_procedure(const struct shepherd *shepherd,
                                     const struct procedure *procedure)
{
    struct command command = { .role = procedure->is_users ? "the shell" : "the program",
                               .is_sites = !procedure->is_users };
    if (procedure->is_users) {
        texts_add(&command.arguments, shepherd->start.shell);
        texts_add(&command.arguments, "-c");
        texts_add(&command.arguments, procedure->text);
    } else {
        command.arguments = substitution_words(shepherd, procedure->text);
    }
    command.program = texts_vector(&command.arguments)[0];
    return command;
}
