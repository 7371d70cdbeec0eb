/* PBS's -W, on the command line or in a #PBS line. */
#ifndef DROVER_LIBDROVER_PBS_ATTRIBUTES_H
#define DROVER_LIBDROVER_PBS_ATTRIBUTES_H

#include "libdrover/option_values.h"

option_apply option_pbs_attributes;

#endif
