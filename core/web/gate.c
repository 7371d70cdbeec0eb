#include "web/gate.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <openssl/crypto.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/saved_text.h"

#define BEARER "Bearer "
#define BLANKS " \t\r\n"

enum {
    MIN_TOKEN_LENGTH = 16,
    MAX_TOKEN_FILE_SIZE = 1024,
    MAPPED_OFFSET = 12 /* of the IPv4 address in an IPv6 one */
};

static bool is_token(const char *word)
{
    for (const char *c = word; *c; c++)
        if (*c < '!' || *c > '~')
            return false;
    return strlen(word) >= MIN_TOKEN_LENGTH;
}

static int take_token(struct gate *gate, const char *file, const char *text,
                      struct drover_error *err)
{
    struct texts words = { 0 };
    texts_split(&words, text, BLANKS);
    bool is_valid = words.count == 1 && is_token(words.items[0]);
    if (is_valid)
        text_replace(&gate->token, words.items[0]);
    texts_clear(&words);
    if (!is_valid)
        return INVALID(err,
                       "%s must hold one word of at least %d ASCII characters; make one with "
                       "\"openssl rand -hex 16\"",
                       file, MIN_TOKEN_LENGTH);
    return 0;
}

int gate_read_token(struct gate *gate, const char *file, struct drover_error *err)
{
    struct stat facts;
    if (stat(file, &facts) == 0 && (facts.st_mode & (S_IROTH | S_IWOTH)))
        return INVALID(err, "%s is open to all users; close it with \"chmod o-rw\"", file);
    struct buffer text = { 0 };
    int status = read_file(file, MAX_TOKEN_FILE_SIZE, &text, err);
    if (status == 0)
        status = saved_text_normalise(&text, file, err);
    if (status == 0)
        status = take_token(gate, file, buffer_text(&text), err);
    buffer_clear(&text);
    return status;
}

static struct in6_addr map_ipv4(struct in_addr address)
{
    struct in6_addr mapped = { 0 };
    mapped.s6_addr[MAPPED_OFFSET - 2] = UINT8_MAX;
    mapped.s6_addr[MAPPED_OFFSET - 1] = UINT8_MAX;
    memcpy(mapped.s6_addr + MAPPED_OFFSET, &address, sizeof address);
    return mapped;
}

static struct in6_addr as_ipv6(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return map_ipv4(((const struct sockaddr_in *)(const void *)address)->sin_addr);
    return ((const struct sockaddr_in6 *)(const void *)address)->sin6_addr;
}

static bool parse_numeric(const char *text, struct in6_addr *address)
{
    struct in_addr ipv4;
    if (inet_pton(AF_INET, text, &ipv4) != 1)
        return inet_pton(AF_INET6, text, address) == 1;
    *address = map_ipv4(ipv4);
    return true;
}

int gate_add_proxy(struct gate *gate, const char *address, struct drover_error *err)
{
    if (!parse_numeric(address, ARRAY_PUSH(&gate->proxies)))
        return INVALID(err, "\"%s\" is not an IP address, such as 192.0.2.1 or ::1", address);
    return 0;
}

void gate_clear(struct gate *gate)
{
    text_replace(&gate->token, NULL);
    ARRAY_CLEAR(&gate->proxies);
}

bool gate_is_guarded(const struct gate *gate)
{
    return gate->token || gate->proxies.count;
}

static bool is_own_address(const struct in6_addr *address)
{
    return IN6_IS_ADDR_LOOPBACK(address) ||
           (IN6_IS_ADDR_V4MAPPED(address) && address->s6_addr[MAPPED_OFFSET] == IN_LOOPBACKNET);
}

bool is_loopback(const struct sockaddr *address)
{
    struct in6_addr ipv6 = as_ipv6(address);
    return is_own_address(&ipv6);
}

/* Any port will do, since a tunnel can change it. */
static bool names_loopback(const char *host)
{
    bool has_brackets = host[0] == '[';
    char *name =
        xmemdup(host + has_brackets, strcspn(host + has_brackets, has_brackets ? "]" : ":"));
    struct in6_addr address;
    bool is_own = strcasecmp(name, "localhost") == 0 ||
                  (parse_numeric(name, &address) && is_own_address(&address));
    free(name);
    return is_own;
}

static bool has_token(const struct gate *gate, const char *authorization)
{
    if (!gate->token || !authorization || strncasecmp(authorization, BEARER, strlen(BEARER)) != 0)
        return false;
    const char *given = authorization + strlen(BEARER);
    size_t length = strlen(gate->token);
    return strlen(given) == length && CRYPTO_memcmp(given, gate->token, length) == 0;
}

static bool is_vouched_for(const struct gate *gate, const struct visitor *visitor)
{
    struct in6_addr peer = as_ipv6(visitor->address);
    ARRAY_EACH(proxy, &gate->proxies)
        if (IN6_ARE_ADDR_EQUAL(proxy, &peer))
            return visitor->proxy_user && *visitor->proxy_user;
    return false;
}

bool gate_admits(const struct gate *gate, const struct visitor *visitor, struct web_answer *refusal)
{
    if (has_token(gate, visitor->authorization))
        return true;
    /*
     * Any web site can point its own name at 127.0.0.1, and have a browser on this host read from
     * us with whatever headers it likes. Only Host gives that away.
     */
    bool is_local = is_loopback(visitor->address);
    bool is_misnamed = is_local && !names_loopback(text_or(visitor->host, ""));
    if (!is_misnamed && (gate_is_guarded(gate) ? is_vouched_for(gate, visitor) : is_local))
        return true;
    if (gate->token)
        answer_refusal(refusal, MHD_HTTP_UNAUTHORIZED,
                       "send the server's token as \"Authorization: Bearer TOKEN\"");
    else if (is_misnamed)
        answer_refusal(refusal, MHD_HTTP_FORBIDDEN,
                       "over loopback, the Host header must be localhost, 127.0.0.1 or [::1]");
    else
        answer_refusal(refusal, MHD_HTTP_FORBIDDEN,
                       "only the site's proxy is served, and it must name its user");
    return false;
}
