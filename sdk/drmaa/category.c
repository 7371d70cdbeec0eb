#include "drmaa/category.h"

#include <drmaa.h>
#include <unistd.h>

#include "base/paths.h"
#include "libdrover/words.h"

#define SITE_FILE PATH_COMMON "/qtask"
#define PERSONAL_FILE ".qtask"
#define BLANKS " \t"

struct definition {
    struct setting options; /* named by their place; empty if there is no definition */
    bool is_final;          /* with "!": a user's file cannot override it */
};

static void search_lines(const char *text, const char *path, const char *category,
                         struct definition *found)
{
    size_t number = 1;
    for (const char *line = text; line; line = words_next_line(line), number++) {
        const char *name = line + strspn(line, BLANKS);
        bool is_final = *name == '!';
        name += is_final;
        size_t length = strcspn(name, BLANKS "\r\n");
        if (length != strlen(category) || !text_starts_with(name, category))
            continue;
        record_clear(&setting_schema, &found->options);
        found->options.name = xformat("%s:%zu", path, number);
        found->options.value = xmemdup(name + length, strcspn(name + length, "\r\n"));
        found->is_final = is_final;
        return;
    }
}

static int search_file(const char *directory, const char *name, const char *category,
                       struct definition *found, struct drover_error *err)
{
    char *path = path_join(directory, name);
    struct buffer text = { 0 };
    int status = access(path, F_OK) < 0 ? 0 : words_read_file(path, &text, err);
    if (status == 0)
        search_lines(text.data, path, category, found);
    buffer_clear(&text);
    free(path);
    return status;
}

int category_add_options(const char *root, const char *category, struct settings *layers,
                         struct drover_error *err)
{
    if (strpbrk(category, BLANKS "\"'#") || text_has_control(category))
        return INVALID(err, DRMAA_JOB_CATEGORY " \"%.80s\" is not one plain word", category);
    const char *home = getenv("HOME");
    struct definition found = { 0 };
    int status = search_file(root, SITE_FILE, category, &found, err);
    if (status == 0 && home && !found.is_final)
        status = search_file(home, PERSONAL_FILE, category, &found, err);
    if (!found.options.name)
        found.options =
            (struct setting){ xstrdup(DRMAA_JOB_CATEGORY), xformat("-jc %s", category) };
    *ARRAY_PUSH(layers) = found.options;
    return status;
}
