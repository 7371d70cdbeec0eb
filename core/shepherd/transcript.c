#include "shepherd/transcript.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/files.h"
#include "shepherd/identity.h"
#include "shepherd/launch.h"
#include "shepherd/steps.h"
#include "shepherd/streams.h"

enum {
    MAX_KEPT = 1024 * 1024, /* of each stream in each stage; the rest is dropped */
    READS_PER_TURN = MAX_KEPT / STREAM_CHUNK,
    TRACK_COUNT = 2
};

struct track {
    int stream;
    int reading;
    int writing; /* open for the whole run, as a method may leave a daemon that writes */
    struct buffer kept;
};

struct transcript {
    struct track tracks[TRACK_COUNT];
};

int transcript_open(struct shepherd *shepherd, struct drover_error *err)
{
    if (shepherd->transcript)
        return 0;
    struct transcript *transcript = xalloc(sizeof *transcript);
    int status = 0;
    for (int i = 0; i < TRACK_COUNT; i++) {
        int ends[2] = { -1, -1 };
        if (pipe2(ends, O_CLOEXEC) < 0)
            status = FAIL(err, "cannot make a pipe: %m");
        else
            set_nonblocking(ends[0]);
        transcript->tracks[i] =
            (struct track){ .stream = STDOUT_FILENO + i, .reading = ends[0], .writing = ends[1] };
    }
    if (status < 0)
        transcript_destroy(transcript);
    else
        shepherd->transcript = transcript;
    return status;
}

void transcript_destroy(struct transcript *transcript)
{
    for (int i = 0; transcript && i < TRACK_COUNT; i++) {
        close_fd(&transcript->tracks[i].reading);
        close_fd(&transcript->tracks[i].writing);
        buffer_clear(&transcript->tracks[i].kept);
    }
    free(transcript);
}

int transcript_join(const struct transcript *transcript, const struct login *user,
                    struct drover_error *err)
{
    for (int i = 0; i < TRACK_COUNT; i++) {
        const struct track *track = &transcript->tracks[i];
        if (identity_give(user, track->writing) < 0 || dup2(track->writing, track->stream) < 0)
            return FAIL(err, "cannot connect its output: %m");
    }
    return 0;
}

void transcript_watch(const struct transcript *transcript, struct poll_set *set)
{
    for (int i = 0; transcript && i < TRACK_COUNT; i++)
        *ARRAY_PUSH(set) = (struct pollfd){ .fd = transcript->tracks[i].reading, .events = POLLIN };
}

static void read_track(struct track *track)
{
    char chunk[STREAM_CHUNK];
    for (int reads = 0; reads < READS_PER_TURN; reads++) {
        ssize_t got = read(track->reading, chunk, sizeof chunk);
        if (got <= 0)
            return;
        buffer_add(&track->kept, chunk, MIN((size_t)got, MAX_KEPT - track->kept.size));
    }
}

void transcript_read(struct transcript *transcript)
{
    for (int i = 0; transcript && i < TRACK_COUNT; i++)
        read_track(&transcript->tracks[i]);
}

static _Noreturn void write_files(void *argument)
{
    const struct shepherd *shepherd = ((const struct launch *)argument)->shepherd;
    struct drover_error ignored; /* the job meets the same trouble, and reports it */
    if (identity_assume(&shepherd->start.login, &ignored) < 0)
        _exit(EXIT_FAILURE);
    for (int i = 0; i < TRACK_COUNT; i++) {
        const struct track *track = &shepherd->transcript->tracks[i];
        if (track->kept.size == 0)
            continue;
        char *path = streams_path(&shepherd->start, track->stream);
        int fd = streams_open_output(path, false);
        if (fd >= 0)
            write_all(fd, track->kept.data, track->kept.size);
        free(path);
    }
    _exit(EXIT_SUCCESS);
}

bool transcript_deliver(struct shepherd *shepherd)
{
    struct transcript *transcript = shepherd->transcript;
    transcript_read(transcript);
    if (!transcript || transcript->tracks[0].kept.size + transcript->tracks[1].kept.size == 0)
        return false;
    if (!shepherd->start.job.spec.interactive)
        steps_start_helper(shepherd, &shepherd->method, write_files);
    for (int i = 0; i < TRACK_COUNT; i++) {
        struct track *track = &transcript->tracks[i];
        if (shepherd->main.relay)
            relay_tell(shepherd->main.relay, track->stream, &track->kept, shepherd->attachment.pty);
        buffer_clear(&track->kept);
    }
    return shepherd->method.pid;
}
