/* Whole-file reading and writing. Descriptors opened here are closed on exec. */
#ifndef DROVER_BASE_FILES_H
#define DROVER_BASE_FILES_H

#include <sys/types.h>

#include "base/buffer.h"
#include "base/error.h"

/* Writes everything, waiting if need be. Returns -1 and sets errno on failure. */
int write_all(int fd, const void *data, size_t size);
/* Appends all that is left to read. Returns -1 and sets errno: EFBIG after `limit` bytes. */
int read_all(int fd, size_t limit, struct buffer *out);

/* Appends a file of at most `limit` bytes. A missing one gives DROVER_ERROR_NOT_FOUND. */
int read_file(const char *path, size_t limit, struct buffer *out, struct drover_error *err);
/* Creates or replaces a file, atomically and durably. */
int replace_file(const char *path, const char *text, mode_t mode, struct drover_error *err);
/* Makes a directory with exactly this mode, unless it exists. */
int make_directory(const char *path, mode_t mode, struct drover_error *err);
/* Makes the names in a directory durable. */
int sync_directory(const char *path, struct drover_error *err);
/*
 * Removes a directory and all in it, even read-only parts, following no link and staying on one
 * file system. It changes the working directory while it runs. Returns -1 if anything is left.
 */
int remove_tree(const char *path);

/* Closes `*fd` unless it is -1, and makes it -1. Leaves errno alone. */
void close_fd(int *fd);
/* Closes every descriptor above `fd`, and keeps that one from being inherited. */
void keep_only_descriptor(int fd);
/* Makes reads and writes fail with EAGAIN instead of waiting. */
void set_nonblocking(int fd);

#endif
