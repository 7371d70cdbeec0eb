/* The node's end of a ferry: it makes the cluster's directory there, and starts an execd in it. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "cli/drover/cluster_directory.h"
#include "cli/drover/drover.h"
#include "ferry/ferry.h"
#include "wire/readiness.h"

#define SYSTEM_DIRECTORY "/var/lib/drover-nodes"
#define PERSONAL_DIRECTORY ".drover-nodes"
#define LOG_MODE 0600

static char *root_for(const struct remote_node *node)
{
    char *parent = geteuid() == 0 ? xstrdup(SYSTEM_DIRECTORY)
                                  : path_join(text_or(getenv("HOME"), "/"), PERSONAL_DIRECTORY);
    char *root = path_join(parent, node->directory);
    free(parent);
    return root;
}

static int write_name(const char *root, const char *file, const char *name,
                      struct drover_error *err)
{
    char *line = xformat("%s\n", name);
    int status = cluster_directory_write(root, file, line, err);
    free(line);
    return status;
}

/* The execd that is there may be of a connection that only the front knows to be dead. */
static int take_over(const char *root, const struct remote_node *node, struct drover_error *err)
{
    char *name = cluster_host_name(root, err);
    bool is_ours = cluster_is_joined(root) && name && strcasecmp(name, node->name) == 0;
    free(name);
    if (!is_ours)
        return FAIL(err, "%s is another host's; choose another remote_directory", root);
    return daemon_stop(root, DAEMON_EXECD, err);
}

static int prepare_root(const char *root, const struct remote_node *node, struct drover_error *err)
{
    if (cluster_exists(root))
        return take_over(root, node, err);
    if (cluster_directory_make(root, err) < 0)
        return -1;
    if (write_name(root, PATH_HOST_NAME, node->name, err) == 0 &&
        write_name(root, PATH_MASTER_NAME, node->master, err) == 0)
        return 0;
    cluster_directory_undo(root);
    return -1;
}

static int spawn_execd(const char *log, int socket, struct drover_error *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, HELPER_CHANNEL_FD);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT | O_APPEND,
                                     LOG_MODE);
    posix_spawn_file_actions_addclosefrom_np(&actions, HELPER_CHANNEL_FD + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    char *program = install_file(INSTALL_DAEMONS, daemons[DAEMON_EXECD].program);
    char *arguments[] = { basename(program), FERRIED_OPTION, NULL };
    errno = posix_spawn(NULL, program, &actions, &attributes, arguments, environ);
    int status = errno ? FAIL(err, "cannot run %s: %m", program) : 0;
    free(program);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

static int start_execd(struct ferry *ferry, const char *root, struct drover_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) < 0)
        return FAIL(err, "cannot make a socket: %m");
    ferry->execd = channel_open(ends[0]);
    ferry->execd.takes_descriptors = true;
    char *log = path_join(root, PATH_EXECD_LOG);
    ferry->farewell = xformat("its drover-execd has ended; see %s there", log);
    setenv("DROVER_ROOT", root, 1);
    int status = spawn_execd(log, ends[1], err);
    close(ends[1]);
    free(log);
    return status;
}

static int settle(struct ferry *ferry, struct drover_error *err)
{
    struct message order;
    if (channel_receive(&ferry->far.channel, FERRY_START_MS, &order, err) < 0)
        return -1;
    int status = FAIL(err, "the front did not say which node this is");
    if (order.type == MESSAGE_NODE) {
        const struct remote_node *node = order.body;
        char *root = root_for(node);
        ferry->patience = node->patience;
        status = prepare_root(root, node, err) < 0 ? -1 : start_execd(ferry, root, err);
        free(root);
    }
    message_clear(&order);
    return status;
}

int ferry_serve_node(void)
{
    struct ferry ferry = { .execd = channel_open(-1), .complaints = -1 };
    ferry_connect(&ferry, STDIN_FILENO, STDOUT_FILENO);
    buffer_add_text(&ferry.far.channel.out, FERRY_GREETING);
    ferry_drain(&ferry);
    struct drover_error err;
    int status = settle(&ferry, &err);
    if (status == 0) {
        status = ferry_run(&ferry, &err);
    } else {
        message_encode_error(&ferry.far.channel.out, &err);
        ferry_drain(&ferry);
    }
    ferry_clear(&ferry);
    return status < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
