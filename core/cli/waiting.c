#include "cli/waiting.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/submit.h"

#define ERASE_LINE "\r\033[K"

enum {
    BAR_WIDTH = 20
};

struct wait {
    int64_t job;
    const struct submission *submission;
    int64_t total;
    struct task_map unsettled;
    int status;
    bool shows_progress;
    int64_t running;
    int64_t succeeded;
    int64_t failed;
};

static struct task_map tasks_of(const struct submission *submission)
{
    struct task_range range = job_tasks(&submission->spec);
    if (!submission->spec.failed_in)
        return task_map_create(&range, 0);
    struct task_map chosen = { 0 };
    record_copy(&task_map_schema, &chosen, &submission->chosen_tasks);
    return chosen;
}

static int follow(struct drover_client *client, struct wait *wait, reply_visit *visit)
{
    wait->unsettled = tasks_of(wait->submission);
    wait->total = task_map_count(&wait->unsettled);
    struct drover_error err;
    struct log_query query = { .job = wait->job, .follow = true };
    int result = client_read_log(client, MESSAGE_READ_EVENTS, query, visit, wait, &err);
    task_map_clear(&wait->unsettled);
    if (wait->shows_progress)
        fputc('\n', stderr);
    if (result == 0)
        return wait->status;
    return err.code == DROVER_ERROR_CANCELLED ? submit_withdraw(client, wait->job)
                                              : complain(&err, EXIT_FAILURE);
}

static bool see_start(void *context, void *reply)
{
    struct wait *wait = context;
    const struct event *event = reply;
    if (event->type == EVENT_STARTED)
        task_map_remove(&wait->unsettled, event->tasks.first, event->tasks.last);
    if (event->type == EVENT_DELETED) {
        say_on_stderr("Your job %" PRId64 " did not start: %s", wait->job,
                      text_or(event->reason, ""));
        wait->status = EXIT_FAILURE;
    }
    if (event->type == EVENT_UNMEETABLE)
        say_on_stderr("Your job %" PRId64 " waits for qalter -depend or qdel, as its condition can "
                      "never be met: %s",
                      wait->job, text_or(event->reason, ""));
    return wait->unsettled.spans.count > 0 && wait->status == EXIT_SUCCESS;
}

int wait_for_start(struct drover_client *client, int64_t job, const struct submission *submission,
                   bool verbose)
{
    struct wait wait = { .job = job, .submission = submission };
    int status = follow(client, &wait, see_start);
    if (status == EXIT_SUCCESS && verbose)
        say_on_stderr("Your %s job %" PRId64 " has been successfully scheduled.",
                      submission->spec.interactive ? "interactive" : "immediate", job);
    return status;
}

static void show_progress(const struct wait *wait)
{
    int64_t total = wait->total;
    int64_t done = wait->succeeded + wait->failed;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / total ? '#' : '.';
    fprintf(stderr,
            ERASE_LINE "[%s] %" PRId64 "/%" PRId64 " done, %" PRId64 " running, %" PRId64 " failed",
            bar, done, total, wait->running, wait->failed);
}

/* Reports how tasks ended, and returns the exit status that stands for that. */
static int report_end(const struct wait *wait, const struct event *event)
{
    const struct step_result *result = &event->result;
    const char *reason = text_or(event->reason, "");
    struct label id = label_format("%" PRId64 "%s%s", event->job, event->array ? "." : "",
                                   event->array ? task_range_format_short(&event->tasks).text : "");
    if (event->type == EVENT_DELETED) {
        say_on_stderr("Unable to run job %s: %s", id.text, reason);
    } else if (event->type == EVENT_UNMEETABLE) {
        say_on_stderr(
            "Job %s stays until qalter -depend or qdel, as its condition can never be met: %s",
            id.text, reason);
    } else if (event->type == EVENT_ERRED) {
        say_on_stderr("Job %s is in the error state, until qmod -cj or qdel: %s", id.text, reason);
        return result->exit_status ? (int)result->exit_status : EXIT_FAILURE;
    } else if (result->signal) {
        say_on_stderr("Job %s exited because of signal %s: %s", id.text,
                      signal_name(result->signal).text, reason);
    } else if (result->failed) {
        say_on_stderr("Job %s failed: %s", id.text, reason);
    } else {
        if (result->exit_status)
            say_on_stderr("Job %s exited with exit code %" PRId64 ".", id.text,
                          result->exit_status);
        else if (!wait->shows_progress)
            say("Job %s exited with exit code 0.", id.text);
        return (int)result->exit_status;
    }
    return EXIT_FAILURE;
}

/* A task that only a person can free counts as settled: waiting on would look like a hang. */
static void settle(struct wait *wait, const struct event *event)
{
    struct task_map fresh;
    task_map_select(&wait->unsettled, &event->tasks, &fresh);
    int64_t count = task_map_count(&fresh);
    task_map_clear(&fresh);
    if (count == 0)
        return;
    if (wait->shows_progress)
        fputs(ERASE_LINE, stderr);
    int status = report_end(wait, event);
    *(status == EXIT_SUCCESS ? &wait->succeeded : &wait->failed) += count;
    if (wait->status == EXIT_SUCCESS)
        wait->status = status;
    task_map_remove(&wait->unsettled, event->tasks.first, event->tasks.last);
}

static bool see_end(void *context, void *reply)
{
    struct wait *wait = context;
    const struct event *event = reply;
    enum event_type type = event->type;
    wait->running += type == EVENT_STARTED;
    wait->running -= type == EVENT_ENDED || type == EVENT_REQUEUED || type == EVENT_ERRED;
    if (type == EVENT_ENDED || type == EVENT_ERRED || type == EVENT_DELETED ||
        type == EVENT_UNMEETABLE)
        settle(wait, event);
    if (wait->shows_progress)
        show_progress(wait);
    return wait->unsettled.spans.count > 0;
}

int wait_for_end(struct drover_client *client, int64_t job, const struct submission *submission)
{
    struct wait wait = { .job = job, .submission = submission };
    wait.shows_progress =
        job_is_array(&submission->spec) && isatty(STDERR_FILENO) && isatty(STDOUT_FILENO);
    return follow(client, &wait, see_end);
}
