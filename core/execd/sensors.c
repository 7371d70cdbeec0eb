/*
 * Each period, every sensor that is due is asked. The report goes out when they have all answered,
 * or after PATIENCE without the slow ones, whose values then follow in a report of their own.
 * The first report opens the host for jobs, so it waits for vital sensors however slow they are.
 */
#include "execd/sensors.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "execd/sensor_limits.h"
#include "execd/uplink.h"
#include "helper/helper.h"
#include "model/load.h"

#define PATIENCE 300
#define REST (600 * MS_PER_SECOND)
#define SHORTEST_PERIOD_SECONDS 0.1
#define LONGEST_PERIOD_SECONDS 3600.0

/* Moments are on the monotonic clock. */
struct sensor {
    struct sensors *all;
    char *name;
    struct helper *helper; /* NULL while it does not run */
    int64_t started;
    int64_t asked;   /* 0 once it has answered */
    int64_t due;     /* when its rest, or its pause after a fault, ends */
    int64_t pause;   /* after its last fault */
    bool is_awaited; /* the next report waits for its answer */
    bool holds_host; /* it is vital or has yet to say, and has neither answered nor failed */
    bool has_old_settings;
    struct load_report latest;
    struct plugin_row plugin; /* as its last process loaded it */
    struct log_limit log_limit;
};

struct sensor_list {
    ARRAY_MEMBERS(struct sensor *);
};

struct sensors {
    struct execd *execd;
    struct sensor_list list;
    char *settings;          /* as text, to tell when they change */
    struct load_report sent; /* the last since WELCOME, or empty */
    double timeout_seconds;
    uv_timer_t sampling;
    uv_timer_t reporting; /* active while a report is owed */
};

static bool is_held(const struct sensors *all)
{
    ARRAY_EACH(sensor, &all->list)
        if ((*sensor)->holds_host)
            return true;
    return false;
}

static void tell_master(struct sensors *all, const struct load_report *report)
{
    struct load_update update = { 0 };
    if (all->execd->settings.takes_load_updates && all->sent.values.count &&
        load_values_compare(&all->sent.values, &report->values, &update.changes))
        uplink_send(all->execd, MESSAGE_LOAD_UPDATE, &update);
    else
        uplink_send(all->execd, MESSAGE_LOAD, report);
    ARRAY_CLEAR(&update.changes);
    record_clear(&load_report_schema, &all->sent);
    record_copy(&load_report_schema, &all->sent, report);
}

static void send_report(uv_timer_t *timer)
{
    struct sensors *all = CONTAINER_OF(timer, struct sensors, reporting);
    uv_timer_stop(timer);
    if (!all->execd->reported && is_held(all))
        return;
    struct load_report report = { 0 }; /* borrows */
    ARRAY_EACH(sensor, &all->list) {
        (*sensor)->is_awaited = false;
        ARRAY_EACH(value, &(*sensor)->latest.values)
            *ARRAY_PUSH(&report.values) = *value;
    }
    tell_master(all, &report);
    all->execd->reported = all->execd->joined;
    ARRAY_CLEAR(&report.values);
}

static void report_soon(struct sensors *all)
{
    if (!uv_is_active((uv_handle_t *)&all->reporting))
        uv_timer_start(&all->reporting, send_report, PATIENCE, 0);
}

static void report_when_complete(struct sensors *all)
{
    report_soon(all);
    ARRAY_EACH(sensor, &all->list)
        if ((*sensor)->is_awaited)
            return;
    send_report(&all->reporting);
}

static void stop_waiting_for(struct sensor *sensor)
{
    bool was_awaited = sensor->is_awaited;
    sensor->is_awaited = false;
    (was_awaited ? report_when_complete : report_soon)(sensor->all);
}

/* The process leads a group, which holds any command that the plugin is stuck in. */
static void kill_process(struct sensor *sensor)
{
    if (sensor->helper && !sensor->helper->exited)
        uv_kill(-sensor->helper->process.pid, SIGKILL);
    helper_kill(sensor->helper);
    sensor->helper = NULL;
}

