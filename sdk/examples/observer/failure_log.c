/*
 * Appends a line to a file for each task that fails. Put failure_log=/PATH in `qmaster_params`, and
 * add failure_log to `observers`.
 */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <drover/observer.h>

#define PARAMETER "failure_log="

struct failure {
    const struct drover_services *core;
    int64_t job;
    int64_t task;
    int64_t exit_status;
    char path[PATH_MAX];
};

/* This runs on another thread, where it may wait for the disk. */
static void write_failure(void *argument)
{
    struct failure *failure = argument;
    FILE *file = fopen(failure->path, "ae");
    if (file)
        fprintf(file, "job %" PRId64 " task %" PRId64 " status %" PRId64 "\n", failure->job,
                failure->task, failure->exit_status);
    if (!file || fclose(file) != 0)
        failure->core->log(DROVER_LOG_WARNING, "cannot write %s: %m", failure->path);
    free(failure);
}

/* The event and the setting are gone after `observe`, so the work gets a copy. NULL on failure. */
static struct failure *copy_failure(const struct drover_observer_services *services,
                                    const struct drover_record *event, const char *path)
{
    struct failure *failure = malloc(sizeof *failure);
    if (!failure)
        return NULL;
    failure->core = services->core;
    failure->job = services->integer(event, "job");
    failure->task = services->integer(event, "tasks.first");
    failure->exit_status = services->integer(event, "result.exit_status");
    snprintf(failure->path, sizeof failure->path, "%.*s", (int)strcspn(path, ", "), path);
    return failure;
}

static void observe(const struct drover_observer_services *services,
                    const struct drover_record *event)
{
    if (strcmp(services->text(event, "type"), "ended") != 0 ||
        services->integer(event, "result.exit_status") == 0)
        return;
    const char *parameter = strstr(services->setting("qmaster_params"), PARAMETER);
    if (!parameter) {
        services->core->log(DROVER_LOG_WARNING, "put " PARAMETER "/PATH in qmaster_params");
        return;
    }
    struct failure *failure = copy_failure(services, event, parameter + strlen(PARAMETER));
    if (!failure || services->run_later(write_failure, failure) < 0) {
        services->core->log(DROVER_LOG_WARNING, "failure_log has lost a line");
        free(failure);
    }
}

DROVER_PLUGIN_VERSION("1.0");

DROVER_EXPORT const struct drover_observer_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_observer_ops, DROVER_KIND_OBSERVER, "failure_log"),
    .observe = observe,
};
