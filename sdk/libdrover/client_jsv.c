#include "libdrover/client_jsv.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "libdrover/client.h"
#include "libdrover/jsv.h"
#include "model/environment.h"

#define TIMEOUT_VARIABLE "SGE_JSV_TIMEOUT"

enum {
    DEFAULT_TIMEOUT_SECONDS = 10,
    MAX_TIMEOUT_SECONDS = 86400
};

/* Not on standard output, where programs look for the job's id. */
static void print_log(enum drover_log_level level, const char *text)
{
    (void)level;
    struct buffer line = { 0 };
    text_add_printable(&line, text);
    fprintf(stderr, "%s\n", buffer_text(&line));
    buffer_clear(&line);
}

static int read_timeout(int64_t *milliseconds, struct drover_error *err)
{
    const char *text = text_or(getenv(TIMEOUT_VARIABLE), "");
    int64_t seconds = DEFAULT_TIMEOUT_SECONDS;
    if (*text && parse_integer(text, 1, MAX_TIMEOUT_SECONDS, &seconds, err) < 0)
        return FAIL_IN(err, TIMEOUT_VARIABLE);
    *milliseconds = seconds * MS_PER_SECOND;
    return 0;
}

/* A static command cannot use the name service, and the master's word is the one that counts. */
static int ask_who_calls(const char *root, struct owner *user, struct drover_error *err)
{
    struct drover_client *client = drover_client_create(root);
    int status = client_ask(client, MESSAGE_GET_CALLER, NULL, MESSAGE_CALLER, user, err);
    drover_client_destroy(client);
    return status;
}

static int run_all(const char *root, const struct job_options *options, struct jsv_request *request,
                   struct drover_error *err)
{
    struct texts environment = { 0 };
    for (char **entry = environ; *entry; entry++)
        texts_add(&environment, *entry);
    if (!getenv("SGE_ROOT"))
        environment_set(&environment, "SGE_ROOT", root);
    int status = 0;
    for (size_t i = options->verifiers.count; status == 0 && i-- > 0;) {
        struct jsv jsv = { .path = options->verifiers.items[i],
                           .environment = texts_vector(&environment),
                           .cancel_fd = -1,
                           .log = options->front_end == FOR_LIBRARY ? NULL : print_log };
        status = jsv_verify(&jsv, request, err);
        jsv_stop(&jsv);
    }
    texts_clear(&environment);
    return status;
}

int client_jsv_run(const char *root, const char *command, struct job_options *options,
                   struct drover_error *err)
{
    if (options->verifiers.count == 0)
        return 0;
    struct jsv_request request = { 0 };
    if (read_timeout(&request.timeout, err) < 0 || ask_who_calls(root, &request.user, err) < 0)
        return -1;
    request.client = xstrdup(command);
    request.submission = options->submission;
    int status = run_all(root, options, &request, err);
    options->submission = request.submission;
    request.submission = (struct submission){ 0 };
    record_clear(&jsv_request_schema, &request);
    return status;
}
