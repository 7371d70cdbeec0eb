/* drover web. The main thread reads the master, and the server's threads answer from that. */
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/flags.h"
#include "web/listener.h"
#include "web/options.h"
#include "web/privileges.h"
#include "web/server.h"

/* An outage is to be shown, and not sat out. */
#define SECONDS_TO_WAIT_FOR_MASTER "1"

enum {
    REPORT_FRESHNESS_FACTOR = 15 /* times the interval */
};

/* Every client of ours, and every command that we run, is to find the cluster that we did. */
static struct drover_client *create_client(void)
{
    setenv("DROVER_WAIT", SECONDS_TO_WAIT_FOR_MASTER, true);
    struct drover_client *client = drover_client_create(NULL);
    setenv("DROVER_ROOT", client->root, true);
    return client;
}

/* A master that is away may come, but no waiting mends a wrong directory or a lack of rights. */
static int take_first_reading(struct watch *watch, struct drover_client *client,
                              struct drover_error *err)
{
    if (watch_read(watch, client, err) == 0)
        return 0;
    if (err->code != DROVER_ERROR_UNREACHABLE && err->code != DROVER_ERROR_AGAIN)
        return FAIL_IN(err, "as user %d", (int)geteuid());
    log_warning("%s", err->message);
    return 0;
}

static void announce(const struct address *address)
{
    char *text = address_format(address);
    say("Serving http://%s/", text);
    fflush(stdout);
    free(text);
}

static void keep_watch(struct watch *watch, struct drover_client *client)
{
    struct pollfd interruption = { .fd = client->cancel_fd, .events = POLLIN };
    struct drover_error ignored; /* the watch shows and logs it */
    while (poll(&interruption, 1, (int)watch->rest) <= 0)
        watch_read(watch, client, &ignored);
}

static int serve(const struct web_options *options, const struct assets *assets, int listener,
                 struct drover_error *err)
{
    struct sources sources = {
        .watch = { .lock = PTHREAD_MUTEX_INITIALIZER, .interval = options->interval },
        .desks = { [DESK_JOBS] = desk_create(options->interval),
                   [DESK_REPORTS] = desk_create(options->interval * REPORT_FRESHNESS_FACTOR) }
    };
    struct server server = { .gate = &options->gate, .assets = assets, .sources = &sources };
    struct drover_client *client = create_client();
    client->cancel_fd = catch_interruptions();
    int status = take_first_reading(&sources.watch, client, err);
    if (status == 0)
        status = server_start(&server, listener, err);
    if (status == 0) {
        announce(&options->address);
        keep_watch(&sources.watch, client);
        server_stop(&server);
    }
    drover_client_destroy(client);
    for (size_t i = 0; i < DESK_COUNT; i++)
        desk_destroy(sources.desks[i]);
    watch_clear(&sources.watch);
    return status;
}

static int run(struct web_options *options, struct drover_error *err)
{
    int listener = listener_open(&options->address, gate_is_guarded(&options->gate), err);
    if (listener < 0)
        return -1;
    struct assets assets = { 0 };
    int status = assets_load(&assets, options->chart_library, err);
    if (status == 0)
        status = privileges_drop(options->user, err);
    if (status == 0)
        status = serve(options, &assets, listener, err);
    assets_clear(&assets);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    json_object_seed(0); /* before there are threads */
    struct web_options options;
    struct drover_error err;
    int status = web_options_parse(&options, argv + 1);
    if (status == FLAGS_PROCEED)
        status = run(&options, &err) < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
    gate_clear(&options.gate);
    return status;
}
