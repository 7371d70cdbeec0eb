/*
 * The least that a durable scheduler can do, for the benchmark "floors". It checks nothing, decides
 * nothing and contains nothing. It works in the current directory.
 *
 *   least serve         syncs each request to a file, and then answers
 *   least hold WORD     sends a request, and prints the answer
 *   least run PROGRAM   the same; before the answer PROGRAM is run, and its end is synced too
 */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_FILE "least.log"
#define LOG_MODE 0600

enum {
    WORD_SIZE = 248,
    LOG_RECORDS = 4096,
    MOST_AT_ONCE = 64,
    EXIT_USAGE = 2
};

struct request {
    long runs;
    char word[WORD_SIZE];
};

static const struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = "least.sock" };

static void must(long result, const char *what)
{
    if (result < 0)
        err(EXIT_FAILURE, "%s", what);
}

/* The log goes round, because overwriting is the cheapest thing to sync. */
static void record(int log, const struct request *request)
{
    static long next;
    off_t offset = (off_t)(next++ % LOG_RECORDS * sizeof *request);
    must(pwrite(log, request, sizeof *request, offset), LOG_FILE);
}

static void answer(int client, struct request *request, int log)
{
    if (request->runs) {
        pid_t child;
        char *arguments[] = { request->word, NULL };
        if (posix_spawn(&child, request->word, NULL, NULL, arguments, environ) != 0)
            errx(EXIT_FAILURE, "cannot run %s", request->word);
        must(waitpid(child, NULL, 0), request->word);
        record(log, request);
        must(fdatasync(log), LOG_FILE);
    }
    must(write(client, request, sizeof *request), "answering");
    close(client);
}

/* All who have called meanwhile share one sync. */
static void serve_some(int listener, int log)
{
    int clients[MOST_AT_ONCE];
    struct request requests[MOST_AT_ONCE];
    int count = 0;
    fcntl(listener, F_SETFL, 0);
    while (count < MOST_AT_ONCE && (clients[count] = accept(listener, NULL, NULL)) >= 0) {
        must(recv(clients[count], &requests[count], sizeof *requests, MSG_WAITALL), "reading");
        record(log, &requests[count++]);
        fcntl(listener, F_SETFL, O_NONBLOCK);
    }
    must(fdatasync(log), LOG_FILE);
    for (int i = 0; i < count; i++)
        answer(clients[i], &requests[i], log);
}

static _Noreturn void serve(int listener)
{
    int log = open(LOG_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, LOG_MODE);
    must(log, LOG_FILE);
    for (int i = 0; i < LOG_RECORDS; i++)
        record(log, &(struct request){ 0 });
    must(fsync(log), LOG_FILE);
    must(bind(listener, (const struct sockaddr *)&address, sizeof address), address.sun_path);
    must(listen(listener, MOST_AT_ONCE), address.sun_path);
    for (;;)
        serve_some(listener, log);
}

int main(int argc, char **argv)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    must(fd, "socket");
    if (argc == 2 && strcmp(argv[1], "serve") == 0)
        serve(fd);
    if (argc != 3)
        errx(EXIT_USAGE, "usage: least serve | hold WORD | run PROGRAM");
    struct request request = { .runs = strcmp(argv[1], "run") == 0 };
    snprintf(request.word, sizeof request.word, "%s", argv[2]);
    must(connect(fd, (const struct sockaddr *)&address, sizeof address), address.sun_path);
    must(write(fd, &request, sizeof request), "asking");
    if (recv(fd, &request, sizeof request, MSG_WAITALL) != sizeof request)
        errx(EXIT_FAILURE, "no answer came");
    puts(request.word);
    return EXIT_SUCCESS;
}
