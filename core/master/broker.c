#include "master/broker.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "master/broker_calls.h"
#include "master/broker_samples.h"
#include "master/demands.h"
#include "master/peers.h"
#include "master/run_licenses.h"

/* The services take no context, which keeps plugins plain. */
static struct {
    struct master *master;
    struct plugin *plugin;
    struct broker broker;
    char *fault;
    int64_t due; /* on the monotonic clock */
} loaded;

static const struct config *present_config(void)
{
    return &loaded.master->state->cluster->config;
}

static const char *name_at(size_t index)
{
    struct config_objects all = config_all(present_config(), &license_kind);
    return index < all.count ? all.items[index].name : NULL;
}

static const char *setting(const char *name, const char *attribute)
{
    const struct config_object *object = config_find(present_config(), &license_kind, name);
    const char *value = object ? config_get(object, attribute) : NULL;
    return value && !value_is_none(value) ? value : NULL;
}

static double setting_number(const char *name, const char *attribute)
{
    const struct config_object *object = config_find(present_config(), &license_kind, name);
    return object && config_get(object, attribute) ? config_get_number(object, attribute) : 0;
}

static void grant(int64_t ticket, const char *alternative)
{
    demands_take_answer(loaded.master->state, ticket, alternative);
}

static void defer(int64_t ticket)
{
    demands_take_answer(loaded.master->state, ticket, NULL);
}

static void save(int64_t key, const char *text)
{
    journal_put_row(loaded.master->journal, TABLE_BROKER, key, &broker_text_schema,
                    &(struct broker_text){ (char *)text });
}

static void forget(int64_t key)
{
    journal_delete_row(loaded.master->journal, TABLE_BROKER, key);
}

static void sample(int64_t tag, const char *sensor, const char *const *settings, double seconds)
{
    broker_samples_take(&loaded.master->daemon, tag, sensor, settings, seconds);
}

static const struct drover_broker_services services = {
    .size = sizeof services,
    .core = &core_services,
    .name = name_at,
    .setting = setting,
    .setting_number = setting_number,
    .grant = grant,
    .defer = defer,
    .save = save,
    .forget = forget,
    .answer = broker_calls_answer,
    .refuse = broker_calls_refuse,
    .send = peers_send,
    .sample = sample,
    .value = broker_samples_value,
};

static void unload(void)
{
    broker_samples_cancel();
    if (loaded.broker.ops)
        loaded.broker.ops->destroy(loaded.broker.self);
    loaded.broker = (struct broker){ 0 };
    plugin_unload(loaded.plugin);
    loaded.plugin = NULL;
}

int broker_provide(struct master *master, const struct cluster *cluster, struct drover_error *err)
{
    if (loaded.broker.ops)
        return 0;
    /* One that started now would know nothing of the seats that are out. */
    if (loaded.fault)
        return FAIL(err, "%s", loaded.fault);
    loaded.master = master;
    loaded.plugin = plugin_load(config_get(cluster->global, "broker"), DROVER_KIND_BROKER, err);
    if (!loaded.plugin ||
        loaded.plugin->ops.broker.create(&services, &loaded.broker.self, err) < 0) {
        unload();
        return -1;
    }
    loaded.broker.ops = &loaded.plugin->ops.broker;
    broker_configure();
    return 0;
}

void broker_configure(void)
{
    const struct broker *broker = broker_use();
    if (broker)
        broker->ops->configure(broker->self);
}

static int restore_row(void *context, int64_t key, void *record, struct drover_error *err)
{
    struct master *master = context;
    if (broker_provide(master, master->state->cluster, err) < 0)
        return -1;
    const struct broker *broker = broker_use();
    const struct broker_text *row = record;
    return broker->ops->restore ? broker->ops->restore(broker->self, key, row->text, err) : 0;
}

static int restore(struct master *master, struct drover_error *err)
{
    const struct cluster *cluster = master->state->cluster;
    if (peers_open(master, err) < 0)
        return -1;
    bool is_needed = config_all(&cluster->config, &license_kind).count > 0 || peers_exist() ||
                     run_licenses_exist(master->state);
    if (is_needed && broker_provide(master, cluster, err) < 0)
        return -1;
    return store_read_rows(&master->store, TABLE_BROKER, 0, &broker_text_schema, restore_row,
                           master, err);
}

void broker_open(struct master *master)
{
    struct drover_error err;
    if (restore(master, &err) == 0) {
        run_licenses_resume(master->state);
        return;
    }
    unload();
    loaded.fault = xformat("the broker of licences could not start: %s; mend that, and restart the "
                           "master",
                           err.message);
    log_error("%s", loaded.fault);
}

void broker_close(void)
{
    peers_close();
    unload();
    text_replace(&loaded.fault, NULL);
}

const struct broker *broker_use(void)
{
    loaded.due = 0;
    return loaded.broker.ops ? &loaded.broker : NULL;
}

void broker_release(int64_t id)
{
    const struct broker *broker = id ? broker_use() : NULL;
    if (broker)
        broker->ops->release(broker->self, id);
}

const char *broker_fault(void)
{
    return loaded.fault;
}

int64_t broker_work(void)
{
    if (!loaded.broker.ops)
        return INT64_MAX;
    int64_t now = clock_monotonic();
    if (now >= loaded.due) {
        int64_t pause = loaded.broker.ops->work(loaded.broker.self);
        loaded.due = pause >= INT64_MAX - now ? INT64_MAX : now + MAX(pause, 0);
    }
    return loaded.due == INT64_MAX ? INT64_MAX : loaded.due - now;
}
