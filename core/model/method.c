#include "model/method.h"

#include <signal.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"
#include "base/units.h"
#include "model/hook_name.h"

#define BLANKS " \t"
#define SHELL_OPERATORS ";|&<>`"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define SIGNAL_PREFIX "SIG"

enum {
    LONGEST_TIME_SECONDS = 24 * 60 * 60
};

static const char *const variable_names[METHOD_VARIABLE_COUNT] = {
    [VARIABLE_HOST] = "host",
    [VARIABLE_JOB_OWNER] = "job_owner",
    [VARIABLE_JOB_ID] = "job_id",
    [VARIABLE_JOB_NAME] = "job_name",
    [VARIABLE_JA_TASK_ID] = "ja_task_id",
    [VARIABLE_QUEUE] = "queue",
    [VARIABLE_PROCESSORS] = "processors",
    [VARIABLE_PE] = "pe",
    [VARIABLE_PE_SLOTS] = "pe_slots",
    [VARIABLE_PE_HOSTFILE] = "pe_hostfile",
    [VARIABLE_SGE_ROOT] = "sge_root",
    [VARIABLE_SGE_CELL] = "sge_cell",
    [VARIABLE_STDIN_PATH] = "stdin_path",
    [VARIABLE_STDOUT_PATH] = "stdout_path",
    [VARIABLE_STDERR_PATH] = "stderr_path",
    [VARIABLE_MERGE_STDERR] = "merge_stderr",
    [VARIABLE_CKPT_DIR] = "ckpt_dir",
    [VARIABLE_CKPT_SIGNAL] = "ckpt_signal",
    [VARIABLE_JOB_PID] = "job_pid",
};

struct reader {
    const char *next;
    const char *const *values; /* NULL if only the form matters */
    bool uses_job_pid;
    bool uses_job;
};

static int find_variable(const char *name, struct drover_error *err)
{
    struct spelling spelling = { .typed = name };
    for (int i = 0; i < METHOD_VARIABLE_COUNT; i++) {
        if (strcasecmp(name, variable_names[i]) == 0)
            return i;
        spelling_consider(&spelling, variable_names[i]);
    }
    return INVALID(err, "\"$%s\" is not a variable of methods%s", name,
                   spelling.best ? spelling_hint(&spelling).text
                                 : "; put it in single quotes to pass it as it is");
}

/* Of all the variables, only the root is sure to be an absolute path. */
static const char *value_of(const struct reader *reader, int variable)
{
    if (reader->values)
        return text_or(reader->values[variable], "");
    return variable == VARIABLE_SGE_ROOT ? "/" : "...";
}

/* Reads what follows a "$". */
static int read_variable(struct reader *reader, struct buffer *word, struct drover_error *err)
{
    bool has_braces = *reader->next == '{';
    const char *start = reader->next + has_braces;
    size_t length = strspn(start, NAME_CHARACTERS);
    if (has_braces && start[length] != '}')
        return INVALID(err, "\"${\" must be followed by a variable's name and \"}\"");
    char *name = xmemdup(start, length);
    int variable = find_variable(name, err);
    free(name);
    if (variable < 0)
        return -1;
    buffer_add_text(word, value_of(reader, variable));
    reader->uses_job_pid = reader->uses_job_pid || variable == VARIABLE_JOB_PID;
    reader->uses_job =
        reader->uses_job || (variable != VARIABLE_HOST && variable != VARIABLE_SGE_ROOT &&
                             variable != VARIABLE_SGE_CELL);
    reader->next = start + length + has_braces;
    return 0;
}

static int read_word(struct reader *reader, struct buffer *word, struct drover_error *err)
{
    char quote = '\0';
    while (*reader->next && (quote || !strchr(BLANKS, *reader->next))) {
        char c = *reader->next++;
        if (c == quote) {
            quote = '\0';
        } else if (!quote && (c == '\'' || c == '"')) {
            quote = c;
        } else if (c == '$' && quote != '\'') {
            if (read_variable(reader, word, err) < 0)
                return -1;
        } else if (!quote && strchr(SHELL_OPERATORS, c)) {
            return INVALID(err, "no shell reads a method; quote \"%c\", or move it to a script", c);
        } else {
            buffer_add_char(word, c);
        }
    }
    return quote ? INVALID(err, "a quote (%c) is not closed", quote) : 0;
}

static void skip_blanks(struct reader *reader)
{
    reader->next += strspn(reader->next, BLANKS);
}

static int read_user(struct reader *reader, struct method *method, struct drover_error *err)
{
    size_t length = strspn(reader->next, NAME_CHARACTERS ".-");
    if (reader->next[length] != '@')
        return 0;
    if (length == 0)
        return INVALID(err, "a user's name must stand before \"@\"");
    method->user = xmemdup(reader->next, length);
    reader->next += length + 1;
    return 0;
}

static int read_command(struct reader *reader, struct method *method, struct drover_error *err)
{
    if (read_user(reader, method, err) < 0)
        return -1;
    if (is_hook(reader->next))
        return INVALID(err, "a hook runs with the daemons' rights; leave out \"%s@\"",
                       method->user);
    for (skip_blanks(reader); *reader->next; skip_blanks(reader)) {
        struct buffer word = { 0 };
        int status = read_word(reader, &word, err);
        texts_adopt(&method->words, buffer_take_text(&word));
        if (status < 0)
            return -1;
    }
    const char *program = method->words.count ? method->words.items[0] : "";
    if (*program != '/')
        return INVALID(err, "\"%s\" is not an absolute path; write [USER@]/PATH [ARGUMENT...]",
                       program);
    return 0;
}

