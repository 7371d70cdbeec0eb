#include "master/history_rows.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "model/request.h"

#define LARGEST_AMOUNT 1e18

/*
 * Each column with its type and its value. Sites' queries rely on them, so none is ever changed.
 * Those that reports read come first, since a store reads a row from its start.
 */
#define JOB_COLUMNS(X)                                                          \
    X(number, INTEGER, integer(record->number))                                 \
    X(end_time, REAL, moment(result->end_time))                                 \
    X(step, INTEGER, integer(record->step))                                     \
    X(owner, TEXT, text(rows, record->owner))                                   \
    X(project, TEXT, text(rows, record->project))                               \
    X(queue, TEXT, text(rows, record->queue))                                   \
    X(host, TEXT, text(rows, record->host))                                     \
    X(outcome, TEXT, text(rows, outcome_of(record)))                            \
    X(slots, INTEGER, integer(record->slots))                                   \
    X(wait_seconds, REAL, real(wait_seconds(record)))                           \
    X(wall_seconds, REAL, real(wall))                                           \
    X(slot_seconds, REAL, real(record->step ? 0 : wall *(double)record->slots)) \
    X(cpu_seconds, REAL, real(totals.cpu_seconds))                              \
    X(memory_gb_seconds, REAL, real(result->usage.memory_gb_seconds))           \
    X(io_gb, REAL, real(totals.io_gb))                                          \
    X(max_rss, INTEGER, integer(result->usage.max_resident_bytes))              \
    X(max_vmem, INTEGER, integer(result->usage.max_virtual_bytes))              \
    X(requested_memory, INTEGER, amount(wishes.memory *(double)record->slots))  \
    X(requested_seconds, REAL, real(wishes.seconds))                            \
    X(job, INTEGER, integer(record->job))                                       \
    X(task, INTEGER, task_of(record))                                           \
    X(tasks, INTEGER, integer(task_range_count(&record->tasks)))                \
    X(name, TEXT, text(rows, record->name))                                     \
    X(owner_group, TEXT, text(rows, record->group))                             \
    X(department, TEXT, text(rows, record->department))                         \
    X(account, TEXT, text(rows, record->account))                               \
    X(pe, TEXT, text(rows, record->pe))                                         \
    X(priority, INTEGER, integer(record->priority))                             \
    X(reservation, INTEGER, unless_zero(record->reservation))                   \
    X(submit_time, REAL, moment(record->submit_time))                           \
    X(start_time, REAL, moment(result->start_time))                             \
    X(import_time, REAL, moment(record->import_time))                           \
    X(exit_status, INTEGER, integer(result->exit_status))                       \
    X(signal, INTEGER, unless_zero(result->signal))                             \
    X(failed, INTEGER, integer(result->failed))                                 \
    X(final, INTEGER, integer(!record->interim))                                \
    X(reason, TEXT, text(rows, result->reason))                                 \
    X(requests, TEXT, text(rows, record->category))

#define LICENSE_COLUMNS(X)                                       \
    X(number, INTEGER, integer(record->number))                  \
    X(end_time, REAL, moment(record->result.end_time))           \
    X(license, TEXT, text(rows, license))                        \
    X(seats, INTEGER, integer(seats))                            \
    X(wall_seconds, REAL, real(accounting_wall_seconds(record))) \
    X(start_time, REAL, moment(record->result.start_time))       \
    X(job, INTEGER, integer(record->job))                        \
    X(task, INTEGER, task_of(record))                            \
    X(owner, TEXT, text(rows, record->owner))                    \
    X(owner_group, TEXT, text(rows, record->group))              \
    X(project, TEXT, text(rows, record->project))                \
    X(department, TEXT, text(rows, record->department))          \
    X(account, TEXT, text(rows, record->account))                \
    X(queue, TEXT, text(rows, record->queue))                    \
    X(host, TEXT, text(rows, record->host))

#define AS_COLUMN(name, type, value) { #name, DROVER_SQL_##type },
#define AS_VALUE(name, type, value) (value),

static const struct drover_sql_column job_columns[] = { JOB_COLUMNS(AS_COLUMN) };
static const struct drover_sql_column license_columns[] = { LICENSE_COLUMNS(AS_COLUMN) };

static const struct drover_sql_view license_history_view = { .name = "license_history",
                                                             .columns = license_columns,
                                                             .column_count =
                                                                 LENGTH_OF(license_columns) };
const struct drover_sql_view job_history_view = { .next = &license_history_view,
                                                  .name = "job_history",
                                                  .columns = job_columns,
                                                  .column_count = LENGTH_OF(job_columns) };

static const struct drover_sql_value null = { .type = DROVER_SQL_NULL };

static struct drover_sql_value integer(int64_t number)
{
    return (struct drover_sql_value){ DROVER_SQL_INTEGER, .integer = number };
}

static struct drover_sql_value unless_zero(int64_t number)
{
    return number ? integer(number) : null;
}

static struct drover_sql_value amount(double number)
{
    return number > 0 && number < LARGEST_AMOUNT ? integer((int64_t)number) : null;
}

/* What a sum could not hold is no measurement. */
static struct drover_sql_value real(double number)
{
    if (isnan(number) || fabs(number) > LARGEST_AMOUNT)
        return null;
    return (struct drover_sql_value){ DROVER_SQL_REAL, .real = number };
}

