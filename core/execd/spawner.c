#include "execd/spawner.h"

#include <inttypes.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "execd/runs.h"
#include "helper/helper.h"

#define PROGRAM "drover-shepherd"

enum {
    EXIT_PATIENCE_MS = 10000
};

static void on_message(void *owner, struct message *message)
{
    struct execd *execd = owner;
    if (message->type == MESSAGE_PLUGIN) {
        record_clear(&plugin_row_schema, &execd->executor_plugin);
        record_copy(&plugin_row_schema, &execd->executor_plugin, message->body);
        return;
    }
    if (message->type == MESSAGE_STATUS) {
        const struct status *status = message->body;
        text_replace(&execd->executor, status->executor);
        text_replace(&execd->unenforced, status->unenforced);
        return;
    }
    struct drover_error err;
    message_to_error(message, &err);
    text_replace(&execd->spawner_fault, err.message);
}

static void on_lost(void *owner)
{
    struct execd *execd = owner;
    record_clear(&plugin_row_schema, &execd->executor_plugin);
    log_warning("the spawner has gone: %s", text_or(execd->spawner_fault, "it was killed"));
    helper_release(execd->spawner);
    execd->spawner = NULL;
    bool has_worked = execd->executor;
    text_replace(&execd->executor, NULL);
    text_replace(&execd->unenforced, execd->spawner_fault);
    if (has_worked)
        spawner_tidy(execd);
}

static int start_spawner(struct execd *execd, struct drover_error *err)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    struct texts arguments = { 0 };
    texts_add(&arguments, PROGRAM);
    texts_add(&arguments, "--spawn");
    texts_add(&arguments, execd->daemon.root);
    texts_add(&arguments, execd->settings.executor);
    texts_adopt(&arguments, xformat("%" PRId64, execd->daemon.descriptor_limit));
    texts_add(&arguments, execd->daemon.host);
    texts_add(&arguments, text_or(settings_get(&execd->settings.settings, "cgroups_params"), ""));
    text_replace(&execd->spawner_fault, NULL);
    execd->spawner = helper_start(&execd->daemon.loop, &arguments, &handlers, execd, err);
    texts_clear(&arguments);
    return execd->spawner ? 0 : -1;
}

int spawner_fork(struct execd *execd, struct drover_error *err)
{
    int ends[2];
    if (!execd->spawner && start_spawner(execd, err) < 0)
        return -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) < 0)
        return FAIL(err, "cannot make a socket: %m");
    link_attach(execd->spawner->link, ends[1]);
    link_send(execd->spawner->link, MESSAGE_FORK, NULL);
    return ends[0];
}

void spawner_tidy(struct execd *execd)
{
    struct drover_error err;
    if (execd->spawner)
        link_send(execd->spawner->link, MESSAGE_FORGET, &(struct run_reference){ 0 });
    else if (execd->settings.executor && start_spawner(execd, &err) < 0)
        log_warning("%s", err.message);
}

struct helper *spawner_clean_up(struct execd *execd, const struct begun *begun,
                                const struct link_handlers *handlers, void *owner)
{
    if (!begun->tmpdir)
        return NULL;
    struct texts arguments = { 0 };
    texts_add(&arguments, PROGRAM);
    texts_add(&arguments, "--clean");
    texts_add(&arguments, begun->tmpdir);
    texts_adopt(&arguments, xformat("%" PRId64, begun->uid));
    texts_adopt(&arguments, xformat("%" PRId64, begun->gid));
    struct drover_error err;
    struct helper *helper = helper_start(&execd->daemon.loop, &arguments, handlers, owner, &err);
    if (!helper)
        log_warning("%s stays: %s", begun->tmpdir, err.message);
    texts_clear(&arguments);
    return helper;
}

int spawner_send_courier(struct execd *execd, struct link *visitor, const struct permit *permit,
                         struct drover_error *err)
{
    static const struct link_handlers unheard = { 0 };
    struct texts arguments = { 0 };
    texts_add(&arguments, PROGRAM);
    texts_add(&arguments, "--courier");
    texts_add(&arguments, execd->daemon.root);
    struct helper *courier = helper_start(&execd->daemon.loop, &arguments, &unheard, NULL, err);
    texts_clear(&arguments);
    if (!courier)
        return -1;
    link_attach(courier->link, link_release(visitor));
    link_send(courier->link, MESSAGE_VISIT, permit);
    helper_release(courier);
    return 0;
}

static void await_exit(pid_t pid)
{
    int64_t deadline = clock_monotonic() + EXIT_PATIENCE_MS;
    while (waitpid(pid, NULL, WNOHANG) == 0 && clock_monotonic() < deadline)
        clock_sleep(1);
}

/* With no job left, "stopped" is to mean that the executor has cleared up too. */
void spawner_stop(struct execd *execd)
{
    bool is_ending = execd->spawner && !execd->spawner->exited && !runs_have_shepherds(execd);
    if (is_ending) {
        shutdown(link_fd(execd->spawner->link), SHUT_RDWR);
        await_exit(execd->spawner->process.pid);
    }
    helper_release(execd->spawner);
    execd->spawner = NULL;
    text_replace(&execd->executor, NULL);
    text_replace(&execd->unenforced, NULL);
    text_replace(&execd->spawner_fault, NULL);
    record_clear(&plugin_row_schema, &execd->executor_plugin);
}

void spawner_list_plugins(const struct execd *execd, struct plugin_rows *rows)
{
    if (execd->executor_plugin.name)
        *ARRAY_PUSH(rows) = execd->executor_plugin;
    else if (execd->spawner_fault)
        *ARRAY_PUSH(rows) = (struct plugin_row){ .name = execd->settings.executor,
                                                 .kind = "executor",
                                                 .fault = execd->spawner_fault };
}
