/*
 * The cluster's configuration: named objects whose attributes are text. Each kind of object
 * declares its attributes once, in config_kinds.c, and that table drives defaults, checks and
 * qconf. An object stores only the attributes that have been set.
 */
#ifndef DROVER_MODEL_CONFIG_H
#define DROVER_MODEL_CONFIG_H

#include "base/error.h"
#include "model/setting.h"

#define CONFIG_NONE "NONE"
#define CONFIG_GLOBAL "global"
#define DEFAULT_QUEUE "all.q"

enum attribute_type {
    ATTRIBUTE_COUNT,
    ATTRIBUTE_BOOLEAN,
    ATTRIBUTE_TIME,
    ATTRIBUTE_MEMORY,
    ATTRIBUTE_PATH,
    ATTRIBUTE_WORD,       /* one of `words` */
    ATTRIBUTE_REFERENCES, /* names of objects of the kind `target`, or NONE */
    ATTRIBUTE_CONSTANT,   /* shown for Grid Engine's sake; only the default is accepted */
};

struct attribute {
    const char *name;
    enum attribute_type type;
    const char *fallback;
    const char *words; /* separated by spaces */
    const char *target;
};

struct object_kind {
    const char *name;     /* as in qconf -mattr */
    const char *name_key; /* the label of an object's name in qconf's listings */
    const struct attribute *attributes;
    size_t attribute_count;
};

struct config_object {
    char *kind;
    char *name;
    struct settings attributes;
};

struct config {
    int64_t revision;
    ARRAY_OF(struct config_object) objects;
};

extern const struct schema config_schema;
extern const struct object_kind global_kind, host_kind, queue_kind, pe_kind;

/* The kind of that name, or NULL. */
const struct object_kind *config_find_kind(const char *name);
/* The object, or NULL. */
struct config_object *config_find(const struct config *config, const struct object_kind *kind,
                                  const char *name);
bool config_is(const struct config_object *object, const struct object_kind *kind);
/* An attribute's value or default; NULL if the object's kind has no such attribute. */
const char *config_get(const struct config_object *object, const char *attribute);
/* The same for a count, truth value, time or size in a checked configuration. */
double config_get_number(const struct config_object *object, const char *attribute);
/* Appends the names in a list. */
void config_get_names(const struct config_object *object, const char *attribute,
                      struct texts *names);

/* Sets one attribute of an existing object, if the value is valid. */
int config_set(struct config *config, const char *kind, const char *name, const char *attribute,
               const char *value, struct drover_error *err);
/* A new cluster on one host. The caller clears the result. */
struct config config_create(const char *host, int64_t slots);

#endif
