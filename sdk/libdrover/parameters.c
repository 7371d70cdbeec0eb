#include "libdrover/parameters.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/map.h"
#include "libdrover/binding_parameters.h"

#define ARGUMENT_COUNT "CMDARGS"
#define ARGUMENT_PREFIX "CMDARG"

enum {
    MAX_ARGUMENTS = 100000
};

enum parameter_type {
    AS_TEXT,
    AS_NAME,
    AS_COMMAND,
    AS_FLAG,
    AS_OPPOSITE, /* of the flag that is stored */
    AS_ANSWER,
    AS_NUMBER,
    AS_DATE,
    AS_HOLD,
    AS_OCCASIONS,
    AS_VERIFICATION,
    AS_NAMES,
    AS_PAIRS,
    AS_FORMULAS,
};

struct parameter {
    const char *name;
    enum parameter_type type;
    size_t offset; /* in the submission */
    bool is_fixed; /* the client has acted on it already */
    bool stays;    /* -clearp may not name it */
    bool is_added;
};

#define AT(member) .offset = offsetof(struct submission, member)
#define SPEC(member) AT(spec.member)

static const struct parameter table[] = {
    { "CMDNAME", AS_COMMAND, SPEC(command), .stays = true },
    { "a", AS_DATE, SPEC(not_before) },
    { "ac", AS_PAIRS, SPEC(context) },
    { "ar", AS_NUMBER, SPEC(reservation) },
    { "A", AS_TEXT, SPEC(account) },
    { "b", AS_FLAG, SPEC(binary), .is_fixed = true },
    { "c_interval", AS_NUMBER, SPEC(checkpoint_seconds) },
    { "c_occasion", AS_TEXT, SPEC(checkpoint_when) },
    { "ckpt", AS_TEXT, SPEC(request.checkpoint) },
    { "cwd", AS_TEXT, SPEC(directory) },
    { "depend", AS_TEXT, SPEC(depend), .is_added = true },
    { "dl", AS_DATE, SPEC(deadline) },
    { "e", AS_TEXT, SPEC(stderr_path) },
    { "h", AS_HOLD, AT(holds) },
    { "hold_jid", AS_NAMES, SPEC(hold_jobs) },
    { "hold_jid_ad", AS_NAMES, SPEC(hold_tasks) },
    { "i", AS_TEXT, SPEC(stdin_path) },
    { "j", AS_FLAG, SPEC(merge_stderr) },
    { "jc", AS_TEXT, SPEC(job_class), .is_fixed = true, .is_added = true },
    { "js", AS_NUMBER, SPEC(share) },
    { "l_hard", AS_PAIRS, SPEC(request.hard) },
    { "l_soft", AS_PAIRS, SPEC(request.soft) },
    { "m", AS_OCCASIONS, SPEC(mail_when) },
    { "M", AS_NAMES, SPEC(mail_to) },
    { "mbind", AS_TEXT, SPEC(request.mbind), .is_added = true },
    { "notify", AS_FLAG, SPEC(notify) },
    { "now", AS_FLAG, SPEC(immediate), .is_fixed = true, .is_added = true },
    { "N", AS_NAME, SPEC(name) },
    { "o", AS_TEXT, SPEC(stdout_path) },
    { "p", AS_NUMBER, SPEC(priority) },
    { "P", AS_TEXT, SPEC(project) },
    { "pe_name", AS_TEXT, SPEC(request.pe) },
    { "pe_min", AS_NUMBER, SPEC(request.min_slots), .stays = true },
    { "pe_max", AS_NUMBER, SPEC(request.max_slots), .stays = true },
    { "post", AS_TEXT, SPEC(post_command), .is_added = true },
    { "pre", AS_TEXT, SPEC(pre_command), .is_added = true },
    { "masterq", AS_NAMES, SPEC(request.master_queues) },
    { "par", AS_TEXT, SPEC(request.spread) },
    { "q_hard", AS_NAMES, SPEC(request.hard_queues) },
    { "q_soft", AS_NAMES, SPEC(request.soft_queues) },
    { "r", AS_ANSWER, SPEC(rerun) },
    { "R", AS_FLAG, SPEC(request.reserve) },
    { "stagein", AS_NAMES, SPEC(stage_in), .is_added = true },
    { "stageout", AS_NAMES, SPEC(stage_out), .is_added = true },
    { "select", AS_FORMULAS, SPEC(request.select), .is_added = true },
    { "shell", AS_OPPOSITE, SPEC(no_shell) },
    { "S", AS_TEXT, SPEC(shell) },
    { "t_min", AS_NUMBER, SPEC(tasks.first), .stays = true },
    { "t_max", AS_NUMBER, SPEC(tasks.last), .stays = true },
    { "t_step", AS_NUMBER, SPEC(tasks.step), .stays = true },
    { "tc", AS_NUMBER, SPEC(max_running) },
    { "w", AS_VERIFICATION, AT(verification), .stays = true },
};

static const char *const verification_letters[] = { [VERIFY_NONE] = "n",
                                                    [VERIFY_WARN] = "w",
                                                    [VERIFY_REFUSE] = "e",
                                                    [VERIFY_ONLY_IDLE] = "v",
                                                    [VERIFY_ONLY_NOW] = "p" };

