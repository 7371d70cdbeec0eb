#include "keeper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define QUIT_GRACE_US 500000

enum {
    /* In the keeper. It holds the far end of the output, so a script may print while it quits. */
    CONTROL_FD = 3,
    OUTPUT_HOLD_FD = 4,
    ERRORS_HOLD_FD = 5,
    FIRST_SPARE_FD = 6,

    EXIT_CANNOT_RUN = 127,
    STAT_LINE_SIZE = 128
};

/* The keeper's view of its script. */
struct ward {
    const char *path;
    struct stat file; /* as it was at the start */
    pid_t pid;
    int input;
    int child_signals;
    bool was_asked;
};

static _Noreturn void cannot_run(const char *path)
{
    if (errno == ENOENT && access(path, F_OK) == 0)
        dprintf(STDERR_FILENO, "its #! line names no program; correct that, or remove the carriage "
                               "returns from the file\n");
    else
        dprintf(STDERR_FILENO, "cannot run it: %m\n");
    _exit(EXIT_CANNOT_RUN);
}

bool keeper_is_hook(const char *path)
{
    const char *end = path + strcspn(path, ":/@");
    return end > path && end[0] == ':' && end[1] == '/';
}

static _Noreturn void become_script(const char *path, int input)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(input, STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    char *drover;
    if (!keeper_is_hook(path))
        execlp(path, path,
               (char *)NULL); /* unlike execl, it gives a file without #! to the shell */
    else if (asprintf(&drover, "%s/drover", getenv("SGE_BINARY_PATH")) >= 0)
        execl(drover, drover, "hook", "--sense", path, (char *)NULL);
    cannot_run(path);
}

static pid_t parent_of(pid_t pid)
{
    char line[STAT_LINE_SIZE];
    snprintf(line, sizeof line, "/proc/%d/stat", (int)pid);
    FILE *file = fopen(line, "re");
    if (!file)
        return 0;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    const char *name_end = strrchr(line, ')');
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* Returns whether there were any. */
static bool kill_children(void)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && parent_of(pid) == getpid() && kill(pid, SIGKILL) == 0)
            found = true;
    }
    closedir(processes);
    return found;
}

/* Each generation that dies leaves the next to the keeper. */
static void kill_descendants(void)
{
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended > 0)
            continue;
        if (!kill_children())
            return;
        wait(NULL);
    }
}

/* Reaps the children that have ended, and says whether the script was one. */
static bool has_ended(const struct ward *ward, struct keeper_ending *ending)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid != ward->pid)
            continue;
        ending->kind = WIFEXITED(status) ? ENDING_EXITED : ENDING_KILLED;
        ending->number = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
        return true;
    }
    return false;
}

/* A script that does not read its input is found out by its silence, if at all. */
static void tell(const struct ward *ward, const char *line)
{
    ssize_t written = write(ward->input, line, strlen(line));
    (void)written;
}

static void let_quit(const struct ward *ward)
{
    static const struct itimerval grace = { .it_value.tv_usec = QUIT_GRACE_US };
    tell(ward, "quit\n");
    close(ward->input);
    setitimer(ITIMER_REAL, &grace, NULL);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGALRM);
    struct keeper_ending unused;
    while (!has_ended(ward, &unused) && sigwaitinfo(&awaited, NULL) != SIGALRM)
        continue;
}

static bool is_replaced(const struct ward *ward)
{
    struct stat file;
    return ward->was_asked && stat(ward->path, &file) == 0 &&
           (file.st_ino != ward->file.st_ino || file.st_mtim.tv_sec != ward->file.st_mtim.tv_sec ||
            file.st_mtim.tv_nsec != ward->file.st_mtim.tv_nsec);
}

/* Passes questions on until the script ends, its file changes or the sensor goes. */
static struct keeper_ending attend(struct ward *ward)
{
    struct keeper_ending ending = { .kind = ENDING_REPLACED };
    while (!has_ended(ward, &ending)) {
        struct pollfd sources[] = { { .fd = ward->child_signals, .events = POLLIN },
                                    { .fd = CONTROL_FD, .events = POLLIN } };
        poll(sources, 2, -1);
        struct signalfd_siginfo signal;
        if (read(ward->child_signals, &signal, sizeof signal) > 0 || !sources[1].revents)
            continue;
        char question;
        if (read(CONTROL_FD, &question, 1) != 1 || is_replaced(ward)) {
            let_quit(ward);
            break;
        }
        tell(ward, "\n");
        ward->was_asked = true;
    }
    return ending;
}

/* Scripts that end with `kill 0` signal their keeper too, so it takes no signals. */
static int detach(void)
{
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "drover-keeper");
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    return signalfd(-1, &signals, SFD_NONBLOCK);
}

