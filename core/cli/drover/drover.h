/* The subcommands of `drover`, and what they share. */
#ifndef DROVER_CLI_DROVER_DROVER_H
#define DROVER_CLI_DROVER_DROVER_H

#include "cli/cli.h"

command_main drover_config_main, drover_events_main, drover_init_main, drover_run_main,
    drover_start_main, drover_status_main, drover_stop_main, drover_why_main;
command_main drover_plugins_main;
command_main drover_simulate_main;
command_main drover_maintenance_main;
command_main drover_shares_main;
command_main drover_import_main;
command_main drover_host_drain_main, drover_host_resume_main, drover_host_log_main;
command_main drover_hook_main;
command_main drover_doctor_main;
command_main drover_top_main;
command_main drover_web_main;
command_main drover_logs_main;
command_main drover_report_main;
command_main drover_license_main;
command_main drover_backup_main, drover_failover_main, drover_restore_main, drover_store_main;
command_main drover_host_main, drover_join_main;

enum {
    SLOTS_DEFAULT = -1
};

/* What a new cluster is to be like. All but the slots are optional. */
struct founding {
    int64_t slots;
    const char *listen; /* without it, the cluster has one host */
    const char *store;
    const char *backup;    /* to restore */
    const char *first_job; /* of that */
};

/* Makes a cluster in a directory that is missing or empty. */
int cluster_make(const char *root, const struct founding *founding, struct drover_error *err);
bool cluster_exists(const char *root);
/* The variables that point commands at a cluster, all but PATH. The caller clears them. */
struct settings cluster_variables(const char *root);

enum daemon_kind {
    DAEMON_MASTER,
    DAEMON_EXECD,
    DAEMON_COUNT
};

struct daemon_info {
    const char *word; /* on the command line */
    const char *program;
    const char *socket;
    const char *lock;
    const char *log;
};

extern const struct daemon_info daemons[DAEMON_COUNT];

/* Whether a process holds the daemon's lock. `pid` may be NULL, and is 0 in another namespace. */
bool daemon_is_running(const char *root, enum daemon_kind kind, pid_t *pid);
/* Starts a daemon unless it runs, and returns once it serves. */
int daemon_start(const char *root, enum daemon_kind kind, struct drover_error *err);
/*
 * If both daemons run, waits until the host takes jobs. On a host that has joined, a master that
 * cannot be reached gives DROVER_ERROR_UNREACHABLE.
 */
int daemons_await_join(const char *root, struct drover_error *err);
/* Stops a daemon if it runs, and returns once it is gone. */
int daemon_stop(const char *root, enum daemon_kind kind, struct drover_error *err);
/* Runs a daemon's program with more words, if `words` is not NULL, and waits until it is ready. */
int daemon_launch(const char *root, enum daemon_kind kind, char *const *words,
                  struct drover_error *err);

#endif
