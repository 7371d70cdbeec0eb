/* A library for LD_PRELOAD. It notes whose process it got into, in the file WITNESS_LOG. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#ifndef WITNESS_LOG
#define WITNESS_LOG "witness"
#endif

__attribute__((constructor)) static void note_process(void)
{
    uid_t real;
    uid_t effective;
    uid_t saved;
    int fd = open(WITNESS_LOG, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return;
    getresuid(&real, &effective, &saved);
    dprintf(fd, "%u %u %u %s\n", real, effective, saved, program_invocation_short_name);
    close(fd);
}
