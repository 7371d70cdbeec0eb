#include "master/broker_calls.h"

#include <string.h>

#include "master/broker.h"
#include "master/requests.h"

#define MAX_REQUEST (64 * KIB)

struct broker_call {
    int64_t id; /* 0 until the broker has it */
    struct session *session;
    char *answer; /* or the message of a refusal */
    int refusal;  /* enum drover_error_code, or 0 */
};

static struct map unanswered;
static int64_t last_id;

static void settle(struct broker_call *call)
{
    map_remove_id(&unanswered, call->id);
    if (unanswered.count == 0)
        map_clear(&unanswered);
}

static void end(int64_t id, int refusal, const char *text)
{
    struct broker_call *call = map_get_id(&unanswered, id);
    if (!call)
        return;
    settle(call);
    call->answer = xstrdup(text_or(text, ""));
    call->refusal = refusal;
    session_wake(call->session);
}

void broker_calls_answer(int64_t id, const char *text)
{
    end(id, 0, text);
}

void broker_calls_refuse(int64_t id, enum drover_error_code code, const char *message)
{
    end(id, code ? (int)code : DROVER_ERROR_FAILED, message);
}

void broker_calls_leave(struct session *session)
{
    struct broker_call *call = session->work;
    if (session->request.type != MESSAGE_BROKER_CALL || !call || !call->id || call->answer)
        return;
    settle(call);
    const struct broker *broker = broker_use();
    if (broker && broker->ops->abandon)
        broker->ops->abandon(broker->self, call->id);
}

static int pass_on(struct session *session, const char *text, struct drover_error *err)
{
    struct master *master = session->master;
    if (strlen(text) > MAX_REQUEST)
        return INVALID(err, "the request is over the limit of 64 KiB");
    if (broker_provide(master, master->state->cluster, err) < 0)
        return -1;
    const struct broker *broker = broker_use();
    if (!broker->ops->command)
        return FAIL(err, "the broker \"%s\" takes no commands", broker->ops->head.name);
    struct broker_call *call = session->work;
    *call = (struct broker_call){ .id = ++last_id, .session = session };
    map_put_id(&unanswered, &call->id, call);
    struct drover_broker_caller caller = {
        .size = sizeof caller,
        .user = session->user.name,
        .host = session_host(session),
        .is_operator = session->is_operator,
        .may_change = !master->fault && !session->is_doubted_root,
    };
    broker->ops->command(broker->self, call->id, &caller, text);
    return 0;
}

static int serve(struct session *session, void *request, struct drover_error *err)
{
    struct broker_call *call = session->work;
    if (!call->id && pass_on(session, ((struct broker_text *)request)->text, err) < 0)
        return -1;
    if (!call->answer)
        return REQUEST_WAITING;
    if (call->refusal)
        return FAIL_AS(err, call->refusal, "%s", call->answer);
    session_reply(session, MESSAGE_BROKER_TEXT, &(struct broker_text){ call->answer });
    return REQUEST_DONE;
}

static void clear_call(void *work)
{
    free(((struct broker_call *)work)->answer);
}

const struct request_handler broker_call_handler = { .serve = serve,
                                                     .work_size = sizeof(struct broker_call),
                                                     .clear_work = clear_call };
