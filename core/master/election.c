#include "master/election.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"

#define NANOSECONDS_PER_MS UINT64_C(1000000)

enum {
    ROUND_MS = 500,
    /* A leader stops this much before the others may start, for clocks that run at other rates. */
    MARGIN_MS = 500,
    /* The loop looks after each round. One that does not has hung. */
    STALL_MS = 3000,
};

struct election {
    struct store store; /* these are the thread's own */
    char *host;
    int64_t unchanged_since;
    int64_t abstains_until;
    uv_async_t *news;
    uv_thread_t thread;

    uv_mutex_t lock; /* for what follows */
    uv_cond_t changed;
    struct election_standing standing;
    int64_t last_look;
    bool is_excused;
    int64_t spent_epoch; /* not to be renewed */
    char *heir;          /* set while a resignation is pending; empty for anyone */
    bool is_stopping;
};

static const struct drover_store_ops *ops_of(const struct store *store)
{
    return &store->plugin->ops.store;
}

static int read_lease(struct store *store, struct drover_store_lease *lease,
                      struct drover_error *err)
{
    *lease = (struct drover_store_lease){ .size = sizeof *lease };
    if (ops_of(store)->read_lease(store->handle, lease, err) < 0)
        return -1;
    if (text_equal(lease->holder, HOLDER_MOVED))
        return FAIL(err, "the cluster has moved from its database to another store");
    return 0;
}

/* Returns 1 if `*lease` was still as given, and has now been changed there and here. */
static int change_lease(struct store *store, struct drover_store_lease *lease, int64_t epoch,
                        const char *holder, struct drover_error *err)
{
    struct drover_store_lease wanted = { .size = sizeof wanted,
                                         .epoch = epoch,
                                         .beat = lease->beat + 1 };
    snprintf(wanted.holder, sizeof wanted.holder, "%s", holder);
    bool is_swapped = false;
    if (ops_of(store)->swap_lease(store->handle, lease, &wanted, &is_swapped, err) < 0)
        return -1;
    if (is_swapped)
        *lease = wanted;
    return is_swapped;
}

static bool is_same(const struct drover_store_lease *a, const struct drover_store_lease *b)
{
    return a->epoch == b->epoch && a->beat == b->beat;
}

/* One that names this host is of a master that has died here, or has been handed to it. */
static bool is_free_for(const struct drover_store_lease *lease, const char *host)
{
    return !*lease->holder || strcasecmp(lease->holder, host) == 0;
}

static int compete(struct election *election, struct election_standing *standing, bool may_lead)
{
    struct drover_store_lease before = standing->seen;
    if (read_lease(&election->store, &standing->seen, &standing->fault) < 0)
        return -1;
    int64_t now = clock_monotonic();
    if (!election->unchanged_since || !is_same(&before, &standing->seen))
        election->unchanged_since = now;
    bool is_free =
        is_free_for(&standing->seen, election->host) || now - election->unchanged_since >= LEASE_MS;
    if (!is_free || !may_lead || now < election->abstains_until)
        return 0;
    return change_lease(&election->store, &standing->seen, standing->seen.epoch + 1, election->host,
                        &standing->fault);
}

/* Returns 1 if the lease is this master's afterwards. `heir` is NULL unless it is to resign. */
static int negotiate(struct election *election, struct election_standing *standing, bool may_lead,
                     const char *heir)
{
    struct store *store = &election->store;
    if (!store->handle && store_open(store, false, &standing->fault) < 0)
        return -1;
    if (standing->epoch && heir)
        return change_lease(store, &standing->seen, standing->epoch, heir, &standing->fault) < 0
                   ? -1
                   : 0;
    if (standing->epoch && may_lead)
        return change_lease(store, &standing->seen, standing->epoch, election->host,
                            &standing->fault);
    return compete(election, standing, may_lead && !heir);
}

static void play_round(struct election *election, struct election_standing *standing, bool may_lead,
                       const char *heir)
{
    int64_t began = clock_monotonic();
    if (heir)
        election->abstains_until = began + LEASE_MS;
    int status = negotiate(election, standing, may_lead, heir);
    standing->epoch = status > 0 ? standing->seen.epoch : 0;
    standing->valid_until = began + LEASE_MS - MARGIN_MS;
    standing->fault.code = status < 0 ? DROVER_ERROR_STORE : 0;
    if (status < 0) {
        /* The last leader has been unable to renew too, and gets its chance first. */
        election->unchanged_since = 0;
        store_close(&election->store);
    }
}

