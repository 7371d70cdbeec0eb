/* Says exactly what is wrong with a plugin's file or table. */
#ifndef DROVER_LOADER_INSPECT_H
#define DROVER_LOADER_INSPECT_H

#include "loader/loader.h"

/* Refuses the files that the dynamic linker would die of, wait for, or give a wrong cause for. */
int inspect_file(const char *path, struct drover_error *err);
/* What to do about a complaint of the dynamic linker's, as the end of a sentence; or "". */
const char *inspect_remedy(const char *cause);
/* `path` is for the messages. */
int inspect_head(const struct drover_plugin_head *head, const char *path, struct drover_error *err);
/* For a plugin whose head has passed. Names every required operation that it lacks. */
int inspect_operations(const struct plugin *plugin, const char *path, struct drover_error *err);

/* Both take a kind that exists. */
const char *inspect_kind_name(uint32_t kind);
size_t inspect_table_size(uint32_t kind);

#endif
