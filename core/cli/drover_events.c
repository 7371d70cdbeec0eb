/* drover events. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/drover.h"
#include "cli/flags.h"
#include "cli/json.h"

enum {
    FLAG_FOLLOW,
    FLAG_SINCE,
    FLAG_JOB,
    FLAG_JSON
};

static const struct flag flags[] = {
    [FLAG_FOLLOW] = { "--follow", NULL,
                      "go on with each new event, across restarts of the master" },
    [FLAG_SINCE] = { "--since", "SEQ", "only events after this number; -N for the last N" },
    [FLAG_JOB] = { "--job", "ID", "only this job's events" },
    [FLAG_JSON] = { "--json", NULL, "print a JSON object on each line" },
};

struct view {
    struct log_query query;
    bool json;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct view *view = context;
    view->query.follow |= which == FLAG_FOLLOW;
    view->json |= which == FLAG_JSON;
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

static bool print_event(void *context, void *event)
{
    const struct view *view = context;
    if (view->json)
        json_print_line(json_from_record(&event_schema, event));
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
