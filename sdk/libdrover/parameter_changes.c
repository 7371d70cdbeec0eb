/* Changing a job by the names of its parameters. */
#include <string.h>

#include "base/clock.h"
#include "base/map.h"
#include "libdrover/binding_parameters.h"
#include "libdrover/parameter_table.h"

enum {
    MAX_ARGUMENTS = 100000
};

/* Maps each item of a list, as it is shown, to its place in `shown`. */
static struct map index_items(enum parameter_type type, const void *list, struct texts *shown)
{
    struct map index = { 0 };
    parameter_show_items(type, list, shown);
    ARRAY_EACH(item, shown)
        if (!map_get(&index, *item, strlen(*item)))
            map_put(&index, *item, strlen(*item), item);
    return index;
}

static void change_names(struct texts *names, const char *value)
{
    struct texts shown = { 0 };
    struct map index = index_items(AS_NAMES, names, &shown);
    struct texts items = { 0 };
    texts_split(&items, value, ",");
    ARRAY_EACH(item, &items) {
        char **old = map_get(&index, *item, strlen(*item));
        if (old)
            text_replace(item, names->items[old - shown.items]);
    }
    map_clear(&index);
    texts_clear(&shown);
    texts_clear(names);
    *names = items;
}

static struct setting parse_pair(const char *item)
{
    size_t length = strcspn(item, "=");
    return (struct setting){ xmemdup(item, length),
                             item[length] ? xstrdup(item + length + 1) : NULL };
}

static void change_pairs(struct settings *pairs, const char *value)
{
    struct texts shown = { 0 };
    struct map index = index_items(AS_PAIRS, pairs, &shown);
    struct texts items = { 0 };
    struct settings changed = { 0 };
    texts_split(&items, value, ",");
    ARRAY_EACH(item, &items) {
        char **old = map_get(&index, *item, strlen(*item));
        if (old)
            record_copy(&setting_schema, ARRAY_PUSH(&changed), &pairs->items[old - shown.items]);
        else
            *ARRAY_PUSH(&changed) = parse_pair(*item);
    }
    map_clear(&index);
    texts_clear(&shown);
    texts_clear(&items);
    settings_clear(pairs);
    *pairs = changed;
}

static int change_text(const struct submission *submission, enum parameter_type type, char **text,
                       const char *value, struct drover_error *err)
{
    if (type == AS_NAME && *value && job_check_name(value, err) < 0)
        return -1;
    if (type == AS_COMMAND && !submission->spec.binary)
        return INVALID(err, "a script is sent with its job, and cannot be exchanged");
    bool is_unset = !*value || (type == AS_OCCASIONS && strchr(value, 'n'));
    text_replace(text, is_unset ? NULL : value);
    return 0;
}

static int change_truth(enum parameter_type type, void *place, const char *value,
                        struct drover_error *err)
{
    bool yes = type == AS_OPPOSITE;
    if (*value && parse_boolean(value, &yes, err) < 0)
        return -1;
    if (type != AS_ANSWER)
        *(bool *)place = type == AS_OPPOSITE ? !yes : yes;
    else if (*value)
        *(int64_t *)place = yes ? ANSWER_YES : ANSWER_NO;
    else
        *(int64_t *)place = ANSWER_DEFAULT;
    return 0;
}

static int change_hold(int64_t *holds, const char *value, struct drover_error *err)
{
    if (strcmp(value, "u") == 0)
        *holds |= TASK_HOLD_USER;
    else if (!*value || strcmp(value, "n") == 0)
        *holds &= ~TASK_HOLD_USER;
    else
        return INVALID(err, "\"%s\" is neither u nor n", value);
    return 0;
}

/* Whether a job is made at all, which -w v and -w p decide, stays the submitter's choice. */
static int change_verification(int64_t *verification, const char *value, struct drover_error *err)
{
    int64_t wanted = VERIFY_WARN_QUIETLY;
    for (int64_t i = VERIFY_NONE; i <= VERIFY_REFUSE; i++)
        if (strcmp(value, verification_letters[i]) == 0)
            wanted = i;
    if (*value && wanted == VERIFY_WARN_QUIETLY)
        return INVALID(err, "\"%s\" is not one of e, w and n", value);
    if (*verification != VERIFY_ONLY_IDLE && *verification != VERIFY_ONLY_NOW)
        *verification = wanted;
    return 0;
}

static int change_number(enum parameter_type type, int64_t *number, const char *value,
                         struct drover_error *err)
{
    *number = 0;
    if (!*value)
        return 0;
    if (type == AS_DATE)
        return clock_parse(value, clock_now(), number, err);
    return parse_integer(value, JOB_MIN_PRIORITY, TASK_MAX, number, err);
}

