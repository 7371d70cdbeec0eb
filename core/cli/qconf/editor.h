/* Changing text in the person's own editor. */
#ifndef DROVER_CLI_QCONF_EDITOR_H
#define DROVER_CLI_QCONF_EDITOR_H

#include "cli/qconf/qconf.h"
#include "cli/qconf/text.h"

/* Puts what a file says in force. */
typedef int draft_save(const struct command *command, const struct document *document,
                       const void *context, struct drover_error *err);

struct draft {
    const char *name; /* of its file */
    const char *text;
    bool is_new; /* it is worth saving even unchanged */
    draft_save *save;
    const void *context;
};

/*
 * Runs $VISUAL, $EDITOR or vi on a file that holds the text, and saves what that leaves. If that
 * is refused, the file stays, and the person is told where it is and how to load it.
 */
int draft_edit(const struct command *command, const struct draft *draft, struct drover_error *err);

/* Saves a file that was written beforehand. */
int draft_load(const struct command *command, const char *path, draft_save *save,
               const void *context, struct drover_error *err);

/* Says that what was being edited is no longer as it was. */
int draft_refuse_conflict(struct drover_error *err);

#endif
