/* drover import config: the files that it writes, and its report. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/paths.h"
#include "cli/config/doubts.h"
#include "cli/config/files.h"
#include "cli/config/writer.h"
#include "cli/import/import.h"

#define HEADING \
    "# From Grid Engine. What is not named has its default: see \"drover config reference\".\n"
#define REPORT_NAME "import-report.txt"
#define FILE_MODE 0644
#define DIRECTORY_MODE 0755

/* Each file's path and text. The caller clears them. */
static struct settings compose_files(const struct config *config, const char *directory)
{
    struct settings files = { 0 };
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++) {
        struct buffer section = { 0 };
        config_add_section_text(&section, config, *kind);
        if (section.size)
            *ARRAY_PUSH(&files) =
                (struct setting){ xformat("%s/%s.conf", directory, (*kind)->section),
                                  xformat(HEADING "%s", section.data) };
        buffer_clear(&section);
    }
    return files;
}

static bool holds_text(const char *path, const char *text)
{
    struct buffer present = { 0 };
    struct drover_error ignored;
    bool is_same = text && read_file(path, CONFIG_FILES_MAX_SIZE, &present, &ignored) == 0 &&
                   text_equal(buffer_text(&present), text);
    buffer_clear(&present);
    return is_same;
}

static int is_configuration_file(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return *entry->d_name != '.' && text_equal(dot, ".conf");
}

/* Someone may have edited an earlier import, and that work must not be lost. */
static int check_nothing_lost(const char *directory, const struct settings *files,
                              struct drover_error *err)
{
    struct dirent **entries;
    int count = scandir(directory, &entries, is_configuration_file, alphasort);
    if (count < 0)
        return FAIL(err, "cannot read the directory %s: %m", directory);
    int status = 0;
    for (int i = 0; i < count; i++) {
        char *path = xformat("%s/%s", directory, entries[i]->d_name);
        if (status == 0 && !holds_text(path, settings_get(files, path)))
            status = FAIL(err,
                          "%s is not what this import would write; nothing is changed. Import into "
                          "a new directory, and compare the two",
                          path);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static int write_files(const struct config *config, const char *directory, struct drover_error *err)
{
    if (make_directory(directory, DIRECTORY_MODE, err) < 0)
        return -1;
    struct settings files = compose_files(config, directory);
    int status = check_nothing_lost(directory, &files, err);
    for (size_t i = 0; status == 0 && i < files.count; i++)
        status = replace_file(files.items[i].name, files.items[i].value, FILE_MODE, err);
    settings_clear(&files);
    return status;
}

/* Files have limits of their own, which a configuration in memory has not. */
static int check_files(const char *directory, struct drover_error *err)
{
    struct config read_back;
    int status = config_files_read(directory, LOCAL_HOST, &read_back, NULL, err);
    record_clear(&config_schema, &read_back);
    return status;
}

static void add_notes(struct buffer *report, const char *title, const struct texts *notes)
{
    if (notes->count)
        buffer_printf(report, "\n%s:\n", title);
    ARRAY_EACH(note, notes) {
        buffer_add_text(report, "  ");
        text_add_printable(report, *note);
        buffer_add_char(report, '\n');
    }
}

static void add_counts(struct buffer *report, const struct config *config)
{
    buffer_add_text(report, "Carried over:\n");
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++) {
        struct config_objects objects = config_all(config, *kind);
        size_t count = 0;
        ARRAY_EACH(object, &objects)
            count += !config_is_built_in(object);
        if (count)
            buffer_printf(report, "  %-28s %zu\n", (*kind)->section, count);
    }
}

static int write_report(const struct import *import, const char *directory,
                        struct drover_error *err)
{
    struct buffer report = { 0 };
    add_counts(&report, &import->config);
    add_notes(&report, "Not carried over", &import->losses);
    add_notes(&report, "To be moved by hand", &import->chores);
    add_notes(&report, "Kept, but without effect", &import->idle);
    add_notes(&report, "Worth a look", &import->remarks);
    char *path = path_join(directory, REPORT_NAME);
    int status = replace_file(path, buffer_text(&report), FILE_MODE, err);
    if (status == 0) {
        puts(buffer_text(&report));
        say("This report is in %s. Next: drover config apply %s", path, directory);
    }
    free(path);
    buffer_clear(&report);
    return status;
}

static int carry_out(struct import *import, const char *directory, struct drover_error *err)
{
    /* The words of qconf's messages are looked at, and a broken line can gain or lose a blank. */
    setenv("LC_ALL", "C", true);
    setenv("SGE_SINGLE_LINE", "1", true);
    if (import_read_cluster(import, err) < 0 || import_repair(import, err) < 0)
        return -1;
    import_find_idle(import);
    import_survey(import);
    config_doubt_changes(&import->edit.before, &import->config, &import->remarks);
    if (write_files(&import->config, directory, err) < 0 || check_files(directory, err) < 0)
        return -1;
    return write_report(import, directory, err);
}

int import_config(const char *qconf, const char *directory)
{
    struct drover_error err;
    char *program = qconf ? xstrdup(qconf) : import_find_qconf(&err);
    if (!program)
        return complain(&err, EXIT_FAILURE);
    struct import import = { .qconf = program, .edit.config = &import.config };
    config_complete(&import.config);
    int status =
        carry_out(&import, directory, &err) < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
    edit_clear(&import.edit);
    record_clear(&config_schema, &import.config);
    texts_clear(&import.losses);
    texts_clear(&import.chores);
    texts_clear(&import.idle);
    texts_clear(&import.remarks);
    free(program);
    return status;
}
