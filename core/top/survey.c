#include "top/survey.h"

#include "base/clock.h"
#include "top/places.h"

enum {
    /* A row of a host or a queue instance has all its resources, and so costs more than a job's. */
    PLACE_ROWS_PER_SECOND = 500,
    JOB_ROWS_PER_SECOND = 5000,
};

static int64_t due_after(int64_t rows, int64_t rows_per_second)
{
    return clock_monotonic() + rows * MS_PER_SECOND / rows_per_second;
}

static void begin_waiting(struct board *board)
{
    pthread_mutex_lock(&board->lock);
    board->waiting_since = clock_monotonic();
    pthread_mutex_unlock(&board->lock);
}

/* The caller holds the lock. */
static void post_table(struct board *board, size_t which, struct table table)
{
    table_clear(&board->tables[which]);
    board->tables[which] = table;
    board->table_times[which] = clock_now();
}

static int survey_status(struct survey *survey, struct drover_error *err)
{
    struct board *board = survey->board;
    struct status status;
    if (client_ask(survey->client, MESSAGE_GET_STATUS, NULL, MESSAGE_STATUS, &status, err) < 0)
        return -1;
    pthread_mutex_lock(&board->lock);
    record_clear(&status_schema, &board->status);
    board->status = status;
    board->status_time = clock_now();
    pthread_mutex_unlock(&board->lock);
    return 0;
}

static int survey_places(struct survey *survey, struct drover_error *err)
{
    static const struct request all;
    struct drover_client *client = survey->client;
    struct host_rows hosts = { 0 };
    struct queue_rows instances = { 0 };
    int status = client_call(client, MESSAGE_LIST_HOSTS, &all, MESSAGE_HOST_ROW, &hosts, err);
    if (status == 0)
        status = client_call(client, MESSAGE_LIST_QUEUES, &all, MESSAGE_QUEUE_ROW, &instances, err);
    if (status == 0) {
        survey->places_due =
            due_after((int64_t)(hosts.count + instances.count), PLACE_ROWS_PER_SECOND);
        pthread_mutex_lock(&survey->board->lock);
        post_table(survey->board, TABLE_HOSTS, places_tabulate_hosts(&hosts, &instances));
        post_table(survey->board, TABLE_QUEUES, places_tabulate_queues(&instances));
        pthread_mutex_unlock(&survey->board->lock);
    }
    records_clear(&host_row_schema, &hosts);
    records_clear(&queue_row_schema, &instances);
    return status;
}

struct count {
    struct board *board;
    struct users *users;
};

static bool count_row(void *context, void *row)
{
    const struct count *count = context;
    users_add(count->users, row);
    /* A long listing is no silence. */
    if (count->users->rows % JOB_ROWS_PER_SECOND == 0)
        begin_waiting(count->board);
    return true;
}

static void count_again(void *context)
{
    const struct count *count = context;
    users_clear(count->users);
}

/* The rows are not kept: for a million jobs they would be hundreds of megabytes. */
static int count_jobs(struct survey *survey, struct users *users, struct drover_error *err)
{
    struct job_query query = { 0 };
    texts_add(&query.selection.users, "*");
    struct count count = { survey->board, users };
    int status = client_stream(survey->client, MESSAGE_LIST_JOBS, &query, MESSAGE_TASK_ROW,
                               count_row, count_again, &count, err);
    record_clear(&job_query_schema, &query);
    return status;
}

static int survey_jobs(struct survey *survey, struct drover_error *err)
{
    struct users users = { 0 };
    int status = count_jobs(survey, &users, err);
    if (status == 0) {
        survey->jobs_due = due_after(users.rows, JOB_ROWS_PER_SECOND);
        pthread_mutex_lock(&survey->board->lock);
        post_table(survey->board, TABLE_USERS, users_tabulate(&users, clock_now()));
        survey->board->tasks = users.tasks;
        pthread_mutex_unlock(&survey->board->lock);
    }
    users_clear(&users);
    return status;
}

int survey_take(struct survey *survey, struct drover_error *err)
{
    struct board *board = survey->board;
    begin_waiting(board);
    int status = survey_status(survey, err);
    if (status == 0 && clock_monotonic() >= survey->places_due)
        status = survey_places(survey, err);
    if (status == 0 && clock_monotonic() >= survey->jobs_due)
        status = survey_jobs(survey, err);

    pthread_mutex_lock(&board->lock);
    board->waiting_since = 0;
    board->trouble = status < 0 ? *err : (struct drover_error){ 0 };
    pthread_mutex_unlock(&board->lock);
    return status;
}
