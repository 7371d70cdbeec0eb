/* drover failover: has the leading master hand over to one that stands by. */
#include <string.h>

#include "base/clock.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"

enum {
    PATIENCE_MS = 60000,
    POLL_MS = 50
};

static int ask_status(struct drover_client *client, struct status *status, struct drover_error *err)
{
    return client_ask(client, MESSAGE_GET_STATUS, NULL, MESSAGE_STATUS, status, err);
}

/* The caller clears `*after`. */
static int await_new_epoch(struct drover_client *client, int64_t epoch, struct status *after,
                           struct drover_error *err)
{
    for (int64_t end = clock_monotonic() + PATIENCE_MS; clock_monotonic() < end;
         clock_sleep(POLL_MS)) {
        if (ask_status(client, after, err) < 0)
            return -1;
        if (after->epoch != epoch)
            return 0;
        record_clear(&status_schema, after);
    }
    return FAIL(err, "the leader has not handed over; see its log");
}

static int fail_over(struct drover_client *client, const char *heir, struct drover_error *err)
{
    struct status before;
    struct status after = { 0 };
    if (ask_status(client, &before, err) < 0)
        return -1;
    client->patience = PATIENCE_MS;
    struct handover handover = { .epoch = before.epoch, .heir = (char *)heir };
    int status = client_tell(client, MESSAGE_HAND_OVER, &handover, err);
    if (status == 0)
        status = await_new_epoch(client, before.epoch, &after, err);
    if (status == 0 &&
        (heir ? strcasecmp(after.host, heir) != 0 : text_equal(after.host, before.host)))
        status = FAIL(err, "%s %s over, and %s leads; see \"drover status\" on the masters",
                      text_or(heir, "no master"), heir ? "did not take" : "took", after.host);
    if (status == 0)
        say("%s has handed over to %s.", before.host, after.host);
    record_clear(&status_schema, &after);
    record_clear(&status_schema, &before);
    return status;
}

int drover_failover_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover failover [HOST]",
        "Has the leading master hand over to that of HOST, or to any that stands by.\n",
        .take = flags_take_only_operand
    };
    const char *heir = NULL;
    int status = flags_parse(&syntax, words, &heir);
    if (status != FLAGS_PROCEED)
        return status;
    struct drover_error err;
    return fail_over(client, heir, &err) < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}
