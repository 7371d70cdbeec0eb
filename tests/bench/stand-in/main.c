/*
 * stand-in-hosts ADDRESS:PORT SLOTS
 * Many hosts of SLOTS slots in one process, for the master of $DROVER_ROOT, which listens there.
 * Each line of input names hosts to add, or none, and is answered with the tally, as one line of
 * JSON. The end of input ends them all. tests/bench/farm.py drives it.
 */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/units.h"
#include "stand_in.h"

enum {
    ARGUMENT_ADDRESS = 1,
    ARGUMENT_SLOTS,
    ARGUMENT_COUNT
};

static void print_tally(const struct tally *tally)
{
    printf("{\"enrolled\": %" PRId64 ", \"connected\": %" PRId64 ", \"calls\": %" PRId64
           ", \"welcomes\": %" PRId64 ", \"reports\": %" PRId64 ", \"pulses\": %" PRId64
           ", \"started\": %" PRId64 ", \"repeated\": %" PRId64 ", \"forgotten\": %" PRId64 "}\n",
           tally->enrolled, tally->connected, tally->calls, tally->welcomes, tally->reports,
           tally->pulses, tally->started, tally->repeated, tally->forgotten);
    fflush(stdout);
}

/* The driver writes a line only once it has the last answer, so stdio holds nothing back. */
static void on_input(uv_poll_t *input, int status, int events)
{
    (void)status;
    (void)events;
    struct farm *farm = input->data;
    char *line = NULL;
    size_t size = 0;
    if (getline(&line, &size, stdin) < 0)
        _exit(EXIT_SUCCESS);
    struct texts names = { 0 };
    texts_split(&names, line, " \n");
    ARRAY_EACH(name, &names)
        stand_in_add(farm, *name);
    texts_clear(&names);
    free(line);
    print_tally(&farm->tally);
    enrol_hosts(farm);
}

static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int main(int count, char **arguments)
{
    struct farm farm = { .loop = uv_default_loop() };
    struct drover_error err;
    if (count != ARGUMENT_COUNT ||
        parse_integer(arguments[ARGUMENT_SLOTS], 1, INT32_MAX, &farm.slots, &err) < 0) {
        fputs("usage: stand-in-hosts ADDRESS:PORT SLOTS\n", stderr);
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    raise_descriptor_limit();
    texts_add(&farm.masters, arguments[ARGUMENT_ADDRESS]);
    char *root = cluster_root();
    farm.master_socket = path_join(root, PATH_MASTER_SOCKET);
    free(root);

    uv_poll_t input = { .data = &farm };
    uv_poll_init(farm.loop, &input, STDIN_FILENO);
    int is_non_blocking = 0; /* a long line comes in pieces */
    ioctl(STDIN_FILENO, FIONBIO, &is_non_blocking);
    uv_poll_start(&input, UV_READABLE, on_input);
    return uv_run(farm.loop, UV_RUN_DEFAULT);
}
