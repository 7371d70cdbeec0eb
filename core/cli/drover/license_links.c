/* drover license invite, join, leave, revoke and clusters: the links to and from an authority. */
#include <stdio.h>
#include <unistd.h>

#include <drover/broker.h>

#include "base/clock.h"
#include "base/files.h"
#include "cli/drover/host.h"
#include "cli/drover/license.h"
#include "wire/address.h"
#include "wire/token.h"

#define MAX_TOKEN (16 * KIB)

enum {
    DEFAULT_TOKEN_SECONDS = 3600,
    JOIN_PATIENCE_MS = 30000,
    JOIN_POLL_MS = 20,
    NAME_WIDTH = 23,
    WORD_WIDTH = 10
};

static int take_order(void *context, int which, const char *argument, struct drover_error *err)
{
    struct host_order *order = context;
    if (which != FLAG_OPERAND)
        return parse_duration(argument, &order->seconds, err);
    if (order->host || !*argument)
        return flags_refuse_operand(argument, err);
    order->host = (char *)argument;
    return 0;
}

static int read_order(const struct syntax *syntax, char **words, struct host_order *order)
{
    int status = flags_parse(syntax, words, order);
    if (status != FLAGS_PROCEED || order->host)
        return status;
    say_on_stderr("no cluster was named; usage: %s", syntax->usage);
    return EXIT_USAGE;
}

int license_invite_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = { { "--expires", "TIME",
                                           "how long the token holds (default: 1:00:00)" } };
    static const struct syntax syntax = {
        "drover license invite CLUSTER [--expires TIME]",
        "Prints a token with which \"drover license join\", in that cluster, works once.\n",
        FLAGS(flags), .take = take_order
    };
    struct host_order order = { .seconds = DEFAULT_TOKEN_SECONDS };
    int status = read_order(&syntax, words, &order);
    if (status != FLAGS_PROCEED)
        return status;
    return print_invitation(client, MESSAGE_INVITE_PEER, &order);
}

static int end_link(struct drover_client *client, const struct syntax *syntax, char **words,
                    struct host_order order)
{
    struct drover_error err;
    int status = read_order(syntax, words, &order);
    if (status != FLAGS_PROCEED)
        return status;
    if (client_tell(client, MESSAGE_REVOKE_PEER, &order, &err) < 0)
        return complain(&err, EXIT_FAILURE);
    say("The link to %s is ended.", *order.host ? order.host : "the authority");
    return EXIT_SUCCESS;
}

int license_revoke_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover license revoke CLUSTER",
        "Takes away the cluster's key and any token. Its grants stand until \"reclaim\".\n",
        .take = take_order
    };
    return end_link(client, &syntax, words, (struct host_order){ 0 });
}

int license_leave_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover license leave",
        "Forgets the authority. The grants of jobs that still run stand until it reclaims them.\n",
        .take = take_order
    };
    return end_link(client, &syntax, words, (struct host_order){ .host = DROVER_AUTHORITY });
}

struct joiner {
    struct buffer token;
    const char *address;
};

static int take_token(void *context, int which, const char *argument, struct drover_error *err)
{
    struct joiner *joiner = context;
    if (which != FLAG_OPERAND) {
        joiner->address = argument;
        return address_parse(argument, &(struct address){ 0 }, err);
    }
    buffer_add_text(&joiner->token, argument); /* a line break may have split it */
    return 0;
}

static int read_invitation(struct joiner *joiner, struct invitation *invitation,
                           struct drover_error *err)
{
    if (!joiner->token.size && !isatty(STDIN_FILENO) &&
        read_all(STDIN_FILENO, MAX_TOKEN, &joiner->token) < 0)
        return FAIL(err, "cannot read the token from standard input: %m");
    if (token_parse(buffer_text(&joiner->token), invitation, err) < 0)
        return INVALID(err, "give the whole token that \"drover license invite NAME\" prints");
    if (joiner->address) {
        texts_clear(&invitation->addresses);
        texts_add(&invitation->addresses, joiner->address);
    }
    return 0;
}

