/* Named strings in a fixed order: resource requests, job context, configuration attributes. */
#ifndef DROVER_MODEL_SETTING_H
#define DROVER_MODEL_SETTING_H

#include "base/record.h"

struct setting {
    char *name;
    char *value; /* NULL for a bare name */
};

struct settings {
    ARRAY_MEMBERS(struct setting);
};

extern const struct schema setting_schema;

/* The setting of that name, or NULL. */
struct setting *settings_find(const struct settings *settings, const char *name);
/* Its value, or NULL. */
const char *settings_get(const struct settings *settings, const char *name);
/* Copies both strings. A name that is there already keeps its place. */
void settings_put(struct settings *settings, const char *name, const char *value);
void settings_remove(struct settings *settings, const char *name);
/* "a=1,b,c=2". The caller frees the result. */
char *settings_format(const struct settings *settings) NEVER_NULL;
void settings_clear(struct settings *settings);

#endif