int64_t method_signal_number(const char *word)
{
    int64_t number;
    struct drover_error ignored;
    if (parse_integer(word, 1, NSIG - 1, &number, &ignored) == 0)
        return number;
    if (strncasecmp(word, SIGNAL_PREFIX, strlen(SIGNAL_PREFIX)) == 0)
        word += strlen(SIGNAL_PREFIX);
    for (int candidate = 1; candidate < NSIG; candidate++) {
        const char *name = sigabbrev_np(candidate);
        if (name && strcasecmp(word, name) == 0)
            return candidate;
    }
    return 0;
}

static int add_signal(struct integers *signals, const char *word, struct drover_error *err)
{
    int64_t number = method_signal_number(word);
    if (!number)
        return INVALID(err, "\"%s\" is neither a signal, such as SIGTERM, nor an absolute path",
                       word);
    if (signals->count == METHOD_MAX_SIGNALS)
        return INVALID(err, "a method may send at most %d signals", METHOD_MAX_SIGNALS);
    if (signals->count && signals->items[signals->count - 1] == SIGKILL)
        return INVALID(err, "nothing is left for \"%s\" after SIGKILL; put SIGKILL last", word);
    *ARRAY_PUSH(signals) = number;
    return 0;
}

static int read_signals(const char *text, struct integers *signals, struct drover_error *err)
{
    struct texts words = { 0 };
    texts_split(&words, text, BLANKS ",");
    int status = words.count ? 0 : INVALID(err, "the method is empty; write NONE for no method");
    for (size_t i = 0; status == 0 && i < words.count; i++)
        status = add_signal(signals, words.items[i], err);
    texts_clear(&words);
    return status;
}

/* `may_signal` decides only how a text that is no command is judged. */
static int read_method(struct reader *reader, bool may_signal, struct method *method,
                       struct drover_error *err)
{
    *method = (struct method){ 0 };
    if (strlen(reader->next) > METHOD_MAX_LENGTH)
        return INVALID(err, "a method may have at most %d characters; move the rest to a script",
                       METHOD_MAX_LENGTH);
    skip_blanks(reader);
    if (is_hook(reader->next)) {
        texts_add(&method->words, reader->next);
        return hook_check(reader->next, err);
    }
    if (may_signal && !strpbrk(reader->next, "/$@"))
        return read_signals(reader->next, &method->signals, err);
    return read_command(reader, method, err);
}

int method_parse(const char *text, const char *const *values, struct method *method,
                 struct drover_error *err)
{
    struct reader reader = { .next = text, .values = values };
    return read_method(&reader, true, method, err);
}

void method_clear(struct method *method)
{
    text_replace(&method->user, NULL);
    texts_clear(&method->words);
    ARRAY_CLEAR(&method->signals);
}

/* What a kind of method may hold. */
struct allowance {
    bool user;
    bool job_pid;
    size_t signals;
};

static int check(const char *value, struct allowance allowed, struct drover_error *err)
{
    struct reader reader = { .next = value };
    struct method method;
    int status = read_method(&reader, allowed.signals > 0, &method, err);
    if (status == 0 && method.user && !allowed.user)
        status = INVALID(err, "it runs as the job's owner; leave out \"%s@\"", method.user);
    if (status == 0 && reader.uses_job_pid && !allowed.job_pid)
        status = INVALID(err, "only the suspend, resume and terminate methods know $job_pid, and "
                              "the commands for checkpoints");
    if (status == 0 && method.signals.count > allowed.signals)
        status = INVALID(err, "\"%s\" is more than one signal; name one, or a command", value);
    method_clear(&method);
    return status;
}

int method_check_command(const char *value, struct drover_error *err)
{
    return check(value, (struct allowance){ .user = true }, err);
}

/* A daemon runs it, as itself and for no job. */
int method_check_for_host(const char *value, struct drover_error *err)
{
    struct reader reader = { .next = value };
    struct method method;
    int status = read_method(&reader, false, &method, err);
    if (status == 0 && (is_hook(value) || method.user))
        status = INVALID(err, "it must be a program, and runs as the daemons' user");
    if (status == 0 && reader.uses_job)
        status = INVALID(err, "it runs for no job, and knows only $host, $sge_root and $sge_cell");
    method_clear(&method);
    return status;
}

int method_check_starter(const char *value, struct drover_error *err)
{
    return check(value, (struct allowance){ 0 }, err);
}

int method_check_control(const char *value, struct drover_error *err)
{
    return check(value, (struct allowance){ .user = true, .job_pid = true, .signals = 1 }, err);
}

int method_check_termination(const char *value, struct drover_error *err)
{
    struct allowance allowed = { .user = true, .job_pid = true, .signals = METHOD_MAX_SIGNALS };
    return check(value, allowed, err);
}

int method_check_checkpointing(const char *value, struct drover_error *err)
{
    if (is_hook(value + strspn(value, BLANKS)))
        return INVALID(err, "a hook cannot take this place; write [USER@]/PATH [ARGUMENT...]");
    return check(value, (struct allowance){ .user = true, .job_pid = true }, err);
}

int method_check_time(const char *value, struct drover_error *err)
{
    double seconds;
    if (parse_duration(value, &seconds, err) < 0)
        return -1;
    if (seconds <= 0 || seconds > LONGEST_TIME_SECONDS)
        return INVALID(err, "\"%s\" must be above zero, and at most 24:00:00", value);
    return 0;
}

int method_check_warning(const char *value, struct drover_error *err)
{
    int64_t number = method_signal_number(value);
    if (number == SIGKILL || number == SIGSTOP)
        return INVALID(err, "no job can catch \"%s\"; write NONE for no warning", value);
    if (!number && strcasecmp(value, "NONE") != 0)
        return INVALID(err, "\"%s\" is neither one signal, such as SIGTERM, nor NONE", value);
    return 0;
}
