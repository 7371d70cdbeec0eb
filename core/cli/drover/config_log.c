/* drover config log and rollback. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/config/diff.h"
#include "cli/drover/config.h"
#include "cli/json.h"
#include "libdrover/revisions.h"

enum {
    REVISION_WIDTH = 8,
    TIME_WIDTH = 19,
    AUTHOR_WIDTH = 12,
    SOURCE_WIDTH = 8
};

static const char *source_name(const struct config *config)
{
    return text_or(record_get_text(&(struct drover_record){ &config_schema, config }, "source"),
                   "unknown");
}

static void print_row(const char *revision, const char *time, const char *author,
                      const char *source, const char *summary)
{
    struct buffer line = { 0 };
    add_cell(&line, revision, REVISION_WIDTH, false);
    add_cell(&line, time, TIME_WIDTH, false);
    add_cell(&line, author, AUTHOR_WIDTH, false);
    add_cell(&line, source, SOURCE_WIDTH, false);
    text_add_printable(&line, summary);
    put_line(&line);
}

static void print_heading(void)
{
    print_row("revision", "time", "author", "how", "summary");
}

static void print_revision(const struct config *config)
{
    print_row(label_format("%" PRId64, config->revision).text,
              clock_format(config->time, TIME_ISO).text, text_or(config->author, "-"),
              source_name(config), text_or(config->summary, "-"));
}

static json_t *json_from_revision(const struct config *config)
{
    json_t *object = json_object();
    json_set(object, "revision", json_integer(config->revision));
    json_set(object, "time", json_from_moment(config->time));
    json_set(object, "author", json_from_text(config->author));
    json_set(object, "source", json_from_text(source_name(config)));
    json_set(object, "summary", json_from_text(config->summary));
    return object;
}

static void print_newest_first(const struct configs *revisions, bool json)
{
    struct json_list list = { 0 };
    if (!json)
        print_heading();
    for (size_t i = revisions->count; i-- > 0;) {
        if (json)
            json_list_add(&list, json_from_revision(&revisions->items[i]));
        else
            print_revision(&revisions->items[i]);
    }
    if (json)
        json_list_end(&list);
}

static void print_changes(const struct config *before, const struct config *after, bool json)
{
    if (json) {
        json_t *object = json_from_revision(after);
        json_set(object, "changes", config_diff_json(before, after));
        json_print_line(object);
        return;
    }
    print_heading();
    print_revision(after);
    config_diff_print(before, after);
}

static int show_revision(struct drover_client *client, const struct config_options *options,
                         struct drover_error *err)
{
    struct config after;
    struct config before = { 0 };
    int status = client_get_revision(client, options->revision, &after, err);
    if (status == 0 && options->revision > 1)
        status = client_get_revision(client, options->revision - 1, &before, err);
    else
        config_complete(&before);
    if (status == 0)
        print_changes(&before, &after, options->json);
    record_clear(&config_schema, &before);
    record_clear(&config_schema, &after);
    return status;
}

int config_log_action(struct drover_client *client, const struct config_options *options,
                      struct drover_error *err)
{
    if (options->revision && options->last)
        return INVALID(err, "give either a revision or --last");
    if (options->revision)
        return show_revision(client, options, err);
    struct configs revisions = { 0 };
    int status = client_list_revisions(client, options->last, &revisions, err);
    if (status == 0)
        print_newest_first(&revisions, options->json);
    records_clear(&config_schema, &revisions);
    return status;
}

static int find_previous(struct drover_client *client, int64_t *revision, struct drover_error *err)
{
    struct config current;
    if (client_get_revision(client, REVISION_IN_FORCE, &current, err) < 0)
        return -1;
    *revision = current.revision - 1;
    record_clear(&config_schema, &current);
    return *revision ? 0 : FAIL(err, "there is no revision before the first to go back to");
}

int config_rollback_action(struct drover_client *client, const struct config_options *options,
                           struct drover_error *err)
{
    int64_t revision = options->revision;
    struct config old;
    if ((!revision && find_previous(client, &revision, err) < 0) ||
        client_get_revision(client, revision, &old, err) < 0)
        return -1;
    struct label title = label_format("back to revision %" PRId64, revision);
    struct replacement replacement = {
        .wanted = &old, .source = SOURCE_ROLLBACK, .title = title.text, .message = options->message
    };
    int status = replacement_make(client, &replacement, err);
    if (status == 0)
        replacement_print(&replacement);
    record_clear(&config_schema, &replacement.before);
    record_clear(&config_schema, &old);
    return status;
}
