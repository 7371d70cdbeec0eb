#include "controls.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEPARATORS " ,\n"

void close_descriptor(int *fd)
{
    int saved = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = saved;
}

bool control_exists(int group, const char *name)
{
    return faccessat(group, name, F_OK, 0) == 0;
}

int control_write(int group, const char *name, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return -1;
    int fd = openat(group, name, O_WRONLY | O_CLOEXEC);
    int status = fd >= 0 && write(fd, text, (size_t)length) == length ? 0 : -1;
    close_descriptor(&fd);
    free(text);
    return status;
}

int control_read(int group, const char *name, char text[CONTROL_SIZE])
{
    int fd = openat(group, name, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, text, CONTROL_SIZE - 1);
    close_descriptor(&fd);
    text[size > 0 ? size : 0] = '\0';
    return size < 0 ? -1 : 0;
}

FILE *control_open(int group, const char *name)
{
    int fd = openat(group, name, O_RDONLY | O_CLOEXEC);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
    if (!file)
        close_descriptor(&fd);
    return file;
}

int64_t control_number(int group, const char *name)
{
    char text[CONTROL_SIZE];
    control_read(group, name, text);
    return strtoll(text, NULL, 10);
}

/* What follows the next `word` that one of `ends`, or the text's end, comes after; or NULL. */
static const char *find_word(const char *text, const char *word, const char *ends)
{
    size_t length = strlen(word);
    for (const char *at = text; (at = strstr(at, word)); at += length)
        if ((at == text || strchr(SEPARATORS, at[-1])) && strchr(ends, at[length]))
            return at + length;
    return NULL;
}

int64_t control_sum(const char *text, const char *key)
{
    int64_t sum = 0;
    while ((text = find_word(text, key, " =")) && *text)
        sum += strtoll(text + 1, NULL, 10);
    return sum;
}

bool list_has_word(const char *list, const char *word)
{
    return find_word(list, word, SEPARATORS);
}
