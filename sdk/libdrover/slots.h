/* LSF and PBS ask for slots without naming a parallel environment, so one is chosen for them. */
#ifndef DROVER_LIBDROVER_SLOTS_H
#define DROVER_LIBDROVER_SLOTS_H

#include "model/config.h"
#include "model/request.h"

/*
 * The parallel environment for a job in `queues`, or in any queue if there are none. Its own rule
 * does not matter, as the job brings one. The caller frees the result. NULL if none is offered.
 */
char *slots_choose_pe(const struct config *config, const struct texts *queues, bool on_one_host,
                      struct drover_error *err);
/* A size, rounded up to whole KiB, as -l takes it. */
struct label slots_format_memory(double bytes);

#endif
