/* drover license add, set and remove: a licence is an object of the configuration. */
#include <string.h>

#include "cli/drover/license.h"
#include "libdrover/configure.h"

/* Each sets the attribute of its name. The first ones are the sources, of which a licence has one.
 */
static const struct flag flags[] = {
    { "--count", "N", "it has so many seats, and no server is asked" },
    { "--lmstat", "COMMAND", "or a command prints them, such as 'lmutil lmstat -a -c 27000@lic1'" },
    { "--remote", NULL, "or the authority that this cluster has joined grants them" },
    { "--feature", "NAME", "its name at the server, if that is another" },
    { "--interval", "TIME", "the pause between two readings (default: 30)" },
    { "--stale-after", "TIME",
      "grant nothing on an older reading (default: 3 intervals and 30 s)" },
    { "--sensor", "PLUGIN", "what reads the command's output" },
    { "--duration", "TIME", "how long a seat stays promised (default: until the job ends)" },
    { "--denied-status", "N,...", "requeue a job that exits so" },
    { "--shares", "CLUSTER=N,...", "shares of the seats; this cluster is \"local\"" },
    { "--project-shares", "PROJECT=N,...", "shares of each cluster's part" },
};

enum {
    SOURCE_COUNT = 3
};

struct edit {
    const char *verb;
    char *name;
    struct settings attributes; /* a NULL value is the default */
    bool has_source;
};

static void put_attribute(struct edit *edit, int which, const char *value)
{
    char *name = xstrdup(flags[which].name + strlen("--"));
    for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    settings_put(&edit->attributes, name, value);
    free(name);
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct edit *edit = context;
    if (which == FLAG_OPERAND && edit->name)
        return INVALID(err, "name one licence at a time, and not \"%s\" as well", argument);
    if (which == FLAG_OPERAND) {
        edit->name = xstrdup(argument);
        return 0;
    }
    if (which < SOURCE_COUNT && edit->has_source)
        return INVALID(err, "give only one of --count, --lmstat and --remote");
    for (int source = 0; which < SOURCE_COUNT && source < SOURCE_COUNT; source++)
        put_attribute(edit, source, NULL);
    edit->has_source = edit->has_source || which < SOURCE_COUNT;
    put_attribute(edit, which, text_or(argument, "TRUE"));
    return 0;
}

/* They would have no effect. */
static int check_server_flags(const struct edit *edit, const struct config_object *license,
                              struct drover_error *err)
{
    static const char *const names[] = { "feature", "interval", "stale_after", "sensor" };
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        if (settings_find(&edit->attributes, names[i]) &&
            value_is_none(config_get(license, "lmstat")))
            return INVALID(err, "%s is only for a licence with --lmstat", names[i]);
    return 0;
}

static int apply(struct config_change *change, void *context, struct drover_error *err)
{
    const struct edit *edit = context;
    struct config *config = &change->config;
    struct config_object *license = text_equal(edit->verb, "add")
                                        ? config_add(config, &license_kind, edit->name, err)
                                        : config_require(config, &license_kind, edit->name, err);
    if (!license)
        return -1;
    config->summary = xformat("drover license %s %s", edit->verb, edit->name);
    ARRAY_EACH(attribute, &edit->attributes)
        if (config_set(license, attribute->name, NULL, attribute->value, err) < 0)
            return -1;
    if (!text_equal(edit->verb, "remove"))
        return check_server_flags(edit, license, err);
    config_remove(config, license);
    return 0;
}

static int run(struct drover_client *client, const struct syntax *syntax, char **words,
               const char *verb, const char *result)
{
    struct edit edit = { .verb = verb };
    struct drover_error err;
    int status = flags_parse(syntax, words, &edit);
    if (status == FLAGS_PROCEED && (!edit.name || (text_equal(verb, "add") && !edit.has_source))) {
        say_on_stderr("usage: %s", syntax->usage);
        status = EXIT_USAGE;
    }
    if (status == FLAGS_PROCEED && client_edit_config(client, SOURCE_QCONF, apply, &edit, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    if (status == FLAGS_PROCEED) {
        say("Licence %s is %s.", edit.name, result);
        status = EXIT_SUCCESS;
    }
    free(edit.name);
    settings_clear(&edit.attributes);
    return status;
}

int license_add_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover license add NAME (--count N | --lmstat COMMAND | --remote) [OPTION...]",
        "Makes a licence, for which jobs then ask with -l NAME=SEATS.\n", FLAGS(flags), .take = take
    };
    return run(client, &syntax, words, "add", "added");
}

int license_set_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover license set NAME OPTION...",
        "Changes a licence. Jobs keep the seats that they have.\n", FLAGS(flags), .take = take
    };
    return run(client, &syntax, words, "set", "changed");
}

int license_remove_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover license remove NAME",
        "Removes a licence. Running jobs go on, and those that wait for it stay waiting.\n",
        .take = take
    };
    return run(client, &syntax, words, "remove", "removed");
}
