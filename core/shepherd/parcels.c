#include "shepherd/parcels.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/random.h"

enum {
    MAX_DEPTH = 100,
    PATIENCE_MS = 10 * 60 * 1000
};

/* An entry, by its open parent. */
struct place {
    int parent;
    const char *name;
    const char *path; /* for messages */
    int depth;
};

static int hear(struct channel *channel, enum message_type type, struct message *message,
                struct drover_error *err)
{
    if (channel_receive(channel, PATIENCE_MS, message, err) < 0)
        return -1;
    if (message->type == type)
        return 0;
    if (message->type == MESSAGE_FAILED)
        message_to_error(message, err);
    else
        error_set(err, DROVER_ERROR_FAILED, "the other host spoke out of turn");
    message_clear(message);
    return -1;
}

int parcels_await_done(struct channel *channel, struct drover_error *err)
{
    struct message message;
    if (hear(channel, MESSAGE_DONE, &message, err) < 0)
        return -1;
    message_clear(&message);
    return 0;
}

/* A peer that takes nothing more may have said why. */
static int tell(struct channel *channel, enum message_type type, const void *body,
                struct drover_error *err)
{
    message_encode(&channel->out, type, body);
    if (channel_drain(channel, PATIENCE_MS) == 0)
        return 0;
    buffer_clear(&channel->out);
    channel->out_offset = 0;
    if (parcels_await_done(channel, err) < 0)
        return -1;
    return FAIL_AS(err, DROVER_ERROR_UNREACHABLE, "the connection was lost");
}

static int send_contents(struct channel *channel, int fd, const char *path,
                         struct drover_error *err)
{
    char chunk[STREAM_CHUNK];
    for (ssize_t got = 1; got > 0;) {
        got = read(fd, chunk, sizeof chunk);
        if (got < 0)
            return FAIL(err, "cannot read %s: %m", path);
        if (tell(channel, MESSAGE_DATA, &(struct stream_data){ 0, { chunk, (size_t)got } }, err) <
            0)
            return -1;
    }
    return 0;
}

static int send_entry(struct channel *channel, const struct place *place, struct drover_error *err);

/* Takes over the descriptor. */
static int send_members(struct channel *channel, int fd, const struct place *place,
                        struct drover_error *err)
{
    DIR *directory = fdopendir(fd);
    if (!directory) {
        close_fd(&fd);
        return FAIL(err, "cannot read %s: %m", place->path);
    }
    int status = 0;
    for (const struct dirent *entry; status == 0 && (entry = readdir(directory));) {
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, ".."))
            continue;
        char *path = path_join(place->path, entry->d_name);
        status =
            send_entry(channel, &(struct place){ fd, entry->d_name, path, place->depth + 1 }, err);
        free(path);
    }
    closedir(directory);
    return status < 0 ? -1 : tell(channel, MESSAGE_PARCEL, &(struct parcel){ 0 }, err);
}

static int send_link(struct channel *channel, const struct place *place, struct drover_error *err)
{
    char target[PATH_MAX] = { 0 };
    if (readlinkat(place->parent, place->name, target, sizeof target - 1) < 0)
        return FAIL(err, "cannot read the link %s: %m", place->path);
    struct parcel parcel = { .kind = PARCEL_LINK, .name = (char *)place->name, .target = target };
    return tell(channel, MESSAGE_PARCEL, &parcel, err);
}

