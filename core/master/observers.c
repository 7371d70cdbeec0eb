#include "master/observers.h"

#include "loader/loader.h"

enum {
    MAX_WAITING_WORK = 10000
};

struct later {
    void (*work)(void *argument);
    void *argument;
    STAILQ_ENTRY(later) in_queue;
};

struct observers {
    uv_loop_t *loop;
    ARRAY_OF(struct plugin *) plugins;
    const struct cluster *cluster; /* during a notification */
    STAILQ_HEAD(, later) queue;
    size_t waiting;
    struct later *current; /* on a thread of the pool */
    uv_work_t work;
};

/* The services take no context, which keeps plugins plain. */
static struct observers *loaded;

static const char *setting(const char *name)
{
    return config_get(loaded->cluster->global, name);
}

static void run_current(uv_work_t *work)
{
    const struct later *current = CONTAINER_OF(work, struct observers, work)->current;
    current->work(current->argument);
}

static void run_next(uv_work_t *work, int status)
{
    (void)status;
    struct observers *observers = CONTAINER_OF(work, struct observers, work);
    free(observers->current);
    observers->current = STAILQ_FIRST(&observers->queue);
    if (!observers->current)
        return;
    STAILQ_REMOVE_HEAD(&observers->queue, in_queue);
    observers->waiting--;
    uv_queue_work(observers->loop, work, run_current, run_next);
}

static int run_later(void (*work)(void *argument), void *argument)
{
    if (loaded->waiting >= MAX_WAITING_WORK)
        return -1;
    struct later *later = xalloc(sizeof *later);
    later->work = work;
    later->argument = argument;
    STAILQ_INSERT_TAIL(&loaded->queue, later, in_queue);
    loaded->waiting++;
    if (!loaded->current)
        run_next(&loaded->work, 0);
    return 0;
}

static const struct drover_observer_services services = {
    .size = sizeof services,
    .core = &core_services,
    .integer = record_get_integer,
    .real = record_get_real,
    .text = record_get_text,
    .setting = setting,
    .run_later = run_later,
};

struct observers *observers_load(uv_loop_t *loop, const struct cluster *cluster,
                                 struct drover_error *err)
{
    loaded = xalloc(sizeof *loaded);
    loaded->loop = loop;
    STAILQ_INIT(&loaded->queue);
    struct texts names = { 0 };
    config_get_names(cluster->global, "observers", &names);
    for (size_t i = 0; loaded && i < names.count; i++) {
        struct plugin *plugin = plugin_load(names.items[i], DROVER_KIND_OBSERVER, err);
        if (plugin)
            *ARRAY_PUSH(&loaded->plugins) = plugin;
        else
            observers_unload(loaded);
    }
    texts_clear(&names);
    return loaded;
}

void observers_unload(struct observers *observers)
{
    if (!observers)
        return;
    ARRAY_EACH(plugin, &observers->plugins)
        plugin_unload(*plugin);
    ARRAY_CLEAR(&observers->plugins);
    free(observers);
    loaded = NULL;
}

void observers_notify(struct observers *observers, const struct cluster *cluster,
                      const struct events *events)
{
    observers->cluster = cluster;
    ARRAY_EACH(event, events) {
        struct drover_record record = { &event_schema, event };
        ARRAY_EACH(plugin, &observers->plugins)
            (*plugin)->ops.observer.observe(&services, &record);
    }
}
