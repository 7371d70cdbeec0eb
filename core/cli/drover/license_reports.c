/* drover license status, tickets and history. The broker answers in the JSON that --json prints. */
#include <inttypes.h>
#include <string.h>

#include "cli/drover/license.h"

#define SECONDS_PER_HOUR 3600.0

enum {
    FLAG_JSON,
    FLAG_DAYS,
    FLAG_DAILY
};

enum {
    USUAL_DAYS = 30,
    MOST_DAYS = 800,
    NAME_WIDTH = 24,
    WORD_WIDTH = 10,
    ID_WIDTH = 19
};

static const struct flag flags[] = {
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
    [FLAG_DAYS] = { "--days", "N", "the last so many days, in UTC (default: 30)" },
    [FLAG_DAILY] = { "--daily", NULL, "a line for each day, and none for holders" },
};

struct view {
    const char *feature; /* or NULL */
    bool json;
    int64_t days;
    bool daily;
};

struct report {
    const char *op;
    struct syntax syntax;
    const char *heading;
    void (*print)(const json_t *row, const struct view *view);
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct view *view = context;
    if (which == FLAG_DAYS)
        return parse_integer(argument, 1, MOST_DAYS, &view->days, err);
    if (which == FLAG_OPERAND && view->feature)
        return flags_refuse_operand(argument, err);
    if (which == FLAG_OPERAND)
        view->feature = argument;
    view->json = view->json || which == FLAG_JSON;
    view->daily = view->daily || which == FLAG_DAILY;
    return 0;
}

static const char *or_dash(const json_t *object, const char *name)
{
    const char *text = license_text(object, name);
    return *text ? text : "-";
}

static void add_holder(struct buffer *line, const char *indent, const json_t *row)
{
    const char *project = license_text(row, "project");
    char *name =
        xformat("%s%s%s%s", indent, license_text(row, "cluster"), *project ? "/" : "", project);
    add_cell(line, name, NAME_WIDTH, false);
    free(name);
}

static void add_seats(struct buffer *line, const json_t *row)
{
    static const char *const columns[] = { "total",    "used_inside", "used_outside",
                                           "promised", "waiting",     "free" };
    for (size_t i = 0; i < LENGTH_OF(columns); i++) {
        const json_t *value = json_object_get(row, columns[i]);
        if (json_is_integer(value))
            buffer_printf(line, "%8" PRId64 " ", (int64_t)json_integer_value(value));
        else
            buffer_printf(line, "%8s ", value ? "any" : "-");
    }
}

static void print_outsiders(const json_t *feature)
{
    const char *person;
    json_t *seats;
    json_object_foreach(json_object_get(feature, "outsiders"), person, seats)
    {
        struct buffer line = { 0 };
        json_t *row = json_pack("{sssO}", "cluster", person, "used_outside", seats);
        add_holder(&line, "  ", row);
        add_seats(&line, row);
        buffer_add_text(&line, " outside");
        put_line(&line);
        json_decref(row);
    }
}

static void print_feature(const json_t *feature, const struct view *view)
{
    (void)view;
    struct buffer line = { 0 };
    add_cell(&line, license_text(feature, "name"), NAME_WIDTH, false);
    add_seats(&line, feature);
    buffer_add_char(&line, ' ');
    text_add_printable(&line, license_text(feature, "state"));
    if (json_is_true(json_object_get(feature, "remote")))
        buffer_add_text(&line, ", remote");
    if (*license_text(feature, "fault"))
        buffer_add_text(&line, ": ");
    text_add_printable(&line, license_text(feature, "fault"));
    put_line(&line);
    const json_t *holders = json_object_get(feature, "holders");
    for (size_t i = 0; i < json_array_size(holders); i++) {
        const json_t *holder = json_array_get(holders, i);
        add_holder(&line, "  ", holder);
        add_seats(&line, holder);
        buffer_printf(&line, " share %" PRId64, license_number(holder, "share"));
        if (*license_text(holder, "project"))
            buffer_printf(&line, "/%" PRId64, license_number(holder, "project_share"));
        put_line(&line);
    }
    print_outsiders(feature);
}

