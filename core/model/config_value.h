/* One attribute's value, which is always text: its syntax, and its one spelling. */
#ifndef DROVER_MODEL_CONFIG_VALUE_H
#define DROVER_MODEL_CONFIG_VALUE_H

#include "model/config_kinds.h"
#include "model/setting.h"

bool value_is_none(const char *value);
bool attribute_is_list(const struct attribute *attribute);
/* Whether the items of its list are NAME=VALUE. */
bool attribute_has_pairs(const struct attribute *attribute);

/*
 * Checks all that needs no other object, and gives the value as it is stored: words in their own
 * letter case, and lists with one kind of separator. The caller frees it. NULL on failure.
 */
char *value_normalise(const struct attribute *attribute, const char *value,
                      struct drover_error *err);

/* A valid count, real, truth value, time or size; or a word's place among the choices. */
double value_number(const struct attribute *attribute, const char *value);

/* Each appends the items of a list. A list with commas only may have spaces in its values. */
void value_items(const char *list, struct texts *items);
void value_pairs(const char *list, struct settings *pairs);

/* The list of these items. The caller frees it. */
char *value_join(const struct attribute *attribute, const struct texts *items) NEVER_NULL;

/* The `check` of attributes. */
int check_allocation_rule(const char *value, struct drover_error *err);
int check_urgency_slots(const char *value, struct drover_error *err);
int check_absolute_path(const char *value, struct drover_error *err);
int check_absolute_paths(const char *value, struct drover_error *err);
int check_nice_value(const char *value, struct drover_error *err);

#endif
