#include "runner.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "answer.h"
#include "keeper.h"

enum {
    MS_PER_SECOND = 1000,
    NS_PER_MS = 1000000,
    FIRST_PAUSE_MS = 1000,
    LONGEST_PAUSE_MS = 60000,   /* a script that has lived this long starts with the first again */
    OUTPUT_LIMIT = 1024 * 1024, /* on both streams, from one report to the next */
    REMARK_INTERVAL_MS = 60000,
    CHUNK_SIZE = 4096,
    FAULT_SIZE = 256
};

struct runner {
    const struct drover_sensor_services *services;
    char *path;
    char *host;
    int events;
    struct keeper keeper;
    int64_t started;
    int64_t asked; /* 0 once it has answered */
    int64_t pause; /* after its last fault */
    int64_t next_start;
    size_t printed;
    bool has_answered; /* since it was started */
    int64_t next_remark;
    bool has_news;
    char last_error[FAULT_SIZE]; /* the last line on its standard error */
    bool last_error_is_whole;
    struct answer_reader reader;
};

int64_t runner_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * MS_PER_SECOND + now.tv_nsec / NS_PER_MS;
}

static void dismiss(struct runner *runner)
{
    /* The keeper holds these open too, so closing them would not end the watch. */
    for (int stream = 0; runner->keeper.pid && stream < KEEPER_STREAM_COUNT; stream++)
        epoll_ctl(runner->events, EPOLL_CTL_DEL, runner->keeper.fds[stream], NULL);
    keeper_dismiss(&runner->keeper);
    runner->asked = 0;
}

struct runner *runner_create(const struct drover_sensor_services *services, const char *path,
                             int events)
{
    struct runner *runner = calloc(1, sizeof *runner);
    if (!runner)
        return NULL;
    runner->services = services;
    runner->events = events;
    runner->path = strdup(path);
    runner->host = strdup(services->host_name());
    runner->reader.host = runner->host;
    if (runner->path && runner->host)
        return runner;
    runner_destroy(runner);
    return NULL;
}

void runner_destroy(struct runner *runner)
{
    if (!runner)
        return;
    dismiss(runner);
    free(runner->path);
    free(runner->host);
    free(runner);
}

const char *runner_path(const struct runner *runner)
{
    return runner->path;
}

static void warn(const struct runner *runner, const char *text)
{
    runner->services->core->log(DROVER_LOG_WARNING, "%s: %s", runner->path, text);
}

