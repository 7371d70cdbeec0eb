/* drover report: its command line. The master knows the reports, and runs them. */
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "base/dates.h"
#include "cli/drover/drover.h"
#include "cli/drover/report_output.h"
#include "cli/flags.h"

#define DEFAULT_REPORT "usage"
#define DEFAULT_PERIOD (MS_PER_SECOND * 60 * 60 * 24 * 30)
/* Hosts' clocks differ, so a run that has just ended may have done so in the future. */
#define END_OF_TIME (INT64_MAX / 2)

enum {
    FLAG_BY,
    FLAG_SINCE,
    FLAG_UNTIL,
    FLAG_MONTH,
    FLAG_USER,
    FLAG_PROJECT,
    FLAG_HOST,
    FLAG_QUEUE,
    FLAG_SQL,
    FLAG_TIMEOUT,
    FLAG_CSV,
    FLAG_JSON
};

static const struct flag flags[] = {
    [FLAG_BY] = { "--by", "KEY,...",
                  "user, project, host, queue, group, department or account; none for one total" },
    [FLAG_SINCE] = { "--since", "WHEN",
                     "runs that ended from a date on, or within 12h, 7d, 4w; all (default: 30d)" },
    [FLAG_UNTIL] = { "--until", "WHEN", "and before then" },
    [FLAG_MONTH] = { "--month", "YYYY-MM", "those that ended in a month" },
    [FLAG_USER] = { "--user", "NAME", "only this user's" },
    [FLAG_PROJECT] = { "--project", "NAME", "only this project's" },
    [FLAG_HOST] = { "--host", "NAME", "only those on this host" },
    [FLAG_QUEUE] = { "--queue", "NAME", "only those in this queue" },
    [FLAG_SQL] = { "--sql", "QUERY", "as a manager, SELECT from job_history or license_history" },
    [FLAG_TIMEOUT] = { "--timeout", "SECONDS", "give up after so long; at most 50 (default: 30)" },
    [FLAG_CSV] = { "--csv", NULL, "print CSV that is safe to open in a spreadsheet" },
    [FLAG_JSON] = { "--json", NULL, "print an array with an object for each row" },
};

struct wish {
    struct report_query query;
    bool has[LENGTH_OF(flags)];
    int64_t now;
};

/* A length of time counts back from now. It needs a unit, so that 12300800 stays a date. */
static int parse_when(const char *text, int64_t now, int64_t *moment, struct drover_error *err)
{
    int64_t span;
    if (strpbrk(text, "smhdwSMHDW") && dates_parse_span(text, &span, err) == 0) {
        *moment = MAX(now - span, 0);
        return 0;
    }
    if (dates_parse_moment(text, now, moment, err) == 0)
        return 0;
    return INVALID(err,
                   "\"%s\" is no date and no length of time; write one such as 2031-02-03, "
                   "\"2031-02-03 04:05\", today, 12h or 7d",
                   text);
}

static int parse_month(const char *text, struct report_query *query, struct drover_error *err)
{
    struct tm first = { .tm_mday = 1, .tm_isdst = -1 };
    const char *rest = strptime(text, "%Y-%m", &first);
    struct tm next = first;
    next.tm_mon++;
    query->since = mktime(&first) * MS_PER_SECOND;
    query->until = mktime(&next) * MS_PER_SECOND;
    if (!rest || *rest || query->until <= 0)
        return INVALID(err, "\"%s\" is not a month; write one such as 2031-02", text);
    return 0;
}

static int take_value(struct wish *wish, int which, const char *argument, struct drover_error *err)
{
    struct report_query *query = &wish->query;
    if (which == FLAG_SINCE)
        return strcasecmp(argument, "all") == 0
                   ? 0
                   : parse_when(argument, wish->now, &query->since, err);
    if (which == FLAG_UNTIL)
        return parse_when(argument, wish->now, &query->until, err);
    if (which == FLAG_MONTH)
        return parse_month(argument, query, err);
    if (which == FLAG_TIMEOUT)
        return parse_integer(argument, 1, REPORT_MAX_SECONDS, &query->seconds, err);
    if (which == FLAG_BY)
        flags_add_list(&query->by, argument);
    else if (which == FLAG_SQL)
        query->sql = xstrdup(argument);
    else
        settings_put(&query->filters, flags[which].name + strlen("--"), argument);
    return 0;
}

