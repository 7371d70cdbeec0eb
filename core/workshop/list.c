/* drover plugins: those that the daemons have loaded, or those that are installed. */
#include <dirent.h>
#include <fnmatch.h>
#include <sys/param.h>

#include "base/paths.h"
#include "cli/flags.h"
#include "cli/json.h"
#include "workshop/probe.h"
#include "workshop/workshop.h"

enum {
    FLAG_INSTALLED,
    FLAG_JSON,
    FLAG_COUNT
};

enum {
    KIND_WIDTH = 9,
    LEAST_WIDTH = 8
};

static int add_loaded(struct plugin_rows *rows, const char *root, const char *socket_name,
                      struct drover_error *err)
{
    struct status status;
    int result = client_probe(root, socket_name, &status, err);
    ARRAY_EACH(row, &status.plugins)
        record_copy(&plugin_row_schema, ARRAY_PUSH(rows), row);
    record_clear(&status_schema, &status);
    return result;
}

/* Returns how many of the daemons answered. */
static int ask_daemons(struct plugin_rows *rows, const char *root)
{
    static const struct {
        const char *word;
        const char *socket;
    } daemons[] = { { "master", PATH_MASTER_SOCKET }, { "execd", PATH_EXECD_SOCKET } };
    int answers = 0;
    for (size_t i = 0; i < LENGTH_OF(daemons); i++) {
        struct drover_error err;
        if (add_loaded(rows, root, daemons[i].socket, &err) == 0)
            answers++;
        else
            say_on_stderr("drover: the %s's plugins are left out: %s", daemons[i].word,
                          err.message);
    }
    return answers;
}

static int is_plugin_file(const struct dirent *entry)
{
    return fnmatch("*.so", entry->d_name, FNM_PERIOD) == 0;
}

/* A file whose name has been `seen` is hidden by the earlier one. */
static void add_directory(struct plugin_rows *rows, const char *directory, struct texts *seen)
{
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_plugin_file, alphasort);
    for (int i = 0; i < count; i++) {
        if (!texts_contain(seen, entries[i]->d_name)) {
            texts_add(seen, entries[i]->d_name);
            char *path = path_join(directory, entries[i]->d_name);
            struct probe probe = probe_plugin(path);
            record_copy(&plugin_row_schema, ARRAY_PUSH(rows), &probe.plugin);
            probe_clear(&probe);
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
}

static void add_installed(struct plugin_rows *rows)
{
    struct texts directories = { 0 };
    plugin_directories(&directories);
    struct texts seen = { 0 };
    ARRAY_EACH(directory, &directories)
        if (**directory == '/')
            add_directory(rows, *directory, &seen);
    texts_clear(&seen);
    texts_clear(&directories);
}

static void print_table(const struct plugin_rows *rows)
{
    size_t name_width = LEAST_WIDTH;
    size_t version_width = LEAST_WIDTH;
    ARRAY_EACH(row, rows) {
        name_width = MAX(name_width, cell_width(row->name) + 1);
        version_width = MAX(version_width, cell_width(text_or(row->version, "")) + 1);
    }
    say("%-*s %-*s %-*s %s", KIND_WIDTH, "KIND", (int)name_width, "NAME", (int)version_width,
        "VERSION", "ORIGIN");
    struct buffer line = { 0 };
    ARRAY_EACH(row, rows) {
        add_cell(&line, text_or(row->kind, "-"), KIND_WIDTH, false);
        add_cell(&line, row->name, name_width, false);
        add_cell(&line, text_or(row->version, "-"), version_width, false);
        text_add_printable(&line, text_or(row->path, "-"));
        put_line(&line);
        if (row->fault)
            say("  fault: %s", row->fault);
    }
    buffer_clear(&line);
}

static void print_json(const struct plugin_rows *rows)
{
    struct json_list list = { 0 };
    ARRAY_EACH(row, rows)
        json_list_add(&list, json_from_record(&plugin_row_schema, row));
    json_list_end(&list);
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    bool *given = context;
    if (which == FLAG_OPERAND)
        return INVALID(err, "unknown command \"plugins %s\"; there are list, check and new",
                       argument);
    given[which] = true;
    return 0;
}

int plugins_list_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = {
        [FLAG_INSTALLED] = { "--installed", NULL,
                             "list the files that could be loaded instead; needs no cluster" },
        [FLAG_JSON] = { "--json", NULL, "print a JSON array" },
    };
    static const struct syntax syntax = {
        "drover plugins [list] [OPTION...]",
        "Lists the plugins that this host's daemons have loaded, with version and origin. See "
        "also:\n"
        "  drover plugins check FILE.so...   say what is wrong with a plugin\n"
        "  drover plugins new KIND NAME      write a project that builds and has a test\n",
        FLAGS(flags), .take = take
    };
    bool given[FLAG_COUNT] = { false };
    int status = flags_parse(&syntax, words, given);
    if (status != FLAGS_PROCEED)
        return status;
    struct plugin_rows rows = { 0 };
    if (given[FLAG_INSTALLED]) {
        add_installed(&rows);
    } else if (ask_daemons(&rows, client->root) == 0) {
        say_on_stderr("drover: \"drover plugins --installed\" needs no cluster");
        return EXIT_FAILURE;
    }
    (given[FLAG_JSON] ? print_json : print_table)(&rows);
    records_clear(&plugin_row_schema, &rows);
    return EXIT_SUCCESS;
}
