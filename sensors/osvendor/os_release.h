/* Reads the format of os-release(5). */
#ifndef DROVER_OSVENDOR_OS_RELEASE_H
#define DROVER_OSVENDOR_OS_RELEASE_H

#include <stdio.h>

enum {
    OS_WORD_SIZE = 128
};

struct os_release {
    char vendor[OS_WORD_SIZE];  /* ID, or else "linux" */
    char version[OS_WORD_SIZE]; /* VERSION_ID; empty on a rolling release */
};

/* `file` may be NULL, which is as if it were empty. Longer values are cut short. */
struct os_release os_release_read(FILE *file);

#endif
