#include "loader/rehearsal.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

enum {
    PATIENCE_SECONDS = 10,
    MOST_REMEMBERED = 64
};

/* Forking a big process is dear, so a file that has passed is not tried again until it changes. */
static struct stat passed[MOST_REMEMBERED];
static size_t passed_count;

static bool has_passed(const struct stat *file)
{
    for (size_t i = 0; i < passed_count; i++)
        if (passed[i].st_dev == file->st_dev && passed[i].st_ino == file->st_ino &&
            passed[i].st_ctim.tv_sec == file->st_ctim.tv_sec &&
            passed[i].st_ctim.tv_nsec == file->st_ctim.tv_nsec)
            return true;
    return false;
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
    struct stat file;
    if (stat(path, &file) < 0 || has_passed(&file) || pipe2(ends, O_CLOEXEC) < 0)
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
    if (has_survived && child > 0 && passed_count < MOST_REMEMBERED)
        passed[passed_count++] = file;
    if (has_survived)
        return 0;
    return FAIL(err,
                "%s crashes or hangs the process that loads it; the file is damaged, or its "
                "constructors are at fault",
                path);
}
