#include "net/porter.h"

#include <sys/queue.h>

#include "base/clock.h"
#include "base/log.h"
#include "net/tcp.h"
#include "wire/link.h"

enum {
    MAX_STRANGERS = 1024,
    QUIET_MS = 10000, /* between two lines about refusals */
};

/* A peer whose handshake is not over. */
struct stranger {
    struct porter *porter;
    struct handshake *handshake;
    struct address address;
    TAILQ_ENTRY(stranger) by_age;
};

struct porter {
    uv_loop_t *loop;
    struct listener *listener;
    struct pacer *pacer;
    TAILQ_HEAD(, stranger) strangers;
    size_t stranger_count;
    int64_t quiet_until;
    enum tls_refusal refusal;
    tls_find_key *find_key;
    tls_done *admitted;
    porter_count_absent *count_absent; /* or NULL */
    void *owner;
};

static void forget(struct stranger *stranger)
{
    TAILQ_REMOVE(&stranger->porter->strangers, stranger, by_age);
    stranger->porter->stranger_count--;
    tls_cancel(stranger->handshake);
    free(stranger);
}

static void log_refusal(const struct stranger *stranger, const struct tls_outcome *outcome)
{
    struct porter *porter = stranger->porter;
    if (porter->refusal || clock_monotonic() < porter->quiet_until)
        return;
    porter->quiet_until = clock_monotonic() + QUIET_MS;
    if (outcome->identity)
        log_warning("refused a connection from %s, which has no valid key as \"%.80s\"",
                    stranger->address.host, outcome->identity);
    else
        log_warning("refused a connection from %s: %s", stranger->address.host,
                    outcome->error.message);
}

static void on_done(void *owner, struct tls_outcome *outcome)
{
    struct stranger *stranger = owner;
    stranger->handshake = NULL;
    if (outcome->channel.fd >= 0)
        stranger->porter->admitted(stranger->porter->owner, outcome);
    else
        log_refusal(stranger, outcome);
    forget(stranger);
}

static struct bytes ask_for_key(void *owner, const char *identity)
{
    const struct porter *porter = ((struct stranger *)owner)->porter;
    return porter->find_key(porter->owner, identity);
}

/* The oldest makes room, so that idle connections cannot lock a real host out. */
static void on_accepted(void *owner, int fd)
{
    struct porter *porter = owner;
    struct stranger *oldest = TAILQ_FIRST(&porter->strangers);
    struct stranger *stranger = xalloc(sizeof *stranger);
    stranger->porter = porter;
    stranger->address = tcp_peer_address(fd);
    stranger->handshake = tls_answer(porter->loop, fd, ask_for_key, on_done, stranger);
    tls_pace(stranger->handshake, porter->pacer);
    tls_refuse(stranger->handshake, porter->refusal);
    TAILQ_INSERT_TAIL(&porter->strangers, stranger, by_age);
    size_t absent = porter->count_absent ? porter->count_absent(porter->owner) : 0;
    if (++porter->stranger_count > MAX_STRANGERS + absent && oldest)
        forget(oldest);
}

struct porter *porter_open(uv_loop_t *loop, int fd, tls_find_key *find_key, tls_done *admitted,
                           void *owner)
{
    struct porter *porter = xalloc(sizeof *porter);
    *porter =
        (struct porter){ .loop = loop, .find_key = find_key, .admitted = admitted, .owner = owner };
    TAILQ_INIT(&porter->strangers);
    porter->pacer = pacer_create(loop);
    porter->listener = listener_adopt(loop, fd, on_accepted, porter);
    return porter;
}

void porter_expect(struct porter *porter, porter_count_absent *count_absent)
{
    porter->count_absent = count_absent;
}

/* A caller that is half-way in must not take a missing key for a revoked one. */
void porter_refuse(struct porter *porter, enum tls_refusal refusal)
{
    if (!porter || porter->refusal == refusal)
        return;
    porter->refusal = refusal;
    for (struct stranger *each = TAILQ_FIRST(&porter->strangers), *next; each; each = next) {
        next = TAILQ_NEXT(each, by_age);
        forget(each);
    }
}

void porter_close(struct porter *porter)
{
    if (!porter)
        return;
    listener_close(porter->listener);
    for (struct stranger *each = TAILQ_FIRST(&porter->strangers), *next; each; each = next) {
        next = TAILQ_NEXT(each, by_age);
        forget(each);
    }
    pacer_destroy(porter->pacer);
    free(porter);
}
