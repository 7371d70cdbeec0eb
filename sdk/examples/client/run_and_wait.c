/*
 * run_and_wait QSUB-WORD...
 * Submits a job and prints how each of its tasks ends. The status is 0 if all of them succeed.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <drover/client.h>

static int follow(const struct drover_record *event, void *context)
{
    bool *has_failed = context;
    const char *type = drover_record_text(event, "type");
    int64_t task = drover_record_integer(event, "tasks.first");
    if (strcmp(type, "ended") == 0) {
        int64_t status = drover_record_integer(event, "result.exit_status");
        printf("task %" PRId64 " ended with status %" PRId64 "\n", task, status);
        *has_failed |= status != 0;
    } else if (strcmp(type, "deleted") == 0 || strcmp(type, "erred") == 0) {
        printf("task %" PRId64 " %s\n", task, type);
        *has_failed = true;
    }
    /* A task that has erred waits for someone to clear it, so the job would not finish. */
    return strcmp(type, "finished") == 0 || strcmp(type, "erred") == 0;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: run_and_wait QSUB-WORD...\n", stderr);
        return EXIT_FAILURE;
    }
    struct drover_client *client = drover_client_create(NULL);
    struct drover_error err;
    int64_t job;
    bool has_failed = false;
    if (drover_submit(client, (const char *const *)argv + 1, &job, &err) < 0 ||
        drover_follow_events(client, job, 0, follow, &has_failed, &err) < 0) {
        fprintf(stderr, "run_and_wait: %s\n", err.message);
        has_failed = true;
    }
    drover_client_destroy(client);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
