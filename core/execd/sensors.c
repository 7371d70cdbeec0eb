#include "execd/sensors.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "execd/uplink.h"
#include "helper/helper.h"

#define SAMPLE_DEADLINE (10 * MS_PER_SECOND)
#define SHORTEST_PERIOD_SECONDS 0.1
#define LONGEST_PERIOD_SECONDS 3600.0

struct sensor {
    struct execd *execd;
    char *name;
    struct helper *helper; /* NULL while it does not run */
    int64_t asked;         /* when, on the monotonic clock; 0 once it has answered */
    struct load_report latest;
    char *fault;
};

static void send_report(struct execd *execd)
{
    struct load_report report = { 0 }; /* borrows */
    ARRAY_EACH(sensor, &execd->sensors)
        ARRAY_EACH(value, &(*sensor)->latest.values)
            *ARRAY_PUSH(&report.values) = *value;
    uplink_send(execd, MESSAGE_LOAD, &report);
    execd->reported = execd->joined;
    ARRAY_CLEAR(&report.values);
}

static bool any_is_late(const struct execd *execd)
{
    ARRAY_EACH(sensor, &execd->sensors)
        if ((*sensor)->asked)
            return true;
    return false;
}

/* Withdraws a sensor's values. It is started again for the next sample. */
static void give_up(struct sensor *sensor, const char *fault)
{
    if (!text_equal(sensor->fault, fault))
        log_warning("sensor %s: %s", sensor->name, fault);
    text_replace(&sensor->fault, fault);
    helper_kill(sensor->helper);
    sensor->helper = NULL;
    sensor->asked = 0;
    record_clear(&load_report_schema, &sensor->latest);
}

static void on_message(void *owner, struct message *message)
{
    struct sensor *sensor = owner;
    if (message->type == MESSAGE_LOAD) {
        record_clear(&load_report_schema, &sensor->latest);
        record_copy(&load_report_schema, &sensor->latest, message->body);
        text_replace(&sensor->fault, NULL);
        sensor->asked = 0;
    } else {
        struct drover_error err;
        message_to_error(message, &err);
        give_up(sensor, err.message);
    }
    if (!any_is_late(sensor->execd))
        send_report(sensor->execd);
}

static void on_lost(void *owner)
{
    struct sensor *sensor = owner;
    give_up(sensor, "its process died");
    if (!any_is_late(sensor->execd))
        send_report(sensor->execd);
}

static void ask(struct sensor *sensor, int64_t now)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    struct drover_error err;
    if (!sensor->helper) {
        struct texts arguments = { 0 };
        texts_add(&arguments, "drover-sensor");
        texts_add(&arguments, sensor->name);
        sensor->helper =
            helper_start(&sensor->execd->daemon.loop, &arguments, &handlers, sensor, &err);
        texts_clear(&arguments);
    }
    if (!sensor->helper) {
        give_up(sensor, err.message);
        return;
    }
    sensor->asked = now;
    link_send(sensor->helper->link, MESSAGE_SAMPLE, NULL);
}

/* A report goes out when the last sensor answers, or else one period later without it. */
static void sample_all(uv_timer_t *timer)
{
    struct execd *execd = CONTAINER_OF(timer, struct execd, sampling);
    bool overdue = any_is_late(execd);
    int64_t now = clock_monotonic();
    ARRAY_EACH(each, &execd->sensors) {
        struct sensor *sensor = *each;
        if (sensor->asked && now - sensor->asked > SAMPLE_DEADLINE)
            give_up(sensor, "it gave no answer in time");
        if (!sensor->asked)
            ask(sensor, now);
    }
    if (overdue || !any_is_late(execd))
        send_report(execd);
}

static void free_sensors(struct execd *execd)
{
    ARRAY_EACH(each, &execd->sensors) {
        struct sensor *sensor = *each;
        (sensor->asked ? helper_kill : helper_release)(sensor->helper);
        record_clear(&load_report_schema, &sensor->latest);
        free(sensor->name);
        free(sensor->fault);
        free(sensor);
    }
    ARRAY_CLEAR(&execd->sensors);
}

static bool has_wanted_sensors(const struct execd *execd)
{
    bool same = execd->sensors.count == execd->settings.sensors.count;
    ARRAY_EACH(sensor, &execd->sensors)
        same = same && texts_contain(&execd->settings.sensors, (*sensor)->name);
    return same;
}

void sensors_start(struct execd *execd)
{
    if (!has_wanted_sensors(execd)) {
        free_sensors(execd);
        ARRAY_EACH(name, &execd->settings.sensors) {
            struct sensor *sensor = xalloc(sizeof *sensor);
            sensor->execd = execd;
            sensor->name = xstrdup(*name);
            *ARRAY_PUSH(&execd->sensors) = sensor;
        }
    }
    double seconds = execd->settings.load_report_seconds;
    seconds = MIN(MAX(seconds, SHORTEST_PERIOD_SECONDS), LONGEST_PERIOD_SECONDS);
    uv_timer_start(&execd->sampling, sample_all, 0, (uint64_t)(seconds * MS_PER_SECOND));
}

void sensors_stop(struct execd *execd)
{
    free_sensors(execd);
    uv_close((uv_handle_t *)&execd->sampling, NULL);
}
