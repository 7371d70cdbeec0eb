/* What the parts of qconf share: the kinds as qconf knows them, and what each option does. */
#ifndef DROVER_CLI_QCONF_QCONF_H
#define DROVER_CLI_QCONF_QCONF_H

#include "cli/cli.h"

/* The name of an object that has only defaults, and is not there yet. */
#define TEMPLATE_NAME "template"

/* A kind of object. A row with a stem brings its -s, -s?l, -a, -A, -m, -M and -d options. */
struct subject {
    const struct object_kind *kind;
    const char *stem;      /* as "q" in -sq; NULL if it has none of these options */
    const char *list_name; /* as in `added "x" to cluster queue list` */
    int width;             /* of the attributes' names in a listing */
    const char *alias;     /* a second name for the kind, as in -mattr; or NULL */
};

/* Ended by a row without a kind. */
extern const struct subject subjects[];

const struct subject *subject_of(const struct object_kind *kind) NEVER_NULL;
/* The kind that the first word after -mattr and its kin names, or NULL. */
const struct object_kind *subject_find_kind(const char *name, struct drover_error *err);
/* Whether it is one of those that Grid Engine calls configurations, which list no name. */
bool kind_is_configuration(const struct object_kind *kind);

/* What an option does, where several share an action. */
enum verb {
    VERB_ADD,
    VERB_MODIFY,
    VERB_REPLACE,
    VERB_DELETE
};

struct command;

/* It may print. A failure with an empty message has been reported already. */
typedef int qconf_action(const struct command *command, struct drover_error *err);

struct option {
    const char *name;
    const char *operands; /* their names; the last may be "[OPTIONAL]" or "MANY..." */
    const char *help;
    qconf_action *action;
    const struct object_kind *kind;
    enum verb verb;
    const char *attribute; /* the list of roles that it is about */
};

/* One option as it was given. */
struct command {
    struct drover_client *client;
    const struct option *option;
    struct texts words;
    bool json;
};

struct options {
    ARRAY_MEMBERS(struct option);
    struct texts texts; /* what the rows borrow */
};

/* Every option of qconf. */
struct options qconf_options_create(void);
void qconf_options_clear(struct options *options);
/* The option of that name; or NULL, with an error that says why there is none. */
const struct option *qconf_options_find(const struct options *options, const char *name,
                                        struct drover_error *err);

/* Appends the names in the command's words from number `first` on. There must be one at least. */
int command_names(const struct command *command, size_t first, struct texts *names,
                  struct drover_error *err);
/* The kind of the object of that name: among the local configurations, "global" is not one. */
const struct object_kind *command_kind(const struct command *command, const char *name) NEVER_NULL;
/* Prints names; or else fails, as Grid Engine does, saying that there is no `noun`. */
int command_print_names(const struct command *command, const struct texts *names, const char *noun,
                        struct drover_error *err);

/* qconf_show.c */
qconf_action qconf_show, qconf_list, qconf_show_group_tree, qconf_show_group_hosts;
/* qconf_queues.c */
qconf_action qconf_show_queues, qconf_show_detached, qconf_list_matching, qconf_clone_queue,
    qconf_clean_queues;
/* qconf_objects.c */
qconf_action qconf_load, qconf_edit, qconf_delete;
/* qconf_complexes.c */
qconf_action qconf_show_complexes, qconf_load_complexes, qconf_edit_complexes;
/* qconf_quotas.c */
qconf_action qconf_show_quotas, qconf_load_quotas, qconf_edit_quotas;
/* qconf_attributes.c */
qconf_action qconf_change_attribute, qconf_load_attributes, qconf_purge;
/* qconf_tree_show.c */
qconf_action qconf_show_tree, qconf_outline_tree, qconf_show_nodes, qconf_show_branches;
/* qconf_tree_change.c */
qconf_action qconf_load_tree, qconf_edit_tree, qconf_delete_tree, qconf_change_nodes,
    qconf_clear_usage;
/* qconf_members.c */
qconf_action qconf_change_users, qconf_change_role, qconf_show_role, qconf_show_master;

#endif
