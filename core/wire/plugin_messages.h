/* What a process says of the plugins that it has loaded. */
#ifndef DROVER_WIRE_PLUGIN_MESSAGES_H
#define DROVER_WIRE_PLUGIN_MESSAGES_H

#include "base/record.h"

struct plugin_row {
    char *name;
    char *kind;    /* NULL if it is not known */
    char *version; /* NULL if the plugin states none */
    char *path;    /* NULL if it is not known */
    char *fault;   /* why it is not at work; or NULL */
    bool is_vital; /* as a sensor's table says */
};

struct plugin_rows {
    ARRAY_MEMBERS(struct plugin_row);
};

extern const struct schema plugin_row_schema;

#endif
