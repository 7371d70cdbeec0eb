/* What only a manager may change: the states of queues, and the configuration. */
#include "master/apply.h"
#include "master/nodes.h"
#include "master/requests.h"
#include "model/pattern.h"

static enum verdict change_instance(struct session *session, struct instance *instance,
                                    enum event_type type)
{
    bool is_suspension = type == EVENT_QUEUE_SUSPENDED || type == EVENT_QUEUE_RESUMED;
    bool wanted = type == EVENT_QUEUE_SUSPENDED || type == EVENT_QUEUE_DISABLED;
    bool present = instance->flags & (is_suspension ? QUEUE_SUSPENDED : QUEUE_DISABLED);
    if (!session->is_manager)
        return VERDICT_DENIED;
    if (present == wanted)
        return VERDICT_ALREADY;
    state_apply(
        session->master->state,
        &(struct change){ .type = type, .actor = session->user.name, .instance = instance });
    if (is_suspension)
        nodes_send_orders_on(session->master, instance->host->name);
    return VERDICT_DONE;
}

static int control_queues(struct session *session, void *request, struct drover_error *err)
{
    const struct queue_control *control = request;
    if (control->change < EVENT_QUEUE_DISABLED || control->change > EVENT_QUEUE_RESUMED)
        return INVALID(err, "this master does not know that change to a queue; upgrade it");
    if (control->patterns.count > REQUEST_MAX_ITEMS)
        return INVALID(err, "at most %d queues can be named at once", REQUEST_MAX_ITEMS);
    ARRAY_EACH(pattern, &control->patterns) {
        struct outcome outcome = { .verdict = VERDICT_NOT_FOUND,
                                   .name = *pattern,
                                   .actor = session->user.name };
        ARRAY_EACH(instance, &session->master->state->cluster->instances) {
            if (!pattern_matches_instance(*pattern, instance->queue->name, instance->host->name))
                continue;
            outcome.verdict = change_instance(session, instance, control->change);
            outcome.name = instance->name;
            session_reply(session, MESSAGE_OUTCOME, &outcome);
        }
        if (outcome.verdict == VERDICT_NOT_FOUND)
            session_reply(session, MESSAGE_OUTCOME, &outcome);
    }
    return REQUEST_DONE;
}

const struct request_handler control_queues_handler = { .serve = control_queues, .changes = true };

static int set_config(struct session *session, void *request, struct drover_error *err)
{
    const struct config_change *wanted = request;
    struct state *state = session->master->state;
    if (!session->is_manager)
        return DENIED(err, "%s must be a manager to change the configuration", session->user.name);
    struct config config;
    record_copy(&config_schema, &config, &state->cluster->config);
    int status =
        config_set(&config, wanted->kind, wanted->name, wanted->attribute, wanted->value, err);
    if (status == 0) {
        char *reason =
            xformat("%s %s: %s %s", wanted->kind, wanted->name, wanted->attribute, wanted->value);
        state_apply(state, &(struct change){ .type = EVENT_CONFIGURED,
                                             .actor = session->user.name,
                                             .reason = reason,
                                             .config = &config });
        free(reason);
        nodes_send_config(session->master);
    }
    record_clear(&config_schema, &config);
    return status;
}

const struct request_handler set_config_handler = { .serve = set_config, .changes = true };
