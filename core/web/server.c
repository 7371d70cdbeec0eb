#include "web/server.h"

#include <microhttpd.h>
#include <string.h>

enum {
    MAX_CONNECTIONS = 512,
    IDLE_SECONDS = 20,
    MAX_PARAMETERS = 16,
    MAX_PARAMETER_LENGTH = 1024
};

/* The policy keeps the console off the network, and makes the browser refuse text as markup. */
static const char *const fixed_headers[][2] = {
    { "Content-Security-Policy",
      "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
      "object-src 'none'; require-trusted-types-for 'script'" },
    { "Cross-Origin-Resource-Policy", "same-origin" },
    { "X-Content-Type-Options", "nosniff" },
    { "Referrer-Policy", "no-referrer" },
    { "Cache-Control", "no-store" },
};

static const struct {
    unsigned status;
    const char *name;
    const char *value;
} refusal_headers[] = {
    { MHD_HTTP_UNAUTHORIZED, "WWW-Authenticate", "Bearer" },
    { MHD_HTTP_METHOD_NOT_ALLOWED, "Allow", "GET, HEAD" },
    { MHD_HTTP_TOO_MANY_REQUESTS, "Retry-After", "5" },
};

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool is_admitted(const struct gate *gate, struct MHD_Connection *connection,
                        struct web_answer *refusal)
{
    const struct visitor visitor = {
        .address =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr,
        .host = header(connection, MHD_HTTP_HEADER_HOST),
        .authorization = header(connection, MHD_HTTP_HEADER_AUTHORIZATION),
        .proxy_user = gate->proxy_header ? header(connection, gate->proxy_header) : NULL
    };
    return gate_admits(gate, &visitor, refusal);
}

static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      const char *value)
{
    (void)kind;
    struct settings *parameters = context;
    if (*name)
        settings_put(parameters, name, value);
    return parameters->count > MAX_PARAMETERS ? MHD_NO : MHD_YES;
}

static int check_sizes(const struct settings *parameters, struct drover_error *err)
{
    if (parameters->count > MAX_PARAMETERS)
        return INVALID(err, "a request has at most %d parameters", MAX_PARAMETERS);
    ARRAY_EACH(parameter, parameters)
        if (strlen(text_or(parameter->value, "")) > MAX_PARAMETER_LENGTH)
            return INVALID(err, "a parameter has at most %d bytes", MAX_PARAMETER_LENGTH);
    return 0;
}

static void answer_question(struct sources *sources, struct MHD_Connection *connection,
                            const char *path, struct web_answer *answer)
{
    struct question question = { .path = path };
    struct drover_error err;
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, take_parameter,
                              &question.parameters);
    if (check_sizes(&question.parameters, &err) < 0)
        answer_error(answer, &err);
    else
        routes_answer(sources, &question, answer);
    settings_clear(&question.parameters);
}

static void answer_reader(const struct server *server, struct MHD_Connection *connection,
                          const char *path, struct web_answer *answer)
{
    /* The console's files say nothing about the cluster, and it takes them to ask for the token. */
    if (server->gate->token && assets_answer(server->assets, path, answer))
        return;
    if (is_admitted(server->gate, connection, answer) &&
        !assets_answer(server->assets, path, answer))
        answer_question(server->sources, connection, path, answer);
}

/* Takes over the body. */
static enum MHD_Result send_answer(struct MHD_Connection *connection, struct web_answer *answer)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(
        answer->body.size, answer->body.data, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        buffer_clear(&answer->body);
        return MHD_NO;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, answer->type);
    for (size_t i = 0; i < LENGTH_OF(fixed_headers); i++)
        MHD_add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]);
    for (size_t i = 0; i < LENGTH_OF(refusal_headers); i++)
        if (refusal_headers[i].status == answer->status)
            MHD_add_response_header(response, refusal_headers[i].name, refusal_headers[i].value);
    enum MHD_Result result = MHD_queue_response(connection, answer->status, response);
    MHD_destroy_response(response);
    return result;
}

/* It is called once the headers are in, then for any body, and then at the request's end. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **progress)
{
    (void)version;
    (void)body;
    struct web_answer answer = { 0 };
    if (!text_equal(method, MHD_HTTP_METHOD_GET) && !text_equal(method, MHD_HTTP_METHOD_HEAD)) {
        answer_refusal(&answer, MHD_HTTP_METHOD_NOT_ALLOWED, "this server only reads; use GET");
        return send_answer(connection, &answer);
    }
    /* An answer at the first call would cost the connection. */
    if (!*progress) {
        *progress = server;
        return MHD_YES;
    }
    if (*body_size)
        return MHD_NO;
    answer_reader(server, connection, path, &answer);
    return send_answer(connection, &answer);
}

int server_start(struct server *server, int listener, struct drover_error *err)
{
    unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;
    server->daemon =
        MHD_start_daemon(flags, 0, NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET, listener,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon ? 0 : FAIL(err, "cannot start the HTTP server: %m");
}

void server_stop(struct server *server)
{
    for (size_t i = 0; i < DESK_COUNT; i++)
        desk_close(server->sources->desks[i]);
    MHD_stop_daemon(server->daemon);
}
