/* The subcommands of `drover config`. */
#ifndef DROVER_CLI_DROVER_CONFIG_H
#define DROVER_CLI_DROVER_CONFIG_H

#include "cli/cli.h"

/* What the command line says. It borrows the strings. */
struct config_options {
    const char *path;
    const char *message;
    int64_t revision; /* 0 if none is named */
    int64_t last;     /* 0 for all */
    bool force;
    bool offline;
    bool json;
};

/* Returns the exit status, or -1 with an error. */
typedef int config_action(struct drover_client *client, const struct config_options *options,
                          struct drover_error *err);

/* config_files.c */
config_action config_check_action, config_diff_action, config_apply_action, config_export_action;
/* config_log.c */
config_action config_log_action, config_rollback_action;

/* As config_files_read, for the cluster at `root`. */
int config_read_for_cluster(const char *root, const char *path, struct config *config,
                            struct drover_error *err);

/* A change of the whole configuration. It borrows all but `before`, which the caller clears. */
struct replacement {
    const struct config *wanted;
    enum config_source source;
    const char *title;   /* starts the summary, where counts of the changes follow */
    const char *message; /* or NULL: the summary instead */
    bool force;
    bool only_checks;
    struct config before; /* receives what was in force */
};

/* Puts `wanted` in force, whole or not at all. */
int replacement_make(struct drover_client *client, struct replacement *replacement,
                     struct drover_error *err);
/* Says what a replacement that has been made did. */
void replacement_print(const struct replacement *replacement);

#endif
