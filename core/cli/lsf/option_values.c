#include "cli/lsf/option_values.h"

#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "cli/lsf/conditions.h"
#include "libdrover/words.h"
#include "model/environment.h"
#include "model/lsf_words.h"

/* All of these share one signature, and few need the whole of it. */
#define APPLY(name)                                       \
    int name(__attribute__((unused)) struct draft *draft, \
             __attribute__((unused)) const char *value,   \
             __attribute__((unused)) struct drover_error *err)

enum {
    TM_FIRST_YEAR = 1900,
    LAST_YEAR = 9999,
    MAX_DATE_TRIES = 12 /* the next 29 February may be eight years away */
};

static int set_path(char **path, const char *value, struct drover_error *err)
{
    if (value && !*value)
        return INVALID(err, "the path is empty");
    const char *home = getenv("HOME");
    free(*path);
    /* No shell has seen a directive. */
    *path = value && home && text_starts_with(value, "~/") ? xformat("%s%s", home, value + 1)
                                                           : xstrdup(value);
    return 0;
}

APPLY(lsf_stdin)
{
    return set_path(&draft->spec->stdin_path, value, err);
}

APPLY(lsf_append_stdout)
{
    draft->spec->dialect.overwrites_stdout = false;
    return set_path(&draft->spec->stdout_path, value, err);
}

APPLY(lsf_overwrite_stdout)
{
    draft->spec->dialect.overwrites_stdout = value;
    return set_path(&draft->spec->stdout_path, value, err);
}

APPLY(lsf_append_stderr)
{
    draft->spec->dialect.overwrites_stderr = false;
    draft->spec->merge_stderr = !value;
    return set_path(&draft->spec->stderr_path, value, err);
}

APPLY(lsf_overwrite_stderr)
{
    int status = lsf_append_stderr(draft, value, err);
    draft->spec->dialect.overwrites_stderr = value;
    return status;
}

APPLY(lsf_directory)
{
    struct job_spec *spec = draft->spec;
    if (value && (strstr(value, "%J") || strstr(value, "%I")))
        return INVALID(err, "%%J and %%I are not filled in here; make the directory in the script");
    if (set_path(&spec->directory, text_or(value, spec->submit_directory), err) < 0)
        return -1;
    char *absolute = spec->directory ? path_absolute(spec->directory) : NULL;
    free(spec->directory);
    spec->directory = absolute;
    return 0;
}

APPLY(lsf_pre_command)
{
    text_replace(&draft->spec->pre_command, value);
    return 0;
}

APPLY(lsf_post_command)
{
    text_replace(&draft->spec->post_command, value);
    return 0;
}

static void set_mail(struct job_spec *spec, const char *letters, bool is_wanted)
{
    struct buffer when = { 0 };
    for (const char *letter = "beas"; *letter; letter++)
        if (strchr(letters, *letter) ? is_wanted : !!strchr(text_or(spec->mail_when, ""), *letter))
            buffer_add_char(&when, *letter);
    text_replace(&spec->mail_when, when.data);
    buffer_clear(&when);
}

APPLY(lsf_mail_at_start)
{
    set_mail(draft->spec, "b", value);
    return 0;
}

APPLY(lsf_mail_at_end)
{
    set_mail(draft->spec, "ea", value);
    return 0;
}

APPLY(lsf_mail_to)
{
    texts_clear(&draft->spec->mail_to);
    texts_split(&draft->spec->mail_to, text_or(value, ""), ", ");
    return 0;
}

APPLY(lsf_hold)
{
    draft->options->submission.holds = TASK_HOLD_USER;
    return 0;
}

APPLY(lsf_interactive)
{
    draft->spec->interactive = true;
    draft->options->pty = ANSWER_NO;
    return 0;
}

APPLY(lsf_terminal)
{
    draft->spec->interactive = true;
    draft->options->pty = ANSWER_YES;
    return 0;
}

APPLY(lsf_x11)
{
    draft->options->forwards_x11 = true;
    return 0;
}

APPLY(lsf_wait)
{
    draft->options->sync = true;
    return 0;
}

