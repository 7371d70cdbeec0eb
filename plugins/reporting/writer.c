#include "writer.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define FILE_NAME "default/common/reporting"
#define BOOKMARK_NAME "default/common/.reporting-bookmark"

enum {
    PAUSE_SECONDS = 1 /* between two saves of the bookmark, and two attempts that fail */
};

struct writer {
    const struct drover_services *core;
    pthread_t thread;
    char *path;
    char *bookmark_path;
    int64_t newest; /* when it was started */

    /* Only its thread uses these. */
    struct report_file file;
    bool is_failing;
    bool cannot_rotate;
    bool is_unsaved;
    struct timespec save_time;

    pthread_mutex_t lock; /* for what follows */
    pthread_cond_t changed;
    int64_t origin;
    bool has_offer;
    char *text;
    int64_t position;
    struct rotation rotation;
    bool is_stopping;
};

static struct timespec after_pause(void)
{
    struct timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    moment.tv_sec += PAUSE_SECONDS;
    return moment;
}

static bool is_past(const struct timespec *moment)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec > moment->tv_sec ||
           (now.tv_sec == moment->tv_sec && now.tv_nsec >= moment->tv_nsec);
}

/* Logs the first of a series of failures, and pauses. Returns whether to try again. */
static bool bear_failure(struct writer *writer, const char *path)
{
    if (!writer->is_failing)
        writer->core->log(DROVER_LOG_WARNING, "cannot write %s: %s; it will catch up later", path,
                          strerror(errno));
    writer->is_failing = true;
    struct timespec end = after_pause();
    pthread_mutex_lock(&writer->lock);
    while (!writer->is_stopping && !is_past(&end))
        pthread_cond_clockwait(&writer->changed, &writer->lock, CLOCK_MONOTONIC, &end);
    bool tries_again = !writer->is_stopping;
    pthread_mutex_unlock(&writer->lock);
    return tries_again;
}

static bool open_file(struct writer *writer)
{
    while (report_file_open(&writer->file) < 0)
        if (!bear_failure(writer, writer->bookmark_path))
            return false;
    /* A bookmark can be ahead of a store that came back from a backup. */
    int64_t *position = &writer->file.bookmark.position;
    if (*position == NO_POSITION || *position > writer->newest)
        *position = writer->newest;
    pthread_mutex_lock(&writer->lock);
    writer->origin = *position;
    pthread_mutex_unlock(&writer->lock);
    return true;
}

/* Returns false if it was stopped before it could. */
static bool append(struct writer *writer, const char *text, int64_t position)
{
    while (report_file_append(&writer->file, text, strlen(text), position) < 0)
        if (!bear_failure(writer, writer->path))
            return false;
    writer->is_failing = false;
    if (!writer->is_unsaved)
        writer->save_time = after_pause();
    writer->is_unsaved = true;
    return true;
}

static void rotate(struct writer *writer, struct rotation rotation)
{
    bool has_failed = report_file_rotate(&writer->file, rotation) < 0;
    if (has_failed && !writer->cannot_rotate)
        writer->core->log(DROVER_LOG_WARNING, "cannot rotate %s: %s; it goes on growing",
                          writer->path, strerror(errno));
    writer->cannot_rotate = has_failed;
}

/* A failure costs nothing yet: the last bookmark still holds. */
static void save(struct writer *writer)
{
    writer->is_unsaved = report_file_save(&writer->file) < 0;
    writer->save_time = after_pause();
}

static bool is_save_due(const struct writer *writer)
{
    return writer->is_unsaved && is_past(&writer->save_time);
}

/* Waits for an offer or the time to save, and deals with it. Returns whether to go on. */
static bool take_turn(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    while (!writer->has_offer && !writer->is_stopping && !is_save_due(writer)) {
        if (writer->is_unsaved)
            pthread_cond_clockwait(&writer->changed, &writer->lock, CLOCK_MONOTONIC,
                                   &writer->save_time);
        else
            pthread_cond_wait(&writer->changed, &writer->lock);
    }
    bool has_offer = writer->has_offer;
    bool goes_on = has_offer || !writer->is_stopping;
    char *text = writer->text;
    int64_t position = writer->position;
    struct rotation rotation = writer->rotation;
    writer->has_offer = false;
    writer->text = NULL;
    pthread_mutex_unlock(&writer->lock);

    if (has_offer)
        goes_on = append(writer, text ? text : "", position);
    if (has_offer && goes_on)
        rotate(writer, rotation);
    free(text);
    if (is_save_due(writer))
        save(writer);
    return goes_on;
}

static void *write_file(void *argument)
{
    struct writer *writer = argument;
    if (!open_file(writer))
        return NULL;
    bool goes_on = append(writer, "", writer->file.bookmark.position);
    while (goes_on)
        goes_on = take_turn(writer);
    save(writer);
    report_file_close(&writer->file);
    return NULL;
}

static char *path_in(const char *directory, const char *name)
{
    char *path = NULL;
    return asprintf(&path, "%s/%s", directory, name) < 0 ? NULL : path;
}

static void destroy(struct writer *writer)
{
    free(writer->text);
    free(writer->path);
    free(writer->bookmark_path);
    free(writer);
}

struct writer *writer_start(const struct drover_services *core, const char *directory,
                            int64_t newest)
{
    struct writer *writer = malloc(sizeof *writer);
    if (!writer)
        return NULL;
    *writer = (struct writer){ .core = core,
                               .path = path_in(directory, FILE_NAME),
                               .bookmark_path = path_in(directory, BOOKMARK_NAME),
                               .newest = newest,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .changed = PTHREAD_COND_INITIALIZER,
                               .origin = NO_POSITION };
    writer->file.path = writer->path;
    writer->file.bookmark_path = writer->bookmark_path;
    if (writer->path && writer->bookmark_path &&
        pthread_create(&writer->thread, NULL, write_file, writer) == 0)
        return writer;
    destroy(writer);
    return NULL;
}

int64_t writer_origin(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    int64_t origin = writer->origin;
    pthread_mutex_unlock(&writer->lock);
    return origin;
}

bool writer_offer(struct writer *writer, char *text, int64_t position, struct rotation rotation)
{
    pthread_mutex_lock(&writer->lock);
    bool is_taken = !writer->has_offer;
    if (is_taken) {
        writer->has_offer = true;
        writer->text = text;
        writer->position = position;
        writer->rotation = rotation;
        pthread_cond_signal(&writer->changed);
    }
    pthread_mutex_unlock(&writer->lock);
    return is_taken;
}

void writer_stop(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->is_stopping = true;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

void writer_finish(struct writer *writer)
{
    pthread_join(writer->thread, NULL);
    destroy(writer);
}
