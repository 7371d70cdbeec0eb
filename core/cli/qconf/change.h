/* One change by qconf: made on a copy, checked, summed up, put in force whole, and reported. */
#ifndef DROVER_CLI_QCONF_CHANGE_H
#define DROVER_CLI_QCONF_CHANGE_H

#include "cli/qconf/qconf.h"

struct edit {
    struct config *config;    /* to be changed */
    struct config before;     /* as it is in force */
    char *summary;            /* if it stays NULL, the differences are summed up */
    bool reports_on_stdout;   /* as Grid Engine's -?attr options do */
    struct texts reports;     /* for when it is in force, each after "USER@HOST" */
    struct texts remarks;     /* the same, for standard error */
    struct texts non_changes; /* what was so already; printed where the reports are */
    struct settings places;   /* where in a file each value came from */
};

/* It is called again, with a fresh edit, if someone else changes the configuration meanwhile. */
typedef int edit_function(struct edit *edit, const void *context, struct drover_error *err);

/* Adds the hosts that changed objects name, too. Nothing is changed if it fails. */
int edit_run(const struct command *command, edit_function *function, const void *context,
             struct drover_error *err);

/* Frees all but the configuration that is being changed. */
void edit_clear(struct edit *edit);
/* Adds, as execution hosts, those that changed objects name. */
void edit_add_named_hosts(struct edit *edit);

/* Asks the master who it and the caller are. The caller clears the status. */
int edit_ask_master(const struct command *command, struct status *master, struct drover_error *err);
/* Fails unless the caller is a manager. */
int edit_check_manager(const struct command *command, struct drover_error *err);

/* Reports that `name` was added to, modified in or removed from a list. */
void edit_report(struct edit *edit, enum verb verb, const char *name, const char *list_name);
/* Notes where an attribute's value came from, or with "" the whole object. */
void edit_note_place(struct edit *edit, const struct config_object *object, const char *attribute,
                     const char *place);

/* A host or group, in the letter case that the configuration has it in. */
const char *edit_spell_hosts(const struct edit *edit, const char *hosts) NEVER_NULL;
/* As config_set, but it refuses a value that could not be read back from a listing. */
int edit_set(const struct edit *edit, struct config_object *object, const char *attribute,
             const char *hosts, const char *value, struct drover_error *err);
/* Replaces an attribute's value and all its overrides with those of "3,[node1=1]". */
int edit_replace(const struct edit *edit, struct config_object *object,
                 const struct attribute *attribute, const char *value, struct drover_error *err);
/* Gives an attribute its default again, with no overrides. */
void edit_unset(struct config_object *object, const struct attribute *attribute);

/* qconf_differences.c */

/* The same object in another configuration, or NULL. One of an unknown kind never changes. */
const struct config_object *counterpart(const struct config *config,
                                        const struct config_object *object);
/* One line on what was added, changed and deleted. The caller frees it. */
char *differences_sum_up(const struct config *before, const struct config *after) NEVER_NULL;
/* Appends a remark for each attribute that has been given a value, but has no meaning here. */
void differences_find_idle(const struct config *before, const struct config *after,
                           struct texts *remarks);

#endif
