/* The subcommands of `drover license`, and what they share. */
#ifndef DROVER_CLI_DROVER_LICENSE_H
#define DROVER_CLI_DROVER_LICENSE_H

#include "cli/flags.h"
#include "cli/json.h"

/* license_config.c */
command_main license_add_main, license_set_main, license_remove_main;
/* license_reports.c */
command_main license_status_main, license_tickets_main, license_history_main;
/* license_seats.c */
command_main license_acquire_main, license_release_main, license_reclaim_main;
/* license_links.c */
command_main license_invite_main, license_join_main, license_leave_main, license_revoke_main,
    license_clusters_main;

/* A request for the broker, to which the caller adds members. */
json_t *license_request(const char *op) NEVER_NULL;
/* Gives the broker's answer, or NULL. With `is_patient` it waits as client_await does. */
json_t *license_ask(struct drover_client *client, const json_t *request, bool is_patient,
                    struct drover_error *err);

/* A member of an answer; "" or 0 if it is absent. */
const char *license_text(const json_t *object, const char *name) NEVER_NULL;
int64_t license_number(const json_t *object, const char *name);

#endif
