/* The options of bsub and bmod: one table, and how they are read from words and from scripts. */
#ifndef DROVER_CLI_LSF_OPTIONS_H
#define DROVER_CLI_LSF_OPTIONS_H

#include "cli/lsf/site.h"
#include "libdrover/options.h"

/* A job while options are applied to it. */
struct draft {
    const struct lsf_site *site;
    struct job_options *options;
    struct job_spec *spec; /* the one in the options */
    bool exists;           /* it is being changed by bmod */
};

enum option_trait {
    FOR_BMOD = 1 << 0,
    WHILE_RUNNING = 1 << 1, /* a change has its effect on a job that has started, too */
    IS_KEPT = 1 << 2,       /* in the dialect's `typed`, from which the request is worked out */
    IS_BATCH_ONLY = 1 << 3,
    IS_REFUSED = 1 << 4, /* and `help` is the remedy */
};

struct lsf_option {
    const char *name;
    const char *argument; /* its name; NULL if there is none */
    int traits;
    /* The value is "" if there is no argument, and NULL to undo the option. It may be NULL. */
    int (*apply)(struct draft *draft, const char *value, struct drover_error *err);
    const char *help;
};

/* An option as it was written. */
struct choice {
    const struct lsf_option *option;
    char *value;
    char *place; /* "FILE:LINE"; NULL on the command line */
};

struct choices {
    ARRAY_MEMBERS(struct choice);
};

/* Takes options from the front of `*words`, and moves that past them. Refused ones are taken. */
int choices_from_words(struct choices *choices, bool for_bmod, char ***words,
                       struct drover_error *err);
/* Puts a script's #BSUB lines before the choices of the command line, which override them. */
int choices_from_script(struct choices *choices, const char *script, const char *name,
                        struct drover_error *err);
/* The last choice of that option, or NULL. */
const struct choice *choices_find(const struct choices *choices, const char *name);
/* Fails if one of them is refused. */
int choices_check(const struct choices *choices, struct drover_error *err);
/* Puts a choice's option and place before an error's message, and returns -1. */
int choice_blame(const struct choice *choice, struct drover_error *err);
void choices_clear(struct choices *choices);

void lsf_options_print_help(bool for_bmod);

#endif
