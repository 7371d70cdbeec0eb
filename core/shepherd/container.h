/* The run's container: what the executor is asked to enforce, and what it reports back. */
#ifndef DROVER_SHEPHERD_CONTAINER_H
#define DROVER_SHEPHERD_CONTAINER_H

#include "shepherd/shepherd.h"

/* Has the executor make it, and logs whatever the run asks for that cannot be enforced. */
int container_prepare(struct shepherd *shepherd, struct drover_error *err);
/* Whether it limits h_vmem as memory plus swap, so that address space needs no limit. */
bool container_limits_vmem(const struct shepherd *shepherd);
/* Gives it the share of the processors that the run's slots have at this nice value. */
void container_weigh(const struct shepherd *shepherd, int64_t nice);

/* A descriptor that is readable when container_check_memory is due; or -1. */
int container_alarm(const struct shepherd *shepherd);
/* Kills the whole run if the kernel has killed any of it for memory. */
void container_check_memory(struct shepherd *shepherd);
/* The same once a stage's process has ended, which then counts as killed whatever its status. */
void container_end_stage(struct shepherd *shepherd);

/* The processor time and the blocks of the steps from qrsh -inherit. */
struct usage container_steps_usage(const struct shepherd *shepherd);
/* Raises `usage` to what the container has counted, less what is recorded `elsewhere`. */
void container_add_totals(const struct shepherd *shepherd, struct usage *usage,
                          struct usage elsewhere);

#endif
