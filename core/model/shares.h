/* What the configuration says about shares: the tree, the weights of usage, and the scopes. */
#ifndef DROVER_MODEL_SHARES_H
#define DROVER_MODEL_SHARES_H

#include "model/host_groups.h"

#define SHARE_ROOT "/"
#define SHARE_DEFAULT "default"

enum {
    SHARE_MAX_DEPTH = 16,
    SHARE_MAX_SCOPES = 64
};

/* share_layout.c */

/* One node of the configured tree. Its texts belong to the configuration. */
struct share_entry {
    const char *path;
    const char *name;    /* the last part of the path */
    const char *project; /* that it is, or is under; or NULL */
    bool is_project;
    int64_t shares;
    size_t depth;
    size_t parent; /* the root is its own */
    struct integers children;
};

/* Depth first from the root, with siblings by seq_no and then by name. Empty without a tree. */
struct share_layout {
    ARRAY_MEMBERS(struct share_entry);
};

/* Nodes that have no parent are left out. */
struct share_layout share_layout_create(const struct config *config);
void share_layout_clear(struct share_layout *layout);

/* The path of a child, and that of the parent of any node but the root. The caller frees them. */
char *share_path_below(const char *path, const char *name) NEVER_NULL;
char *share_path_above(const char *path) NEVER_NULL;
int share_path_check(const char *path, struct drover_error *err);

/* Checks that the nodes make one tree, in which every job has one place at most. */
int share_layout_check(const struct config *config, struct config_place *place,
                       struct drover_error *err);

/* share_settings.c */

struct usage_weights {
    double wallclock;
    double cpu;
    double mem;
    double io;
};

/* Reads a usage_weight_list. What it does not name has no weight. */
int usage_weights_parse(const char *list, struct usage_weights *weights, struct drover_error *err);
int check_usage_weights(const char *value, struct drover_error *err);
int check_compensation_factor(const char *value, struct drover_error *err);

/* One of fairshare_scopes: "global", a queue, or a host group. */
struct share_scope {
    char *name;
    struct host_set hosts; /* of a group */
};

struct scopes {
    ARRAY_MEMBERS(struct share_scope);
};

/* Fills zeroed scopes, which borrow from the configuration. Clear them even after a failure. */
int scopes_read(struct scopes *scopes, const struct config *config, struct drover_error *err);
void scopes_clear(struct scopes *scopes);
bool scope_is_cluster(const struct share_scope *scope);
bool scope_is_partition(const struct share_scope *scope);
bool scope_holds(const struct share_scope *scope, const char *queue, const char *host);

#endif
