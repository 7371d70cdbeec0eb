#include "libdrover/pbs_attributes.h"

#include <string.h>

#define DEPEND "depend="
#define DIGITS "0123456789"

static const char *test_for(const char *kind)
{
    static const char *const tests[][2] = {
        { "after", "started" },       { "afterstartarray", "started" }, { "afterok", "done" },
        { "afterokarray", "done" },   { "afternotok", "exit" },         { "afterany", "ended" },
        { "afteranyarray", "ended" }, { "afternotokarray", "exit" },
    };
    for (size_t i = 0; i < LENGTH_OF(tests); i++)
        if (strcmp(kind, tests[i][0]) == 0)
            return tests[i][1];
    return NULL;
}

/* Whether an id is "7.1-9", the start of what qsub -terse prints for an array. */
static bool has_task_range(const char *id)
{
    const char *rest = id + strspn(id, DIGITS);
    return *rest == '.' && strchr(rest, '-') && !rest[1 + strspn(rest + 1, DIGITS "-")];
}

/* An id may be followed by "[]" and by a server's name. */
static int add_test(struct texts *tests, const char *test, const char *id, struct drover_error *err)
{
    int length = (int)strspn(id, DIGITS);
    const char *rest = id + length + (text_starts_with(id + length, "[]") ? strlen("[]") : 0);
    if (length == 0 || (*rest && *rest != '.' && *rest != '@'))
        return INVALID(err,
                       "\"%.80s\" is not the id of a job or a whole array; qsub -terse prints "
                       "one",
                       id);
    texts_adopt(tests, xformat("%s(%.*s)", test, length, id));
    return 0;
}

/* Reads "afterok:7:8". */
static int add_dependency(struct texts *tests, const char *text, struct drover_error *err)
{
    struct texts parts = { 0 };
    texts_split(&parts, text, ":");
    const char *test = parts.count ? test_for(parts.items[0]) : NULL;
    int status = 0;
    if (!test)
        status = INVALID(err,
                         "Drover cannot honour \"%.80s\"; it has after, afterok, afternotok "
                         "and afterany",
                         text);
    else if (parts.count == 1)
        status = INVALID(err, "\"%s\" names no job", text);
    for (size_t i = 1; status == 0 && i < parts.count; i++) {
        status = add_test(tests, test, parts.items[i], err);
        i += has_task_range(parts.items[i]); /* its step follows */
    }
    texts_clear(&parts);
    return status;
}

static int take_item(struct job_options *options, const char *item, struct texts *tests,
                     struct drover_error *err)
{
    if (text_starts_with(item, DEPEND))
        return add_dependency(tests, item + strlen(DEPEND), err);
    if (tests->count && !strchr(item, '='))
        return add_dependency(tests, item, err);
    if (text_starts_with(item, "block="))
        return parse_boolean(item + strlen("block="), &options->sync, err);
    return INVALID(err, "Drover cannot honour \"%.*s\"; it has depend and block",
                   (int)strcspn(item, "="), item);
}

int option_pbs_attributes(struct job_options *options, const struct option *option,
                          char *const *arguments, struct drover_error *err)
{
    (void)option;
    struct texts items = { 0 };
    struct texts tests = { 0 };
    texts_split(&items, arguments[0], ",");
    int status = items.count ? 0 : INVALID(err, "the list of attributes is empty");
    for (size_t i = 0; status == 0 && i < items.count; i++)
        status = take_item(options, items.items[i], &tests, err);
    if (tests.count) {
        free(options->submission.spec.depend);
        options->submission.spec.depend = texts_join(&tests, " && ");
    }
    texts_clear(&tests);
    texts_clear(&items);
    return status;
}