static void print_ticket(const json_t *ticket, const struct view *view)
{
    (void)view;
    struct buffer line = { 0 };
    add_holder(&line, "", ticket);
    add_cell(&line, license_text(ticket, "id"), ID_WIDTH, false);
    add_cell(&line, or_dash(ticket, "job"), WORD_WIDTH, false);
    add_cell(&line, or_dash(ticket, "user"), WORD_WIDTH, false);
    add_cell(&line, license_text(ticket, "state"), WORD_WIDTH, false);
    add_cell(&line, format_duration((double)license_number(ticket, "seconds")).text, WORD_WIDTH,
             false);
    text_add_printable(&line, license_text(ticket, "request"));
    put_line(&line);
}

static void print_period(const json_t *row, const struct view *view)
{
    static const char *const areas[] = { "total_seconds", "used_seconds", "outside_seconds",
                                         "promised_seconds", "waiting_seconds" };
    static const char *const counts[] = { "peak_taken", "peak_waiting", "starts", "denials" };
    struct buffer line = { 0 };
    char *name = xformat("%s %s", license_text(row, "feature"),
                         view->daily ? license_text(row, "since") : "");
    if (*license_text(row, "cluster"))
        add_holder(&line, "  ", row);
    else
        add_cell(&line, name, NAME_WIDTH, false);
    free(name);
    for (size_t i = 0; i < LENGTH_OF(areas); i++)
        buffer_printf(&line, "%10.2f ",
                      json_number_value(json_object_get(row, areas[i])) / SECONDS_PER_HOUR);
    for (size_t i = 0; i < LENGTH_OF(counts); i++)
        buffer_printf(&line, "%s%9" PRId64, i ? " " : "", license_number(row, counts[i]));
    put_line(&line);
}

/* The status comes whole, and is narrowed here. */
static int keep_feature(json_t *features, const char *name, struct drover_error *err)
{
    for (size_t i = json_array_size(features); i-- > 0;)
        if (strcasecmp(license_text(json_array_get(features, i), "name"), name) != 0)
            json_array_remove(features, i);
    return json_array_size(features) ? 0 : NOT_FOUND(err, "there is no licence \"%s\"", name);
}

static int show(struct drover_client *client, const struct report *report, char **words)
{
    struct view view = { .days = USUAL_DAYS };
    int status = flags_parse(&report->syntax, words, &view);
    if (status != FLAGS_PROCEED)
        return status;
    json_t *request = license_request(report->op);
    json_set(request, "feature", json_from_text(text_or(view.feature, "")));
    json_set(request, "days", json_integer(view.days));
    json_set(request, "daily", json_boolean(view.daily));
    struct drover_error err;
    json_t *rows = license_ask(client, request, false, &err);
    json_decref(request);
    bool is_narrowed = rows && view.feature && report->print == print_feature;
    if (!rows || (is_narrowed && keep_feature(rows, view.feature, &err) < 0)) {
        json_decref(rows);
        return complain(&err, EXIT_FAILURE);
    }
    if (view.json) {
        json_print_line(rows);
        return EXIT_SUCCESS;
    }
    say("%s", report->heading);
    for (size_t i = 0; i < json_array_size(rows); i++)
        report->print(json_array_get(rows, i), &view);
    json_decref(rows);
    return EXIT_SUCCESS;
}

int license_status_main(struct drover_client *client, char **words)
{
    static const struct report report = {
        "status",
        { "drover license status [NAME] [--json]",
          "Shows each licence's seats, and below it each cluster and project that has or wants "
          "some.\n",
          flags, 1, take },
        "licence and holder          total   inside  outside promised  waiting     free  state",
        print_feature
    };
    return show(client, &report, words);
}

int license_tickets_main(struct drover_client *client, char **words)
{
    static const struct report report = {
        "tickets",
        { "drover license tickets [NAME] [--json]",
          "Lists the grants, and the requests that are in line for one; 20,000 at most.\n", flags,
          1, take },
        "holder                   id                  job        user       state      for        "
        "seats",
        print_ticket
    };
    return show(client, &report, words);
}

int license_history_main(struct drover_client *client, char **words)
{
    static const struct report report = {
        "history",
        { "drover license history [NAME] [OPTION...]",
          "Shows the seat-hours that there were, that were used and that jobs waited for.\n",
          FLAGS(flags), take },
        "licence and holder          total h   inside h  outside h promised h  waiting h  peak use "
        "peak wait    starts   denials",
        print_period
    };
    return show(client, &report, words);
}
