/* drover plugins check: whether a daemon would load a file. */
#include "base/paths.h"
#include "cli/flags.h"
#include "workshop/probe.h"
#include "workshop/workshop.h"

static bool check_file(const char *file)
{
    char *path = path_absolute(file);
    struct probe probe = probe_plugin(path);
    const struct plugin_row *plugin = &probe.plugin;
    bool is_sound = !plugin->fault;
    if (is_sound)
        say("%s: %s %s, version %s, loads", file, plugin->kind, plugin->name,
            text_or(plugin->version, "unstated"));
    else
        say_on_stderr("drover: %s", plugin->fault);
    ARRAY_EACH(warning, &probe.warnings)
        say_on_stderr("drover: warning: %s: %s", file, *warning);
    probe_clear(&probe);
    free(path);
    return is_sound;
}

static int take(void *files, int which, const char *argument, struct drover_error *err)
{
    (void)which;
    (void)err;
    texts_add(files, argument);
    return 0;
}

int plugins_check_main(struct drover_client *client, char **words)
{
    (void)client;
    static const struct syntax syntax = {
        "drover plugins check FILE.so...",
        "Loads each plugin as a daemon would, and says what is wrong with it. This runs the\n"
        "plugin's constructors with your rights, but none of its operations.\n",
        .take = take
    };
    struct texts files = { 0 };
    int status = flags_parse(&syntax, words, &files);
    if (status == FLAGS_PROCEED && files.count == 0) {
        say_on_stderr("drover: name a file: %s", syntax.usage);
        status = EXIT_USAGE;
    } else if (status == FLAGS_PROCEED) {
        status = EXIT_SUCCESS;
        ARRAY_EACH(file, &files)
            if (!check_file(*file))
                status = EXIT_FAILURE;
    }
    texts_clear(&files);
    return status;
}
