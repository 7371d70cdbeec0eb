/*
 * The cluster's configuration: named objects whose attributes are text, as config_kinds.h declares
 * them. Objects and attributes are kept sorted, and an object holds only what differs from its
 * defaults, so two configurations that mean the same are the same.
 */
#ifndef DROVER_MODEL_CONFIG_H
#define DROVER_MODEL_CONFIG_H

#include "model/config_value.h"

#define DEFAULT_QUEUE "all.q"
#define CONFIG_MAX_RESERVATION_DEPTH 1000

/* An attribute is kept under its name; an override under "NAME@HOST" or "NAME@@GROUP". */
struct config_object {
    char *kind;
    char *name;
    struct settings attributes;
};

struct config_objects {
    ARRAY_MEMBERS(struct config_object);
};

/* These values are stored, and so are fixed. */
enum config_source {
    SOURCE_INIT,
    SOURCE_QCONF,
    SOURCE_APPLY,
    SOURCE_ROLLBACK,
    SOURCE_JOIN
};

struct config {
    int64_t revision;
    struct config_objects objects;
    /* How this revision came about. */
    int64_t time;
    char *author;
    int64_t source; /* enum config_source */
    char *summary;
    int64_t token;  /* random; a change that is sent again is made only once */
    int64_t edited; /* the first revision since the last apply that no apply made; or 0 */
};

/* Where a fault lies. It borrows from the configuration. */
struct config_place {
    const struct config_object *object;
    const char *key; /* NULL for the object as a whole */
};

extern const struct schema config_schema, config_object_schema;
extern const char *const config_source_names[];

/* A new cluster on one host. The caller clears the result. */
struct config config_create(const char *host, int64_t slots);

/* Sorts a configuration that has come from elsewhere, and adds the objects that always exist. */
void config_complete(struct config *config);

/* Whether an object always exists: the single ones, the global host and the built-in complexes. */
bool config_is_built_in(const struct config_object *object);

/* Whether they have the same objects. */
bool config_same(const struct config *a, const struct config *b);
bool config_object_same(const struct config_object *a, const struct config_object *b);

/* Pointers to objects last until one is added or removed. */

/* The objects of one kind, in order of name. The result borrows. */
struct config_objects config_all(const struct config *config, const struct object_kind *kind);
/* The object, or NULL. */
struct config_object *config_find(const struct config *config, const struct object_kind *kind,
                                  const char *name);
/* The same, with an error that suggests the nearest name. */
struct config_object *config_require(const struct config *config, const struct object_kind *kind,
                                     const char *name, struct drover_error *err);
/* The one object of a single kind, in a complete configuration. */
struct config_object *config_single(const struct config *config, const struct object_kind *kind);
/* Adds an object that has all its defaults. NULL if the name is taken or not valid. */
struct config_object *config_add(struct config *config, const struct object_kind *kind,
                                 const char *name, struct drover_error *err);
void config_remove(struct config *config, struct config_object *object);

/* NULL for a kind that this version does not know. */
const struct object_kind *config_kind_of(const struct config_object *object);

/*
 * Sets an attribute, or with `hosts` its override for a host or @group. A NULL value removes the
 * setting. Only the value's own syntax is checked; config_check does the rest. A complex's type
 * decides some of its defaults, so set that first.
 */
int config_set(struct config_object *object, const char *attribute, const char *hosts,
               const char *value, struct drover_error *err);

/* An attribute's value or default; NULL if the object's kind has no such attribute. */
const char *config_get(const struct config_object *object, const char *attribute);
/* The same for what value_number and value_items read. */
double config_get_number(const struct config_object *object, const char *attribute);
void config_get_names(const struct config_object *object, const char *attribute,
                      struct texts *names);

/* What has been set, for `hosts` or else for all; or NULL. */
const char *config_get_own(const struct config_object *object, const char *attribute,
                           const char *hosts);
const char *config_default(const struct config_object *object,
                           const struct attribute *attribute) NEVER_NULL;

/* The two halves of a key: its attribute, or NULL if that is unknown; its hosts, or NULL. */
const struct attribute *config_key_attribute(const struct config_object *object, const char *key);
const char *config_key_hosts(const char *key);

/*
 * Checks a complete configuration as a whole: every value, reference and formula. The message
 * names the object and attribute at fault, and `place` receives them.
 */
int config_check(const struct config *config, struct config_place *place, struct drover_error *err);
/*
 * After config_check has failed at `place`, looks for a further mistake in the objects that follow
 * it, as config_check does. Returns 0 if there is none.
 */
int config_check_further(const struct config *config, struct config_place *place,
                         struct drover_error *err);

#endif
