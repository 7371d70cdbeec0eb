/*
 * Repeatable random choices. Each test starts from the seed, so it fails alone as it does in
 * company.
 */
#ifndef DROVER_TESTS_CHANCE_H
#define DROVER_TESTS_CHANCE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

#define SEED_VARIABLE "DROVER_TEST_SEED"

/* Any one item of a C array. */
#define ANY_OF(table) ((table)[any_below(LENGTH_OF(table))])

/* The number in SEED_VARIABLE, or a fixed one. */
uint64_t chance_seed(void);
void chance_restart(void);

uint64_t any_bits(void);
size_t any_below(size_t limit);
/* Both ends are included. */
int64_t any_between(int64_t low, int64_t high);
bool one_in(size_t times);
/* Up to `longest` of any bytes but NUL. The caller frees the result. */
char *any_text(size_t longest) NEVER_NULL;

#endif
