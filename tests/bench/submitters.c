/*
 * submitters JOBS SHAPES FIRST_UID USERS SCRIPT
 * Submits jobs as so many users at once, each over a connection of their own. Every job has -V, a
 * name, an argument and an output file of its own, and one of the shapes at random. It needs root.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/random.h"
#include "libdrover/compose.h"
#include "wire/channel.h"
#include "wire/socket.h"

enum argument {
    JOBS = 1,
    SHAPES,
    FIRST_UID,
    USERS,
    SCRIPT,
    ARGUMENT_COUNT
};

enum {
    WIDTHS = 4,
    LEAST_MEMORY_KIB = 256 * 1024,
    MEMORY_STEP_KIB = 16,
    LONGEST_HOURS = 5,
    PATIENCE_MS = 60000,
    DECIMAL = 10,
};

static _Noreturn void die(const char *cause)
{
    fprintf(stderr, "submitters: %s\n", cause);
    exit(EXIT_FAILURE);
}

static struct channel connect_as(const char *root, uid_t uid)
{
    char *path = path_join(root, PATH_MASTER_SOCKET);
    int fd = seteuid(uid) == 0 ? socket_connect(path) : -1;
    if (seteuid(0) < 0 || fd < 0)
        die("cannot reach the master as another user");
    free(path);
    return channel_open(fd);
}

static void put_text(char **text, char *value)
{
    free(*text);
    *text = value;
}

static void vary(struct submission *submission, long job, long user, long shapes)
{
    struct job_spec *spec = &submission->spec;
    long shape = random() % shapes;
    submission->token = random_id();
    put_text(&spec->name, xformat("align_%ld", job));
    put_text(spec->arguments.items, xformat("sample_%ld.fastq", job));
    put_text(&spec->stdout_path, xformat("logs/%ld.out", job));
    put_text(&spec->directory, xformat("/home/user%ld/projects/genomes", user));
    text_replace(&spec->submit_directory, spec->directory);
    spec->request.min_slots = 1 + shape % WIDTHS;
    spec->request.max_slots = spec->request.min_slots;
    settings_put(&spec->request.hard, "h_vmem",
                 label_format("%ldK", LEAST_MEMORY_KIB + shape / WIDTHS * MEMORY_STEP_KIB).text);
    settings_put(&spec->request.hard, "h_rt",
                 label_format("%ld:0:0", 1 + random() % LONGEST_HOURS).text);
}

static void await_acceptance(struct channel *channel)
{
    for (bool is_done = false; !is_done;) {
        struct message message;
        struct drover_error err;
        if (channel_receive(channel, PATIENCE_MS, &message, &err) < 0 ||
            (message.type == MESSAGE_FAILED && message_to_error(&message, &err) < 0))
            die(err.message);
        is_done = message.type == MESSAGE_DONE;
        message_clear(&message);
    }
}

int main(int count, char **arguments)
{
    if (count != ARGUMENT_COUNT)
        die("usage: submitters JOBS SHAPES FIRST_UID USERS SCRIPT");
    long jobs = strtol(arguments[JOBS], NULL, DECIMAL);
    long shapes = strtol(arguments[SHAPES], NULL, DECIMAL);
    long first_uid = strtol(arguments[FIRST_UID], NULL, DECIMAL);
    long users = strtol(arguments[USERS], NULL, DECIMAL);
    if (shapes < 1 || users < 1)
        die("there must be at least one shape and one user");
    const char *const words[] = {
        "-V", "-j", "y", "-q", "all.q", "-pe", "smp", "1", arguments[SCRIPT], "sample", NULL
    };
    char *root = cluster_root();
    struct job_options options;
    struct drover_error err;
    if (compose_job(root, FOR_LIBRARY, words, &options, &err) < 0)
        die(err.message);
    struct channel *channels = xalloc((size_t)users * sizeof *channels);
    for (long user = 0; user < users; user++)
        channels[user] = connect_as(root, (uid_t)(first_uid + user));

    for (long job = 0; job < jobs + users; job++) {
        struct channel *channel = &channels[job % users];
        if (job >= users)
            await_acceptance(channel);
        vary(&options.submission, job, job % users, shapes);
        if (job >= jobs)
            channel_close(channel);
        else if (channel_send(channel, MESSAGE_SUBMIT, &options.submission) < 0)
            die("the connection was lost");
    }
    free(channels);
    free(root);
    job_options_clear(&options);
    return EXIT_SUCCESS;
}
