#include "simulator/options.h"

#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>

#include "base/clock.h"
#include "simulator/site.h"

enum {
    FLAG_POLICY,
    FLAG_WITH,
    FLAG_CONFIG,
    FLAG_SLOTS,
    FLAG_HISTORY,
    FLAG_SINCE,
    FLAG_EXACT,
    FLAG_SVG,
    FLAG_JSON
};

static const struct flag flags[] = {
    [FLAG_POLICY] = { "--policy", "NAME", "fifo, easy, conservative or predictive" },
    [FLAG_WITH] = { "--with", "POLICY", "add a plugin, by its name or its FILE.so; or FILE.lua" },
    [FLAG_CONFIG] = { "--config", "PATH", "use the hosts, queues and policies of these files" },
    [FLAG_SLOTS] = { "--slots", "COUNT",
                     "use one host of this size, and not the trace's MaxProcs" },
    [FLAG_HISTORY] = { "--history", NULL, "replay the running cluster's own jobs" },
    [FLAG_SINCE] = { "--since", "DATE", "only those submitted from YYYY-MM-DD[Thh:mm[:ss]] on" },
    [FLAG_EXACT] = { "--exact-runtimes", NULL, "each job asks for just the time that it takes" },
    [FLAG_SVG] = { "--svg", "FILE", "draw a chart, too" },
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
};

/* As in ISO 8601 or for qacct, in local time. */
static int parse_date(const char *text, int64_t *moment, struct drover_error *err)
{
    static const char *const formats[] = { "%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S" };
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        struct tm parts = { .tm_isdst = -1 };
        const char *rest = strptime(text, formats[i], &parts);
        int day = parts.tm_mday;
        int64_t seconds = mktime(&parts);
        if (rest && !*rest && parts.tm_mday == day) {
            *moment = MAX(seconds * MS_PER_SECOND, 1);
            return 0;
        }
    }
    if (clock_parse(text, clock_now(), moment, err) == 0)
        return 0;
    return INVALID(err, "\"%s\" is no date; write YYYY-MM-DD, or YYYY-MM-DDThh:mm", text);
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct simulate_options *options = context;
    options->history |= which == FLAG_HISTORY;
    options->exact |= which == FLAG_EXACT;
    options->json |= which == FLAG_JSON;
    switch (which) {
    case FLAG_OPERAND:
        if (options->trace)
            return INVALID(err, "it takes one trace, and \"%s\" is a second", argument);
        options->trace = argument;
        return 0;
    case FLAG_POLICY:
        options->preset = preset_find(argument, err);
        return options->preset ? 0 : -1;
    case FLAG_WITH:
        if (options->added_policy)
            return INVALID(err, "it adds one policy; for more, set `policies` in a --config");
        options->added_policy = argument;
        return 0;
    case FLAG_CONFIG:
        options->config = argument;
        return 0;
    case FLAG_SVG:
        options->chart = argument;
        return 0;
    case FLAG_SLOTS:
        return parse_integer(argument, 1, SLOTS_MAX, &options->slots, err);
    case FLAG_SINCE:
        return parse_date(argument, &options->since, err);
    default:
        return 0;
    }
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat left;
    struct stat right;
    return a && b && stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

static int check(const struct simulate_options *options, struct drover_error *err)
{
    if (options->history == (options->trace != NULL))
        return INVALID(err, "give either a trace or --history; see \"drover simulate --help\"");
    if (options->since && !options->history)
        return INVALID(err, "--since goes only with --history");
    if (options->slots && (options->config || options->history))
        return INVALID(err, "--slots does not go with --config or --history, where the queues say "
                            "how many slots there are");
    if (is_same_file(options->chart, options->trace) ||
        is_same_file(options->chart, options->config))
        return INVALID(err, "--svg would overwrite the input %s; name another file",
                       options->chart);
    return 0;
}

int simulate_options_parse(struct simulate_options *options, char **words)
{
    static const struct syntax syntax = {
        "drover simulate [OPTION...] TRACE|--history",
        "Replays jobs through the scheduler and its plugins on a virtual clock, and reports how\n"
        "they fare. TRACE is in the Standard Workload Format.\n",
        FLAGS(flags), .take = take
    };
    struct drover_error err;
    int status = flags_parse(&syntax, words, options);
    if (status == FLAGS_PROCEED && check(options, &err) < 0)
        return complain(&err, EXIT_USAGE);
    return status;
}
