/*
 * A keeper is a process that stands between the sensor and one script. It adopts whatever the
 * script leaves behind, and kills it all when the script ends or the control socket closes, which
 * happens however the sensor ends. Only the keeper touches the script's file, which may be on a
 * file system that hangs.
 */
#ifndef DROVER_SCRIPT_KEEPER_H
#define DROVER_SCRIPT_KEEPER_H

#include <stdbool.h>
#include <sys/types.h>

/* The sensor's ends. None of them blocks. */
enum keeper_stream {
    KEEPER_OUTPUT,
    KEEPER_ERRORS,
    KEEPER_CONTROL, /* readable once the script has ended */
    KEEPER_STREAM_COUNT
};

struct keeper {
    pid_t pid; /* 0 if there is none */
    int fds[KEEPER_STREAM_COUNT];
};

struct keeper_ending {
    enum {
        ENDING_EXITED,   /* `number` is the status */
        ENDING_KILLED,   /* `number` is the signal */
        ENDING_REPLACED, /* its file has changed */
    } kind;
    int number;
};

/* Returns -1 and sets errno on failure. The caller must be ignoring SIGCHLD. */
int keeper_start(struct keeper *keeper, const char *path);
/* Sends the script the line feed that asks for its values. */
void keeper_ask(const struct keeper *keeper);
/* How the script ended, once KEEPER_CONTROL is readable. */
struct keeper_ending keeper_read_ending(const struct keeper *keeper);
/* Closes the streams. The script is told to quit, and is killed half a second later. */
void keeper_dismiss(struct keeper *keeper);

/* Whether it is PLUGIN:/PATH, which "drover hook" runs as if it were a script. */
bool keeper_is_hook(const char *path);

#endif
