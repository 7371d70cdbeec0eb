/* TCP addresses as text: "HOST:PORT", with an IPv6 address in brackets. */
#ifndef DROVER_WIRE_ADDRESS_H
#define DROVER_WIRE_ADDRESS_H

#include <limits.h>

#include "base/units.h"

enum {
    PORT_MAX = 65535
};

struct address {
    char host[NAME_MAX + 1]; /* a name or a number */
    int64_t port;            /* 0 lets the kernel choose */
};

/* Reads an address whose port is not 0. */
int address_parse(const char *text, struct address *address, struct drover_error *err);
/* The caller frees the result. */
char *address_format(const struct address *address) NEVER_NULL;
/* Whether it stands for all of a host's addresses. */
bool address_is_wildcard(const struct address *address);

#endif
