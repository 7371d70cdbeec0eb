/* Asking a running Grid Engine cluster, through its own commands. Nothing here changes it. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "cli/capture.h"
#include "cli/import/import.h"
#include "libdrover/words.h"

enum {
    TABLE_HEADING_LINES = 2,
    MAX_NAMED = 20
};

static bool is_own_program(const char *path)
{
    struct stat own;
    struct stat other;
    return stat("/proc/self/exe", &own) == 0 && stat(path, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

char *import_find_qconf(struct drover_error *err)
{
    struct texts directories = { 0 };
    texts_split(&directories, text_or(getenv("PATH"), ""), ":");
    char *found = NULL;
    for (size_t i = 0; !found && i < directories.count; i++) {
        found = path_join(directories.items[i], "qconf");
        if (access(found, X_OK) < 0 || is_own_program(found))
            text_replace(&found, NULL);
    }
    texts_clear(&directories);
    if (!found)
        error_set(err, DROVER_ERROR_NOT_FOUND,
                  "Grid Engine's qconf is not on PATH; source its settings.sh, or give --qconf");
    return found;
}

/* Grid Engine fails for an empty list just as for a fault, so only its words tell them apart. */
static bool says_none(const struct captured *answer)
{
    const char *words = buffer_text(answer->errors.size ? &answer->errors : &answer->out);
    return strncasecmp(words, "no ", strlen("no ")) == 0 &&
           (strstr(words, " defined") || strstr(words, "no sharetree") ||
            strstr(words, "quota set"));
}

/* What qconf prints has comments only on lines of their own: any other "#" is part of a value. */
static char *escape_hashes(const char *text)
{
    struct buffer escaped = { 0 };
    bool is_comment = *text == '#';
    for (const char *c = text; *c; c++) {
        if (c > text && c[-1] == '\n')
            is_comment = *c == '#';
        else if (*c == '#' && !is_comment && c[-1] == ' ')
            buffer_add_char(&escaped, '\\');
        buffer_add_char(&escaped, *c);
    }
    return buffer_take_text(&escaped);
}

static int refuse_answer(const char *command, const struct captured *answer,
                         struct drover_error *err)
{
    const char *words = buffer_text(answer->errors.size ? &answer->errors : &answer->out);
    words += strspn(words, "\n");
    return FAIL(err,
                "%s failed: %.*s; check that SGE_ROOT and SGE_CELL are Grid Engine's, and that its "
                "qmaster runs",
                command, (int)strcspn(words, "\n"), words);
}

int import_ask(const struct import *import, const char *option, const char *name,
               struct document *document, struct drover_error *err)
{
    document->path =
        xformat("%s %s%s%s", import->qconf, option, name ? " " : "", text_or(name, ""));
    if (name && *name == '-')
        return INVALID(err, "%s: qconf would take that name for an option; rename the object",
                       document->path);
    struct captured answer;
    int status =
        capture_run((const char *const[]){ import->qconf, option, name, NULL }, &answer, err);
    bool is_empty = !name && says_none(&answer);
    if (status == 0 && !answer.succeeded && !is_empty)
        status = refuse_answer(document->path, &answer, err);
    if (status == 0 && !is_empty) {
        char *text = escape_hashes(buffer_text(&answer.out));
        document_add_text(document, text);
        free(text);
    }
    captured_clear(&answer);
    return status;
}

/* Appends the lines that a command beside qconf prints. False if it cannot be asked. */
static bool ask_sibling(const struct import *import, const char *command, const char *option,
                        const char *value, struct texts *lines)
{
    const char *slash = strrchr(import->qconf, '/');
    char *path =
        xformat("%.*s%s", slash ? (int)(slash + 1 - import->qconf) : 0, import->qconf, command);
    struct captured answer;
    struct drover_error ignored;
    /* qselect fails, in silence, if no queue matches. */
    bool has_answered =
        capture_run((const char *const[]){ path, option, value, NULL }, &answer, &ignored) == 0 &&
        (answer.succeeded || answer.errors.size + answer.out.size == 0);
    if (has_answered && answer.succeeded)
        texts_split(lines, buffer_text(&answer.out), "\n");
    captured_clear(&answer);
    free(path);
    return has_answered;
}

/* The lines of one job or reservation have its id as their first word. */
static size_t count_ids(const struct texts *lines)
{
    struct integers ids = { 0 };
    for (size_t i = TABLE_HEADING_LINES; i < lines->count; i++)
        *ARRAY_PUSH(&ids) = strtoll(lines->items[i], NULL, 10);
    integers_sort_unique(&ids);
    size_t count = ids.count - integers_contain(&ids, 0);
    ARRAY_CLEAR(&ids);
    return count;
}

static void survey_work(struct import *import, const char *command, const char *noun,
                        const char *remedy)
{
    struct texts lines = { 0 };
    if (!ask_sibling(import, command, "-u", "*", &lines))
        texts_adopt(&import->chores,
                    xformat("%s, if any, since %s could not be asked: %s", noun, command, remedy));
    else if (count_ids(&lines))
        texts_adopt(&import->chores, xformat("%s (%zu): %s", noun, count_ids(&lines), remedy));
    texts_clear(&lines);
}

static void survey_queue_state(struct import *import, const char *letter, const char *state,
                               const char *remedy)
{
    struct texts names = { 0 };
    if (!ask_sibling(import, "qselect", "-qs", letter, &names))
        texts_adopt(&import->chores,
                    xformat("%s queues, if any, since qselect could not be asked: %s QUEUE", state,
                            remedy));
    for (size_t first = 0; first < names.count; first += MAX_NAMED) {
        size_t left = names.count - first;
        char *some = texts_join(
            &(struct texts){ names.items + first, left < MAX_NAMED ? left : MAX_NAMED }, ",");
        texts_adopt(&import->chores, xformat("%s queues: %s %s", state, remedy, some));
        free(some);
    }
    texts_clear(&names);
}

static bool says_anything(const char *path)
{
    struct document document = { 0 };
    struct drover_error ignored;
    bool has_lines = document_read(&document, path, &ignored) == 0 && document.count > 0;
    document_clear(&document);
    return has_lines;
}

static void survey_files(struct import *import)
{
    static const char *const files[][2] = {
        { "sge_request", "copy it to $DROVER_ROOT/" PATH_SITE_REQUEST },
        { "sge_qstat", "copy it to $DROVER_ROOT/" PATH_SITE_QSTAT },
        { "sge_aliases", "Drover has no path aliases; give each directory one path on all hosts" },
        { "host_aliases", "Drover has no host aliases; a host has the name that it joins under" },
        { "qtask", "for DRMAA's job categories, copy it to $DROVER_ROOT/" PATH_COMMON "/qtask" },
    };
    const char *root = getenv("SGE_ROOT");
    if (!root)
        texts_add(&import->chores,
                  "sge_request and sge_qstat, if any, since SGE_ROOT is not set: copy them");
    for (size_t i = 0; root && i < LENGTH_OF(files); i++) {
        char *path =
            xformat("%s/%s/common/%s", root, text_or(getenv("SGE_CELL"), CELL_NAME), files[i][0]);
        if (says_anything(path))
            texts_adopt(&import->chores, xformat("%s: %s", path, files[i][1]));
        free(path);
    }
}

void import_survey(struct import *import)
{
    survey_work(import, "qstat", "unfinished jobs", "let them end there, or submit them again");
    survey_work(import, "qrstat", "advance reservations", "make them again with qrsub");
    survey_queue_state(import, "d", "disabled", "qmod -d");
    survey_queue_state(import, "s", "suspended", "qmod -sq");
    survey_files(import);
}
