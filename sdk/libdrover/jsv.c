#include "libdrover/jsv.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "libdrover/parameters.h"
#include "libdrover/variables.h"

#define PROTOCOL "1.0"
#define QUIT_GRACE_MS MS_PER_SECOND
#define MAX_ANSWER_SIZE (16 * MIB)

enum {
    MAX_ANSWER_LINES = 10000
};

/* The talk about one job, from START to RESULT. */
struct talk {
    struct jsv *jsv;
    int64_t deadline;
    size_t lines;
    size_t size;
    bool wants_environment;
    struct settings shown;
    struct settings parameter_changes;
    struct settings variable_changes;
    enum {
        AWAITS_STARTED,
        AWAITS_RESULT,
        ACCEPTED,
        CORRECTED,
        REJECTED,
        DEFERRED
    } state;
    char *reason;
};

/* If the next word of `*line` is this one, moves past it and the blanks after it. */
static bool take(const char **line, const char *word)
{
    size_t length = strcspn(*line, " \t");
    if (length != strlen(word) || strncasecmp(*line, word, length) != 0)
        return false;
    *line += length + strspn(*line + length, " \t");
    return true;
}

/* Notes "NAME VALUE". False if there is no name. */
static bool note_change(struct settings *changes, const char *rest, bool removes)
{
    size_t length = strcspn(rest, " \t");
    if (length == 0)
        return false;
    char *name = xmemdup(rest, length);
    settings_put(changes, name, removes ? NULL : rest + length + (rest[length] != '\0'));
    free(name);
    return true;
}

static bool hear_log(const struct jsv *jsv, const char *rest)
{
    static const char *const levels[] = {
        [DROVER_LOG_ERROR] = "ERROR", [DROVER_LOG_WARNING] = "WARNING", [DROVER_LOG_INFO] = "INFO"
    };
    enum drover_log_level level = DROVER_LOG_ERROR;
    while (!take(&rest, levels[level]) && level < DROVER_LOG_INFO)
        level++;
    if (jsv->log)
        jsv->log(level, rest);
    return true;
}

static bool hear_result(struct talk *talk, const char *rest)
{
    take(&rest, "STATE");
    if (take(&rest, "ACCEPT"))
        talk->state = ACCEPTED;
    else if (take(&rest, "CORRECT"))
        talk->state = CORRECTED;
    else if (take(&rest, "REJECT"))
        talk->state = REJECTED;
    else if (take(&rest, "REJECT_WAIT"))
        talk->state = DEFERRED;
    else
        return false;
    text_replace(&talk->reason, rest);
    return true;
}

/* Each of these is false for a line that has no place at that point. */

static bool hear_greeting(struct talk *talk, const char *line)
{
    if (take(&line, "STARTED"))
        talk->state = AWAITS_RESULT;
    else if (take(&line, "SEND") && take(&line, "ENV"))
        talk->wants_environment = true;
    else
        return false;
    return true;
}

static bool hear_judgement(struct talk *talk, const char *line)
{
    if (take(&line, "PARAM"))
        return note_change(&talk->parameter_changes, line, false);
    if (take(&line, "RESULT"))
        return hear_result(talk, line);
    if (!take(&line, "ENV"))
        return false;
    if (take(&line, "DEL"))
        return note_change(&talk->variable_changes, line, true);
    return (take(&line, "ADD") || take(&line, "MOD")) &&
           note_change(&talk->variable_changes, line, false);
}

static int hear(struct talk *talk, const char *line, struct drover_error *err)
{
    talk->size += strlen(line);
    if (++talk->lines > MAX_ANSWER_LINES || talk->size > MAX_ANSWER_SIZE)
        return FAIL(err, "it sent over %d lines or %s about one job", MAX_ANSWER_LINES,
                    format_memory(MAX_ANSWER_SIZE, 0).text);
    line += strspn(line, " \t");
    if (!*line)
        return 0;
    if (take(&line, "ERROR"))
        return FAIL(err, "it reported an error: %s", line);
    bool understood;
    if (take(&line, "LOG"))
        understood = hear_log(talk->jsv, line);
    else if (talk->state == AWAITS_STARTED)
        understood = hear_greeting(talk, line);
    else
        understood = hear_judgement(talk, line);
    if (understood)
        return 0;
    return FAIL(err, "it sent \"%.200s\" where the protocol wants %s", line,
                talk->state == AWAITS_STARTED ? "STARTED" : "PARAM, ENV, LOG or RESULT");
}

/* Listens until the talk has moved on to another state. */
static int listen_to(struct talk *talk, struct drover_error *err)
{
    int status = 0;
    for (unsigned state = talk->state; status == 0 && talk->state == state;) {
        char *line = coprocess_read_line(talk->jsv->process, talk->deadline, err);
        status = line ? hear(talk, line, err) : -1;
        free(line);
    }
    return status;
}

static void halt(struct jsv *jsv, int64_t grace)
{
    coprocess_stop(jsv->process, grace);
    jsv->process = NULL;
    texts_clear(&jsv->added_names);
}

static int greet(struct talk *talk, struct drover_error *err)
{
    struct jsv *jsv = talk->jsv;
    if (!jsv->process)
        jsv->process =
            coprocess_start(jsv->path, jsv->login, jsv->environment, jsv->cancel_fd, err);
    if (!jsv->process)
        return -1;
    coprocess_printf(jsv->process, "START\n");
    return listen_to(talk, err);
}

