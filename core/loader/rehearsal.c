#include "loader/rehearsal.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

#define REMEDY "the file is damaged, or its constructors or its table are at fault"

enum {
    END_MARK = '.',
    GROUP_PATIENCE_SECONDS = 2,
    MAX_REPORT = 1 << 20,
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

static void remember(const struct stat *file)
{
    if (passed_count < MOST_REMEMBERED)
        passed[passed_count++] = *file;
}

/* What one child is to do. */
struct rehearsal {
    const char *const *paths;
    size_t count;
    rehearsal_act *act;
    unsigned seconds;
};

/* A byte after the report shows that the child got that far. */
static _Noreturn void act_and_report(const struct rehearsal *rehearsal, int fd)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(rehearsal->seconds);
    /* What a plugin prints must not end up in a listing. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct buffer report = { 0 };
    for (size_t i = 0; i < rehearsal->count; i++)
        rehearsal->act(rehearsal->paths[i], &report);
    buffer_add_char(&report, END_MARK);
    write_all(fd, report.data, report.size);
    _exit(EXIT_SUCCESS);
}

static bool read_report(int fd, struct buffer *report)
{
    struct buffer all = { 0 };
    bool is_whole = lseek(fd, 0, SEEK_SET) == 0 && read_all(fd, MAX_REPORT, &all) == 0 && all.size;
    if (is_whole)
        buffer_add(report, all.data, all.size - 1);
    buffer_clear(&all);
    return is_whole;
}

/* A caller that ignores SIGCHLD gets no exit status, and so only the vaguest of these. */
static int await_child(const char *path, pid_t child, int fd, struct buffer *report,
                       struct drover_error *err)
{
    int status = 0;
    bool has_status = TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child;
    if (read_report(fd, report))
        return 0;
    if (!has_status)
        return INVALID(err, "%s crashes or hangs the process that loads it; " REMEDY, path);
    if (!WIFSIGNALED(status))
        return INVALID(err, "%s ends the process that loads it, with status %d; " REMEDY, path,
                       WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGALRM)
        return INVALID(err, "%s takes over %d s to load; " REMEDY, path, PATIENCE_SECONDS);
    return INVALID(err, "%s crashes the process that loads it (%s); " REMEDY, path,
                   strsignal(WTERMSIG(status)));
}

static int perform(const struct rehearsal *rehearsal, struct buffer *report,
                   struct drover_error *err)
{
    const char *path = rehearsal->paths[0];
    int fd = memfd_create("rehearsal", MFD_CLOEXEC);
    pid_t child = fd < 0 ? -1 : fork();
    if (child == 0)
        act_and_report(rehearsal, fd);
    int status = child < 0 ? FAIL(err, "cannot start a process to try %s in: %m", path)
                           : await_child(path, child, fd, report, err);
    close_fd(&fd);
    return status;
}

int rehearse(const char *path, rehearsal_act *act, struct buffer *report, struct drover_error *err)
{
    return perform(&(struct rehearsal){ &path, 1, act, PATIENCE_SECONDS }, report, err);
}

int rehearse_once(const char *path, rehearsal_act *act, struct drover_error *err)
{
    struct stat file;
    if (stat(path, &file) < 0 || has_passed(&file))
        return 0;
    struct buffer report = { 0 };
    int status = rehearse(path, act, &report, err);
    buffer_clear(&report);
    if (status == 0)
        remember(&file);
    return status < 0 && err->code == DROVER_ERROR_INVALID ? -1 : 0;
}

void rehearse_together(const struct texts *paths, rehearsal_act *act)
{
    const char *untried[MOST_REMEMBERED];
    struct stat files[MOST_REMEMBERED];
    struct rehearsal rehearsal = { untried, 0, act, GROUP_PATIENCE_SECONDS };
    for (size_t i = 0; i < paths->count && rehearsal.count < MOST_REMEMBERED; i++) {
        struct stat *file = &files[rehearsal.count];
        if (stat(paths->items[i], file) == 0 && !has_passed(file))
            untried[rehearsal.count++] = paths->items[i];
    }
    struct buffer report = { 0 };
    struct drover_error ignored;
    if (rehearsal.count > 1 && perform(&rehearsal, &report, &ignored) == 0)
        for (size_t i = 0; i < rehearsal.count; i++)
            remember(&files[i]);
    buffer_clear(&report);
}
