/* An empty working directory for one test, which is removed when the test ends. */
#ifndef DROVER_TESTS_SANDBOX_H
#define DROVER_TESTS_SANDBOX_H

#include "base/buffer.h"

/* Makes the directory, changes to it, and gives its absolute path. */
const char *sandbox_enter(void) NEVER_NULL;
/* Does nothing if the test made none. Returns -1 if anything is left. */
int sandbox_leave(void);

void put_directory(const char *path);
void put_bytes(const char *path, const void *data, size_t size);
void put_text(const char *path, const char *text);
/* A file's contents, which last until the test ends. */
struct bytes file_contents(const char *path);

#endif
