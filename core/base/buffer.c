#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    DECIMAL = 10,
    FIRST_CAPACITY = 256,
    USUAL_PRINT_SIZE = 127
};

struct bytes bytes_copy(const void *data, size_t size)
{
    return (struct bytes){ .data = xmemdup(data, size), .size = size };
}

void bytes_clear(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){ 0 };
}

char *buffer_reserve(struct buffer *buffer, size_t size)
{
    size_t needed = buffer->size + size + 1;
    if (!buffer->data || needed > buffer->capacity) {
        buffer->capacity = MAX(needed, MAX(2 * buffer->capacity, (size_t)FIRST_CAPACITY));
        buffer->data = xrealloc(buffer->data, buffer->capacity);
        buffer->data[buffer->size] = '\0';
    }
    return buffer->data + buffer->size;
}

void buffer_grew(struct buffer *buffer, size_t size)
{
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

void buffer_add(struct buffer *buffer, const void *data, size_t size)
{
    size_t old_size = buffer->size;
    if (old_size + size >= buffer->capacity)
        buffer_reserve(buffer, size);
    char *end = buffer->data + old_size;
    buffer->size = old_size + size;
    if (size == 1) /* as most of an encoding is added */
        *end = *(const char *)data;
    else if (size)
        memcpy(end, data, size);
    end[size] = '\0';
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add(buffer, &c, 1);
}

void buffer_add_integer(struct buffer *buffer, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    char *end = digits + sizeof digits;
    char *first = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--first = (char)('0' + rest % DECIMAL);
        rest /= DECIMAL;
    } while (rest);
    if (number < 0)
        *--first = '-';
    buffer_add(buffer, first, (size_t)(end - first));
}

void buffer_add_blanks(struct buffer *buffer, size_t count)
{
    memset(buffer_reserve(buffer, count), ' ', count);
    buffer_grew(buffer, count);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    /* Most results fit in the room that there is, and are then formatted only once. */
    for (size_t room = USUAL_PRINT_SIZE;;) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(buffer_reserve(buffer, room), room + 1, format, arguments);
        va_end(arguments);
        if (length < 0 || (size_t)length <= room) {
            buffer_grew(buffer, length < 0 ? 0 : (size_t)length);
            return;
        }
        room = (size_t)length;
    }
}

void buffer_consume(struct buffer *buffer, size_t size)
{
    if (size == 0)
        return;
    buffer->size -= size;
    memmove(buffer->data, buffer->data + size, buffer->size + 1);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

struct bytes buffer_take_bytes(struct buffer *buffer)
{
    buffer_reserve(buffer, 0);
    struct bytes bytes = { .data = xrealloc(buffer->data, buffer->size + 1), .size = buffer->size };
    *buffer = (struct buffer){ 0 };
    return bytes;
}

char *buffer_take_text(struct buffer *buffer)
{
    return buffer_take_bytes(buffer).data;
}

void buffer_clear(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){ 0 };
}
