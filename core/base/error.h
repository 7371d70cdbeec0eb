/* Filling in a struct drover_error. Functions that can fail return 0, or -1 after doing so. */
#ifndef DROVER_BASE_ERROR_H
#define DROVER_BASE_ERROR_H

#include <drover/error.h>

#include "base/memory.h"

/* Each sets the error and is worth -1: `return FAIL(err, "cannot open %s: %m", path);`. */
#define FAIL_AS(err, code, ...) (error_set(err, code, __VA_ARGS__), -1)
#define FAIL(err, ...) FAIL_AS(err, DROVER_ERROR_FAILED, __VA_ARGS__)
#define INVALID(err, ...) FAIL_AS(err, DROVER_ERROR_INVALID, __VA_ARGS__)
#define DENIED(err, ...) FAIL_AS(err, DROVER_ERROR_DENIED, __VA_ARGS__)
#define NOT_FOUND(err, ...) FAIL_AS(err, DROVER_ERROR_NOT_FOUND, __VA_ARGS__)

/* Puts "CONTEXT: " before the message of an error that is already set, and is worth -1. */
#define FAIL_IN(err, ...) (error_add_context(err, __VA_ARGS__), -1)

/* Both leave errno alone, and cut a message that is too long. */
void error_set(struct drover_error *err, int code, const char *format, ...) PRINTF_LIKE(3);
void error_add_context(struct drover_error *err, const char *format, ...) PRINTF_LIKE(2);

#endif
