/*
 * The functions priority(job) and place(job, host) of the scheduler's policy_script. They are
 * called for every candidate, and so run on the master's loop and not in a worker. That is safe
 * because they get only what cannot block or escape the count of instructions: no files, no
 * patterns, no metatables.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <drover/policy.h>
#include <lualib.h>

#include "runtime.h"

#define MEMORY_LIMIT ((size_t)4 << 20)
#define MS_PER_SECOND 1000.0
#define FAR_FUTURE INT64_C(4102444800000) /* the year 2100 */

enum {
    CALL_INSTRUCTIONS = 10000,
    LOAD_INSTRUCTIONS = 1000000,
    LOOK_AGAIN_MS = 1000,
    MAX_FORMULAS = 64
};

struct script {
    struct runtime runtime; /* first, so that a Lua state leads here */
    struct policy *policy;
    bool has_priority;
    bool has_place;
};

struct named_formula {
    char *text;
    struct drover_formula *formula;
};

struct policy {
    const struct drover_policy_services *core;
    const struct drover_config *config;
    struct drover_script *file;
    struct script *script;
    int64_t now;
    int64_t last_look;
    struct drover_error last_fault;
    struct named_formula formulas[MAX_FORMULAS];
    size_t formula_count;

    /* Of the call in progress. */
    const struct drover_job *job;
    const struct drover_place *place;
    bool is_timeless;
    double result;
};

static struct policy *policy_of(lua_State *lua)
{
    return ((struct script *)runtime_of(lua))->policy;
}

static bool push_job_text(lua_State *lua, const struct policy *policy, const char *name)
{
    const struct drover_account *account = policy->core->job_account(policy->job);
    const char *const texts[][2] = { { "name", policy->core->job_name(policy->job) },
                                     { "user", account->user },
                                     { "project", account->project },
                                     { "department", account->department } };
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        if (strcmp(texts[i][0], name) == 0) {
            lua_pushstring(lua, texts[i][1]);
            return true;
        }
    }
    return false;
}

static int get_job_field(lua_State *lua)
{
    const struct policy *policy = policy_of(lua);
    const struct drover_policy_services *core = policy->core;
    const struct drover_job *job = policy->job;
    const char *name = luaL_checkstring(lua, 2);
    if (push_job_text(lua, policy, name))
        return 1;
    int64_t now = policy->is_timeless ? FAR_FUTURE : policy->now;
    int64_t running_slots = policy->is_timeless ? 0 : core->job_account(job)->running_slots;
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        { "id", (double)core->job_id(job) },
        { "priority", core->job_priority(job) },
        { "slots", (double)core->job_slots(job) },
        { "run_time", (double)core->job_run_time(job) },
        { "waited", (double)(now - core->job_submit_time(job)) / MS_PER_SECOND },
        { "running_slots", (double)running_slots },
    };
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        if (strcmp(numbers[i].name, name) == 0) {
            push_number(lua, numbers[i].value);
            return 1;
        }
    }
    return luaL_error(lua, "in a policy, a job has no \"%s\"", name);
}

static const struct drover_formula *find_formula(lua_State *lua, const char *text)
{
    struct policy *policy = policy_of(lua);
    for (size_t i = 0; i < policy->formula_count; i++)
        if (strcmp(policy->formulas[i].text, text) == 0)
            return policy->formulas[i].formula;
    if (policy->formula_count == MAX_FORMULAS)
        luaL_error(lua, "a policy may read at most %d different values of hosts", MAX_FORMULAS);
    struct drover_error err = { .message = "out of memory" };
    struct named_formula made = { strdup(text),
                                  policy->core->formula_create(policy->config, text, &err) };
    if (!made.text || !made.formula) {
        free(made.text);
        policy->core->formula_destroy(made.formula);
        luaL_error(lua, "%s", err.message);
        return NULL;
    }
    policy->formulas[policy->formula_count++] = made;
    return made.formula;
}

static int get_host_field(lua_State *lua)
{
    const struct policy *policy = policy_of(lua);
    const char *name = luaL_checkstring(lua, 2);
    if (!policy->place)
        return luaL_error(lua, "a host can be read only in place");
    if (strcmp(name, "name") == 0 || strcmp(name, "queue") == 0) {
        lua_pushstring(lua, (*name == 'n' ? policy->core->place_host
                                          : policy->core->place_queue)(policy->place));
        return 1;
    }
    double value = policy->core->formula_value(find_formula(lua, name), policy->place);
    if (isnan(value))
        lua_pushnil(lua);
    else
        push_number(lua, value);
    return 1;
}

static void register_proxy(lua_State *lua, const char *name, lua_CFunction get)
{
    lua_newuserdatauv(lua, 0, 0);
    lua_newtable(lua);
    lua_pushcfunction(lua, get);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, LUA_REGISTRYINDEX, name);
}

/* Opens a library, and leaves in it only the members that `kept` names, each between spaces. */
static void open_part(lua_State *lua, const char *name, lua_CFunction open, const char *kept)
{
    luaL_requiref(lua, name, open, 1);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_settop(lua, -3)) {
        if (strstr(kept, lua_pushfstring(lua, " %s ", lua_tostring(lua, -2))))
            continue;
        lua_pushvalue(lua, -3);
        lua_pushnil(lua);
        lua_rawset(lua, -6);
    }
    lua_pop(lua, 1);
}

static int set_up(lua_State *lua)
{
    const char *const *file = lua_touserdata(lua, 1);
    open_part(lua, LUA_GNAME, luaopen_base,
              " assert error ipairs next pairs select tonumber tostring type ");
    open_part(lua, LUA_STRLIBNAME, luaopen_string, " byte format len lower sub upper ");
    luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
    register_proxy(lua, "job", get_job_field);
    register_proxy(lua, "host", get_host_field);
    runtime_run_file(lua, file[0], file[1]);
    return 0;
}