static struct drover_sql_value moment(int64_t milliseconds)
{
    return milliseconds ? real((double)milliseconds / MS_PER_SECOND) : null;
}

static struct drover_sql_value text(struct history_rows *rows, const char *bytes)
{
    if (!bytes)
        return null;
    char *valid = text_as_utf8(bytes);
    texts_adopt(&rows->texts, valid);
    return (struct drover_sql_value){ DROVER_SQL_TEXT, .text = valid };
}

static struct drover_sql_value task_of(const struct accounting *record)
{
    return record->array ? integer(record->tasks.first) : null;
}

static const char *outcome_of(const struct accounting *record)
{
    if (!record->host)
        return "deleted";
    switch (record->result.failed) {
    case FAILURE_NONE:
        return record->result.exit_status ? "exited" : "succeeded";
    case FAILURE_APPLICATION:
        return "exited";
    case FAILURE_KILLED:
        return "killed";
    case FAILURE_LIMIT:
        return "limit";
    case FAILURE_MIGRATED:
    case FAILURE_REQUEUED:
        return "requeued";
    default:
        return "fault";
    }
}

/* The two times come from different hosts' clocks. */
static double wait_seconds(const struct accounting *record)
{
    if (record->step || !record->result.start_time || !record->submit_time)
        return NAN;
    return fmax((double)record->result.start_time - (double)record->submit_time, 0) / MS_PER_SECOND;
}

/* What a job asked for; NAN if it did not. */
struct wishes {
    double memory; /* for each slot */
    double seconds;
};

/* The size or time in an item "NAME=VALUE" of that name; else NAN. */
static double amount_in(const char *item, const char *name, enum resource_type type)
{
    if (!text_starts_with(item, name) || item[strlen(name)] != '=')
        return NAN;
    const char *value = item + strlen(name) + 1;
    double number;
    struct drover_error ignored;
    int status = type == RESOURCE_TIME ? parse_duration(value, &number, &ignored)
                                       : parse_memory(value, &number, &ignored);
    return status == 0 && isfinite(number) && number > 0 ? number : NAN;
}

/* The items of the hard -l lists among qsub's options. The caller clears them. */
static struct texts hard_requests(const char *category)
{
    struct texts words = { 0 };
    struct texts items = { 0 };
    texts_split(&words, text_or(category, ""), " ");
    for (size_t i = 0; i + 1 < words.count && !text_equal(words.items[i], "-soft"); i++)
        if (text_equal(words.items[i], "-l"))
            texts_split(&items, words.items[i + 1], ",");
    texts_clear(&words);
    return items;
}

/* Imported records have only the text, so it is read for all alike. */
static struct wishes wishes_of(const struct accounting *record, const struct texts *memory_names)
{
    struct texts items = hard_requests(record->step ? NULL : record->category);
    double memory = NAN;
    double hard_time = NAN;
    double soft_time = NAN;
    ARRAY_EACH(item, &items) {
        hard_time = fmax(hard_time, amount_in(*item, "h_rt", RESOURCE_TIME));
        soft_time = fmax(soft_time, amount_in(*item, "s_rt", RESOURCE_TIME));
        ARRAY_EACH(name, memory_names)
            memory = fmax(memory, amount_in(*item, *name, RESOURCE_MEMORY));
    }
    texts_clear(&items);
    return (struct wishes){ memory, isnan(hard_time) ? soft_time : hard_time };
}

static void add_row(struct history_rows *rows, const struct drover_sql_view *view,
                    const struct drover_sql_value *values)
{
    size_t size = view->column_count * sizeof *values;
    *ARRAY_PUSH(&rows->rows) =
        (struct drover_sql_row){ .view = view, .values = memcpy(xalloc(size), values, size) };
}

static void add_licenses(struct history_rows *rows, const struct accounting *record)
{
    struct texts terms = { 0 };
    texts_split(&terms, text_or(record->licenses, ""), "&=");
    for (size_t i = 0; i + 1 < terms.count; i += 2) {
        const char *license = terms.items[i];
        int64_t seats = strtoll(terms.items[i + 1], NULL, 10);
        const struct drover_sql_value values[] = { LICENSE_COLUMNS(AS_VALUE) };
        add_row(rows, &license_history_view, values);
    }
    texts_clear(&terms);
}

void history_rows_add(struct history_rows *rows, const struct accounting *record,
                      const struct texts *memory_names)
{
    const struct step_result *result = &record->result;
    double wall = accounting_wall_seconds(record);
    struct stated_usage totals = accounting_totals(record);
    struct wishes wishes = wishes_of(record, memory_names);
    const struct drover_sql_value values[] = { JOB_COLUMNS(AS_VALUE) };
    add_row(rows, &job_history_view, values);
    add_licenses(rows, record);
}

const struct drover_sql_row *history_rows_chain(struct history_rows *rows)
{
    for (size_t i = 1; i < rows->rows.count; i++)
        rows->rows.items[i - 1].next = &rows->rows.items[i];
    return rows->rows.items;
}

void history_rows_clear(struct history_rows *rows)
{
    ARRAY_EACH(row, &rows->rows)
        free((void *)row->values);
    ARRAY_CLEAR(&rows->rows);
    texts_clear(&rows->texts);
}
