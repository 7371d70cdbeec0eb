/*
 * What all plugins have in common.
 *
 * A plugin is a shared object that exports one table, named drover_plugin. It links to no symbol
 * of Drover's, and reaches the core only through the tables of services that it is handed.
 * Tables in both directions start with their size and only ever grow at the end, so a plugin
 * built today loads in every later Drover. Operations that return int give 0 for success, and
 * -1 after filling in the error.
 */
#ifndef DROVER_PLUGIN_H
#define DROVER_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#include <drover/error.h>

#define DROVER_ABI_VERSION 1
#define DROVER_EXPORT __attribute__((visibility("default")))
/* Whether a table that the core has handed over is new enough to have a member. */
#define DROVER_HAS(table, member) ((table)->size > offsetof(__typeof__(*(table)), member))

enum drover_plugin_kind {
    DROVER_KIND_POLICY = 1,
    DROVER_KIND_SENSOR = 2,
    DROVER_KIND_EXECUTOR = 3,
    DROVER_KIND_STORE = 4,
    DROVER_KIND_OBSERVER = 5,
    DROVER_KIND_HOOK = 6,
    DROVER_KIND_BROKER = 7,
};

/* The first member of every plugin's table. */
struct drover_plugin_head {
    uint32_t size; /* of the whole table; operations beyond it count as absent */
    uint32_t abi;  /* DROVER_ABI_VERSION */
    uint32_t kind;
    const char *name; /* the file's name without ".so" */
};

#define DROVER_PLUGIN_HEAD(table_type, plugin_kind, plugin_name)                      \
    {                                                                                 \
        .size = sizeof(table_type), .abi = DROVER_ABI_VERSION, .kind = (plugin_kind), \
        .name = (plugin_name)                                                         \
    }

/* Optional, and outside any function: the plugin's own version, which `drover plugins` shows. */
#define DROVER_PLUGIN_VERSION(text) \
    DROVER_EXPORT __attribute__((weak)) const char drover_plugin_version[] = text

enum drover_log_level {
    DROVER_LOG_ERROR = 0,
    DROVER_LOG_WARNING = 1,
    DROVER_LOG_INFO = 2,
};

struct drover_script; /* an administrator's file, which may be edited at any time */

/* Makes a new version of a script the one in use, or fails and leaves the old one alone. */
typedef int drover_script_load(void *context, const char *path, const char *source,
                               struct drover_error *err);

/*
 * A program to run, with no shell. It gets a session of its own and ordinary signals, inherits no
 * descriptor of the daemon's, and what it prints goes to the daemon's log.
 */
struct drover_program {
    uint32_t size;
    const char *const *words; /* ended by NULL; the first is looked for on the daemon's PATH */
    const char *const *environment; /* ended by NULL; or NULL for the daemon's own */
    const char *input;              /* its standard input, which it need not read; or NULL */
};

/* Services for plugins of every kind. They may be called from any thread. */
struct drover_services {
    uint32_t size;
    /* Writes one line to the daemon's log. */
    void (*log)(enum drover_log_level level, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    /* Fills in `err` and returns -1. */
    int (*fail)(struct drover_error *err, const char *format, ...)
        __attribute__((format(printf, 2, 3)));

    /* One thread at a time may use a script. `purpose` is a word that tells its uses apart. */
    struct drover_script *(*script_open)(const char *path, const char *purpose);
    /* Accepts NULL. */
    void (*script_close)(struct drover_script *script);
    /*
     * Calls `load` if the file has changed. If that version is broken, the last good one stays, or
     * is loaded from a copy. Fails if there is none, or if others could write to the file.
     */
    int (*script_refresh)(struct drover_script *script, drover_script_load *load, void *context,
                          struct drover_error *err);

    /* As `log`, with the job and the host that the line concerns as fields; 0 and NULL for none. */
    void (*log_about)(enum drover_log_level level, int64_t job, const char *host,
                      const char *format, ...) __attribute__((format(printf, 4, 5)));

    /*
     * Returns the id of the program's process and process group, which the caller must reap. If it
     * cannot be started, the error is the bare cause, such as "Permission denied".
     */
    int (*program_start)(const struct drover_program *program, struct drover_error *err);
    /*
     * The same, but it blocks until the program ends, and kills its group after `seconds`. Returns
     * the exit status, which is 128 and the signal's number if it was killed.
     */
    int (*program_run)(const struct drover_program *program, double seconds,
                       struct drover_error *err);
};

#endif