static void unload(struct script *script)
{
    if (script)
        runtime_close(&script->runtime);
    free(script);
}

static int load(void *self, const char *path, const char *source, struct drover_error *err)
{
    struct policy *policy = self;
    const struct drover_services *core = policy->core->core;
    struct script *script = calloc(1, sizeof *script);
    if (!script)
        return core->fail(err, "out of memory");
    script->policy = policy;
    int status = runtime_open(&script->runtime, core, MEMORY_LIMIT, err);
    if (status == 0)
        status = runtime_protect(&script->runtime, set_up, (const char *[]){ path, source },
                                 (struct allowance){ .instructions = LOAD_INSTRUCTIONS }, err);
    script->has_priority = status == 0 && runtime_defines(&script->runtime, "priority");
    script->has_place = status == 0 && runtime_defines(&script->runtime, "place");
    if (status == 0 && !script->has_priority && !script->has_place)
        status =
            core->fail(err, "%s defines neither priority nor place as a global function", path);
    unload(status == 0 ? policy->script : script);
    if (status == 0)
        policy->script = script;
    return status;
}

static void log_fault(struct policy *policy, const struct drover_error *fault, const char *outcome)
{
    if (strcmp(policy->last_fault.message, fault->message) != 0)
        policy->core->core->log(DROVER_LOG_ERROR, "policy_script: %s; %s", fault->message, outcome);
    policy->last_fault = *fault;
}

static void destroy(void *self)
{
    struct policy *policy = self;
    for (size_t i = 0; i < policy->formula_count; i++) {
        free(policy->formulas[i].text);
        policy->core->formula_destroy(policy->formulas[i].formula);
    }
    unload(policy->script);
    policy->core->core->script_close(policy->file);
    free(policy);
}

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    const char *path = strchr(core->setting(config, "scheduler", NULL, "policy_script"), '/');
    if (!path)
        return core->core->fail(err,
                                "set the scheduler's policy_script, which loads this by itself");
    struct policy *policy = calloc(1, sizeof *policy);
    if (!policy)
        return core->core->fail(err, "out of memory");
    policy->core = core;
    policy->config = config;
    policy->file = core->core->script_open(path, "policy");
    if (core->core->script_refresh(policy->file, load, policy, err) < 0) {
        destroy(policy);
        return -1;
    }
    *self = policy;
    return 0;
}

static void prepare(void *self, const struct drover_ledger *ledger, int64_t now)
{
    (void)ledger;
    struct policy *policy = self;
    policy->now = now;
    if (llabs(now - policy->last_look) < LOOK_AGAIN_MS)
        return;
    policy->last_look = now;
    struct drover_error err;
    if (policy->core->core->script_refresh(policy->file, load, policy, &err) < 0)
        log_fault(policy, &err, "the version that is loaded goes on");
}

static int call_function(lua_State *lua)
{
    struct policy *policy = policy_of(lua);
    const char *function = policy->place ? "place" : "priority";
    lua_getglobal(lua, function);
    lua_getfield(lua, LUA_REGISTRYINDEX, "job");
    if (policy->place)
        lua_getfield(lua, LUA_REGISTRYINDEX, "host");
    lua_call(lua, policy->place ? 2 : 1, 1);
    if (lua_type(lua, -1) != LUA_TNUMBER)
        return luaL_error(lua, "%s returned %s, and not a number", function,
                          luaL_typename(lua, -1));
    policy->result = lua_tonumber(lua, -1);
    return 0;
}

/* A function that has hit a limit is not called again, until the file changes. */
static double evaluate(struct policy *policy, const struct drover_job *job,
                       const struct drover_place *place, bool *is_in_use)
{
    struct runtime *runtime = &policy->script->runtime;
    struct drover_error err;
    policy->job = job;
    policy->place = place;
    if (runtime_protect(runtime, call_function, NULL,
                        (struct allowance){ .instructions = CALL_INSTRUCTIONS }, &err) == 0)
        return policy->result;
    *is_in_use = !runtime->is_stopped;
    log_fault(policy, &err, *is_in_use ? "it counts as 0" : "it is off until the file changes");
    return 0;
}

static double score(void *self, const struct drover_job *job, int64_t now,
                    const struct drover_rating *rating)
{
    (void)now;
    (void)rating;
    struct script *script = ((struct policy *)self)->script;
    return script->has_priority ? evaluate(self, job, NULL, &script->has_priority) : 0;
}

/*
 * Like jobs are put in order once, as they arrive. Judging all at one distant moment gives the very
 * order of a formula that grows evenly with waiting.
 */
static double key(void *self, const struct drover_job *job)
{
    struct policy *policy = self;
    policy->is_timeless = true;
    double priority = score(policy, job, FAR_FUTURE, NULL);
    policy->is_timeless = false;
    return isfinite(priority) ? -priority : 0;
}

/* What the policies before it ranked first now breaks its ties. */
static void place(void *self, const struct drover_job *job, const struct drover_place *where,
                  struct drover_rank *rank)
{
    struct script *script = ((struct policy *)self)->script;
    if (script->has_place)
        *rank = (struct drover_rank){ evaluate(self, job, where, &script->has_place), rank->first };
}

static bool places_all_alike(void *self)
{
    return !((const struct script *)self)->has_place;
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "lua_policy"),
    .create = create,
    .destroy = destroy,
    .key = key,
    .prepare = prepare,
    .score = score,
    .place = place,
    .places_all_alike = places_all_alike,
};
