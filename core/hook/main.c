/*
 * drover-hook: the process in which hook plugins run, so that a script which hangs or crashes takes
 * nothing else with it. It is also "drover hook".
 *
 *   --serve ROOT    answers the master's calls
 *   --once ROOT     answers the one call on standard input, for a shepherd
 *   --sense SCRIPT  is a load sensor script, in Grid Engine's protocol
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "hook/runner.h"
#include "hook/trial.h"
#include "loader/scripts.h"
#include "wire/codec.h"

#define SYSTEM_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
#define SENSE_SECONDS 10

enum {
    LINE_SIZE = 256
};

/* The daemon has whatever was in the shell that started it, and a job's owner must not get that. */
static void forget_environment(void)
{
    static const char *const names[] = { "TZ", "DROVER_PLUGIN_PATH" };
    struct settings kept = { 0 };
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        if (getenv(names[i]))
            settings_put(&kept, names[i], getenv(names[i]));
    clearenv();
    ARRAY_EACH(variable, &kept)
        setenv(variable->name, variable->value, 1);
    settings_clear(&kept);
}

/* Scripts and their commands see the same surroundings, whoever started the daemon and how. */
static void settle_in(const char *root)
{
    char *commands = install_directory(INSTALL_COMMANDS);
    char *path = xformat("%s:" SYSTEM_PATH, commands);
    forget_environment();
    setenv("PATH", path, 1);
    setenv("DROVER_ROOT", root, 1);
    setenv("SGE_ROOT", root, 1);
    setenv("SGE_CELL", CELL_NAME, 1);
    free(path);
    free(commands);
    signal(SIGPIPE, SIG_IGN);
    scripts_keep_in(root);
    if (chdir("/") < 0)
        abort();
}

static int64_t answer(struct runner *runner, struct hook_request *request, struct channel *caller)
{
    struct drover_call call = call_create(request);
    call.shepherd = caller;
    runner_call(runner, &call);
    message_encode(&caller->out, MESSAGE_HOOK_ANSWER, &call.answer);
    channel_drain(caller, WAIT_FOREVER);
    int64_t verdict = call.answer.verdict;
    call_clear(&call);
    return verdict;
}

static int serve(struct runner *runner)
{
    keep_only_descriptor(HELPER_CHANNEL_FD);
    struct channel master = channel_open(HELPER_CHANNEL_FD);
    struct message message;
    struct drover_error err;
    while (channel_receive(&master, WAIT_FOREVER, &message, &err) == 0) {
        if (message.type == MESSAGE_HOOK_CALL)
            answer(runner, message.body, &master);
        message_clear(&message);
    }
    channel_close(&master);
    return EXIT_SUCCESS;
}

/* It exits as a method that is a program would. */
static int answer_once(struct runner *runner)
{
    static const int statuses[] = { [HOOK_PASSED] = EXIT_SUCCESS,
                                    [HOOK_BROKE] = EXIT_FAILURE,
                                    [HOOK_REJECTED] = EXIT_ERROR,
                                    [HOOK_REQUEUED] = EXIT_REQUEUE,
                                    [HOOK_FAILED] = EXIT_ERROR };
    keep_only_descriptor(HELPER_CHANNEL_FD);
    struct channel shepherd = channel_open(HELPER_CHANNEL_FD);
    struct buffer input = { 0 };
    struct hook_request request;
    struct drover_error err;
    int status = EXIT_FAILURE;
    if (read_all(STDIN_FILENO, MESSAGE_MAX_SIZE, &input) == 0 &&
        codec_decode(&hook_request_schema, input.data, input.size, &request, &err) == 0) {
        status = statuses[answer(runner, &request, &shepherd)];
        record_clear(&hook_request_schema, &request);
    }
    buffer_clear(&input);
    channel_close(&shepherd);
    return status;
}

static void print_readings(FILE *out, const char *host, const struct settings *readings)
{
    ARRAY_EACH(reading, readings)
        fprintf(out, "%s:%s:%s\n", host, reading->name, reading->value);
}

static int sense(struct runner *runner, char *script)
{
    struct drover_error err;
    struct hook_request request = { .script = script,
                                    .function = "sense",
                                    .seconds = SENSE_SECONDS,
                                    .host = cluster_host_name(getenv("DROVER_ROOT"), &err) };
    /* Whatever the script itself writes must not pass for the protocol. */
    FILE *out = fdopen(dup(STDOUT_FILENO), "we");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    char line[LINE_SIZE];
    while (out && request.host && fgets(line, sizeof line, stdin) &&
           !text_starts_with(line, "quit")) {
        struct drover_call call = call_create(&request);
        runner_call(runner, &call);
        fputs("begin\n", out);
        if (call.answer.verdict == HOOK_PASSED) {
            print_readings(out, request.host, &call.readings);
            print_readings(out, CONFIG_GLOBAL, &call.global_readings);
        }
        fputs("end\n", out);
        fflush(out);
        call_clear(&call);
    }
    if (out)
        fclose(out);
    free(request.host);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    bool senses = strcmp(mode, "--sense") == 0;
    if (argc != 3 || (!senses && strcmp(mode, "--serve") != 0 && strcmp(mode, "--once") != 0))
        return trial_main(strcmp(mode, "test") == 0 ? argv + 2 : (char *[]){ argv[1], NULL });

    char *root = senses ? cluster_root() : xstrdup(argv[2]);
    settle_in(root);
    free(root);
    struct runner runner = { 0 };
    int status;
    if (senses)
        status = sense(&runner, argv[2]);
    else
        status = strcmp(mode, "--serve") == 0 ? serve(&runner) : answer_once(&runner);
    runner_clear(&runner);
    return status;
}