/* Returns 1 if it is linked, 0 if it may yet be, and otherwise -1. */
static int look_at_link(struct drover_client *client, struct drover_error *err)
{
    struct peer_rows rows = { 0 };
    int status = client_call(client, MESSAGE_LIST_PEERS, NULL, MESSAGE_PEER_ROW, &rows, err);
    ARRAY_EACH(row, &rows) {
        if (row->is_authority && text_equal(row->state, "linked"))
            status = 1;
        else if (row->is_authority && row->has_tried_all)
            status = FAIL(err, "%s; the master keeps trying until \"drover license leave\"",
                          text_or(row->fault, "no link"));
    }
    records_clear(&peer_row_schema, &rows);
    return status;
}

static int await_link(struct drover_client *client, struct drover_error *err)
{
    for (int waited = 0; waited < JOIN_PATIENCE_MS; waited += JOIN_POLL_MS) {
        int status = look_at_link(client, err);
        if (status != 0)
            return status;
        clock_sleep(JOIN_POLL_MS);
    }
    return FAIL(err, "the authority has not answered yet; see \"drover license clusters\"");
}

int license_join_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = { { "--authority", "ADDRESS:PORT",
                                           "where it listens, if not where the token says" } };
    static const struct syntax syntax = {
        "drover license join [OPTION...] [TOKEN]",
        "Links this cluster to the one in which \"drover license invite\" printed TOKEN.\n"
        "Without TOKEN, reads that from standard input, where other users cannot see it.\n",
        FLAGS(flags), .take = take_token
    };
    struct joiner joiner = { 0 };
    struct invitation invitation = { 0 };
    struct drover_error err;
    int status = flags_parse(&syntax, words, &joiner);
    if (status == FLAGS_PROCEED &&
        (read_invitation(&joiner, &invitation, &err) < 0 ||
         client_tell(client, MESSAGE_JOIN_AUTHORITY, &invitation, &err) < 0 ||
         await_link(client, &err) < 0))
        status = complain(&err, EXIT_FAILURE);
    if (status == FLAGS_PROCEED) {
        say("This cluster has joined as %s. Next: drover license add NAME --remote",
            invitation.host);
        status = EXIT_SUCCESS;
    }
    record_clear(&invitation_schema, &invitation);
    buffer_clear(&joiner.token);
    return status;
}

static void print_links(const struct peer_rows *rows)
{
    say("%-*s %-*s %s", NAME_WIDTH, "cluster", WORD_WIDTH, "state", "why");
    ARRAY_EACH(row, rows) {
        struct buffer line = { 0 };
        add_cell(&line, row->is_authority ? "(authority)" : row->name, NAME_WIDTH, false);
        add_cell(&line, row->state, WORD_WIDTH, false);
        text_add_printable(&line, text_or(row->fault, "-"));
        put_line(&line);
    }
}

static void print_links_as_json(const struct peer_rows *rows)
{
    struct json_list list = { 0 };
    ARRAY_EACH(row, rows)
        json_list_add(&list, json_from_record(&peer_row_schema, row));
    json_list_end(&list);
}

int license_clusters_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = { { "--json", NULL, "print JSON" } };
    static const struct syntax syntax = {
        "drover license clusters [--json]",
        "Lists the authority that this cluster has joined, and the clusters that have joined it.\n",
        FLAGS(flags), .take = flags_take_only_flag
    };
    bool json = false;
    int status = flags_parse(&syntax, words, &json);
    if (status != FLAGS_PROCEED)
        return status;
    struct peer_rows rows = { 0 };
    struct drover_error err;
    status = client_call(client, MESSAGE_LIST_PEERS, NULL, MESSAGE_PEER_ROW, &rows, &err);
    if (status == 0)
        (json ? print_links_as_json : print_links)(&rows);
    records_clear(&peer_row_schema, &rows);
    return status < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}
