#include "master/query_run.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "wire/message.h"

#define CHUNK_SIZE (64 * KIB)
#define MAX_ROW_SIZE MIB
#define MAX_ANSWER_SIZE (64 * MIB)
#define REMEDY "; ask for less, or in parts"

enum {
    MAX_ROWS = 100000
};

static bool is_late(const struct query_run *run)
{
    return clock_monotonic() >= run->deadline;
}

static bool is_cancelled(void *context)
{
    struct query_run *run = context;
    return atomic_load(&run->is_cancelled) || is_late(run);
}

/* It borrows. No output has a way to write an infinite number. */
static struct report_cell cell_of(const struct drover_sql_value *value)
{
    if (value->type == DROVER_SQL_INTEGER)
        return (struct report_cell){ value->type, .integer = value->integer };
    if (value->type == DROVER_SQL_REAL && isfinite(value->real))
        return (struct report_cell){ value->type, .real = value->real };
    if (value->type == DROVER_SQL_TEXT)
        return (struct report_cell){ value->type, .text = (char *)value->text };
    return (struct report_cell){ .type = DROVER_SQL_NULL };
}

static struct buffer *chunk_with_room(struct query_run *run)
{
    if (run->chunks.count && run->chunks.items[run->chunks.count - 1].size < CHUNK_SIZE)
        return &run->chunks.items[run->chunks.count - 1];
    return ARRAY_PUSH(&run->chunks);
}

static int add_row(void *context, const struct drover_sql_value *values, size_t count,
                   struct drover_error *err)
{
    struct query_run *run = context;
    struct report_row row = { 0 };
    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(&row.cells) = cell_of(&values[i]);
    struct buffer *chunk = chunk_with_room(run);
    size_t before = chunk->size;
    message_encode(chunk, MESSAGE_REPORT_ROW, &row);
    ARRAY_CLEAR(&row.cells);
    run->size += chunk->size - before;
    if (run->rows++ > MAX_ROWS) /* the first holds the names */
        return FAIL(err, "the answer has more than %d rows" REMEDY, MAX_ROWS);
    if (chunk->size - before > MAX_ROW_SIZE)
        return FAIL(err, "a row is larger than %s" REMEDY, format_memory(MAX_ROW_SIZE, 0).text);
    if (run->size > MAX_ANSWER_SIZE)
        return FAIL(err, "the answer is larger than %s" REMEDY,
                    format_memory(MAX_ANSWER_SIZE, 0).text);
    return 0;
}

static void drop_chunks(struct query_run *run)
{
    ARRAY_EACH(chunk, &run->chunks)
        buffer_clear(chunk);
    ARRAY_CLEAR(&run->chunks);
}

static void work(void *context)
{
    struct query_run *run = context;
    struct drover_sql_query query = {
        .sql = buffer_text(&run->statement.sql),
        .parameters = (const char *const *)run->statement.parameters.items,
        .parameter_count = run->statement.parameters.count,
        .milliseconds = MAX(run->deadline - clock_monotonic(), 1),
        .visit = add_row,
        .is_cancelled = is_cancelled,
        .context = run,
    };
    error_set(&run->error, DROVER_ERROR_FAILED, "the store gave no reason");
    run->status = store_query(run->store, query, &run->error);
    if (run->status < 0 && is_late(run))
        error_set(&run->error, DROVER_ERROR_FAILED,
                  "the query was stopped at its --timeout of %" PRId64 " s" REMEDY, run->seconds);
    if (run->status < 0)
        drop_chunks(run);
    atomic_store(&run->has_ended, true);
    uv_async_send(run->ended);
}

int query_run_start(struct query_run *run, struct drover_error *err)
{
    int status = uv_thread_create(&run->thread, work, run);
    return status < 0 ? FAIL(err, "cannot start a thread: %s", uv_strerror(status)) : 0;
}

void query_run_clear(struct query_run *run)
{
    drop_chunks(run);
    statement_clear(&run->statement);
}
