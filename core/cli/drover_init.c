/* drover init: makes a cluster on its first host. */
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "base/paths.h"
#include "cli/cluster_directory.h"
#include "cli/drover.h"
#include "cli/flags.h"
#include "wire/address.h"

enum {
    FLAG_SLOTS,
    FLAG_LISTEN
};

struct options {
    int64_t slots;
    const char *listen;
};

static int write_names(const char *root, const char *listen, struct drover_error *err)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    struct label name = label_format("%s\n", *host ? host : "localhost");
    int status = cluster_directory_write(root, PATH_MASTER_NAME, name.text, err);
    if (status < 0 || !listen)
        return status;
    char *setting = xformat("listen = \"%s\";\n", listen);
    status = cluster_directory_write(root, PATH_SITE_FILE, setting, err);
    free(setting);
    return status;
}

int cluster_make(const char *root, int64_t slots, const char *listen, struct drover_error *err)
{
    if (cluster_exists(root))
        return FAIL(err, "%s is a cluster already; start it with \"drover start\"", root);
    if (cluster_directory_make(root, err) < 0)
        return -1;
    struct label count = label_format("%" PRId64, slots);
    char *words[] = { "--init", slots == SLOTS_DEFAULT ? NULL : "--slots", count.text, NULL };
    if (write_names(root, listen, err) == 0 &&
        daemon_launch(root, DAEMON_MASTER, words, err) == 0 &&
        cluster_directory_sync(root, err) == 0)
        return 0;
    cluster_directory_undo(root);
    return -1;
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct options *options = context;
    if (which == FLAG_OPERAND)
        return INVALID(err, "\"%s\" is not an option; name the directory in DROVER_ROOT", argument);
    if (which == FLAG_SLOTS)
        return parse_integer(argument, 0, SLOTS_MAX, &options->slots, err);
    options->listen = argument;
    return address_parse(argument, &(struct address){ 0 }, err);
}

int drover_init_main(struct drover_client *client, char **words)
{
    (void)client;
    static const struct flag flags[] = {
        [FLAG_SLOTS] = { "--slots", "N",
                         "how many jobs run at once (default: one for each processor)" },
        [FLAG_LISTEN] = { "--listen", "ADDRESS:PORT",
                          "let other hosts join there; see \"drover host\"" },
    };
    static const struct syntax syntax = {
        "drover init [OPTION...]",
        "Makes a cluster in $DROVER_ROOT; by default /var/lib/drover for root, whose cluster\n"
        "runs every user's jobs, and ~/.drover for anyone else, whose cluster is personal.\n",
        FLAGS(flags), .take = take
    };
    struct options options = { .slots = SLOTS_DEFAULT };
    int status = flags_parse(&syntax, words, &options);
    if (status != FLAGS_PROCEED)
        return status;
    char *root = cluster_root_to_create();
    struct drover_error err;
    status = cluster_make(root, options.slots, options.listen, &err) < 0
                 ? complain(&err, EXIT_FAILURE)
                 : EXIT_SUCCESS;
    if (status == EXIT_SUCCESS)
        say("Made a cluster in %s. Start it with \"drover start\".", root);
    free(root);
    return status;
}