/* It is not this job's fault if the script exited, or said too much, after the one before. */
static int begin(struct talk *talk, struct drover_error *err)
{
    bool was_running = talk->jsv->process;
    if (greet(talk, err) == 0)
        return 0;
    if (!was_running || err->code != DROVER_ERROR_FAILED)
        return -1;
    halt(talk->jsv, 0);
    return greet(talk, err);
}

static void show_text(struct settings *shown, const char *name, const char *text)
{
    *ARRAY_PUSH(shown) = (struct setting){ xstrdup(name), parameter_escape(text_or(text, "")) };
}

static void show_job(const struct jsv_request *request, struct settings *shown)
{
    const struct job_spec *spec = &request->submission.spec;
    show_text(shown, "VERSION", PROTOCOL);
    show_text(shown, "CONTEXT", request->job ? "master" : "client");
    show_text(shown, "CLIENT", request->client);
    show_text(shown, "USER", request->user.name);
    show_text(shown, "GROUP", request->user.group);
    if (request->job)
        show_text(shown, "JOB_ID", label_format("%" PRId64, request->job).text);
    show_text(shown, "CMDNAME", CONFIG_NONE); /* for a login shell, which has no command */
    parameters_show(&request->submission, shown);
    if (spec->mail_to.count == 0) {
        char *address =
            xformat("%s@%s", request->user.name, text_or(spec->submit_host, "localhost"));
        show_text(shown, "M", address);
        free(address);
    }
}

/* Grid Engine's shell library forgets between jobs only the parameters that it knows. */
static void retract_added(struct jsv *jsv, const struct settings *shown)
{
    ARRAY_EACH(name, &jsv->added_names)
        if (!settings_find(shown, *name))
            coprocess_printf(jsv->process, "PARAM %s \n", *name);
    texts_clear(&jsv->added_names);
    ARRAY_EACH(item, shown)
        if (parameter_is_added(item->name))
            texts_add(&jsv->added_names, item->name);
}

static void send_job(struct talk *talk, const struct jsv_request *request)
{
    struct coprocess *process = talk->jsv->process;
    show_job(request, &talk->shown);
    ARRAY_EACH(item, &talk->shown)
        coprocess_printf(process, "PARAM %s %s\n", item->name, item->value);
    retract_added(talk->jsv, &talk->shown);
    struct settings variables = { 0 };
    if (talk->wants_environment)
        variables_show(&request->submission, &variables);
    ARRAY_EACH(item, &variables)
        coprocess_printf(process, "ENV ADD %s %s\n", item->name, item->value);
    settings_clear(&variables);
    coprocess_printf(process, "BEGIN\n");
}

static int converse(struct talk *talk, const struct jsv_request *request, struct drover_error *err)
{
    if (begin(talk, err) < 0)
        return -1;
    send_job(talk, request);
    return listen_to(talk, err);
}

static int refuse_for_failure(const struct jsv *jsv, int64_t timeout, struct drover_error *err)
{
    if (err->code == DROVER_ERROR_AGAIN)
        error_set(err, DROVER_ERROR_FAILED, "it did not answer within %g s",
                  (double)timeout / MS_PER_SECOND);
    err->code = DROVER_ERROR_REJECTED;
    return FAIL_IN(err, "JSV %s failed", jsv->path);
}

static int correct(const struct talk *talk, struct submission *submission, struct drover_error *err)
{
    if (parameters_change(submission, &talk->shown, &talk->parameter_changes, err) == 0 &&
        variables_change(submission, &talk->variable_changes, err) == 0)
        return 0;
    err->code = DROVER_ERROR_REJECTED;
    return FAIL_IN(err, "JSV %s made a wrong correction", talk->jsv->path);
}

static int conclude(const struct talk *talk, struct submission *submission,
                    struct drover_error *err)
{
    if (talk->state == ACCEPTED)
        return 0;
    if (talk->state == CORRECTED)
        return correct(talk, submission, err);
    int code = talk->state == DEFERRED ? DROVER_ERROR_DEFERRED : DROVER_ERROR_REJECTED;
    if (talk->reason && *talk->reason)
        return FAIL_AS(err, code, "%s", talk->reason);
    return FAIL_AS(err, code, "JSV %s rejected it%s", talk->jsv->path,
                   talk->state == DEFERRED ? " for now; try again later" : "");
}

int jsv_verify(struct jsv *jsv, struct jsv_request *request, struct drover_error *err)
{
    struct talk talk = { .jsv = jsv, .deadline = clock_monotonic() + request->timeout };
    int status = converse(&talk, request, err);
    if (status == 0 && coprocess_is_behind(jsv->process))
        status = FAIL(err, "it gave its result before it had read the job");
    if (status < 0) {
        halt(jsv, 0);
        refuse_for_failure(jsv, request->timeout, err);
    } else {
        status = conclude(&talk, &request->submission, err);
    }
    settings_clear(&talk.shown);
    settings_clear(&talk.parameter_changes);
    settings_clear(&talk.variable_changes);
    free(talk.reason);
    return status;
}

void jsv_stop(struct jsv *jsv)
{
    if (jsv->process)
        coprocess_printf(jsv->process, "QUIT\n");
    halt(jsv, QUIT_GRACE_MS);
}