static int check_pair(const struct wish *wish, int one, int other, struct drover_error *err)
{
    if (wish->has[one] && wish->has[other])
        return INVALID(err, "%s and %s do not go together; choose one", flags[one].name,
                       flags[other].name);
    return 0;
}

static int check_company(const struct wish *wish, struct drover_error *err)
{
    if (wish->has[FLAG_SQL] && wish->query.report)
        return INVALID(err, "--sql and a report do not go together; choose one");
    for (int flag = 0; flag < FLAG_SQL; flag++)
        if (check_pair(wish, FLAG_SQL, flag, err) < 0)
            return -1;
    if (check_pair(wish, FLAG_MONTH, FLAG_SINCE, err) < 0 ||
        check_pair(wish, FLAG_MONTH, FLAG_UNTIL, err) < 0)
        return -1;
    return check_pair(wish, FLAG_CSV, FLAG_JSON, err);
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct wish *wish = context;
    if (which == FLAG_OPERAND) {
        if (wish->query.report)
            return flags_refuse_operand(argument, err);
        wish->query.report = xstrdup(argument);
        return check_company(wish, err);
    }
    if (wish->has[which] && argument && which != FLAG_BY)
        return INVALID(err, "%s can be given only once", flags[which].name);
    wish->has[which] = true;
    if (argument && take_value(wish, which, argument, err) < 0)
        return -1;
    return check_company(wish, err);
}

static int complete(struct wish *wish, struct drover_error *err)
{
    struct report_query *query = &wish->query;
    if (!query->report)
        query->report = xstrdup(DEFAULT_REPORT);
    if (!wish->has[FLAG_SINCE] && !wish->has[FLAG_MONTH])
        query->since = (wish->has[FLAG_UNTIL] ? query->until : wish->now) - DEFAULT_PERIOD;
    if (query->since >= (query->until || wish->has[FLAG_UNTIL] ? query->until : wish->now + 1))
        return INVALID(err, "the period would begin at %s, which is not before its end",
                       clock_format(query->since, TIME_ISO).text);
    if (!query->until)
        query->until = END_OF_TIME;
    return 0;
}

static int print(const struct wish *wish, const struct report_rows *rows, struct drover_error *err)
{
    bool is_whole = rows->count > 0;
    ARRAY_EACH(row, rows)
        is_whole = is_whole && row->cells.count == rows->items[0].cells.count;
    if (!is_whole)
        return FAIL(err, "the store's answer is no table");
    if (wish->has[FLAG_JSON])
        return report_print_json(rows, err);
    if (wish->has[FLAG_CSV])
        report_print_csv(rows);
    else
        report_print_table(rows);
    return 0;
}

static int report(struct drover_client *client, struct wish *wish)
{
    struct drover_error err;
    if (complete(wish, &err) < 0)
        return complain(&err, EXIT_USAGE);
    struct report_rows rows = { 0 };
    int status = client_call(client, MESSAGE_REPORT, &wish->query, MESSAGE_REPORT_ROW, &rows, &err);
    if (status == 0)
        status = print(wish, &rows, &err);
    records_clear(&report_row_schema, &rows);
    if (status == 0)
        return EXIT_SUCCESS;
    return complain(&err, err.code == DROVER_ERROR_INVALID ? EXIT_USAGE : EXIT_FAILURE);
}

int drover_report_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover report [REPORT] [OPTION...]",
        "Sums up the runs that ended in a period. The reports are:\n"
        "  usage       hours of slots, processors and memory, by user (the default)\n"
        "  waits       times from submission to start, by queue\n"
        "  failures    how many runs failed and how, by host\n"
        "  licenses    hours of seats, by licence\n"
        "  efficiency  memory and time asked for and used, by user\n",
        FLAGS(flags), .take = take
    };
    struct wish wish = { .query.seconds = REPORT_DEFAULT_SECONDS, .now = clock_now() };
    int status = flags_parse(&syntax, words, &wish);
    if (status == FLAGS_PROCEED)
        status = report(client, &wish);
    record_clear(&report_query_schema, &wish.query);
    return status;
}
