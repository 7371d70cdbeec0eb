#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_CACHED = 1024
};

static _Noreturn void out_of_memory(void)
{
    fputs("drover: out of memory\n", stderr);
    abort();
}

void *xalloc(size_t size)
{
    /* glibc's calloc passes by the cache that makes small blocks cheap. */
    if (size <= LARGEST_CACHED) {
        void *block = xrealloc(NULL, size);
        explicit_bzero(block, size); /* which the compiler does not fold back into calloc */
        return block;
    }
    void *memory = calloc(1, size);
    if (!memory)
        out_of_memory();
    return memory;
}

void *xrealloc(void *memory, size_t size)
{
    size = size ? size : 1;
    void *moved = memory ? realloc(memory, size) : malloc(size);
    if (!moved)
        out_of_memory();
    return moved;
}

char *xstrdup(const char *text)
{
    return text ? xmemdup(text, strlen(text)) : NULL;
}

char *xmemdup(const void *data, size_t size)
{
    char *copy = xrealloc(NULL, size + 1);
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

char *xvformat(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    return text;
}

char *xformat(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    return text;
}
