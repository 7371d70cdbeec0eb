/* Replacing the whole configuration, for apply, rollback and drover run. */
#include <inttypes.h>

#include "cli/config/diff.h"
#include "cli/config/doubts.h"
#include "cli/drover/config.h"
#include "libdrover/configure.h"

static int replace(struct config_change *change, void *context, struct drover_error *err)
{
    (void)err;
    struct replacement *replacement = context;
    record_clear(&config_schema, &replacement->before);
    replacement->before = change->config;
    config_complete(&replacement->before);
    record_copy(&config_schema, &change->config, replacement->wanted);
    char *counts = config_diff_summary(&replacement->before, replacement->wanted);
    free(change->config.summary);
    change->config.summary = replacement->message ? xstrdup(replacement->message)
                                                  : xformat("%s: %s", replacement->title, counts);
    free(counts);
    change->force = replacement->force;
    change->only_checks = replacement->only_checks;
    return 0;
}

int replacement_make(struct drover_client *client, struct replacement *replacement,
                     struct drover_error *err)
{
    return client_edit_config(client, replacement->source, replace, replacement, err);
}

static void print_doubts(const struct replacement *replacement)
{
    struct texts warnings = { 0 };
    config_doubt_changes(&replacement->before, replacement->wanted, &warnings);
    ARRAY_EACH(warning, &warnings)
        say_on_stderr("%s", *warning);
    texts_clear(&warnings);
}

void replacement_print(const struct replacement *replacement)
{
    const struct config *before = &replacement->before;
    config_diff_print(before, replacement->wanted);
    print_doubts(replacement);
    if (!config_same(before, replacement->wanted))
        say("Revision %" PRId64 " is in force.", before->revision + 1);
    else if (replacement->source == SOURCE_APPLY && before->edited)
        say("Nothing changes; revision %" PRId64 " records that the files are up to date.",
            before->revision + 1);
    else
        say("Nothing changes; revision %" PRId64 " stays in force.", before->revision);
}
