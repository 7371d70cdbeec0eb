#include "execd/uplink.h"

#include <unistd.h>

#include "base/log.h"
#include "base/paths.h"
#include "execd/door.h"
#include "execd/ferries.h"
#include "execd/host_key.h"
#include "execd/line.h"
#include "execd/masters.h"
#include "execd/pulse.h"
#include "execd/runs.h"
#include "execd/sensors.h"
#include "execd/spawner.h"

enum {
    GATHER_MS = 15
};

static void connect_to_master(uv_timer_t *timer);

static void retry_later(struct execd *execd)
{
    uint64_t delay = backoff_next(&execd->backoff, execd->is_remote, execd->refusal.code);
    uv_timer_start(&execd->reconnect, connect_to_master, delay, 0);
}

void uplink_drop(struct execd *execd)
{
    if (execd->joined)
        log_warning("lost the master; jobs go on, and their results are kept for it");
    link_close(execd->master);
    execd->master = NULL;
    if (execd->joined)
        execd->refusal = (struct drover_error){ 0 };
    execd->joined = false;
    execd->reported = false;
    buffer_clear(&execd->gathered);
    uv_timer_stop(&execd->pulse);
    retry_later(execd);
}

static void on_lost(void *owner)
{
    uplink_drop(owner);
}

/* Each cause is logged once for as long as it lasts. */
static void note_refusal(struct execd *execd, const struct drover_error *err)
{
    if (!text_equal(execd->refusal.message, err->message))
        log_warning("cannot join the master: %s", err->message);
    execd->joined = false;
    execd->refusal = *err;
    uplink_drop(execd);
}

static void on_refusal(struct execd *execd, const struct message *message)
{
    struct drover_error err;
    message_to_error(message, &err);
    note_refusal(execd, &err);
}

static void on_welcome(struct execd *execd, const struct welcome *welcome)
{
    record_clear(&welcome_schema, &execd->settings);
    record_copy(&welcome_schema, &execd->settings, welcome);
    if (execd->is_remote)
        pulse_welcome(execd);
    if (!execd->joined) {
        log_info("joined the master");
        execd->joined = true;
        execd->backoff = (struct backoff){ 0 };
        execd->refusal = (struct drover_error){ 0 };
        door_announce(execd);
        runs_resend_results(execd);
        if (!welcome->runs_no_jobs)
            spawner_tidy(execd);
    }
    masters_follow_settings(execd);
    ferries_follow_settings(execd);
    if (welcome->runs_no_jobs)
        error_set(&execd->refusal, DROVER_ERROR_NOT_FOUND,
                  "host \"%s\" is not configured as an execution host", execd->daemon.host);
    else
        sensors_start(execd);
}

static void on_message(void *owner, struct message *message)
{
    struct execd *execd = owner;
    switch (message->type) {
    case MESSAGE_WELCOME:
        on_welcome(execd, message->body);
        break;
    case MESSAGE_START:
        if (execd->joined && ((struct start *)message->body)->epoch == execd->settings.epoch)
            runs_start(execd, message->body);
        break;
    case MESSAGE_ORDER:
        runs_order(execd, message->body);
        break;
    case MESSAGE_FORGET:
        runs_forget(execd, ((struct run_reference *)message->body)->run);
        break;
    case MESSAGE_PULSE:
        pulse_take_answer(execd, message->body);
        break;
    case MESSAGE_VOID_PASSES:
        door_announce(execd);
        break;
    case MESSAGE_FAILED:
        on_refusal(execd, message);
        break;
    default:
        break;
    }
}

static void greet(struct execd *execd, struct channel channel)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    execd->master = link_adopt(&execd->daemon.loop, channel, &handlers, execd);
    if (execd->is_remote)
        pulse_begin(execd);
    struct hello hello = { .host = execd->daemon.host,
                           .boot_id = execd->boot_id,
                           .epoch = execd->is_remote ? execd->settings.epoch : 0 };
    runs_list(execd, &hello.runs);
    link_send(execd->master, MESSAGE_HELLO, &hello);
    ARRAY_CLEAR(&hello.runs);
}

/*
 * A master on a shared store gives its host a key when it first starts, and no longer serves the
 * socket that an execd started before then knows. To end at any moment loses nothing.
 */
static void end_if_host_has_joined(const struct execd *execd)
{
    if (!cluster_is_joined(execd->daemon.root))
        return;
    log_error("this host has got a key since the execd started; start the execd again");
    _exit(EXIT_FAILURE);
}

static void on_call_done(void *owner, struct tls_outcome *outcome)
{
    struct execd *execd = owner;
    execd->call = NULL;
    if (outcome->channel.fd >= 0) {
        greet(execd, outcome->channel);
        return;
    }
    if (!execd->is_remote) {
        end_if_host_has_joined(execd);
        retry_later(execd);
        return;
    }
    host_key_explain(execd, &outcome->error);
    note_refusal(execd, &outcome->error);
}

static void connect_to_master(uv_timer_t *timer)
{
    struct execd *execd = CONTAINER_OF(timer, struct execd, reconnect);
    line_open(execd, &execd->call, on_call_done, execd);
}

void uplink_start(struct execd *execd)
{
    connect_to_master(&execd->reconnect);
}

void uplink_stop(struct execd *execd)
{
    link_close(execd->master);
    execd->master = NULL;
    execd->joined = false;
    race_cancel(execd->call);
    buffer_clear(&execd->gathered);
    uv_close((uv_handle_t *)&execd->pulse, NULL);
    uv_close((uv_handle_t *)&execd->gathering, NULL);
    uv_close((uv_handle_t *)&execd->reconnect, NULL);
}

static void send_gathered(uv_timer_t *timer)
{
    struct execd *execd = CONTAINER_OF(timer, struct execd, gathering);
    if (execd->joined)
        link_send_frames(execd->master, &execd->gathered);
    buffer_clear(&execd->gathered);
}

void uplink_send_soon(struct execd *execd, enum message_type type, const void *body)
{
    if (execd->gathered.size == 0)
        uv_timer_start(&execd->gathering, send_gathered, GATHER_MS, 0);
    message_encode(&execd->gathered, type, body);
}

void uplink_send(struct execd *execd, enum message_type type, const void *body)
{
    if (execd->joined)
        link_send(execd->master, type, body);
}
