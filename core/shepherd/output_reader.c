#include "shepherd/output_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "shepherd/streams.h"

enum {
    QUERY_MS = 60000,
    /* Nothing tells of a write from another host to a shared file. */
    LOOK_AGAIN_MS = 100
};

struct source {
    int stream;
    char *path;
    int fd; /* -1 while there is no such file */
    int64_t offset;
};

static int open_source(struct source *source, struct drover_error *err)
{
    if (source->fd < 0)
        source->fd = open(source->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (source->fd < 0 && errno != ENOENT)
        return FAIL(err, "cannot read %s: %m", source->path);
    return 0;
}

/* Devices and FIFOs are left unread. */
static int send_news(struct channel *client, struct source *source, struct drover_error *err)
{
    struct stat file;
    if (open_source(source, err) < 0)
        return -1;
    if (source->fd < 0 || fstat(source->fd, &file) < 0 || !S_ISREG(file.st_mode))
        return 0;
    if (file.st_size < source->offset)
        source->offset = 0;
    char chunk[STREAM_CHUNK];
    while (source->offset < file.st_size) {
        ssize_t got = pread(source->fd, chunk, sizeof chunk, source->offset);
        if (got <= 0)
            return got < 0 ? FAIL(err, "cannot read %s: %m", source->path) : 0;
        source->offset += got;
        message_encode(&client->out, MESSAGE_DATA,
                       &(struct stream_data){ source->stream, { chunk, (size_t)got } });
        if (channel_drain(client, WAIT_FOREVER) < 0)
            return FAIL(err, "the client has gone");
    }
    return 0;
}

/* Anything from the client, even its end, is the sign to stop. */
static bool is_told_to_stop(const struct channel *client)
{
    return client->in.size > client->in_offset ||
           poll(&(struct pollfd){ .fd = client->fd, .events = POLLIN }, 1, LOOK_AGAIN_MS) > 0;
}

static int send_all(struct channel *client, struct source *sources, size_t count, bool follows,
                    struct drover_error *err)
{
    for (bool is_last = !follows;; is_last = is_told_to_stop(client)) {
        for (size_t i = 0; i < count; i++)
            if (send_news(client, &sources[i], err) < 0)
                return -1;
        if (is_last)
            return 0;
    }
}

int output_reader_serve(struct channel *client, const struct start *start, struct drover_error *err)
{
    struct message message;
    if (channel_receive(client, QUERY_MS, &message, err) < 0)
        return -1;
    struct output_query query = { 0 };
    if (message.type == MESSAGE_READ_OUTPUT)
        query = *(struct output_query *)message.body;
    message_clear(&message);
    struct source sources[] = {
        { STDOUT_FILENO, streams_path(start, STDOUT_FILENO), -1, query.stdout_offset },
        { STDERR_FILENO, streams_path(start, STDERR_FILENO), -1, query.stderr_offset },
    };
    size_t count = text_equal(sources[0].path, sources[1].path) ? 1 : LENGTH_OF(sources);
    int status = send_all(client, sources, count, query.follows, err);
    if (status == 0 && !query.follows && sources[0].fd < 0 && sources[1].fd < 0)
        status = NOT_FOUND(err, "there is no %s", sources[0].path);
    for (size_t i = 0; i < LENGTH_OF(sources); i++) {
        close_fd(&sources[i].fd);
        free(sources[i].path);
    }
    return status;
}
