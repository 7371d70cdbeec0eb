/*
 * The job's processes: all below the shepherd, but for the daemons that a parallel environment has
 * started and will want to stop.
 */
#ifndef DROVER_SHEPHERD_MEMBERS_H
#define DROVER_SHEPHERD_MEMBERS_H

#include "shepherd/shepherd.h"

/* From now on, what is alive at this moment does not count as the job's. */
void members_spare_present(struct shepherd *shepherd);
bool members_remain(const struct shepherd *shepherd);
void members_signal(const struct shepherd *shepherd, int number);
/* Sets the nice value of every thread. Without root's rights, a value can only rise. */
void members_renice(const struct shepherd *shepherd, int nice);

#endif
