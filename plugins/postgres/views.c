#include "views.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const type_names[] = { [DROVER_SQL_INTEGER] = "bigint",
                                          [DROVER_SQL_REAL] = "double precision",
                                          [DROVER_SQL_TEXT] = "text" };

/* SQL that is being put together. `out` is NULL if there is no memory. */
struct draft {
    FILE *out;
    char *text;
    size_t size;
};

static int draft_open(struct draft *draft, const struct connection *connection,
                      struct drover_error *err)
{
    *draft = (struct draft){ 0 };
    draft->out = open_memstream(&draft->text, &draft->size);
    return draft->out ? 0 : connection->core->fail(err, "out of memory");
}

/* Runs the draft with the request's values, and frees it. A visited row's number is kept. */
static int draft_run(struct draft *draft, struct connection *connection, struct request *request,
                     int64_t *number, struct drover_error *err)
{
    int rows = fclose(draft->out) == 0 ? 0 : connection->core->fail(err, "out of memory");
    request->sql = draft->text;
    request->seconds = WORK_SECONDS;
    if (rows == 0)
        rows = connection_run(connection, request, number ? row_keep_number : NULL, number, err);
    request->sql = NULL;
    free(draft->text);
    return rows < 0 ? -1 : 0;
}

/* It takes no lock on a table that exists, which a site's own queries may be reading. */
static int create_view(struct connection *connection, const struct drover_sql_view *view,
                       bool is_first, struct drover_error *err)
{
    const char *name = view->name;
    struct draft draft;
    if (draft_open(&draft, connection, err) < 0)
        return -1;
    fprintf(draft.out, "DO $$ BEGIN IF to_regclass('drover_%s') IS NULL THEN ", name);
    fprintf(draft.out, "CREATE TABLE drover_%s (number bigint%s", name,
            is_first ? " PRIMARY KEY" : "");
    for (size_t i = 1; i < view->column_count; i++)
        fprintf(draft.out, ", %s %s", view->columns[i].name, type_names[view->columns[i].type]);
    fprintf(draft.out, "); CREATE INDEX ON drover_%s (end_time);", name);
    if (!is_first)
        fprintf(draft.out, "CREATE INDEX ON drover_%s (number);", name);
    fprintf(draft.out, "CREATE VIEW %s AS SELECT * FROM drover_%s; END IF; END $$", name, name);
    return draft_run(&draft, connection, &(struct request){ 0 }, NULL, err);
}

int views_open(struct connection *connection, const struct drover_sql_view *views, int64_t *last,
               struct drover_error *err)
{
    const char *first = views->name;
    for (const struct drover_sql_view *view = views; view; view = view->next)
        if (create_view(connection, view, view == views, err) < 0)
            return -1;
    struct draft draft;
    if (draft_open(&draft, connection, err) < 0)
        return -1;
    fprintf(draft.out, "SELECT max(number) FROM drover_%s", first);
    return draft_run(&draft, connection, &(struct request){ 0 }, last, err);
}

/* NULL if there is no memory, as with the next two. */
static json_t *encode_value(const struct drover_sql_value *value)
{
    if (value->type == DROVER_SQL_INTEGER)
        return json_integer(value->integer);
    return value->type == DROVER_SQL_REAL ? json_real(value->real) : json_string(value->text);
}

static json_t *encode_row(const struct drover_sql_row *row)
{
    json_t *object = json_object();
    for (size_t i = 0; i < row->view->column_count; i++) {
        if (row->values[i].type != DROVER_SQL_NULL &&
            json_object_set_new(object, row->view->columns[i].name, encode_value(&row->values[i])) <
                0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

/* The view's rows as an array of objects. The caller frees it. */
static char *encode_rows(const struct drover_sql_view *view, const struct drover_sql_row *rows)
{
    json_t *array = json_array();
    int status = 0;
    for (const struct drover_sql_row *row = rows; row && status == 0; row = row->next)
        if (row->view == view)
            status = json_array_append_new(array, encode_row(row));
    char *text = status == 0 ? json_dumps(array, JSON_COMPACT) : NULL;
    json_decref(array);
    return text;
}

/* It needs no fence: a deposed master's rows are the same, and the key refuses a second copy. */
static int insert(struct connection *connection, const struct drover_sql_view *views,
                  struct request *request, struct drover_error *err)
{
    struct draft draft;
    if (draft_open(&draft, connection, err) < 0)
        return -1;
    int place = 1;
    for (const struct drover_sql_view *view = views; view; view = view->next, place++)
        fprintf(draft.out,
                "%s added_%d AS (INSERT INTO drover_%s"
                " SELECT * FROM json_populate_recordset(NULL::drover_%s, $%d::json))",
                view == views ? "WITH" : ",", place, view->name, view->name, place);
    fputs(" SELECT set_config('synchronous_commit', 'off', true)", draft.out);
    return draft_run(&draft, connection, request, NULL, err);
}

int views_add(struct connection *connection, const struct drover_sql_view *views,
              const struct drover_sql_row *rows, struct drover_error *err)
{
    char *texts[MAX_VALUES] = { 0 };
    struct request request = { 0 };
    int status = 0;
    for (const struct drover_sql_view *view = views; view && status == 0; view = view->next) {
        char *text = request.count < MAX_VALUES ? encode_rows(view, rows) : NULL;
        if (text) {
            texts[request.count] = text;
            request_add_bytes(&request, text, strlen(text));
        } else {
            status = connection->core->fail(err, "out of memory");
        }
    }
    if (status == 0)
        status = insert(connection, views, &request, err);
    for (size_t i = 0; i < MAX_VALUES; i++)
        free(texts[i]);
    return status;
}

static void add_deletion(FILE *out, const char *name)
{
    fprintf(out,
            ", from_%s AS (DELETE FROM drover_%s"
            " WHERE number = ANY ((SELECT numbers FROM doomed)::bigint[]))",
            name, name);
}

int views_prune(struct connection *connection, const struct drover_sql_view *views,
                const struct pruning *pruning, struct drover_error *err)
{
    bool is_history = pruning->log == DROVER_LOG_HISTORY;
    struct draft draft;
    if (draft_open(&draft, connection, err) < 0)
        return -1;
    fputs("WITH doomed AS (SELECT '{", draft.out);
    for (size_t i = 0; i < pruning->count; i++)
        fprintf(draft.out, "%s%" PRId64, i ? "," : "", pruning->numbers[i]);
    fputs("}'::bigint[] AS numbers FROM drover_lease WHERE epoch = $1 FOR KEY SHARE)", draft.out);
    add_deletion(draft.out, is_history ? "history" : "events");
    for (const struct drover_sql_view *view = views; is_history && view; view = view->next)
        add_deletion(draft.out, view->name);
    fputs(" SELECT count(*) FROM doomed", draft.out);

    struct request request = { 0 };
    int64_t leases = 0;
    request_add_number(&request, pruning->epoch);
    if (draft_run(&draft, connection, &request, &leases, err) < 0)
        return -1;
    if (leases == 0)
        return connection->core->fail(
            err, "cannot write to its database, which another master has taken over");
    return 0;
}
