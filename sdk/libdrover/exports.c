#include "libdrover/exports.h"

#include <unistd.h>

#include "model/environment.h"

static void keep_only_origin(struct texts *environment)
{
    struct texts kept = { 0 };
    ARRAY_EACH(entry, environment)
        if (text_starts_with(*entry, "SGE_O_"))
            texts_add(&kept, *entry);
    texts_clear(environment);
    *environment = kept;
}

void exports_apply(const struct job_options *options, struct texts *environment)
{
    if (options->drops_environment)
        keep_only_origin(environment);
    struct texts exported = { 0 };
    for (char **entry = environ; options->export_all && *entry; entry++)
        texts_add(&exported, *entry);
    environment_merge(environment, &exported);
    texts_clear(&exported);
    ARRAY_EACH(name, &options->dropped_variables)
        environment_set(environment, *name, NULL);
    environment_merge(environment, &options->variables);
}

void exports_pack(struct job_options *options)
{
    static const char *const described[] = { "HOME", "LOGNAME", "MAIL", "PATH", "SHELL", "TZ" };
    struct texts environment = { 0 };
    if (options->submission.spec.interactive)
        environment_set(&environment, "TERM", getenv("TERM"));
    exports_apply(options, &environment);
    for (size_t i = 0; i < LENGTH_OF(described); i++)
        environment_set(&environment, label_format("SGE_O_%s", described[i]).text,
                        getenv(described[i]));
    options->submission.environment = environment_pack(&environment);
    texts_clear(&environment);
}