static int change(struct submission *submission, const struct parameter *parameter,
                  const char *value, struct drover_error *err)
{
    void *place = (char *)submission + parameter->offset;
    switch (parameter->type) {
    case AS_TEXT:
    case AS_NAME:
    case AS_COMMAND:
    case AS_OCCASIONS:
        return change_text(submission, parameter->type, place, value, err);
    case AS_FLAG:
    case AS_OPPOSITE:
    case AS_ANSWER:
        return change_truth(parameter->type, place, value, err);
    case AS_HOLD:
        return change_hold(place, value, err);
    case AS_VERIFICATION:
        return change_verification(place, value, err);
    case AS_NAMES:
        change_names(place, value);
        return 0;
    case AS_PAIRS:
        change_pairs(place, value);
        return 0;
    case AS_FORMULAS:
        texts_clear(place);
        texts_split(place, value, "");
        return 0;
    default:
        return change_number(parameter->type, place, value, err);
    }
}

static void resize(struct texts *arguments, size_t count)
{
    while (arguments->count < count)
        texts_add(arguments, "");
    while (arguments->count > count)
        free(arguments->items[--arguments->count]);
}

static int change_argument(struct texts *arguments, const char *number, const char *value,
                           struct drover_error *err)
{
    int64_t index;
    if (parse_integer(number, 0, MAX_ARGUMENTS - 1, &index, err) < 0)
        return -1;
    if ((size_t)index >= arguments->count)
        resize(arguments, (size_t)index + 1);
    text_replace(&arguments->items[index], value);
    return 0;
}

static int change_argument_count(struct texts *arguments, const char *value,
                                 struct drover_error *err)
{
    int64_t count = 0;
    if (*value && parse_integer(value, 0, MAX_ARGUMENTS, &count, err) < 0)
        return FAIL_IN(err, "parameter \"" ARGUMENT_COUNT "\"");
    resize(arguments, (size_t)count);
    return 0;
}

/* `before` is what was shown under the name, or NULL. */
static int change_by_name(struct submission *submission, const char *name, const char *value,
                          const char *before, struct drover_error *err)
{
    if (text_starts_with(name, ARGUMENT_PREFIX))
        return change_argument(&submission->spec.arguments, name + strlen(ARGUMENT_PREFIX), value,
                               err);
    const struct parameter *parameter = parameter_find(name);
    if (parameter && !parameter->is_fixed)
        return change(submission, parameter, value, err);
    if (parameter && parameter->type == AS_FLAG && !before && strcmp(value, "n") == 0)
        return 0;
    return parameter || before ? INVALID(err, "it cannot be changed")
                               : INVALID(err, "Drover has no such parameter");
}

/* A range that is given in part is completed, as -pe and -t would. */
static int complete_ranges(struct job_spec *spec, struct drover_error *err)
{
    struct request *request = &spec->request;
    if (request->pe && !request->min_slots)
        request->min_slots = 1;
    if (request->pe && !request->max_slots)
        request->max_slots = request->min_slots;
    struct task_range tasks = spec->tasks;
    if (!tasks.first && !tasks.last) {
        spec->tasks = (struct task_range){ 0 };
        return 0;
    }
    tasks.first = tasks.first ? tasks.first : 1;
    tasks.last = tasks.last ? tasks.last : tasks.first;
    tasks.step = tasks.step ? tasks.step : 1;
    if (task_range_parse(task_range_format(&tasks).text, &spec->tasks, err) < 0)
        return FAIL_IN(err, "parameters \"t_min\", \"t_max\" and \"t_step\"");
    return 0;
}

int parameters_change(struct submission *submission, const struct settings *shown,
                      const struct settings *changes, struct drover_error *err)
{
    struct job_spec *spec = &submission->spec;
    const char *argument_count = NULL;
    ARRAY_EACH(item, changes) {
        const char *before = settings_get(shown, item->name);
        if (strcmp(item->value, text_or(before, "")) == 0 || binding_parameter_exists(item->name))
            continue;
        if (strcmp(item->name, ARGUMENT_COUNT) == 0)
            argument_count = item->value;
        else if (change_by_name(submission, item->name, item->value, before, err) < 0)
            return FAIL_IN(err, "parameter \"%s\"", item->name);
    }
    if (argument_count && change_argument_count(&spec->arguments, argument_count, err) < 0)
        return -1;
    if (binding_parameters_change(&spec->request, changes, err) < 0)
        return -1;
    if (!spec->name)
        spec->name = job_default_name(text_or(spec->command, ""));
    return complete_ranges(spec, err);
}

int parameter_clear(struct submission *submission, const char *name, struct drover_error *err)
{
    if (strcmp(name, "binding") == 0) {
        text_replace(&submission->spec.request.binding, NULL);
        return 0;
    }
    const struct parameter *parameter = parameter_find(name);
    if (!parameter || parameter->is_fixed || parameter->stays)
        return INVALID(err, "\"%s\" is no parameter that can be cleared, such as l_hard, pe or P",
                       name);
    return change(submission, parameter, "", err);
}
