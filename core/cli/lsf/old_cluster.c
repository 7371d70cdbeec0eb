#include "cli/lsf/old_cluster.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "libdrover/words.h"
#include "model/pattern.h"

#define SETTING "lsf_old_cluster"
/* If the setting leads back to these commands by mistake, this ends the loop. */
#define FORWARDED_VARIABLE "DROVER_FORWARDED"
#define MAX_ANSWER (256 * MIB)

enum {
    STREAM_COUNT = 3,
    POLL_MS = 5
};

bool old_cluster_exists(const struct lsf_site *site)
{
    return lsf_site_setting(site, SETTING) && !getenv(FORWARDED_VARIABLE);
}

bool old_cluster_has_queue(const struct lsf_site *site, const char *queues)
{
    struct texts names = { 0 };
    struct texts patterns = { 0 };
    texts_split(&names, text_or(queues, ""), " \t");
    value_items(text_or(lsf_site_setting(site, "lsf_forward_queues"), CONFIG_NONE), &patterns);
    bool found = names.count && patterns_match(&patterns, names.items[0]);
    texts_clear(&names);
    texts_clear(&patterns);
    return found && old_cluster_exists(site);
}

static int build_command(const struct lsf_site *site, char *const *words, struct texts *command,
                         struct drover_error *err)
{
    if (!old_cluster_exists(site))
        return INVALID(err, "there is no old cluster; a manager can name one in " SETTING);
    struct texts quoted = { 0 };
    int status = words_split(lsf_site_setting(site, SETTING), &quoted, err);
    ARRAY_EACH(word, &quoted)
        texts_adopt(command, words_unquote(*word));
    texts_clear(&quoted);
    texts_add(command, program_invocation_short_name);
    for (; *words; words++)
        texts_add(command, *words);
    return status < 0 ? FAIL_IN(err, SETTING) : 0;
}

static _Noreturn void execute(char **command, const int streams[STREAM_COUNT], bool own_group)
{
    if (own_group)
        setpgid(0, 0);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (streams[stream] >= 0)
            dup2(streams[stream], stream);
    setenv(FORWARDED_VARIABLE, "1", true);
    execv(command[0], command);
    say_on_stderr("%s: cannot run " SETTING " \"%s\": %s", program_invocation_short_name,
                  command[0], strerror(errno));
    _exit(EXIT_LSF);
}

/* A stream of -1 stays this command's own. Returns the process id, or -1. */
static pid_t start(const struct lsf_site *site, char *const *words, const int streams[STREAM_COUNT],
                   bool own_group, struct drover_error *err)
{
    struct texts command = { 0 };
    pid_t pid = -1;
    fflush(NULL);
    signal(SIGCHLD, SIG_DFL);
    if (build_command(site, words, &command, err) == 0 && (pid = fork()) < 0)
        error_set(err, DROVER_ERROR_FAILED, "cannot start " SETTING ": %m");
    if (pid == 0)
        execute(texts_vector(&command), streams, own_group);
    texts_clear(&command);
    return pid;
}

static int exit_status(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status);
}

/* A file in memory never fills up as a pipe does, so nobody has to read it while it is written. */
static int open_memory(const struct bytes *contents, struct drover_error *err)
{
    int fd = memfd_create("stream", MFD_CLOEXEC);
    if (fd >= 0 && write_all(fd, contents->data, contents->size) == 0 &&
        lseek(fd, 0, SEEK_SET) == 0)
        return fd;
    close_fd(&fd);
    return FAIL(err, "cannot make a file in memory: %m");
}

int old_cluster_run(const struct lsf_site *site, char *const *words, const struct bytes *input)
{
    struct drover_error err;
    int streams[STREAM_COUNT] = { input ? open_memory(input, &err) : -1, -1, -1 };
    pid_t pid = input && streams[0] < 0 ? -1 : start(site, words, streams, false, &err);
    close_fd(&streams[0]);
    if (pid < 0)
        return complain(&err, EXIT_LSF);
    /* The terminal sends these to both, and the old cluster's command decides what they mean. */
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    int status;
    return waitpid(pid, &status, 0) == pid ? exit_status(status) : EXIT_LSF;
}

static int wait_at_most(pid_t pid, int64_t seconds, int *result, struct drover_error *err)
{
    int64_t deadline = clock_monotonic() + seconds * MS_PER_SECOND;
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        if (clock_monotonic() > deadline) {
            kill(-pid, SIGKILL);
            kill(pid, SIGKILL);
            waitpid(pid, NULL, 0);
            return FAIL(err, "the old cluster did not answer in %" PRId64 " s", seconds);
        }
        clock_sleep(POLL_MS);
    }
    *result = exit_status(status);
    return 0;
}

static int read_back(int fd, struct buffer *text, struct drover_error *err)
{
    if (lseek(fd, 0, SEEK_SET) < 0 || read_all(fd, MAX_ANSWER, text) < 0)
        return FAIL(err, "cannot read the old cluster's answer: %m");
    return 0;
}

int old_cluster_ask(const struct lsf_site *site, char *const *words, struct old_answer *answer,
                    struct drover_error *err)
{
    *answer = (struct old_answer){ 0 };
    int streams[STREAM_COUNT];
    bool is_open = true;
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        streams[stream] = open_memory(&(struct bytes){ 0 }, err);
        is_open = is_open && streams[stream] >= 0;
    }
    pid_t pid = is_open ? start(site, words, streams, true, err) : -1;
    bool is_answered =
        pid > 0 && wait_at_most(pid, site->params.old_cluster_seconds, &answer->status, err) == 0 &&
        read_back(streams[STDOUT_FILENO], &answer->output, err) == 0 &&
        read_back(streams[STDERR_FILENO], &answer->complaints, err) == 0;
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_fd(&streams[stream]);
    return is_answered ? 0 : -1;
}

void old_answer_clear(struct old_answer *answer)
{
    buffer_clear(&answer->output);
    buffer_clear(&answer->complaints);
}
