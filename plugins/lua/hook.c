/*
 * Hooks in Lua. The subject is a proxy that asks the core for each field as it is read, so a hook
 * pays only for what it looks at. Lua's errors jump over C frames, so nothing here holds memory
 * that is not Lua's own.
 */
#include <stdlib.h>
#include <string.h>

#include <drover/hook.h>
#include <lualib.h>

#include "runtime.h"

#define PROXY "drover.subject"
#define MEMORY_LIMIT ((size_t)64 << 20)
#define C_MODULE_PATH "/usr/local/lib/lua/5.4/?.so;/usr/lib/lua/5.4/?.so"
#define MODULE_PATH                                                                  \
    "/usr/local/share/lua/5.4/?.lua;/usr/local/share/lua/5.4/?/init.lua;/usr/share/" \
    "lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua"

struct script {
    struct runtime runtime; /* first, so that a Lua state leads here */
    const struct drover_hook_services *services;
    struct drover_call *call; /* NULL between calls */
    unsigned long calls;
    bool is_decided;
};

/* The subject, or with a name as its user value, one of its groups. */
struct proxy {
    unsigned long call;
};

struct task {
    const char *path;
    const char *text; /* the source, or the function's name */
};

static struct script *script_of(lua_State *lua)
{
    return (struct script *)runtime_of(lua);
}

static void push_proxy(lua_State *lua, const char *group)
{
    struct proxy *proxy = lua_newuserdatauv(lua, sizeof *proxy, 1);
    proxy->call = script_of(lua)->calls;
    lua_pushstring(lua, group);
    lua_setiuservalue(lua, -2, 1);
    luaL_setmetatable(lua, PROXY);
}

/* Checks the first argument, and gives its group's name, or NULL for the subject itself. */
static const char *check_proxy(lua_State *lua)
{
    const struct proxy *proxy = luaL_testudata(lua, 1, PROXY);
    if (!proxy)
        luaL_error(lua, "an action needs a colon, as in job:log(\"text\")");
    else if (proxy->call != script_of(lua)->calls || !script_of(lua)->call)
        luaL_error(lua, "this job or host is from an earlier call");
    lua_getiuservalue(lua, 1, 1);
    const char *group = lua_tostring(lua, -1);
    lua_pop(lua, 1); /* the proxy keeps it alive */
    return group;
}

static const char *check_text(lua_State *lua, int index)
{
    size_t length;
    const char *text = lua_tolstring(lua, index, &length);
    if (!text || strlen(text) != length)
        luaL_error(lua, "text without NUL bytes is needed, and this is %s",
                   text ? "not" : luaL_typename(lua, index));
    return text;
}

/* Leaves on the stack what keeps the items alive. */
static void read_list(lua_State *lua, int index, struct drover_datum *value)
{
    int count = (int)lua_rawlen(lua, index);
    int entries = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
        entries++;
    if (entries != count)
        luaL_error(lua, "a list may have no names and no gaps, as in { \"a\", \"b\" }");
    const char **items = lua_newuserdatauv(lua, (size_t)count * sizeof *items, 0);
    lua_createtable(lua, count, 0);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, index, i);
        items[i - 1] = check_text(lua, -1);
        lua_rawseti(lua, -2, i);
    }
    *value = (struct drover_datum){ .type = DROVER_LIST, .items = items, .count = (size_t)count };
}

static struct drover_datum read_datum(lua_State *lua, int index)
{
    struct drover_datum value = { 0 };
    int type = lua_type(lua, index);
    if (type == LUA_TBOOLEAN)
        value =
            (struct drover_datum){ .type = DROVER_BOOLEAN, .number = lua_toboolean(lua, index) };
    else if (type == LUA_TNUMBER)
        value = (struct drover_datum){ .type = DROVER_NUMBER, .number = lua_tonumber(lua, index) };
    else if (type == LUA_TTABLE)
        read_list(lua, index, &value);
    else if (type != LUA_TNIL)
        value = (struct drover_datum){ .type = DROVER_TEXT, .text = check_text(lua, index) };
    return value;
}

static int call_action(lua_State *lua);

