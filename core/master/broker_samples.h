/* The samples that the broker has sensors take, each in a drover-sensor of its own. */
#ifndef DROVER_MASTER_BROKER_SAMPLES_H
#define DROVER_MASTER_BROKER_SAMPLES_H

#include <drover/broker.h>

#include "wire/daemon.h"

/* The services behind `sample` and `value` in drover/broker.h. */
void broker_samples_take(struct daemon *daemon, int64_t tag, const char *sensor,
                         const char *const *settings, double seconds);
const char *broker_samples_value(const struct drover_sample *sample, const char *name);

/* Ends all that are being taken, and tells the broker nothing. */
void broker_samples_cancel(void);

#endif
