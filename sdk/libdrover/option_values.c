#include "libdrover/option_values.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "libdrover/words.h"
#include "model/binding.h"
#include "model/checkpoint.h"
#include "model/environment.h"
#include "model/jsv_url.h"
#include "model/license.h"

#define LIST_SEPARATORS ", \t"

enum {
    MAX_VERIFIERS = 32
};

/* All of these share one signature, and few need the whole of it. */
#define APPLY(name)                                               \
    int name(__attribute__((unused)) struct job_options *options, \
             __attribute__((unused)) const struct option *option, \
             __attribute__((unused)) char *const *arguments,      \
             __attribute__((unused)) struct drover_error *err)

static void *place_of(struct job_options *options, const struct option *option)
{
    return (char *)options + option->offset;
}

/* Lists add up in qsub. In qalter, the first mention of a list replaces what the job had. */
static bool replaces(struct job_options *options, void *list)
{
    if (options->front_end != FOR_QALTER)
        return false;
    ARRAY_EACH(done, &options->replaced)
        if (*done == list)
            return false;
    *ARRAY_PUSH(&options->replaced) = list;
    return true;
}

static void add_to_list(struct job_options *options, struct texts *list, const char *items)
{
    if (replaces(options, list))
        texts_clear(list);
    if (strcmp(items, "NONE") != 0)
        texts_split(list, items, LIST_SEPARATORS);
}

/* No shell has seen a directive, so what people expect of one is done here. */
static char *expand_variables(const char *text)
{
    static const char *const variables[][2] = {
        { "$HOME", "HOME" }, { "${HOME}", "HOME" }, { "$USER", "USER" }, { "${USER}", "USER" }
    };
    struct buffer expanded = { 0 };
    if (text[0] == '~' && (!text[1] || text[1] == '/') && getenv("HOME")) {
        buffer_add_text(&expanded, text_or(getenv("HOME"), ""));
        text++;
    }
    while (*text) {
        size_t used = 0;
        for (size_t i = 0; !used && i < LENGTH_OF(variables); i++) {
            const char *value = getenv(variables[i][1]);
            if (value && text_starts_with(text, variables[i][0])) {
                buffer_add_text(&expanded, value);
                used = strlen(variables[i][0]);
            }
        }
        if (!used)
            buffer_add_char(&expanded, *text);
        text += used ? used : 1;
    }
    return buffer_take_text(&expanded);
}

APPLY(option_nothing)
{
    return 0;
}

APPLY(option_clear)
{
    job_options_clear(options);
    return 0;
}

APPLY(option_flag)
{
    *(bool *)place_of(options, option) = true;
    return 0;
}

APPLY(option_hard)
{
    options->soft = false;
    return 0;
}

APPLY(option_hold)
{
    options->submission.holds = TASK_HOLD_USER;
    return 0;
}

APPLY(option_yes_no)
{
    return parse_boolean(arguments[0], place_of(options, option), err);
}

APPLY(option_binary)
{
    if (option_yes_no(options, option, arguments, err) < 0)
        return -1;
    if (options->front_end == FOR_QRSH && !options->submission.spec.binary)
        return INVALID(err, "qrsh cannot send a script; give it as the command, or use qsub");
    return 0;
}

static int parse_answer(const char *text, enum answer *answer, struct drover_error *err)
{
    bool yes;
    if (parse_boolean(text, &yes, err) < 0)
        return -1;
    *answer = yes ? ANSWER_YES : ANSWER_NO;
    return 0;
}

APPLY(option_answer)
{
    return parse_answer(arguments[0], place_of(options, option), err);
}

APPLY(option_rerun)
{
    enum answer answer;
    if (parse_answer(arguments[0], &answer, err) < 0)
        return -1;
    options->submission.spec.rerun = answer;
    return 0;
}

APPLY(option_shell)
{
    bool with_shell;
    if (parse_boolean(arguments[0], &with_shell, err) < 0)
        return -1;
    options->submission.spec.no_shell = !with_shell;
    return 0;
}

APPLY(option_text)
{
    text_replace(place_of(options, option), arguments[0]);
    return 0;
}

APPLY(option_text_or_none)
{
    text_replace(place_of(options, option),
                 strcmp(arguments[0], "NONE") == 0 ? NULL : arguments[0]);
    return 0;
}

APPLY(option_name)
{
    if (job_check_name(arguments[0], err) < 0)
        return -1;
    text_replace(&options->submission.spec.name, arguments[0]);
    return 0;
}

APPLY(option_binding)
{
    char *text =
        arguments[1] ? xformat("%s %s", arguments[0], arguments[1]) : xstrdup(arguments[0]);
    int status = core_binding_store(&options->submission.spec.request.binding, text, err);
    free(text);
    return status;
}

APPLY(option_mbind)
{
    return memory_binding_store(&options->submission.spec.request.mbind, arguments[0], err);
}

