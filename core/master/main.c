/* droverd's command line. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "master/master.h"
#include "master/observers.h"
#include "master/relocation.h"
#include "master/rows.h"

enum {
    EXIT_USAGE = 2
};

static const char usage[] =
    "usage: droverd [" DAEMON_READY_OPTION
    " FD] [--init [--slots N] | --restore FILE | --migrate]\n"
    "Drover's master, for the cluster in $DROVER_ROOT. It stays in the foreground and logs to\n"
    "standard error; \"drover start\" runs it in the background.\n"
    "  " DAEMON_READY_OPTION " FD  write a line feed there once it serves, or why it cannot\n"
    "  --init         create the store, and exit (see \"drover init\")\n"
    "  --slots N      with --init, the slots of " DEFAULT_QUEUE
    " (default: one for each processor)\n"
    "  --restore FILE, --first-job N, --migrate   see \"drover restore\" and \"drover store\"\n";

struct options {
    int64_t ready_fd;
    int64_t slots;
    bool init;
    const char *backup;
    int64_t first_job;
    bool migrates;
};

static int parse_options(char **words, struct options *options, struct drover_error *err)
{
    for (; *words; words++) {
        int status = 0;
        if (strcmp(*words, "--init") == 0)
            options->init = true;
        else if (strcmp(*words, "--slots") == 0 && words[1] && options->init)
            status = parse_integer(*++words, 0, SLOTS_MAX, &options->slots, err);
        else if (strcmp(*words, "--restore") == 0 && words[1])
            options->backup = *++words;
        else if (strcmp(*words, "--first-job") == 0 && words[1] && options->backup)
            status = parse_integer(*++words, 1, INT64_MAX / 2, &options->first_job, err);
        else if (strcmp(*words, "--migrate") == 0)
            options->migrates = true;
        else if (strcmp(*words, DAEMON_READY_OPTION) == 0 && words[1])
            status = parse_integer(*++words, 0, INT_MAX, &options->ready_fd, err);
        else
            status = INVALID(err, "invalid option \"%s\"", *words);
        if (status < 0)
            return -1;
    }
    return 0;
}

static int write_first_config(struct store *store, const char *host, int64_t slots,
                              struct drover_error *err)
{
    struct counters counters;
    struct config config;
    int status = rows_read_config(store, &counters, &config, err);
    if (status == 0 && config.revision)
        status = FAIL(err, "the store already holds a cluster's state");
    if (status == 0)
        status = kind_check_name(&host_kind, host, err);
    if (status == 0) {
        config = config_create(host, slots);
        config.time = clock_now();
        status = rows_write_config(store, &counters, &config, err);
    }
    record_clear(&config_schema, &config);
    return status;
}

static int initialise(const struct daemon *daemon, int64_t slots, struct drover_error *err)
{
    struct store store = { 0 };
    int status = store_init(&store, daemon->root, PATH_STORE, err);
    if (status == 0)
        status = store_open(&store, true, err);
    if (status == 0)
        status = write_first_config(&store, daemon->host, slots, err);
    store_destroy(&store);
    return status;
}

static int serve(struct master *master, struct drover_error *err)
{
    int status = master_open(master, err);
    if (status == 0)
        daemon_run(&master->daemon);
    master_close(master);
    return status;
}

static int act(struct master *master, const struct options *options, struct drover_error *err)
{
    if (options->init)
        return initialise(&master->daemon, options->slots, err);
    if (options->backup)
        return relocation_restore(&master->daemon, options->backup, options->first_job, err);
    return options->migrates ? relocation_migrate(&master->daemon, err) : serve(master, err);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    struct drover_error err;
    struct options options = { .ready_fd = -1, .slots = MAX(sysconf(_SC_NPROCESSORS_ONLN), 1) };
    if (parse_options(argv + 1, &options, &err) < 0) {
        fprintf(stderr, "droverd: %s\n%s", err.message, usage);
        return EXIT_USAGE;
    }

    static struct master master;
    int status =
        daemon_open(&master.daemon, PATH_MASTER_LOCK, (int)options.ready_fd, master_stop, &err);
    if (status == 0 && !cluster_has_master(master.daemon.root))
        status = FAIL(&err, "this host has joined a master on another, and runs only an execd");
    if (status == 0)
        status = act(&master, &options, &err);
    status = daemon_close(&master.daemon, status < 0 ? &err : NULL);
    observers_unload(master.observers); /* last: mail may take long, and needs no lock or store */
    return status;
}
