/* Where a configuration may offer an RSMAP. */
#ifndef DROVER_MODEL_ID_MAP_CHECK_H
#define DROVER_MODEL_ID_MAP_CHECK_H

#include "model/config.h"
#include "model/resource.h"

/* Checks the RSMAPs in `list`, which is complex_values of a host or a queue. */
int id_maps_check(const struct config *config, const struct resources *resources,
                  const struct config_object *object, const char *list, struct drover_error *err);

#endif