APPLY(option_count)
{
    return parse_integer(arguments[0], 0, TASK_MAX, place_of(options, option), err);
}

APPLY(option_priority)
{
    if (parse_integer(arguments[0], JOB_MIN_PRIORITY, JOB_MAX_PRIORITY, place_of(options, option),
                      err) < 0)
        return FAIL_IN(err, "invalid priority");
    return 0;
}

APPLY(option_date)
{
    return clock_parse(arguments[0], clock_now(), place_of(options, option), err);
}

/* Only commas separate paths, which may hold blanks. */
APPLY(option_paths)
{
    struct texts *paths = place_of(options, option);
    if (replaces(options, paths))
        texts_clear(paths);
    if (strcmp(arguments[0], "NONE") != 0)
        texts_split(paths, arguments[0], ",");
    return 0;
}

APPLY(option_list)
{
    add_to_list(options, place_of(options, option), arguments[0]);
    return 0;
}

APPLY(option_mail_to)
{
    char *addresses = expand_variables(arguments[0]);
    add_to_list(options, place_of(options, option), addresses);
    free(addresses);
    return 0;
}

static int parse_checkpoint_interval(const char *text, int64_t *whole, struct drover_error *err)
{
    double seconds;
    if (parse_duration(text, &seconds, err) < 0)
        return -1;
    if (seconds < 1 || seconds > INT32_MAX)
        return INVALID(err, "\"%s\" is not a time from a second to 68 years", text);
    *whole = (int64_t)seconds;
    return 0;
}

APPLY(option_checkpoint_when)
{
    struct job_spec *spec = &options->submission.spec;
    const char *text = arguments[0];
    if (isdigit((unsigned char)*text) || *text == ':')
        return parse_checkpoint_interval(text, &spec->checkpoint_seconds, err);
    if (value_is_none(text)) {
        spec->checkpoint_seconds = 0;
        text = NULL;
    } else if (checkpoint_check_occasions(text, err) < 0) {
        return -1;
    }
    text_replace(&spec->checkpoint_when, text);
    return 0;
}

APPLY(option_mail_when)
{
    char **when = &options->submission.spec.mail_when;
    const char *letters = arguments[0];
    if (!*letters || letters[strspn(letters, JOB_MAIL_OCCASIONS "n,")])
        return INVALID(err, "\"%s\" is not made of the letters b, e, a, s, f and n", letters);
    const char *before = replaces(options, when) ? "" : text_or(*when, "");
    struct buffer after = { 0 };
    for (const char *letter = JOB_MAIL_OCCASIONS; *letter && !strchr(letters, 'n'); letter++)
        if (strchr(letters, *letter) || strchr(before, *letter))
            buffer_add_char(&after, *letter);
    text_replace(when, after.data);
    buffer_clear(&after);
    return 0;
}

APPLY(option_directory)
{
    char *named = option->arguments ? expand_variables(arguments[0]) : NULL;
    char *here = get_current_dir_name();
    int status = 0;
    if (!here && (!named || named[0] != '/')) {
        status = FAIL(err, "cannot tell the current directory: %m");
    } else {
        free(options->submission.spec.directory);
        options->submission.spec.directory =
            named ? path_join(text_or(here, "/"), named) : xstrdup(here);
    }
    free(named);
    free(here);
    return status;
}

int resources_parse_list(const char *list, struct settings *resources, struct drover_error *err)
{
    struct texts items = { 0 };
    char *closed = license_close_gaps(list);
    texts_split(&items, closed, LIST_SEPARATORS);
    free(closed);
    int status = 0;
    if (items.count + resources->count > REQUEST_MAX_ITEMS)
        status = INVALID(err, "a job may name at most %d resources", REQUEST_MAX_ITEMS);
    for (size_t i = 0; status == 0 && i < items.count; i++) {
        char *name = items.items[i];
        char *equals = strchr(name, '=');
        if (equals == name || (equals && !equals[1])) {
            status = INVALID(err, "\"%s\" is not NAME=VALUE; put no space around the \"=\"", name);
            break;
        }
        if (equals)
            *equals = '\0';
        /* To the end, so that it also beats an earlier request under the resource's other name. */
        settings_remove(resources, name);
        settings_put(resources, name, equals ? equals + 1 : NULL);
    }
    texts_clear(&items);
    return status;
}

APPLY(option_resources)
{
    struct request *request = &options->submission.spec.request;
    struct settings *resources = options->soft ? &request->soft : &request->hard;
    if (replaces(options, resources))
        settings_clear(resources);
    return strcmp(arguments[0], "NONE") == 0 ? 0
                                             : resources_parse_list(arguments[0], resources, err);
}

APPLY(option_queues)
{
    struct request *request = &options->submission.spec.request;
    add_to_list(options, options->soft ? &request->soft_queues : &request->hard_queues,
                arguments[0]);
    return 0;
}

