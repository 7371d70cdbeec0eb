#include "runtime.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LARGEST_EXACT 9e15
#define BYTES_PER_MIB (1024.0 * 1024)
#define NANOSECONDS_PER_SECOND 1e9
#define COUNTED_WORK_SECONDS 0.1

enum {
    INSTRUCTIONS_PER_STEP = 100,
    INSTRUCTIONS_PER_LOOK = 10000, /* at the clock */
    MAX_FRAMES = 8
};

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

struct runtime *runtime_of(lua_State *lua)
{
    void *runtime;
    lua_getallocf(lua, &runtime);
    return runtime;
}

/* Lua calls no message handler for a lack of memory, so the place has to be noted on the spot. */
static void note_place(struct runtime *runtime)
{
    lua_Debug frame;
    for (int level = 0; runtime->lua && lua_getstack(runtime->lua, level, &frame); level++) {
        lua_getinfo(runtime->lua, "Sl", &frame);
        if (frame.currentline > 0) {
            snprintf(runtime->place, sizeof runtime->place, "%s:%d: ", frame.short_src,
                     frame.currentline);
            return;
        }
    }
}

/* While Lua resizes its stack, that cannot be looked at; so only a new block notes the place. */
static void *allocate(void *context, void *block, size_t old_size, size_t size)
{
    struct runtime *runtime = context;
    size_t held = block ? old_size : 0;
    if (size == 0) {
        free(block);
        runtime->memory_left += held;
        return NULL;
    }
    if (size > held && size - held > runtime->memory_left) {
        if (!block && old_size != 0)
            note_place(runtime);
        return NULL;
    }
    void *resized = realloc(block, size);
    if (resized)
        runtime->memory_left = runtime->memory_left + held - size;
    return resized;
}

/*
 * One instruction can copy a megabyte, so counting is not enough. Processor time is used, which a
 * busy machine does not stretch; reading it is dear, so only work that lasts for a step pays.
 */
static bool take_step(struct runtime *runtime)
{
    double now = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    if (runtime->deadline == 0)
        runtime->deadline = now + COUNTED_WORK_SECONDS;
    return --runtime->steps_left >= 0 && now < runtime->deadline;
}

/* Once the time is up every instruction fails, so that pcall cannot carry on. */
static void check_limit(lua_State *lua, lua_Debug *frame)
{
    struct runtime *runtime = runtime_of(lua);
    bool is_over = runtime->counts_steps ? !take_step(runtime)
                                         : seconds_on(CLOCK_MONOTONIC) > runtime->deadline;
    if (!is_over)
        return;
    runtime->is_stopped = true;
    lua_sethook(lua, check_limit, LUA_MASKCOUNT, 1);
    lua_getinfo(lua, "Sl", frame);
    lua_pushfstring(lua, "%s:%d: it ran for too long, and was stopped", frame->short_src,
                    frame->currentline);
    lua_error(lua);
}

int runtime_open(struct runtime *runtime, const struct drover_services *core, size_t memory,
                 struct drover_error *err)
{
    *runtime = (struct runtime){ .core = core, .memory_left = memory, .memory_limit = memory };
    runtime->lua = lua_newstate(allocate, runtime);
    return runtime->lua ? 0 : core->fail(err, "out of memory");
}

void runtime_close(struct runtime *runtime)
{
    lua_State *lua = runtime->lua;
    runtime->lua = NULL;
    if (lua)
        lua_close(lua);
}

/* The message, and then the calls that led there, on one line for logs and listings. */
static int add_traceback(lua_State *lua)
{
    const char *message = lua_tostring(lua, 1);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    luaL_addstring(&text, message ? message : "the error is not a string");
    lua_Debug frame;
    for (int level = 1, shown = 0; shown < MAX_FRAMES && lua_getstack(lua, level, &frame);
         level++) {
        lua_getinfo(lua, "Sln", &frame);
        if (frame.currentline <= 0)
            continue;
        lua_pushfstring(lua, "%s %s:%d%s%s", shown++ ? ", from" : "; traceback:", frame.short_src,
                        frame.currentline, frame.name ? " in " : "", frame.name ? frame.name : "");
        luaL_addvalue(&text);
    }
    luaL_pushresult(&text);
    return 1;
}

