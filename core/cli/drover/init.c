/* drover init and restore: make a cluster on its first host, a new one or from a backup. */
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "cli/drover/cluster_directory.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "wire/address.h"

enum {
    FLAG_LISTEN,
    FLAG_STORE,
    FLAG_OWN /* each command has one more */
};

#define SHARED_FLAGS                                                       \
    [FLAG_LISTEN] = { "--listen", "ADDRESS:PORT",                          \
                      "let other hosts join there; see \"drover host\"" }, \
    [FLAG_STORE] = { "--store", "URL", "keep its state in an empty postgresql:// database" }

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

static int fill_store(const char *root, const struct founding *founding, struct drover_error *err)
{
    struct label slots = label_format("%" PRId64, founding->slots);
    if (!founding->backup) {
        char *words[] = { "--init", founding->slots == SLOTS_DEFAULT ? NULL : "--slots", slots.text,
                          NULL };
        return daemon_launch(root, DAEMON_MASTER, words, err);
    }
    char *path = path_absolute(founding->backup);
    char *words[] = { "--restore", path, founding->first_job ? "--first-job" : NULL,
                      (char *)founding->first_job, NULL };
    int status = daemon_launch(root, DAEMON_MASTER, words, err);
    free(path);
    return status;
}

int cluster_make(const char *root, const struct founding *founding, struct drover_error *err)
{
    if (cluster_exists(root))
        return FAIL(err, "%s is a cluster already; %s", root,
                    founding->backup ? "set DROVER_ROOT to a new directory"
                                     : "start it with \"drover start\"");
    if (cluster_directory_make(root, err) < 0)
        return -1;
    if (write_names(root, founding->listen, err) == 0 &&
        cluster_directory_name_store(root, PATH_STORE, founding->store, err) == 0 &&
        fill_store(root, founding, err) == 0 && cluster_directory_sync(root, err) == 0)
        return 0;
    cluster_directory_undo(root);
    return -1;
}

static int take_shared(struct founding *founding, int which, const char *argument,
                       struct drover_error *err)
{
    if (which == FLAG_STORE) {
        founding->store = argument;
        return 0;
    }
    founding->listen = argument;
    return address_parse(argument, &(struct address){ 0 }, err);
}

static int take_for_init(void *context, int which, const char *argument, struct drover_error *err)
{
    struct founding *founding = context;
    if (which == FLAG_OPERAND && strstr(argument, "://"))
        return INVALID(err, "a store's URL follows --store");
    if (which == FLAG_OPERAND)
        return INVALID(err, "\"%s\" is not an option; name the directory in DROVER_ROOT", argument);
    if (which == FLAG_OWN)
        return parse_integer(argument, 0, SLOTS_MAX, &founding->slots, err);
    return take_shared(founding, which, argument, err);
}

static int take_for_restore(void *context, int which, const char *argument,
                            struct drover_error *err)
{
    struct founding *founding = context;
    if (which == FLAG_OPERAND)
        return flags_take_only_operand(&founding->backup, which, argument, err);
    if (which != FLAG_OWN)
        return take_shared(founding, which, argument, err);
    founding->first_job = argument;
    return parse_integer(argument, 1, INT64_MAX / 2, &(int64_t){ 0 }, err);
}

static int found(const struct founding *founding)
{
    char *root = cluster_root_to_create();
    struct drover_error err;
    int status =
        cluster_make(root, founding, &err) < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
    if (status == EXIT_SUCCESS)
        say("%s in %s. Start it with \"drover start\".",
            founding->backup ? "Restored the cluster" : "Made a cluster", root);
    free(root);
    return status;
}

int drover_init_main(struct drover_client *client, char **words)
{
    (void)client;
    static const struct flag flags[] = {
        SHARED_FLAGS,
        [FLAG_OWN] = { "--slots", "N",
                       "how many jobs run at once (default: one for each processor)" },
    };
    static const struct syntax syntax = {
        "drover init [OPTION...]",
        "Makes a cluster in $DROVER_ROOT; by default /var/lib/drover for root, whose cluster\n"
        "runs every user's jobs, and ~/.drover for anyone else, whose cluster is personal.\n",
        FLAGS(flags), .take = take_for_init
    };
    struct founding founding = { .slots = SLOTS_DEFAULT };
    int status = flags_parse(&syntax, words, &founding);
    return status == FLAGS_PROCEED ? found(&founding) : status;
}

int drover_restore_main(struct drover_client *client, char **words)
{
    (void)client;
    static const struct flag flags[] = {
        SHARED_FLAGS,
        [FLAG_OWN] = { "--first-job", "ID", "the next job's id (default: far above the backup's)" },
    };
    static const struct syntax syntax = {
        "drover restore [OPTION...] FILE",
        "Makes a cluster in $DROVER_ROOT, which is missing or empty, from a \"drover backup\".\n",
        FLAGS(flags), .take = take_for_restore
    };
    struct founding founding = { 0 };
    int status = flags_parse(&syntax, words, &founding);
    if (status != FLAGS_PROCEED)
        return status;
    return founding.backup ? found(&founding) : flags_miss_operand(&syntax);
}
