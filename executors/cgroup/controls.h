/* The files of a group, whose directory is open as `group`. Failures set errno. */
#ifndef DROVER_CGROUP_CONTROLS_H
#define DROVER_CGROUP_CONTROLS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    CONTROL_SIZE = 4096
};

bool control_exists(int group, const char *name);
/* Writes one value. Returns 0 or -1. */
int control_write(int group, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Reads as much as fits. Returns 0, or -1 with `text` empty. */
int control_read(int group, const char *name, char text[CONTROL_SIZE]);
/* For a file of any length. The caller closes it. NULL on failure. */
FILE *control_open(int group, const char *name);
/* The number that is all of the file; 0 if it cannot be read. */
int64_t control_number(int group, const char *name);
/* The sum of the numbers that follow `key`, as "KEY 1" or "KEY=1", in a file's text. */
int64_t control_sum(const char *text, const char *key);
/* Whether `word` is in a list with spaces, commas or line feeds between its words. */
bool list_has_word(const char *list, const char *word);
/* Closes `*fd` unless it is -1, and makes it -1. Leaves errno alone. */
void close_descriptor(int *fd);

#endif
