/* qconf's options: those that each kind of object brings, and the others. */
#include <string.h>

#include "cli/qconf/qconf.h"

/* clang-format off */
const struct subject subjects[] = {
    { &queue_kind,       "q",     "cluster queue",           21, "cqueue" },
    { &host_kind,        "e",     "execution host",          21, NULL },
    { &host_group_kind,  "hgrp",  "host group",               0, NULL },
    { &pe_kind,          "p",     "parallel environment",    18, NULL },
    { &checkpoint_kind,  "ckpt",  "checkpoint interface",    18, NULL },
    { &template_kind,    "tmpl",  "host template",           16, NULL },
    { &alert_kind,       "alert", "alert",                   11, NULL },
    { &calendar_kind,    "cal",   "calendar",                16, NULL },
    { &project_kind,     "prj",   "project",                  0, NULL },
    { &user_kind,        "user",  "user",                     0, NULL },
    { &user_set_kind,    "u",     "userset",                  7, NULL },
    { &job_class_kind,   "jc",    "job class",               15, NULL },
    { &quota_set_kind,   "rqs",   "resource quota set",       0, NULL },
    { &license_kind,     "lic",   "licence",                 15, NULL },
    { &complex_kind,     "ce",    "complex entry",           11, NULL },
    { &host_config_kind, "conf",  "configuration",           28, NULL },
    { &global_kind,      NULL,    "configuration",           28, NULL },
    { &scheduler_kind,   "sconf", "scheduler configuration", 33, NULL },
    { &share_node_kind,  NULL,    "share tree",               0, NULL },
    { &roles_kind,       NULL,    "role",                     0, NULL },
    { NULL,              NULL,    "object",                   0, NULL },
};

/* The options of every kind. The stem takes the place of "?", and the noun ends the help. */
static const struct form {
    struct option option;
    bool suits_single; /* a kind with one object has it too, and then without a NAME */
} forms[] = {
    { { "-s?",  "NAME,...", "show",               .action = qconf_show }, true },
    { { "-s?l", NULL,       "list",               .action = qconf_list }, false },
    { { "-a?",  "[NAME]",   "add in an editor",   .action = qconf_edit, .verb = VERB_ADD }, false },
    { { "-A?",  "FILE",     "add from a file",    .action = qconf_load, .verb = VERB_ADD }, false },
    { { "-m?",  "NAME",     "change in an editor", .action = qconf_edit, .verb = VERB_MODIFY }, true },
    { { "-M?",  "FILE",     "change from a file", .action = qconf_load, .verb = VERB_MODIFY }, true },
    { { "-d?",  "NAME,...", "delete",             .action = qconf_delete }, false },
};

#define DOES(function, how) .action = (function), .verb = VERB_##how
#define ON_VALUE "KIND ATTRIBUTE VALUE NAME..."
#define ON_FILE "KIND FILE NAME..."
#define ROLE(letter, operand, list, noun) \
    { "-a" letter, operand ",...", "add " noun, DOES(qconf_change_role, ADD), .attribute = (list) }, \
    { "-d" letter, operand ",...", "remove " noun, DOES(qconf_change_role, DELETE), .attribute = (list) }, \
    { "-s" letter, NULL, "list the " noun, .action = qconf_show_role, .attribute = (list) }

