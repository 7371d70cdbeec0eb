#include "cli/job_output.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "libdrover/reach.h"

enum {
    RETRY_MS = 200
};

struct viewer {
    struct drover_client *client;
    struct file_query query;
    bool follows;
    bool is_own;
    struct output_query position; /* in the files of the following */
    char *host;
    int64_t staged_run; /* 0 for files that outlast their run */
    bool has_drained;   /* the files of a run that has ended */
};

/* Up to the first newline, tab or NUL. */
static size_t plain_length(const char *data, size_t size)
{
    size_t length = 0;
    while (length < size && !strchr("\n\t", data[length]))
        length++;
    return length;
}

/* Another user's job does not get to steer a manager's terminal. */
static void add_harmless(struct buffer *out, const struct bytes *data)
{
    for (size_t i = 0; i < data->size; i++) {
        char *piece = xmemdup(data->data + i, plain_length(data->data + i, data->size - i));
        text_add_printable(out, piece);
        i += strlen(piece);
        free(piece);
        if (i < data->size && data->data[i])
            buffer_add_char(out, data->data[i]);
        else if (i < data->size)
            buffer_add_text(out, "\\x00");
    }
}

static int print_data(struct viewer *viewer, const struct stream_data *data,
                      struct drover_error *err)
{
    bool is_error = data->stream == STDERR_FILENO;
    int fd = is_error ? STDERR_FILENO : STDOUT_FILENO;
    *(is_error ? &viewer->position.stderr_offset : &viewer->position.stdout_offset) +=
        (int64_t)data->data.size;
    struct buffer text = { 0 };
    if (!viewer->is_own && isatty(fd))
        add_harmless(&text, &data->data);
    else
        buffer_add(&text, data->data.data, data->data.size);
    int status = write_all(fd, text.data, text.size) < 0 ? FAIL(err, "cannot write: %m") : 0;
    buffer_clear(&text);
    return status;
}

static int copy(struct viewer *viewer, struct channel *courier, struct drover_error *err)
{
    for (int status = 1; true;) {
        struct message message;
        if (channel_receive(courier, WAIT_FOREVER, &message, err) < 0) {
            if (err->code != DROVER_ERROR_CANCELLED)
                return -1;
            courier->cancel_fd = -1;
            message_encode(&courier->out, MESSAGE_DONE, NULL);
            continue;
        }
        if (message.type == MESSAGE_DATA)
            status = print_data(viewer, message.body, err) < 0 ? -1 : 1;
        else
            status = message.type == MESSAGE_DONE ? 0 : message_to_error(&message, err);
        message_clear(&message);
        if (status <= 0)
            return status;
    }
}

static bool concerns_task(const struct viewer *viewer, const struct event *event)
{
    return !event->array || task_range_contains(&event->tasks, viewer->query.task);
}

static bool is_not_end_of_run(void *viewer, void *reply)
{
    const struct event *event = reply;
    bool is_end =
        event->type == EVENT_ENDED || event->type == EVENT_REQUEUED || event->type == EVENT_ERRED;
    return !is_end || !concerns_task(viewer, event);
}

static bool is_not_end_of_waiting(void *viewer, void *reply)
{
    const struct event *event = reply;
    bool is_end = event->type == EVENT_STARTED || event->type == EVENT_DELETED;
    return !is_end || !concerns_task(viewer, event);
}

static int await_event(struct viewer *viewer, int64_t after, reply_visit *goes_on,
                       struct drover_error *err)
{
    struct log_query query = { .after = after, .job = viewer->query.job, .follow = true };
    return client_read_log(viewer->client, MESSAGE_READ_EVENTS, query, goes_on, viewer, err);
}

/* Starts a process that ends when the run does. `*sign` then becomes readable. */
static pid_t watch_run(struct viewer *viewer, int64_t run, int *sign, struct drover_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return FAIL(err, "cannot make a pipe: %m");
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        channel_close(&viewer->client->channel);
        _exit(await_event(viewer, run, is_not_end_of_run, err) < 0);
    }
    close_fd(&ends[1]);
    *sign = ends[0];
    return child < 0 ? FAIL(err, "cannot fork: %m") : child;
}

static void adopt_files(struct viewer *viewer, const struct file_pass *granted)
{
    int64_t staged_run = granted->is_staged ? granted->run : 0;
    if (!text_equal(viewer->host, granted->pass.host) || viewer->staged_run != staged_run)
        viewer->position = (struct output_query){ 0 };
    text_replace(&viewer->host, granted->pass.host);
    viewer->staged_run = staged_run;
    viewer->is_own = granted->is_own;
    viewer->position.follows = viewer->follows && granted->run;
}

static int read_files(struct viewer *viewer, const struct file_pass *granted,
                      struct drover_error *err)
{
    adopt_files(viewer, granted);
    int sign = -1;
    pid_t watcher = viewer->position.follows ? watch_run(viewer, granted->run, &sign, err) : 0;
    struct channel courier;
    int status = watcher < 0 ? -1
                             : reach_execd(viewer->client, &granted->pass, MESSAGE_COURIER, NULL,
                                           &courier, err);
    if (status == 0) {
        courier.cancel_fd = sign;
        message_encode(&courier.out, MESSAGE_READ_OUTPUT, &viewer->position);
        status = copy(viewer, &courier, err);
        channel_close(&courier);
    }
    if (watcher > 0) {
        kill(watcher, SIGKILL);
        waitpid(watcher, NULL, 0);
    }
    close_fd(&sign);
    viewer->has_drained =
        status == 0 && (viewer->position.stdout_offset || viewer->position.stderr_offset);
    return status;
}

/* Returns 1 if there may be more to come. */
static int take_turn(struct viewer *viewer, struct drover_error *err)
{
    struct file_pass granted;
    if (client_ask(viewer->client, MESSAGE_GET_FILE_PASS, &viewer->query, MESSAGE_FILE_PASS,
                   &granted, err) < 0)
        return -1;
    int status = 0;
    if (granted.waits_after)
        status = await_event(viewer, granted.waits_after, is_not_end_of_waiting, err);
    else if (granted.run || !viewer->has_drained)
        status = read_files(viewer, &granted, err);
    bool goes_on = viewer->follows && (granted.waits_after || granted.run);
    record_clear(&file_pass_schema, &granted);
    return status < 0 ? -1 : goes_on;
}

int job_output_show(struct drover_client *client, int64_t job, int64_t task, bool follows,
                    struct drover_error *err)
{
    struct viewer viewer = {
        .client = client,
        .query = { .job = job, .task = task, .purpose = PURPOSE_OUTPUT, .awaits_start = follows },
        .follows = follows,
    };
    int status = 1;
    for (int64_t deadline = 0; status > 0;) {
        status = take_turn(&viewer, err);
        if (status >= 0 || !deadline)
            deadline = status >= 0 ? 0 : clock_monotonic() + client->patience;
        bool may_pass = status < 0 &&
                        (err->code == DROVER_ERROR_AGAIN || err->code == DROVER_ERROR_UNREACHABLE);
        if (may_pass && clock_monotonic() < deadline) {
            clock_sleep(RETRY_MS);
            status = 1;
        }
    }
    free(viewer.host);
    return status;
}
