/* drover maintenance: times in which hosts start no jobs. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/dates.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "cli/json.h"
#include "cli/reservations.h"

enum {
    HOSTS_WIDTH = 20
};

enum {
    FLAG_JSON,
    FLAG_START,
    FLAG_END,
    FLAG_DURATION,
    FLAG_REASON
};

/* "list" takes the first alone. */
static const struct flag flags[] = {
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
    [FLAG_START] = { "--start", "DATE", "such as \"2031-02-03 08:00\", \"sat 8:00\", +2h or now" },
    [FLAG_END] = { "--end", "DATE", "when the hosts take jobs again" },
    [FLAG_DURATION] = { "--duration", "TIME", "in place of --end, such as 90m or 2h" },
    [FLAG_REASON] = { "--reason", "TEXT", "what users are told" },
};

struct options {
    struct reservation_order order;
    bool has_start;
    bool json;
};

static int take_for_add(void *context, int which, const char *argument, struct drover_error *err)
{
    struct options *options = context;
    struct reservation_record *record = &options->order.record;
    switch (which) {
    case FLAG_START:
        options->has_start = true;
        return reservation_parse_start(argument, &record->start_time, err);
    case FLAG_END:
        return dates_parse_moment(argument, clock_now(), &record->end_time, err);
    case FLAG_DURATION:
        return dates_parse_span(argument, &options->order.duration, err);
    case FLAG_REASON:
        text_replace(&record->reason, argument);
        return 0;
    case FLAG_JSON:
        options->json = true;
        return 0;
    default:
        return reservation_add_targets(&record->hosts, argument, err);
    }
}

/* The start has no default, lest a forgotten one stop the hosts at once. */
static int check_complete(const struct options *options, struct drover_error *err)
{
    const struct reservation_record *record = &options->order.record;
    if (record->hosts.count == 0)
        return INVALID(err, "name the hosts or @groups");
    if (!options->has_start)
        return INVALID(err, "say when it begins with --start, which may be \"now\"");
    if (!record->end_time == !options->order.duration)
        return INVALID(err, "say how long it lasts with either --end or --duration");
    return record->reason ? 0 : INVALID(err, "say what it is for with --reason");
}

static void print_added(const struct reservation_report *report, bool json)
{
    if (json) {
        json_t *object = reservation_json(&report->record);
        json_set(object, "overlaps", json_from_texts(&report->overlaps));
        json_print_line(object);
        return;
    }
    char *description = reservation_describe(&report->record);
    say("Added %s", description);
    free(description);
    say("%s", report->overlaps.count ? "These overlap it, and are left as they are:"
                                     : "No running job or reservation overlaps it.");
    ARRAY_EACH(line, &report->overlaps)
        say("  %s", *line);
}

static int add(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "drover maintenance add HOST|@GROUP... --start DATE "
                                          "--end DATE|--duration TIME --reason TEXT",
                                          "The hosts start no job during that time, nor before it "
                                          "one that is expected to run into it.\n",
                                          FLAGS(flags), .take = take_for_add };
    struct options options = { .order.record.is_maintenance = true };
    struct reservation_report report = { 0 };
    struct drover_error err;
    int status = flags_parse(&syntax, words, &options);
    if (status == FLAGS_PROCEED &&
        (check_complete(&options, &err) < 0 ||
         reservation_place_order(client, &options.order, &report, &err) < 0))
        status = complain(&err, EXIT_FAILURE);
    if (status == FLAGS_PROCEED) {
        print_added(&report, options.json);
        status = EXIT_SUCCESS;
    }
    record_clear(&reservation_report_schema, &report);
    record_clear(&reservation_order_schema, &options.order);
    return status;
}

static int take_for_list(void *json, int which, const char *argument, struct drover_error *err)
{
    *(bool *)json |= which == FLAG_JSON;
    return which == FLAG_OPERAND ? flags_refuse_operand(argument, err) : 0;
}

static void print_table(const struct reservation_reports *reports)
{
    if (reports->count)
        say("     id state   start                end                  hosts                "
            "reason");
    ARRAY_EACH(report, reports) {
        const struct reservation_record *record = &report->record;
        struct buffer line = { 0 };
        buffer_printf(&line, "%7" PRId64 " %-7s %s  %s  ", record->id,
                      record->state == RESERVATION_OPEN ? "open" : "waiting",
                      clock_format(record->start_time, TIME_ISO).text,
                      clock_format(record->end_time, TIME_ISO).text);
        char *hosts = texts_join(&record->hosts, ",");
        add_cell(&line, hosts, HOSTS_WIDTH, false);
        free(hosts);
        text_add_printable(&line, text_or(record->reason, ""));
        put_line(&line);
    }
}

static int list(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "drover maintenance list [--json]",
                                          "Lists the windows that have not ended.\n", flags, 1,
                                          take_for_list };
    bool json = false;
    int status = flags_parse(&syntax, words, &json);
    if (status != FLAGS_PROCEED)
        return status;
    struct reservation_reports reports = { 0 };
    struct drover_error err;
    status = EXIT_SUCCESS;
    if (client_call(client, MESSAGE_LIST_RESERVATIONS,
                    &(struct reservation_query){ .is_maintenance = true }, MESSAGE_RESERVATION,
                    &reports, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (json)
        reservations_print_json(&reports);
    else
        print_table(&reports);
    records_clear(&reservation_report_schema, &reports);
    return status;
}

static int take_for_remove(void *targets, int which, const char *argument, struct drover_error *err)
{
    (void)which;
    return reservation_add_targets(targets, argument, err);
}

static int remove_windows(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "drover maintenance remove ID...",
                                          "Calls windows off, or ends them early.\n",
                                          .take = take_for_remove };
    struct reservation_query query = { .is_maintenance = true };
    int status = flags_parse(&syntax, words, &query.targets);
    if (status == FLAGS_PROCEED && query.targets.count == 0) {
        say_on_stderr("no window was named; usage: %s", syntax.usage);
        status = EXIT_FAILURE;
    }
    if (status == FLAGS_PROCEED)
        status = reservations_cancel(client, &query);
    record_clear(&reservation_query_schema, &query);
    return status;
}

int drover_maintenance_main(struct drover_client *client, char **words)
{
    const char *word = text_or(words[0], "");
    if (strcmp(word, "add") == 0)
        return add(client, words + 1);
    if (strcmp(word, "list") == 0)
        return list(client, words + 1);
    if (strcmp(word, "remove") == 0)
        return remove_windows(client, words + 1);
    bool wants_help = strcmp(word, "--help") == 0 || strcmp(word, "-help") == 0;
    if (*word && !wants_help)
        say_on_stderr("drover maintenance: unknown command \"%s\"", word);
    fputs("usage: drover maintenance add|list|remove [OPTION...]\n"
          "Plans times in which hosts start no jobs. Each command explains itself with --help.\n",
          wants_help ? stdout : stderr);
    return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
}