static const struct parameter *find(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(table); i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

bool parameter_exists(const char *name)
{
    return find(name) != NULL;
}

bool parameter_is_added(const char *name)
{
    const struct parameter *parameter = find(name);
    return parameter ? parameter->is_added : binding_parameter_exists(name);
}

static void add_escaped(struct buffer *out, const char *text, const char *separators)
{
    for (; *text; text++) {
        if (*text == '\n')
            buffer_add_text(out, "\\n");
        else if (*text == '\r')
            buffer_add_text(out, "\\r");
        else if (*text == '\t')
            buffer_add_text(out, "\\t");
        else if ((unsigned char)*text < ' ' || strchr(separators, *text))
            buffer_printf(out, "\\x%02x", (unsigned char)*text);
        else
            buffer_add_char(out, *text);
    }
}

char *parameter_escape(const char *text)
{
    struct buffer shown = { 0 };
    add_escaped(&shown, text, "");
    return buffer_take_text(&shown);
}

static char *show_item(const char *name, const char *value)
{
    struct buffer shown = { 0 };
    add_escaped(&shown, name, ",=");
    if (value) {
        buffer_add_char(&shown, '=');
        add_escaped(&shown, value, ",");
    }
    return buffer_take_text(&shown);
}

/* Appends each item of a list of either type. */
static void show_items(enum parameter_type type, const void *list, struct texts *shown)
{
    if (type == AS_PAIRS) {
        ARRAY_EACH(item, (const struct settings *)list)
            texts_adopt(shown, show_item(item->name, item->value));
    } else {
        ARRAY_EACH(item, (const struct texts *)list)
            texts_adopt(shown, show_item(*item, NULL));
    }
}

static char *show_list(enum parameter_type type, const void *list)
{
    struct texts items = { 0 };
    show_items(type, list, &items);
    char *shown = items.count ? texts_join(&items, ",") : NULL;
    texts_clear(&items);
    return shown;
}

static char *show_formulas(const struct texts *formulas)
{
    if (formulas->count <= 1)
        return formulas->count ? parameter_escape(formulas->items[0]) : NULL;
    struct buffer shown = { 0 };
    ARRAY_EACH(formula, formulas) {
        buffer_add_text(&shown, shown.size ? " && (" : "(");
        add_escaped(&shown, *formula, "");
        buffer_add_char(&shown, ')');
    }
    return buffer_take_text(&shown);
}

static char *show_date(int64_t moment)
{
    struct label date = { "" };
    time_t seconds = moment / MS_PER_SECOND;
    struct tm local;
    if (moment && localtime_r(&seconds, &local))
        strftime(date.text, sizeof date.text, "%Y%m%d%H%M.%S", &local);
    return *date.text ? xstrdup(date.text) : NULL;
}

static char *show_number(enum parameter_type type, int64_t number)
{
    if (number == 0)
        return NULL;
    if (type == AS_DATE)
        return show_date(number);
    if (type == AS_ANSWER)
        return xstrdup(number == ANSWER_YES ? "y" : "n");
    if (type == AS_HOLD)
        return number & TASK_HOLD_USER ? xstrdup("u") : NULL;
    if (type == AS_VERIFICATION)
        return (size_t)number < LENGTH_OF(verification_letters)
                   ? xstrdup(verification_letters[number])
                   : NULL;
    return xformat("%" PRId64, number);
}

/* NULL if it is not set. */
static char *show(const struct submission *submission, const struct parameter *parameter)
{
    const void *place = (const char *)submission + parameter->offset;
    switch (parameter->type) {
    case AS_TEXT:
    case AS_NAME:
    case AS_COMMAND:
    case AS_OCCASIONS:
        return *(char *const *)place ? parameter_escape(*(char *const *)place) : NULL;
    case AS_FLAG:
        return *(const bool *)place ? xstrdup("y") : NULL;
    case AS_OPPOSITE:
        return *(const bool *)place ? xstrdup("n") : NULL;
    case AS_NAMES:
    case AS_PAIRS:
        return show_list(parameter->type, place);
    case AS_FORMULAS:
        return show_formulas(place);
    default:
        return show_number(parameter->type, *(const int64_t *)place);
    }
}

void parameters_show(const struct submission *submission, struct settings *shown)
{
    const struct texts *arguments = &submission->spec.arguments;
    settings_put(shown, ARGUMENT_COUNT, label_format("%zu", arguments->count).text);
    for (size_t i = 0; i < LENGTH_OF(table); i++) {
        char *value = show(submission, &table[i]);
        if (value)
            settings_put(shown, table[i].name, value);
        free(value);
    }
    binding_parameters_show(&submission->spec.request, shown);
    for (size_t i = 0; i < arguments->count; i++)
        *ARRAY_PUSH(shown) = (struct setting){ xformat(ARGUMENT_PREFIX "%zu", i),
                                               parameter_escape(arguments->items[i]) };
}

/* Maps each item of a list, as it is shown, to its place in `shown`. */
static struct map index_items(enum parameter_type type, const void *list, struct texts *shown)
{
    struct map index = { 0 };
    show_items(type, list, shown);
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
    const struct parameter *parameter = find(name);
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
    const struct parameter *parameter = find(name);
    if (!parameter || parameter->is_fixed || parameter->stays)
        return INVALID(err, "\"%s\" is no parameter that can be cleared, such as l_hard, pe or P",
                       name);
    return change(submission, parameter, "", err);
}
