/* Random records of any schema, and a comparison that does not rely on the codec. */
#ifndef DROVER_TESTS_SAMPLES_H
#define DROVER_TESTS_SAMPLES_H

#include "wire/message.h"

/* A message with a random body. The caller clears it. */
struct message any_message(enum message_type type);
void assert_records_equal(const struct schema *schema, const void *actual, const void *expected);

#endif
