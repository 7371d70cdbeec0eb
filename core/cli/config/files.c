#include "cli/config/files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/config_text.h"
#include "base/files.h"
#include "base/saved_text.h"
#include "cli/config/reader.h"
#include "libdrover/words.h"

#define FILE_PATTERN "*.conf"

enum {
    MAX_FILES = 10000
};

/* Editors keep their locks and drafts under names that start with a dot. */
static int is_wanted(const struct dirent *entry)
{
    return fnmatch(FILE_PATTERN, entry->d_name, FNM_PERIOD | FNM_CASEFOLD) == 0;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int list_directory(const char *path, struct texts *files, struct drover_error *err)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_wanted, compare_names);
    if (count < 0)
        return FAIL(err, "cannot read %s: %m", path);
    bool has_slash = path[strlen(path) - 1] == '/';
    for (int i = 0; i < count; i++) {
        texts_adopt(files, xformat("%s%s%s", path, has_slash ? "" : "/", entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    if (count > MAX_FILES)
        return INVALID(err, "%s holds more than %d files", path, MAX_FILES);
    return count ? 0 : INVALID(err, "%s holds no file named " FILE_PATTERN, path);
}

static int is_skipped(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && !is_wanted(entry);
}

static void note_skipped(const char *path, struct texts *notes)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_skipped, compare_names);
    if (count < 0)
        return;
    for (int i = 0; i < count; i++) {
        texts_adopt(notes, xformat("%s: \"%s\" is not read, as it is no file named " FILE_PATTERN,
                                   path, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
}

static int list_files(const char *path, struct texts *files, struct drover_error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return list_directory(path, files, err);
    texts_add(files, path);
    return 0;
}

/* `total` counts the bytes of all files so far. */
static int read_text(const char *file, struct buffer *text, size_t *total, struct drover_error *err)
{
    if (read_file(file, CONFIG_FILES_MAX_SIZE, text, err) < 0 ||
        saved_text_normalise(text, file, err) < 0)
        return -1;
    *total += text->size;
    if (*total > CONFIG_FILES_MAX_SIZE)
        return INVALID(err, "with %s the files are larger than the limit of %s", file,
                       format_memory(CONFIG_FILES_MAX_SIZE, 0).text);
    if (strlen(text->data) != text->size)
        return INVALID(err, "%s is not a text file; save it as UTF-8", file);
    saved_text_make_plain(text);
    return 0;
}

static int parse(struct config_reader *reader, const char *file, const char *prepared)
{
    config_t tree;
    config_init(&tree);
    int status = config_read_string(&tree, prepared)
                     ? config_reader_add(reader, file, config_root_setting(&tree))
                     : INVALID(reader->err, "%s:%d: %s", file, config_error_line(&tree),
                               config_error_text(&tree));
    config_destroy(&tree);
    return status;
}

static int add_file(struct config_reader *reader, const char *file, size_t *total)
{
    struct buffer text = { 0 };
    struct buffer prepared = { 0 };
    int status = read_text(file, &text, total, reader->err);
    if (status == 0)
        status = config_text_prepare(text.data, file, &prepared, reader->err);
    if (status == 0)
        status = parse(reader, file, buffer_text(&prepared));
    buffer_clear(&prepared);
    buffer_clear(&text);
    return status;
}

static bool has_mistakes(const struct config_reader *reader)
{
    return reader->remarks && reader->remarks->mistakes.count;
}

static int add_files(struct config_reader *reader, const char *path, const struct texts *files)
{
    size_t total = 0;
    ARRAY_EACH(file, files) {
        int status = add_file(reader, *file, &total);
        reader->is_over_limit |= total > CONFIG_FILES_MAX_SIZE;
        if (config_reader_go_on(reader, status) < 0)
            return -1;
    }
    /* What could not be read would make all that refers to it look wrong too. */
    if (has_mistakes(reader))
        return 0;
    /* Most likely a redirection emptied it. */
    if (reader->section_count == 0)
        return INVALID(reader->err,
                       "%s has no settings, and would remove every queue; start from "
                       "\"drover config export\"",
                       path);
    return config_reader_check(reader, path);
}

int config_files_read(const char *path, const char *host, struct config *config,
                      struct config_remarks *remarks, struct drover_error *err)
{
    *config = (struct config){ 0 };
    config_complete(config);
    struct config_reader reader = {
        .config = config, .host = host, .remarks = remarks, .err = err
    };
    struct texts files = { 0 };
    int status = config_add(config, &host_kind, host, err) ? list_files(path, &files, err) : -1;
    if (remarks)
        note_skipped(path, &remarks->notes);
    if (status == 0)
        status = add_files(&reader, path, &files);
    bool has_failed = config_reader_go_on(&reader, status) < 0 || has_mistakes(&reader);
    config_reader_clear(&reader);
    texts_clear(&files);
    if (has_failed)
        record_clear(&config_schema, config);
    return has_failed ? -1 : 0;
}
