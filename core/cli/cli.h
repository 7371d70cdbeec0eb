/* What all commands share. They are one program, which looks at the name that it was run by. */
#ifndef DROVER_CLI_CLI_H
#define DROVER_CLI_CLI_H

#include "libdrover/client.h"

enum {
    EXIT_USAGE = 2
};

/* `words` are those after the command's name, ended by NULL. The result is the exit status. */
typedef int command_main(struct drover_client *client, char **words);

command_main drover_main, qacct_main, qalter_main, qconf_main, qdel_main, qhold_main, qhost_main,
    qmod_main, qquota_main, qresub_main, qrls_main, qrsh_main, qselect_main, qstat_main, qsub_main;
command_main qlogin_main, qrdel_main, qrstat_main, qrsub_main;

/* Each prints one line, with control characters made visible. */
void say(const char *format, ...) PRINTF_LIKE(1);
void say_on_stderr(const char *format, ...) PRINTF_LIKE(1);
/* Prints "COMMAND: MESSAGE" on standard error, and returns `status`. */
int complain(const struct drover_error *err, int status);
/* Appends text in a column of `width` characters and a space, cut if `cut` is set. */
void add_cell(struct buffer *line, const char *text, size_t width, bool cut);
/* The number of characters that add_cell would show. */
size_t cell_width(const char *text);
/* Prints a line that holds only printable text, and empties it. */
void put_line(struct buffer *line);
void put_rule(char c, size_t length);

/*
 * A descriptor that becomes readable on SIGINT, SIGTERM, SIGHUP or SIGQUIT, which then kill
 * nothing.
 */
int catch_interruptions(void);
/* The number of a signal that has arrived there, or 0. */
int take_signal(int fd);

#endif
