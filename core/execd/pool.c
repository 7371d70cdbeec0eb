#include "execd/pool.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/files.h"
#include "execd/spawner.h"

enum {
    IDLE_MS = 500,
    PERIOD_MS = 20,
    QUICK_PER_PROCESSOR = 4,
    BACKED_UP_ROUNDS = 4,
    /* A spawner that was killed costs a few forks, and is no reason to fail a run. */
    FAILURES_TOLERATED = 16,
    NOBODY_YET = -1,
    LOADAVG_SIZE = 256,
};

struct member {
    struct pool *pool;
    struct link *link;
    int64_t uid; /* of its last run, whose temporary directory it may have kept */
    bool is_new;
    bool is_idle; /* it has said so */
    uint64_t idle_since;
};

struct pool {
    struct execd *execd;
    ARRAY_OF(struct member *) members; /* the most recently used last */
    STAILQ_HEAD(, pool_claim) claims;
    size_t claim_count;
    size_t forking;
    int failures; /* forks in a row that came to nothing */

    uv_timer_t tick; /* each period, until the pool has come to rest */
    size_t processors;
    size_t enough;     /* shepherds to keep the processors busy with short jobs */
    size_t forks_left; /* in this period */
    ARRAY_OF(const struct link *) returned; /* in this period: different ones, and at most enough */
};

static int fork_member(struct pool *pool, struct drover_error *err);
static void serve_claims(struct pool *pool);

/* Gives back the link. */
static struct link *remove_member(struct pool *pool, struct member *member)
{
    struct link *link = member->link;
    pool->forking -= member->is_new;
    ARRAY_EACH(each, &pool->members) {
        if (*each == member) {
            ARRAY_REMOVE(&pool->members, each);
            break;
        }
    }
    free(member);
    return link;
}

static void serve_first(struct pool *pool, struct link *shepherd, const char *fault)
{
    struct pool_claim *claim = STAILQ_FIRST(&pool->claims);
    STAILQ_REMOVE_HEAD(&pool->claims, in_queue);
    pool->claim_count--;
    claim->served(claim, shepherd, fault);
}

/* One stays, or is forked now, so that the next job need not wait for that. Returns whether more
 * are idle. */
static bool retire_idle(struct pool *pool)
{
    size_t idle = 0;
    for (size_t i = pool->members.count; i-- > 0;) {
        struct member *member = pool->members.items[i];
        if (member->is_idle && idle > 0 && uv_now(pool->tick.loop) - member->idle_since >= IDLE_MS)
            link_close(remove_member(pool, member));
        else
            idle += member->is_idle;
    }
    struct drover_error ignored; /* a run will meet it again */
    if (!pool->members.count && !pool->claim_count && !pool->failures && pool->forks_left)
        fork_member(pool, &ignored);
    return idle > 1;
}

/* Whether more processes want to run at this moment than there are processors. */
static bool host_is_saturated(const struct pool *pool)
{
    struct buffer text = { 0 };
    struct drover_error ignored;
    read_file("/proc/loadavg", LOADAVG_SIZE, &text, &ignored);
    const char *runnable = text.size ? strchr(text.data, '/') : NULL; /* as in "3/120" */
    while (runnable && runnable > text.data && runnable[-1] != ' ')
        runnable--;
    bool is_saturated = runnable && strtoul(runnable, NULL, 10) > pool->processors;
    buffer_clear(&text);
    return is_saturated;
}

/* While short jobs already use up the processors, each further shepherd only slows the others. */
static size_t forks_worth_making(const struct pool *pool)
{
    size_t lacking = pool->enough - pool->returned.count;
    bool jobs_are_short = pool->returned.count >= pool->processors;
    return lacking && jobs_are_short && pool->claim_count && host_is_saturated(pool) ? 0 : lacking;
}

static void begin_period(uv_timer_t *timer)
{
    struct pool *pool = CONTAINER_OF(timer, struct pool, tick);
    pool->forks_left = forks_worth_making(pool);
    ARRAY_CLEAR(&pool->returned);
    serve_claims(pool);
    bool more_to_retire = retire_idle(pool);
    if (!more_to_retire && !pool->claim_count && pool->forks_left == pool->enough)
        uv_timer_stop(timer);
}

static void keep_ticking(struct pool *pool)
{
    if (!uv_is_active((uv_handle_t *)&pool->tick))
        uv_timer_start(&pool->tick, begin_period, PERIOD_MS, PERIOD_MS);
}

