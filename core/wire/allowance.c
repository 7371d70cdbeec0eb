#include "wire/allowance.h"

#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/map.h"
#include "wire/socket.h"

#define MAX_BYTES (256 * MIB)
/* A connection that holds no more is never dropped, so a user's waiters outlast their flood. */
#define MODEST_BYTES (16 * KIB)

enum {
    MAX_CONNECTIONS = 16384,
    RESERVED_PART = 4, /* a quarter of the descriptors is for hosts, jobs and files */
    ROUND_MS = 10,
    QUIET_MS = 10000, /* between two lines about refusals */
};

struct stint {
    int64_t round;
    int64_t spent_ms;
};

struct allowance {
    char *user;
    size_t connections;
    size_t bouts;
    size_t descriptors;
    size_t bytes;
    struct stint stints[LABOUR_COUNT];
};

static struct {
    struct map users;
    size_t descriptors;
    size_t ceiling;
    int64_t quiet_until;
} books = { .ceiling = SIZE_MAX };

void allowances_confine(size_t descriptors)
{
    books.ceiling = descriptors;
}

/* The limit is read each time, so that prlimit takes effect on a running daemon. */
static size_t free_descriptors(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    size_t shared = MIN(limit.rlim_cur - limit.rlim_cur / RESERVED_PART, books.ceiling);
    return shared - MIN(shared, books.descriptors);
}

static int refuse(const struct drover_error *err)
{
    if (clock_monotonic() >= books.quiet_until) {
        books.quiet_until = clock_monotonic() + QUIET_MS;
        log_warning("turned a connection away: %s", err->message);
    }
    return -1;
}

static struct allowance *add_allowance(const char *user)
{
    struct allowance *allowance = xalloc(sizeof *allowance);
    allowance->user = xstrdup(user);
    map_put_text(&books.users, allowance->user, allowance);
    return allowance;
}

static void drop_if_unused(struct allowance *allowance)
{
    if (allowance->connections > 0 || allowance->bouts > 0)
        return;
    map_remove(&books.users, allowance->user, strlen(allowance->user));
    free(allowance->user);
    free(allowance);
}

int ration_open(struct ration *ration, const char *user, size_t descriptors,
                struct drover_error *err)
{
    ration_close(ration);
    struct allowance *allowance = map_get_text(&books.users, user);
    size_t connections = allowance ? allowance->connections : 0;
    size_t held = allowance ? allowance->descriptors : 0;
    if (connections == MAX_CONNECTIONS || held >= free_descriptors()) {
        error_set(err, DROVER_ERROR_UNREACHABLE,
                  "user %s has %zu connections open, which is the limit for one user now; end "
                  "some of those commands",
                  user, connections);
        return refuse(err);
    }
    if (!allowance)
        allowance = add_allowance(user);
    allowance->connections++;
    allowance->descriptors += descriptors;
    books.descriptors += descriptors;
    *ration = (struct ration){ .allowance = allowance, .descriptors = descriptors };
    return 0;
}

int ration_open_for_peer(struct ration *ration, int fd, size_t descriptors,
                         struct drover_error *err)
{
    struct ucred peer;
    if (socket_peer(fd, &peer) < 0)
        return FAIL(err, "cannot tell who is calling: %m");
    if (peer.uid == 0 || peer.uid == geteuid())
        return 0;
    return ration_open(ration, label_format("id %u", peer.uid).text, descriptors, err);
}

void ration_close(struct ration *ration)
{
    struct allowance *allowance = ration->allowance;
    if (!allowance)
        return;
    allowance->bytes -= ration->bytes;
    allowance->descriptors -= ration->descriptors;
    books.descriptors -= ration->descriptors;
    *ration = (struct ration){ 0 };
    allowance->connections--;
    drop_if_unused(allowance);
}

void ration_hold(struct ration *ration, size_t bytes)
{
    if (!ration->allowance)
        return;
    ration->allowance->bytes -= ration->bytes;
    ration->allowance->bytes += bytes;
    ration->bytes = bytes;
}

int ration_check_memory(const struct ration *ration, struct drover_error *err)
{
    if (ration->bytes <= MODEST_BYTES || ration->allowance->bytes <= MAX_BYTES)
        return 0;
    error_set(err, DROVER_ERROR_UNREACHABLE,
              "the requests and unread replies of user %s are over the limit of %s; run fewer "
              "commands at once",
              ration->allowance->user, format_memory(MAX_BYTES, 0).text);
    return refuse(err);
}

bool ration_has_time(const struct ration *ration, enum labour labour, int64_t round)
{
    if (!ration->allowance)
        return true;
    struct stint *stint = &ration->allowance->stints[labour];
    if (stint->round != round)
        *stint = (struct stint){ .round = round };
    return stint->spent_ms < ROUND_MS;
}

struct bout bout_begin(const struct ration *ration, enum labour labour)
{
    if (!ration->allowance)
        return (struct bout){ 0 };
    ration->allowance->bouts++;
    return (struct bout){ ration->allowance, labour, clock_monotonic() };
}

/* Most work takes less than a tick of the clock, but the ticks that fall within it add up right. */
void bout_end(const struct bout *bout)
{
    struct allowance *allowance = bout->allowance;
    if (!allowance)
        return;
    allowance->stints[bout->labour].spent_ms += clock_monotonic() - bout->start;
    allowance->bouts--;
    drop_if_unused(allowance);
}

size_t channel_weight(const struct channel *channel)
{
    return channel->in.capacity + channel->out.capacity;
}

void channel_turn_away(struct channel *channel, const struct drover_error *err)
{
    message_encode_error(&channel->out, err);
    channel_flush(channel);
    channel_close(channel);
}