static void push_datum(lua_State *lua, const char *name, const struct drover_datum *value)
{
    switch (value->type) {
    case DROVER_BOOLEAN:
        lua_pushboolean(lua, value->number != 0);
        break;
    case DROVER_NUMBER:
        push_number(lua, value->number);
        break;
    case DROVER_TEXT:
        lua_pushstring(lua, value->text);
        break;
    case DROVER_LIST:
        lua_createtable(lua, (int)value->count, 0);
        for (size_t i = 0; i < value->count; i++) {
            lua_pushstring(lua, value->items[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
        break;
    case DROVER_GROUP:
        push_proxy(lua, name);
        break;
    case DROVER_ACTION:
        lua_pushstring(lua, name);
        lua_pushcclosure(lua, call_action, 1);
        break;
    default:
        lua_pushnil(lua);
    }
}

/* An action that decides the call ends it by an error, which `call` then knows to overlook. */
static int call_action(lua_State *lua)
{
    struct script *script = script_of(lua);
    struct drover_datum arguments[DROVER_MAX_ARGUMENTS];
    struct drover_datum results[DROVER_MAX_RESULTS];
    struct drover_error err;
    check_proxy(lua);
    if (lua_gettop(lua) > 1 + DROVER_MAX_ARGUMENTS)
        return luaL_error(lua, "too many arguments; a command is one list, in braces");
    lua_settop(lua, 1 + DROVER_MAX_ARGUMENTS);
    for (int i = 0; i < DROVER_MAX_ARGUMENTS; i++)
        arguments[i] = read_datum(lua, i + 2);
    int status = script->services->act(script->call, lua_tostring(lua, lua_upvalueindex(1)),
                                       arguments, results, &err);
    script->is_decided = script->is_decided || status > 0;
    if (status != 0)
        return luaL_error(lua, "%s", status < 0 ? err.message : "the hook has decided");
    for (int i = 0; i < DROVER_MAX_RESULTS; i++)
        push_datum(lua, NULL, &results[i]);
    return DROVER_MAX_RESULTS;
}

static int get_field(lua_State *lua)
{
    const struct script *script = script_of(lua);
    const char *group = check_proxy(lua);
    const char *name = check_text(lua, 2);
    struct drover_datum value;
    struct drover_error err;
    if (script->services->get(script->call, group, name, &value, &err) < 0)
        return luaL_error(lua, "%s", err.message);
    push_datum(lua, name, &value);
    return 1;
}

static int set_field(lua_State *lua)
{
    const struct script *script = script_of(lua);
    const char *group = check_proxy(lua);
    const char *name = check_text(lua, 2);
    struct drover_datum value = read_datum(lua, 3);
    struct drover_error err;
    if (script->services->set(script->call, group, name, &value, &err) < 0)
        return luaL_error(lua, "%s", err.message);
    return 0;
}

/* Goes over a copy, so that the loop may change the original. */
static int each_field(lua_State *lua)
{
    const struct script *script = script_of(lua);
    const char *group = check_proxy(lua);
    lua_getglobal(lua, "next");
    lua_newtable(lua);
    const char *name;
    for (size_t i = 0; (name = script->services->name_at(script->call, group, i)); i++) {
        lua_pushstring(lua, name);
        lua_pushvalue(lua, -1);
        lua_gettable(lua, 1);
        lua_rawset(lua, -3);
    }
    return 2;
}

static int refuse_shell(lua_State *lua)
{
    return luaL_error(lua, "no shell reads a hook's commands; use job:run({ \"program\", ... })");
}

static int refuse_exit(lua_State *lua)
{
    return luaL_error(lua, "a hook ends with return, or with job:reject, job:requeue or job:fail");
}

static void replace(lua_State *lua, const char *library, const char *name, lua_CFunction function)
{
    lua_getglobal(lua, library);
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

static int set_up(lua_State *lua)
{
    static const luaL_Reg methods[] = { { "__index", get_field },
                                        { "__newindex", set_field },
                                        { "__pairs", each_field },
                                        { NULL, NULL } };
    const struct task *task = lua_touserdata(lua, 1);
    luaL_openlibs(lua);
    replace(lua, "os", "execute", refuse_shell);
    replace(lua, "io", "popen", refuse_shell);
    replace(lua, "os", "exit", refuse_exit);
    /* Not from the working directory, nor from wherever the environment says. */
    lua_getglobal(lua, "package");
    lua_pushstring(lua, MODULE_PATH);
    lua_setfield(lua, -2, "path");
    lua_pushstring(lua, C_MODULE_PATH);
    lua_setfield(lua, -2, "cpath");
    luaL_newmetatable(lua, PROXY);
    luaL_setfuncs(lua, methods, 0);
    runtime_run_file(lua, task->path, task->text);
    return 0;
}

static void unload(void *self)
{
    struct script *script = self;
    runtime_close(&script->runtime);
    free(script);
}

static int load(const struct drover_hook_services *services, const char *path, const char *source,
                double seconds, void **self, struct drover_error *err)
{
    struct script *script = calloc(1, sizeof *script);
    if (!script)
        return services->core->fail(err, "out of memory");
    script->services = services;
    if (runtime_open(&script->runtime, services->core, MEMORY_LIMIT, err) < 0 ||
        runtime_protect(&script->runtime, set_up, &(struct task){ path, source },
                        (struct allowance){ .seconds = seconds }, err) < 0) {
        unload(script);
        return -1;
    }
    *self = script;
    return 0;
}

static bool defines(void *self, const char *function)
{
    return runtime_defines(&((struct script *)self)->runtime, function);
}

/* Returning false is how other systems' hooks refuse, and must not pass for consent. */
static int call_function(lua_State *lua)
{
    const struct task *task = lua_touserdata(lua, 1);
    lua_getglobal(lua, task->text);
    push_proxy(lua, NULL);
    lua_call(lua, 1, 1);
    if (!lua_isnil(lua, -1) && !(lua_isboolean(lua, -1) && lua_toboolean(lua, -1)))
        return luaL_error(
            lua,
            "%s returned a %s, which means nothing here; a hook sets fields, or calls "
            "job:reject, job:requeue or job:fail",
            task->text, luaL_typename(lua, -1));
    return 0;
}

static int call(void *self, const char *function, struct drover_call *subject, double seconds,
                struct drover_error *err)
{
    struct script *script = self;
    script->call = subject;
    script->calls++;
    script->is_decided = false;
    int status =
        runtime_protect(&script->runtime, call_function, &(struct task){ .text = function },
                        (struct allowance){ .seconds = seconds }, err);
    script->call = NULL;
    return script->is_decided ? 0 : status;
}

DROVER_EXPORT const struct drover_hook_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_hook_ops, DROVER_KIND_HOOK, "lua"),
    .load = load,
    .unload = unload,
    .defines = defines,
    .call = call,
};