int runtime_protect(struct runtime *runtime, lua_CFunction work, void *context,
                    struct allowance allowance, struct drover_error *err)
{
    lua_State *lua = runtime->lua;
    runtime->counts_steps = allowance.instructions > 0;
    runtime->steps_left = allowance.instructions / INSTRUCTIONS_PER_STEP;
    runtime->deadline = runtime->counts_steps ? 0 : seconds_on(CLOCK_MONOTONIC) + allowance.seconds;
    runtime->is_stopped = false;
    runtime->place[0] = '\0';
    lua_sethook(lua, check_limit, LUA_MASKCOUNT,
                runtime->counts_steps ? INSTRUCTIONS_PER_STEP : INSTRUCTIONS_PER_LOOK);
    lua_pushcfunction(lua, add_traceback);
    lua_pushcfunction(lua, work);
    lua_pushlightuserdata(lua, context);
    int status = lua_pcall(lua, 1, 0, 1);
    if (status == LUA_ERRMEM)
        runtime->core->fail(err, "%sit used more than its %.0f MiB of memory, and was stopped",
                            runtime->place, (double)runtime->memory_limit / BYTES_PER_MIB);
    else if (status != LUA_OK)
        runtime->core->fail(err, "%s",
                            lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "");
    runtime->is_stopped = runtime->is_stopped || status == LUA_ERRMEM;
    lua_settop(lua, 0);
    return status == LUA_OK ? 0 : -1;
}

static int print_to_log(lua_State *lua)
{
    int count = lua_gettop(lua);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&text, i > 1 ? " " : "");
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&text);
    }
    luaL_pushresult(&text);
    runtime_of(lua)->core->log(DROVER_LOG_INFO, "%s", lua_tostring(lua, -1));
    return 0;
}

/* Lua names a character that it does not know by one byte's number, as in '<\194>'. */
static void raise_syntax_error(lua_State *lua)
{
    const char *message = lua_tostring(lua, -1);
    if (message && strstr(message, "near '<\\"))
        lua_pushfstring(lua,
                        "%s, which is no plain character; look there for a typographic quote or a "
                        "no-break space, and retype it",
                        message);
    lua_error(lua);
}

void runtime_run_file(lua_State *lua, const char *path, const char *source)
{
    lua_register(lua, "print", print_to_log);
    if (source[0] == '#')
        source += strcspn(source, "\n");
    const char *name = lua_pushfstring(lua, "@%s", path);
    if (luaL_loadbufferx(lua, source, strlen(source), name, "t") != LUA_OK)
        raise_syntax_error(lua);
    lua_call(lua, 0, 0);
}

struct question {
    const char *function;
    bool is_defined;
};

static int look_up(lua_State *lua)
{
    struct question *question = lua_touserdata(lua, 1);
    lua_pushglobaltable(lua);
    lua_pushstring(lua, question->function);
    question->is_defined = lua_rawget(lua, -2) == LUA_TFUNCTION;
    return 0;
}

bool runtime_defines(struct runtime *runtime, const char *function)
{
    struct question question = { function, false };
    struct drover_error ignored;
    struct allowance brief = { .instructions = INSTRUCTIONS_PER_LOOK };
    /* Without memory even to ask, the call itself should fail, and say why. */
    return runtime_protect(runtime, look_up, &question, brief, &ignored) < 0 || question.is_defined;
}

void push_number(lua_State *lua, double number)
{
    if (number == floor(number) && fabs(number) < LARGEST_EXACT)
        lua_pushinteger(lua, (lua_Integer)number);
    else
        lua_pushnumber(lua, number);
}
