/* The configuration's complexes as resources. */
#ifndef DROVER_MODEL_COMPLEXES_H
#define DROVER_MODEL_COMPLEXES_H

#include "model/config.h"
#include "model/resource.h"

/* It is an RSMAP without being a complex, unless the site has a complex of that name. */
#define GPU_RESOURCE "gpu"

/* A built-in complex has its own defaults, and a type brings some. */
const char *complex_default(const struct config_object *complex,
                            const struct attribute *attribute) NEVER_NULL;

/* The resources of a complete configuration, which outlives them. */
struct resources resources_create(const struct config *config);
void resources_destroy(struct resources *resources);

/* Checks that a complex makes sense, in itself and beside the others. */
int complex_check(const struct resources *resources, const struct config_object *complex,
                  struct drover_error *err);

/* Appends a list of RESOURCE=VALUE; with `as_factors`, each value is a plain number. */
int resources_parse_values(const struct resources *resources, const char *list, bool as_factors,
                           struct resource_values *values, struct drover_error *err);

#endif
