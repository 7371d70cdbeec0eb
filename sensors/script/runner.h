/* One script's life: it is started, asked, read, given up and started again. Nothing here waits. */
#ifndef DROVER_SCRIPT_RUNNER_H
#define DROVER_SCRIPT_RUNNER_H

#include <stdbool.h>

#include <drover/sensor.h>

struct runner;

/* Milliseconds on a clock that is never set. */
int64_t runner_clock(void);

/* Adds its streams to the epoll descriptor `events`. NULL means out of memory. */
struct runner *runner_create(const struct drover_sensor_services *services, const char *path,
                             int events);
/* Ends the script. Accepts NULL. */
void runner_destroy(struct runner *runner);
const char *runner_path(const struct runner *runner);

/* Asks for new values, unless an answer is still to come. Call it once for each report. */
void runner_ask(struct runner *runner);
/* Whether it has still to answer a question that was put at `moment` or later. */
bool runner_is_awaited(const struct runner *runner, int64_t moment);
/* Takes what has arrived. Returns whether there are new values, or the old are withdrawn. */
bool runner_read(struct runner *runner);
/* Reports the values of its last answer, unless they are withdrawn. */
void runner_report(const struct runner *runner, struct drover_report *report);

#endif