static int send_entry(struct channel *channel, const struct place *place, struct drover_error *err)
{
    struct stat file;
    if (place->depth > MAX_DEPTH)
        return FAIL(err, "directories may nest %d deep, and %s is deeper", MAX_DEPTH, place->path);
    if (fstatat(place->parent, place->name, &file, place->depth ? AT_SYMLINK_NOFOLLOW : 0) < 0)
        return errno == ENOENT && !place->depth
                   ? tell(channel, MESSAGE_PARCEL, &(struct parcel){ 0 }, err)
                   : FAIL(err, "cannot read %s: %m", place->path);
    if (S_ISLNK(file.st_mode))
        return send_link(channel, place, err);
    bool is_directory = S_ISDIR(file.st_mode);
    if (!is_directory && !S_ISREG(file.st_mode))
        return place->depth ? 0 : FAIL(err, "%s is neither a file nor a directory", place->path);
    int fd = openat(place->parent, place->name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return FAIL(err, "cannot read %s: %m", place->path);
    struct parcel parcel = { .kind = is_directory ? PARCEL_DIRECTORY : PARCEL_FILE,
                             .name = place->depth ? (char *)place->name : NULL,
                             .mode = file.st_mode & ACCESSPERMS,
                             .seconds = file.st_mtim.tv_sec,
                             .nanoseconds = file.st_mtim.tv_nsec };
    int status = tell(channel, MESSAGE_PARCEL, &parcel, err);
    if (status == 0 && is_directory)
        return send_members(channel, fd, place, err);
    if (status == 0)
        status = send_contents(channel, fd, place->path, err);
    close(fd);
    return status;
}

int parcels_send(struct channel *channel, const char *path, struct drover_error *err)
{
    return send_entry(channel, &(struct place){ AT_FDCWD, path, path, 0 }, err);
}

static int receive_contents(struct channel *channel, int fd, const char *path,
                            struct drover_error *err)
{
    for (size_t size = 1; size > 0;) {
        struct message message;
        if (hear(channel, MESSAGE_DATA, &message, err) < 0)
            return -1;
        const struct bytes *data = &((struct stream_data *)message.body)->data;
        size = data->size;
        int status =
            write_all(fd, data->data, size) < 0 ? FAIL(err, "cannot write %s: %m", path) : 0;
        message_clear(&message);
        if (status < 0)
            return -1;
    }
    return 0;
}

static int fill_file(struct channel *channel, const struct parcel *parcel, const char *draft,
                     const struct place *place, struct drover_error *err)
{
    int fd = openat(place->parent, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    if (fd < 0)
        return FAIL(err, "cannot write %s: %m", place->path);
    int status = receive_contents(channel, fd, place->path, err);
    const struct timespec times[] = { { .tv_nsec = UTIME_NOW },
                                      { parcel->seconds, parcel->nanoseconds } };
    fchmod(fd, (mode_t)parcel->mode & ACCESSPERMS);
    futimens(fd, times);
    if (close(fd) < 0 && status == 0)
        return FAIL(err, "cannot write %s: %m", place->path);
    return status;
}

/* It is made under another name, so a link that has its name is replaced and not followed. */
static int receive_leaf(struct channel *channel, const struct parcel *parcel,
                        const struct place *place, struct drover_error *err)
{
    struct label draft = label_format(".staging.%" PRIx64, (uint64_t)random_id());
    int status = 0;
    if (parcel->kind == PARCEL_FILE)
        status = fill_file(channel, parcel, draft.text, place, err);
    else if (symlinkat(text_or(parcel->target, ""), place->parent, draft.text) < 0)
        status = FAIL(err, "cannot make the link %s: %m", place->path);
    if (status == 0 && renameat(place->parent, draft.text, place->parent, place->name) < 0)
        status = FAIL(err, "cannot write %s: %m", place->path);
    if (status < 0)
        unlinkat(place->parent, draft.text, 0);
    return status;
}

static int receive_entry(struct channel *channel, const struct parcel *parcel,
                         const struct place *place, struct drover_error *err);

static bool is_one_component(const char *name)
{
    return name && *name && !strchr(name, '/') && !text_equal(name, ".") && !text_equal(name, "..");
}

/* Returns 1 after a member, and 0 at the directory's end. */
static int receive_member(struct channel *channel, int fd, const struct place *place,
                          struct drover_error *err)
{
    struct message message;
    if (hear(channel, MESSAGE_PARCEL, &message, err) < 0)
        return -1;
    const struct parcel *parcel = message.body;
    int status = 0;
    if (parcel->kind != PARCEL_NONE && is_one_component(parcel->name) && place->depth < MAX_DEPTH) {
        char *path = path_join(place->path, parcel->name);
        struct place inner = { fd, parcel->name, path, place->depth + 1 };
        status = receive_entry(channel, parcel, &inner, err) < 0 ? -1 : 1;
        free(path);
    } else if (parcel->kind != PARCEL_NONE) {
        status = FAIL(err, "the other host sent a name that does not belong in %s", place->path);
    }
    message_clear(&message);
    return status;
}

/* Its owner has to be able to fill and to remove a new one. One that is there keeps its mode. */
static int provide_directory(const struct place *place, mode_t mode)
{
    mode_t mask = umask(0);
    int status = mkdirat(place->parent, place->name, (mode & ACCESSPERMS) | S_IRWXU);
    umask(mask);
    if (status < 0 && errno != EEXIST)
        return -1;
    return openat(place->parent, place->name,
                  O_RDONLY | O_DIRECTORY | O_CLOEXEC | (place->depth ? O_NOFOLLOW : 0));
}

static int receive_entry(struct channel *channel, const struct parcel *parcel,
                         const struct place *place, struct drover_error *err)
{
    if (parcel->kind == PARCEL_FILE || (parcel->kind == PARCEL_LINK && place->depth))
        return receive_leaf(channel, parcel, place, err);
    if (parcel->kind != PARCEL_DIRECTORY)
        return FAIL(err, "the other host sent an unknown kind of file for %s", place->path);
    int fd = provide_directory(place, (mode_t)parcel->mode);
    if (fd < 0)
        return FAIL(err, "cannot make the directory %s: %m", place->path);
    int status;
    while ((status = receive_member(channel, fd, place, err)) > 0)
        continue;
    close(fd);
    return status;
}

static int receive_top(struct channel *channel, const struct parcel *parcel, const char *path,
                       struct drover_error *err)
{
    if (parcel->kind == PARCEL_NONE)
        return NOT_FOUND(err, "there is no %s", path);
    char *name = staging_name(path);
    char *above = xstrdup(path);
    int parent = open(dirname(above), O_PATH | O_DIRECTORY | O_CLOEXEC);
    int status =
        parent < 0 ? FAIL(err, "cannot write %s: %m", path)
                   : receive_entry(channel, parcel, &(struct place){ parent, name, path, 0 }, err);
    close_fd(&parent);
    free(above);
    free(name);
    return status;
}

int parcels_receive(struct channel *channel, const char *path, struct drover_error *err)
{
    struct message message;
    if (hear(channel, MESSAGE_PARCEL, &message, err) < 0)
        return -1;
    int status = receive_top(channel, message.body, path, err);
    message_clear(&message);
    return status;
}

int parcels_receive_file(struct channel *channel, int fd, struct drover_error *err)
{
    struct message message;
    if (hear(channel, MESSAGE_PARCEL, &message, err) < 0)
        return -1;
    int64_t kind = ((struct parcel *)message.body)->kind;
    message_clear(&message);
    if (kind == PARCEL_FILE)
        return receive_contents(channel, fd, "the job's output", err);
    return kind == PARCEL_NONE ? 0 : FAIL(err, "the job's output is not a plain file");
}
