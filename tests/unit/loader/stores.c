/* The store plugins, through their tables. PostgreSQL's cases need `tests/postgres with`. */
#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loader/loader.h"
#include "support/chance.h"
#include "support/sandbox.h"
#include "support/test.h"

#define STORE_FILE "drover.db"
#define COMMIT(...) commit_all((change[]){ __VA_ARGS__ }, LENGTH_OF(((change[]){ __VA_ARGS__ })))

typedef struct drover_store_change change;

enum {
    JOBS = 1,
    RUNS = 2,
    NO_LIMIT = 1000,
    MODEL_KEYS = 12,
    MODEL_COMMITS = 60,
    MODEL_CHANGES = 24,
    LARGE_ROWS = 2500,
    LARGE_ROW_SIZE = 700, /* together, more than SQLite's cache holds */
    LARGE_CHANGES = 2 * LARGE_ROWS,
    LARGE_COMMITS = 8,
    HEADER_SIZE = 100 /* of an SQLite file; the table of tables follows */
};

/* Defines a case for each store. Each of PostgreSQL's has a schema of its own. */
#define STORE_TEST(name)              \
    static void name(void);           \
    TEST(sqlite_##name)               \
    {                                 \
        choose_sqlite();              \
        name();                       \
    }                                 \
    TEST(postgres_##name)             \
    {                                 \
        choose_postgres(__COUNTER__); \
        name();                       \
    }                                 \
    static void name(void)

static const char *plugin_name;
static const char *location;
static struct plugin *plugin;
static void *store;

static void choose_sqlite(void)
{
    plugin_name = "sqlite";
    location = ".";
}

static void choose_postgres(int schema)
{
    const char *database = getenv("DROVER_TEST_DATABASE");
    if (!database)
        skip();
    plugin_name = "postgres";
    location = freed_later(xformat("%s&options=-csearch_path%%3Ds%d", database, schema));
}

static int open_store(bool create)
{
    plugin = plugin_load(plugin_name, DROVER_KIND_STORE, &test_error);
    REQUIRE(plugin, "%s", test_error.message);
    int status = plugin->ops.store.open(&core_services, location, create, &store, &test_error);
    if (status < 0)
        plugin_unload(plugin);
    return status;
}

static void close_store(void)
{
    plugin->ops.store.close(store);
    plugin_unload(plugin);
}

static void create_store(void)
{
    sandbox_enter();
    assert_succeeds(open_store(true));
}

static void reopen_store(void)
{
    close_store();
    assert_succeeds(open_store(false));
}

static int commit_all(change *changes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        changes[i - 1].next = &changes[i];
    return plugin->ops.store.commit(store, changes, &test_error);
}

static change put(int table, int64_t key, const char *text)
{
    return (change){ .action = DROVER_STORE_PUT_ROW,
                     .table = table,
                     .key = key,
                     .data = text,
                     .size = strlen(text) };
}

static change erase(int table, int64_t key)
{
    return (change){ .action = DROVER_STORE_DELETE_ROW, .table = table, .key = key };
}

/* The text is also the job's name. */
static change append(enum drover_store_log log, int64_t number, int64_t job, const char *text)
{
    change entry = put((int)log, number, text);
    entry.action = DROVER_STORE_APPEND;
    entry.job = job;
    entry.name = text;
    return entry;
}

/* A short text serves as its own digest. */
static change on_blob(enum drover_store_action action, const char *text)
{
    change use = { .action = action, .data = text, .size = strlen(text) };
    memcpy(use.digest, text, use.size);
    return use;
}

static int collect(void *context, int64_t key, const void *data, size_t size,
                   struct drover_error *err)
{
    (void)err;
    struct buffer *out = context;
    buffer_printf(out, "%s%" PRId64 "=%.*s", out->size ? " " : "", key, (int)size,
                  size ? (const char *)data : "");
    return 0;
}

static const char *rows(int table, int64_t from)
{
    struct buffer out = { 0 };
    assert_succeeds(plugin->ops.store.read_rows(store, table, from, collect, &out, &test_error));
    return freed_later(buffer_take_text(&out));
}

static const char *answer_to(struct drover_store_query query)
{
    query.size = sizeof query;
    struct buffer out = { 0 };
    assert_succeeds(plugin->ops.store.read_log(store, &query, collect, &out, &test_error));
    return freed_later(buffer_take_text(&out));
}

static const char *entries(enum drover_store_log log, int64_t after, int64_t job, int64_t limit)
{
    return answer_to(
        (struct drover_store_query){ .log = log, .after = after, .job = job, .limit = limit });
}

static const char *history_of(const char *name)
{
    return answer_to(
        (struct drover_store_query){ .log = DROVER_LOG_HISTORY, .name = name, .limit = NO_LIMIT });
}

static bool has_blob(const char *text)
{
    change use = on_blob(DROVER_STORE_HOLD_BLOB, text);
    struct buffer out = { 0 };
    assert_succeeds(plugin->ops.store.read_blob(store, use.digest, collect, &out, &test_error));
    const char *found = freed_later(buffer_take_text(&out));
    if (*found)
        assert_text(strchr(found, '=') + 1, text);
    return *found;
}

static void run_sql(const char *sql)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(STORE_FILE, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
}

static void assert_refused_and_untouched(const char *cause)
{
    struct bytes before = file_contents(STORE_FILE);
    assert_refused(open_store(false), cause);
    assert_refused(open_store(true), cause);
    assert_contains(test_error.message, STORE_FILE);
    struct bytes after = file_contents(STORE_FILE);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
}

STORE_TEST(rows_come_back_by_table_in_order_of_key)
{
    create_store();
    assert_succeeds(
        COMMIT(put(JOBS, 9, "old"), put(JOBS, 2, ""), put(RUNS, 2, "run"), put(JOBS, 5, "gone")));
    assert_succeeds(COMMIT(put(JOBS, 9, "new"), erase(JOBS, 5), erase(JOBS, 77)));
    reopen_store();
    assert_text(rows(JOBS, 0), "2= 9=new");
    assert_text(rows(JOBS, 9), "9=new");
    assert_text(rows(RUNS, 0), "2=run");
    close_store();
}

STORE_TEST(a_commit_that_fails_changes_nothing)
{
    create_store();
    change only_once = append(DROVER_LOG_EVENTS, 1, 1, "first");
    assert_succeeds(COMMIT(put(JOBS, 1, "kept"), only_once));
    assert_refused(COMMIT(erase(JOBS, 1), on_blob(DROVER_STORE_HOLD_BLOB, "script"), only_once,
                          put(JOBS, 2, "late")),
                   "cannot write");
    reopen_store();
    assert_text(rows(JOBS, 0), "1=kept");
    assert_false(has_blob("script"));
    close_store();
}

STORE_TEST(a_blob_lasts_as_long_as_it_has_a_user)
{
    create_store();
    change hold = on_blob(DROVER_STORE_HOLD_BLOB, "script");
    change drop = on_blob(DROVER_STORE_DROP_BLOB, "script");
    assert_succeeds(COMMIT(hold, hold, on_blob(DROVER_STORE_HOLD_BLOB, "other")));
    reopen_store();
    assert_succeeds(COMMIT(drop));
    assert_true(has_blob("script"));
    assert_succeeds(COMMIT(drop));
    assert_false(has_blob("script"));
    assert_true(has_blob("other"));
    assert_succeeds(COMMIT(hold, drop, hold));
    assert_true(has_blob("script"));
    close_store();
}

static const char *const blob_names[] = { "a", "b", "c", "d", "e", "f" };

/* What a store should hold: whether each row is there, and each blob's users. */
struct model {
    bool rows[MODEL_KEYS];
    int uses[LENGTH_OF(blob_names)];
    int key; /* the last that was touched, since runs of neighbours matter */
};

static change any_change(struct model *model)
{
    size_t blob = any_below(one_in(2) ? 2 : LENGTH_OF(blob_names));
    if (one_in(3)) {
        bool drops = model->uses[blob] && one_in(2);
        model->uses[blob] += drops ? -1 : 1;
        return on_blob(drops ? DROVER_STORE_DROP_BLOB : DROVER_STORE_HOLD_BLOB, blob_names[blob]);
    }
    model->key = (model->key + MODEL_KEYS + (int)any_between(-2, 2)) % MODEL_KEYS;
    model->rows[model->key] = one_in(3);
    return model->rows[model->key] ? put(JOBS, model->key, "row") : erase(JOBS, model->key);
}

STORE_TEST(changes_have_the_effect_of_being_made_one_by_one)
{
    create_store();
    struct model model = { 0 };
    for (int commit = 0; commit < MODEL_COMMITS; commit++) {
        change changes[MODEL_CHANGES];
        for (size_t i = 0; i < MODEL_CHANGES; i++)
            changes[i] = any_change(&model);
        assert_succeeds(commit_all(changes, MODEL_CHANGES));
        struct buffer expected = { 0 };
        for (int key = 0; key < MODEL_KEYS; key++)
            if (model.rows[key])
                collect(&expected, key, "row", strlen("row"), NULL);
        assert_text(rows(JOBS, 0), freed_later(buffer_take_text(&expected)));
        for (size_t blob = 0; blob < LENGTH_OF(blob_names); blob++)
            assert_int_equal(has_blob(blob_names[blob]), model.uses[blob] > 0);
    }
    close_store();
}

STORE_TEST(logs_are_read_by_number_and_by_job)
{
    static const enum drover_store_log logs[] = { DROVER_LOG_EVENTS, DROVER_LOG_HISTORY };
    create_store();
    EACH_ROW(log, logs) {
        assert_text(entries(*log, 0, 0, NO_LIMIT), "");
        assert_succeeds(
            COMMIT(append(*log, 1, 7, "a"), append(*log, 2, 8, "b"), append(*log, 3, 7, "c")));
        assert_text(entries(*log, 0, 0, NO_LIMIT), "1=a 2=b 3=c");
        assert_text(entries(*log, 1, 0, 1), "2=b");
        assert_text(entries(*log, 0, 7, NO_LIMIT), "1=a 3=c");
        assert_text(entries(*log, 1, 7, NO_LIMIT), "3=c");
    }
    close_store();
}

STORE_TEST(history_is_also_read_by_the_whole_name)
{
    create_store();
    assert_succeeds(COMMIT(append(DROVER_LOG_HISTORY, 1, 7, "a"),
                           append(DROVER_LOG_HISTORY, 2, 8, "ab"),
                           append(DROVER_LOG_HISTORY, 3, 9, "a")));
    assert_text(history_of("a"), "1=a 3=a");
    assert_text(history_of("A"), "");
    close_store();
}

STORE_TEST(any_number_of_entries_in_one_commit_keep_their_jobs_and_names)
{
    static const int counts[] = { 15, 16, 17, 33, 48 };
    create_store();
    int64_t last = 0;
    EACH_ROW(count, counts) {
        ARRAY_OF(change) changes = { 0 };
        for (int64_t number = last + 1; number <= last + *count; number++) {
            const char *text = freed_later(xformat("e%" PRId64, number));
            *ARRAY_PUSH(&changes) = append(DROVER_LOG_EVENTS, number, number + 1, text);
            *ARRAY_PUSH(&changes) = append(DROVER_LOG_HISTORY, number, number + 2, text);
        }
        assert_succeeds(commit_all(changes.items, changes.count));
        assert_refused(commit_all(changes.items, changes.count), "cannot write");
        ARRAY_CLEAR(&changes);
        last += *count;
    }
    for (int64_t number = 1; number <= last; number++) {
        const char *entry = freed_later(xformat("%" PRId64 "=e%" PRId64, number, number));
        assert_text(entries(DROVER_LOG_EVENTS, 0, number + 1, NO_LIMIT), entry);
        assert_text(entries(DROVER_LOG_HISTORY, 0, number + 2, NO_LIMIT), entry);
        assert_text(history_of(strchr(entry, '=') + 1), entry);
    }
    close_store();
}

/* Each row is one letter, many times over. */
static int check_letter(void *letters, int64_t key, const void *data, size_t size,
                        struct drover_error *err)
{
    (void)err;
    assert_int_equal(size, LARGE_ROW_SIZE);
    assert_memory_equal(data, (const char *)data + 1, size - 1);
    ((char *)letters)[key] = *(const char *)data;
    return 0;
}

static void assert_letters(void *handle, const char expected[LARGE_ROWS])
{
    char found[LARGE_ROWS] = { 0 };
    assert_succeeds(plugin->ops.store.read_rows(handle, JOBS, 0, check_letter, found, &test_error));
    assert_memory_equal(found, expected, LARGE_ROWS);
}

/* What a master would find that started after this process was killed. */
static void *open_copy_of_files(const char *directory)
{
    static const char *const names[] = { STORE_FILE, STORE_FILE "-wal" };
    put_directory(directory);
    EACH_ROW(name, names) {
        struct bytes contents = file_contents(*name);
        put_bytes(freed_later(xformat("%s/%s", directory, *name)), contents.data, contents.size);
    }
    void *copy;
    assert_succeeds(plugin->ops.store.open(&core_services, directory, false, &copy, &test_error));
    return copy;
}

/* In no order, so that SQLite comes back to pages that it has had to write out early. */
static void rewrite_rows(char letters[LARGE_ROWS], char letter, size_t count, bool fails)
{
    char text[LARGE_ROW_SIZE + 1] = { 0 };
    memset(text, letter, LARGE_ROW_SIZE);
    ARRAY_OF(change) changes = { 0 };
    while (changes.count < count) {
        size_t key = any_below(LARGE_ROWS);
        *ARRAY_PUSH(&changes) = put(JOBS, (int64_t)key, text);
        if (!fails)
            letters[key] = letter;
    }
    for (int twice = 0; fails && twice < 2; twice++)
        *ARRAY_PUSH(&changes) = append(DROVER_LOG_EVENTS, 1, 1, "only once");
    assert_int_equal(commit_all(changes.items, changes.count), fails ? -1 : 0);
    ARRAY_CLEAR(&changes);
}

TEST(the_files_and_other_connections_have_each_commit_at_once_and_nothing_of_a_failed_one)
{
    choose_sqlite();
    create_store();
    void *reader;
    assert_succeeds(plugin->ops.store.open(&core_services, ".", false, &reader, &test_error));
    char letters[LARGE_ROWS] = { 0 };
    for (int round = 0; round < LARGE_COMMITS; round++) {
        char letter = (char)('a' + round);
        rewrite_rows(letters, letter, round % 2 ? 1 : LARGE_CHANGES, round % 4 == 2);
        assert_letters(store, letters);
        assert_letters(reader, letters);
        void *copy = open_copy_of_files((char[]){ letter, '\0' });
        assert_letters(copy, letters);
        plugin->ops.store.close(copy);
    }
    plugin->ops.store.close(reader);
    close_store();
}

TEST(a_large_pruning_is_in_the_files_although_it_is_not_synced)
{
    choose_sqlite();
    create_store();
    char text[LARGE_ROW_SIZE + 1] = { 0 };
    memset(text, 'x', LARGE_ROW_SIZE);
    ARRAY_OF(change) changes = { 0 };
    struct integers pruned = { 0 };
    for (int64_t number = 1; number <= LARGE_CHANGES; number++)
        *ARRAY_PUSH(&changes) = append(DROVER_LOG_HISTORY, number, number, text);
    for (int64_t step = 0; step < LARGE_CHANGES; step++)
        *ARRAY_PUSH(&pruned) = 1 + step * 7 % (LARGE_CHANGES);
    assert_succeeds(commit_all(changes.items, changes.count));
    assert_succeeds(plugin->ops.store.prune(store, DROVER_LOG_HISTORY, pruned.items, pruned.count,
                                            &test_error));
    void *original = store;
    store = open_copy_of_files("copy");
    assert_text(entries(DROVER_LOG_HISTORY, 0, 0, NO_LIMIT), "");
    plugin->ops.store.close(original);
    close_store();
    ARRAY_CLEAR(&changes);
    ARRAY_CLEAR(&pruned);
}

TEST(a_blob_that_has_lost_its_last_user_leaves_no_trace_in_the_file)
{
    choose_sqlite();
    create_store();
    struct buffer script = { 0 };
    while (script.size < LARGE_CHANGES)
        buffer_add_text(&script, "SECRET ");
    change hold = on_blob(DROVER_STORE_HOLD_BLOB, "script");
    hold.data = script.data;
    hold.size = script.size;
    assert_succeeds(COMMIT(hold));
    reopen_store();
    struct bytes before = file_contents(STORE_FILE);
    assert_non_null(memmem(before.data, before.size, "SECRET", strlen("SECRET")));
    assert_succeeds(COMMIT(on_blob(DROVER_STORE_DROP_BLOB, "script")));
    close_store();
    struct bytes after = file_contents(STORE_FILE);
    assert_null(memmem(after.data, after.size, "SECRET", strlen("SECRET")));
    buffer_clear(&script);
}

TEST(a_missing_store_is_not_made_unasked)
{
    choose_sqlite();
    sandbox_enter();
    assert_refused(open_store(false), "No such file");
    assert_int_equal(access(STORE_FILE, F_OK), -1);
}

TEST(a_newer_store_is_refused_and_left_untouched)
{
    choose_sqlite();
    create_store();
    close_store();
    run_sql("PRAGMA user_version = 1000");
    assert_refused_and_untouched("has format 1000");
}

TEST(another_programs_database_is_refused_and_left_untouched)
{
    choose_sqlite();
    sandbox_enter();
    run_sql("CREATE TABLE notes (line TEXT)");
    assert_refused_and_untouched("not a Drover store");
}

TEST(a_damaged_store_is_refused_and_left_untouched)
{
    choose_sqlite();
    create_store();
    close_store();
    struct bytes file = file_contents(STORE_FILE);
    put_bytes(STORE_FILE, file.data, file.size / 2);
    assert_refused_and_untouched("malformed");
    memset(file.data + HEADER_SIZE, '?', file.size - HEADER_SIZE);
    put_bytes(STORE_FILE, file.data, file.size);
    assert_refused_and_untouched("malformed");
    memset(file.data, '?', HEADER_SIZE);
    put_bytes(STORE_FILE, file.data, file.size);
    assert_refused_and_untouched("not a database");
}

TEST(a_database_with_no_store_is_not_given_one_unasked)
{
    choose_postgres(__COUNTER__);
    assert_refused(open_store(false), "holds no Drover store");
    assert_refused(open_store(false), "holds no Drover store");
}

static bool swaps(void *handle, int64_t old_epoch, int64_t old_beat, const char *holder)
{
    struct drover_store_lease old = { .epoch = old_epoch, .beat = old_beat };
    struct drover_store_lease wanted = { .epoch = old_epoch + 1, .beat = old_beat + 1 };
    memcpy(wanted.holder, holder, strlen(holder) + 1);
    bool is_swapped = false;
    assert_succeeds(plugin->ops.store.swap_lease(handle, &old, &wanted, &is_swapped, &test_error));
    return is_swapped;
}

TEST(a_lease_is_taken_once_and_fences_its_last_holder)
{
    choose_postgres(__COUNTER__);
    create_store();
    const struct drover_store_ops *ops = &plugin->ops.store;
    void *rival;
    assert_succeeds(ops->open(&core_services, location, false, &rival, &test_error));
    assert_true(swaps(store, 0, 0, "first"));
    assert_false(swaps(rival, 0, 0, "late"));
    ops->fence(store, 1);
    assert_succeeds(COMMIT(put(JOBS, 1, "led"), append(DROVER_LOG_HISTORY, 1, 1, "kept")));

    assert_true(swaps(rival, 1, 1, "second"));
    assert_refused(COMMIT(put(JOBS, 1, "deposed"), append(DROVER_LOG_EVENTS, 1, 1, "deposed")),
                   "another master has taken over");
    assert_refused(ops->prune(store, DROVER_LOG_HISTORY, (int64_t[]){ 1 }, 1, &test_error),
                   "another master has taken over");
    assert_text(entries(DROVER_LOG_HISTORY, 0, 0, NO_LIMIT), "1=kept");
    assert_text(rows(JOBS, 0), "1=led");
    assert_text(entries(DROVER_LOG_EVENTS, 0, 0, NO_LIMIT), "");
    struct drover_store_lease lease = { .size = sizeof lease };
    assert_succeeds(ops->read_lease(store, &lease, &test_error));
    assert_text(lease.holder, "second");
    ops->close(rival);
    close_store();
}
