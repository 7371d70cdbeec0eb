/* drover-execd's command line, start and stop. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "execd/door.h"
#include "execd/ferries.h"
#include "execd/joining.h"
#include "execd/leftovers.h"
#include "execd/masters.h"
#include "execd/pool.h"
#include "execd/proxy.h"
#include "execd/runs.h"
#include "execd/sensors.h"
#include "execd/spawner.h"
#include "execd/uplink.h"
#include "execd/visitors.h"
#include "helper/helper.h"
#include "net/key_file.h"
#include "wire/token.h"

#define BOOT_ID_PATH "/proc/sys/kernel/random/boot_id"

enum {
    EXIT_USAGE = 2
};

static const char usage[] =
    "usage: drover-execd [" DAEMON_READY_OPTION " FD] [--join SLOTS [--listen ADDRESS:PORT]]\n"
    "Runs this host's jobs for the cluster in $DROVER_ROOT. It stays in the foreground and logs "
    "to\n"
    "standard error; \"drover start\" runs it in the background.\n"
    "  " DAEMON_READY_OPTION " FD  write a line feed there once it serves, or why it cannot\n"
    "  --join SLOTS   trade the token in $" TOKEN_VARIABLE
    " for a key, and exit (see \"drover join\")\n";

static void stop(struct daemon *daemon)
{
    struct execd *execd = CONTAINER_OF(daemon, struct execd, daemon);
    execd->stopping = true;
    visitors_stop(execd);
    proxy_stop(execd);
    door_stop(execd);
    ferries_stop(execd);
    uplink_stop(execd);
    sensors_stop(execd);
    pool_stop(execd);
    leftovers_stop(execd);
    spawner_stop(execd);
    runs_stop(execd);
    helpers_abandon(&daemon->loop);
}

static int read_boot_id(struct execd *execd, struct drover_error *err)
{
    struct buffer text = { 0 };
    int status = read_file(BOOT_ID_PATH, PATH_MAX, &text, err);
    execd->boot_id = buffer_take_text(&text);
    execd->boot_id[strcspn(execd->boot_id, "\n")] = '\0';
    return status;
}

static int find_master(struct execd *execd, struct drover_error *err)
{
    if (site_file_read(execd->daemon.root, &execd->site, err) < 0 ||
        log_redirect(execd->site.log, err) < 0)
        return -1;
    log_set_topic(0, execd->daemon.host);
    execd->is_remote = cluster_is_joined(execd->daemon.root);
    if (!execd->is_remote)
        return 0;
    if (!execd->front &&
        (masters_load(execd, err) < 0 || key_file_load(execd->daemon.root, &execd->key, err) < 0))
        return -1;
    return proxy_start(execd, err);
}

static int serve(struct execd *execd, bool is_ferried, struct drover_error *err)
{
    uv_loop_t *loop = &execd->daemon.loop;
    execd->users = users_create(loop);
    pool_start(execd);
    door_start(execd);
    uv_timer_init(loop, &execd->pulse);
    uv_timer_init(loop, &execd->tidying);
    uv_timer_init(loop, &execd->reconnect);
    uv_timer_init(loop, &execd->gathering);
    uv_timer_init(loop, &execd->inspection);
    if (is_ferried)
        ferries_meet_front(execd);

    int status = read_boot_id(execd, err);
    if (status == 0)
        status = find_master(execd, err);
    if (status == 0)
        status = runs_recover(execd, err);
    if (status == 0)
        status = visitors_start(execd, err);
    if (status == 0) {
        uplink_start(execd);
        daemon_run(&execd->daemon);
    } else {
        stop(&execd->daemon);
        uv_run(loop, UV_RUN_DEFAULT);
    }
    users_destroy(execd->users);
    record_clear(&welcome_schema, &execd->settings);
    bytes_clear(&execd->key);
    texts_clear(&execd->masters);
    free(execd->boot_id);
    return status;
}

struct options {
    int64_t ready_fd;
    int64_t slots; /* -1 unless it is to join */
    const char *listen;
};

static int parse_options(char **words, struct options *options, struct drover_error *err)
{
    for (int status = 0; *words; words += 2) {
        if (strcmp(*words, DAEMON_READY_OPTION) == 0 && words[1])
            status = parse_integer(words[1], 0, INT_MAX, &options->ready_fd, err);
        else if (strcmp(*words, "--join") == 0 && words[1])
            status = parse_integer(words[1], 0, SLOTS_MAX, &options->slots, err);
        else if (strcmp(*words, "--listen") == 0 && words[1] && options->slots >= 0)
            options->listen = words[1];
        else
            status = INVALID(err, "invalid option \"%s\"", *words);
        if (status < 0)
            return -1;
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    struct drover_error err;
    struct options options = { .ready_fd = -1, .slots = -1 };
    bool is_ferried = argc == 2 && strcmp(argv[1], FERRIED_OPTION) == 0;
    if (!is_ferried && parse_options(argv + 1, &options, &err) < 0) {
        fprintf(stderr, "drover-execd: %s\n%s", err.message, usage);
        return EXIT_USAGE;
    }

    static struct execd execd;
    int status = daemon_open(&execd.daemon, PATH_EXECD_LOCK, (int)options.ready_fd, stop, &err);
    if (status == 0 && options.slots >= 0)
        status = joining_run(&execd.daemon, text_or(getenv(TOKEN_VARIABLE), ""), options.slots,
                             options.listen, &err);
    else if (status == 0)
        status = serve(&execd, is_ferried, &err);
    return daemon_close(&execd.daemon, status < 0 ? &err : NULL);
}
