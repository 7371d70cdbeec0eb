#include "shepherd/service.h"
#include "base/log.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/files.h"
#include "shepherd/transcript.h"

enum {
    KEEP_SPARE_MS = 100,
    SMALL_JOB_BYTES = 128 * 1024
};

static void discard_spares(struct shepherd *shepherd)
{
    scratch_discard(&shepherd->spare);
    if (shepherd->site->executor->rest)
        shepherd->site->executor->rest();
}

/* Orders for the last run may still arrive. SIGTERM, like a closed link, ends the wait. */
static int receive_start(struct shepherd *shepherd)
{
    struct signalfd_siginfo old;
    while (read(shepherd->site->signals, &old, sizeof old) > 0)
        continue;
    channel_send(&shepherd->execd, MESSAGE_IDLE, NULL);
    if (poll(&(struct pollfd){ .fd = shepherd->execd.fd, .events = POLLIN }, 1, KEEP_SPARE_MS) == 0)
        discard_spares(shepherd);
    shepherd->execd.cancel_fd = shepherd->site->signals;

    struct message message;
    struct drover_error err;
    while (shepherd->record < 0 &&
           channel_receive(&shepherd->execd, WAIT_FOREVER, &message, &err) == 0) {
        if (message.type == MESSAGE_START) {
            shepherd->record = channel_detach(&shepherd->execd);
            shepherd->start = *(struct start *)message.body;
            *(struct start *)message.body = (struct start){ 0 };
        } else if (message.type == MESSAGE_ATTACH) {
            int client = channel_detach(&shepherd->execd);
            close_fd(&client);
        }
        bool is_broken = message.type == MESSAGE_START && shepherd->record < 0;
        message_clear(&message);
        if (is_broken)
            break;
    }
    shepherd->execd.cancel_fd = -1;
    bool has_grant = (size_t)shepherd->start.grant < shepherd->start.allocation.grants.count;
    if (shepherd->record < 0 || !has_grant)
        return -1;
    const struct start *start = &shepherd->start;
    log_set_topic(start->job.id, text_or(start->allocation.grants.items[start->grant].host, ""));
    return 0;
}

/* Leaves only what outlasts a run. */
static void forget_run(struct shepherd *shepherd)
{
    record_clear(&start_schema, &shepherd->start);
    record_clear(&step_result_schema, &shepherd->main.result);
    ARRAY_EACH(step, &shepherd->steps) {
        record_clear(&step_result_schema, &(*step)->result);
        free(*step);
    }
    ARRAY_CLEAR(&shepherd->steps);
    record_clear(&step_result_schema, &shepherd->method.result);
    record_clear(&step_result_schema, &shepherd->terminator.result);
    record_clear(&step_result_schema, &shepherd->suspension.command.result);
    record_clear(&step_result_schema, &shepherd->checkpoints.command.result);
    free(shepherd->checkpoints.reason);
    record_clear(&attachment_schema, &shepherd->attachment);
    transcript_destroy(shepherd->transcript);
    ARRAY_CLEAR(&shepherd->spared);
    free(shepherd->queue_error);
    free(shepherd->disable_reason);
    texts_clear(&shepherd->hook_variables);
    texts_clear(&shepherd->hook_command);
    free(shepherd->post_failure);
    free(shepherd->last_kill_order);
    free(shepherd->tmpdir);
    free(shepherd->killing.reason);
    free(shepherd->warning.reason);
    *shepherd = (struct shepherd){
        .site = shepherd->site, .execd = shepherd->execd, .spare = shepherd->spare, .record = -1
    };
}

void service_run(const struct site *site, int socket)
{
    prctl(PR_SET_NAME, "drover-shepherd");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct shepherd shepherd = { .site = site, .execd = channel_open(socket), .record = -1 };
    shepherd.execd.takes_descriptors = true;
    while (shepherd.execd.fd >= 0 && receive_start(&shepherd) == 0) {
        shepherd_run(&shepherd);
        /* A large job leaves a large heap, which would count in the next one's peak memory. */
        if (shepherd.start.script.size + shepherd.start.environment.size > SMALL_JOB_BYTES)
            channel_close(&shepherd.execd);
        forget_run(&shepherd);
    }
    discard_spares(&shepherd);
    forget_run(&shepherd);
    channel_close(&shepherd.execd);
    if (getppid() != site->spawner && site->executor->leave)
        site->executor->leave();
}
