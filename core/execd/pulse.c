#include "execd/pulse.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "execd/proxy.h"
#include "execd/uplink.h"
#include "wire/contact.h"

enum {
    FIRST_INTERVAL_MS = 1000,
    FIRST_PATIENCE_MS = 30000,
    SHORTEST_INTERVAL_MS = 100
};

static void beat(uv_timer_t *timer)
{
    struct execd *execd = CONTAINER_OF(timer, struct execd, pulse);
    int64_t now = clock_since_boot();
    if (execd->unanswered_since && now - execd->unanswered_since > execd->patience) {
        proxy_hang_up(execd);
        uplink_drop(execd);
        return;
    }
    if (!execd->unanswered_since)
        execd->unanswered_since = now;
    uplink_send(execd, MESSAGE_PULSE, &(struct pulse){ .sent = now });
}

static void note_contact(struct execd *execd, int64_t sent)
{
    struct drover_error err;
    execd->unanswered_since = 0;
    if (contact_note(execd->daemon.root, sent, &err) < 0)
        log_error("%s; rerunnable jobs will lose their leases", err.message);
}

void pulse_begin(struct execd *execd)
{
    execd->unanswered_since = clock_since_boot();
    execd->patience = FIRST_PATIENCE_MS;
    uv_timer_start(&execd->pulse, beat, FIRST_INTERVAL_MS, FIRST_INTERVAL_MS);
}

/* The first one answers HELLO. Any may bring a shorter lease, and so a pulse is due at once. */
void pulse_welcome(struct execd *execd)
{
    if (!execd->joined)
        note_contact(execd, execd->unanswered_since);
    uv_timer_start(&execd->pulse, beat, 0, uv_timer_get_repeat(&execd->pulse));
}

void pulse_take_answer(struct execd *execd, const struct pulse *answer)
{
    note_contact(execd, answer->sent);
    execd->patience = answer->patience;
    uint64_t interval = (uint64_t)MAX(answer->interval, (int64_t)SHORTEST_INTERVAL_MS);
    if (interval != uv_timer_get_repeat(&execd->pulse))
        uv_timer_start(&execd->pulse, beat, interval, interval);
}
