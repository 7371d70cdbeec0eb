/* drover store migrate: moves a cluster to another store. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "cli/drover/cluster_directory.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"

#define PRIVATE_DIRECTORY 0700

/* After the swap, the old store is where the new one was. */
static int set_old_aside(const char *root, const char *next, struct drover_error *err)
{
    char *old = xformat("%s/" PATH_STORE ".old.%" PRId64, root, clock_now());
    int status =
        rename(next, old) < 0 ? FAIL(err, "cannot rename %s: %m", next) : sync_directory(root, err);
    if (status == 0)
        say("The cluster has moved; start it with \"drover start\". The old store is in %s.", old);
    free(old);
    return status;
}

static int migrate(const char *root, const char *store, struct drover_error *err)
{
    if (!cluster_exists(root))
        return NOT_FOUND(err, "there is no cluster in %s; set DROVER_ROOT", root);
    if (daemon_is_running(root, DAEMON_MASTER, NULL) || daemon_is_running(root, DAEMON_EXECD, NULL))
        return FAIL(err, "the daemons run; \"drover stop\" them first, which leaves jobs running");
    char *next = path_join(root, PATH_NEW_STORE);
    if (mkdir(next, PRIVATE_DIRECTORY) < 0) {
        error_set(err, DROVER_ERROR_FAILED,
                  "cannot make %s: %m; if a migration was cut short, move that away", next);
        free(next);
        return -1;
    }
    int status = cluster_directory_name_store(root, PATH_NEW_STORE, store, err);
    if (status == 0)
        status = daemon_launch(root, DAEMON_MASTER, (char *[]){ "--migrate", NULL }, err);
    if (status == 0)
        status = set_old_aside(root, next, err);
    else
        remove_tree(next);
    free(next);
    return status;
}

int drover_store_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover store migrate STORE",
        "Moves a stopped cluster, whose jobs may be running, to an empty database at a\n"
        "postgresql:// URL, or with the word sqlite back into its directory.\n",
        .take = flags_take_only_operand
    };
    bool migrates = text_equal(words[0], "migrate");
    const char *store = NULL;
    int status = flags_parse(&syntax, words + migrates, &store);
    if (status != FLAGS_PROCEED)
        return status;
    if (!migrates || !store)
        return flags_miss_operand(&syntax);
    struct drover_error err;
    return migrate(client->root, store, &err) < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}
