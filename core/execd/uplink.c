#include "execd/uplink.h"

#include <sys/param.h>

#include "base/log.h"
#include "base/paths.h"
#include "execd/runs.h"
#include "execd/sensors.h"
#include "execd/spawner.h"
#include "wire/socket.h"

enum {
    GATHER_MS = 15,
    FIRST_RETRY_MS = 10,
    LONGEST_RETRY_MS = 250
};

static void connect_to_master(uv_timer_t *timer);

static void retry_later(struct execd *execd)
{
    execd->reconnect_delay =
        MIN(MAX(2 * execd->reconnect_delay, (uint64_t)FIRST_RETRY_MS), (uint64_t)LONGEST_RETRY_MS);
    uv_timer_start(&execd->reconnect, connect_to_master, execd->reconnect_delay, 0);
}

static void on_lost(void *owner)
{
    struct execd *execd = owner;
    if (execd->joined)
        log_warning("lost the master; jobs go on, and their results are kept for it");
    link_close(execd->master);
    execd->master = NULL;
    execd->joined = false;
    execd->reported = false;
    buffer_clear(&execd->gathered);
    retry_later(execd);
}

static void on_refusal(struct execd *execd, const struct message *message)
{
    struct drover_error err;
    message_to_error(message, &err);
    if (!text_equal(execd->last_refusal, err.message))
        log_warning("the master refuses this host: %s", err.message);
    text_replace(&execd->last_refusal, err.message);
    on_lost(execd);
}

static void on_welcome(struct execd *execd, const struct welcome *welcome)
{
    record_clear(&welcome_schema, &execd->settings);
    record_copy(&welcome_schema, &execd->settings, welcome);
    if (!execd->joined) {
        log_info("joined the master");
        execd->joined = true;
        execd->reconnect_delay = 0;
        text_replace(&execd->last_refusal, NULL);
        runs_resend_results(execd);
        spawner_tidy(execd);
    }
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
    case MESSAGE_FAILED:
        on_refusal(execd, message);
        break;
    default:
        break;
    }
}

static void connect_to_master(uv_timer_t *timer)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    struct execd *execd = CONTAINER_OF(timer, struct execd, reconnect);
    char *path = path_join(execd->daemon.root, PATH_MASTER_SOCKET);
    int fd = socket_connect(path);
    free(path);
    if (fd < 0) {
        retry_later(execd);
        return;
    }
    execd->master = link_open(&execd->daemon.loop, fd, &handlers, execd);
    struct hello hello = { .host = execd->daemon.host, .boot_id = execd->boot_id };
    runs_list(execd, &hello.runs);
    link_send(execd->master, MESSAGE_HELLO, &hello);
    ARRAY_CLEAR(&hello.runs);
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
    text_replace(&execd->last_refusal, NULL);
    buffer_clear(&execd->gathered);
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
