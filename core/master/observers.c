#include "master/observers.h"

#include <string.h>
#include <uv.h>

#include "loader/loader.h"

enum {
    MAX_WAITING_WORK = 10000
};

struct later {
    void (*work)(void *argument);
    void *argument;
    STAILQ_ENTRY(later) in_queue;
};

/*
 * Slow work has a thread of its own, and not the loop's pool: a master that is stopping can then
 * make way for the next one while that work is still being finished.
 */
struct observers {
    /* One that is no longer named stays loaded, since its slow work may not be done. */
    struct plugins plugins;
    struct texts names;            /* of those */
    struct plugin_rows left_out;   /* when the master started */
    const struct cluster *cluster; /* during a notification */
    char *root;
    uv_thread_t thread;
    bool has_thread;
    uv_mutex_t lock; /* for what follows */
    uv_cond_t changed;
    STAILQ_HEAD(, later) queue;
    size_t waiting;
    bool closing;
};

/* The services take no context, which keeps plugins plain. */
static struct observers *loaded;

static const char *setting(const char *name)
{
    return loaded->cluster ? config_get(loaded->cluster->global, name) : NULL;
}

static const char *directory(void)
{
    return loaded->root;
}

/* Waits for work. NULL once there is none and there will be no more. */
static struct later *take_work(struct observers *observers)
{
    uv_mutex_lock(&observers->lock);
    while (STAILQ_EMPTY(&observers->queue) && !observers->closing)
        uv_cond_wait(&observers->changed, &observers->lock);
    struct later *later = STAILQ_FIRST(&observers->queue);
    if (later) {
        STAILQ_REMOVE_HEAD(&observers->queue, in_queue);
        observers->waiting--;
    }
    uv_mutex_unlock(&observers->lock);
    return later;
}

static void do_work(void *observers)
{
    for (struct later *later; (later = take_work(observers)); free(later))
        later->work(later->argument);
}

static int run_later(void (*work)(void *argument), void *argument)
{
    if (!loaded->has_thread)
        loaded->has_thread = uv_thread_create(&loaded->thread, do_work, loaded) == 0;
    uv_mutex_lock(&loaded->lock);
    bool has_room = loaded->has_thread && loaded->waiting < MAX_WAITING_WORK;
    if (has_room) {
        struct later *later = xalloc(sizeof *later);
        *later = (struct later){ .work = work, .argument = argument };
        STAILQ_INSERT_TAIL(&loaded->queue, later, in_queue);
        loaded->waiting++;
        uv_cond_signal(&loaded->changed);
    }
    uv_mutex_unlock(&loaded->lock);
    return has_room ? 0 : -1;
}

static const struct drover_observer_services services = {
    .size = sizeof services,
    .core = &core_services,
    .integer = record_get_integer,
    .real = record_get_real,
    .text = record_get_text,
    .setting = setting,
    .run_later = run_later,
    .directory = directory,
};

static int provide_one(struct observers *observers, const char *name, struct drover_error *err)
{
    if (texts_contain(&observers->names, name))
        return 0;
    struct plugin *plugin = plugin_load(name, DROVER_KIND_OBSERVER, err);
    if (!plugin)
        return -1;
    *ARRAY_PUSH(&observers->plugins) = plugin;
    texts_add(&observers->names, name);
    return 0;
}

struct observers *observers_load(const struct cluster *cluster, const char *root)
{
    loaded = xalloc(sizeof *loaded);
    loaded->root = xstrdup(root);
    uv_mutex_init(&loaded->lock);
    uv_cond_init(&loaded->changed);
    STAILQ_INIT(&loaded->queue);
    struct texts names = { 0 };
    config_get_names(cluster->global, "observers", &names);
    plugins_prepare(&names);
    struct drover_error err;
    ARRAY_EACH(name, &names)
        if (provide_one(loaded, *name, &err) < 0)
            plugin_leave_out(&loaded->left_out, *name, DROVER_KIND_OBSERVER, &err);
    texts_clear(&names);
    return loaded;
}

int observers_provide(struct observers *observers, const struct cluster *cluster,
                      struct drover_error *err)
{
    struct texts names = { 0 };
    config_get_names(cluster->global, "observers", &names);
    int status = 0;
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = provide_one(observers, names.items[i], err);
    texts_clear(&names);
    return status;
}

void observers_list_left_out(const struct observers *observers, const struct cluster *cluster,
                             struct plugin_rows *rows)
{
    struct texts wanted = { 0 };
    config_get_names(cluster->global, "observers", &wanted);
    ARRAY_EACH(row, &observers->left_out)
        if (texts_contain(&wanted, row->name) && !texts_contain(&observers->names, row->name))
            *ARRAY_PUSH(rows) = *row;
    texts_clear(&wanted);
}

void observers_unload(struct observers *observers)
{
    if (!observers)
        return;
    ARRAY_EACH(plugin, &observers->plugins)
        if ((*plugin)->ops.observer.stop)
            (*plugin)->ops.observer.stop();
    uv_mutex_lock(&observers->lock);
    observers->closing = true;
    uv_cond_signal(&observers->changed);
    uv_mutex_unlock(&observers->lock);
    if (observers->has_thread)
        uv_thread_join(&observers->thread);
    ARRAY_EACH(plugin, &observers->plugins)
        if ((*plugin)->ops.observer.finish)
            (*plugin)->ops.observer.finish();
    uv_cond_destroy(&observers->changed);
    uv_mutex_destroy(&observers->lock);
    ARRAY_EACH(plugin, &observers->plugins)
        plugin_unload(*plugin);
    ARRAY_CLEAR(&observers->plugins);
    texts_clear(&observers->names);
    records_clear(&plugin_row_schema, &observers->left_out);
    free(observers->root);
    free(observers);
    loaded = NULL;
}

struct plugins observers_wanted(const struct observers *observers, const struct cluster *cluster)
{
    struct texts names = { 0 };
    config_get_names(cluster->global, "observers", &names);
    struct plugins wanted = { 0 };
    for (size_t i = 0; i < observers->plugins.count; i++)
        if (texts_contain(&names, observers->names.items[i]))
            *ARRAY_PUSH(&wanted) = observers->plugins.items[i];
    texts_clear(&names);
    return wanted;
}

const struct drover_observer_services *observers_services(struct observers *observers,
                                                          const struct cluster *cluster)
{
    observers->cluster = cluster;
    return &services;
}

void observers_notify(struct observers *observers, const struct cluster *cluster,
                      const struct events *events)
{
    struct plugins wanted = observers_wanted(observers, cluster);
    ARRAY_EACH(plugin, &wanted) {
        const struct drover_observer_ops *ops = &(*plugin)->ops.observer;
        if (ops->position)
            continue;
        ARRAY_EACH(event, events)
            ops->observe(observers_services(observers, cluster),
                         &(struct drover_record){ &event_schema, event });
    }
    ARRAY_CLEAR(&wanted);
}

const struct drover_observer_ops *observers_find(const struct observers *observers,
                                                 const struct cluster *cluster, size_t offset)
{
    const struct drover_observer_ops *found = NULL;
    struct plugins wanted = observers_wanted(observers, cluster);
    ARRAY_EACH(plugin, &wanted) {
        void (*operation)(void);
        memcpy(&operation, (const char *)&(*plugin)->ops.observer + offset, sizeof operation);
        if (!found && operation)
            found = &(*plugin)->ops.observer;
    }
    ARRAY_CLEAR(&wanted);
    return found;
}
