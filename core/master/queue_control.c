/* Disabling, suspending and clearing queue instances. */
#include <string.h>

#include "master/apply.h"
#include "master/orders.h"
#include "master/preempt.h"
#include "master/requests.h"
#include "model/queue_names.h"

enum {
    MAX_REASON = 1000
};

static const struct transition {
    enum event_type type;
    enum queue_flag flag;
    bool sets;
} transitions[] = {
    { EVENT_QUEUE_DISABLED, QUEUE_DISABLED, true },
    { EVENT_QUEUE_ENABLED, QUEUE_DISABLED, false },
    { EVENT_QUEUE_SUSPENDED, QUEUE_SUSPENDED, true },
    { EVENT_QUEUE_RESUMED, QUEUE_SUSPENDED, false },
    { EVENT_QUEUE_CLEARED, QUEUE_ERROR, false },
};

static bool may_control(const struct session *session, const struct instance *instance)
{
    struct texts owners = { 0 };
    value_items(instance_setting(instance, "owner_list"), &owners);
    bool may = session->is_operator || texts_contain(&owners, session->user.name);
    texts_clear(&owners);
    return may;
}

static enum verdict change_instance(struct session *session, struct instance *instance,
                                    const struct transition *transition, const char *reason)
{
    if (!may_control(session, instance))
        return VERDICT_DENIED;
    bool has_new_reason = transition->type == EVENT_QUEUE_DISABLED && reason &&
                          !text_equal(reason, instance->disabled_reason);
    if (((instance->flags & transition->flag) != 0) == transition->sets && !has_new_reason)
        return VERDICT_ALREADY;
    state_apply(session->master->state, &(struct change){ .type = transition->type,
                                                          .actor = session->user.name,
                                                          .reason = reason,
                                                          .instance = instance });
    preempt_settle(session->master);
    if (transition->flag == QUEUE_SUSPENDED)
        orders_send_on(session->master, instance->host->name);
    return VERDICT_DONE;
}

static void change_matching(struct session *session, char *pattern,
                            const struct transition *transition, const char *reason)
{
    struct cluster *cluster = session->master->state->cluster;
    struct queue_names names = queue_names_create(cluster, &(struct texts){ &pattern, 1 });
    struct outcome outcome = { .verdict = VERDICT_NOT_FOUND,
                               .name = pattern,
                               .actor = session->user.name };
    ARRAY_EACH(instance, &cluster->instances) {
        if (!queue_names_include(&names, instance))
            continue;
        outcome.verdict = change_instance(session, instance, transition, reason);
        outcome.name = instance->name;
        session_reply(session, MESSAGE_OUTCOME, &outcome);
    }
    if (outcome.verdict == VERDICT_NOT_FOUND)
        session_reply(session, MESSAGE_OUTCOME, &outcome);
    queue_names_clear(&names);
}

static int control_queues(struct session *session, void *request, struct drover_error *err)
{
    const struct queue_control *control = request;
    const struct transition *transition = NULL;
    for (size_t i = 0; i < LENGTH_OF(transitions); i++)
        if (transitions[i].type == control->change)
            transition = &transitions[i];
    if (!transition)
        return INVALID(err, "this master does not know that change to a queue; upgrade it");
    if (control->patterns.count > REQUEST_MAX_ITEMS)
        return INVALID(err, "at most %d queues can be named at once", REQUEST_MAX_ITEMS);
    if (control->reason && strlen(control->reason) > MAX_REASON)
        return INVALID(err, "a reason may have at most %d bytes", MAX_REASON);
    ARRAY_EACH(pattern, &control->patterns)
        change_matching(session, *pattern, transition, control->reason);
    return REQUEST_DONE;
}

const struct request_handler control_queues_handler = { .serve = control_queues, .changes = true };
