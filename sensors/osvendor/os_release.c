#include "os_release.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Neither value may hold a space or need an escape, so each is one word, perhaps in quotes. */
static void take_word(const char *line, const char *key, char word[OS_WORD_SIZE])
{
    if (strncmp(line, key, strlen(key)) != 0)
        return;
    line += strlen(key);
    line += strspn(line, "\"'");
    size_t length = strcspn(line, "\"' \t\r\n");
    if (length > 0)
        snprintf(word, OS_WORD_SIZE, "%.*s", (int)length, line);
}

struct os_release os_release_read(FILE *file)
{
    struct os_release release = { .vendor = "linux" };
    char *line = NULL;
    size_t size = 0;
    while (file && getline(&line, &size, file) > 0) {
        const char *start = line + strspn(line, BYTE_ORDER_MARK " \t");
        take_word(start, "ID=", release.vendor);
        take_word(start, "VERSION_ID=", release.version);
    }
    free(line);
    return release;
}
