/* Opening a damaged library, or running its constructors, can end a process. So a child tries
 * first. */
#ifndef DROVER_LOADER_REHEARSAL_H
#define DROVER_LOADER_REHEARSAL_H

#include "base/error.h"

/* Fails only if opening the file would crash or hang. Lesser faults are for the caller to meet. */
int rehearse_loading(const char *path, struct drover_error *err);

#endif
