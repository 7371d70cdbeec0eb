#include "master/verifier.h"

#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/log.h"
#include "helper/helper.h"

#define HELPER_NAME "drover-jsv"
/* The helper keeps the script to its time. This much later, it has hung itself. */
#define HELPER_GRACE_MS (5 * MS_PER_SECOND)

enum {
    MAX_IN_LINE = 1000
};

struct verifier {
    struct helper *helper; /* NULL while none runs */
    bool is_busy;          /* it owes an answer, perhaps about a submission that has left */
    uv_timer_t watchdog;
    TAILQ_HEAD(, screening) line;
    size_t length;
};

static void wake_head(const struct verifier *verifier)
{
    const struct screening *head = TAILQ_FIRST(&verifier->line);
    if (head)
        session_wake(head->session);
}

static void take_corrections(struct submission *submission, struct submission *corrected)
{
    corrected->token = submission->token;
    corrected->drmaa_session = submission->drmaa_session;
    bytes_clear(&corrected->script);
    corrected->script = submission->script;
    submission->script = (struct bytes){ 0 };
    record_clear(&submission_schema, submission);
    *submission = *corrected;
    *corrected = (struct submission){ 0 };
}

/* Ends the open question. Returns the submission that it was about, or NULL if that has left. */
static struct screening *close_question(struct verifier *verifier)
{
    verifier->is_busy = false;
    uv_timer_stop(&verifier->watchdog);
    wake_head(verifier);
    struct screening *head = TAILQ_FIRST(&verifier->line);
    return head && head->stage == SCREENING_ASKED ? head : NULL;
}

static void refuse(struct screening *screening, const struct drover_error *failure)
{
    if (!screening)
        return;
    screening->stage = SCREENING_FAILED;
    screening->failure = xalloc(sizeof *failure);
    *screening->failure = *failure;
}

static void on_answer(void *owner, struct message *message)
{
    struct screening *screening = close_question(owner);
    if (message->type != MESSAGE_VERIFIED) {
        struct drover_error failure;
        message_to_error(message, &failure);
        refuse(screening, &failure);
    } else if (screening) {
        screening->stage = SCREENING_PASSED;
        take_corrections(screening->session->request.body, message->body);
    }
}

static void give_up_helper(struct verifier *verifier, const char *what_it_did)
{
    struct drover_error failure;
    error_set(&failure, DROVER_ERROR_REJECTED,
              "the JSV failed: " HELPER_NAME " %s; submit the job again", what_it_did);
    log_error(HELPER_NAME " %s; the next submission starts another", what_it_did);
    helper_kill(verifier->helper);
    verifier->helper = NULL;
    refuse(close_question(verifier), &failure);
}

static void on_lost(void *owner)
{
    give_up_helper(owner, "died");
}

static void on_overdue(uv_timer_t *timer)
{
    give_up_helper(CONTAINER_OF(timer, struct verifier, watchdog), "hung");
}

static int start_helper(struct master *master, struct drover_error *err)
{
    static const struct link_handlers handlers = { .message = on_answer, .lost = on_lost };
    struct verifier *verifier = master->verifier;
    struct texts arguments = { 0 };
    texts_add(&arguments, HELPER_NAME);
    texts_add(&arguments, master->daemon.root);
    verifier->helper = helper_start(&master->daemon.loop, &arguments, &handlers, verifier, err);
    texts_clear(&arguments);
    return verifier->helper ? 0 : FAIL_IN(err, "the JSV failed");
}

/*
 * Grid Engine's scripts expect names as they were typed, but Drover also takes them in any letter
 * case. Neither that nor a second mention may show the script another value than the one that
 * counts.
 */
static void tidy_resources(struct settings *requested, const struct resources *resources)
{
    struct settings tidy = { 0 };
    ARRAY_EACH(item, requested) {
        const struct resource *resource = resources_find(resources, item->name);
        const char *name = item->name;
        if (resource) {
            const char *shortcut = text_or(resource->shortcut, resource->name);
            name = strcasecmp(name, resource->name) == 0 ? resource->name : shortcut;
            settings_remove(&tidy, name == shortcut ? resource->name : shortcut);
        }
        settings_put(&tidy, name, item->value);
    }
    settings_clear(requested);
    *requested = tidy;
}

