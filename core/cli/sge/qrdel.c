/* qrdel: deletes advance reservations. */
#include "cli/flags.h"
#include "cli/reservations.h"

enum {
    FLAG_FORCE,
    FLAG_USERS
};

static const struct flag flags[] = {
    [FLAG_FORCE] = { "-f", NULL, "for a manager: do not wait for the hosts of its jobs" },
    [FLAG_USERS] = { "-u", "USER,...", "these users' reservations; \"*\" for everyone's" },
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct reservation_query *query = context;
    if (which != FLAG_FORCE)
        return reservation_add_targets(which == FLAG_USERS ? &query->users : &query->targets,
                                       argument, err);
    query->force = true;
    return 0;
}

int qrdel_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "qrdel [OPTION...] RESERVATION...",
                                          "Deletes advance reservations, and their jobs with them. "
                                          "RESERVATION is an id, or the name\n"
                                          "of, or a pattern for, your own reservations.\n",
                                          FLAGS(flags), .take = take };
    struct reservation_query query = { 0 };
    int status = flags_parse(&syntax, words, &query);
    if (status == FLAGS_PROCEED && !query.targets.count && !query.users.count) {
        say_on_stderr("no reservation was named; usage: %s", syntax.usage);
        status = EXIT_FAILURE;
    }
    if (status == FLAGS_PROCEED)
        status = reservations_cancel(client, &query);
    record_clear(&reservation_query_schema, &query);
    return status;
}
