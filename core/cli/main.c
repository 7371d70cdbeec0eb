/* Runs the command that this program was called as. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/lsf/commands.h"

enum {
    PIPE_SIZE = 64 * 1024
};

static const struct {
    const char *name;
    command_main *run;
} commands[] = {
    { "qacct", qacct_main },   { "qalter", qalter_main }, { "qconf", qconf_main },
    { "qdel", qdel_main },     { "qhold", qhold_main },   { "qhost", qhost_main },
    { "qmod", qmod_main },     { "qquota", qquota_main }, { "qresub", qresub_main },
    { "qrls", qrls_main },     { "qrsh", qrsh_main },     { "qselect", qselect_main },
    { "qstat", qstat_main },   { "qsub", qsub_main },     { "qrdel", qrdel_main },
    { "qrstat", qrstat_main }, { "qrsub", qrsub_main },   { "qlogin", qlogin_main },
};

/* Otherwise a socket could become standard output, and be printed to. */
static void open_missing_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

/* The usual 4 KiB would wake a pipe's reader for every few dozen lines of a listing. */
static void widen_output(void)
{
    static char room[PIPE_SIZE];
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, room, _IOFBF, sizeof room);
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    open_missing_streams();
    widen_output();
    command_main *run = lsf_find_command(program_invocation_short_name);
    if (!run)
        run = drover_main;
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        if (strcmp(program_invocation_short_name, commands[i].name) == 0)
            run = commands[i].run;

    struct drover_client *client = drover_client_create(NULL);
    int status = run(client, argv + 1);
    drover_client_destroy(client);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS) {
        fprintf(stderr, "%s: cannot write the output\n", program_invocation_short_name);
        return EXIT_FAILURE;
    }
    return status;
}
