#include "master/passes.h"

#include <string.h>

#include "base/hex.h"
#include "master/nodes.h"
#include "net/tcp.h"
#include "net/tls.h"
#include "wire/codec.h"

/* In hexadecimal it has to fit in a TLS handshake. */
#define MAX_PERMIT_SIZE (30 * KIB)

/* If the master's host listens on all its addresses, the one that the caller has used will do. */
static char *address_for(const struct session *session, const struct door *door)
{
    struct address address;
    struct drover_error ignored;
    if (address_parse(door->address, &address, &ignored) < 0 || !address_is_wildcard(&address))
        return xstrdup(door->address);
    struct address used = tcp_own_address(link_fd(session->link));
    used.port = address.port;
    return address_format(&used);
}

/* The execd whose door leads to a host: its own, or that of its front. */
static const struct node *find_doorkeeper(const struct master *master, const char *host)
{
    const struct node *node = nodes_search(master, host);
    return node && node->session->front ? nodes_search(master, node->session->front) : node;
}

int passes_issue(const struct session *session, const struct permit *permit, struct pass *pass,
                 struct drover_error *err)
{
    *pass = (struct pass){ 0 };
    const struct node *keeper = find_doorkeeper(session->master, permit->host);
    if (!keeper)
        return FAIL_AS(err, DROVER_ERROR_AGAIN, "host %s does not answer", permit->host);
    bool is_near = strcasecmp(keeper->name, text_or(session->front, session_host(session))) == 0;
    if (!keeper->door.key.size || (!is_near && !keeper->door.address))
        return FAIL_AS(err, DROVER_ERROR_AGAIN,
                       "host %s takes no visitors; its execd's log says why", keeper->name);
    struct bytes encoded = codec_encode_bytes(&permit_schema, permit);
    if (encoded.size <= MAX_PERMIT_SIZE) {
        pass->host = xstrdup(permit->host);
        pass->address = is_near ? NULL : address_for(session, &keeper->door);
        pass->identity = hex_encode(&encoded);
        pass->key = tls_derive_key(&keeper->door.key, pass->identity);
    }
    bytes_clear(&encoded);
    return pass->identity ? 0 : FAIL(err, "the job's paths are too long to be passed on");
}

void passes_void_all(const struct master *master)
{
    size_t position = 0;
    for (const struct node *node; (node = map_next(&master->nodes, &position));)
        session_reply(node->session, MESSAGE_VOID_PASSES, NULL);
}
