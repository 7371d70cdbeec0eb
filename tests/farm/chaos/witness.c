/*
 * witness SOCKET NAME main|part [COMMAND...]: the body of each job of the fault test.
 *
 * It tells the recorder who it is, and exits with the status that the recorder sends when it sees
 * fit. A child in a session of its own shares the connection, and runs COMMAND if there is one, so
 * the recorder sees the end only when every process of the run is gone.
 */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    SOCKET_ARGUMENT = 1,
    NAME_ARGUMENT,
    ROLE_ARGUMENT,
    COMMAND_ARGUMENT,
    HOST_SIZE = 64,
    EXIT_UNHEARD = 98 /* the recorder never sends it */
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "unset";
}

static int call_recorder(const char *path)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) < 0)
        exit(EXIT_UNHEARD);
    return fd;
}

static int next_byte(int recorder)
{
    unsigned char byte;
    if (read(recorder, &byte, 1) != 1)
        exit(EXIT_UNHEARD);
    return byte;
}

static _Noreturn void linger(int recorder, char **command)
{
    setsid();
    if (*command)
        execvp(*command, command);
    poll(&(struct pollfd){ .fd = recorder }, 1, -1);
    _exit(EXIT_UNHEARD);
}

int main(int count, char **arguments)
{
    char host[HOST_SIZE] = "";
    if (count < COMMAND_ARGUMENT || gethostname(host, sizeof host - 1) < 0)
        return EXIT_UNHEARD;
    int recorder = call_recorder(arguments[SOCKET_ARGUMENT]);
    dprintf(recorder, "%s %s %s %s %s", arguments[NAME_ARGUMENT], arguments[ROLE_ARGUMENT],
            variable("JOB_ID"), variable("SGE_TASK_ID"), host);
    next_byte(recorder); /* the start is on record */
    if (fork() == 0)
        linger(recorder, arguments + COMMAND_ARGUMENT);
    return next_byte(recorder);
}
