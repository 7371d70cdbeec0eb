/* A script that is talked to in lines, over its standard input and output, under a deadline. */
#ifndef DROVER_LIBDROVER_COPROCESS_H
#define DROVER_LIBDROVER_COPROCESS_H

#include "wire/host_messages.h"

struct coprocess;

/*
 * Starts a script in a process group of its own, as `login` unless that is NULL. Waiting for it
 * stops if `cancel_fd`, which may be -1, becomes readable. NULL on failure.
 */
struct coprocess *coprocess_start(const char *path, const struct login *login, char **environment,
                                  int cancel_fd, struct drover_error *err);
/* Queues text, which is written while coprocess_read_line waits. */
void coprocess_printf(struct coprocess *process, const char *format, ...) PRINTF_LIKE(2);
/*
 * The next line without its end, for the caller to free. NULL on failure: with DROVER_ERROR_AGAIN
 * if the deadline, on the monotonic clock, has passed.
 */
char *coprocess_read_line(struct coprocess *process, int64_t deadline, struct drover_error *err);
/* Whether it has yet to take some of the text that was queued. */
bool coprocess_is_behind(const struct coprocess *process);
/* Ends its input, gives it `grace` milliseconds to exit, and kills its group. Accepts NULL. */
void coprocess_stop(struct coprocess *process, int64_t grace);

#endif
