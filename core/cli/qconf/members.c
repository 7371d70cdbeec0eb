/* Lists of people and hosts: the members of user sets, and the roles. */
#include <string.h>

#include "cli/json.h"
#include "cli/qconf/change.h"
#include "libdrover/configure.h"

#define SUPERUSER "root"

static const struct role {
    const char *attribute;
    const char *noun;
    bool is_of_hosts;
    bool has_owner;
} roles[] = {
    { "managers", "manager", .has_owner = true },
    { "operators", "operator", .has_owner = false },
    { "admin_hosts", "administrative host", .is_of_hosts = true },
    { "submit_hosts", "submit host", .is_of_hosts = true },
};

/* A change to a list. As in Grid Engine, a name that needs none fails without stopping the rest. */
struct membership {
    const struct command *command;
    const struct role *role;
    struct texts fixed; /* those who always have the role */
    bool *skipped;
};

static char **find_member(const struct texts *members, const char *name, bool is_host)
{
    ARRAY_EACH(member, members)
        if ((is_host ? strcasecmp : strcmp)(*member, name) == 0)
            return member;
    return NULL;
}

/* Returns whether the list has changed. */
static bool change_member(struct texts *members, enum verb verb, const char *name, bool is_host)
{
    char **found = find_member(members, name, is_host);
    if ((verb == VERB_ADD) == (found != NULL))
        return false;
    if (found) {
        free(*found);
        ARRAY_REMOVE(members, found);
    } else {
        texts_add(members, name);
    }
    return true;
}

static int store(struct config_object *object, const char *attribute, const struct texts *members,
                 struct drover_error *err)
{
    /* The last comma keeps a lone member "none" from being taken for an empty list. */
    char *joined = texts_join(members, ",");
    char *list = xformat("%s,", joined);
    int status = config_set(object, attribute, NULL, list, err);
    free(list);
    free(joined);
    return status;
}

static void skip(struct edit *edit, const struct membership *membership, char *reason)
{
    texts_adopt(&edit->remarks, reason);
    *membership->skipped = true;
}

static int change_set(struct edit *edit, const struct membership *membership, const char *name,
                      struct drover_error *err)
{
    enum verb verb = membership->command->option->verb;
    struct config_object *set = verb == VERB_ADD && !config_find(edit->config, &user_set_kind, name)
                                    ? config_add(edit->config, &user_set_kind, name, err)
                                    : config_require(edit->config, &user_set_kind, name, err);
    if (!set)
        return -1;
    struct texts users = { 0 };
    struct texts members = { 0 };
    texts_split(&users, membership->command->words.items[0], ", \t\r\n");
    config_get_names(set, "entries", &members);
    ARRAY_EACH(user, &users) {
        if (!change_member(&members, verb, *user, false))
            skip(edit, membership,
                 xformat("\"%s\" is %s in access list \"%s\"", *user,
                         verb == VERB_ADD ? "already" : "not", name));
        else if (verb == VERB_ADD)
            texts_adopt(&edit->remarks, xformat("added \"%s\" to access list \"%s\"", *user, name));
        else
            texts_adopt(&edit->remarks,
                        xformat("deleted user \"%s\" from access list \"%s\"", *user, name));
    }
    int status = users.count ? store(set, "entries", &members, err)
                             : INVALID(err, "the list of users is empty");
    texts_clear(&members);
    texts_clear(&users);
    return status;
}

static int change_sets(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct membership *membership = context;
    *membership->skipped = false;
    struct texts names = { 0 };
    int status = command_names(membership->command, 1, &names, err);
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = change_set(edit, membership, names.items[i], err);
    texts_clear(&names);
    return status;
}

static int run(struct membership membership, edit_function *function, struct drover_error *err)
{
    bool skipped = false;
    membership.skipped = &skipped;
    if (edit_run(membership.command, function, &membership, err) < 0)
        return -1;
    *err->message = '\0';
    return skipped ? -1 : 0;
}

int qconf_change_users(const struct command *command, struct drover_error *err)
{
    return run((struct membership){ .command = command }, change_sets, err);
}

static const struct role *role_of(const struct command *command)
{
    const struct role *role = roles;
    while (!text_equal(role->attribute, command->option->attribute))
        role++;
    return role;
}

static int find_fixed(const struct command *command, struct texts *fixed, struct drover_error *err)
{
    const struct role *role = role_of(command);
    struct status master;
    if (edit_ask_master(command, &master, err) < 0)
        return -1;
    if (role->is_of_hosts)
        texts_add(fixed, master.host);
    if (role->has_owner) {
        texts_add(fixed, SUPERUSER);
        change_member(fixed, VERB_ADD, text_or(master.owner, SUPERUSER), false);
    }
    record_clear(&status_schema, &master);
    return 0;
}

static int change_holder(struct edit *edit, const struct membership *membership,
                         struct texts *holders, const char *name, struct drover_error *err)
{
    const struct role *role = membership->role;
    enum verb verb = membership->command->option->verb;
    bool is_fixed = find_member(&membership->fixed, name, role->is_of_hosts) != NULL;
    if (is_fixed && verb == VERB_DELETE)
        return INVALID(err, "may not remove \"%s\" from the %s list: it always belongs there", name,
                       role->noun);
    if (!is_fixed && change_member(holders, verb, name, role->is_of_hosts))
        edit_report(edit, verb, name, role->noun);
    else if (verb == VERB_DELETE)
        skip(edit, membership, xformat("%s \"%s\" does not exist", role->noun, name));
    else
        skip(edit, membership, xformat("%s \"%s\" already exists", role->noun, name));
    return 0;
}

static int change_role(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct membership *membership = context;
    const struct role *role = membership->role;
    *membership->skipped = false;
    struct config_object *object = config_single(edit->config, &roles_kind);
    struct texts names = { 0 };
    struct texts holders = { 0 };
    config_get_names(object, role->attribute, &holders);
    int status = command_names(membership->command, 0, &names, err);
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = change_holder(edit, membership, &holders, names.items[i], err);
    /* Grid Engine lets a host be added again. */
    if (role->is_of_hosts && membership->command->option->verb == VERB_ADD)
        *membership->skipped = false;
    if (status == 0)
        status = store(object, role->attribute, &holders, err);
    texts_clear(&holders);
    texts_clear(&names);
    return status;
}

int qconf_change_role(const struct command *command, struct drover_error *err)
{
    struct membership membership = { .command = command, .role = role_of(command) };
    int status = find_fixed(command, &membership.fixed, err);
    if (status == 0)
        status = run(membership, change_role, err);
    texts_clear(&membership.fixed);
    return status;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int qconf_show_role(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    const struct role *role = role_of(command);
    struct texts fixed = { 0 };
    struct texts holders = { 0 };
    config_get_names(config_single(&config, &roles_kind), role->attribute, &holders);
    int status = find_fixed(command, &fixed, err);
    ARRAY_EACH(name, &fixed)
        change_member(&holders, VERB_ADD, *name, role->is_of_hosts);
    ARRAY_SORT(&holders, compare_names);
    if (status == 0)
        status = command_print_names(command, &holders, role->noun, err);
    texts_clear(&holders);
    texts_clear(&fixed);
    record_clear(&config_schema, &config);
    return status;
}

int qconf_show_master(const struct command *command, struct drover_error *err)
{
    struct status master;
    if (edit_ask_master(command, &master, err) < 0)
        return -1;
    print_names(&(struct texts){ &master.host, 1 }, command->json);
    record_clear(&status_schema, &master);
    return 0;
}
