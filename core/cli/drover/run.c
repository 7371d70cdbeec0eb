/* drover run: a private cluster for as long as a command runs. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "cli/drover/config.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "libdrover/configure.h"
#include "wire/spool.h"

/* As env and timeout have them. */
enum {
    EXIT_CANNOT_SET_UP = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127
};
enum {
    DRAIN_POLL_MS = 5,
    DRAIN_PATIENCE_MS = 20000
};
enum {
    FLAG_SLOTS,
    FLAG_DIR,
    FLAG_CONFIG
};

static const struct flag flags[] = {
    [FLAG_SLOTS] = { "--slots", "N",
                     "how many jobs run at once (default: one for each processor)" },
    [FLAG_DIR] = { "--dir", "DIR",
                   "keep the cluster there: jobs go on afterwards, and the next run resumes" },
    [FLAG_CONFIG] = { "--config", "PATH", "apply this configuration file, or directory, first" },
};

struct sandbox {
    int64_t slots;
    char *root;
    const char *config_path; /* or NULL */
    bool is_temporary;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct sandbox *sandbox = context;
    if (which == FLAG_OPERAND)
        return INVALID(err, "\"%s\" is not an option; put \"--\" before the command", argument);
    if (which == FLAG_SLOTS)
        return parse_integer(argument, 0, SLOTS_MAX, &sandbox->slots, err);
    if (which == FLAG_CONFIG) {
        sandbox->config_path = argument;
        return 0;
    }
    if (!*argument)
        return INVALID(err, "the directory's name is empty");
    free(sandbox->root);
    sandbox->root = path_absolute(argument);
    return 0;
}

static int make_temporary_root(struct sandbox *sandbox, struct drover_error *err)
{
    const char *parent = getenv("TMPDIR");
    char *pattern = path_join(parent && *parent ? parent : "/var/tmp", "drover.XXXXXX");
    sandbox->root = path_absolute(pattern);
    free(pattern);
    sandbox->is_temporary = mkdtemp(sandbox->root) != NULL;
    return sandbox->is_temporary ? 0 : FAIL(err, "cannot create %s: %m", sandbox->root);
}

static int claim_root(struct sandbox *sandbox, struct drover_error *err)
{
    if (!sandbox->root)
        return make_temporary_root(sandbox, err);
    if (daemon_is_running(sandbox->root, DAEMON_MASTER, NULL) ||
        daemon_is_running(sandbox->root, DAEMON_EXECD, NULL))
        return FAIL(
            err,
            "the cluster in %s is running; set DROVER_ROOT to use it, or to \"drover stop\" it",
            sandbox->root);
    return 0;
}

static int put_slots(struct config *config, int64_t slots, struct drover_error *err)
{
    struct config_object *queue = config_require(config, &queue_kind, DEFAULT_QUEUE, err);
    if (!queue)
        return FAIL_IN(err, "--slots");
    return config_set(queue, "slots", NULL, label_format("%" PRId64, slots).text, err);
}

static int edit_slots(struct config_change *change, void *context, struct drover_error *err)
{
    int64_t slots = *(int64_t *)context;
    change->config.summary = xformat("drover run --slots %" PRId64, slots);
    return put_slots(&change->config, slots, err);
}

static int apply_files(struct drover_client *client, const struct sandbox *sandbox,
                       struct drover_error *err)
{
    struct config files;
    struct replacement replacement = { .wanted = &files,
                                       .source = SOURCE_APPLY,
                                       .title = sandbox->config_path };
    int status = config_read_for_cluster(sandbox->root, sandbox->config_path, &files, err);
    if (status == 0 && sandbox->slots != SLOTS_DEFAULT)
        status = put_slots(&files, sandbox->slots, err);
    if (status == 0 && replacement_make(client, &replacement, err) < 0)
        status = FAIL_IN(err, "drover config apply %s", sandbox->config_path);
    record_clear(&config_schema, &replacement.before);
    record_clear(&config_schema, &files);
    return status;
}

static int configure(const struct sandbox *sandbox, bool resumes, struct drover_error *err)
{
    struct drover_client *client = drover_client_create(sandbox->root);
    int64_t slots = sandbox->slots;
    int status = 0;
    if (sandbox->config_path)
        status = apply_files(client, sandbox, err);
    else if (resumes && slots != SLOTS_DEFAULT)
        status = client_edit_config(client, SOURCE_QCONF, edit_slots, &slots, err);
    drover_client_destroy(client);
    return status;
}

/* The execd comes last, so that no waiting job starts under the old configuration. */
static int set_up(const struct sandbox *sandbox, struct drover_error *err)
{
    bool resumes = cluster_exists(sandbox->root);
    if ((!resumes &&
         cluster_make(sandbox->root, &(struct founding){ .slots = sandbox->slots }, err) < 0) ||
        daemon_start(sandbox->root, DAEMON_MASTER, err) < 0 ||
        configure(sandbox, resumes, err) < 0 || daemon_start(sandbox->root, DAEMON_EXECD, err) < 0)
        return -1;
    return daemons_await_join(sandbox->root, err);
}

static bool spool_is_empty(const char *root)
{
    struct integers runs = { 0 };
    struct drover_error ignored;
    spool_list(root, &runs, &ignored);
    bool empty = runs.count == 0;
    ARRAY_CLEAR(&runs);
    return empty;
}