APPLY(option_select)
{
    struct texts *formulas = &options->submission.spec.request.select;
    if (options->soft)
        return INVALID(err, "a selection cannot be -soft; put -hard before it");
    if (replaces(options, formulas))
        texts_clear(formulas);
    if (strcmp(arguments[0], "NONE") != 0 && !texts_contain(formulas, arguments[0]))
        texts_add(formulas, arguments[0]);
    return 0;
}

APPLY(option_pe)
{
    text_replace(&options->submission.spec.request.pe, arguments[0]);
    return request_parse_slots(&options->submission.spec.request, arguments[1], err);
}

/* The dollar may be left out, since a shell would take the rule for a variable. */
APPLY(option_spread)
{
    char **spread = &options->submission.spec.request.spread;
    const char *rule = arguments[0];
    if (!*rule)
        return INVALID(err, "the rule is empty; write it without the $, which the shell expands");
    text_replace(spread, NULL);
    if (strcmp(rule, "NONE") == 0)
        return 0;
    char *lower = text_in_lower_case(rule);
    *spread = xformat("%s%s", isalpha((unsigned char)*rule) ? "$" : "", lower);
    free(lower);
    return spread_parse(*spread, &(struct spread){ 0 }, err);
}

APPLY(option_tasks)
{
    return task_range_parse(arguments[0], &options->submission.spec.tasks, err);
}

APPLY(option_verification)
{
    static const char letters[] = { [VERIFY_NONE] = 'n',
                                    [VERIFY_WARN] = 'w',
                                    [VERIFY_REFUSE] = 'e',
                                    [VERIFY_ONLY_IDLE] = 'v',
                                    [VERIFY_ONLY_NOW] = 'p' };
    const char *letter =
        strlen(arguments[0]) == 1
            ? memchr(letters, tolower((unsigned char)*arguments[0]), sizeof letters)
            : NULL;
    if (!letter)
        return INVALID(err, "\"%s\" is not one of e, w, n, v and p", arguments[0]);
    options->submission.verification = letter - letters;
    return 0;
}

/* A value in quotes may hold commas. Moves `*text` to the comma or end that follows the value. */
static char *take_value(const char **text)
{
    const char *start = *text;
    const char *close = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
    if (close && (close[1] == ',' || !close[1])) {
        *text = close + 1;
        return xmemdup(start + 1, (size_t)(close - start - 1));
    }
    *text += strcspn(start, ",");
    return xmemdup(start, (size_t)(*text - start));
}

/* Appends the items of "NAME[=VALUE],...", which may be in quotes as a whole. */
static int parse_assignments(const char *list, struct settings *items, struct drover_error *err)
{
    char *plain = *list == '"' || *list == '\'' ? words_unquote(list) : xstrdup(list);
    int status = 0;
    for (const char *next = plain; status == 0 && *(next += strspn(next, ", "));) {
        size_t length = strcspn(next, "=,");
        struct setting *item = ARRAY_PUSH(items);
        item->name = xmemdup(next, length);
        next += length;
        if (*next == '=') {
            next++;
            item->value = take_value(&next);
        }
        if (length == 0 || strchr(item->name, ' '))
            status = INVALID(err, "\"%s\" is not NAME[=VALUE],...; quote a value that holds commas",
                             list);
    }
    free(plain);
    return status;
}

APPLY(option_variables)
{
    struct settings items = { 0 };
    int status = parse_assignments(arguments[0], &items, err);
    ARRAY_EACH(item, &items) {
        const char *value = text_or(item->value, getenv(item->name));
        if (value)
            texts_adopt(&options->variables, environment_entry(item->name, value));
    }
    settings_clear(&items);
    return status;
}

APPLY(option_add_context)
{
    struct settings *context = &options->submission.spec.context;
    struct settings items = { 0 };
    int status = parse_assignments(arguments[0], &items, err);
    ARRAY_EACH(item, &items)
        if (context->count <= JOB_MAX_CONTEXT) /* one more than that gets the job refused */
            settings_put(context, item->name, item->value);
    settings_clear(&items);
    return status;
}

APPLY(option_set_context)
{
    settings_clear(&options->submission.spec.context);
    return option_add_context(options, option, arguments, err);
}

APPLY(option_delete_context)
{
    struct texts names = { 0 };
    texts_split(&names, arguments[0], LIST_SEPARATORS);
    ARRAY_EACH(name, &names)
        settings_remove(&options->submission.spec.context, *name);
    texts_clear(&names);
    return 0;
}

APPLY(option_verifier)
{
    char *user;
    const char *path = jsv_url_parse(arguments[0], &user);
    bool names_user = user;
    free(user);
    if (names_user)
        return INVALID(err, "\"%s\" names a user, but the script runs as you; give only its path",
                       arguments[0]);
    if (options->verifiers.count == MAX_VERIFIERS)
        return INVALID(err, "a job may have at most %d verifiers", MAX_VERIFIERS);
    texts_adopt(&options->verifiers, expand_variables(path));
    return 0;
}
