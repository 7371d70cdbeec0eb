/* drover events. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "cli/json.h"

enum {
    FLAG_FOLLOW,
    FLAG_SINCE,
    FLAG_JOB,
    FLAG_JSON,
    FLAG_GLOBUS
};

enum globus_state {
    GLOBUS_NO_CHANGE = 0,
    GLOBUS_PENDING = 1,
    GLOBUS_ACTIVE = 2,
    GLOBUS_FAILED = 4,
    GLOBUS_DONE = 8
};

static const struct flag flags[] = {
    [FLAG_FOLLOW] = { "--follow", NULL,
                      "go on with each new event, across restarts of the master" },
    [FLAG_SINCE] = { "--since", "SEQ", "only events after this number; -N for the last N" },
    [FLAG_JOB] = { "--job", "ID", "only this job's events" },
    [FLAG_JSON] = { "--json", NULL, "print a JSON object on each line" },
    [FLAG_GLOBUS] = { "--globus", NULL,
                      "print 001;TIME;JOB.TASK;STATE;CODE, as a Globus event generator does" },
};

struct view {
    struct log_query query;
    bool json;
    bool globus;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct view *view = context;
    view->query.follow |= which == FLAG_FOLLOW;
    view->json |= which == FLAG_JSON;
    view->globus |= which == FLAG_GLOBUS;
    if (view->json && view->globus)
        return INVALID(err, "--json and --globus do not go together; choose one");
    if (which == FLAG_SINCE)
        return parse_integer(argument, -INT32_MAX, INT64_MAX, &view->query.after, err);
    if (which == FLAG_JOB)
        return parse_integer(argument, 1, INT64_MAX, &view->query.job, err);
    return which == FLAG_OPERAND ? flags_refuse_operand(argument, err) : 0;
}

static void print_text(const struct event *event)
{
    const char *type = record_get_text(&(struct drover_record){ &event_schema, event }, "type");
    struct buffer line = { 0 };
    buffer_printf(&line, "%" PRId64 " %s %s", event->seq, clock_format(event->time, TIME_ISO).text,
                  text_or(type, "unknown"));
    if (event->reservation)
        buffer_printf(&line, " %" PRId64, event->reservation);
    if (event->job)
        buffer_printf(&line, " job %" PRId64, event->job);
    if (event->array && event->tasks.first)
        buffer_printf(&line, ".%s", task_range_format_short(&event->tasks).text);
    if (event->name)
        buffer_printf(&line, " (%s) of %s", event->name, text_or(event->owner, ""));
    if (event->queue)
        buffer_printf(&line, " in %s@%s", event->queue, text_or(event->host, ""));
    if (event->actor && !text_equal(event->actor, event->owner))
        buffer_printf(&line, " by %s", event->actor);
    if (event->result.start_time)
        buffer_printf(&line, " with status %" PRId64, event->result.exit_status);
    if (event->reason)
        buffer_printf(&line, ": %s", event->reason);
    say("%s", line.data);
    buffer_clear(&line);
}

static enum globus_state globus_state_after(const struct event *event)
{
    switch (event->type) {
    case EVENT_SUBMITTED:
    case EVENT_REQUEUED:
    case EVENT_CLEARED:
        return GLOBUS_PENDING;
    case EVENT_STARTED:
        return GLOBUS_ACTIVE;
    case EVENT_ENDED:
        return event->result.failed ? GLOBUS_FAILED : GLOBUS_DONE;
    case EVENT_ERRED:
    case EVENT_DELETED:
        return GLOBUS_FAILED;
    default:
        return GLOBUS_NO_CHANGE;
    }
}

/* Globus's Grid Engine adapter knows each task by its own id, and a plain job as task 0. */
static void print_globus(const struct event *event)
{
    enum globus_state state = globus_state_after(event);
    if (state == GLOBUS_NO_CHANGE)
        return;
    int64_t code = 0;
    if (state == GLOBUS_DONE)
        code = event->result.exit_status;
    if (state == GLOBUS_FAILED)
        code = event->result.failed ? event->result.failed : FAILURE_BEFORE_JOB;
    const struct task_range *tasks = &event->tasks;
    for (int64_t i = 0; i < task_range_count(tasks) && !ferror(stdout); i++)
        printf("001;%" PRId64 ";%" PRId64 ".%" PRId64 ";%d;%" PRId64 "\n",
               event->time / MS_PER_SECOND, event->job,
               event->array ? tasks->first + i * tasks->step : 0, state, code);
}

static bool print_event(void *context, void *event)
{
    const struct view *view = context;
    if (view->json)
        json_print_line(json_from_record(&event_schema, event));
    else if (view->globus)
        print_globus(event);
    else
        print_text(event);
    if (view->query.follow)
        fflush(stdout);
    return !ferror(stdout);
}

int drover_events_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover events [OPTION...]",
        "Prints every change to jobs and queues, numbered and in order.\n", FLAGS(flags),
        .take = take
    };
    struct view view = { 0 };
    int status = flags_parse(&syntax, words, &view);
    if (status != FLAGS_PROCEED)
        return status;
    struct drover_error err;
    if (client_read_log(client, MESSAGE_READ_EVENTS, view.query, print_event, &view, &err) < 0)
        return complain(&err, EXIT_FAILURE);
    return EXIT_SUCCESS;
}
