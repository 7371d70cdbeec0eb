/* drover license: software licences, in this cluster and between clusters. */
#include "cli/drover/license.h"

#include <stdio.h>
#include <string.h>

#include "cli/drover/drover.h"

json_t *license_request(const char *op)
{
    json_t *request = json_pack("{ss}", "op", op);
    if (!request)
        abort(); /* out of memory */
    return request;
}

json_t *license_ask(struct drover_client *client, const json_t *request, bool is_patient,
                    struct drover_error *err)
{
    struct broker_text question = { json_dumps(request, JSON_COMPACT) };
    struct broker_text reply;
    int status = (is_patient ? client_await : client_ask)(client, MESSAGE_BROKER_CALL, &question,
                                                          MESSAGE_BROKER_TEXT, &reply, err);
    json_t *answer = status == 0 ? json_loads(reply.text, 0, NULL) : NULL;
    if (status == 0 && !answer)
        error_set(err, DROVER_ERROR_FAILED, "the broker's answer is not JSON");
    free(reply.text);
    free(question.text);
    return answer;
}

const char *license_text(const json_t *object, const char *name)
{
    return text_or(json_string_value(json_object_get(object, name)), "");
}

int64_t license_number(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

int drover_license_main(struct drover_client *client, char **words)
{
    static const struct {
        const char *name;
        command_main *run;
        const char *help;
    } actions[] = {
        { "add", license_add_main, "make a licence that jobs ask for with -l" },
        { "set", license_set_main, "change one" },
        { "remove", license_remove_main, "remove one" },
        { "status", license_status_main, "show the seats, by feature and holder" },
        { "tickets", license_tickets_main, "list who holds them, and who waits" },
        { "history", license_history_main, "show use and waiting over time" },
        { "acquire", license_acquire_main, "take seats for another scheduler's job" },
        { "release", license_release_main, "give those back" },
        { "reclaim", license_reclaim_main, "take back the seats of a client that is gone" },
        { "invite", license_invite_main, "print a token for another Drover cluster" },
        { "join", license_join_main, "use one, to get licences from its authority" },
        { "leave", license_leave_main, "stop doing that" },
        { "revoke", license_revoke_main, "take a cluster's key away" },
        { "clusters", license_clusters_main, "list the links" },
    };
    const char *word = text_or(words[0], "");
    for (size_t i = 0; i < LENGTH_OF(actions); i++)
        if (strcmp(word, actions[i].name) == 0)
            return actions[i].run(client, words + 1);
    bool wants_help = strcmp(word, "--help") == 0 || strcmp(word, "-help") == 0;
    FILE *out = wants_help ? stdout : stderr;
    if (*word && !wants_help)
        say_on_stderr("drover license: unknown command \"%s\"", word);
    fputs("usage: drover license COMMAND [OPTION...]\nEach explains itself with --help.\n", out);
    for (size_t i = 0; i < LENGTH_OF(actions); i++)
        fprintf(out, "  %-10s%s\n", actions[i].name, actions[i].help);
    return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
}
