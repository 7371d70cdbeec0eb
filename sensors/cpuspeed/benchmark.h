/* A few milliseconds of integer and floating-point arithmetic on one core. */
#ifndef DROVER_CPUSPEED_BENCHMARK_H
#define DROVER_CPUSPEED_BENCHMARK_H

/* Changes whenever the work does, so that speeds of the old kind are not taken from a cache. */
#define BENCHMARK_VERSION "1"

/* The core's speed, where 1 is a hundred million steps a second; or 0 if there is no clock. */
double benchmark_run(void);

#endif
