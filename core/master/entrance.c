#include "master/entrance.h"

#include <string.h>

#include "base/paths.h"
#include "master/keys.h"
#include "master/peers.h"
#include "master/session.h"
#include "net/porter.h"
#include "net/tcp.h"

static struct bytes find_key(void *owner, const char *identity)
{
    const struct master *master = owner;
    const struct bytes *secret = NULL;
    if (peers_own_identity(identity))
        secret = peers_secret(identity);
    else if (master->state)
        secret = keys_secret(master->state, identity);
    return secret && secret->size ? bytes_copy(secret->data, secret->size) : (struct bytes){ 0 };
}

/* The key may have been revoked or replaced while the handshake went on. */
static void admit(void *owner, struct tls_outcome *outcome)
{
    struct bytes present = find_key(owner, outcome->identity);
    bool holds =
        present.size == KEY_SIZE && memcmp(present.data, outcome->key->data, KEY_SIZE) == 0;
    bytes_clear(&present);
    if (holds && peers_own_identity(outcome->identity))
        peers_admit(outcome->channel, outcome->identity);
    else if (holds)
        session_admit(owner, outcome->channel, strchr(outcome->identity, ' ') + 1,
                      text_starts_with(outcome->identity, IDENTITY_OF_INVITED));
    else
        channel_close(&outcome->channel);
}

static size_t count_absent(void *owner)
{
    const struct master *master = owner;
    size_t keys = master->state ? master->state->keys.count : 0;
    return keys > master->nodes.count ? keys - master->nodes.count : 0;
}

int entrance_open(struct master *master, struct drover_error *err)
{
    if (!master->site.listen.port)
        return 0;
    int fd = tcp_listen(&master->site.listen, err);
    if (fd < 0)
        return FAIL_IN(err, "%s/" PATH_SITE_FILE, master->daemon.root);
    master->porter = porter_open(&master->daemon.loop, fd, find_key, admit, master);
    porter_expect(master->porter, count_absent);
    return 0;
}

void entrance_close(struct master *master)
{
    porter_close(master->porter);
    master->porter = NULL;
}