/* One of these takes the place of a kind's option of the same name. */
static const struct option others[] = {
    { "-sq", "[QUEUE,...]", "queue: show; QUEUE is NAME[@HOST], or a pattern", .action = qconf_show_queues },
    { "-sds", NULL, "queue: list the overrides for hosts that it is not on", .action = qconf_show_detached },
    { "-cloneq", "OLD NEW", "queue: copy", .action = qconf_clone_queue },
    { "-cq", "QUEUE,...", "queue: delete the jobs that run there", .action = qconf_clean_queues },
    { "-shgrp_tree", "NAME", "host group: show as a tree", .action = qconf_show_group_tree },
    { "-shgrp_resolved", "NAME", "host group: list its hosts", .action = qconf_show_group_hosts },
    { "-au", "USER,... SET,...", "user set: add users, and the set if need be", DOES(qconf_change_users, ADD) },
    { "-du", "USER,... SET,...", "user set: remove users", DOES(qconf_change_users, DELETE) },
    { "-dul", "NAME,...", "user set: delete", .action = qconf_delete, .kind = &user_set_kind },
    { "-sconf", "[HOST,...]", "global or local configuration: show", .action = qconf_show, .kind = &host_config_kind },
    { "-aconf", "HOST", "local configuration: add in an editor", DOES(qconf_edit, ADD), .kind = &host_config_kind },
    { "-mconf", "[HOST]", "global or local configuration: change in an editor", DOES(qconf_edit, MODIFY), .kind = &host_config_kind },
    { "-Mconf", "FILE,...", "the same from files, named \"global\" or after hosts", DOES(qconf_load, MODIFY), .kind = &host_config_kind },
    { "-srqs", "[NAME,...]", "resource quota set: show these, or all", .action = qconf_show_quotas },
    { "-arqs", "[NAME,...]", "resource quota set: add in an editor", DOES(qconf_edit_quotas, ADD) },
    { "-Arqs", "FILE", "resource quota set: add those in a file", DOES(qconf_load_quotas, ADD) },
    { "-mrqs", "[NAME,...]", "resource quota set: change these, or all, in an editor", DOES(qconf_edit_quotas, MODIFY) },
    { "-Mrqs", "FILE [NAME,...]", "resource quota set: replace these, or all, from a file", DOES(qconf_load_quotas, MODIFY) },
    { "-sc", NULL, "all complexes: show", .action = qconf_show_complexes },
    { "-mc", NULL, "all complexes: change in an editor", .action = qconf_edit_complexes },
    { "-Mc", "FILE", "all complexes: replace from a file", .action = qconf_load_complexes },
    { "-sstree", NULL, "share tree: show", .action = qconf_show_tree },
    { "-sst", NULL, "share tree: show as an outline", .action = qconf_outline_tree },
    { "-astree", NULL, "share tree: add in an editor", DOES(qconf_edit_tree, ADD) },
    { "-Astree", "FILE", "share tree: add from a file", DOES(qconf_load_tree, ADD) },
    { "-mstree", NULL, "share tree: change in an editor", DOES(qconf_edit_tree, MODIFY) },
    { "-Mstree", "FILE", "share tree: replace from a file", DOES(qconf_load_tree, MODIFY) },
    { "-dstree", NULL, "share tree: delete", .action = qconf_delete_tree },
    { "-sstnode", "PATH,...", "share tree: show nodes", .action = qconf_show_nodes },
    { "-rsstnode", "PATH,...", "share tree: show nodes, and all under them", .action = qconf_show_branches },
    { "-astnode", "PATH=SHARES,...", "share tree: add nodes", DOES(qconf_change_nodes, ADD) },
    { "-mstnode", "PATH=SHARES,...", "share tree: change nodes", DOES(qconf_change_nodes, MODIFY) },
    { "-dstnode", "PATH,...", "share tree: delete nodes", DOES(qconf_change_nodes, DELETE) },
    { "-clearusage", "[USER,...]", "forget what the ended jobs of these users, or of all, used", .action = qconf_clear_usage },
    ROLE("m", "USER", "managers", "managers"),
    ROLE("o", "USER", "operators", "operators"),
    ROLE("h", "HOST", "admin_hosts", "administrative hosts"),
    ROLE("s", "HOST", "submit_hosts", "submit hosts"),
    { "-sss", NULL, "show the scheduler's host", .action = qconf_show_master },
    { "-aattr", ON_VALUE, "add items to a list", DOES(qconf_change_attribute, ADD) },
    { "-mattr", ON_VALUE, "set a value, or items of a list", DOES(qconf_change_attribute, MODIFY) },
    { "-rattr", ON_VALUE, "replace a value or a whole list", DOES(qconf_change_attribute, REPLACE) },
    { "-dattr", ON_VALUE, "delete items from a list", DOES(qconf_change_attribute, DELETE) },
    { "-Aattr", ON_FILE, "-aattr for each line of a file", DOES(qconf_load_attributes, ADD) },
    { "-Mattr", ON_FILE, "-mattr for each line of a file", DOES(qconf_load_attributes, MODIFY) },
    { "-Rattr", ON_FILE, "-rattr for each line of a file", DOES(qconf_load_attributes, REPLACE) },
    { "-Dattr", ON_FILE, "-dattr for each line of a file", DOES(qconf_load_attributes, DELETE) },
    { "-purge", "KIND ATTRIBUTE,... NAME...", "remove overrides from QUEUE@HOST, or unset attributes", .action = qconf_purge },
    { "-sobjl", "KIND ATTRIBUTE VALUE", "list the objects that have a value, or match a pattern", .action = qconf_list_matching },
};

