/* The newer calls for SHA-256 load all of OpenSSL's algorithms first, which takes 2 MiB. */
#define OPENSSL_API_COMPAT 10101

#include "master/store.h"

#include <inttypes.h>
#include <openssl/sha.h>
#include <string.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/saved_text.h"
#include "base/units.h"
#include "wire/codec.h"

#define DEFAULT_STORE "sqlite"
#define POSTGRES_STORE "postgres"
#define POSTGRES_SCHEME "postgresql"
#define SCHEME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define MAX_LOCATION (16 * KIB)

_Static_assert(SHA256_DIGEST_LENGTH == DROVER_DIGEST_SIZE, "digests are SHA-256");

/*
 * The hash has to be a strong one: a user who could make a collision could swap another's script.
 */
struct digest digest_of(const struct bytes *content)
{
    struct digest digest = { 0 };
    if (content->size == 0)
        return digest;
    SHA256_CTX hash;
    SHA256_Init(&hash);
    SHA256_Update(&hash, content->data, content->size);
    SHA256_Final(digest.bytes, &hash);
    return digest;
}

bool digest_equal(const struct digest *a, const struct digest *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool digest_is_none(const struct digest *digest)
{
    return digest_equal(digest, &(struct digest){ 0 });
}

/* The caller frees it. NULL if there is none, and then the error's code says whether that is all.
 */
static char *read_location(const char *directory, struct drover_error *err)
{
    char *path = path_join(directory, STORE_LOCATION);
    struct buffer text = { 0 };
    struct texts lines = { 0 };
    if (read_file(path, MAX_LOCATION, &text, err) == 0 &&
        saved_text_normalise(&text, path, err) == 0) {
        texts_split(&lines, buffer_text(&text), " \t\r\n");
        error_set(err, DROVER_ERROR_INVALID, "%s must hold one URL, with no blank in it", path);
    }
    char *location = lines.count == 1 ? xstrdup(lines.items[0]) : NULL;
    texts_clear(&lines);
    buffer_clear(&text);
    free(path);
    return location;
}

/* A URL's scheme names its plugin. */
static struct plugin *load_for(const char *url, struct drover_error *err)
{
    size_t length = strspn(url, SCHEME_CHARACTERS);
    if (length == 0 || !text_starts_with(url + length, "://")) {
        error_set(err, DROVER_ERROR_INVALID,
                  "a store is " DEFAULT_STORE ", or a URL such as " POSTGRES_SCHEME
                  "://HOST/DATABASE");
        return NULL;
    }
    char *scheme = xmemdup(url, length);
    const char *name = text_equal(scheme, POSTGRES_SCHEME) ? POSTGRES_STORE : scheme;
    struct plugin *plugin = plugin_load(name, DROVER_KIND_STORE, err);
    free(scheme);
    return plugin;
}

int store_init(struct store *store, const char *root, const char *name, struct drover_error *err)
{
    store->location = path_join(root, name);
    char *url = read_location(store->location, err);
    if (!url && err->code != DROVER_ERROR_NOT_FOUND)
        return -1;
    if (url && strcasecmp(url, DEFAULT_STORE) != 0) {
        text_replace(&store->location, url);
        store->plugin = load_for(url, err);
    } else {
        store->plugin = plugin_load(DEFAULT_STORE, DROVER_KIND_STORE, err);
    }
    free(url);
    return store->plugin ? 0 : -1;
}

bool store_is_shared(const struct store *store)
{
    const struct drover_store_ops *ops = &store->plugin->ops.store;
    return ops->read_lease && ops->swap_lease && ops->fence;
}

/* Passes on the status of a read. */
static int note_loss(struct store *store, int status, const struct drover_error *err)
{
    if (status < 0 && err->code == DROVER_ERROR_UNREACHABLE && !store->lost.code)
        store->lost = *err;
    return status;
}

int store_read_raw_rows(struct store *store, int table, drover_store_visit *visit, void *context,
                        struct drover_error *err)
{
    int status =
        store->plugin->ops.store.read_rows(store->handle, table, INT64_MIN, visit, context, err);
    return note_loss(store, status, err);
}

void store_close(struct store *store)
{
    if (store->handle)
        store->plugin->ops.store.close(store->handle);
    store->handle = NULL;
    store->has_views = false;
}

void store_destroy(struct store *store)
{
    store_close(store);
    plugin_unload(store->plugin);
    free(store->location);
}

int store_open(struct store *store, bool create, struct drover_error *err)
{
    store_close(store);
    store->lost.code = 0;
    const struct drover_store_ops *ops = &store->plugin->ops.store;
    if (ops->open(&core_services, store->location, create, &store->handle, err) < 0)
        return -1;
    if (store_is_shared(store))
        ops->fence(store->handle, store->epoch);
    return 0;
}

int store_commit(struct store *store, const struct drover_store_change *first,
                 struct drover_error *err)
{
    return store->plugin->ops.store.commit(store->handle, first, err);
}

int store_decode_row(void *row_reader, int64_t key, const void *data, size_t size,
                     struct drover_error *err)
{
    const struct row_reader *reader = row_reader;
    void *record = xalloc(reader->schema->size);
    int status = codec_decode_stored(reader->schema, data, size, record, err);
    if (status == 0)
        status = reader->visit(reader->context, key, record, err);
    record_clear(reader->schema, record);
    free(record);
    if (status < 0)
        return FAIL_IN(err, "the store is damaged at row %" PRId64 " of table %d", key,
                       reader->table);
    return 0;
}

int store_read_rows(struct store *store, enum table table, int64_t from,
                    const struct schema *schema, store_visit *visit, void *context,
                    struct drover_error *err)
{
    struct row_reader reader = { table, schema, visit, context };
    int status = store->plugin->ops.store.read_rows(store->handle, table, from, store_decode_row,
                                                    &reader, err);
    return note_loss(store, status, err);
}

static int copy_blob(void *content, int64_t key, const void *data, size_t size,
                     struct drover_error *err)
{
    (void)key;
    (void)err;
    *(struct bytes *)content = bytes_copy(data, size);
    return 0;
}

int store_read_blob(struct store *store, const struct digest *digest, struct bytes *content,
                    struct drover_error *err)
{
    *content = (struct bytes){ 0 };
    if (digest_is_none(digest))
        return 0;
    int status =
        store->plugin->ops.store.read_blob(store->handle, digest->bytes, copy_blob, content, err);
    if (note_loss(store, status, err) < 0)
        return -1;
    return content->data ? 0
                         : NOT_FOUND(err, "the job's script or environment is not in the store");
}

int store_read_log(struct store *store, struct drover_store_query query, drover_store_visit *visit,
                   void *context, struct drover_error *err)
{
    query.size = sizeof query;
    int status = store->plugin->ops.store.read_log(store->handle, &query, visit, context, err);
    return note_loss(store, status, err);
}

struct entry_reader {
    const struct schema *schema;
    store_visit *visit;
    void *context;
    int count;
};

static int decode_entry(void *context, int64_t number, const void *data, size_t size,
                        struct drover_error *err)
{
    struct entry_reader *reader = context;
    reader->count++;
    void *record = xalloc(reader->schema->size);
    int status = codec_decode_stored(reader->schema, data, size, record, err);
    if (status == 0)
        status = reader->visit(reader->context, number, record, err);
    record_clear(reader->schema, record);
    free(record);
    return status < 0 ? FAIL_IN(err, "the store is damaged at entry %" PRId64 " of a log", number)
                      : 0;
}

int store_read_entries(struct store *store, struct drover_store_query query,
                       const struct schema *schema, store_visit *visit, void *context,
                       struct drover_error *err)
{
    struct entry_reader reader = { .schema = schema, .visit = visit, .context = context };
    return store_read_log(store, query, decode_entry, &reader, err) < 0 ? -1 : reader.count;
}

bool store_offers_sql(const struct store *store)
{
    const struct drover_store_ops *ops = &store->plugin->ops.store;
    return ops->open_views && ops->add_to_views && ops->prune && ops->query;
}

/* After a failure it is in doubt how far the views reach, so the store is asked again. */
static int note_views(struct store *store, int status, const struct drover_error *err)
{
    store->has_views = status == 0;
    return note_loss(store, status, err);
}

int store_open_views(struct store *store, const struct drover_sql_view *first,
                     struct drover_error *err)
{
    if (store->has_views)
        return 0;
    int status = store->plugin->ops.store.open_views(store->handle, first, &store->viewed, err);
    return note_views(store, status, err);
}

int store_add_to_views(struct store *store, const struct drover_sql_row *first, int64_t last,
                       struct drover_error *err)
{
    int status = first ? store->plugin->ops.store.add_to_views(store->handle, first, err) : 0;
    if (status == 0)
        store->viewed = last;
    return note_views(store, status, err);
}

int store_prune(struct store *store, enum drover_store_log log, const struct integers *numbers,
                struct drover_error *err)
{
    const struct drover_store_ops *ops = &store->plugin->ops.store;
    int status = ops->prune(store->handle, log, numbers->items, numbers->count, err);
    return note_views(store, status, err);
}

int store_query(const struct store *store, struct drover_sql_query query, struct drover_error *err)
{
    query.size = sizeof query;
    return store->plugin->ops.store.query(&core_services, store->location, &query, err);
}
