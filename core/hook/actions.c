#include "hook/actions.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "hook/command.h"
#include "model/method.h"

enum {
    DECIDED = 1,
    LOOK_AGAIN_MS = 20,
    MAX_MESSAGES = 100,
    LONGEST_TEXT = 900
};

struct invocation {
    struct drover_call *call;
    const struct drover_datum *arguments;
    struct drover_datum *results;
    struct drover_error *err;
};

/* The caller frees it. NULL on failure. */
static char *first_as_text(const struct invocation *invocation)
{
    char *text = datum_to_text(&invocation->arguments[0], invocation->err);
    if (!text || strlen(text) <= LONGEST_TEXT)
        return text;
    size_t end = 0;
    for (size_t next = 0; next <= LONGEST_TEXT; next += MAX(text_utf8_length(text + next), 1))
        end = next;
    text[end] = '\0';
    return text;
}

static int decide(const struct invocation *invocation, enum hook_verdict verdict)
{
    struct hook_answer *answer = &invocation->call->answer;
    char *reason = first_as_text(invocation);
    if (!reason)
        return FAIL_IN(invocation->err, "a reason is needed");
    if (answer->verdict == HOOK_PASSED) {
        answer->verdict = verdict;
        text_replace(&answer->reason, reason);
    }
    free(reason);
    return DECIDED;
}

static int reject(const struct invocation *invocation)
{
    return decide(invocation, HOOK_REJECTED);
}

static int requeue(const struct invocation *invocation)
{
    return decide(invocation, HOOK_REQUEUED);
}

static int fail(const struct invocation *invocation)
{
    return decide(invocation, HOOK_FAILED);
}

static int disable_host(const struct invocation *invocation)
{
    char **reason = &invocation->call->answer.disable_reason;
    free(*reason);
    *reason = first_as_text(invocation);
    return *reason ? 0 : FAIL_IN(invocation->err, "a reason is needed");
}

static int tell(const struct invocation *invocation)
{
    struct texts *messages = &invocation->call->answer.messages;
    if (messages->count == MAX_MESSAGES)
        return INVALID(invocation->err, "a hook may tell at most %d things", MAX_MESSAGES);
    char *text = first_as_text(invocation);
    if (text)
        texts_adopt(messages, text);
    return text ? 0 : -1;
}

static int write_log(const struct invocation *invocation)
{
    const struct hook_request *request = invocation->call->request;
    char *text = first_as_text(invocation);
    if (!text)
        return -1;
    if (request->job.id)
        log_about(DROVER_LOG_INFO, request->job.id, NULL, "%s of job %s: %s", request->function,
                  job_task_label(request->job.id, request->task != 0, request->task).text, text);
    else
        log_info("%s: %s", request->function, text);
    free(text);
    return 0;
}

/* Signals the job's processes, or with 0 only counts them. Returns how many there are, or -1. */
static int64_t reach_job(const struct invocation *invocation, int64_t signal)
{
    struct drover_call *call = invocation->call;
    if (call->is_trial) {
        if (signal)
            printf("sends %s\n", signal_name(signal).text);
        call->is_killed = call->is_killed || signal == SIGKILL;
        return !call->is_killed;
    }
    struct message reply;
    channel_send(call->shepherd, MESSAGE_HOOK_SIGNAL, &(struct stream_number){ signal });
    if (channel_receive(call->shepherd, WAIT_FOREVER, &reply, invocation->err) < 0)
        return -1;
    int64_t count = reply.type == MESSAGE_HOOK_SIGNAL ? ((struct stream_number *)reply.body)->number
                                                      : message_to_error(&reply, invocation->err);
    message_clear(&reply);
    return count;
}

static int send_signal(const struct invocation *invocation)
{
    char *name = first_as_text(invocation);
    int64_t number = name ? method_signal_number(name) : 0;
    free(name);
    if (!number)
        return INVALID(invocation->err, "it takes a signal, such as \"INT\" or \"SIGTERM\"");
    return reach_job(invocation, number) < 0 ? -1 : 0;
}