/* Grid Engine's, by what they are about. One that a table above has is not refused. */
static const struct {
    const char *feature;
    const char *names;
} lacking[] = {
    { "event clients and threads", "-secl -kec -at -kt" },
    { "stopping daemons with qconf; use \"drover stop\"", "-ke -kej -km -ks" },
    { "scheduler traces; use \"drover why\"", "-tsm" },
    { "this list of processors; use qhost", "-sep" },
};
/* clang-format on */

const struct subject *subject_of(const struct object_kind *kind)
{
    const struct subject *subject = subjects;
    while (subject->kind && subject->kind != kind)
        subject++;
    return subject;
}

const struct object_kind *subject_find_kind(const char *name, struct drover_error *err)
{
    struct buffer known = { 0 };
    const struct object_kind *const *kind = config_kinds;
    for (; *kind; kind++) {
        if (strcasecmp(name, (*kind)->name) == 0 || text_equal(name, subject_of(*kind)->alias))
            break;
        buffer_printf(&known, " %s", (*kind)->name);
    }
    if (!*kind)
        error_set(err, DROVER_ERROR_INVALID, "\"%s\" is not one of the kinds of object:%s", name,
                  buffer_text(&known));
    buffer_clear(&known);
    return *kind;
}

bool kind_is_configuration(const struct object_kind *kind)
{
    return kind->is_single || kind == &host_config_kind;
}

static const struct option *find_among(const struct option *options, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(options[i].name, name) == 0)
            return &options[i];
    return NULL;
}

static const char *keep(struct options *options, char *text)
{
    texts_adopt(&options->texts, text);
    return text;
}

static void add_form(struct options *options, const struct subject *subject, struct option option)
{
    const char *gap = strchr(option.name, '?');
    option.name = keep(options, xformat("%.*s%s%s", (int)(gap - option.name), option.name,
                                        subject->stem, gap + 1));
    option.help = keep(options, xformat("%s: %s", subject->kind->noun, option.help));
    option.kind = subject->kind;
    if (subject->kind->is_single && option.action != qconf_load)
        option.operands = NULL;
    if (!find_among(others, LENGTH_OF(others), option.name))
        *ARRAY_PUSH(options) = option;
}

struct options qconf_options_create(void)
{
    struct options options = { 0 };
    for (const struct subject *subject = subjects; subject->kind; subject++)
        for (size_t i = 0; subject->stem && i < LENGTH_OF(forms); i++)
            if (forms[i].suits_single || !subject->kind->is_single)
                add_form(&options, subject, forms[i].option);
    for (size_t i = 0; i < LENGTH_OF(others); i++)
        *ARRAY_PUSH(&options) = others[i];
    return options;
}

void qconf_options_clear(struct options *options)
{
    texts_clear(&options->texts);
    ARRAY_CLEAR(options);
}

static const char *lacking_feature(const char *name)
{
    const char *feature = NULL;
    for (size_t i = 0; !feature && i < LENGTH_OF(lacking); i++) {
        struct texts names = { 0 };
        texts_split(&names, lacking[i].names, " ");
        if (texts_contain(&names, name))
            feature = lacking[i].feature;
        texts_clear(&names);
    }
    return feature;
}

const struct option *qconf_options_find(const struct options *options, const char *name,
                                        struct drover_error *err)
{
    const struct option *option = find_among(options->items, options->count, name);
    if (option)
        return option;
    const char *feature = lacking_feature(name);
    if (feature)
        error_set(err, DROVER_ERROR_INVALID, "%s is not supported: Drover does not offer %s", name,
                  feature);
    else
        error_set(err, DROVER_ERROR_INVALID, "invalid option \"%s\"; --help lists the valid ones",
                  name);
    return NULL;
}
