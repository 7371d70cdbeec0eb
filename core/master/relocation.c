#include "master/relocation.h"

#include <fcntl.h>
#include <inttypes.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "master/archive.h"
#include "master/election.h"
#include "master/rows.h"
#include "wire/codec.h"
#include "wire/message.h"

#define PUBLIC_FILE 0644

/* Nothing tells how many numbers the lost cluster has handed out since its backup. */
enum {
    NUMBERS_SKIPPED = 1000000,
    MS_FOR_ONE_MORE = 10,
    EVENTS_SKIPPED_A_JOB = 1000,
};

struct restoration {
    struct archive_writer writer;
    int64_t first_job; /* or 0 */
    int64_t age;       /* of the backup, in milliseconds */
    char *host;
};

/* All grow with the age, so that a second restore of one backup gets ahead of the first. */
static int skip_numbers(const struct restoration *restoration, struct counters *counters,
                        struct drover_error *err)
{
    if (restoration->first_job && restoration->first_job <= counters->job)
        return INVALID(err, "the backup has jobs up to %" PRId64 "; choose a higher --first-job",
                       counters->job);
    int64_t skipped = NUMBERS_SKIPPED + restoration->age / MS_FOR_ONE_MORE;
    counters->job = restoration->first_job ? restoration->first_job - 1 : counters->job + skipped;
    counters->event += skipped * EVENTS_SKIPPED_A_JOB;
    counters->reservation += skipped;
    counters->epoch += skipped;
    return 0;
}

/* A host that no longer has the run may have finished it, so it must not be sent there again. */
static void mark_as_restored(struct run_record *run)
{
    text_replace(&run->boot_id, BOOT_ID_RESTORED);
    ARRAY_EACH(boot_id, &run->further_boot_ids)
        text_replace(boot_id, BOOT_ID_RESTORED);
}

static int amend(const struct restoration *restoration, struct archive_entry *entry,
                 struct drover_error *err)
{
    bool is_run = entry->table == TABLE_RUNS;
    if (entry->action != DROVER_STORE_PUT_ROW || (!is_run && entry->table != TABLE_COUNTERS))
        return 0;
    const struct schema *schema = is_run ? &run_record_schema : &counters_schema;
    void *record = xalloc(schema->size);
    int status = codec_decode_stored(schema, entry->data.data, entry->data.size, record, err);
    if (status == 0 && is_run)
        mark_as_restored(record);
    else if (status == 0)
        status = skip_numbers(restoration, record, err);
    bytes_clear(&entry->data);
    entry->data = codec_encode_bytes(schema, record);
    record_clear(schema, record);
    free(record);
    return status;
}

static int take_frame(struct restoration *restoration, struct message *message,
                      struct drover_error *err)
{
    if (message->type == MESSAGE_STATUS) {
        const struct status *origin = message->body;
        text_replace(&restoration->host, origin->host);
        restoration->age = MAX(clock_now() - origin->start_time, 0);
        return 0;
    }
    if (message->type != MESSAGE_ARCHIVE_ENTRY || !restoration->host)
        return FAIL(err, "it holds what this Drover does not know; upgrade Drover");
    if (amend(restoration, message->body, err) < 0)
        return -1;
    return archive_write(&restoration->writer, message->body, err);
}

static int pour(struct restoration *restoration, const struct buffer *frames,
                struct drover_error *err)
{
    int status = 0;
    for (size_t offset = strlen(ARCHIVE_HEAD); status == 0 && offset < frames->size;) {
        struct message message;
        int decoded = message_decode_stored(frames, &offset, &message, err);
        if (decoded <= 0)
            return decoded < 0 ? -1 : FAIL(err, "it ends within an entry");
        status = take_frame(restoration, &message, err);
        message_clear(&message);
    }
    return status < 0 ? -1 : archive_finish(&restoration->writer, err);
}

static bool begins_with(const struct buffer *file, const char *text)
{
    return file->size >= strlen(text) && memcmp(file->data, text, strlen(text)) == 0;
}

