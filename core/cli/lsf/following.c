#include "cli/lsf/following.h"

#include <inttypes.h>

#include "cli/lsf/site.h"
#include "cli/submit.h"
#include "model/lsf_words.h"

struct following {
    enum follow_goal goal;
    bool has_started;
    int status;
};

static void note_failure(struct following *following, const struct event *event)
{
    if (event->reason)
        say_on_stderr("<<Job %" PRId64 ": %s>>", event->job, event->reason);
    if (following->status == EXIT_SUCCESS)
        following->status = event->result.exit_status ? (int)event->result.exit_status : EXIT_LSF;
}

static bool see(void *context, void *reply)
{
    struct following *following = context;
    const struct event *event = reply;
    switch (event->type) {
    case EVENT_STARTED:
        if (!following->has_started)
            say_on_stderr("<<Starting on %s>>", text_or(event->host, ""));
        following->has_started = true;
        return following->goal == UNTIL_END;
    case EVENT_ENDED:
    case EVENT_DELETED:
        if (!lsf_is_done(&event->result))
            note_failure(following, event);
        return true;
    case EVENT_ERRED:
    case EVENT_UNMEETABLE:
        /* Only a person can free it, so waiting on would look like a hang. */
        note_failure(following, event);
        say_on_stderr("<<Job stays until %s or bkill>>",
                      event->type == EVENT_ERRED ? "bresume" : "bmod -w");
        return false;
    case EVENT_FINISHED:
        say_on_stderr("<<Job is finished>>");
        return false;
    default:
        return true;
    }
}

int lsf_follow(struct drover_client *client, int64_t job, enum follow_goal goal)
{
    struct following following = { .goal = goal };
    struct drover_error err;
    say_on_stderr("<<Waiting for dispatch ...>>");
    struct log_query query = { .job = job, .follow = true };
    if (client_read_log(client, MESSAGE_READ_EVENTS, query, see, &following, &err) == 0)
        return following.status;
    return err.code == DROVER_ERROR_CANCELLED ? submit_withdraw(client, job)
                                              : complain(&err, EXIT_LSF);
}
