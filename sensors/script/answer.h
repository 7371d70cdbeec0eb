/* Reads what a load sensor script prints: "begin", lines of HOST:NAME:VALUE, and "end". No I/O. */
#ifndef DROVER_SCRIPT_ANSWER_H
#define DROVER_SCRIPT_ANSWER_H

#include <stdbool.h>
#include <stddef.h>

enum {
    ANSWER_LINE_LIMIT = 4096,
    ANSWER_SIZE_LIMIT = 64 * 1024, /* of the names and values that are kept */
    ANSWER_VALUE_LIMIT = 1000,
    ANSWER_STRAY_LIMIT = 100, /* lines that make no sense, from one "end" to the next */
    ANSWER_REMARK_SIZE = 256
};

struct answer {
    size_t count;
    struct {
        size_t name; /* offsets in `text` */
        size_t value;
        bool is_global;
    } values[ANSWER_VALUE_LIMIT];
    size_t size;
    char text[ANSWER_SIZE_LIMIT];
};

/* Start with a zeroed one, and set `host`. */
struct answer_reader {
    const char *host;
    struct answer latest;            /* the last complete one */
    size_t completed;                /* how many there have been */
    char remark[ANSWER_REMARK_SIZE]; /* about the first line skipped since it was last emptied */

    struct answer draft;
    bool has_begun;
    bool has_sense;
    bool has_nonsense;
    size_t stray_lines;
    size_t length;
    char line[ANSWER_LINE_LIMIT + 1];
};

/* Takes output in pieces of any size. Returns NULL, or why the script must be given up. */
const char *answer_read(struct answer_reader *reader, const char *data, size_t size);
/* Forgets all that is incomplete, for a script that starts again. */
void answer_restart(struct answer_reader *reader);

#endif
