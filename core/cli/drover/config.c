/* drover config: its command lines. */
#include "cli/drover/config.h"

#include <stdio.h>

#include "base/spelling.h"
#include "cli/config/writer.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"

enum {
    EXIT_TROUBLE = 2 /* as diff has it */
};

enum operand {
    OPERAND_IS_NONE,
    OPERAND_IS_PATH,
    OPERAND_IS_REVISION /* and optional */
};

struct subcommand {
    const char *name;
    config_action *act;
    const char *help;
    enum operand operand;
    struct syntax syntax;
};

struct command_line {
    const struct subcommand *subcommand;
    struct config_options options;
};

static int take_operand(struct command_line *line, const char *word, struct drover_error *err)
{
    struct config_options *options = &line->options;
    enum operand operand = line->subcommand->operand;
    if (operand == OPERAND_IS_REVISION && !options->revision)
        return parse_integer(word, 1, INT32_MAX, &options->revision, err);
    if (operand != OPERAND_IS_PATH)
        return flags_refuse_operand(word, err);
    if (options->path)
        return INVALID(err, "\"%s\" is one path too many; for several files, name their directory",
                       word);
    options->path = word;
    return 0;
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct command_line *line = context;
    struct config_options *options = &line->options;
    if (which == FLAG_OPERAND)
        return take_operand(line, argument, err);
    const char *flag = line->subcommand->syntax.flags[which].name;
    options->force |= text_equal(flag, "--force");
    options->offline |= text_equal(flag, "--offline");
    options->json |= text_equal(flag, "--json");
    if (text_equal(flag, "--message"))
        options->message = argument;
    if (text_equal(flag, "--revision"))
        return parse_integer(argument, 1, INT32_MAX, &options->revision, err);
    if (text_equal(flag, "--last"))
        return parse_integer(argument, 1, INT32_MAX, &options->last, err);
    return 0;
}

static int reference_action(struct drover_client *client, const struct config_options *options,
                            struct drover_error *err)
{
    (void)client;
    (void)options;
    (void)err;
    config_print_reference();
    return EXIT_SUCCESS;
}

static const struct flag check_flags[] = {
    { "--offline", NULL, "ignore this machine's cluster; the files are for another" },
};
static const struct flag diff_flags[] = {
    { "--revision", "N", "compare with that revision instead" },
    { "--json", NULL, "print a JSON array" },
};
static const struct flag apply_flags[] = {
    { "--force", NULL, "discard what qconf or a rollback has changed since the last apply" },
    { "--message", "TEXT", "the summary for the log" },
};
static const struct flag export_flags[] = {
    { "--revision", "N", "print that revision instead" },
};
static const struct flag log_flags[] = {
    { "--last", "N", "only the newest N" },
    { "--json", NULL, "print JSON" },
};
static const struct flag rollback_flags[] = {
    { "--message", "TEXT", "the summary for the log" },
};

/* clang-format off */
static const struct subcommand subcommands[] = {
    { "check", config_check_action, "look for mistakes in files", OPERAND_IS_PATH,
      { "drover config check [OPTION...] PATH",
        "Checks a file, or a directory's *.conf, and names the settings that have no effect. It\n"
        "needs no cluster, but asks a master that runs whether it would take them.\n",
        FLAGS(check_flags), .take = take } },
    { "diff", config_diff_action, "say what applying them would change", OPERAND_IS_PATH,
      { "drover config diff [OPTION...] PATH",
        "Compares files with the configuration in force. The exit status is 0 if they are the\n"
        "same, 1 if they differ, and 2 for trouble.\n",
        FLAGS(diff_flags), .take = take } },
    { "apply", config_apply_action, "put them in force", OPERAND_IS_PATH,
      { "drover config apply [OPTION...] PATH",
        "Makes a file, or a directory's *.conf, the whole configuration: at once, and all of it\n"
        "or nothing. What the files leave out is removed.\n",
        FLAGS(apply_flags), .take = take } },
    { "export", config_export_action, "print the configuration as a file", OPERAND_IS_NONE,
      { "drover config export [OPTION...]",
        "Prints what differs from the defaults in the configuration in force, ready to apply.\n",
        FLAGS(export_flags), .take = take } },
    { "log", config_log_action, "list its revisions, or show one", OPERAND_IS_REVISION,
      { "drover config log [OPTION...] [REVISION]",
        "Lists who changed the configuration, when and how; or says what one revision changed.\n",
        FLAGS(log_flags), .take = take } },
    { "rollback", config_rollback_action, "go back to an earlier one", OPERAND_IS_REVISION,
      { "drover config rollback [OPTION...] [REVISION]",
        "Puts an earlier revision in force as a new one; by default the one before this.\n",
        FLAGS(rollback_flags), .take = take } },
    { "reference", reference_action, "describe every setting", OPERAND_IS_NONE,
      { "drover config reference", "Prints every section and setting, as Markdown.\n",
        .take = take } },
};
/* clang-format on */

static int run(struct drover_client *client, const struct subcommand *subcommand, char **words)
{
    int failure = subcommand->act == config_diff_action ? EXIT_TROUBLE : EXIT_FAILURE;
    struct command_line line = { .subcommand = subcommand };
    int status = flags_parse(&subcommand->syntax, words, &line);
    if (status != FLAGS_PROCEED)
        return status == EXIT_SUCCESS ? status : failure;
    struct drover_error err;
    if (subcommand->operand == OPERAND_IS_PATH && !line.options.path)
        status = INVALID(&err, "name a file or a directory: %s", subcommand->syntax.usage);
    else
        status = subcommand->act(client, &line.options, &err);
    return status < 0 ? complain(&err, failure) : status;
}

static void print_help(FILE *out)
{
    fputs("usage: drover config COMMAND [OPTION...]\n"
          "Keeps the cluster's configuration in files.\n",
          out);
    for (size_t i = 0; i < LENGTH_OF(subcommands); i++)
        fprintf(out, "  %-11s%s\n", subcommands[i].name, subcommands[i].help);
    fputs("Each explains itself with --help.\n", out);
}

int drover_config_main(struct drover_client *client, char **words)
{
    struct spelling spelling = { .typed = text_or(words[0], "") };
    for (size_t i = 0; i < LENGTH_OF(subcommands); i++) {
        if (text_equal(spelling.typed, subcommands[i].name))
            return run(client, &subcommands[i], words + 1);
        spelling_consider(&spelling, subcommands[i].name);
    }
    if (text_equal(words[0], "--help") || text_equal(words[0], "-help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (words[0])
        say_on_stderr("drover: unknown command \"config %s\"%s", words[0],
                      spelling_hint(&spelling).text);
    print_help(stderr);
    return EXIT_USAGE;
}
