/* Resources (Grid Engine's "complexes"): what hosts and queues offer and jobs ask for. */
#ifndef DROVER_MODEL_RESOURCE_H
#define DROVER_MODEL_RESOURCE_H

#include "base/error.h"
#include "base/record.h"
#include "base/units.h"

enum resource_type {
    RESOURCE_INT,
    RESOURCE_DOUBLE,
    RESOURCE_MEMORY,
    RESOURCE_TIME,
    RESOURCE_BOOL,
    RESOURCE_STRING,
    RESOURCE_HOST,
};

/* How a request must compare with what is offered. */
enum relation {
    RELATION_EQUAL,
    RELATION_AT_MOST,
    RELATION_AT_LEAST
};

struct resource {
    const char *name;
    const char *shortcut;
    enum resource_type type;
    enum relation relation;
    bool requestable;
    bool consumable;
    const char *ceiling; /* the resource that this one never exceeds, or NULL */
};

/* Indexes of the resources that the core itself gives a meaning to. Limits come first. */
enum resource_index {
    RESOURCE_S_RT,
    RESOURCE_H_RT,
    RESOURCE_S_CPU,
    RESOURCE_H_CPU,
    RESOURCE_S_FSIZE,
    RESOURCE_H_FSIZE,
    RESOURCE_S_DATA,
    RESOURCE_H_DATA,
    RESOURCE_S_STACK,
    RESOURCE_H_STACK,
    RESOURCE_S_CORE,
    RESOURCE_H_CORE,
    RESOURCE_S_RSS,
    RESOURCE_H_RSS,
    RESOURCE_S_VMEM,
    RESOURCE_H_VMEM,
    LIMIT_COUNT,
    RESOURCE_SLOTS = LIMIT_COUNT,
    RESOURCE_HOSTNAME,
};

struct resources {
    const struct resource *items;
    size_t count;
};

/* An amount, or a string. */
struct value {
    char *text; /* NULL for an amount */
    double number;
};

/* A value that a sensor reported. */
struct load_value {
    char *name;
    char *text;
    double number;
    bool fixed; /* it does not vary with the load */
};

struct load_values {
    ARRAY_MEMBERS(struct load_value);
};

extern const struct schema load_value_schema;
extern const struct resources builtin_resources;

/* The resource with this name or shortcut, in any letter case; or NULL. */
const struct resource *resources_find(const struct resources *resources, const char *name);
bool resource_is_textual(const struct resource *resource);
/* "MEMORY" and "<=", as qconf shows them. */
const char *resource_type_name(const struct resource *resource);
const char *resource_relation_name(const struct resource *resource);

/* Reads an amount, or checks and copies a pattern. The caller frees `value->text`. */
int resource_parse(const struct resource *resource, const char *text, struct value *value,
                   struct drover_error *err);
/* A value as listings show it, such as "23.346G". The caller frees the result. */
char *resource_format(const struct resource *resource, const struct value *value) NEVER_NULL;
/* Whether what is offered meets a request. */
bool resource_satisfies(const struct resource *resource, const struct value *requested,
                        const struct value *offered);
/* Whether a limit is multiplied by the job's slots on a host. */
bool limit_is_per_slot(enum resource_index limit);

#endif
