/* Drains a host on which jobs fail at once, while their like work elsewhere. */
#include <string.h>
#include <time.h>

#include "inquiry.h"

#define NANOSECONDS_PER_SECOND 1e9

static struct inquiry inquiry;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

static void note_start(const struct drover_observer_services *services,
                       const struct drover_record *event)
{
    track_start(&inquiry.record,
                (struct tracked_run){
                    .job = services->integer(event, "job"),
                    .task = services->integer(event, "tasks.first"),
                    .kind = kind_of(services->text(event, "owner"), services->text(event, "name")),
                    .host = host_key(services->text(event, "host")),
                    .start = seconds_now() });
}

static void note_end(const struct drover_observer_services *services,
                     const struct drover_record *event)
{
    int64_t job = services->integer(event, "job");
    int64_t task = services->integer(event, "tasks.first");
    if (!services->integer(event, "result.exit_status") &&
        !services->integer(event, "result.failed"))
        inquiry_note_success(&inquiry, job, task);
    struct tracked_run *run = track_find(&inquiry.record, job, task);
    if (run)
        run->fate = FATE_UNTOLD;
}

static void observe(const struct drover_observer_services *services,
                    const struct drover_record *event)
{
    const char *type = services->text(event, "type");
    if (strcmp(type, "started") == 0)
        note_start(services, event);
    else if (strcmp(type, "ended") == 0 || strcmp(type, "requeued") == 0 ||
             strcmp(type, "erred") == 0)
        note_end(services, event);
    else if (strcmp(type, "host_resumed") == 0)
        inquiry_forget(&inquiry, services->text(event, "host"));
}

static bool suspect(const struct drover_observer_services *services,
                    const struct drover_failed_run *run)
{
    (void)services;
    inquiry_note_failure(&inquiry, run, seconds_now());
    return true;
}

static bool inspect(const struct drover_observer_services *services,
                    const struct drover_inspection *inspection)
{
    (void)services;
    return inquiry_inspect(&inquiry, inspection, seconds_now());
}

DROVER_EXPORT const struct drover_observer_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_observer_ops, DROVER_KIND_OBSERVER, "badhost"),
    .observe = observe,
    .suspect = suspect,
    .inspect = inspect,
};
