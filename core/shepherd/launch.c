#include "shepherd/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/files.h"
#include "model/environment.h"
#include "shepherd/affinity.h"
#include "shepherd/command.h"
#include "shepherd/dialect_variables.h"
#include "shepherd/display.h"
#include "shepherd/identity.h"
#include "shepherd/streams.h"
#include "shepherd/transcript.h"
#include "shepherd/variables.h"

_Noreturn void launch_give_up(const struct launch *launch, enum failure code,
                              const struct drover_error *err)
{
    struct launch_failure failure = { code, *err };
    write_all(launch->report, &failure, sizeof failure);
    _exit(EXIT_FAILURE);
}

/* The execd's helpers start with every other signal at its default. */
void launch_detach(void)
{
    setsid();
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static int enter_directory(const struct launch *launch, struct texts *environment,
                           struct drover_error *err)
{
    const struct start *start = &launch->shepherd->start;
    const char *directory = streams_directory(start);
    if (launch->attachment && launch->attachment->directory)
        directory = launch->attachment->directory;
    int status = chdir(directory);
    if (status < 0 && launch->procedure && launch->procedure->must_run) {
        directory = access(launch->shepherd->tmpdir, X_OK) == 0 ? launch->shepherd->tmpdir : "/";
        status = chdir(directory);
    }
    if (status < 0)
        return FAIL(err, "cannot change to the working directory \"%s\": %m%s", directory,
                    directory == start->login.home ? "; choose another with -cwd or -wd" : "");
    environment_set(environment, "PWD", directory);
    return 0;
}

/* Only the job reads its input. The site's methods do not wait for the reader of a FIFO. */
static int open_path(const struct launch *launch, int stream, const char *path)
{
    const struct procedure *procedure = launch->procedure;
    if (stream == STDIN_FILENO)
        return open(procedure ? "/dev/null" : path, O_RDONLY | O_NOCTTY);
    int fd = streams_open_output(path, !procedure || procedure->is_users);
    return fd < 0 && procedure && procedure->must_run ? open("/dev/null", O_WRONLY) : fd;
}

static int open_file(const struct launch *launch, int stream, struct texts *environment,
                     struct drover_error *err)
{
    const struct start *start = &launch->shepherd->start;
    static const char *const variables[] = { "SGE_STDIN_PATH", "SGE_STDOUT_PATH",
                                             "SGE_STDERR_PATH" };
    char *path = streams_path(start, stream);
    bool merged = stream == STDERR_FILENO && start->job.spec.merge_stderr;
    int fd = merged ? dup(STDOUT_FILENO) : open_path(launch, stream, path);
    int status = 0;
    if (fd < 0 || dup2(fd, stream) < 0)
        status = FAIL(err, "cannot open %s file \"%s\": %m",
                      stream == STDIN_FILENO ? "input" : "output", path);
    close_fd(&fd);
    environment_set(environment, variables[stream], path);
    free(path);
    return status;
}

static int open_streams(const struct launch *launch, struct texts *environment,
                        struct drover_error *err)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (!launch->attachment) {
            if (open_file(launch, stream, environment, err) < 0)
                return -1;
        } else if (dup2(launch->streams[stream], stream) < 0) {
            return FAIL(err, "cannot connect the job's streams: %m");
        }
    }
    if (launch->attachment && launch->attachment->pty && ioctl(STDIN_FILENO, TIOCSCTTY, 0) < 0)
        return FAIL(err, "cannot take the terminal: %m");
    return 0;
}

/* Limits are only ever lowered. Without a soft one, a process may go up to the hard one. */
static void set_limit(int resource, double soft, double hard)
{
    struct rlimit limit;
    if ((isinf(soft) && isinf(hard)) || getrlimit(resource, &limit) < 0)
        return;
    if (hard < (double)limit.rlim_max)
        limit.rlim_max = (rlim_t)hard;
    limit.rlim_cur = soft < (double)limit.rlim_max ? (rlim_t)soft : limit.rlim_max;
    setrlimit(resource, &limit);
}

static void set_limits(const struct shepherd *shepherd)
{
    static const struct {
        int resource;
        enum resource_index soft;
        enum resource_index hard;
    } kinds[] = {
        { RLIMIT_CPU, RESOURCE_S_CPU, RESOURCE_H_CPU },
        { RLIMIT_FSIZE, RESOURCE_S_FSIZE, RESOURCE_H_FSIZE },
        { RLIMIT_DATA, RESOURCE_S_DATA, RESOURCE_H_DATA },
        { RLIMIT_STACK, RESOURCE_S_STACK, RESOURCE_H_STACK },
        { RLIMIT_CORE, RESOURCE_S_CORE, RESOURCE_H_CORE },
        { RLIMIT_RSS, RESOURCE_S_RSS, RESOURCE_H_RSS },
        { RLIMIT_AS, RESOURCE_S_VMEM, RESOURCE_H_VMEM },
    };
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        set_limit(kinds[i].resource, shepherd->limits[kinds[i].soft],
                  shepherd->limits[kinds[i].hard]);
}

static bool is_users(const struct launch *launch)
{
    return !launch->procedure || launch->procedure->is_users;
}

