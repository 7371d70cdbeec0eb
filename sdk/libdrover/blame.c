#include "libdrover/blame.h"

#include <string.h>

/* The options whose values only the master checks. */
static bool is_judged_by_master(const struct option *option)
{
    static const char *const names[] = { "-A", "-l",      "-M",      "-P",   "-pe",
                                         "-q", "-select", "-depend", "-ckpt" };
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        if (strcmp(names[i], option->name) == 0)
            return true;
    return false;
}

void blame_note(struct job_options *options, const struct mentions *mentions)
{
    ARRAY_EACH(mention, mentions)
        if (is_judged_by_master(mention->option))
            *ARRAY_PUSH(&options->places) =
                (struct setting){ xstrdup(mention->arguments[0]), xstrdup(mention->place) };
}

/* Whether `word` is a whole name or value in a list such as "a=1,b". */
static bool list_has_word(const char *list, const char *word)
{
    struct texts parts = { 0 };
    texts_split(&parts, list, ",= ");
    bool found = strcmp(list, word) == 0 || texts_contain(&parts, word);
    texts_clear(&parts);
    return found;
}

void blame_locate(const struct job_options *options, struct drover_error *err)
{
    const char *quote = strchr(err->message, '"');
    if (err->code != DROVER_ERROR_INVALID || !quote)
        return;
    char *word = xmemdup(quote + 1, strcspn(quote + 1, "\""));
    const char *place = NULL;
    ARRAY_EACH(argument, &options->places)
        if (list_has_word(argument->name, word))
            place = argument->value;
    if (place)
        error_add_context(err, "%s", place);
    free(word);
}