APPLY(lsf_rerun)
{
    draft->spec->rerun = value ? ANSWER_YES : ANSWER_NO;
    return 0;
}

APPLY(lsf_no_rerun)
{
    draft->spec->rerun = ANSWER_NO;
    return 0;
}

APPLY(lsf_reservation)
{
    return parse_integer(text_or(value, "0"), value ? 1 : 0, INT64_MAX, &draft->spec->reservation,
                         err);
}

/* LSF takes any name, so one that is no project here is still recorded. */
APPLY(lsf_project)
{
    struct job_spec *spec = draft->spec;
    bool is_project = value && config_find(&draft->site->catalog.config, &project_kind, value);
    if (is_project || text_equal(spec->project, spec->account))
        text_replace(&spec->project, is_project ? value : NULL);
    text_replace(&spec->account, value);
    return 0;
}

APPLY(lsf_group)
{
    if (value && !config_find(&draft->site->catalog.config, &project_kind, value))
        return INVALID(err, "%s: Bad user group name; it has to be a project of qconf -sprjl",
                       value);
    text_replace(&draft->spec->project, value);
    return 0;
}

APPLY(lsf_job_group)
{
    if (value && *value != '/')
        return INVALID(err, "\"%s\" is not a job group; start it with \"/\"", value);
    return 0;
}

APPLY(lsf_login_shell)
{
    if (value && *value != '/')
        return INVALID(err, "\"%s\" is not an absolute path", value);
    if (value && strstr(strrchr(value, '/'), "csh"))
        return INVALID(err, "%s cannot both log in and run a command; use another shell", value);
    text_replace(&draft->spec->dialect.login_shell, value);
    draft->options->export_all = false;
    return 0;
}

static int take_variable(struct job_options *options, char *item, struct drover_error *err)
{
    char *equals = strchr(item, '=');
    if (strcasecmp(item, "all") == 0) {
        options->export_all = true;
    } else if (*item == '~') {
        texts_add(&options->dropped_variables, item + 1);
    } else if (!*item || equals == item || strcspn(item, " ") < strcspn(item, "=")) {
        return INVALID(err, "\"%s\" is not NAME[=VALUE]; quote a value that holds commas", item);
    } else if (equals) {
        texts_adopt(&options->variables, words_unquote(item));
    } else if (getenv(item)) {
        texts_adopt(&options->variables, environment_entry(item, getenv(item)));
    }
    return 0;
}

/* Up to the first comma outside quotes. */
static size_t item_length(const char *text)
{
    size_t length = 0;
    for (char quote = '\0'; text[length] && (quote || text[length] != ','); length++) {
        if (text[length] == quote)
            quote = '\0';
        else if (!quote && (text[length] == '"' || text[length] == '\''))
            quote = text[length];
    }
    return length;
}

APPLY(lsf_environment)
{
    draft->options->export_all = false;
    if (strcasecmp(value, "none") == 0)
        return 0;
    int status = 0;
    for (const char *next = value; status == 0 && *(next += strspn(next, ", "));) {
        char *item = xmemdup(next, item_length(next));
        next += strlen(item);
        status = take_variable(draft->options, item, err);
        free(item);
    }
    return status;
}

void lsf_set_title(struct job_spec *spec, const char *title)
{
    free(spec->dialect.title);
    spec->dialect.title = xmemdup(title, strnlen(title, DIALECT_MAX_TITLE));
    free(spec->name);
    spec->name = lsf_valid_name(spec->dialect.title);
}

static int take_indexes(struct draft *draft, const char *brackets, struct drover_error *err)
{
    size_t length = strcspn(brackets, "]");
    const char *limit = brackets + length + (brackets[length] != '\0');
    if (!brackets[length] || (*limit && *limit != '%'))
        return INVALID(err, "Bad job name; an array is written NAME[INDEXES] or NAME[INDEXES]%%N");
    if (draft->exists)
        return INVALID(err, "an array's indexes cannot be changed; give only NAME or %%N");
    if (*limit && parse_integer(limit + 1, 1, TASK_MAX, &draft->spec->max_running, err) < 0)
        return -1;
    char *list = xmemdup(brackets + 1, length - 1);
    struct indexes indexes = { 0 };
    int status = indexes_parse(list, 1, &indexes, err);
    if (status == 0)
        draft->spec->tasks = dialect_adopt_indexes(&draft->spec->dialect, &indexes);
    ARRAY_CLEAR(&indexes);
    free(list);
    return status;
}

