/* How much memory a record takes, which can be many times the size of its encoding. */
#ifndef DROVER_BASE_RECORD_WEIGHT_H
#define DROVER_BASE_RECORD_WEIGHT_H

#include "base/record.h"

/* About how many bytes the record and all that it owns take. */
size_t record_weight(const struct schema *schema, const void *record);

#endif
