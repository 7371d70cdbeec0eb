#include "web/desk.h"

#include <microhttpd.h>
#include <pthread.h>
#include <sys/param.h>
#include <time.h>

#include "base/clock.h"

#define MAX_MEMO_SIZE (2 * MIB)
#define NS_PER_MS INT64_C(1000000)

enum {
    COST_FACTOR = 10,  /* an errand of 1 ms is paid off in 10 */
    CREDIT_MS = 20000, /* the debt at which the desk rests */
    PATIENCE_MS = 15000,
    STALE_MS = 300000, /* an older answer is never given */
    MAX_WAITERS = 32,
    MAX_MEMOS = 64
};

struct memo {
    char *key; /* NULL if the place is unused */
    int64_t time;
    struct web_answer answer;
};

struct desk {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int64_t freshness;
    int64_t paid_off; /* the moment by which all errands so far are */
    int64_t errands;
    int waiters;
    bool is_busy;
    bool is_closed;
    struct memo memos[MAX_MEMOS];
};

struct desk *desk_create(int64_t freshness)
{
    struct desk *desk = xalloc(sizeof *desk);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&desk->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&desk->lock, NULL);
    desk->freshness = freshness;
    return desk;
}

static void copy_answer(struct web_answer *copy, const struct web_answer *original)
{
    *copy = (struct web_answer){ .status = original->status, .type = original->type };
    buffer_add(&copy->body, original->body.data, original->body.size);
}

static void forget(struct memo *memo)
{
    free(memo->key);
    buffer_clear(&memo->answer.body);
    *memo = (struct memo){ 0 };
}

/* The memo of that key, or else the oldest. */
static struct memo *place_for(struct desk *desk, const char *key)
{
    struct memo *oldest = desk->memos;
    for (struct memo *memo = desk->memos; memo < desk->memos + MAX_MEMOS; memo++) {
        if (text_equal(memo->key, key))
            return memo;
        if (memo->time < oldest->time)
            oldest = memo;
    }
    return oldest;
}

static bool recall(struct desk *desk, const char *key, int64_t since, struct web_answer *answer)
{
    const struct memo *memo = place_for(desk, key);
    if (!text_equal(memo->key, key) || memo->time < since)
        return false;
    copy_answer(answer, &memo->answer);
    return true;
}

static void remember(struct desk *desk, const char *key, int64_t time,
                     const struct web_answer *answer)
{
    struct memo *memo = place_for(desk, key);
    forget(memo);
    if (answer->body.size > MAX_MEMO_SIZE)
        return;
    memo->key = xstrdup(key);
    memo->time = time;
    copy_answer(&memo->answer, answer);
}

/* It gives up the lock meanwhile. */
static void run_errand(struct desk *desk, const char *key, desk_errand *errand, const void *context,
                       struct web_answer *answer)
{
    int64_t began = clock_monotonic();
    desk->is_busy = true;
    desk->errands++;
    pthread_mutex_unlock(&desk->lock);
    errand(context, answer);
    pthread_mutex_lock(&desk->lock);
    int64_t ended = clock_monotonic();
    desk->is_busy = false;
    desk->paid_off = MAX(desk->paid_off, began) + MAX(ended - began, 1) * COST_FACTOR;
    remember(desk, key, ended, answer);
    pthread_cond_broadcast(&desk->changed);
}

static void wait_until(struct desk *desk, int64_t moment)
{
    struct timespec until = { .tv_sec = moment / MS_PER_SECOND,
                              .tv_nsec = moment % MS_PER_SECOND * NS_PER_MS };
    desk->waiters++;
    pthread_cond_timedwait(&desk->changed, &desk->lock, &until);
    desk->waiters--;
}

static bool serve(struct desk *desk, const char *key, desk_errand *errand, const void *context,
                  struct web_answer *answer)
{
    int64_t deadline = clock_monotonic() + PATIENCE_MS;
    for (int64_t now = clock_monotonic(); now < deadline && !desk->is_closed;
         now = clock_monotonic()) {
        int64_t rested = desk->paid_off - CREDIT_MS;
        bool is_free = !desk->is_busy && now >= rested;
        if (recall(desk, key, now - (is_free ? desk->freshness : STALE_MS), answer))
            return true;
        if (is_free) {
            run_errand(desk, key, errand, context, answer);
            return true;
        }
        if (desk->waiters >= MAX_WAITERS)
            return false;
        wait_until(desk, desk->is_busy ? deadline : MIN(rested, deadline));
    }
    return false;
}

void desk_ask(struct desk *desk, const char *key, desk_errand *errand, const void *context,
              struct web_answer *answer)
{
    pthread_mutex_lock(&desk->lock);
    bool is_served = serve(desk, key, errand, context, answer);
    pthread_mutex_unlock(&desk->lock);
    if (!is_served)
        answer_refusal(answer, MHD_HTTP_TOO_MANY_REQUESTS,
                       "the master has been asked a lot just now, and is being spared; try again");
}

int64_t desk_errands(struct desk *desk)
{
    pthread_mutex_lock(&desk->lock);
    int64_t errands = desk->errands;
    pthread_mutex_unlock(&desk->lock);
    return errands;
}

void desk_close(struct desk *desk)
{
    pthread_mutex_lock(&desk->lock);
    desk->is_closed = true;
    pthread_cond_broadcast(&desk->changed);
    pthread_mutex_unlock(&desk->lock);
}

void desk_destroy(struct desk *desk)
{
    for (size_t i = 0; i < MAX_MEMOS; i++)
        forget(&desk->memos[i]);
    pthread_cond_destroy(&desk->changed);
    pthread_mutex_destroy(&desk->lock);
    free(desk);
}
