/* The options of qsub, qrsh, qlogin and qalter: one table of what each means. */
#ifndef DROVER_LIBDROVER_OPTIONS_H
#define DROVER_LIBDROVER_OPTIONS_H

#include <stdio.h>

#include "libdrover/catalog.h"
#include "wire/client_messages.h"

/* Who is reading the options. */
enum front_end {
    FOR_QSUB = 1 << 0,
    FOR_QRSH = 1 << 1,
    FOR_QALTER = 1 << 2,
    FOR_LIBRARY = 1 << 3,
    FOR_QLOGIN = 1 << 4,
};

/* What a series of options adds up to. */
struct job_options {
    enum front_end front_end;
    struct catalog *catalog; /* borrowed; it must be there while options are applied */
    struct submission submission;
    struct texts verifiers;         /* the paths of -jsv */
    struct texts variables;         /* from -v */
    struct texts dropped_variables; /* the names of -clears v */
    bool drops_environment;         /* -clearp v */
    bool export_all;
    char *prefix;     /* -C */
    char *failed_job; /* -failed: an id or a name */
    bool soft;
    bool terse;
    bool sync;
    bool print_only; /* -verify */
    bool help;
    enum answer now;
    struct settings places; /* each option's argument, and the file and line that it stood on */
    /* qrsh, qlogin and qsub -I */
    enum answer pty;
    bool inherit;
    bool no_stdin;
    bool verbose;
    bool forwards_x11;
    char *display;
    char *log_path;
    /* qalter */
    ARRAY_OF(void *) replaced; /* the lists that have been emptied to take new values */
};

enum {
    OPTION_MAX_ARGUMENTS = 3
};

struct option {
    const char *name;
    const char *arguments; /* their names, separated by spaces; NULL if it takes none */
    int front_ends;
    /* NULL for an option of Grid Engine's that is refused, with `help` as the reason. */
    int (*apply)(struct job_options *options, const struct option *option, char *const *arguments,
                 struct drover_error *err);
    size_t offset; /* in job_options, for the general kinds of `apply` */
    const char *help;
    bool keeps_quotes; /* its argument comes as it stood in a file */
    /* If set, the first argument may be left out, and this tells it from the second. */
    bool (*is_first_argument)(const char *word);
};

/* The option of that name, for any front end; or NULL. */
const struct option *options_find(const char *name);
/* How many words belong to it, of which `next`, which may be NULL, would be the first. */
size_t option_argument_count(const struct option *option, const char *next);
void options_print_help(enum front_end front_end, FILE *out);
/* Frees all that the options own, and zeroes them but for their front end and catalog. */
void job_options_clear(struct job_options *options);

#endif