static bool is_contained(const struct launch *launch)
{
    return is_users(launch) || launch->procedure->is_contained;
}

static void become(const struct launch *launch, const struct login *user)
{
    struct drover_error err = { 0 };
    int nice = (int)launch->shepherd->start.nice;
    /* Without root's rights this can only lower the priority; the job runs either way. */
    if (nice && is_users(launch))
        setpriority(PRIO_PROCESS, 0, nice);
    const struct start *start = &launch->shepherd->start;
    if (is_contained(launch) &&
        (affinity_set_cpus(start->cpus, &err) < 0 ||
         affinity_set_memory(start->memory_nodes, start->memory_policy, &err) < 0))
        launch_give_up(launch, FAILURE_BEFORE_JOB, &err);
    if (identity_assume(user, &err) < 0)
        launch_give_up(launch, FAILURE_BEFORE_JOB, &err);
}

static _Noreturn void execute(const struct launch *launch, struct command *command,
                              struct texts *environment)
{
    char **arguments = texts_vector(&command->arguments);
    environ = texts_vector(environment);
    set_limit(RLIMIT_NOFILE, (double)launch->shepherd->site->descriptor_limit, INFINITY);
    if (is_users(launch))
        set_limits(launch->shepherd); /* last, because they may leave no room to allocate */
    execvp(command->program, arguments);
    /* It is the job's environment that can be too large. */
    bool is_sites_fault = command->is_sites && errno != E2BIG;
    struct drover_error err = { 0 };
    error_set(&err, DROVER_ERROR_FAILED, "cannot run %s \"%s\": %m", command->role,
              command->program);
    launch_give_up(launch, is_sites_fault ? FAILURE_SETUP : FAILURE_SHELL, &err);
}

/* Everything that the user named is touched only after this process has become that user. */
_Noreturn void launch_enter(void *argument)
{
    const struct launch *launch = argument;
    const struct shepherd *shepherd = launch->shepherd;
    struct drover_error err = { 0 };
    launch_detach();
    become(launch, &shepherd->start.login);

    struct texts environment = variables_for_step(shepherd, launch->attachment);
    variables_confine(shepherd, &environment);
    if (enter_directory(launch, &environment, &err) < 0)
        launch_give_up(launch, FAILURE_DIRECTORY, &err);
    if (open_streams(launch, &environment, &err) < 0)
        launch_give_up(launch, FAILURE_STREAM, &err);
    if (dialect_write_nodes(shepherd, &err) < 0)
        launch_give_up(launch, FAILURE_STREAM, &err);
    if (launch->display && display_announce(launch->display, &launch->attachment->x11,
                                            shepherd->tmpdir, &environment, &err) < 0)
        launch_give_up(launch, FAILURE_STREAM, &err);
    struct command command = command_for_step(shepherd, launch->attachment, &environment);
    execute(launch, &command, &environment);
}

static void use_transcript(const struct launch *launch, const struct login *user)
{
    struct drover_error err = { 0 };
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0)
        error_set(&err, DROVER_ERROR_FAILED, "cannot open /dev/null: %m");
    else if (transcript_join(launch->shepherd->transcript, user, &err) == 0)
        return;
    launch_give_up(launch, FAILURE_BEFORE_JOB, &err);
}

static struct texts enter_as_owner(const struct launch *launch)
{
    const struct start *start = &launch->shepherd->start;
    struct drover_error err = { 0 };
    if (start->job.spec.interactive)
        use_transcript(launch, &start->login);
    become(launch, &start->login);
    struct texts environment = variables_for_step(launch->shepherd, NULL);
    if (enter_directory(launch, &environment, &err) < 0)
        launch_give_up(launch, FAILURE_DIRECTORY, &err);
    if (!start->job.spec.interactive && open_streams(launch, &environment, &err) < 0)
        launch_give_up(launch, FAILURE_STREAM, &err);
    if (!launch->procedure->must_run && dialect_write_nodes(launch->shepherd, &err) < 0)
        launch_give_up(launch, FAILURE_STREAM, &err);
    return environment;
}

/* Neither the environment, the directory nor the streams are ones that the job's owner chose. */
static struct texts enter_as_other_user(const struct launch *launch)
{
    struct drover_error err = { 0 };
    struct login user;
    if (identity_find(launch->user, &user, &err) < 0)
        launch_give_up(launch, FAILURE_SETUP, &err);
    use_transcript(launch, &user);
    become(launch, &user);
    if (chdir("/") < 0) {
        error_set(&err, DROVER_ERROR_FAILED, "cannot change to /: %m");
        launch_give_up(launch, FAILURE_SETUP, &err);
    }
    return variables_for_other_user(launch->shepherd, &user);
}

_Noreturn void launch_procedure(void *argument)
{
    const struct launch *launch = argument;
    launch_detach();
    struct texts environment = launch->user ? enter_as_other_user(launch) : enter_as_owner(launch);
    if (is_contained(launch))
        variables_confine(launch->shepherd, &environment);
    struct command command = command_for_procedure(launch->shepherd, launch->procedure);
    execute(launch, &command, &environment);
}