APPLY(lsf_name)
{
    struct job_spec *spec = draft->spec;
    if (value && *value == '%' && draft->exists)
        return parse_integer(value + 1, 0, TASK_MAX, &spec->max_running, err);
    if (!draft->exists) {
        spec->tasks = (struct task_range){ 0 };
        spec->max_running = 0;
        ARRAY_CLEAR(&spec->dialect.indexes);
    }
    size_t length = strcspn(text_or(value, ""), "[");
    if (value && (!*value || length > DIALECT_MAX_TITLE))
        return INVALID(err, "a job's name must have 1 to %d characters", DIALECT_MAX_TITLE);
    if (value && value[length] && take_indexes(draft, value + length, err) < 0)
        return -1;
    char *title = length ? xmemdup(value, length) : lsf_job_command(spec);
    lsf_set_title(spec, title);
    free(title);
    return 0;
}

APPLY(lsf_condition)
{
    char *condition = value ? lsf_translate_condition(draft->site, value, err) : NULL;
    free(draft->spec->depend);
    draft->spec->depend = condition;
    return value && !condition ? -1 : 0;
}

/* The numbers of -b, from its right end. */
enum date_part {
    PART_MINUTE,
    PART_HOUR,
    PART_DAY,
    PART_MONTH,
    PART_YEAR,
    PART_COUNT
};

static bool read_date(const char *text, int64_t parts[PART_COUNT], size_t *count)
{
    static const int64_t least[] = { 0, 0, 1, 1, 1970 };
    static const int64_t most[] = { 59, 23, 31, 12, LAST_YEAR };
    struct texts words = { 0 };
    texts_split(&words, text, ":");
    *count = words.count;
    bool is_valid = words.count > PART_HOUR && words.count <= PART_COUNT;
    struct drover_error ignored;
    for (size_t i = 0; is_valid && i < words.count; i++)
        is_valid = parse_integer(words.items[words.count - 1 - i], least[i], most[i], &parts[i],
                                 &ignored) == 0;
    texts_clear(&words);
    return is_valid;
}

/* The moment with these parts, where the first that is left out lies `ahead` of now's; or -1. */
static time_t moment_with(const int64_t parts[PART_COUNT], size_t count, time_t now, int ahead)
{
    struct tm date;
    localtime_r(&now, &date);
    int *const members[] = { &date.tm_min, &date.tm_hour, &date.tm_mday, &date.tm_mon,
                             &date.tm_year };
    const int offsets[] = { 0, 0, 0, 1, TM_FIRST_YEAR };
    for (size_t i = 0; i < count; i++)
        *members[i] = (int)parts[i] - offsets[i];
    if (count < PART_COUNT)
        *members[count] += ahead;
    date.tm_sec = 0;
    date.tm_isdst = -1;
    time_t moment = mktime(&date);
    return count > PART_DAY && date.tm_mday != parts[PART_DAY] ? -1 : moment;
}

/* What is left out is such that the moment is the next one; this very minute counts. */
APPLY(lsf_begin_time)
{
    int64_t parts[PART_COUNT] = { 0 };
    size_t count = 0;
    draft->spec->not_before = 0;
    if (!value)
        return 0;
    bool is_valid = read_date(value, parts, &count);
    time_t now = clock_now() / MS_PER_SECOND;
    for (int ahead = 0; is_valid && ahead < MAX_DATE_TRIES; ahead++) {
        time_t moment = moment_with(parts, count, now, ahead);
        if (moment >= 0 && (count == PART_COUNT || moment + SECONDS_PER_MINUTE > now)) {
            draft->spec->not_before = moment * MS_PER_SECOND;
            return 0;
        }
    }
    return INVALID(err, "\"%s\" is not a time; write [[[YEAR:]MONTH:]DAY:]HOUR:MINUTE", value);
}
