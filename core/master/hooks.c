#include "master/hooks.h"

#include <string.h>

#include "base/log.h"
#include "master/apply.h"
#include "model/environment.h"

/* Hosts have a process of their own, so that a slow hook of theirs holds up no submission. */
struct hooks {
    struct hook_worker *for_jobs;
    struct hook_worker *for_hosts;
    struct map notices; /* by host name */
};

struct notice {
    struct master *master;
    char *host;
};

static struct hooks *hooks_of(struct master *master)
{
    if (!master->hooks) {
        master->hooks = xalloc(sizeof *master->hooks);
        master->hooks->for_jobs = hook_worker_create(&master->daemon.loop, master->daemon.root);
        master->hooks->for_hosts = hook_worker_create(&master->daemon.loop, master->daemon.root);
    }
    return master->hooks;
}

void hooks_stop(struct master *master)
{
    struct hooks *hooks = master->hooks;
    if (!hooks)
        return;
    hook_worker_destroy(hooks->for_jobs);
    hook_worker_destroy(hooks->for_hosts);
    helpers_abandon(&master->daemon.loop);
    size_t position = 0;
    for (struct notice *notice; (notice = map_next(&hooks->notices, &position)); free(notice))
        free(notice->host);
    map_clear(&hooks->notices);
    free(hooks);
    master->hooks = NULL;
}

/* It borrows. Its script is NULL if the setting names none. */
static struct hook_request request_for(const struct cluster *cluster, const char *setting,
                                       const char *function)
{
    const char *script = config_get_own(cluster->global, setting, NULL);
    return (struct hook_request){
        .script = (char *)script,
        .function = (char *)function,
        .seconds = script ? config_get_number(cluster->global, "hook_timeout") : 0,
    };
}

static void on_job_answer(void *context, struct hook_answer *answer)
{
    struct hook_check *check = context;
    check->call = NULL;
    check->is_answered = true;
    check->answer = *answer;
    *answer = (struct hook_answer){ 0 };
    session_wake(check->session);
}

static int ask(struct hook_check *check, struct hook_request *request, const struct hooked_job *job,
               struct drover_error *err)
{
    struct master *master = check->session->master;
    const struct cluster *cluster = master->state->cluster;
    struct request *wanted = &job->spec->request;
    if (wanted->hard.count + wanted->soft.count > REQUEST_MAX_ITEMS)
        return INVALID(err, "a job may name at most %d resources", REQUEST_MAX_ITEMS);
    hook_items_read(&request->resources.hard, &cluster->resources, &wanted->hard);
    hook_items_read(&request->resources.soft, &cluster->resources, &wanted->soft);
    request->altering = job->old;
    request->hold = job->holds && (*job->holds & TASK_HOLD_USER);
    request->environment = *job->environment;
    request->job = (struct job_record){ .id = job->old ? job->old->id : 0,
                                        .owner = job->old ? job->old->owner : check->session->user,
                                        .spec = *job->spec };
    request->job.department =
        (char *)membership_department(&cluster->membership, &request->job.owner);
    check->call = hook_worker_call(hooks_of(master)->for_jobs, request, on_job_answer, check, err);
    record_clear(&hook_resources_schema, &request->resources);
    return check->call ? REQUEST_WAITING : -1;
}

static void change_environment(const struct texts *variables, struct bytes *packed)
{
    struct texts environment = { 0 };
    environment_unpack(&environment, packed);
    hook_variables_apply(variables, &environment);
    bytes_clear(packed);
    *packed = environment_pack(&environment);
    texts_clear(&environment);
}

static int obey(struct hook_check *check, const struct hooked_job *job, struct drover_error *err)
{
    struct hook_answer *answer = &check->answer;
    if (answer->verdict == HOOK_BROKE)
        return FAIL_AS(err, DROVER_ERROR_REJECTED,
                       "the submit hook failed; tell an administrator: %s",
                       text_or(answer->reason, ""));
    if (answer->verdict != HOOK_PASSED)
        return FAIL_AS(err, DROVER_ERROR_REJECTED, "%s", text_or(answer->reason, ""));
    check->is_applied = true;
    if (answer->variables.count)
        change_environment(&answer->variables, job->environment);
    if (!answer->has_spec)
        return REQUEST_DONE;
    if (answer->sets_priority)
        check->granted_priority = answer->spec.priority;
    if (job->holds)
        *job->holds = (*job->holds & ~TASK_HOLD_USER) | (answer->hold ? TASK_HOLD_USER : 0);
    record_clear(&job_spec_schema, job->spec);
    *job->spec = answer->spec;
    answer->spec = (struct job_spec){ 0 };
    return REQUEST_DONE;
}

int hooks_check_job(struct hook_check *check, struct session *session, const struct hooked_job *job,
                    struct drover_error *err)
{
    if (check->is_applied)
        return REQUEST_DONE;
    if (check->is_answered)
        return obey(check, job, err);
    if (check->call)
        return REQUEST_WAITING;
    struct hook_request request =
        request_for(session->master->state->cluster, "submit_hook", "submit");
    check->session = session;
    check->is_applied = !request.script;
    return request.script ? ask(check, &request, job, err) : REQUEST_DONE;
}

void hook_check_clear(struct hook_check *check)
{
    if (check->call)
        hook_call_abandon(check->call);
    record_clear(&hook_answer_schema, &check->answer);
}

void hooks_disable_host(struct state *state, const char *host, const char *reason)
{
    log_host_warning(host, "a hook disables host %s, until qmod -e: %s", host, reason);
    ARRAY_EACH(instance, &state->cluster->instances)
        if (strcmp(instance->host->name, host) == 0 && !(instance->flags & QUEUE_DISABLED))
            state_apply(state, &(struct change){ .type = EVENT_QUEUE_DISABLED,
                                                 .reason = reason,
                                                 .instance = instance });
}

static void on_host_answer(void *context, struct hook_answer *answer)
{
    const struct notice *notice = context;
    struct master *master = notice->master;
    if (answer->disable_reason && master->state && !master->fault)
        hooks_disable_host(master->state, notice->host, answer->disable_reason);
}

void hooks_tell_of_host(struct master *master, const char *host, bool is_up)
{
    struct hook_request request =
        request_for(master->state->cluster, "host_hook", is_up ? "host_up" : "host_down");
    if (!request.script || master->stopping)
        return;
    struct hooks *hooks = hooks_of(master);
    struct notice *notice = map_get_text(&hooks->notices, host);
    if (!notice) {
        notice = xalloc(sizeof *notice);
        *notice = (struct notice){ master, xstrdup(host) };
        map_put_text(&hooks->notices, notice->host, notice);
    }
    request.host = notice->host;
    struct drover_error err;
    if (!hook_worker_call(hooks->for_hosts, &request, on_host_answer, notice, &err))
        log_about(DROVER_LOG_ERROR, 0, host, "%s is not called for %s: %s", request.function, host,
                  err.message);
}
