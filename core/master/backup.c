/*
 * Serving `drover backup`. The rows are copied to a file between two commits. The logs only grow,
 * so they follow in slices while the cluster goes on, as far as they had got by then.
 */
#include <fcntl.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "master/archive.h"
#include "master/requests.h"

#define CHUNK_SIZE (256 * KIB)

struct backup {
    struct errand errand;
    struct session *session;
    char *directory;
    char *host;
    FILE *rows; /* NULL before the first step, and once it has been sent */
    struct archive_cursor cursor;
    EVP_MD_CTX *hash; /* NULL before the first step */
    struct buffer chunk;
    bool is_complete;
    int status;
    struct drover_error error;
};

static int add_to_chunk(void *context, const struct archive_entry *entry, struct drover_error *err)
{
    (void)err;
    message_encode(&((struct backup *)context)->chunk, MESSAGE_ARCHIVE_ENTRY, entry);
    return 0;
}

static int spill(struct backup *backup, struct drover_error *err)
{
    bool is_written = backup->chunk.size == 0 ||
                      fwrite(backup->chunk.data, backup->chunk.size, 1, backup->rows) == 1;
    buffer_clear(&backup->chunk);
    return is_written ? 0 : FAIL(err, "cannot write a copy in %s: %m", backup->directory);
}

static int add_to_file(void *context, const struct archive_entry *entry, struct drover_error *err)
{
    add_to_chunk(context, entry, err);
    return spill(context, err);
}

static int open_copy(struct backup *backup, struct drover_error *err)
{
    char *path = path_join(backup->directory, "backup.XXXXXX");
    int fd = mkostemp(path, O_CLOEXEC);
    backup->rows = fd >= 0 && unlink(path) == 0 ? fdopen(fd, "w+") : NULL;
    free(path);
    if (backup->rows)
        return 0;
    close_fd(&fd);
    return FAIL(err, "cannot make a file in %s: %m", backup->directory);
}

static int copy_rows(struct backup *backup, struct store *store, struct drover_error *err)
{
    backup->hash = EVP_MD_CTX_new();
    if (!backup->hash || !EVP_DigestInit(backup->hash, EVP_sha256()))
        return FAIL(err, "OpenSSL offers no SHA-256");
    if (open_copy(backup, err) < 0)
        return -1;
    buffer_add_text(&backup->chunk, ARCHIVE_HEAD);
    message_encode(&backup->chunk, MESSAGE_STATUS,
                   &(struct status){ .host = backup->host, .start_time = clock_now() });
    if (archive_read_rows(store, &backup->cursor, add_to_file, backup, err) < 0)
        return -1;
    if (fflush(backup->rows) != 0 || fseek(backup->rows, 0, SEEK_SET) < 0)
        return FAIL(err, "cannot write a copy in %s: %m", backup->directory);
    return 0;
}

static int read_copy(struct backup *backup, struct drover_error *err)
{
    size_t got = fread(buffer_reserve(&backup->chunk, CHUNK_SIZE), 1, CHUNK_SIZE, backup->rows);
    buffer_grew(&backup->chunk, got);
    if (ferror(backup->rows))
        return FAIL(err, "cannot read the copy in %s: %m", backup->directory);
    if (got < CHUNK_SIZE) {
        fclose(backup->rows);
        backup->rows = NULL;
    }
    return 0;
}

static void add_checksum(struct backup *backup)
{
    struct digest sum;
    EVP_DigestFinal(backup->hash, sum.bytes, NULL);
    buffer_add(&backup->chunk, sum.bytes, sizeof sum.bytes);
    backup->is_complete = true;
}

static void take_step(struct errand *errand, struct store *store)
{
    struct backup *backup = CONTAINER_OF(errand, struct backup, errand);
    struct drover_error *err = &backup->error;
    if (!backup->hash)
        backup->status = copy_rows(backup, store, err);
    else if (backup->rows)
        backup->status = read_copy(backup, err);
    else
        backup->status = archive_read_logs(store, &backup->cursor, add_to_chunk, backup, err);
    if (backup->status < 0)
        return;
    EVP_DigestUpdate(backup->hash, buffer_text(&backup->chunk), backup->chunk.size);
    if (!backup->cursor.log)
        add_checksum(backup);
}

static void end_step(struct errand *errand, bool durable)
{
    struct backup *backup = CONTAINER_OF(errand, struct backup, errand);
    if (durable)
        session_wake(backup->session);
    session_release(backup->session);
}

static void send_chunk(struct backup *backup)
{
    for (size_t sent = 0, size; sent < backup->chunk.size; sent += size) {
        size = backup->chunk.size - sent < CHUNK_SIZE ? backup->chunk.size - sent : CHUNK_SIZE;
        session_reply(backup->session, MESSAGE_DATA,
                      &(struct stream_data){ .data = { backup->chunk.data + sent, size } });
    }
    buffer_clear(&backup->chunk);
}

static int back_up(struct session *session, void *request, struct drover_error *err)
{
    (void)request;
    struct backup *backup = session->work;
    struct master *master = session->master;
    if (!session->is_manager)
        return DENIED(err, "%s must be a manager to take a backup", session->user.name);
    if (!backup->session)
        *backup = (struct backup){ .errand = { .read = take_step, .done = end_step },
                                   .session = session,
                                   .directory = path_join(master->daemon.root, PATH_STORE),
                                   .host = master->daemon.host };
    if (backup->status < 0)
        return FAIL(err, "%s", backup->error.message);
    send_chunk(backup);
    if (backup->is_complete)
        return REQUEST_DONE;
    session_hold(session);
    journal_post(master->journal, &backup->errand);
    return REQUEST_WAITING;
}

static void clear_backup(void *work)
{
    struct backup *backup = work;
    if (backup->rows)
        fclose(backup->rows);
    EVP_MD_CTX_free(backup->hash);
    buffer_clear(&backup->chunk);
    free(backup->directory);
}

const struct request_handler back_up_handler = { .serve = back_up,
                                                 .work_size = sizeof(struct backup),
                                                 .clear_work = clear_backup };
