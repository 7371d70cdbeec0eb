/* drover config check, diff, apply and export. */
#include <inttypes.h>
#include <stdio.h>

#include "base/paths.h"
#include "cli/config/diff.h"
#include "cli/config/files.h"
#include "cli/config/writer.h"
#include "cli/drover/config.h"
#include "cli/json.h"
#include "libdrover/revisions.h"

enum {
    EXIT_DIFFERENT = 1
};

int config_read_for_cluster(const char *root, const char *path, struct config *config,
                            struct drover_error *err)
{
    *config = (struct config){ 0 };
    char *host = cluster_master_name(root, err);
    int status = host ? config_files_read(path, host, config, NULL, err) : -1;
    free(host);
    return status;
}

static bool master_answers(const char *root)
{
    struct status status;
    struct drover_error ignored;
    bool answers = client_probe(root, PATH_MASTER_SOCKET, &status, &ignored) == 0;
    record_clear(&status_schema, &status);
    return answers;
}

/* Only the master knows which plugins load, and what running jobs need. */
static int ask_master(struct drover_client *client, const char *path, const struct config *config,
                      struct drover_error *err)
{
    struct replacement trial = {
        .wanted = config, .source = SOURCE_APPLY, .title = path, .force = true, .only_checks = true
    };
    int status = replacement_make(client, &trial, err);
    if (status < 0 && err->code == DROVER_ERROR_DENIED) {
        say("%s is valid. Only a manager can ask whether the master would take it.", path);
        status = 0;
    } else if (status < 0) {
        error_add_context(err, "%s: the master would refuse it", path);
    } else if (trial.before.edited && !config_same(&trial.before, config)) {
        say("%s is valid, but needs --force, because qconf, a join or a rollback made revision "
            "%" PRId64 ".",
            path, trial.before.edited);
    } else {
        say("%s is valid, and the master would take it.", path);
    }
    record_clear(&config_schema, &trial.before);
    return status;
}

/* The caller of the action prints the last line, as it does any error. */
static int report_mistakes(const struct texts *mistakes, struct drover_error *err)
{
    if (mistakes->count == 1)
        return INVALID(err, "%s", mistakes->items[0]);
    ARRAY_EACH(mistake, mistakes)
        say_on_stderr("drover: %s", *mistake);
    return INVALID(err, "%zu mistakes%s", mistakes->count,
                   mistakes->count < CONFIG_FILES_MAX_MISTAKES ? "" : ", and it looked no further");
}

int config_check_action(struct drover_client *client, const struct config_options *options,
                        struct drover_error *err)
{
    char *host = options->offline ? NULL : cluster_master_name(client->root, err);
    struct config config;
    struct config_remarks remarks = { 0 };
    int status =
        config_files_read(options->path, text_or(host, LOCAL_HOST), &config, &remarks, err);
    if (status < 0)
        status = report_mistakes(&remarks.mistakes, err);
    for (size_t i = 0; status == 0 && i < remarks.notes.count; i++)
        say("%s", remarks.notes.items[i]);
    if (status == 0 && host && master_answers(client->root))
        status = ask_master(client, options->path, &config, err);
    else if (status == 0)
        say("%s is valid. No master was asked.", options->path);
    texts_clear(&remarks.notes);
    texts_clear(&remarks.mistakes);
    record_clear(&config_schema, &config);
    free(host);
    return status;
}

int config_diff_action(struct drover_client *client, const struct config_options *options,
                       struct drover_error *err)
{
    struct config files;
    struct config stored = { 0 };
    int status = config_read_for_cluster(client->root, options->path, &files, err);
    if (status == 0)
        status = client_get_revision(client, options->revision, &stored, err);
    if (status == 0 && options->json)
        json_print_line(config_diff_json(&stored, &files));
    else if (status == 0)
        config_diff_print(&stored, &files);
    if (status == 0 && !config_same(&stored, &files))
        status = EXIT_DIFFERENT;
    record_clear(&config_schema, &stored);
    record_clear(&config_schema, &files);
    return status;
}

int config_apply_action(struct drover_client *client, const struct config_options *options,
                        struct drover_error *err)
{
    struct config files;
    if (config_read_for_cluster(client->root, options->path, &files, err) < 0)
        return -1;
    struct replacement replacement = { .wanted = &files,
                                       .source = SOURCE_APPLY,
                                       .title = options->path,
                                       .message = options->message,
                                       .force = options->force };
    int status = replacement_make(client, &replacement, err);
    if (status == 0)
        replacement_print(&replacement);
    record_clear(&config_schema, &replacement.before);
    record_clear(&config_schema, &files);
    return status;
}

int config_export_action(struct drover_client *client, const struct config_options *options,
                         struct drover_error *err)
{
    struct config config;
    if (client_get_revision(client, options->revision, &config, err) < 0)
        return -1;
    struct buffer text = { 0 };
    config_add_file_text(&text, &config);
    fputs(buffer_text(&text), stdout);
    buffer_clear(&text);
    record_clear(&config_schema, &config);
    return 0;
}
