/* Runs the Grid Engine load sensor scripts that the setting load_sensor names. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>

#include "keeper.h"
#include "runner.h"
#include "utilities.h"

enum {
    SCRIPT_LIMIT = 32,
    PATIENCE_MS = 150 /* a later answer misses this sample, and is collected when it comes */
};

/* In the order of the setting, so that a later script's value wins. */
struct scripts {
    struct runner *runners[SCRIPT_LIMIT];
    size_t count;
};

static struct scripts scripts;
static int events = -1;

static void destroy_all(struct scripts *list)
{
    for (size_t i = 0; i < list->count; i++)
        runner_destroy(list->runners[i]);
    list->count = 0;
}

static __attribute__((destructor)) void end_scripts(void)
{
    destroy_all(&scripts);
}

static int prepare(const struct drover_sensor_services *services)
{
    if (events >= 0)
        return 0;
    /* Keepers tell of endings on their sockets, and are never waited for. */
    signal(SIGCHLD, SIG_IGN);
    utilities_provide(services);
    events = epoll_create1(EPOLL_CLOEXEC);
    services->watch(events);
    return events < 0 ? -1 : 0;
}

/* Takes the runner for a path out of a list, leaving NULL in its place. NULL if there is none. */
static struct runner *take_out(struct scripts *list, const char *path)
{
    for (size_t i = 0; i < list->count; i++) {
        struct runner *runner = list->runners[i];
        if (runner && strcmp(runner_path(runner), path) == 0) {
            list->runners[i] = NULL;
            return runner;
        }
    }
    return NULL;
}

static void add_script(const struct drover_sensor_services *services, struct scripts *old,
                       const char *path)
{
    const char *refusal = NULL;
    if (path[0] != '/' && !keeper_is_hook(path))
        refusal = "load_sensor needs an absolute path, with no USER@ before it";
    else if (scripts.count == SCRIPT_LIMIT)
        refusal = "load_sensor may name at most 32 scripts";
    struct runner *runner = refusal ? NULL : take_out(old, path);
    if (!refusal && !runner)
        runner = runner_create(services, path, events);
    if (runner)
        scripts.runners[scripts.count++] = runner;
    else
        services->core->log(DROVER_LOG_WARNING, "%s is not run: %s", path,
                            refusal ? refusal : strerror(errno));
}

/* Scripts that are still named run on undisturbed. */
static int follow_setting(const struct drover_sensor_services *services, const char *setting)
{
    char *paths = strdup(setting);
    if (!paths)
        return -1;
    struct scripts old = scripts;
    scripts.count = 0;
    char *rest = NULL;
    for (const char *path = strtok_r(paths, ",", &rest); path; path = strtok_r(NULL, ",", &rest))
        add_script(services, &old, path);
    destroy_all(&old);
    free(paths);
    return 0;
}

static bool read_scripts(void)
{
    bool has_news = false;
    for (size_t i = 0; i < scripts.count; i++)
        if (runner_read(scripts.runners[i]))
            has_news = true;
    return has_news;
}

static bool any_is_awaited(int64_t moment)
{
    for (size_t i = 0; i < scripts.count; i++)
        if (runner_is_awaited(scripts.runners[i], moment))
            return true;
    return false;
}

static void ask_scripts(void)
{
    int64_t start = runner_clock();
    for (size_t i = 0; i < scripts.count; i++)
        runner_ask(scripts.runners[i]);
    for (int64_t left;
         any_is_awaited(start) && (left = start + PATIENCE_MS - runner_clock()) > 0;) {
        poll(&(struct pollfd){ .fd = events, .events = POLLIN }, 1, (int)left);
        read_scripts();
    }
}

static void report_all(struct drover_report *report)
{
    for (size_t i = 0; i < scripts.count; i++)
        runner_report(scripts.runners[i], report);
}

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    const char *setting = services->setting("load_sensor");
    if (!setting) {
        destroy_all(&scripts);
        services->rest(report);
        return 0;
    }
    if (prepare(services) < 0 || follow_setting(services, setting) < 0)
        return services->core->fail(err, "cannot prepare to run scripts: %m");
    read_scripts();
    ask_scripts();
    report_all(report);
    return 0;
}

static int collect(const struct drover_sensor_services *services, struct drover_report *report,
                   struct drover_error *err)
{
    (void)services;
    (void)err;
    if (!read_scripts())
        return 0;
    report_all(report);
    return 1;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "script"),
    .sample = sample,
    .collect = collect,
};