/* Withdraws a sensor's values. It is started again after a pause. */
static void give_up(struct sensor *sensor, const char *fault)
{
    int64_t now = clock_monotonic();
    if (log_limit_allows(&sensor->log_limit, fault, now))
        log_warning("sensor %s: %s", sensor->name, fault);
    text_replace(&sensor->plugin.fault, fault);
    kill_process(sensor);
    sensor->asked = 0;
    sensor->holds_host = false;
    sensor->pause = sensor_restart_pause(sensor->pause, now - sensor->started);
    sensor->due = now + sensor->pause;
    record_clear(&load_report_schema, &sensor->latest);
}

static void let_rest(struct sensor *sensor)
{
    helper_release(sensor->helper);
    sensor->helper = NULL;
    sensor->pause = 0;
    sensor->due = clock_monotonic() + REST;
}

static void ask(struct sensor *sensor);

/* A fault stands until the sensor has answered again. */
static void take_plugin(struct sensor *sensor, const struct plugin_row *loaded)
{
    text_replace(&sensor->plugin.version, loaded->version);
    text_replace(&sensor->plugin.path, loaded->path);
    if (sensor->holds_host && !loaded->is_vital) {
        sensor->holds_host = false;
        report_soon(sensor->all);
    }
}

static void take_answer(struct sensor *sensor, bool may_rest)
{
    text_replace(&sensor->plugin.fault, NULL);
    sensor->asked = 0;
    sensor->holds_host = false;
    if (sensor->has_old_settings)
        ask(sensor);
    else if (may_rest)
        let_rest(sensor);
    stop_waiting_for(sensor);
}

static void on_message(void *owner, struct message *message)
{
    struct sensor *sensor = owner;
    if (message->type == MESSAGE_LOAD) {
        record_clear(&load_report_schema, &sensor->latest);
        record_copy(&load_report_schema, &sensor->latest, message->body);
        report_soon(sensor->all);
    } else if (message->type == MESSAGE_PLUGIN) {
        take_plugin(sensor, message->body);
    } else if (message->type == MESSAGE_DONE || message->type == MESSAGE_IDLE) {
        take_answer(sensor, message->type == MESSAGE_IDLE);
    } else {
        struct drover_error err;
        message_to_error(message, &err);
        give_up(sensor, err.message);
        stop_waiting_for(sensor);
    }
}

static void on_lost(void *owner)
{
    struct sensor *sensor = owner;
    give_up(sensor, sensor->plugin.path ? "its process died"
                                        : "its process died as it loaded the plugin; "
                                          "\"drover plugins check\" says why");
    stop_waiting_for(sensor);
}

static int start_process(struct sensor *sensor, struct drover_error *err)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    struct daemon *daemon = &sensor->all->execd->daemon;
    struct texts arguments = { 0 };
    texts_add(&arguments, "drover-sensor");
    texts_add(&arguments, sensor->name);
    texts_add(&arguments, daemon->root);
    texts_add(&arguments, daemon->host);
    sensor->started = clock_monotonic();
    sensor->has_old_settings = true;
    sensor->helper = helper_start(&daemon->loop, &arguments, &handlers, sensor, err);
    texts_clear(&arguments);
    return sensor->helper ? 0 : -1;
}

static void ask(struct sensor *sensor)
{
    struct drover_error err;
    if (!sensor->helper && start_process(sensor, &err) < 0) {
        give_up(sensor, err.message);
        return;
    }
    if (sensor->has_old_settings)
        link_send(sensor->helper->link, MESSAGE_WELCOME, &sensor->all->execd->settings);
    sensor->has_old_settings = false;
    sensor->asked = clock_monotonic();
    link_send(sensor->helper->link, MESSAGE_SAMPLE, NULL);
}

static void sample_all(uv_timer_t *timer)
{
    struct sensors *all = CONTAINER_OF(timer, struct sensors, sampling);
    int64_t now = clock_monotonic();
    ARRAY_EACH(each, &all->list) {
        struct sensor *sensor = *each;
        if (sensor->asked && (double)(now - sensor->asked) > all->timeout_seconds * MS_PER_SECOND) {
            give_up(sensor, "it gave no answer in time; if it is only slow, raise sensor_timeout "
                            "in sensor_params");
        } else if (!sensor->asked && now >= sensor->due) {
            ask(sensor);
            sensor->is_awaited = sensor->asked != 0;
        }
    }
    /* Starting processes took time, which must not come out of their share. */
    uv_update_time(timer->loop);
    report_when_complete(all);
}

