/* drover host: adds, lists and revokes hosts, and gives dead ones up. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/drover/drover.h"
#include "cli/drover/host.h"
#include "cli/flags.h"
#include "cli/json.h"
#include "wire/token.h"

enum {
    DEFAULT_TOKEN_SECONDS = 3600,
    NAME_WIDTH = 23,
    ROLES_WIDTH = 26,
    STATE_WIDTH = 8,
};

enum {
    FLAG_ROLES,
    FLAG_EXPIRES,
    FLAG_MASTER
};

static int add_role(int64_t *roles, const char *name, struct drover_error *err)
{
    for (size_t i = 0; host_role_names[i]; i++) {
        if (strcasecmp(name, host_role_names[i]) == 0) {
            *roles |= 1 << i;
            return 0;
        }
    }
    return INVALID(err, "\"%s\" is none of the roles exec, submit and admin", name);
}

static int parse_roles(const char *list, int64_t *roles, struct drover_error *err)
{
    struct texts names = { 0 };
    texts_split(&names, list, ", ");
    *roles = 0;
    int status = names.count ? 0 : add_role(roles, list, err);
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = add_role(roles, names.items[i], err);
    texts_clear(&names);
    return status;
}

static int take_order(void *context, int which, const char *argument, struct drover_error *err)
{
    struct host_order *order = context;
    if (which == FLAG_ROLES)
        return parse_roles(argument, &order->roles, err);
    if (which == FLAG_EXPIRES)
        return parse_duration(argument, &order->seconds, err);
    if (which == FLAG_MASTER) {
        order->is_master = true;
        return 0;
    }
    if (order->host)
        return INVALID(err, "name one host at a time, and not \"%s\" as well", argument);
    order->host = xstrdup(argument);
    return 0;
}

static int read_order(const struct syntax *syntax, char **words, struct host_order *order)
{
    int status = flags_parse(syntax, words, order);
    if (status != FLAGS_PROCEED || order->host)
        return status;
    say_on_stderr("no host was named; usage: %s", syntax->usage);
    return EXIT_USAGE;
}

int print_invitation(struct drover_client *client, enum message_type type,
                     const struct host_order *order)
{
    struct invitation invitation;
    struct drover_error err;
    if (client_ask(client, type, order, MESSAGE_INVITATION, &invitation, &err) < 0)
        return complain(&err, EXIT_FAILURE);
    char *token = token_format(&invitation);
    puts(token);
    free(token);
    record_clear(&invitation_schema, &invitation);
    return EXIT_SUCCESS;
}

static int add(struct drover_client *client, char **words)
{
    static const struct flag flags[] = {
        [FLAG_ROLES] = { "--roles", "LIST", "of exec, submit and admin (default: exec,submit)" },
        [FLAG_EXPIRES] = { "--expires", "TIME", "how long the token holds (default: 1:00:00)" },
        [FLAG_MASTER] = { "--master", NULL, "it also runs a master, which stands by" },
    };
    static const struct syntax syntax = {
        "drover host add NAME [OPTION...]",
        "Prints a token with which \"drover join\", on the new host, works once.\n", FLAGS(flags),
        .take = take_order
    };
    struct host_order order = { .roles = ROLE_EXEC | ROLE_SUBMIT,
                                .seconds = DEFAULT_TOKEN_SECONDS };
    int status = read_order(&syntax, words, &order);
    if (status == FLAGS_PROCEED)
        status = print_invitation(client, MESSAGE_INVITE_HOST, &order);
    record_clear(&host_order_schema, &order);
    return status;
}

static int send_order(struct drover_client *client, const struct syntax *syntax, char **words,
                      enum message_type type, const char *result)
{
    struct host_order order = { 0 };
    struct drover_error err;
    int status = read_order(syntax, words, &order);
    if (status == FLAGS_PROCEED && client_tell(client, type, &order, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    if (status == FLAGS_PROCEED) {
        say("Host %s %s.", order.host, result);
        status = EXIT_SUCCESS;
    }
    record_clear(&host_order_schema, &order);
    return status;
}

static int revoke_key(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover host revoke NAME",
        "Takes away the host's key and any token, and ends its connections. Its jobs become "
        "unknown.\n",
        .take = take_order
    };
    return send_order(client, &syntax, words, MESSAGE_REVOKE_HOST, "is revoked");
}

static int declare_dead(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover host dead NAME",
        "Says that nothing runs on a silent host any more. Its rerunnable jobs go elsewhere at "
        "once,\nand the others fail. If the host is only cut off, jobs may then run twice at "
        "once.\n",
        .take = take_order
    };
    return send_order(client, &syntax, words, MESSAGE_DECLARE_DEAD, "is taken for dead");
}

static int compare_members(const void *a, const void *b)
{
    return strverscmp(((const struct member_row *)a)->name, ((const struct member_row *)b)->name);
}

static void print_table(const struct member_rows *members)
{
    say("%-*s %-*s %-*s  runs address", NAME_WIDTH, "host", ROLES_WIDTH, "roles", STATE_WIDTH,
        "state");
    ARRAY_EACH(member, members) {
        struct buffer line = { 0 };
        char *roles = texts_join(&member->roles, ",");
        add_cell(&line, member->name, NAME_WIDTH, false);
        add_cell(&line, *roles ? roles : "-", ROLES_WIDTH, false);
        add_cell(&line, member->state, STATE_WIDTH, false);
        buffer_printf(&line, "%5" PRId64 " ", member->runs);
        if (member->front)
            buffer_add_text(&line, "through ");
        text_add_printable(&line, text_or(member->front, text_or(member->address, "-")));
        if (member->fault) {
            buffer_add_text(&line, ": ");
            text_add_printable(&line, member->fault);
        }
        if (member->drained) {
            buffer_add_text(&line, "; drained: ");
            text_add_printable(&line, member->drained);
        }
        put_line(&line);
        free(roles);
    }
}

static void print_json(const struct member_rows *members)
{
    struct json_list list = { 0 };
    ARRAY_EACH(member, members)
        json_list_add(&list, json_from_record(&member_row_schema, member));
    json_list_end(&list);
}

static int list(struct drover_client *client, char **words)
{
    static const struct flag flags[] = { { "--json", NULL, "print JSON" } };
    static const struct syntax syntax = { "drover host list [--json]",
                                          "Lists the hosts, with their roles and links.\n",
                                          FLAGS(flags), .take = flags_take_only_flag };
    bool json = false;
    int status = flags_parse(&syntax, words, &json);
    if (status != FLAGS_PROCEED)
        return status;
    struct member_rows members = { 0 };
    struct drover_error err;
    status = client_call(client, MESSAGE_LIST_MEMBERS, NULL, MESSAGE_MEMBER_ROW, &members, &err);
    ARRAY_SORT(&members, compare_members);
    if (status == 0)
        (json ? print_json : print_table)(&members);
    records_clear(&member_row_schema, &members);
    return status < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}

int drover_host_main(struct drover_client *client, char **words)
{
    static const struct {
        const char *name;
        command_main *run;
    } actions[] = {
        { "add", add },
        { "list", list },
        { "revoke", revoke_key },
        { "dead", declare_dead },
        { "drain", drover_host_drain_main },
        { "resume", drover_host_resume_main },
        { "log", drover_host_log_main },
    };
    const char *word = text_or(words[0], "");
    for (size_t i = 0; i < LENGTH_OF(actions); i++)
        if (strcmp(word, actions[i].name) == 0)
            return actions[i].run(client, words + 1);
    bool wants_help = strcmp(word, "--help") == 0 || strcmp(word, "-help") == 0;
    if (*word && !wants_help)
        say_on_stderr("drover host: unknown command \"%s\"", word);
    fputs("usage: drover host add|list|revoke|dead|drain|resume|log [OPTION...]\n"
          "Manages the hosts of a cluster. Each command explains itself with --help.\n",
          wants_help ? stdout : stderr);
    return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
}
