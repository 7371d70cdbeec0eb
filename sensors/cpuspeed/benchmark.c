#include "benchmark.h"

#include <stdint.h>
#include <time.h>

#define UNIT_STEPS_PER_SECOND 1e8
#define NS_PER_SECOND 1e9
#define ENOUGH_SECONDS 0.004
#define MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

enum {
    STEPS_PER_ROUND = 40000,
    FEWEST_ROUNDS = 5,
    MOST_ROUNDS = 100
};

/* Keeps the compiler from doing the work itself, or dropping it. */
static volatile uint64_t seed = 1;

/*
 * Each step needs the one before, so nothing can be vectorised. With `register`, even a build
 * without optimisation keeps the chain out of memory.
 */
static void work(void)
{
    register uint64_t bits = seed;
    for (register int step = 0; step < STEPS_PER_ROUND; step++) {
        bits = (bits ^ (bits >> 29)) * MULTIPLIER;
        bits += (uint64_t)(int64_t)((double)(int64_t)(bits >> 32) * 1.5 + 1);
    }
    seed = bits;
}

/* Time that other processes take does not count. */
static double cpu_seconds(void)
{
    struct timespec now = { 0 };
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NS_PER_SECOND;
}

/* Disturbances only ever slow a round down, so the fastest is the truest. */
double benchmark_run(void)
{
    double fastest = 0;
    double spent = 0;
    for (int round = 0; round < MOST_ROUNDS && (round < FEWEST_ROUNDS || spent < ENOUGH_SECONDS);
         round++) {
        double start = cpu_seconds();
        work();
        double seconds = cpu_seconds() - start;
        spent += seconds;
        if (seconds > 0 && (fastest == 0 || seconds < fastest))
            fastest = seconds;
    }
    return fastest > 0 ? STEPS_PER_ROUND / fastest / UNIT_STEPS_PER_SECOND : 0;
}
