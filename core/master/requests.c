#include "master/requests.h"

#include <inttypes.h>

const struct request_handler *request_handler(enum message_type type)
{
    static const struct request_handler *const handlers[] = {
        [MESSAGE_SUBMIT] = &submit_handler,
        [MESSAGE_ALTER] = &alter_handler,
        [MESSAGE_CONTROL_JOBS] = &control_jobs_handler,
        [MESSAGE_CONTROL_QUEUES] = &control_queues_handler,
        [MESSAGE_LIST_JOBS] = &list_jobs_handler,
        [MESSAGE_DESCRIBE_JOBS] = &describe_jobs_handler,
        [MESSAGE_LIST_QUEUES] = &list_queues_handler,
        [MESSAGE_LIST_HOSTS] = &list_hosts_handler,
        [MESSAGE_LIST_QUOTAS] = &list_quotas_handler,
        [MESSAGE_RESERVE] = &reserve_handler,
        [MESSAGE_LIST_RESERVATIONS] = &list_reservations_handler,
        [MESSAGE_CANCEL_RESERVATIONS] = &cancel_reservations_handler,
        [MESSAGE_LIST_SHARES] = &list_shares_handler,
        [MESSAGE_CLEAR_USAGE] = &clear_usage_handler,
        [MESSAGE_CLEAR_USERS_USAGE] = &clear_users_usage_handler,
        [MESSAGE_IMPORT_HISTORY] = &import_history_handler,
        [MESSAGE_GET_CONFIG] = &get_config_handler,
        [MESSAGE_SET_CONFIG] = &set_config_handler,
        [MESSAGE_READ_REVISIONS] = &read_revisions_handler,
        [MESSAGE_READ_HISTORY] = &read_history_handler,
        [MESSAGE_REPORT] = &report_handler,
        [MESSAGE_READ_EVENTS] = &read_events_handler,
        [MESSAGE_GET_STATUS] = &get_status_handler,
        [MESSAGE_GET_TICKET] = &get_ticket_handler,
        [MESSAGE_GET_FILE_PASS] = &get_file_pass_handler,
        [MESSAGE_GET_CALLER] = &get_caller_handler,
        [MESSAGE_INVITE_HOST] = &invite_host_handler,
        [MESSAGE_JOIN] = &join_handler,
        [MESSAGE_REVOKE_HOST] = &revoke_host_handler,
        [MESSAGE_DECLARE_DEAD] = &declare_dead_handler,
        [MESSAGE_DRAIN_HOSTS] = &drain_hosts_handler,
        [MESSAGE_READ_HOST_LOG] = &read_host_log_handler,
        [MESSAGE_LIST_MEMBERS] = &list_members_handler,
        [MESSAGE_BROKER_CALL] = &broker_call_handler,
        [MESSAGE_INVITE_PEER] = &invite_peer_handler,
        [MESSAGE_JOIN_AUTHORITY] = &join_authority_handler,
        [MESSAGE_REVOKE_PEER] = &revoke_peer_handler,
        [MESSAGE_LIST_PEERS] = &list_peers_handler,
        [MESSAGE_HAND_OVER] = &hand_over_handler,
        [MESSAGE_BACK_UP] = &back_up_handler,
        [MESSAGE_HELLO] = &hello_handler,
    };
    return (size_t)type < LENGTH_OF(handlers) ? handlers[type] : NULL;
}

int request_refuse_change(const struct master *master, struct drover_error *err)
{
    return FAIL_AS(err, DROVER_ERROR_STORE,
                   "the qmaster takes no changes, because it %s; it will carry on by itself once "
                   "the disk works and has room",
                   master->fault);
}

int request_check(const struct session *session, const struct request_handler *handler,
                  struct drover_error *err)
{
    const struct master *master = session->master;
    if (!session->user.name && !session->host)
        return DENIED(err, "user id %" PRId64 " is not known on the master's host",
                      session->user.uid);
    if (master->election && !master->epoch)
        return FAIL_AS(err, DROVER_ERROR_AGAIN, "the qmaster %s", master->fault);
    if (!master->state)
        return FAIL_AS(err, DROVER_ERROR_AGAIN, "the qmaster has lost its store: it %s",
                       master->fault);
    return master->fault && handler->changes ? request_refuse_change(master, err) : 0;
}
