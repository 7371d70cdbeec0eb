/* drover-shepherd's command line. Only the execd starts it. */
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "shepherd/courier.h"
#include "shepherd/remains.h"
#include "shepherd/spawner.h"

enum {
    EXIT_USAGE = 2,
    ARGUMENT_COUNT = 5,
    SPAWN_HOST = 5,
    SPAWN_PARAMS = 6
};

int main(int argc, char **argv)
{
    struct drover_error err;
    int64_t number;
    if (argc == 3 && strcmp(argv[1], "--courier") == 0) {
        keep_only_descriptor(HELPER_CHANNEL_FD);
        courier_run(argv[2]);
    }
    if (argc >= ARGUMENT_COUNT && parse_integer(argv[4], 0, INT64_MAX, &number, &err) == 0) {
        keep_only_descriptor(HELPER_CHANNEL_FD);
        /* --spawn ROOT EXECUTORS DESCRIPTOR_LIMIT HOST CGROUPS_PARAMS */
        if (strcmp(argv[1], "--spawn") == 0 && argc > SPAWN_PARAMS)
            return spawner_run(&(struct executor_wish){ .root = argv[2],
                                                        .names = argv[3],
                                                        .host = argv[SPAWN_HOST],
                                                        .params = argv[SPAWN_PARAMS] },
                               number);
        /* --clean DIRECTORY UID GID */
        struct login owner = { .gid = number };
        if (strcmp(argv[1], "--clean") == 0 &&
            parse_integer(argv[3], 0, INT64_MAX, &owner.uid, &err) == 0) {
            remains_clear(argv[2], &owner);
            return EXIT_SUCCESS;
        }
    }
    fputs("drover-shepherd is started by drover-execd, and is of no use by hand\n", stderr);
    return EXIT_USAGE;
}