/* The moment that an optional argument in seconds stands for, no later than the call's end. */
static int read_deadline(const struct invocation *invocation, size_t index, int64_t *deadline)
{
    const struct drover_datum *seconds = &invocation->arguments[index];
    *deadline = invocation->call->deadline;
    if (seconds->type == DROVER_NOTHING)
        return 0;
    if (seconds->type != DROVER_NUMBER || !(seconds->number >= 0))
        return INVALID(invocation->err, "the time-out must be a number of seconds");
    *deadline = (int64_t)MIN((double)clock_monotonic() + seconds->number * MS_PER_SECOND,
                             (double)*deadline);
    return 0;
}

static int wait_for_job(const struct invocation *invocation)
{
    int64_t deadline;
    if (read_deadline(invocation, 0, &deadline) < 0)
        return -1;
    int64_t left = reach_job(invocation, 0);
    if (left > 0 && invocation->call->is_trial)
        printf("waits for up to %.0f s\n", (double)(deadline - clock_monotonic()) / MS_PER_SECOND);
    for (; left > 0 && !invocation->call->is_trial && clock_monotonic() < deadline;
         left = reach_job(invocation, 0))
        clock_sleep(LOOK_AGAIN_MS);
    invocation->results[0] = (struct drover_datum){ .type = DROVER_BOOLEAN, .number = left == 0 };
    return left < 0 ? -1 : 0;
}

static int run_as(const struct invocation *invocation, const struct login *login)
{
    const struct drover_datum *words = &invocation->arguments[0];
    if (words->type != DROVER_LIST || words->count == 0)
        return INVALID(invocation->err, "it takes a list, such as { \"mkdir\", path }; no shell "
                                        "reads it");
    struct command command = { .login = login };
    for (size_t i = 0; i < words->count; i++)
        texts_add(&command.words, words->items[i]);
    int status = read_deadline(invocation, 1, &command.deadline);
    if (status == 0)
        status = command_run(&command, invocation->err);
    if (status == 0 && clock_monotonic() >= invocation->call->deadline)
        status = FAIL(invocation->err, "the hook's time ran out while it waited for %s",
                      command.words.items[0]);
    invocation->results[0] =
        (struct drover_datum){ .type = DROVER_NUMBER, .number = command.status };
    invocation->results[1] = (struct drover_datum){
        .type = DROVER_TEXT, .text = call_lend(invocation->call, buffer_take_text(&command.output))
    };
    texts_clear(&command.words);
    return status;
}

static int run(const struct invocation *invocation)
{
    return run_as(invocation, NULL);
}

static int run_as_owner(const struct invocation *invocation)
{
    return run_as(invocation,
                  invocation->call->is_trial ? NULL : &invocation->call->request->login);
}

static const struct {
    const char *name;
    int shown; /* enum occasion */
    int (*perform)(const struct invocation *invocation);
} actions[] = {
    { "log", AT_ANY, write_log },
    { "run", AT_ANY, run },
    { "run_as_owner", AT_RUN, run_as_owner },
    { "reject", AT_SUBMIT, reject },
    { "tell", AT_SUBMIT, tell },
    { "requeue", AT_START | AT_EPILOG, requeue },
    { "fail", AT_START | AT_EPILOG, fail },
    { "disable_host", AT_RUN, disable_host },
    { "disable", AT_HOST, disable_host },
    { "signal", AT_CONTROL, send_signal },
    { "wait", AT_CONTROL, wait_for_job },
};

const char *action_name_at(struct drover_call *call, size_t index)
{
    for (size_t i = 0; i < LENGTH_OF(actions); i++)
        if ((actions[i].shown & call->occasion) && index-- == 0)
            return actions[i].name;
    return NULL;
}

int action_perform(struct drover_call *call, const char *name, const struct drover_datum *arguments,
                   struct drover_datum *results, struct drover_error *err)
{
    for (size_t i = 0; i < LENGTH_OF(actions); i++)
        if (strcmp(actions[i].name, name) == 0)
            return actions[i].perform(&(struct invocation){ call, arguments, results, err });
    return INVALID(err, "there is no such action");
}
