/* Makes a submission out of defaults files, a script's directives and a command line. */
#ifndef DROVER_LIBDROVER_COMPOSE_H
#define DROVER_LIBDROVER_COMPOSE_H

#include "libdrover/options.h"

/*
 * Each source overrides those before it: the cluster's sge_request, ~/.sge_request, ./.sge_request,
 * the job's class, the directives, and the words. Then the verifiers of -jsv have their say. A
 * script that is missing gives DROVER_ERROR_NOT_FOUND. With -help or -inherit nothing but the words
 * is read. The caller clears the options, even after a failure.
 */
int compose_job(const char *root, enum front_end front_end, const char *const *words,
                struct job_options *options, struct drover_error *err);

/* A job that a library describes with more than words. It borrows, but for the layers. */
struct library_job {
    const char *presets;    /* options, each of which applies unless a source mentions it */
    struct settings layers; /* options as text, by their places; they stand for the command line */
    const char *command;    /* a script is looked for from the job's directory */
    const struct texts *arguments;
    /* Has the last word before the verifiers. It may be called again, on fresh options. */
    int (*amend)(void *context, struct job_options *options, struct drover_error *err);
    void *context;
};

/* As compose_job. */
int compose_library_job(const char *root, const struct library_job *job,
                        struct job_options *options, struct drover_error *err);

/* Appends the verifiers that the defaults files and `words` name, for a job already composed. */
int compose_verifiers(const char *root, const char *const *words, struct texts *verifiers,
                      struct drover_error *err);

/* Gives options that hold the defaults a command, or a script, and whatever else it chooses. */
typedef int job_translate(void *context, struct job_options *options, struct drover_error *err);
/*
 * As compose_job, for a front end with options of its own, which `translate` applies on top of the
 * defaults files and their class. The caller clears the options, even after a failure.
 */
int compose_translated(struct catalog *catalog, job_translate *translate, void *context,
                       struct job_options *options, struct drover_error *err);

#endif
