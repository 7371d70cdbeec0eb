#include "hook/runner.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "loader/loader.h"
#include "loader/scripts.h"
#include "model/hook_name.h"

struct loading {
    struct runner *runner;
    const struct drover_call *call;
};

static double seconds_left(const struct drover_call *call)
{
    return (double)MAX(call->deadline - clock_monotonic(), 0) / MS_PER_SECOND;
}

static void unload(struct runner *runner)
{
    if (runner->script)
        runner->plugin->ops.hook.unload(runner->script);
    runner->script = NULL;
}

void runner_clear(struct runner *runner)
{
    unload(runner);
    script_close(runner->file);
    plugin_unload(runner->plugin);
    free(runner->name);
    *runner = (struct runner){ 0 };
}

/* A host's file needs only one of its two functions. */
static bool serves(const struct drover_hook_ops *ops, void *script, const struct drover_call *call)
{
    if (call->occasion == AT_HOST)
        return ops->defines(script, "host_up") || ops->defines(script, "host_down");
    return ops->defines(script, call->request->function);
}

/* A top level that loops gets only half the time, so that the last good version has the rest. */
static int load(void *context, const char *path, const char *source, struct drover_error *err)
{
    const struct loading *loading = context;
    const struct drover_hook_ops *ops = &loading->runner->plugin->ops.hook;
    void *script;
    if (ops->load(&hook_services, path, source, seconds_left(loading->call) / 2, &script, err) < 0)
        return -1;
    if (!serves(ops, script, loading->call)) {
        ops->unload(script);
        return INVALID(err, "%s defines no global function %s", path,
                       loading->call->request->function);
    }
    unload(loading->runner);
    loading->runner->script = script;
    return 0;
}

static int prepare(struct runner *runner, const struct drover_call *call, struct drover_error *err)
{
    const struct hook_request *request = call->request;
    if (!text_equal(runner->name, request->script)) {
        runner_clear(runner);
        runner->plugin = plugin_load(hook_plugin(request->script).text, DROVER_KIND_HOOK, err);
        if (!runner->plugin)
            return -1;
        runner->name = xstrdup(request->script);
        runner->file = script_open(hook_path(request->script),
                                   call->occasion == AT_HOST ? "host" : request->function);
    }
    return script_refresh(runner->file, load, &(struct loading){ runner, call }, err);
}

static int perform(struct runner *runner, struct drover_call *call, struct drover_error *err)
{
    const char *function = call->request->function;
    if (!call->occasion)
        return INVALID(err, "there is no hook \"%s\"", function);
    if (prepare(runner, call, err) < 0)
        return -1;
    const struct drover_hook_ops *ops = &runner->plugin->ops.hook;
    if (!ops->defines(runner->script, function))
        return 0;
    return ops->call(runner->script, function, call, seconds_left(call), err);
}

void runner_call(struct runner *runner, struct drover_call *call)
{
    struct hook_answer *answer = &call->answer;
    struct drover_error err;
    if (perform(runner, call, &err) < 0 && answer->verdict == HOOK_PASSED) {
        answer->verdict = HOOK_BROKE;
        text_replace(&answer->reason, err.message);
        if (!call->is_trial)
            log_error("%s failed: %s", call->request->function, err.message);
    }
    if (answer->has_spec)
        record_copy(&job_spec_schema, &answer->spec, &call->request->job.spec);
    answer->hold = call->request->hold;
}