/* Withdraws its values, and lets a pause pass that doubles with each fault. */
static __attribute__((format(printf, 2, 3))) void give_up(struct runner *runner, const char *format,
                                                          ...)
{
    char fault[FAULT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    runner->services->core->log(DROVER_LOG_WARNING, "%s: %s%s%s", runner->path, fault,
                                runner->last_error[0] ? "; its last error: " : "",
                                runner->last_error);
    dismiss(runner);
    int64_t now = runner_clock();
    if (now - runner->started >= LONGEST_PAUSE_MS)
        runner->pause = 0;
    runner->pause = MIN(MAX(2 * runner->pause, FIRST_PAUSE_MS), LONGEST_PAUSE_MS);
    runner->next_start = now + runner->pause;
    runner->has_news = runner->has_news || runner->reader.latest.count > 0;
    runner->reader.latest.count = 0;
}

static int start(struct runner *runner)
{
    runner->started = runner_clock();
    runner->last_error[0] = '\0';
    runner->has_answered = false;
    answer_restart(&runner->reader);
    if (keeper_start(&runner->keeper, runner->path) < 0)
        return -1;
    struct epoll_event readable = { .events = EPOLLIN };
    for (int stream = 0; stream < KEEPER_STREAM_COUNT; stream++)
        if (epoll_ctl(runner->events, EPOLL_CTL_ADD, runner->keeper.fds[stream], &readable) < 0)
            return -1;
    return 0;
}

static void put_question(struct runner *runner)
{
    if (!runner->keeper.pid && start(runner) < 0) {
        give_up(runner, "cannot start it: %s", strerror(errno));
        return;
    }
    runner->asked = runner_clock();
    keeper_ask(&runner->keeper);
}

void runner_ask(struct runner *runner)
{
    int64_t now = runner_clock();
    double timeout = runner->services->timeout();
    runner->printed = 0;
    if (!runner->asked && now >= runner->next_start)
        put_question(runner);
    else if (runner->asked && (double)(now - runner->asked) > timeout * MS_PER_SECOND)
        give_up(runner,
                "it printed no \"end\" within %g s; if it is only slow, raise sensor_timeout in "
                "sensor_params",
                timeout);
}

bool runner_is_awaited(const struct runner *runner, int64_t moment)
{
    return runner->asked >= moment;
}

static void take_errors(struct runner *runner, const char *data, size_t size)
{
    size_t length = strlen(runner->last_error);
    for (size_t i = 0; i < size; i++) {
        bool ends_line = data[i] == '\n';
        if (!ends_line && runner->last_error_is_whole)
            length = 0;
        if (!ends_line && length + 1 < sizeof runner->last_error)
            runner->last_error[length++] = data[i];
        runner->last_error_is_whole = ends_line;
    }
    runner->last_error[length] = '\0';
}

static void take_output(struct runner *runner, const char *data, size_t size)
{
    struct answer_reader *reader = &runner->reader;
    size_t completed = reader->completed;
    const char *fault = answer_read(reader, data, size);
    if (reader->remark[0] && runner_clock() >= runner->next_remark) {
        warn(runner, reader->remark);
        runner->next_remark = runner_clock() + REMARK_INTERVAL_MS;
    }
    reader->remark[0] = '\0';
    if (reader->completed != completed) {
        runner->asked = 0;
        runner->has_answered = true;
        runner->has_news = true;
    }
    if (fault)
        give_up(runner, "%s", fault);
}

static void read_stream(struct runner *runner, enum keeper_stream stream)
{
    char chunk[CHUNK_SIZE];
    while (runner->keeper.pid) {
        ssize_t size = read(runner->keeper.fds[stream], chunk, sizeof chunk);
        if (size <= 0)
            return;
        runner->printed += (size_t)size;
        if (runner->printed > OUTPUT_LIMIT)
            give_up(runner, "it printed over 1 MiB between two reports");
        else if (stream == KEEPER_OUTPUT)
            take_output(runner, chunk, (size_t)size);
        else
            take_errors(runner, chunk, (size_t)size);
    }
}

/* A script that is replaced, or that answers once and exits, keeps its values meanwhile. */
static void take_ending(struct runner *runner)
{
    struct keeper_ending ending = keeper_read_ending(&runner->keeper);
    if (ending.kind == ENDING_REPLACED) {
        dismiss(runner);
        put_question(runner);
    } else if (ending.kind == ENDING_KILLED) {
        give_up(runner, "it was killed by signal %d", ending.number);
    } else if (ending.number != 0 || !runner->has_answered) {
        give_up(runner, "it exited with status %d", ending.number);
    } else {
        warn(runner, "it exits after its answer, so it is started again for each report");
        dismiss(runner);
        runner->next_start = runner->started + FIRST_PAUSE_MS;
    }
}

bool runner_read(struct runner *runner)
{
    /* Asked first, so that all that the script printed is read before its end is judged. */
    struct pollfd control = { .fd = runner->keeper.fds[KEEPER_CONTROL], .events = POLLIN };
    bool has_ended = runner->keeper.pid && poll(&control, 1, 0) > 0;
    read_stream(runner, KEEPER_ERRORS);
    read_stream(runner, KEEPER_OUTPUT);
    if (has_ended && runner->keeper.pid)
        take_ending(runner);
    bool has_news = runner->has_news;
    runner->has_news = false;
    return has_news;
}

void runner_report(const struct runner *runner, struct drover_report *report)
{
    const struct answer *answer = &runner->reader.latest;
    for (size_t i = 0; i < answer->count; i++) {
        const char *name = answer->text + answer->values[i].name;
        const char *value = answer->text + answer->values[i].value;
        if (answer->values[i].is_global)
            runner->services->report_global(report, name, value);
        else
            runner->services->report_text(report, name, value, DROVER_VALUE_VARYING);
    }
}
