#include "workshop/probe.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loader/inspect.h"
#include "wire/channel.h"

enum {
    PATIENCE_SECONDS = 10
};

static void warn(struct channel *parent, const char *text)
{
    struct drover_error warning;
    error_set(&warning, DROVER_ERROR_INVALID, "%s", text);
    message_encode_error(&parent->out, &warning);
}

static void send_warnings(struct channel *parent, const struct plugin *plugin)
{
    const struct drover_plugin_head *head = &plugin->ops.head;
    if (head->size > inspect_table_size(head->kind))
        warn(parent, "its table is larger than this Drover's; if it is built for a later Drover, "
                     "it must not use the newer services");
    if (head->kind != DROVER_KIND_POLICY)
        return;
    const struct drover_policy_ops *ops = &plugin->ops.policy;
    if (!ops->key && !ops->rate && !ops->score && !ops->plan && !ops->place)
        warn(parent, "it has none of key, rate, score, plan and place, so it decides nothing");
    if (!ops->save != !ops->restore)
        warn(parent, "it has only one of save and restore, so it remembers nothing");
}

static _Noreturn void load_and_tell(const char *path, int fd)
{
    /* What a plugin prints must not end up in a listing. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    signal(SIGALRM, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    struct channel parent = channel_open(fd);
    struct drover_error err;
    const struct plugin *plugin = plugin_load_file(path, &err);
    struct plugin_row refused = { .name = "", .fault = err.message };
    if (plugin)
        send_warnings(&parent, plugin);
    channel_send(&parent, MESSAGE_PLUGIN, plugin ? &plugin->row : &refused);
    channel_drain(&parent, WAIT_FOREVER);
    _exit(EXIT_SUCCESS);
}

/* Returns whether the child gave its verdict. */
static bool hear_child(struct probe *probe, int fd)
{
    struct channel child = channel_open(fd);
    struct message message;
    struct drover_error err;
    while (!probe->plugin.name && channel_receive(&child, WAIT_FOREVER, &message, &err) >= 0) {
        if (message.type == MESSAGE_PLUGIN) {
            record_copy(&plugin_row_schema, &probe->plugin, message.body);
        } else {
            message_to_error(&message, &err);
            texts_add(&probe->warnings, err.message);
        }
        message_clear(&message);
    }
    channel_close(&child);
    return probe->plugin.name != NULL;
}

static char *describe_death(const char *path, int status)
{
    if (!WIFSIGNALED(status))
        return xformat(
            "%s ends the process that loads it, with status %d; look at its constructors", path,
            WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGALRM)
        return xformat("%s takes over %d s to load; look at its constructors", path,
                       PATIENCE_SECONDS);
    return xformat("%s crashes the process that loads it (%s); look at its constructors and table",
                   path, strsignal(WTERMSIG(status)));
}

static void ask_child(struct probe *probe, const char *path)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) < 0) {
        probe->plugin.fault = xformat("cannot make a socket: %m");
        return;
    }
    signal(SIGCHLD, SIG_DFL);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        load_and_tell(path, ends[1]);
    if (child < 0)
        probe->plugin.fault = xformat("cannot fork: %m");
    close(ends[1]);
    bool has_answered = hear_child(probe, ends[0]);
    int status;
    if (child > 0 && waitpid(child, &status, 0) == child && !has_answered)
        probe->plugin.fault = describe_death(path, status);
}

struct probe probe_plugin(const char *path)
{
    struct probe probe = { 0 };
    ask_child(&probe, path);
    if (probe.plugin.fault) {
        const char *file = strrchr(path, '/') + 1;
        free(probe.plugin.name);
        probe.plugin.name = xmemdup(file, strcspn(file, "."));
        text_replace(&probe.plugin.path, path);
    }
    return probe;
}

void probe_clear(struct probe *probe)
{
    record_clear(&plugin_row_schema, &probe->plugin);
    texts_clear(&probe->warnings);
}
