#include "master/leadership.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "master/election.h"
#include "master/masters.h"
#include "master/requests.h"
#include "net/porter.h"

enum {
    /* A store that has failed is not read again at once. */
    RETRY_MS = 1000
};

/* Each reason is logged once for as long as it lasts. It takes over the text. */
static void stand_by(struct master *master, enum tls_refusal refusal, char *reason)
{
    bool was_leading = master->epoch;
    master->epoch = 0;
    master->is_store_away = refusal == TLS_STORE_AWAY;
    if (!text_equal(master->fault, reason))
        log_line(refusal == TLS_STORE_AWAY || was_leading ? DROVER_LOG_WARNING : DROVER_LOG_INFO,
                 "this master %s", reason);
    free(master->fault);
    master->fault = reason;
    porter_refuse(master->porter, refusal);
    if (was_leading)
        sessions_close_all(master);
}

void leadership_lose_store(struct master *master, const struct drover_error *cause)
{
    master->next_office = clock_monotonic() + RETRY_MS;
    /* A commit that got no answer may yet arrive, after the store is read. A new epoch bars it. */
    master->resigned = master->store.epoch;
    election_spend(master->election, master->store.epoch);
    stand_by(master, TLS_STORE_AWAY, xformat("does not lead: %s", cause->message));
    /* It is ahead of the store, so nothing more of it may be written. */
    master_drop_state(master);
}

static int enter_office(struct master *master, int64_t epoch, struct drover_error *err)
{
    master->store.epoch = epoch;
    if (master_load_state(master, err) < 0 || masters_check_own_key(master, err) < 0)
        return -1;
    master->epoch = epoch;
    master_begin_epoch(master);
    masters_note_own_addresses(master);
    log_info("this master leads, in epoch %" PRId64, master->state->counters.epoch);
    text_replace(&master->fault, NULL);
    porter_refuse(master->porter, TLS_WELCOME);
    return 0;
}

/* One that cannot do the work makes way for one that can. */
static void take_office(struct master *master, int64_t epoch)
{
    struct drover_error err;
    election_excuse(master->election, true);
    int status = enter_office(master, epoch, &err);
    election_excuse(master->election, false);
    if (status == 0)
        return;
    leadership_lose_store(master, &err);
    election_resign(master->election, NULL);
}

static bool holds(const struct master *master, const struct election_standing *standing)
{
    return standing->epoch && standing->epoch != master->resigned &&
           clock_monotonic() < standing->valid_until;
}

static void explain_standing(struct master *master, const struct election_standing *standing)
{
    const char *holder = standing->seen.holder;
    if (standing->fault.code)
        stand_by(master, TLS_STORE_AWAY, xformat("does not lead: %s", standing->fault.message));
    else if (*holder && strcasecmp(holder, master->daemon.host) != 0)
        stand_by(master, TLS_STANDING_BY, xformat("stands by, while %s leads", holder));
    else if (master->epoch)
        stand_by(master, TLS_STANDING_BY, xstrdup("stands by, since its lease has run out"));
}

void leadership_check(struct master *master)
{
    if (!master->election)
        return;
    struct election_standing standing = election_look(master->election);
    if (master->epoch && (!holds(master, &standing) || standing.epoch != master->epoch))
        explain_standing(master, &standing);
    /* Whatever the last term had left to commit has been tried once the journal is idle. */
    if (master->state && !master->epoch && journal_is_idle(master->journal))
        master_drop_state(master);
}

static void on_news(uv_async_t *news)
{
    struct master *master = CONTAINER_OF(news, struct master, news);
    master->has_news = true;
    if (master->stopping)
        return;
    leadership_check(master);
    struct election_standing standing = election_look(master->election);
    if (!holds(master, &standing))
        explain_standing(master, &standing);
    else if (!master->state && clock_monotonic() >= master->next_office)
        take_office(master, standing.epoch);
}

void leadership_start(struct master *master)
{
    uv_async_init(&master->daemon.loop, &master->news, on_news);
    uv_unref((uv_handle_t *)&master->news);
    stand_by(master, TLS_STANDING_BY, xstrdup("is waiting for the lease"));
    master->election = election_start(&master->store, master->daemon.host, &master->news);
    /* So that "drover start" returns once it leads, or knows why not. */
    while (!master->has_news)
        uv_run(&master->daemon.loop, UV_RUN_ONCE);
}

void leadership_end(struct master *master)
{
    if (!master->election)
        return;
    election_stop(master->election);
    uv_close((uv_handle_t *)&master->news, NULL);
    uv_run(&master->daemon.loop, UV_RUN_DEFAULT);
}

/* A request that comes again, at the next leader, finds another epoch and does nothing. */
static int hand_over(struct session *session, void *request, struct drover_error *err)
{
    const struct handover *handover = request;
    struct master *master = session->master;
    if (!session->is_manager)
        return DENIED(err, "%s must be a manager to hand the lead over", session->user.name);
    if (handover->epoch != master->state->counters.epoch)
        return REQUEST_DONE;
    if (masters_check_heir(master, handover->heir, err) < 0)
        return -1;
    log_info("%s has this master hand over to %s", session->user.name,
             text_or(handover->heir, "another"));
    master->resigned = master->epoch;
    election_resign(master->election, handover->heir);
    return REQUEST_DONE;
}

const struct request_handler hand_over_handler = { .serve = hand_over, .changes = true };
