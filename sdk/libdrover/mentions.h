/*
 * Options as they were written, each with its place. They are gathered before any is applied,
 * because the command line names the script whose directives it then overrides.
 */
#ifndef DROVER_LIBDROVER_MENTIONS_H
#define DROVER_LIBDROVER_MENTIONS_H

#include "libdrover/options.h"

struct mention {
    const struct option *option;
    char *arguments[OPTION_MAX_ARGUMENTS];
    char *place; /* "FILE:LINE"; NULL on the command line */
};

struct mentions {
    ARRAY_MEMBERS(struct mention);
};

/* Each of these appends, and reads the file of any -@ in its place. */

/* Takes options from the front of `*words`, and moves that past them. */
int mentions_from_words(struct mentions *mentions, enum front_end front_end,
                        const char *const **words, struct drover_error *err);
/*
 * Reads a defaults file, if it exists. It serves every front end, so others' options are skipped.
 */
int mentions_from_defaults(struct mentions *mentions, enum front_end front_end, const char *path,
                           struct drover_error *err);
/* Reads the lines of a script that start with `prefix`. */
int mentions_from_script(struct mentions *mentions, enum front_end front_end, const char *script,
                         const char *name, const char *prefix, struct drover_error *err);
/* Reads options that are written as in a file, but come from `place`. */
int mentions_from_text(struct mentions *mentions, enum front_end front_end, const char *text,
                       const char *place, struct drover_error *err);
/* Reads the options of a job class, which also serves every front end. */
int mentions_from_class(struct mentions *mentions, enum front_end front_end, const char *text,
                        const char *place, struct drover_error *err);

/* Appends one that no text spells out. It copies the strings, which may all be NULL. */
void mentions_add(struct mentions *mentions, const struct option *option, const char *first,
                  const char *second, const char *place);

/* Applies them in order. -soft does not reach from one call into the next. */
int mentions_apply(const struct mentions *mentions, struct job_options *options,
                   struct drover_error *err);
void mentions_clear(struct mentions *mentions);

#endif
