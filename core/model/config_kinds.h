/*
 * The kinds of configuration object. Each declares its attributes once, and that table drives the
 * defaults, the checks, the files, qconf, JSON and the manual's page of settings.
 */
#ifndef DROVER_MODEL_CONFIG_KINDS_H
#define DROVER_MODEL_CONFIG_KINDS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

#define CONFIG_NONE "NONE"
#define CONFIG_GLOBAL "global"
#define CHECKPOINT_LIST "ckpt_list"

enum attribute_type {
    ATTRIBUTE_COUNT,
    ATTRIBUTE_REAL,
    ATTRIBUTE_BOOLEAN,
    ATTRIBUTE_TIME,
    ATTRIBUTE_MEMORY,
    ATTRIBUTE_TEXT,
    ATTRIBUTE_WORD,    /* one of `words` */
    ATTRIBUTE_FORMULA, /* as in formula.h, or NONE */
    ATTRIBUTE_RULES,   /* as in quota_rule.h, or NONE */
    /* The rest are lists, and NONE when they are empty. */
    ATTRIBUTE_WORDS,      /* some of `words` */
    ATTRIBUTE_NAMES,      /* of users, plugins or files */
    ATTRIBUTE_REFERENCES, /* names of objects of the kind `target` */
    ATTRIBUTE_HOSTS,      /* hosts and @groups */
    ATTRIBUTE_VALUES,     /* RESOURCE=VALUE */
    ATTRIBUTE_FACTORS,    /* RESOURCE=NUMBER */
    ATTRIBUTE_PAIRS,      /* NAME[=VALUE] */
};

struct attribute {
    const char *name;
    enum attribute_type type;
    const char *fallback;
    const char *help;         /* NULL if it has no meaning here, and is only kept */
    const char *const *words; /* ended by NULL */
    const struct object_kind *target;
    /* Optional: a further check of a value other than NONE. */
    int (*check)(const char *value, struct drover_error *err);
    bool has_commas; /* between the items of a list, and not spaces */
    bool is_single;  /* a list of one item at most */
    bool is_added;   /* Grid Engine does not have it */
    bool is_uniform; /* in a queue: the same on every host */
};

struct object_kind {
    const char *name;     /* in the store, and in qconf -mattr */
    const char *noun;     /* in messages */
    const char *section;  /* in files */
    const char *name_key; /* the label of an object's name in qconf's listings */
    const char *help;
    const struct attribute *attributes;
    size_t attribute_count;
    bool is_single;     /* there is exactly one, named CONFIG_GLOBAL */
    bool has_overrides; /* attributes may differ by host and host group */
    bool ignores_case;  /* in names */
};

extern const struct object_kind global_kind, scheduler_kind, roles_kind, complex_kind, host_kind,
    host_config_kind, host_group_kind, user_set_kind, project_kind, user_kind, pe_kind,
    calendar_kind, queue_kind, job_class_kind;

extern const struct object_kind quota_set_kind;

extern const struct object_kind share_node_kind;
extern const struct object_kind checkpoint_kind;
extern const struct object_kind template_kind;
extern const struct object_kind license_kind;
extern const struct object_kind alert_kind;

/* All of them, each before those that refer to it as far as may be, and then NULL. */
extern const struct object_kind *const config_kinds[];

/* A well-known way to schedule: some plugins, and one of the scheduler's settings. */
struct policy_preset {
    const char *name;
    const char *policies;
    const char *attribute;
    const char *value;
};

/* Ended by one with no name. */
extern const struct policy_preset policy_presets[];

/* The kind of that name, or NULL. */
const struct object_kind *config_find_kind(const char *name);

/* The attribute of that name, in any letter case; or NULL, with an error unless that is NULL. */
const struct attribute *kind_find_attribute(const struct object_kind *kind, const char *name,
                                            struct drover_error *err);

/* Checks a name for an object. */
int kind_check_name(const struct object_kind *kind, const char *name, struct drover_error *err);

#endif
