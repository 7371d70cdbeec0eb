/* One host's link to the master, kept as execd/uplink.c and execd/pulse.c keep theirs. */
#include "base/clock.h"
#include "base/random.h"
#include "stand_in.h"

#define DOOR_ADDRESS "127.0.0.1:1" /* nothing here listens for visitors */

enum {
    FIRST_PULSE_MS = 1000,
    FIRST_PATIENCE_MS = 30000
};

void stand_in_add(struct farm *farm, const char *name)
{
    struct stand_in *host = xalloc(sizeof *host);
    *host = (struct stand_in){ .farm = farm, .name = xstrdup(name) };
    uv_timer_init(farm->loop, &host->reconnect);
    uv_timer_init(farm->loop, &host->pulse);
    uv_timer_init(farm->loop, &host->sampling);
    *ARRAY_PUSH(&farm->hosts) = host;
}

void stand_in_send(struct stand_in *host, enum message_type type, const void *body)
{
    if (host->is_welcome)
        link_send(host->master, type, body);
}

static void call_again(uv_timer_t *timer)
{
    stand_in_connect(CONTAINER_OF(timer, struct stand_in, reconnect));
}

static void drop(struct stand_in *host, int refusal)
{
    link_close(host->master);
    host->master = NULL;
    host->farm->tally.connected -= host->is_welcome;
    host->is_welcome = false;
    uv_timer_stop(&host->pulse);
    uv_timer_stop(&host->sampling);
    uv_timer_start(&host->reconnect, call_again, backoff_next(&host->backoff, true, refusal), 0);
}

static void beat(uv_timer_t *timer)
{
    struct stand_in *host = CONTAINER_OF(timer, struct stand_in, pulse);
    int64_t now = clock_since_boot();
    if (host->unanswered_since && now - host->unanswered_since > host->patience) {
        drop(host, 0);
        return;
    }
    if (!host->unanswered_since)
        host->unanswered_since = now;
    host->farm->tally.pulses += host->is_welcome;
    stand_in_send(host, MESSAGE_PULSE, &(struct pulse){ .sent = now });
}

static void take_pulse(struct stand_in *host, const struct pulse *answer)
{
    uint64_t interval = (uint64_t)answer->interval;
    host->unanswered_since = 0;
    host->patience = answer->patience;
    if (interval != uv_timer_get_repeat(&host->pulse))
        uv_timer_start(&host->pulse, beat, interval, interval);
}

static void sample(uv_timer_t *timer)
{
    load_send(CONTAINER_OF(timer, struct stand_in, sampling));
}

static void announce_door(struct stand_in *host)
{
    struct door door = { .address = DOOR_ADDRESS, .key = random_bytes(KEY_SIZE) };
    stand_in_send(host, MESSAGE_DOOR, &door);
    bytes_clear(&door.key);
}

static void take_welcome(struct stand_in *host, const struct welcome *welcome)
{
    uint64_t period = (uint64_t)(welcome->load_report_seconds * MS_PER_SECOND);
    host->farm->tally.welcomes++;
    host->epoch = welcome->epoch;
    host->has_reported = false;
    host->may_send_updates = welcome->takes_load_updates;
    uv_timer_start(&host->pulse, beat, 0, uv_timer_get_repeat(&host->pulse));
    if (host->is_welcome && period == uv_timer_get_repeat(&host->sampling))
        load_send(host);
    else
        uv_timer_start(&host->sampling, sample, 0, period);
    if (host->is_welcome)
        return;
    host->is_welcome = true;
    host->farm->tally.connected++;
    host->unanswered_since = 0;
    host->backoff = (struct backoff){ 0 };
    announce_door(host);
    tasks_resend_results(host);
}

static void take_refusal(struct stand_in *host, const struct message *message)
{
    struct drover_error err;
    message_to_error(message, &err);
    drop(host, err.code);
}

static void on_message(void *owner, struct message *message)
{
    struct stand_in *host = owner;
    if (message->type == MESSAGE_WELCOME)
        take_welcome(host, message->body);
    else if (message->type == MESSAGE_START)
        tasks_start(host, message->body);
    else if (message->type == MESSAGE_ORDER)
        tasks_order(host, message->body);
    else if (message->type == MESSAGE_FORGET)
        tasks_forget(host, ((struct run_reference *)message->body)->run);
    else if (message->type == MESSAGE_PULSE)
        take_pulse(host, message->body);
    else if (message->type == MESSAGE_VOID_PASSES)
        announce_door(host);
    else if (message->type == MESSAGE_FAILED)
        take_refusal(host, message);
}

static void on_lost(void *owner)
{
    drop(owner, 0);
}

static void on_call_done(void *owner, struct tls_outcome *outcome)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    struct stand_in *host = owner;
    if (outcome->channel.fd < 0) {
        drop(host, outcome->error.code);
        return;
    }
    host->master = link_adopt(host->farm->loop, outcome->channel, &handlers, host);
    host->unanswered_since = clock_since_boot();
    host->patience = FIRST_PATIENCE_MS;
    uv_timer_start(&host->pulse, beat, FIRST_PULSE_MS, FIRST_PULSE_MS);
    struct hello hello = { .host = host->name, .boot_id = host->name, .epoch = host->epoch };
    tasks_list(host, &hello.runs);
    link_send(host->master, MESSAGE_HELLO, &hello);
    ARRAY_CLEAR(&hello.runs);
}

void stand_in_connect(struct stand_in *host)
{
    struct farm *farm = host->farm;
    char *identity = xformat(IDENTITY_OF_HOST "%s", host->name);
    farm->tally.calls++;
    race_start(farm->loop, &farm->masters, identity, &host->key, on_call_done, host);
    free(identity);
}
