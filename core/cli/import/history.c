/*
 * drover import accounting. It learns which runs the history has, and sends only the others, so
 * it can be repeated, interrupted, and run twice at once.
 */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/map.h"
#include "cli/accounting_reader.h"
#include "cli/import/import.h"

enum {
    MAX_CONFLICTS = 1000 /* in a row */
};

/* What tells one run from all others, as far as a line of the file keeps it. */
struct identity {
    int64_t job;
    int64_t submit_second;
    int64_t start_second;
    int64_t end_second;
    const char *host; /* one of the loader's `hosts` */
    int32_t task;
    int32_t step;
};

struct loader {
    struct drover_client *client;
    struct map hosts;         /* each name once, so that its address can stand for it */
    struct map known;         /* the identities in the history */
    struct integers own_jobs; /* those of this cluster's own that are there */
    struct history_import batch;
    struct map batched; /* the identities in the batch */
    struct import_receipt receipt;
    int64_t read;
    int64_t added;
    int64_t clashes;
    int status;
    struct drover_error err;
};

static struct identity identify(struct loader *loader, const struct accounting *record)
{
    const char *name = text_or(record->host, "");
    char *host = map_get_text(&loader->hosts, name);
    if (!host) {
        host = xformat("%s", name);
        map_put_text(&loader->hosts, host, host);
    }
    return (struct identity){ .job = record->job,
                              .submit_second = record->submit_time / MS_PER_SECOND,
                              .start_second = record->result.start_time / MS_PER_SECOND,
                              .end_second = record->result.end_time / MS_PER_SECOND,
                              .host = host,
                              .task = (int32_t)record->tasks.first,
                              .step = (int32_t)record->step };
}

static bool is_among(struct loader *loader, const struct map *identities,
                     const struct accounting *record)
{
    struct identity identity = identify(loader, record);
    return map_get(identities, &identity, sizeof identity);
}

static void add_identity(struct loader *loader, struct map *identities,
                         const struct accounting *record)
{
    struct identity identity = identify(loader, record);
    if (map_get(identities, &identity, sizeof identity))
        return;
    char *kept = xmemdup(&identity, sizeof identity);
    map_put(identities, kept, sizeof identity, kept);
}

static bool learn(void *context, void *reply)
{
    struct loader *loader = context;
    const struct accounting *record = reply;
    add_identity(loader, &loader->known, record);
    loader->batch.seen = record->number;
    if (!record->import_time)
        *ARRAY_PUSH(&loader->own_jobs) = record->job;
    return true;
}

/* Reads on in the history, and takes what has arrived there out of the batch. */
static int catch_up(struct loader *loader)
{
    int status = client_read_log(loader->client, MESSAGE_READ_HISTORY,
                                 (struct log_query){ .after = loader->batch.seen }, learn, loader,
                                 &loader->err);
    integers_sort_unique(&loader->own_jobs);
    struct accountings *records = &loader->batch.records;
    size_t kept = 0;
    ARRAY_EACH(record, records) {
        if (is_among(loader, &loader->known, record))
            record_clear(&accounting_schema, record);
        else
            records->items[kept++] = *record;
    }
    records->count = kept;
    return status;
}

static void note_sent(struct loader *loader)
{
    ARRAY_EACH(record, &loader->batch.records) {
        add_identity(loader, &loader->known, record);
        loader->added++;
        loader->clashes += integers_contain(&loader->own_jobs, record->job);
    }
    loader->batch.seen = loader->receipt.last_record;
    records_clear(&accounting_schema, &loader->batch.records);
    map_clear_and_free(&loader->batched);
}

/* A batch that is sent again because its answer was lost conflicts with itself. */
static int send_batch(struct loader *loader)
{
    for (int conflicts = 0; client_ask(loader->client, MESSAGE_IMPORT_HISTORY, &loader->batch,
                                       MESSAGE_IMPORTED, &loader->receipt, &loader->err) < 0;
         conflicts++)
        if (loader->err.code != DROVER_ERROR_CONFLICT || conflicts == MAX_CONFLICTS ||
            catch_up(loader) < 0)
            return -1;
    note_sent(loader);
    return 0;
}

static bool take_record(void *context, void *reply)
{
    struct loader *loader = context;
    struct accounting *record = reply;
    loader->read++;
    if (is_among(loader, &loader->known, record) || is_among(loader, &loader->batched, record))
        return true;
    add_identity(loader, &loader->batched, record);
    *ARRAY_PUSH(&loader->batch.records) = *record;
    *record = (struct accounting){ 0 };
    if (loader->batch.records.count == IMPORT_MAX_RECORDS)
        loader->status = send_batch(loader);
    return loader->status == 0;
}

static int load(struct loader *loader, const struct texts *paths, int64_t *bad_lines)
{
    ARRAY_EACH(path, paths)
        if (!text_equal(*path, "-") && access(*path, R_OK) < 0)
            return FAIL(&loader->err, "cannot open %s: %m", *path);
    if (catch_up(loader) < 0)
        return -1;
    ARRAY_EACH(path, paths)
        if (accounting_read_file(*path, take_record, loader, bad_lines, &loader->err) < 0 ||
            loader->status < 0)
            return -1;
    return send_batch(loader);
}

static void report(const struct loader *loader, int64_t bad_lines)
{
    say("%" PRId64 " records added, %" PRId64 " there already, %" PRId64
        " lines left out. The next job is %" PRId64 ".",
        loader->added, loader->read - loader->added, bad_lines, loader->receipt.next_job);
    if (loader->clashes)
        say("%" PRId64 " of those added have the id of a job of this cluster; qacct -j shows both. "
            "--next-job keeps further ids apart.",
            loader->clashes);
}

int import_history(struct drover_client *client, const struct texts *paths, int64_t next_job)
{
    struct loader loader = { .client = client, .batch.next_job = next_job };
    int64_t bad_lines = 0;
    int status = load(&loader, paths, &bad_lines);
    if (status == 0)
        report(&loader, bad_lines);
    else
        complain(&loader.err, EXIT_FAILURE);
    if (status < 0 && loader.added)
        say_on_stderr("%" PRId64 " records were added before that; run this again for the rest",
                      loader.added);
    record_clear(&history_import_schema, &loader.batch);
    map_clear_and_free(&loader.batched);
    map_clear_and_free(&loader.known);
    map_clear_and_free(&loader.hosts);
    ARRAY_CLEAR(&loader.own_jobs);
    return status == 0 && bad_lines == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