static void destroy_list(struct sensor_list *list)
{
    ARRAY_EACH(each, list) {
        struct sensor *sensor = *each;
        if (sensor->asked)
            kill_process(sensor);
        helper_release(sensor->helper);
        record_clear(&load_report_schema, &sensor->latest);
        record_clear(&plugin_row_schema, &sensor->plugin);
        free(sensor->name);
        free(sensor);
    }
    ARRAY_CLEAR(list);
}

static struct sensor *take_or_create(struct sensors *all, const char *name)
{
    ARRAY_EACH(each, &all->list) {
        struct sensor *sensor = *each;
        if (text_equal(sensor->name, name)) {
            ARRAY_REMOVE(&all->list, each);
            return sensor;
        }
    }
    struct sensor *sensor = xalloc(sizeof *sensor);
    sensor->all = all;
    sensor->holds_host = true;
    sensor->name = xstrdup(name);
    sensor->plugin = (struct plugin_row){ .name = xstrdup(name), .kind = xstrdup("sensor") };
    return sensor;
}

/* Sensors that are still named keep their processes and values. */
static void follow_settings(struct sensors *all, const struct welcome *welcome)
{
    struct sensor_list wanted = { 0 };
    ARRAY_EACH(name, &welcome->sensors) {
        struct sensor *sensor = take_or_create(all, *name);
        sensor->has_old_settings = true;
        sensor->due = 0;
        *ARRAY_PUSH(&wanted) = sensor;
    }
    destroy_list(&all->list);
    all->list = wanted;
    struct drover_error err;
    if (sensor_timeout(&welcome->settings, &all->timeout_seconds, &err) < 0)
        log_warning("%s", err.message);
}

static struct sensors *create_sensors(struct execd *execd)
{
    struct sensors *all = xalloc(sizeof *all);
    all->execd = execd;
    uv_timer_init(&execd->daemon.loop, &all->sampling);
    uv_timer_init(&execd->daemon.loop, &all->reporting);
    return all;
}

void sensors_start(struct execd *execd)
{
    if (!execd->sensors)
        execd->sensors = create_sensors(execd);
    struct sensors *all = execd->sensors;
    record_clear(&load_report_schema, &all->sent);
    char *settings = settings_format(&execd->settings.settings);
    bool has_changed = !text_equal(settings, all->settings);
    free(all->settings);
    all->settings = settings;
    if (has_changed)
        follow_settings(all, &execd->settings);
    if (!has_changed && execd->reported) {
        report_when_complete(all);
        return;
    }
    double seconds = execd->settings.load_report_seconds;
    seconds = MIN(MAX(seconds, SHORTEST_PERIOD_SECONDS), LONGEST_PERIOD_SECONDS);
    uv_timer_start(&all->sampling, sample_all, 0, (uint64_t)(seconds * MS_PER_SECOND));
}

void sensors_list_plugins(const struct execd *execd, struct plugin_rows *rows)
{
    if (!execd->sensors)
        return;
    ARRAY_EACH(sensor, &execd->sensors->list)
        if ((*sensor)->plugin.path || (*sensor)->plugin.fault)
            *ARRAY_PUSH(rows) = (*sensor)->plugin;
}

static void free_sensors(uv_handle_t *reporting)
{
    struct sensors *all = CONTAINER_OF(reporting, struct sensors, reporting);
    record_clear(&load_report_schema, &all->sent);
    free(all->settings);
    free(all);
}

/* libuv promises no order among the handles that close together. */
static void close_reporting(uv_handle_t *sampling)
{
    struct sensors *all = CONTAINER_OF(sampling, struct sensors, sampling);
    uv_close((uv_handle_t *)&all->reporting, free_sensors);
}

void sensors_stop(struct execd *execd)
{
    struct sensors *all = execd->sensors;
    if (!all)
        return;
    execd->sensors = NULL;
    destroy_list(&all->list);
    uv_timer_stop(&all->reporting);
    uv_close((uv_handle_t *)&all->sampling, close_reporting);
}
