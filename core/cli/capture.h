/* Running another program, with no shell, for what it prints. */
#ifndef DROVER_CLI_CAPTURE_H
#define DROVER_CLI_CAPTURE_H

#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"

struct captured {
    struct buffer out;
    struct buffer errors;
    bool succeeded; /* it exited with 0 */
};

/*
 * Runs `words`, which end with NULL; the first is looked for on PATH. It fails if the program
 * cannot be started, takes over two minutes or prints over 64 MiB. The caller clears the result
 * in any case.
 */
int capture_run(const char *const *words, struct captured *captured, struct drover_error *err);
void captured_clear(struct captured *captured);

#endif
