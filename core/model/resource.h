/* Resources (Grid Engine's "complexes"): what hosts and queues offer and jobs ask for. */
#ifndef DROVER_MODEL_RESOURCE_H
#define DROVER_MODEL_RESOURCE_H

#include "base/error.h"
#include "base/record.h"
#include "base/units.h"

/* Each of these four has a list of Grid Engine's words for it, in the same order. */

enum resource_type {
    RESOURCE_INT,
    RESOURCE_DOUBLE,
    RESOURCE_MEMORY,
    RESOURCE_TIME,
    RESOURCE_BOOL,
    RESOURCE_STRING,
    RESOURCE_RESTRING,
    RESOURCE_CSTRING,
    RESOURCE_HOST,
    RESOURCE_RSMAP, /* only in a configuration: a resource is then an INT with `is_map` */
};

/* How a request must compare with what is offered. */
enum relation {
    RELATION_EQUAL,
    RELATION_UNEQUAL,
    RELATION_AT_MOST,
    RELATION_BELOW,
    RELATION_AT_LEAST,
    RELATION_ABOVE,
    RELATION_EXCLUSIVE,
};

enum requestable {
    REQUESTABLE_NO,
    REQUESTABLE_YES,
    REQUESTABLE_FORCED
};

enum consumption {
    CONSUMED_NEVER,
    CONSUMED_PER_SLOT,
    CONSUMED_PER_JOB,
    CONSUMED_PER_HOST
};

extern const char *const resource_type_words[];
extern const char *const relation_words[];
extern const char *const requestable_words[];
extern const char *const consumption_words[];

enum resource_origin {
    ORIGIN_GRID_ENGINE,
    ORIGIN_DROVER, /* a site that moves over may have its own use for the name */
    ORIGIN_SITE
};

struct resource {
    const char *name;
    const char *shortcut;
    enum resource_type type;
    enum relation relation;
    enum requestable requestable;
    enum consumption consumption;
    enum resource_origin origin;
    bool is_pooled;      /* a name for memory: a request also draws on RESOURCE_MEMORY_POOL */
    bool is_map;         /* an RSMAP: each unit has an id */
    bool is_brokered;    /* a licence; see license.h */
    bool is_remote;      /* one that another cluster grants */
    double fallback;     /* what a job that does not ask consumes */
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
    RESOURCE_QNAME,
    RESOURCE_NUM_PROC,
    RESOURCE_MEM_TOTAL,
    RESOURCE_MEMORY_POOL,
    CORE_RESOURCE_COUNT,
    RESOURCE_EXCLUSIVE = CORE_RESOURCE_COUNT,
};

/* The built-in ones come first, at their fixed indexes. */
struct resources {
    const struct resource *items;
    size_t count;
};

/* An amount, or a string. */
struct value {
    char *text; /* NULL for an amount */
    double number;
};

/* A value of the resource with that index. */
struct resource_value {
    size_t resource;
    struct value value;
};

struct resource_values {
    ARRAY_MEMBERS(struct resource_value);
};

/* A value that a sensor reported. Text is read as the type of the resource of that name. */
struct load_value {
    char *name;
    char *text;
    double number;
    bool fixed;  /* it does not vary with the load */
    bool global; /* it is the cluster's, and not the host's */
};

struct load_values {
    ARRAY_MEMBERS(struct load_value);
};

/* A new number for one of the values of a host's last report. */
struct load_change {
    int64_t place; /* in the report, from 0 */
    double number;
};

struct load_changes {
    ARRAY_MEMBERS(struct load_change);
};

extern const struct schema load_value_schema;
extern const struct schema load_change_schema;
extern const struct resources builtin_resources;

/* The resource that a person means by this name or shortcut, in any letter case; or NULL. */
const struct resource *resources_find(const struct resources *resources, const char *name);
/* The same, by its full name only. */
const struct resource *resources_find_exact(const struct resources *resources, const char *name);
/* Says that there is none of that name, suggests the nearest, and returns -1. */
int resources_refuse_unknown(const struct resources *resources, const char *name,
                             struct drover_error *err);

size_t resource_index(const struct resources *resources, const struct resource *resource);
bool resource_is_textual(const struct resource *resource);
bool resource_ignores_case(const struct resource *resource);

/* Reads an amount, or copies a string. The caller frees `value->text`. */
int resource_parse(const struct resource *resource, const char *text, struct value *value,
                   struct drover_error *err);

/* Refuses a fraction of an INT. */
int resource_check_whole(const struct resource *resource, double amount, struct drover_error *err);

/* A value as listings show it, such as "23.346G". The caller frees the result. */
char *resource_format(const struct resource *resource, const struct value *value) NEVER_NULL;

/* An amount with no needless digits, such as "2" or "1.500G". */
struct label resource_format_amount(const struct resource *resource, double amount);

/* Whether what is offered meets a request, whose text is a pattern. */
bool resource_satisfies(const struct resource *resource, const struct value *requested,
                        const struct value *offered);

/* The value of the resource with that index, or NULL. */
const struct value *resource_values_get(const struct resource_values *values, size_t resource);
void resource_values_clear(struct resource_values *values);

/* Whether a limit is multiplied by the job's slots on a host. */
bool limit_is_per_slot(enum resource_index limit);

#endif