/* Leaves the checksum off. */
static int check_backup(struct buffer *file, struct drover_error *err)
{
    if (!begins_with(file, ARCHIVE_MAGIC))
        return INVALID(err, "it is not a file from \"drover backup\"");
    if (!begins_with(file, ARCHIVE_HEAD))
        return INVALID(err, "it has a newer format than this Drover reads; upgrade Drover");
    struct digest sum;
    bool is_long_enough = file->size > strlen(ARCHIVE_HEAD) + sizeof sum.bytes;
    file->size -= is_long_enough ? sizeof sum.bytes : 0;
    SHA256((const unsigned char *)file->data, file->size, sum.bytes);
    if (!is_long_enough || memcmp(sum.bytes, file->data + file->size, sizeof sum.bytes) != 0)
        return INVALID(err, "it is damaged or cut short; take another copy");
    return 0;
}

static int map_file(const char *path, struct buffer *file, struct drover_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) < 0) {
        close_fd(&fd);
        return FAIL(err, "%m");
    }
    *file = (struct buffer){ .size = (size_t)status.st_size };
    file->data = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, fd, 0);
    close_fd(&fd);
    return file->data == MAP_FAILED ? INVALID(err, "it is empty, or not a plain file") : 0;
}

static int open_empty(struct store *store, const char *root, const char *name,
                      struct drover_error *err)
{
    if (store_init(store, root, name, err) < 0 || store_open(store, true, err) < 0)
        return -1;
    return archive_check_empty(store, err);
}

static int name_host(const char *root, const char *host, struct drover_error *err)
{
    char *path = path_join(root, PATH_MASTER_NAME);
    char *line = xformat("%s\n", host);
    int status = replace_file(path, line, PUBLIC_FILE, err);
    free(line);
    free(path);
    return status;
}

int relocation_restore(const struct daemon *daemon, const char *path, int64_t first_job,
                       struct drover_error *err)
{
    struct buffer file;
    if (map_file(path, &file, err) < 0)
        return FAIL_IN(err, "cannot restore %s", path);
    size_t mapped = file.size;
    struct store store = { 0 };
    struct restoration restoration = { .writer.store = &store, .first_job = first_job };
    int status = check_backup(&file, err);
    if (status == 0)
        status = open_empty(&store, daemon->root, PATH_STORE, err);
    if (status == 0)
        status = pour(&restoration, &file, err);
    if (status == 0)
        status = name_host(daemon->root, restoration.host, err);
    archive_writer_clear(&restoration.writer);
    free(restoration.host);
    store_destroy(&store);
    munmap(file.data, mapped);
    return status < 0 ? FAIL_IN(err, "cannot restore %s", path) : 0;
}

static int copy_store(struct store *from, struct store *to, struct drover_error *err)
{
    struct archive_writer writer = { .store = to };
    struct archive_cursor cursor;
    int status = archive_read_rows(from, &cursor, archive_write, &writer, err);
    while (status == 0 && cursor.log)
        status = archive_read_logs(from, &cursor, archive_write, &writer, err);
    if (status == 0)
        status = archive_finish(&writer, err);
    archive_writer_clear(&writer);
    return status;
}

static int swap_directories(const char *root, struct drover_error *err)
{
    char *present = path_join(root, PATH_STORE);
    char *next = path_join(root, PATH_NEW_STORE);
    int status = sync_directory(next, err);
    if (status == 0 && renameat2(AT_FDCWD, next, AT_FDCWD, present, RENAME_EXCHANGE) < 0)
        status = FAIL(err, "cannot swap %s and %s: %m", next, present);
    free(next);
    free(present);
    return status;
}

static int fill_new_store(struct store *old, const char *root, struct drover_error *err)
{
    struct store next = { 0 };
    int status = open_empty(&next, root, PATH_NEW_STORE, err);
    if (status == 0)
        status = copy_store(old, &next, err);
    store_destroy(&next);
    return status;
}

/* The old store stays marked as left, so that no master that stood by can lead in it. */
int relocation_migrate(const struct daemon *daemon, struct drover_error *err)
{
    struct store old = { 0 };
    if (store_init(&old, daemon->root, PATH_STORE, err) < 0 || store_open(&old, false, err) < 0 ||
        election_seize(&old, daemon->host, err) < 0) {
        store_destroy(&old);
        return -1;
    }
    int status = fill_new_store(&old, daemon->root, err);
    if (!store_is_shared(&old))
        store_close(&old); /* before its files move */
    if (status == 0)
        status = swap_directories(daemon->root, err);
    struct drover_error later;
    if (status < 0)
        election_release(&old, &later);
    store_destroy(&old);
    return status;
}