static _Noreturn void become_keeper(const char *path)
{
    struct ward ward = { .path = path, .child_signals = detach() };
    stat(path, &ward.file);
    int input[2];
    if (ward.child_signals < 0 || pipe(input) < 0)
        cannot_run(path);
    ward.pid = fork();
    if (ward.pid < 0)
        cannot_run(path);
    if (ward.pid == 0)
        become_script(path, input[0]);
    close(input[0]);
    ward.input = input[1];
    fcntl(ward.input, F_SETFL, O_NONBLOCK);

    struct keeper_ending ending = attend(&ward);
    kill_descendants();
    send(CONTROL_FD, &ending, sizeof ending, MSG_NOSIGNAL);
    _exit(EXIT_SUCCESS);
}

/* For each stream, the sensor's end and then the keeper's. */
struct streams {
    int ends[KEEPER_STREAM_COUNT][2];
};

/* Leaves the keeper with its own streams alone, at their fixed numbers. */
static void arrange_descriptors(const struct streams *streams)
{
    int sources[FIRST_SPARE_FD] = {
        [STDOUT_FILENO] = streams->ends[KEEPER_OUTPUT][1],
        [STDERR_FILENO] = streams->ends[KEEPER_ERRORS][1],
        [CONTROL_FD] = streams->ends[KEEPER_CONTROL][1],
        [OUTPUT_HOLD_FD] = streams->ends[KEEPER_OUTPUT][0],
        [ERRORS_HOLD_FD] = streams->ends[KEEPER_ERRORS][0],
    };
    for (int fd = STDOUT_FILENO; fd < FIRST_SPARE_FD; fd++)
        sources[fd] = fcntl(sources[fd], F_DUPFD, FIRST_SPARE_FD);
    for (int fd = STDOUT_FILENO; fd < FIRST_SPARE_FD; fd++)
        dup2(sources[fd], fd);
    closefrom(FIRST_SPARE_FD);
}

/* On a terminal, Perl, Python and C flush each line by themselves. A pipe is second best. */
static int open_output(int ends[2])
{
    struct termios modes;
    if (openpty(&ends[0], &ends[1], NULL, NULL, NULL) < 0)
        return pipe(ends);
    if (tcgetattr(ends[1], &modes) == 0) {
        cfmakeraw(&modes);
        tcsetattr(ends[1], TCSANOW, &modes);
    }
    return 0;
}

static void close_side(const struct streams *streams, int side)
{
    int saved_errno = errno;
    for (int stream = 0; stream < KEEPER_STREAM_COUNT; stream++)
        if (streams->ends[stream][side] >= 0)
            close(streams->ends[stream][side]);
    errno = saved_errno;
}

int keeper_start(struct keeper *keeper, const char *path)
{
    struct streams streams = { { { -1, -1 }, { -1, -1 }, { -1, -1 } } };
    bool is_open = open_output(streams.ends[KEEPER_OUTPUT]) == 0 &&
                   pipe(streams.ends[KEEPER_ERRORS]) == 0 &&
                   socketpair(AF_UNIX, SOCK_STREAM, 0, streams.ends[KEEPER_CONTROL]) == 0;
    pid_t pid = is_open ? fork() : -1;
    if (pid == 0) {
        if (keeper_is_hook(path)) /* it writes lines that are meant for the log */
            dup2(STDERR_FILENO, streams.ends[KEEPER_ERRORS][1]);
        arrange_descriptors(&streams);
        become_keeper(path);
    }
    close_side(&streams, 1);
    if (pid < 0) {
        close_side(&streams, 0);
        return -1;
    }
    keeper->pid = pid;
    for (int stream = 0; stream < KEEPER_STREAM_COUNT; stream++) {
        keeper->fds[stream] = streams.ends[stream][0];
        fcntl(keeper->fds[stream], F_SETFL, O_NONBLOCK);
    }
    return 0;
}

void keeper_ask(const struct keeper *keeper)
{
    send(keeper->fds[KEEPER_CONTROL], "?", 1, MSG_NOSIGNAL);
}

struct keeper_ending keeper_read_ending(const struct keeper *keeper)
{
    struct keeper_ending ending;
    if (read(keeper->fds[KEEPER_CONTROL], &ending, sizeof ending) == sizeof ending)
        return ending;
    /* The keeper itself is gone, so the most that can be done is to kill its group. */
    kill(-keeper->pid, SIGKILL);
    return (struct keeper_ending){ ENDING_KILLED, SIGKILL };
}

void keeper_dismiss(struct keeper *keeper)
{
    for (int stream = 0; keeper->pid && stream < KEEPER_STREAM_COUNT; stream++)
        close(keeper->fds[stream]);
    keeper->pid = 0;
}
