/* Who may see the cluster. A zeroed gate admits whoever comes by loopback. */
#ifndef DROVER_WEB_GATE_H
#define DROVER_WEB_GATE_H

#include <netinet/in.h>

#include "web/exchange.h"

struct gate {
    char *token;                       /* or NULL */
    ARRAY_OF(struct in6_addr) proxies; /* IPv4 addresses are mapped */
    const char *proxy_header;          /* in which a proxy names its user; borrowed */
};

/* What a request shows. A header that is absent is NULL. */
struct visitor {
    const struct sockaddr *address;
    const char *host;
    const char *authorization;
    const char *proxy_user;
};

int gate_read_token(struct gate *gate, const char *file, struct drover_error *err);
int gate_add_proxy(struct gate *gate, const char *address, struct drover_error *err);
void gate_clear(struct gate *gate);

/* Whether it asks for a token or a proxy. */
bool gate_is_guarded(const struct gate *gate);
/* If not, it fills an empty answer with the refusal. */
bool gate_admits(const struct gate *gate, const struct visitor *visitor,
                 struct web_answer *refusal);
bool is_loopback(const struct sockaddr *address);

#endif
