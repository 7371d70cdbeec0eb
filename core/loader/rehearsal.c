#include "loader/rehearsal.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

enum {
    PATIENCE_SECONDS = 10
};

static bool is_open_already(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (library)
        dlclose(library);
    return library;
}

static _Noreturn void open_and_tell(const char *path, int parent)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    dlopen(path, RTLD_NOW);
    write_all(parent, "", 1);
    _exit(EXIT_SUCCESS);
}

/* The verdict comes through a pipe, since a caller that ignores SIGCHLD gets no exit status. */
int rehearse_loading(const char *path, struct drover_error *err)
{
    int ends[2];
    if (is_open_already(path) || pipe2(ends, O_CLOEXEC) < 0)
        return 0;
    pid_t child = fork();
    if (child == 0)
        open_and_tell(path, ends[1]);
    close(ends[1]);
    char sign;
    bool has_survived = child < 0 || TEMP_FAILURE_RETRY(read(ends[0], &sign, 1)) == 1;
    close(ends[0]);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    if (has_survived)
        return 0;
    return FAIL(err,
                "%s crashes or hangs the process that loads it; the file is damaged, or its "
                "constructors are at fault",
                path);
}
