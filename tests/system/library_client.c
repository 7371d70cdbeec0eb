/* A user of the installed libdrover: takes an array through its life, printing what it sees. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <drover/client.h>

enum {
    DELETED_TASK = 3,
    UNKNOWN_JOB = 999
};

static void check(int status, const struct drover_error *err)
{
    if (status == 0)
        return;
    fprintf(stderr, "%s\n", err->message);
    exit(EXIT_FAILURE);
}

static int print_tasks(const struct drover_record *row, void *context)
{
    (void)context;
    printf("listed %s %" PRId64 "-%" PRId64 " %s\n", drover_record_text(row, "name"),
           drover_record_integer(row, "tasks.first"), drover_record_integer(row, "tasks.last"),
           drover_record_text(row, "state"));
    return 0;
}

static int print_event(const struct drover_record *event, void *context)
{
    (void)context;
    const char *type = drover_record_text(event, "type");
    printf("event %s\n", type);
    return strcmp(type, "finished") == 0;
}

static int print_history(const struct drover_record *record, void *context)
{
    (void)context;
    printf("task %" PRId64 " exited %" PRId64 "\n", drover_record_integer(record, "tasks.first"),
           drover_record_integer(record, "result.exit_status"));
    return 0;
}

static int stop_at_once(const struct drover_record *record, void *visits)
{
    (void)record;
    ++*(int *)visits;
    return 1;
}

static void run_array(struct drover_client *client)
{
    const char *const words[] = { "-cwd", "-N", "api", "-h", "-t",     "1-3",
                                  "-tc",  "1",  "-b",  "y",  "exit 7", NULL };
    struct drover_error err;
    int64_t job = 0;
    check(drover_submit(client, words, &job, &err), &err);
    check(drover_list_tasks(client, job, print_tasks, NULL, &err), &err);
    check(drover_control(client, DROVER_DELETE, job, DELETED_TASK, &err), &err);
    check(drover_control(client, DROVER_RELEASE, job, 0, &err), &err);
    check(drover_follow_events(client, job, 0, print_event, NULL, &err), &err);
    int visits = 0;
    check(drover_read_history(client, job, stop_at_once, &visits, &err), &err);
    printf("stopped after %d\n", visits);
    check(drover_read_history(client, job, print_history, NULL, &err), &err);
}

static void make_mistakes(struct drover_client *client)
{
    const char *const words[] = { "-bogus", NULL };
    struct drover_error err;
    int64_t job = 0;
    if (drover_submit(client, words, &job, &err) < 0 && err.code == DROVER_ERROR_INVALID)
        puts("invalid option");
    if (drover_control(client, DROVER_HOLD, UNKNOWN_JOB, 0, &err) < 0 &&
        err.code == DROVER_ERROR_NOT_FOUND)
        puts("no such job");
}

int main(void)
{
    struct drover_client *client = drover_client_create(NULL);
    make_mistakes(client);
    run_array(client);
    drover_client_destroy(client);
    return EXIT_SUCCESS;
}
