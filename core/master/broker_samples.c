#include "master/broker_samples.h"

#include <sys/param.h>

#include "base/clock.h"
#include "helper/helper.h"
#include "master/broker.h"

#define LONGEST_SECONDS 3600.0

enum {
    /* The sensor has the first go at a time-out, since it can say more about it. */
    GRACE_MS = 2000
};

struct drover_sample {
    const struct load_values *values;
};

struct sampling {
    int64_t tag;
    struct helper *helper;
    struct drover_error fault; /* to tell when the timer is up */
    uv_timer_t timer;
    LIST_ENTRY(sampling) in_all;
};

static LIST_HEAD(, sampling) all;

static void free_sampling(uv_handle_t *timer)
{
    free(CONTAINER_OF(timer, struct sampling, timer));
}

static void end(struct sampling *sampling)
{
    LIST_REMOVE(sampling, in_all);
    helper_kill(sampling->helper);
    uv_close((uv_handle_t *)&sampling->timer, free_sampling);
}

static void finish(struct sampling *sampling, const struct drover_sample *sample, const char *fault)
{
    const struct broker *broker = broker_use();
    if (broker && broker->ops->sampled)
        broker->ops->sampled(broker->self, sampling->tag, sample, fault);
    end(sampling);
}

static void on_message(void *owner, struct message *message)
{
    struct drover_error err;
    if (message->type == MESSAGE_LOAD) {
        const struct load_report *report = message->body;
        finish(owner, &(struct drover_sample){ &report->values }, NULL);
    } else if (message->type == MESSAGE_FAILED) {
        message_to_error(message, &err);
        finish(owner, NULL, err.message);
    }
}

static void on_lost(void *owner)
{
    finish(owner, NULL, "the sensor's process died");
}

static void on_time_up(uv_timer_t *timer)
{
    struct sampling *sampling = CONTAINER_OF(timer, struct sampling, timer);
    finish(sampling, NULL, sampling->fault.message);
}

static void ask(struct link *link, const char *const *settings, double seconds)
{
    struct welcome welcome = { .executor = "" };
    settings_put(&welcome.settings, "sensor_params",
                 label_format("sensor_timeout=%.3f", seconds).text);
    for (; settings[0]; settings += 2)
        settings_put(&welcome.settings, settings[0], settings[1]);
    link_send(link, MESSAGE_WELCOME, &welcome);
    link_send(link, MESSAGE_SAMPLE, NULL);
    settings_clear(&welcome.settings);
}

void broker_samples_take(struct daemon *daemon, int64_t tag, const char *sensor,
                         const char *const *settings, double seconds)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    struct sampling *sampling = xalloc(sizeof *sampling);
    sampling->tag = tag;
    seconds = MIN(MAX(seconds, 1), LONGEST_SECONDS);
    error_set(&sampling->fault, DROVER_ERROR_FAILED, "the sensor gave no answer within %g s",
              seconds);
    struct texts arguments = { 0 };
    texts_add(&arguments, "drover-sensor");
    texts_add(&arguments, sensor);
    texts_add(&arguments, daemon->root);
    texts_add(&arguments, daemon->host);
    sampling->helper =
        helper_start(&daemon->loop, &arguments, &handlers, sampling, &sampling->fault);
    texts_clear(&arguments);
    if (sampling->helper)
        ask(sampling->helper->link, settings, seconds);
    uint64_t patience = sampling->helper ? (uint64_t)(seconds * MS_PER_SECOND) + GRACE_MS : 1;
    uv_timer_init(&daemon->loop, &sampling->timer);
    uv_timer_start(&sampling->timer, on_time_up, patience, 0);
    LIST_INSERT_HEAD(&all, sampling, in_all);
}

const char *broker_samples_value(const struct drover_sample *sample, const char *name)
{
    ARRAY_EACH(value, sample->values)
        if (text_equal(value->name, name))
            return value->text;
    return NULL;
}

void broker_samples_cancel(void)
{
    while (!LIST_EMPTY(&all))
        end(LIST_FIRST(&all));
}
