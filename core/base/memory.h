/*
 * Allocation that cannot fail. Running out of memory ends the process: all that matters is on
 * disk, so a restart recovers better than thousands of untested error paths would.
 */
#ifndef DROVER_BASE_MEMORY_H
#define DROVER_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#define NEVER_NULL __attribute__((returns_nonnull))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The caller frees every result. */

/* Zeroed memory. */
void *xalloc(size_t size) NEVER_NULL;
/* As realloc. */
void *xrealloc(void *memory, size_t size) NEVER_NULL;
/* A copy of `text`, or NULL if that is NULL. */
char *xstrdup(const char *text);
/* A copy of `size` bytes, followed by a NUL. */
char *xmemdup(const void *data, size_t size) NEVER_NULL;
/* As asprintf. */
char *xformat(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;
/* As vasprintf. */
char *xvformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0))) NEVER_NULL;

#endif
