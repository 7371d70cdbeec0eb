/* drover join: makes this machine a host of another's cluster. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "cli/drover/cluster_directory.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "wire/address.h"
#include "wire/token.h"

#define MAX_TOKEN (16 * KIB)

enum {
    FLAG_SLOTS,
    FLAG_MASTER,
    FLAG_LISTEN
};

struct options {
    struct buffer token;
    int64_t slots;
    const char *master;
    const char *listen;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct options *options = context;
    if (which == FLAG_SLOTS)
        return parse_integer(argument, 0, SLOTS_MAX, &options->slots, err);
    if (which == FLAG_MASTER || which == FLAG_LISTEN) {
        *(which == FLAG_MASTER ? &options->master : &options->listen) = argument;
        return address_parse(argument, &(struct address){ 0 }, err);
    }
    buffer_add_text(&options->token, argument); /* a line break may have split it */
    return 0;
}

static int read_invitation(struct options *options, struct invitation *invitation,
                           struct drover_error *err)
{
    if (!options->token.size && isatty(STDIN_FILENO))
        return INVALID(err,
                       "give the token that \"drover host add NAME\" prints on the first host");
    if (!options->token.size && read_all(STDIN_FILENO, MAX_TOKEN, &options->token) < 0)
        return FAIL(err, "cannot read the token from standard input: %m");
    if (token_parse(buffer_text(&options->token), invitation, err) < 0)
        return -1;
    if (options->listen && !invitation->is_master)
        return INVALID(err, "--listen is for a token from \"drover host add --master\"");
    if (options->master) {
        texts_clear(&invitation->addresses);
        texts_add(&invitation->addresses, options->master);
    }
    return 0;
}

static int get_key(const char *root, const struct invitation *invitation,
                   const struct options *options, struct drover_error *err)
{
    char *token = token_format(invitation);
    setenv(TOKEN_VARIABLE, token, 1);
    free(token);
    struct label count = label_format("%" PRId64, options->slots);
    char *words[] = { "--join", count.text, options->listen ? "--listen" : NULL,
                      (char *)options->listen, NULL };
    return daemon_launch(root, DAEMON_EXECD, words, err);
}

/* A host that has lost its key, or had it revoked, gets a new one and keeps the rest. */
static int join_again(const char *root, const struct invitation *invitation,
                      const struct options *options, struct drover_error *err)
{
    char *name = cluster_host_name(root, err);
    bool is_same = cluster_is_joined(root) && text_equal(name, invitation->host);
    free(name);
    if (!is_same)
        return FAIL(err, "%s is a cluster already; set DROVER_ROOT to another directory", root);
    if (daemon_is_running(root, DAEMON_EXECD, NULL) || daemon_is_running(root, DAEMON_MASTER, NULL))
        return FAIL(err, "this host has joined already; to change its key, \"drover stop\" first");
    return get_key(root, invitation, options, err);
}

static int join(const char *root, const struct invitation *invitation,
                const struct options *options, struct drover_error *err)
{
    if (cluster_exists(root))
        return join_again(root, invitation, options, err);
    if (cluster_directory_make(root, err) < 0)
        return -1;
    char *line = xformat("%s\n", invitation->host);
    int status = cluster_directory_write(root, PATH_HOST_NAME, line, err);
    free(line);
    if (status == 0 && get_key(root, invitation, options, err) == 0)
        return cluster_directory_sync(root, err);
    cluster_directory_undo(root);
    return -1;
}

int drover_join_main(struct drover_client *client, char **words)
{
    (void)client;
    static const struct flag flags[] = {
        [FLAG_SLOTS] = { "--slots", "N", "its slots in all.q (default: one for each processor)" },
        [FLAG_MASTER] = { "--master", "ADDRESS:PORT", "where the master is, if not where it says" },
        [FLAG_LISTEN] = { "--listen", "ADDRESS:PORT", "where this host's stand-by master listens" },
    };
    static const struct syntax syntax = {
        "drover join [OPTION...] [TOKEN]",
        "Makes $DROVER_ROOT a host of the cluster in which \"drover host add\" printed TOKEN.\n"
        "Without TOKEN, reads that from standard input, where other users cannot see it.\n",
        FLAGS(flags), .take = take
    };
    struct options options = { .slots = MAX(sysconf(_SC_NPROCESSORS_ONLN), 1) };
    struct invitation invitation = { 0 };
    char *root = cluster_root_to_create();
    struct drover_error err;
    int status = flags_parse(&syntax, words, &options);
    if (status == FLAGS_PROCEED && (read_invitation(&options, &invitation, &err) < 0 ||
                                    join(root, &invitation, &options, &err) < 0))
        status = complain(&err, EXIT_FAILURE);
    if (status == FLAGS_PROCEED) {
        say("Joined as host %s, in %s. Start it with \"drover start\".", invitation.host, root);
        status = EXIT_SUCCESS;
    }
    free(root);
    record_clear(&invitation_schema, &invitation);
    buffer_clear(&options.token);
    return status;
}
