/* Command lines other than qsub's, read by a table that is also their help. */
#ifndef DROVER_CLI_FLAGS_H
#define DROVER_CLI_FLAGS_H

#include "cli/cli.h"

struct flag {
    const char *name;
    const char *argument; /* its name, in brackets if it is optional; NULL if there is none */
    const char *help;
};

struct syntax {
    const char *usage;       /* the command and its operands */
    const char *description; /* whole lines */
    const struct flag *flags;
    size_t flag_count;
    /* Takes flag number `which`, or an operand as FLAG_OPERAND. The argument may be NULL. */
    int (*take)(void *context, int which, const char *argument, struct drover_error *err);
};

enum {
    FLAG_OPERAND = -1,
    FLAGS_PROCEED = -1
};

#define FLAGS(table) .flags = (table), .flag_count = LENGTH_OF(table)

/*
 * Reads all the words. Returns FLAGS_PROCEED, or else the status to exit with, after printing the
 * help or what is wrong. A long flag also takes its argument as "--name=value".
 */
int flags_parse(const struct syntax *syntax, char **words, void *context);
void flags_print_help(const struct syntax *syntax);
/* The `take` of an operand, for a command that has none. */
int flags_refuse_operand(const char *operand, struct drover_error *err);

/* A `take` for a command with no flags and at most one operand. Its context is a const char **. */
int flags_take_only_operand(void *context, int which, const char *argument,
                            struct drover_error *err);
/* A `take` for a command with one flag and no operand. Its context is a bool *, which it sets. */
int flags_take_only_flag(void *context, int which, const char *argument, struct drover_error *err);
/* Prints the usage of a command whose operand is missing, and returns the exit status. */
int flags_miss_operand(const struct syntax *syntax);

/* Adds "JOB[.TASKS],..." to a selection, where JOB is an id, a name or a pattern. */
int flags_add_targets(struct selection *selection, const char *list, struct drover_error *err);
/* Gives the last target the tasks of a -t. */
int flags_limit_last_target(struct selection *selection, const char *tasks,
                            struct drover_error *err);
/* Adds the items of a list with commas. */
void flags_add_list(struct texts *list, const char *items);

#endif
