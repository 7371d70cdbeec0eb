#include "shepherd/hooks.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "model/environment.h"
#include "shepherd/command.h"
#include "shepherd/processes.h"
#include "shepherd/streams.h"
#include "shepherd/variables.h"
#include "wire/codec.h"

#define PROGRAM "drover-hook"

/* The script is stopped a little before its process would be killed, so that it can say where. */
#define SHARE_OF_TIME 0.9

enum {
    HOOK_STEPS = 3,
    FIRST_SPARE_FD = 10
};

int hooks_connect(struct step *step, struct launch *launch, struct drover_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) < 0)
        return FAIL(err, "cannot make a socket: %m");
    step->hook = xalloc(sizeof *step->hook);
    *step->hook = channel_open(ends[0]);
    launch->hook = ends[1];
    return 0;
}

/* It borrows, and lives until the process runs the hook. */
static struct hook_request describe(const struct shepherd *shepherd,
                                    const struct procedure *procedure)
{
    const struct start *start = &shepherd->start;
    struct texts environment = variables_for_step(shepherd, NULL);
    struct hook_request request = {
        .script = (char *)procedure->text,
        .function = (char *)procedure->function,
        .seconds = start->methods.timeout_seconds * SHARE_OF_TIME,
        .host = (char *)shepherd_host(shepherd),
        .job = start->job,
        .resources = start->hook_resources,
        .environment = environment_pack(&environment),
        .task = job_is_array(&start->job.spec) ? start->task : 0,
        .queue = start->allocation.grants.items->queue,
        .pe = start->allocation.pe,
        .slots = allocation_slots(&start->allocation),
        .tmpdir = shepherd->tmpdir,
        .restarted = start->restarted,
        .pid = shepherd->main.pid,
        .login = start->login,
        .result = shepherd->main.result,
    };
    request.job.spec.directory = (char *)streams_directory(start);
    if (shepherd->stage == STAGE_STARTER)
        request.command = command_of_job(shepherd);
    return request;
}

static int arrange_descriptors(int request, int channel)
{
    request = fcntl(request, F_DUPFD_CLOEXEC, FIRST_SPARE_FD);
    channel = fcntl(channel, F_DUPFD_CLOEXEC, FIRST_SPARE_FD);
    return lseek(request, 0, SEEK_SET) == 0 && dup2(request, STDIN_FILENO) >= 0 &&
                   dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && dup2(channel, HELPER_CHANNEL_FD) >= 0
               ? 0
               : -1;
}

/* Nothing of the job's is in its environment, its directory or its streams. */
_Noreturn void hooks_enter(void *argument)
{
    struct launch *launch = argument;
    launch_detach();
    struct hook_request request = describe(launch->shepherd, launch->procedure);
    struct bytes encoded = codec_encode_bytes(&hook_request_schema, &request);
    char *program = install_file(INSTALL_HELPERS, PROGRAM);
    int input = memfd_create("hook", MFD_CLOEXEC);
    launch->report = fcntl(launch->report, F_DUPFD_CLOEXEC, FIRST_SPARE_FD);
    if (write_all(input, encoded.data, encoded.size) == 0 &&
        arrange_descriptors(input, launch->hook) == 0)
        execl(program, PROGRAM, "--once", launch->shepherd->site->root, (char *)NULL);
    struct drover_error err = { 0 };
    error_set(&err, DROVER_ERROR_FAILED, "cannot run %s: %m", program);
    launch_give_up(launch, FAILURE_SETUP, &err);
}

static void list_steps(struct shepherd *shepherd, struct step *steps[HOOK_STEPS])
{
    steps[0] = &shepherd->method;
    steps[1] = &shepherd->terminator;
    steps[2] = &shepherd->suspension.command;
}

void hooks_watch(struct shepherd *shepherd, struct poll_set *set)
{
    struct step *steps[HOOK_STEPS];
    list_steps(shepherd, steps);
    for (size_t i = 0; i < HOOK_STEPS; i++)
        if (steps[i]->hook)
            *ARRAY_PUSH(set) = (struct pollfd){ .fd = steps[i]->hook->fd, .events = POLLIN };
}

struct signalling {
    int signal;
    int64_t count;
};

static void signal_process(const struct drover_process *process, void *context)
{
    struct signalling *signalling = context;
    signalling->count += kill(process->pid, signalling->signal) == 0;
}

/* Returns how many processes the job has. Those of its hooks are not among them. */
static int64_t signal_job(struct shepherd *shepherd, int signal)
{
    struct step *steps[HOOK_STEPS];
    struct integers spared = { 0 };
    list_steps(shepherd, steps);
    for (size_t i = 0; i < HOOK_STEPS; i++)
        if (steps[i]->pid)
            *ARRAY_PUSH(&spared) = steps[i]->pid;
    ARRAY_EACH(pid, &shepherd->spared)
        *ARRAY_PUSH(&spared) = *pid;
    ARRAY_SORT(&spared, compare_integers);
    struct signalling signalling = { signal, 0 };
    processes_each_except(&spared, signal_process, &signalling);
    ARRAY_CLEAR(&spared);
    return signalling.count;
}

static void take_answer(struct shepherd *shepherd, struct step *step, struct hook_answer *answer)
{
    text_replace(&step->result.reason, answer->reason);
    if (answer->disable_reason)
        text_replace(&shepherd->disable_reason, answer->disable_reason);
    ARRAY_EACH(variable, &answer->variables)
        texts_add(&shepherd->hook_variables, *variable);
    ARRAY_EACH(word, &answer->command)
        texts_add(&shepherd->hook_command, *word);
}

static void serve(struct shepherd *shepherd, struct step *step)
{
    if (!step->hook || step->hook->fd < 0)
        return;
    bool gone = channel_fill(step->hook) < 0;
    struct message message;
    struct drover_error err;
    while (channel_next(step->hook, &message, &err) > 0) {
        if (message.type == MESSAGE_HOOK_ANSWER) {
            take_answer(shepherd, step, message.body);
        } else if (message.type == MESSAGE_HOOK_SIGNAL) {
            int signal = (int)((struct stream_number *)message.body)->number;
            channel_send(step->hook, MESSAGE_HOOK_SIGNAL,
                         &(struct stream_number){ signal_job(shepherd, signal) });
        }
        message_clear(&message);
    }
    if (gone)
        channel_close(step->hook);
}

void hooks_serve(struct shepherd *shepherd)
{
    struct step *steps[HOOK_STEPS];
    list_steps(shepherd, steps);
    for (size_t i = 0; i < HOOK_STEPS; i++)
        serve(shepherd, steps[i]);
}

void hooks_disconnect(struct shepherd *shepherd, struct step *step)
{
    if (!step->hook)
        return;
    /* Its process is gone, so this reads to the end of what it wrote, and no further. */
    for (struct pollfd more = { .fd = step->hook->fd, .events = POLLIN };
         step->hook->fd >= 0 && poll(&more, 1, 0) > 0;)
        serve(shepherd, step);
    channel_close(step->hook);
    free(step->hook);
    step->hook = NULL;
    /* A terminate hook takes its own pauses, so whatever it has left is killed now. */
    if (step == &shepherd->terminator && shepherd->due.kill)
        shepherd->due.kill = clock_monotonic();
}
