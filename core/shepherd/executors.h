/* Chooses the host's executor, and says what it cannot do. */
#ifndef DROVER_SHEPHERD_EXECUTORS_H
#define DROVER_SHEPHERD_EXECUTORS_H

#include "loader/loader.h"

struct executor_wish {
    const char *root;
    const char *host;
    const char *names;  /* the setting `executor` */
    const char *params; /* and cgroups_params */
};

struct executor_choice {
    struct plugin *plugin;
    uint32_t abilities;
    char *unenforced; /* "cannot enforce WHAT: WHY", or NULL */
};

extern const struct drover_executor_services executor_services;

/* Loads and opens the first that is usable. The error says what is wrong with each. */
int executors_choose(const struct executor_wish *wish, struct executor_choice *choice,
                     struct drover_error *err);
/* Closes and unloads it. Accepts an empty choice. */
void executors_release(struct executor_choice *choice);
/* Bits of enum drover_ability in words: "memory limits, CPU weights". The caller frees it. */
char *executors_describe(uint32_t abilities) NEVER_NULL;

#endif
