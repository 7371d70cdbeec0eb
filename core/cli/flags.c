#include "cli/flags.h"

#include <stdio.h>
#include <string.h>

enum {
    HELP_COLUMN = 28
};

void flags_print_help(const struct syntax *syntax)
{
    printf("usage: %s\n%s", syntax->usage, syntax->description);
    for (size_t i = 0; i < syntax->flag_count; i++) {
        const struct flag *flag = &syntax->flags[i];
        printf("  %-*s%s\n", HELP_COLUMN,
               label_format("%s %s ", flag->name, text_or(flag->argument, "")).text, flag->help);
    }
    printf("  %-*s%s\n", HELP_COLUMN, "--help", "show this text");
}

static int take_flag(const struct syntax *syntax, char ***words, void *context,
                     struct drover_error *err)
{
    const char *word = *(*words)++;
    size_t length = text_starts_with(word, "--") ? strcspn(word, "=") : strlen(word);
    for (size_t i = 0; i < syntax->flag_count; i++) {
        const struct flag *flag = &syntax->flags[i];
        if (strncmp(flag->name, word, length) != 0 || flag->name[length] ||
            (word[length] && !flag->argument))
            continue;
        const char *argument = word[length] ? word + length + 1 : NULL;
        bool optional = flag->argument && flag->argument[0] == '[';
        if (flag->argument && !argument && **words && !(optional && ***words == '-'))
            argument = *(*words)++;
        if (flag->argument && !argument && !optional)
            return INVALID(err, "option \"%s\" must be followed by %s", word, flag->argument);
        return syntax->take(context, (int)i, argument, err) < 0 ? FAIL_IN(err, "%s", flag->name)
                                                                : 0;
    }
    return INVALID(err, "invalid option \"%s\"; --help lists the valid ones", word);
}

int flags_parse(const struct syntax *syntax, char **words, void *context)
{
    struct drover_error err;
    while (*words) {
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-help") == 0) {
            flags_print_help(syntax);
            return EXIT_SUCCESS;
        }
        bool is_flag = **words == '-' && (*words)[1];
        int status = is_flag ? take_flag(syntax, &words, context, &err)
                             : syntax->take(context, FLAG_OPERAND, *words++, &err);
        if (status < 0)
            return complain(&err, EXIT_FAILURE);
    }
    return FLAGS_PROCEED;
}

int flags_refuse_operand(const char *operand, struct drover_error *err)
{
    return INVALID(err, "\"%s\" is not an option; --help lists the valid ones", operand);
}

/* A name may start with a digit, if it is that of a script such as "01_align.sh" or "2.sh". */
static int parse_target(const char *text, struct target *target, struct drover_error *err)
{
    const char *rest = text + strspn(text, "0123456789");
    bool has_tasks = *rest == '.' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789-:")];
    if (rest == text || (*rest && !has_tasks)) {
        target->name = xstrdup(text);
        return 0;
    }
    char *number = xmemdup(text, (size_t)(rest - text));
    int status = parse_integer(number, 1, INT64_MAX - 1, &target->job, err);
    free(number);
    if (status < 0)
        return INVALID(err, "\"%s\" is not a job id", text);
    return has_tasks ? task_range_parse(rest + 1, &target->tasks, err) : 0;
}

int flags_add_targets(struct selection *selection, const char *list, struct drover_error *err)
{
    struct texts items = { 0 };
    texts_split(&items, list, ", \t\r\n");
    /* An empty list would mean every job, which is not what `qdel "$unset"` intends. */
    int status = items.count ? 0 : INVALID(err, "the list of jobs is empty");
    for (size_t i = 0; status == 0 && i < items.count; i++)
        status = parse_target(items.items[i], ARRAY_PUSH(&selection->targets), err);
    texts_clear(&items);
    return status;
}

int flags_limit_last_target(struct selection *selection, const char *tasks,
                            struct drover_error *err)
{
    if (selection->targets.count == 0)
        return INVALID(err, "it must follow a job");
    return task_range_parse(tasks, &selection->targets.items[selection->targets.count - 1].tasks,
                            err);
}

void flags_add_list(struct texts *list, const char *items)
{
    texts_split(list, items, ", ");
}

int flags_take_only_flag(void *context, int which, const char *argument, struct drover_error *err)
{
    if (which == FLAG_OPERAND)
        return flags_refuse_operand(argument, err);
    *(bool *)context = true;
    return 0;
}

/* The second is not quoted, since it may be part of a password. */
int flags_take_only_operand(void *context, int which, const char *argument,
                            struct drover_error *err)
{
    (void)which;
    const char **operand = context;
    if (*operand)
        return INVALID(err, "it takes only one operand");
    *operand = argument;
    return 0;
}

int flags_miss_operand(const struct syntax *syntax)
{
    say_on_stderr("usage: %s", syntax->usage);
    return EXIT_USAGE;
}
