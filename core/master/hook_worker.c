#include "master/hook_worker.h"

#include <sys/queue.h>

#include "base/clock.h"
#include "base/log.h"

#define PROGRAM "drover-hook"

/* The plugin stops a script that loops, and says where. This much later, it must be blocked. */
#define GRACE_MS MS_PER_SECOND

enum {
    MAX_WAITING = 1000
};

struct hook_call {
    struct buffer frame; /* kept in case the process has to be replaced */
    double seconds;
    hook_answered *answered; /* NULL once it is abandoned */
    void *context;
    STAILQ_ENTRY(hook_call) in_line;
};

/* Calls are sent at once, and answered in order. */
struct hook_worker {
    const char *root;
    struct helper *helper;
    uv_timer_t watchdog;
    STAILQ_HEAD(, hook_call) line;
    size_t length;
};

static int start_process(struct hook_worker *worker, struct drover_error *err);
static void on_overdue(uv_timer_t *timer);

static void watch_first(struct hook_worker *worker)
{
    const struct hook_call *first = STAILQ_FIRST(&worker->line);
    uv_timer_stop(&worker->watchdog);
    uv_update_time(worker->watchdog.loop);
    if (first)
        uv_timer_start(&worker->watchdog, on_overdue,
                       (uint64_t)(first->seconds * MS_PER_SECOND + GRACE_MS), 0);
}

/* With a NULL answer, it only drops the call. */
static void finish_first(struct hook_worker *worker, struct hook_answer *answer)
{
    struct hook_call *call = STAILQ_FIRST(&worker->line);
    if (!call)
        return;
    STAILQ_REMOVE_HEAD(&worker->line, in_line);
    worker->length--;
    watch_first(worker);
    if (answer && call->answered)
        call->answered(call->context, answer);
    buffer_clear(&call->frame);
    free(call);
}

static void fail_first(struct hook_worker *worker, const char *reason)
{
    struct hook_answer answer = { .verdict = HOOK_BROKE, .reason = xstrdup(reason) };
    finish_first(worker, &answer);
    record_clear(&hook_answer_schema, &answer);
}

static void replace_process(struct hook_worker *worker, const char *reason)
{
    log_error("a hook failed: %s", reason);
    helper_kill(worker->helper);
    worker->helper = NULL;
    fail_first(worker, reason);
    while (worker->length && !STAILQ_FIRST(&worker->line)->answered)
        finish_first(worker, NULL);
    struct drover_error err;
    while (worker->length && !worker->helper && start_process(worker, &err) < 0)
        fail_first(worker, err.message);
}

static void on_overdue(uv_timer_t *timer)
{
    replace_process(CONTAINER_OF(timer, struct hook_worker, watchdog),
                    "it was blocked for longer than hook_timeout, and was killed");
}

static void on_lost(void *worker)
{
    replace_process(worker, "its process died");
}

static void on_message(void *worker, struct message *message)
{
    if (message->type == MESSAGE_HOOK_ANSWER)
        finish_first(worker, message->body);
}

static int start_process(struct hook_worker *worker, struct drover_error *err)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    struct texts arguments = { 0 };
    texts_add(&arguments, PROGRAM);
    texts_add(&arguments, "--serve");
    texts_add(&arguments, worker->root);
    worker->helper = helper_start(worker->watchdog.loop, &arguments, &handlers, worker, err);
    texts_clear(&arguments);
    if (!worker->helper)
        return -1;
    const struct hook_call *call;
    STAILQ_FOREACH(call, &worker->line, in_line)
        link_send_frames(worker->helper->link, &call->frame);
    return 0;
}

struct hook_worker *hook_worker_create(uv_loop_t *loop, const char *root)
{
    struct hook_worker *worker = xalloc(sizeof *worker);
    worker->root = root;
    STAILQ_INIT(&worker->line);
    uv_timer_init(loop, &worker->watchdog);
    return worker;
}

static void free_worker(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct hook_worker, watchdog));
}

void hook_worker_destroy(struct hook_worker *worker)
{
    if (!worker)
        return;
    (worker->length ? helper_kill : helper_release)(worker->helper);
    while (worker->length)
        finish_first(worker, NULL);
    uv_close((uv_handle_t *)&worker->watchdog, free_worker);
}

struct hook_call *hook_worker_call(struct hook_worker *worker, const struct hook_request *request,
                                   hook_answered *answered, void *context, struct drover_error *err)
{
    if (worker->length == MAX_WAITING) {
        error_set(err, DROVER_ERROR_DEFERRED, "%d calls are waiting for the hook; try again later",
                  MAX_WAITING);
        return NULL;
    }
    if (!worker->helper && start_process(worker, err) < 0)
        return NULL;
    struct hook_call *call = xalloc(sizeof *call);
    *call =
        (struct hook_call){ .seconds = request->seconds, .answered = answered, .context = context };
    message_encode(&call->frame, MESSAGE_HOOK_CALL, request);
    link_send_frames(worker->helper->link, &call->frame);
    STAILQ_INSERT_TAIL(&worker->line, call, in_line);
    if (worker->length++ == 0)
        watch_first(worker);
    return call;
}

void hook_call_abandon(struct hook_call *call)
{
    call->answered = NULL;
}
