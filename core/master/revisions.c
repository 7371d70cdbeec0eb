/* Past revisions of the configuration, read from the store off the loop. */
#include <inttypes.h>
#include <sys/param.h>

#include "master/requests.h"

enum {
    REVISIONS_AT_ONCE = 16 /* commits wait while they are read */
};

struct revision_reader {
    struct errand errand;
    struct session *session;
    int64_t next;
    int64_t last;
    bool with_objects;

    /* One read from the store. */
    int64_t stop_at; /* the first revision that it leaves */
    struct buffer frames;
    int status;
    struct drover_error error;
};

static int add_revision(void *context, int64_t revision, void *row, struct drover_error *err)
{
    struct revision_reader *reader = context;
    if (revision != reader->next)
        return FAIL(err, "revision %" PRId64 " is missing", reader->next);
    struct config config = *(struct config *)row;
    if (!reader->with_objects)
        config.objects = (struct config_objects){ 0 };
    message_encode(&reader->frames, MESSAGE_CONFIG, &config);
    reader->next++;
    /* A store reads on to the end of a table, unless the visitor fails. */
    return reader->next == reader->stop_at ? FAIL(err, "enough has been read") : 0;
}

static void read_rows(struct errand *errand, struct store *store)
{
    struct revision_reader *reader = CONTAINER_OF(errand, struct revision_reader, errand);
    reader->stop_at = MIN(reader->next + REVISIONS_AT_ONCE, reader->last + 1);
    int status = store_read_rows(store, TABLE_CONFIG, reader->next, &config_schema, add_revision,
                                 reader, &reader->error);
    if (status == 0)
        error_set(&reader->error, DROVER_ERROR_FAILED, "revision %" PRId64 " is not in the store",
                  reader->next);
    reader->status = reader->next == reader->stop_at ? 0 : -1;
}

static void send_rows(struct errand *errand, bool durable)
{
    struct revision_reader *reader = CONTAINER_OF(errand, struct revision_reader, errand);
    struct session *session = reader->session;
    if (durable && session->link) {
        link_send_frames(session->link, &reader->frames);
        session_wake(session);
    }
    buffer_clear(&reader->frames);
    session_release(session);
}

static int begin(struct session *session, const struct revision_query *query,
                 struct drover_error *err)
{
    int64_t current = session->master->state->cluster->config.revision;
    if (query->revision < 0 || query->revision > current)
        return NOT_FOUND(err, "there is no revision %" PRId64 "; they run from 1 to %" PRId64,
                         query->revision, current);
    int64_t oldest = query->newest > 0 ? MAX(1, current - query->newest + 1) : 1;
    *(struct revision_reader *)session->work =
        (struct revision_reader){ .errand = { .read = read_rows, .done = send_rows },
                                  .session = session,
                                  .next = query->revision ? query->revision : oldest,
                                  .last = query->revision ? query->revision : current,
                                  .with_objects = query->revision != 0 };
    return 0;
}

static int read_revisions(struct session *session, void *request, struct drover_error *err)
{
    struct revision_reader *reader = session->work;
    if (!reader->session && begin(session, request, err) < 0)
        return -1;
    if (reader->status < 0)
        return FAIL(err, "%s", reader->error.message);
    if (reader->next > reader->last)
        return REQUEST_DONE;
    session_hold(session);
    journal_post(session->master->journal, &reader->errand);
    return REQUEST_WAITING;
}

const struct request_handler read_revisions_handler = { .serve = read_revisions,
                                                        .work_size =
                                                            sizeof(struct revision_reader) };
