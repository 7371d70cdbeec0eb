#include "shepherd/courier.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "shepherd/identity.h"
#include "shepherd/output_reader.h"
#include "shepherd/parcels.h"
#include "shepherd/staging.h"
#include "shepherd/streams.h"
#include "wire/spool.h"

enum {
    PATIENCE_MS = 60000
};

struct courier {
    const struct permit *permit;
    struct channel client;
    struct start start; /* as much as paths depend on; it borrows all but the login */
    struct grant grant;
    char *tmpdir; /* of a running job whose output is there; or NULL */
};

static void describe_job(struct courier *courier)
{
    const struct permit *permit = courier->permit;
    const struct outlet *outlet = &permit->outlet;
    struct job_spec spec = { .name = permit->name,
                             .tasks = { .first = permit->task },
                             .directory = outlet->directory,
                             .stdout_path = outlet->stdout_path,
                             .stderr_path = outlet->stderr_path,
                             .merge_stderr = outlet->merge_stderr,
                             .dialect = outlet->dialect };
    if (courier->tmpdir) {
        spec.directory = courier->tmpdir;
        spec.stdout_path = STAGED_STDOUT;
        spec.stderr_path = STAGED_STDERR;
    }
    courier->grant.host = permit->run_host;
    courier->start.task = permit->task;
    courier->start.job = (struct job_record){ .id = permit->job, .spec = spec };
    courier->start.allocation.grants = (struct grants){ &courier->grant, 1 };
}

static int become_owner(struct courier *courier, struct drover_error *err)
{
    const struct owner *owner = &courier->permit->owner;
    struct login *login = &courier->start.login;
    if (identity_find(text_or(owner->name, ""), login, err) < 0)
        return -1;
    if (login->uid == 0 && owner->uid != 0)
        return DENIED(err, "user \"%s\" is root here, but not where the job came from",
                      owner->name);
    return identity_assume(login, err);
}

static int send_inputs(struct courier *courier, struct drover_error *err)
{
    int status = 0;
    for (size_t i = 0; status == 0 && i < courier->permit->paths.count; i++) {
        char *path = streams_resolve(&courier->start, courier->permit->paths.items[i]);
        status = access(path, F_OK) < 0 ? FAIL(err, "cannot read %s: %m", path)
                                        : parcels_send(&courier->client, path, err);
        free(path);
    }
    return status;
}

static int append_file(int from, const char *path, struct drover_error *err)
{
    char chunk[STREAM_CHUNK];
    int to = streams_open_output(path, false);
    ssize_t got = to < 0 ? -1 : lseek(from, 0, SEEK_SET);
    while (got >= 0 && (got = read(from, chunk, sizeof chunk)) > 0)
        got = write_all(to, chunk, (size_t)got);
    if (got == 0 && fsync(to) < 0 && errno != EINVAL) /* as of a device or a FIFO */
        got = -1;
    if (to >= 0 && close(to) < 0)
        got = -1;
    return got < 0 ? FAIL(err, "cannot write %s: %m", path) : 0;
}

/* Both come whole before either is appended, so that another try adds nothing twice. */
static int receive_output(struct courier *courier, struct drover_error *err)
{
    FILE *copies[] = { tmpfile(), tmpfile() };
    int status = copies[0] && copies[1] ? 0 : FAIL(err, "cannot make a temporary file: %m");
    for (size_t i = 0; status == 0 && i < LENGTH_OF(copies); i++)
        status = parcels_receive_file(&courier->client, fileno(copies[i]), err);
    for (size_t i = 0; i < LENGTH_OF(copies); i++) {
        char *path = streams_path(&courier->start, STDOUT_FILENO + (int)i);
        if (status == 0)
            status = append_file(fileno(copies[i]), path, err);
        free(path);
        if (copies[i])
            fclose(copies[i]);
    }
    return status;
}

/* The job's host deletes its copies once it hears DONE, so they are on disk by then. */
static void sync_file_system_of(const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0)
        syncfs(fd);
    close_fd(&fd);
}

static int receive_results(struct courier *courier, struct drover_error *err)
{
    ARRAY_EACH(listed, &courier->permit->paths) {
        char *path = streams_resolve(&courier->start, *listed);
        int status = parcels_receive(&courier->client, path, err);
        if (status == 0)
            sync_file_system_of(path);
        free(path);
        if (status < 0 && err->code != DROVER_ERROR_NOT_FOUND)
            return -1;
    }
    return receive_output(courier, err);
}

static int serve(struct courier *courier, const char *root, struct drover_error *err)
{
    const struct permit *permit = courier->permit;
    if (permit->purpose == PURPOSE_OUTPUT && permit->outlet.is_staged && permit->run) {
        courier->tmpdir = spool_find_tmpdir(root, permit->run);
        if (!courier->tmpdir)
            return FAIL_AS(err, DROVER_ERROR_AGAIN, "the job is just starting or ending");
    }
    describe_job(courier);
    if (become_owner(courier, err) < 0)
        return -1;
    channel_send(&courier->client, MESSAGE_DONE, NULL);
    if (permit->purpose == PURPOSE_STAGE_IN)
        return send_inputs(courier, err);
    if (permit->purpose == PURPOSE_STAGE_OUT)
        return receive_results(courier, err);
    return output_reader_serve(&courier->client, &courier->start, err);
}

/* Closing with input unread could cost the client the last words. */
static void take_leave(struct channel *client)
{
    channel_drain(client, PATIENCE_MS);
    shutdown(client->fd, SHUT_WR);
    struct message message;
    struct drover_error ignored;
    while (channel_receive(client, PATIENCE_MS, &message, &ignored) == 0)
        message_clear(&message);
    channel_close(client);
}

_Noreturn void courier_run(const char *root)
{
    prctl(PR_SET_NAME, "drover-courier");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct channel execd = channel_open(HELPER_CHANNEL_FD);
    execd.takes_descriptors = true;
    struct message message;
    struct drover_error err;
    if (channel_receive(&execd, PATIENCE_MS, &message, &err) < 0 || message.type != MESSAGE_VISIT)
        _exit(EXIT_FAILURE);
    struct courier courier = { .permit = message.body,
                               .client = channel_open(channel_detach(&execd)) };
    channel_close(&execd);
    if (serve(&courier, root, &err) == 0) {
        message_encode(&courier.client.out, MESSAGE_DONE, NULL);
    } else {
        error_add_context(&err, "on host %s", text_or(courier.permit->host, ""));
        message_encode_error(&courier.client.out, &err);
    }
    take_leave(&courier.client);
    /* Like every process that has changed its user, it is out of a leak checker's reach. */
    _exit(EXIT_SUCCESS);
}
