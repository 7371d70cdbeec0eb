/* The user's terminal, while a job has one in its place. */
#ifndef DROVER_CLI_QRSH_TERMINAL_H
#define DROVER_CLI_QRSH_TERMINAL_H

#include <termios.h>

#include "wire/host_messages.h"

struct terminal {
    bool is_taken;
    struct termios saved;
};

/* The size of this process's terminal; zero if it has none. */
struct window terminal_window(void);
/* The modes of standard input; empty if that is no terminal. The caller clears them. */
struct terminal_modes terminal_current_modes(void);

/*
 * Makes standard input raw, if it is a terminal. Appends the lines that were typed ahead, which
 * have to be read before that.
 */
void terminal_take(struct terminal *terminal, struct buffer *typed);
/* Makes it raw again, after a shell has had it. */
void terminal_retake(const struct terminal *terminal);
/* Puts it back as it was. */
void terminal_give_back(struct terminal *terminal);

#endif
