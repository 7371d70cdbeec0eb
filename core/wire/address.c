#include "wire/address.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

#define IN_NAMES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_"

int address_parse(const char *text, struct address *address, struct drover_error *err)
{
    bool has_brackets = text[0] == '[';
    const char *host = text + has_brackets;
    size_t length = strspn(host, has_brackets ? IN_NAMES ":%" : IN_NAMES);
    const char *separator = has_brackets ? "]:" : ":";
    *address = (struct address){ 0 };
    if (length == 0 || length >= sizeof address->host ||
        !text_starts_with(host + length, separator))
        return INVALID(err,
                       "\"%s\" is not ADDRESS:PORT, such as 192.0.2.1:6444, 0.0.0.0:6444 or "
                       "[::]:6444",
                       text);
    memcpy(address->host, host, length);
    if (parse_integer(host + length + strlen(separator), 1, PORT_MAX, &address->port, err) < 0)
        return FAIL_IN(err, "the port of \"%s\"", text);
    return 0;
}

char *address_format(const struct address *address)
{
    if (strpbrk(address->host, ":%"))
        return xformat("[%s]:%" PRId64, address->host, address->port);
    return xformat("%s:%" PRId64, address->host, address->port);
}

bool address_is_wildcard(const struct address *address)
{
    return text_equal(address->host, "0.0.0.0") || text_equal(address->host, "::");
}
