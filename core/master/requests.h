/* Every request that the master serves, and where. */
#ifndef DROVER_MASTER_REQUESTS_H
#define DROVER_MASTER_REQUESTS_H

#include "master/session.h"

/* submit.c */
extern const struct request_handler submit_handler, alter_handler;
/* control.c */
extern const struct request_handler control_jobs_handler;
/* job_listing.c */
extern const struct request_handler list_jobs_handler, describe_jobs_handler;
/* tickets.c */
extern const struct request_handler get_ticket_handler;
/* file_passes.c */
extern const struct request_handler get_file_pass_handler;
/* cluster_listing.c */
extern const struct request_handler list_queues_handler, list_hosts_handler, get_config_handler,
    get_status_handler, get_caller_handler;
/* queue_control.c */
extern const struct request_handler control_queues_handler;
/* quota_listing.c */
extern const struct request_handler list_quotas_handler;
/* reserve.c */
extern const struct request_handler reserve_handler;
/* reservation_control.c */
extern const struct request_handler list_reservations_handler, cancel_reservations_handler;
/* configure.c */
extern const struct request_handler set_config_handler;
/* shares.c */
extern const struct request_handler list_shares_handler, clear_usage_handler,
    clear_users_usage_handler;
/* import.c */
extern const struct request_handler import_history_handler;
/* revisions.c */
extern const struct request_handler read_revisions_handler;
/* logs.c */
extern const struct request_handler read_history_handler, read_events_handler;
/* queries.c */
extern const struct request_handler report_handler;
/* enrolment.c */
extern const struct request_handler invite_host_handler, join_handler, revoke_host_handler,
    declare_dead_handler;
/* broker_calls.c */
extern const struct request_handler broker_call_handler;
/* peer_enrolment.c */
extern const struct request_handler invite_peer_handler, join_authority_handler,
    revoke_peer_handler, list_peers_handler;
/* drains.c */
extern const struct request_handler drain_hosts_handler, read_host_log_handler;
/* member_listing.c */
extern const struct request_handler list_members_handler;
/* leadership.c */
extern const struct request_handler hand_over_handler;
/* backup.c */
extern const struct request_handler back_up_handler;
/* nodes.c */
extern const struct request_handler hello_handler;

/* The handler for a type of message, or NULL. */
const struct request_handler *request_handler(enum message_type type);
/* Refuses a request that this caller, or the master in its present health, cannot have served. */
int request_check(const struct session *session, const struct request_handler *handler,
                  struct drover_error *err);
/* Refuses a change because the store fails, and returns -1. */
int request_refuse_change(const struct master *master, struct drover_error *err);

#endif
