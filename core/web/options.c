#include "web/options.h"

#include <string.h>

#include "base/clock.h"
#include "cli/flags.h"

#define USUAL_PROXY_HEADER "X-Forwarded-User"
#define SHORTEST_INTERVAL 0.1
#define LONGEST_INTERVAL 3600.0

enum {
    USUAL_PORT = 6480,
    USUAL_INTERVAL_MS = 2000
};

enum {
    FLAG_LISTEN,
    FLAG_TOKEN_FILE,
    FLAG_PROXY,
    FLAG_PROXY_HEADER,
    FLAG_USER,
    FLAG_INTERVAL,
    FLAG_CHART_JS
};

static const struct flag flags[] = {
    [FLAG_LISTEN] = { "--listen", "ADDRESS:PORT",
                      "default: 127.0.0.1:6480; port 0 is any free one" },
    [FLAG_TOKEN_FILE] = { "--token-file", "FILE", "serve those who give the token in this file" },
    [FLAG_PROXY] = { "--proxy", "ADDRESS", "serve the users of a proxy there; may be repeated" },
    [FLAG_PROXY_HEADER] = { "--proxy-header", "NAME",
                            "where it names them (default: " USUAL_PROXY_HEADER ")" },
    [FLAG_USER] = { "--user", "NAME", "whom root becomes (default: nobody)" },
    [FLAG_INTERVAL] = { "--interval", "SECONDS", "read the master at most so often (default: 2)" },
    [FLAG_CHART_JS] = { "--chart-js", "FILE", "Chart.js 3, if not that of libjs-chart.js" },
};

/* A daemon's address cannot have the port 0, so address_parse is shown another. */
static int parse_address(const char *text, struct address *address, struct drover_error *err)
{
    if (!text_equal(strrchr(text, ':'), ":0"))
        return address_parse(text, address, err);
    char *stand_in = xformat("%s1", text);
    int status = address_parse(stand_in, address, err);
    free(stand_in);
    address->port = 0;
    return status < 0 ? address_parse(text, address, err) : 0;
}

static int parse_interval(const char *text, int64_t *interval, struct drover_error *err)
{
    double seconds;
    if (parse_real(text, &seconds, err) < 0)
        return -1;
    if (!(seconds >= SHORTEST_INTERVAL && seconds <= LONGEST_INTERVAL))
        return INVALID(err, "it must be from %g to %g seconds", SHORTEST_INTERVAL,
                       LONGEST_INTERVAL);
    *interval = (int64_t)(seconds * MS_PER_SECOND);
    return 0;
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct web_options *options = context;
    switch (which) {
    case FLAG_LISTEN:
        return parse_address(argument, &options->address, err);
    case FLAG_TOKEN_FILE:
        return gate_read_token(&options->gate, argument, err);
    case FLAG_PROXY:
        return gate_add_proxy(&options->gate, argument, err);
    case FLAG_PROXY_HEADER:
        options->gate.proxy_header = argument;
        return 0;
    case FLAG_USER:
        options->user = argument;
        return 0;
    case FLAG_INTERVAL:
        return parse_interval(argument, &options->interval, err);
    case FLAG_CHART_JS:
        options->chart_library = argument;
        return 0;
    default:
        return flags_refuse_operand(argument, err);
    }
}

int web_options_parse(struct web_options *options, char **words)
{
    static const struct syntax syntax = {
        .usage = "drover web [OPTION...]",
        .description = "Serves a console, a read-only JSON API and /metrics, until it is stopped.\n"
                       "Beyond loopback it needs --token-file or --proxy.\n",
        FLAGS(flags),
        .take = take,
    };
    *options = (struct web_options){ .address = { "127.0.0.1", USUAL_PORT },
                                     .interval = USUAL_INTERVAL_MS };
    int status = flags_parse(&syntax, words, options);
    struct gate *gate = &options->gate;
    if (status == FLAGS_PROCEED && gate->proxy_header && gate->proxies.count == 0) {
        say_on_stderr("drover web: --proxy-header needs --proxy");
        return EXIT_FAILURE;
    }
    gate->proxy_header = text_or(gate->proxy_header, USUAL_PROXY_HEADER);
    return status;
}
