/* Bytes, fixed and growing. A zeroed value of either type is empty. */
#ifndef DROVER_BASE_BUFFER_H
#define DROVER_BASE_BUFFER_H

#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

/* Owned bytes. */
struct bytes {
    char *data;
    size_t size;
};

/* Bytes under construction. Once anything has been added, a NUL follows them. */
struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

/* A copy that the caller frees with bytes_clear. */
struct bytes bytes_copy(const void *data, size_t size);
void bytes_clear(struct bytes *bytes);

/* Each appends. */
void buffer_add(struct buffer *buffer, const void *data, size_t size);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char c);
void buffer_add_integer(struct buffer *buffer, int64_t number);
void buffer_add_blanks(struct buffer *buffer, size_t count);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Space for `size` more bytes. After writing there, call buffer_grew with the number written. */
char *buffer_reserve(struct buffer *buffer, size_t size) NEVER_NULL;
void buffer_grew(struct buffer *buffer, size_t size);

/* Drops the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);
/* The contents as a string, valid until the next change. */
const char *buffer_text(const struct buffer *buffer) NEVER_NULL;
/* Each hands the contents to the caller and leaves the buffer empty. */
char *buffer_take_text(struct buffer *buffer) NEVER_NULL;
struct bytes buffer_take_bytes(struct buffer *buffer);
/* Frees the contents. */
void buffer_clear(struct buffer *buffer);

#endif
