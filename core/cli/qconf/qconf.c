/* qconf: reads the whole command line, and then carries out its options in turn. */
#include "cli/qconf/qconf.h"

#include <string.h>

#include "cli/flags.h"
#include "cli/json.h"

#define JSON_OPTION "--json"

struct plan {
    ARRAY_OF(struct command) commands;
    bool json;
    bool wants_help;
};

int command_names(const struct command *command, size_t first, struct texts *names,
                  struct drover_error *err)
{
    for (size_t i = first; i < command->words.count; i++)
        texts_split(names, command->words.items[i], ", \t\r\n");
    return names->count ? 0 : INVALID(err, "%s: the list of names is empty", command->option->name);
}

const struct object_kind *command_kind(const struct command *command, const char *name)
{
    const struct object_kind *kind = command->option->kind;
    return kind == &host_config_kind && strcasecmp(name, CONFIG_GLOBAL) == 0 ? &global_kind : kind;
}

int command_print_names(const struct command *command, const struct texts *names, const char *noun,
                        struct drover_error *err)
{
    if (names->count == 0 && !command->json)
        return NOT_FOUND(err, "no %s defined", noun);
    print_names(names, command->json);
    return 0;
}

static void print_help(const struct options *options)
{
    ARRAY_OF(struct flag) flags = { 0 };
    ARRAY_EACH(option, options)
        *ARRAY_PUSH(&flags) = (struct flag){ option->name, option->operands, option->help };
    *ARRAY_PUSH(&flags) = (struct flag){ JSON_OPTION, NULL, "show and list in JSON" };
    flags_print_help(&(struct syntax){
        .usage = "qconf OPTION...",
        .description = "Shows or changes the cluster's configuration, one option after another.\n",
        .flags = flags.items,
        .flag_count = flags.count });
    ARRAY_CLEAR(&flags);
}

/* Only a VALUE may look like an option: no name does, and a file's can start with "./". */
static bool can_be(const char *word, const char *operand)
{
    return word && (*word != '-' || text_equal(operand, "VALUE"));
}

static int take_operands(struct command *command, char ***words, struct drover_error *err)
{
    const struct option *option = command->option;
    struct texts operands = { 0 };
    texts_split(&operands, text_or(option->operands, ""), " ");
    int status = 0;
    ARRAY_EACH(operand, &operands) {
        if (can_be(**words, *operand))
            texts_add(&command->words, *(*words)++);
        else if (**operand != '[')
            status = INVALID(err, "%s must be followed by %s", option->name, option->operands);
        bool takes_more = operand == &operands.items[operands.count - 1] && strstr(*operand, "...");
        while (takes_more && can_be(**words, *operand))
            texts_add(&command->words, *(*words)++);
    }
    texts_clear(&operands);
    return status;
}

static int take_option(struct plan *plan, const struct options *options, char ***words,
                       struct drover_error *err)
{
    const char *word = *(*words)++;
    if (*word != '-')
        return flags_refuse_operand(word, err);
    if (text_equal(word, JSON_OPTION)) {
        plan->json = true;
        return 0;
    }
    if (text_equal(word, "--help") || text_equal(word, "-help")) {
        plan->wants_help = true;
        return 0;
    }
    struct command *command = ARRAY_PUSH(&plan->commands);
    command->option = qconf_options_find(options, word, err);
    return command->option ? take_operands(command, words, err) : -1;
}

static int read_plan(struct plan *plan, const struct options *options, char **words,
                     struct drover_error *err)
{
    while (*words && !plan->wants_help)
        if (take_option(plan, options, &words, err) < 0)
            return -1;
    if (plan->commands.count == 0 && !plan->wants_help)
        return INVALID(err, "nothing to do; --help lists the options");
    return 0;
}

/* A change that fails ends the run, because the options after it may count on it. */
static int carry_out(struct drover_client *client, const struct plan *plan)
{
    int status = EXIT_SUCCESS;
    ARRAY_EACH(command, &plan->commands) {
        struct drover_error err = { 0 };
        command->client = client;
        command->json = plan->json;
        if (command->option->action(command, &err) == 0)
            continue;
        status = *err.message ? complain(&err, EXIT_FAILURE) : EXIT_FAILURE;
        if (!text_starts_with(command->option->name, "-s"))
            break;
    }
    return status;
}

int qconf_main(struct drover_client *client, char **words)
{
    struct options options = qconf_options_create();
    struct plan plan = { 0 };
    struct drover_error err;
    int status = EXIT_SUCCESS;
    if (read_plan(&plan, &options, words, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (plan.wants_help)
        print_help(&options);
    else
        status = carry_out(client, &plan);
    ARRAY_EACH(command, &plan.commands)
        texts_clear(&command->words);
    ARRAY_CLEAR(&plan.commands);
    qconf_options_clear(&options);
    return status;
}