/* The command may have stopped or killed the daemons, and it takes both to kill jobs. */
static int kill_jobs(const char *root, struct drover_error *err)
{
    struct drover_client *client = drover_client_create(root);
    struct job_control control = { .action = ACTION_DELETE, .force = true };
    texts_add(&control.selection.users, "*");
    struct queue_control disable = { .change = EVENT_QUEUE_DISABLED,
                                     .patterns = control.selection.users };
    int status = 0;
    if (daemon_start(root, DAEMON_MASTER, err) < 0 ||
        client_tell(client, MESSAGE_CONTROL_QUEUES, &disable, err) < 0 ||
        (!spool_is_empty(root) && daemon_start(root, DAEMON_EXECD, err) < 0) ||
        client_tell(client, MESSAGE_CONTROL_JOBS, &control, err) < 0)
        status = -1;
    for (int64_t deadline = clock_monotonic() + DRAIN_PATIENCE_MS;
         status == 0 && !spool_is_empty(root); clock_sleep(DRAIN_POLL_MS))
        if (clock_monotonic() > deadline)
            status = FAIL(err, "some jobs in %s do not die", root);
    record_clear(&job_control_schema, &control);
    drover_client_destroy(client);
    return status;
}

static void tear_down(const struct sandbox *sandbox)
{
    struct drover_error err;
    if (cluster_exists(sandbox->root)) {
        if (sandbox->is_temporary && kill_jobs(sandbox->root, &err) < 0)
            complain(&err, EXIT_FAILURE);
        for (int kind = DAEMON_COUNT - 1; kind >= 0; kind--)
            if (daemon_stop(sandbox->root, kind, &err) < 0)
                complain(&err, EXIT_FAILURE);
    }
    if (sandbox->is_temporary && remove_tree(sandbox->root) < 0)
        say_on_stderr("drover: cannot remove %s", sandbox->root);
}

/*
 * A child that tears the cluster down when its pipe closes, which also happens if this process is
 * killed outright. Returns its id, and the pipe's other end.
 */
static pid_t start_janitor(const struct sandbox *sandbox, int *leash)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return -1;
    pid_t janitor = fork();
    if (janitor == 0) {
        setsid();
        signal(SIGPIPE, SIG_IGN);
        close(ends[1]);
        struct buffer nothing = { 0 };
        read_all(ends[0], 0, &nothing);
        tear_down(sandbox);
        _exit(EXIT_SUCCESS);
    }
    close_fd(&ends[0]);
    *leash = ends[1];
    return janitor;
}

static _Noreturn void become_command(const char *root, char **command, const sigset_t *mask)
{
    struct settings variables = cluster_variables(root);
    ARRAY_EACH(variable, &variables)
        setenv(variable->name, variable->value, 1);
    char *commands = install_directory(INSTALL_COMMANDS);
    char *path =
        xformat("%s:%s", commands, text_or(getenv("PATH"), "/usr/local/bin:/usr/bin:/bin"));
    setenv("PATH", path, 1);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(command[0], command);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    say_on_stderr("drover: cannot run %s: %m", command[0]);
    _exit(status);
}

/* A terminal signals the command by itself; what was sent to this process alone is passed on. */
static int await_command(pid_t child, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        if (sigwaitinfo(signals, &info) > 0 && info.si_signo != SIGCHLD &&
            info.si_code != SI_KERNEL)
            kill(child, info.si_signo);
    }
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

static int run_command(const char *root, char **command)
{
    static const int numbers[] = { SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT };
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    for (size_t i = 0; i < LENGTH_OF(numbers); i++)
        sigaddset(&signals, numbers[i]);
    sigprocmask(SIG_BLOCK, &signals, &before);

    char *shell[] = { getenv("SHELL"), NULL };
    if (!shell[0] || !*shell[0])
        shell[0] = "/bin/sh";
    if (!*command && isatty(STDIN_FILENO))
        say_on_stderr(
            "This shell has a private Drover cluster. Try qsub and qstat; \"exit\" ends it.");
    pid_t child = fork();
    if (child == 0)
        become_command(root, *command ? command : shell, &before);
    if (child > 0)
        return await_command(child, &signals);
    say_on_stderr("drover: cannot fork: %m");
    return EXIT_CANNOT_SET_UP;
}

static int run(struct sandbox *sandbox, char **command)
{
    struct drover_error err;
    if (claim_root(sandbox, &err) < 0)
        return complain(&err, EXIT_CANNOT_SET_UP);
    signal(SIGCHLD, SIG_DFL);
    int leash = -1;
    pid_t janitor = start_janitor(sandbox, &leash);
    int status = set_up(sandbox, &err) < 0 ? complain(&err, EXIT_CANNOT_SET_UP)
                                           : run_command(sandbox->root, command);
    close_fd(&leash);
    if (janitor > 0)
        waitpid(janitor, NULL, 0);
    else
        tear_down(sandbox);
    return status;
}

int drover_run_main(struct drover_client *client, char **words)
{
    (void)client;
    static const struct syntax syntax = {
        "drover run [OPTION...] [-- COMMAND...]",
        "Runs COMMAND, or a shell, with a private one-host cluster, and exits with its status. "
        "Without\n"
        "--dir, jobs that are left then are killed and the cluster is removed.\n",
        FLAGS(flags), .take = take
    };
    char **command = words;
    while (*command && strcmp(*command, "--") != 0)
        command++;
    if (*command)
        *command++ = NULL;
    struct sandbox sandbox = { .slots = SLOTS_DEFAULT };
    int status = flags_parse(&syntax, words, &sandbox);
    if (status == FLAGS_PROCEED)
        status = run(&sandbox, command);
    else if (status != EXIT_SUCCESS)
        status = EXIT_CANNOT_SET_UP;
    free(sandbox.root);
    return status;
}
