#include "master/report_sql.h"

#include <strings.h>

#include "base/clock.h"

#define NOTHING "none"

/* PostgreSQL rounds only a numeric to decimals. */
#define ROUNDED(value) "round(CAST(" value " AS numeric), 3)"
#define HOURS(seconds) ROUNDED("coalesce(sum(" seconds "), 0) / 3600")
#define PERCENT(part, whole) ROUNDED("100.0 * " part " / nullif(" whole ", 0)")
#define COUNT_IF(condition) "count(CASE WHEN " condition " THEN 1 END)"
#define IF_ASKED(request, value) "CASE WHEN " request " IS NOT NULL THEN " value " END"
#define GB(bytes) ROUNDED(bytes " / 1073741824.0")

struct report {
    const char *name;
    const char *view;
    const char *own_key; /* a column that it is always grouped by, or NULL */
    const char *by;      /* if the query names none */
    const char *figures;
    const char *condition;
    const char *order;
};

/* clang-format off */
static const struct report reports[] = {
    { .name = "usage", .view = "job_history", .by = "user",
      .figures = COUNT_IF("step = 0") " AS runs, "
                 HOURS("CASE WHEN step = 0 THEN wall_seconds END") " AS wall_hours, "
                 HOURS("slot_seconds") " AS slot_hours, "
                 HOURS("cpu_seconds") " AS cpu_hours, "
                 HOURS("memory_gb_seconds") " AS memory_gb_hours, "
                 ROUNDED("coalesce(sum(io_gb), 0)") " AS io_gb",
      .condition = "host IS NOT NULL", .order = "slot_hours DESC" },
    { .name = "waits", .view = "job_history", .by = "queue",
      .figures = "count(*) AS runs, "
                 ROUNDED("avg(wait_seconds)") " AS mean_seconds, "
                 ROUNDED("max(wait_seconds)") " AS max_seconds, "
                 PERCENT(COUNT_IF("wait_seconds <= 60"), "count(*)") " AS within_minute_percent, "
                 PERCENT(COUNT_IF("wait_seconds <= 3600"), "count(*)") " AS within_hour_percent",
      .condition = "wait_seconds IS NOT NULL", .order = "mean_seconds DESC" },
    { .name = "failures", .view = "job_history", .by = "host",
      .figures = "count(*) AS runs, "
                 COUNT_IF("outcome = 'exited'") " AS exited, "
                 COUNT_IF("outcome = 'killed'") " AS killed, "
                 COUNT_IF("outcome = 'limit'") " AS over_limit, "
                 COUNT_IF("outcome = 'fault'") " AS faults, "
                 PERCENT(COUNT_IF("outcome NOT IN ('succeeded', 'requeued')"), "count(*)")
                 " AS failure_percent",
      .condition = "step = 0 AND host IS NOT NULL", .order = "failure_percent DESC" },
    { .name = "licenses", .view = "license_history", .own_key = "license", .by = NOTHING,
      .figures = "count(*) AS runs, "
                 HOURS("seats * wall_seconds") " AS seat_hours, "
                 "max(seats) AS largest_grant",
      .condition = "seats > 0", .order = "seat_hours DESC" },
    { .name = "efficiency", .view = "job_history", .by = "user",
      .figures = "count(*) AS runs, "
                 GB("avg(requested_memory)") " AS requested_gb, "
                 GB("avg(" IF_ASKED("requested_memory", "max_rss") ")") " AS used_gb, "
                 PERCENT("avg(" IF_ASKED("requested_memory", "max_rss") ")", "avg(requested_memory)")
                 " AS memory_percent, "
                 ROUNDED("avg(requested_seconds)") " AS requested_seconds, "
                 ROUNDED("avg(" IF_ASKED("requested_seconds", "wall_seconds") ")") " AS used_seconds, "
                 PERCENT("avg(" IF_ASKED("requested_seconds", "wall_seconds") ")", "avg(requested_seconds)")
                 " AS time_percent",
      .condition = "wait_seconds IS NOT NULL", .order = "runs DESC" },
};
/* clang-format on */

