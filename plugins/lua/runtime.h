/* A Lua state whose time and memory are limited, and whose errors say where they happened. */
#ifndef DROVER_PLUGINS_LUA_RUNTIME_H
#define DROVER_PLUGINS_LUA_RUNTIME_H

#include <stdbool.h>

#include <drover/plugin.h>
#include <lauxlib.h>
#include <lua.h>

struct runtime {
    lua_State *lua;
    const struct drover_services *core;
    size_t memory_left;
    size_t memory_limit;
    /* One of these two bounds what is running. */
    double deadline; /* on the monotonic clock, in seconds */
    long steps_left; /* in hundreds of instructions */
    bool counts_steps;
    bool is_stopped;             /* by one of those */
    char place[LUA_IDSIZE + 16]; /* the file and line that last asked for too much memory */
};

/* How much a piece of work may take: seconds if they are above 0, and otherwise instructions. */
struct allowance {
    double seconds;
    long instructions;
};

/* The runtime may not move. It has no libraries yet. */
int runtime_open(struct runtime *runtime, const struct drover_services *core, size_t memory,
                 struct drover_error *err);
void runtime_close(struct runtime *runtime);

struct runtime *runtime_of(lua_State *lua);

/* Calls `work` in protected mode, with `context` as a light userdata. */
int runtime_protect(struct runtime *runtime, lua_CFunction work, void *context,
                    struct allowance allowance, struct drover_error *err);

/* For `work`: compiles a script's text and runs its top level, and makes `print` write to the log.
 */
void runtime_run_file(lua_State *lua, const char *path, const char *source);

/* Whether there is a global function of that name. It runs nothing of the script's. */
bool runtime_defines(struct runtime *runtime, const char *function);

/* Pushes a number, as an integer if it is whole. */
void push_number(lua_State *lua, double number);

#endif