static void run(void *argument)
{
    struct election *election = argument;
    struct election_standing standing = { 0 };
    uv_mutex_lock(&election->lock);
    while (!election->is_stopping) {
        bool may_lead = election->is_excused || clock_monotonic() - election->last_look < STALL_MS;
        char *heir = election->heir;
        election->heir = NULL;
        if (!heir && standing.epoch == election->spent_epoch)
            standing.epoch = 0;
        uv_mutex_unlock(&election->lock);
        play_round(election, &standing, may_lead, heir);
        free(heir);
        uv_mutex_lock(&election->lock);
        election->standing = standing;
        uv_async_send(election->news);
        if (!election->heir && !election->is_stopping)
            uv_cond_timedwait(&election->changed, &election->lock, ROUND_MS * NANOSECONDS_PER_MS);
    }
    uv_mutex_unlock(&election->lock);
    if (standing.epoch)
        play_round(election, &standing, false, "");
    store_close(&election->store);
}

struct election *election_start(const struct store *store, const char *host, uv_async_t *news)
{
    struct election *election = xalloc(sizeof *election);
    *election =
        (struct election){ .store = { .plugin = store->plugin, .location = store->location },
                           .host = xstrdup(host),
                           .news = news,
                           .last_look = clock_monotonic() };
    uv_mutex_init(&election->lock);
    uv_cond_init(&election->changed);
    if (uv_thread_create(&election->thread, run, election) < 0)
        abort(); /* out of memory */
    return election;
}

void election_stop(struct election *election)
{
    if (!election)
        return;
    uv_mutex_lock(&election->lock);
    election->is_stopping = true;
    uv_cond_signal(&election->changed);
    uv_mutex_unlock(&election->lock);
    uv_thread_join(&election->thread);
    uv_cond_destroy(&election->changed);
    uv_mutex_destroy(&election->lock);
    free(election->heir);
    free(election->host);
    free(election);
}

struct election_standing election_look(struct election *election)
{
    uv_mutex_lock(&election->lock);
    election->last_look = clock_monotonic();
    struct election_standing standing = election->standing;
    uv_mutex_unlock(&election->lock);
    return standing;
}

void election_excuse(struct election *election, bool is_excused)
{
    uv_mutex_lock(&election->lock);
    election->is_excused = is_excused;
    election->last_look = clock_monotonic();
    uv_mutex_unlock(&election->lock);
}

void election_resign(struct election *election, const char *heir)
{
    uv_mutex_lock(&election->lock);
    text_replace(&election->heir, text_or(heir, ""));
    uv_cond_signal(&election->changed);
    uv_mutex_unlock(&election->lock);
}

void election_spend(struct election *election, int64_t epoch)
{
    uv_mutex_lock(&election->lock);
    election->spent_epoch = epoch;
    uv_mutex_unlock(&election->lock);
}

int election_seize(struct store *store, const char *host, struct drover_error *err)
{
    struct drover_store_lease lease;
    if (!store_is_shared(store))
        return 0;
    if (read_lease(store, &lease, err) < 0)
        return -1;
    if (!is_free_for(&lease, host))
        clock_sleep(LEASE_MS);
    /* Nothing renews it, so it is marked at once in a way that never runs out. */
    int status = change_lease(store, &lease, lease.epoch + 1, HOLDER_MOVED, err);
    if (status == 0)
        return FAIL(err, "the master on %s is leading; stop every master first", lease.holder);
    return status < 0 ? -1 : 0;
}

int election_release(struct store *store, struct drover_error *err)
{
    struct drover_store_lease lease = { .size = sizeof lease };
    if (!store_is_shared(store))
        return 0;
    if (ops_of(store)->read_lease(store->handle, &lease, err) < 0)
        return -1;
    return change_lease(store, &lease, lease.epoch + 1, "", err) < 0 ? -1 : 0;
}
