#include "model/resource.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/caseless.h"
#include "base/spelling.h"
#include "model/pattern.h"

#define RECORD struct load_value
SCHEMA(load_value, REQUIRED(1, name), FIELD(2, text), FIELD(3, number), FIELD(4, fixed),
       FIELD(5, global));
#undef RECORD

#define RECORD struct load_change
SCHEMA(load_change, FIELD(1, place), FIELD(2, number));
#undef RECORD

const char *const resource_type_words[] = { "INT",  "DOUBLE", "MEMORY",   "TIME",
                                            "BOOL", "STRING", "RESTRING", "CSTRING",
                                            "HOST", "RSMAP",  NULL };
const char *const relation_words[] = { "==", "!=", "<=", "<", ">=", ">", "EXCL", NULL };
const char *const requestable_words[] = { "NO", "YES", "FORCED", NULL };
const char *const consumption_words[] = { "NO", "YES", "JOB", "HOST", NULL };

const struct resource *resources_find_exact(const struct resources *resources, const char *name)
{
    ARRAY_EACH(resource, resources)
        if (caseless_equal(resource->name, name))
            return resource;
    return NULL;
}

/* A full name comes before a shortcut, but a site's shortcut before a name that Drover added. */
const struct resource *resources_find(const struct resources *resources, const char *name)
{
    const struct resource *found = resources_find_exact(resources, name);
    if (found && found->origin != ORIGIN_DROVER)
        return found;
    ARRAY_EACH(resource, resources)
        if ((!found || resource->origin == ORIGIN_SITE) && caseless_equal(resource->shortcut, name))
            found = resource;
    return found;
}

int resources_refuse_unknown(const struct resources *resources, const char *name,
                             struct drover_error *err)
{
    struct spelling spelling = { .typed = name };
    ARRAY_EACH(resource, resources)
        spelling_consider(&spelling, resource->name);
    return INVALID(err, "unknown resource \"%s\"%s", name,
                   spelling.best ? spelling_hint(&spelling).text
                                 : "; qconf -sc lists the known ones");
}

size_t resource_index(const struct resources *resources, const struct resource *resource)
{
    return (size_t)(resource - resources->items);
}

bool resource_is_textual(const struct resource *resource)
{
    return resource->type >= RESOURCE_STRING;
}

bool resource_ignores_case(const struct resource *resource)
{
    return resource->type == RESOURCE_CSTRING || resource->type == RESOURCE_HOST;
}

int resource_parse(const struct resource *resource, const char *text, struct value *value,
                   struct drover_error *err)
{
    *value = (struct value){ 0 };
    bool truth;
    switch (resource->type) {
    case RESOURCE_INT:
    case RESOURCE_DOUBLE:
        return parse_real(text, &value->number, err);
    case RESOURCE_MEMORY:
        return parse_memory(text, &value->number, err);
    case RESOURCE_TIME:
        return parse_duration(text, &value->number, err);
    case RESOURCE_BOOL:
        if (parse_boolean(text, &truth, err) < 0)
            return -1;
        value->number = truth;
        return 0;
    default:
        value->text = xstrdup(text);
        return 0;
    }
}

int resource_check_whole(const struct resource *resource, double amount, struct drover_error *err)
{
    if (resource->type != RESOURCE_INT || amount == floor(amount))
        return 0;
    if (resource->is_map)
        return INVALID(err, "\"%s\" is an RSMAP, whose ids go whole; %g is no whole number",
                       resource->name, amount);
    return INVALID(err, "\"%s\" is an INT, and %g is not whole; fractions need type DOUBLE",
                   resource->name, amount);
}

char *resource_format(const struct resource *resource, const struct value *value)
{
    if (value->text)
        return xformat("%s", value->text);
    if (resource->type == RESOURCE_MEMORY)
        return xformat("%s", format_memory(value->number, 3).text);
    if (resource->type == RESOURCE_TIME)
        return xformat("%s", format_duration(value->number).text);
    bool is_whole = resource->type == RESOURCE_INT && value->number == floor(value->number);
    return xformat("%.*f", is_whole ? 0 : 6, value->number);
}

struct label resource_format_amount(const struct resource *resource, double amount)
{
    if (resource->type == RESOURCE_MEMORY)
        return format_memory(amount, 3);
    return resource->type == RESOURCE_TIME ? format_duration(amount)
                                           : label_format("%.10g", amount);
}

bool resource_satisfies(const struct resource *resource, const struct value *requested,
                        const struct value *offered)
{
    if (resource_is_textual(resource)) {
        enum letter_case letter_case = resource_ignores_case(resource) ? IGNORE_CASE : MATCH_CASE;
        return offered->text && pattern_matches(requested->text, offered->text, letter_case) ==
                                    (resource->relation == RELATION_EQUAL);
    }
    switch (resource->relation) {
    case RELATION_EQUAL:
        return requested->number == offered->number;
    case RELATION_UNEQUAL:
        return requested->number != offered->number;
    case RELATION_BELOW:
        return requested->number < offered->number;
    case RELATION_AT_LEAST:
        return requested->number >= offered->number;
    case RELATION_ABOVE:
        return requested->number > offered->number;
    default:
        return requested->number <= offered->number;
    }
}

const struct value *resource_values_get(const struct resource_values *values, size_t resource)
{
    ARRAY_EACH(each, values)
        if (each->resource == resource)
            return &each->value;
    return NULL;
}

void resource_values_clear(struct resource_values *values)
{
    ARRAY_EACH(each, values)
        free(each->value.text);
    ARRAY_CLEAR(values);
}

bool limit_is_per_slot(enum resource_index limit)
{
    switch (limit) {
    case RESOURCE_S_CPU:
    case RESOURCE_H_CPU:
    case RESOURCE_S_DATA:
    case RESOURCE_H_DATA:
    case RESOURCE_S_RSS:
    case RESOURCE_H_RSS:
    case RESOURCE_S_VMEM:
    case RESOURCE_H_VMEM:
        return true;
    default:
        return false;
    }
}
