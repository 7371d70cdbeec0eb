/* drover-top, which "drover top" runs. */
#include <locale.h>
#include <stdio.h>

#include "base/clock.h"
#include "cli/flags.h"
#include "top/live.h"
#include "top/plain.h"
#include "top/terminal.h"

#define MIN_INTERVAL_SECONDS 0.1
#define MAX_INTERVAL_SECONDS 3600.0

enum {
    DEFAULT_INTERVAL_MS = 2000
};

enum {
    FLAG_INTERVAL,
    FLAG_ONCE
};

static const struct flag flags[] = {
    [FLAG_INTERVAL] = { "--interval", "SECONDS", "between two updates; the default is 2" },
    [FLAG_ONCE] = { "--once", NULL, "print plain tables, even on a terminal" },
};

struct options {
    int interval; /* milliseconds; 0 if none was given */
    bool once;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct options *options = context;
    if (which == FLAG_OPERAND)
        return flags_refuse_operand(argument, err);
    if (which == FLAG_ONCE) {
        options->once = true;
        return 0;
    }
    double seconds;
    if (parse_real(argument, &seconds, err) < 0 || seconds < MIN_INTERVAL_SECONDS ||
        seconds > MAX_INTERVAL_SECONDS)
        return INVALID(err, "\"%s\" is not a number of seconds from %g to %g", argument,
                       MIN_INTERVAL_SECONDS, MAX_INTERVAL_SECONDS);
    options->interval = (int)(seconds * MS_PER_SECOND);
    return 0;
}

static int print_once(struct survey *survey, const struct options *options,
                      struct drover_error *err)
{
    if (options->interval)
        return INVALID(err, "--interval is for the live view, which needs a terminal that can "
                            "move its cursor, and no --once");
    if (survey_take(survey, err) < 0)
        return -1;
    plain_print(survey->board);
    return fflush(stdout) != 0 || ferror(stdout) ? FAIL(err, "cannot write the output") : 0;
}

int main(int argc, char **argv)
{
    static const struct syntax syntax = {
        "drover top [OPTION...]",
        "Shows hosts, queues and users, live. Press ? for the keys, and q to quit.\n"
        "Without a terminal it prints them once, as plain tables.\n",
        FLAGS(flags), .take = take
    };
    if (argc < 1)
        return EXIT_USAGE;
    struct options options = { 0 };
    int status = flags_parse(&syntax, argv + 1, &options);
    if (status != FLAGS_PROCEED)
        return status;
    setlocale(LC_CTYPE, "");
    struct survey survey = { .client = drover_client_create(NULL), .board = board_create() };
    struct drover_error err;
    if (!options.once && terminal_has_screen())
        status = live_run(&survey, options.interval ? options.interval : DEFAULT_INTERVAL_MS);
    else if (print_once(&survey, &options, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else
        status = EXIT_SUCCESS;
    board_destroy(survey.board);
    drover_client_destroy(survey.client);
    return status;
}