/* What rows can be grouped and chosen by. */
static const struct key {
    const char *name;
    const char *column;
} keys[] = { { "user", "owner" },     { "project", "project" },   { "host", "host" },
             { "queue", "queue" },    { "group", "owner_group" }, { "department", "department" },
             { "account", "account" } };

static const struct report *find_report(const char *name, struct drover_error *err)
{
    for (size_t i = 0; i < LENGTH_OF(reports); i++)
        if (strcasecmp(reports[i].name, name) == 0)
            return &reports[i];
    error_set(err, DROVER_ERROR_INVALID,
              "there is no report \"%s\"; choose usage, waits, failures, licenses or efficiency",
              name);
    return NULL;
}

static const struct key *find_key(const char *name, struct drover_error *err)
{
    for (size_t i = 0; i < LENGTH_OF(keys); i++)
        if (strcasecmp(keys[i].name, name) == 0)
            return &keys[i];
    error_set(err, DROVER_ERROR_INVALID,
              "no report goes by \"%s\"; choose among user, project, host, queue, group, "
              "department and account, or " NOTHING " alone",
              name);
    return NULL;
}

/* Adds each key to the statement's list of results, and its column to `columns`. */
static int add_keys(struct buffer *sql, const struct texts *by, struct texts *columns,
                    struct drover_error *err)
{
    if (by->count == 1 && strcasecmp(by->items[0], NOTHING) == 0)
        return 0;
    ARRAY_EACH(name, by) {
        const struct key *key = find_key(*name, err);
        if (!key)
            return -1;
        if (texts_contain(columns, key->column))
            continue;
        texts_add(columns, key->column);
        buffer_printf(sql, "%s AS \"%s\", ", key->column, key->name);
    }
    return 0;
}

static int add_conditions(struct statement *statement, const struct report_query *query,
                          struct drover_error *err)
{
    if (query->filters.count > LENGTH_OF(keys))
        return INVALID(err, "the report has too many filters");
    buffer_printf(&statement->sql, " AND end_time >= %.3f AND end_time < %.3f",
                  (double)query->since / MS_PER_SECOND, (double)query->until / MS_PER_SECOND);
    ARRAY_EACH(filter, &query->filters) {
        const struct key *key = find_key(text_or(filter->name, ""), err);
        if (!key)
            return -1;
        texts_adopt(&statement->parameters, text_as_utf8(text_or(filter->value, "")));
        buffer_printf(&statement->sql, " AND %s = $%zu", key->column, statement->parameters.count);
    }
    return 0;
}

static void add_grouping(struct buffer *sql, const struct report *report,
                         const struct texts *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        buffer_printf(sql, "%s %s", i ? "," : " GROUP BY", columns->items[i]);
    buffer_printf(sql, " ORDER BY %s", report->order);
    ARRAY_EACH(column, columns)
        buffer_printf(sql, ", %s NULLS LAST", *column);
}

int report_sql(const struct report_query *query, struct statement *statement,
               struct drover_error *err)
{
    const struct report *report = find_report(text_or(query->report, ""), err);
    if (!report)
        return -1;
    struct buffer *sql = &statement->sql;
    struct texts columns = { 0 };
    struct texts usual = { (char *[]){ (char *)report->by }, 1 };
    buffer_add_text(sql, "SELECT ");
    if (report->own_key) {
        texts_add(&columns, report->own_key);
        buffer_printf(sql, "%s, ", report->own_key);
    }
    int status = add_keys(sql, query->by.count ? &query->by : &usual, &columns, err);
    buffer_printf(sql, "%s FROM %s WHERE %s", report->figures, report->view, report->condition);
    if (status == 0)
        status = add_conditions(statement, query, err);
    add_grouping(sql, report, &columns);
    texts_clear(&columns);
    return status;
}

void statement_clear(struct statement *statement)
{
    buffer_clear(&statement->sql);
    texts_clear(&statement->parameters);
}
