/* drover-ferry: runs whichever end of a node's connection its command line asks for. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "ferry/ferry.h"

/* The node's end takes no arguments, so that it matters little whether a shell reads its line. */
int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    if (argc == 1 && !isatty(STDIN_FILENO))
        return ferry_serve_node();
    if (argc > 1 && strcmp(argv[1], "--to") == 0 &&
        fcntl(HELPER_CHANNEL_FD, F_SETFD, FD_CLOEXEC) == 0)
        return ferry_serve_front();
    fputs("drover-ferry is started by drover-execd, and needs a remote command that opens no "
          "terminal\n",
          stderr);
    return EXIT_FAILURE;
}