static void on_message(void *owner, struct message *message)
{
    struct member *member = owner;
    struct pool *pool = member->pool;
    if (message->type != MESSAGE_IDLE)
        return;
    pool->forking -= member->is_new;
    pool->failures = 0;
    member->is_new = false;
    member->is_idle = true;
    keep_ticking(pool);
    member->idle_since = uv_now(pool->tick.loop);
    serve_claims(pool);
}

static void on_lost(void *owner)
{
    struct member *member = owner;
    struct pool *pool = member->pool;
    pool->failures += member->is_new;
    link_close(remove_member(pool, member));
    if (pool->failures > FAILURES_TOLERATED && pool->claim_count)
        serve_first(pool, NULL, text_or(pool->execd->spawner_fault, "no shepherd could be forked"));
    serve_claims(pool);
}

static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };

static struct member *add_member(struct pool *pool, int64_t uid)
{
    struct member *member = xalloc(sizeof *member);
    member->pool = pool;
    member->uid = uid;
    *ARRAY_PUSH(&pool->members) = member;
    keep_ticking(pool);
    return member;
}

static int fork_member(struct pool *pool, struct drover_error *err)
{
    int socket = spawner_fork(pool->execd, err);
    if (socket < 0)
        return -1;
    struct member *member = add_member(pool, NOBODY_YET);
    member->link = link_open(pool->tick.loop, socket, &handlers, member);
    member->is_new = true;
    pool->forking++;
    pool->forks_left--;
    return 0;
}

/* An idle shepherd, best of all one that has worked for this user; or NULL. */
static struct member *find_idle(const struct pool *pool, int64_t uid)
{
    struct member *found = NULL;
    for (size_t i = pool->members.count; i-- > 0;) {
        struct member *member = pool->members.items[i];
        if (member->is_idle && member->uid == uid)
            return member;
        if (member->is_idle)
            found = member;
    }
    return found;
}

static void serve_claims(struct pool *pool)
{
    while (pool->claim_count) {
        struct member *idle = find_idle(pool, STAILQ_FIRST(&pool->claims)->uid);
        struct drover_error err;
        if (idle)
            serve_first(pool, remove_member(pool, idle), NULL);
        else if (pool->forks_left == 0 || pool->forking >= pool->claim_count)
            return;
        else if (fork_member(pool, &err) < 0)
            serve_first(pool, NULL, err.message);
    }
}

void pool_claim(struct execd *execd, struct pool_claim *claim)
{
    STAILQ_INSERT_TAIL(&execd->pool->claims, claim, in_queue);
    execd->pool->claim_count++;
    keep_ticking(execd->pool);
    serve_claims(execd->pool);
}

void pool_return(struct execd *execd, struct link *shepherd, int64_t uid)
{
    struct member *member = add_member(execd->pool, uid);
    member->link = shepherd;
    link_hand_over(shepherd, &handlers, member);
    ARRAY_EACH(link, &execd->pool->returned)
        if (*link == shepherd)
            return;
    if (execd->pool->returned.count < execd->pool->enough)
        *ARRAY_PUSH(&execd->pool->returned) = shepherd;
}

bool pool_is_backed_up(const struct execd *execd)
{
    return execd->pool->claim_count > BACKED_UP_ROUNDS * execd->pool->enough;
}

void pool_start(struct execd *execd)
{
    execd->pool = xalloc(sizeof *execd->pool);
    execd->pool->execd = execd;
    execd->pool->processors = (size_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    execd->pool->enough = QUICK_PER_PROCESSOR * execd->pool->processors;
    execd->pool->forks_left = execd->pool->enough;
    STAILQ_INIT(&execd->pool->claims);
    uv_timer_init(&execd->daemon.loop, &execd->pool->tick);
}

static void free_pool(uv_handle_t *timer)
{
    free(CONTAINER_OF(timer, struct pool, tick));
}

void pool_stop(struct execd *execd)
{
    ARRAY_EACH(member, &execd->pool->members) {
        link_close((*member)->link);
        free(*member);
    }
    ARRAY_CLEAR(&execd->pool->members);
    ARRAY_CLEAR(&execd->pool->returned);
    uv_close((uv_handle_t *)&execd->pool->tick, free_pool);
    execd->pool = NULL;
}