static int ask(struct session *session, struct drover_error *err)
{
    struct master *master = session->master;
    struct verifier *verifier = master->verifier;
    const struct cluster *cluster = master->state->cluster;
    struct submission *submission = session->request.body;
    struct request *wanted = &submission->spec.request;
    if (wanted->hard.count + wanted->soft.count > REQUEST_MAX_ITEMS)
        return INVALID(err, "a job may name at most %d resources", REQUEST_MAX_ITEMS);
    if (!verifier->helper && start_helper(master, err) < 0)
        return -1;
    tidy_resources(&wanted->hard, &cluster->resources);
    tidy_resources(&wanted->soft, &cluster->resources);
    struct jsv_request request = {
        .url = xstrdup(config_get(cluster->global, "jsv_url")),
        .timeout = (int64_t)(config_get_number(cluster->global, "jsv_timeout") * MS_PER_SECOND),
        .client = xstrdup(submission->spec.interactive ? "qrsh" : "qsub"),
        .job = master->state->counters.job + 1,
        .user = session->user,     /* borrowed */
        .submission = *submission, /* likewise */
    };
    request.submission.script = (struct bytes){ 0 };
    link_send(verifier->helper->link, MESSAGE_VERIFY, &request);
    free(request.url);
    free(request.client);
    verifier->is_busy = true;
    uv_update_time(&master->daemon.loop);
    uv_timer_start(&verifier->watchdog, on_overdue, (uint64_t)(request.timeout + HELPER_GRACE_MS),
                   0);
    return 0;
}

static int join_line(struct screening *screening, struct session *session, struct drover_error *err)
{
    struct master *master = session->master;
    if (!master->verifier) {
        master->verifier = xalloc(sizeof *master->verifier);
        TAILQ_INIT(&master->verifier->line);
        uv_timer_init(&master->daemon.loop, &master->verifier->watchdog);
    }
    struct verifier *verifier = master->verifier;
    if (verifier->length == MAX_IN_LINE)
        return FAIL_AS(err, DROVER_ERROR_DEFERRED,
                       "%d submissions are waiting for the JSV; try again later", MAX_IN_LINE);
    screening->session = session;
    TAILQ_INSERT_TAIL(&verifier->line, screening, in_line);
    verifier->length++;
    return 0;
}

static void release_idle_helper(struct verifier *verifier)
{
    if (!verifier || verifier->is_busy)
        return;
    helper_release(verifier->helper);
    verifier->helper = NULL;
}

int verifier_screen(struct screening *screening, struct session *session, struct drover_error *err)
{
    struct master *master = session->master;
    if (screening->stage == SCREENING_FAILED) {
        *err = *screening->failure;
        return -1;
    }
    if (screening->stage != SCREENING_WAITS)
        return screening->stage == SCREENING_PASSED ? REQUEST_DONE : REQUEST_WAITING;
    if (value_is_none(config_get(master->state->cluster->global, "jsv_url"))) {
        release_idle_helper(master->verifier);
        screening->stage = SCREENING_PASSED;
        return REQUEST_DONE;
    }
    if (!screening->session && join_line(screening, session, err) < 0)
        return -1;
    if (TAILQ_FIRST(&master->verifier->line) != screening || master->verifier->is_busy)
        return REQUEST_WAITING;
    if (ask(session, err) < 0)
        return -1;
    screening->stage = SCREENING_ASKED;
    return REQUEST_WAITING;
}

void screening_clear(struct screening *screening)
{
    free(screening->failure);
    struct verifier *verifier = screening->session ? screening->session->master->verifier : NULL;
    if (!verifier)
        return;
    TAILQ_REMOVE(&verifier->line, screening, in_line);
    verifier->length--;
    wake_head(verifier);
}

static void free_verifier(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct verifier, watchdog));
}

void verifier_stop(struct master *master)
{
    struct verifier *verifier = master->verifier;
    if (!verifier)
        return;
    helper_release(verifier->helper);
    helpers_abandon(&master->daemon.loop);
    uv_close((uv_handle_t *)&verifier->watchdog, free_verifier);
    master->verifier = NULL;
}
