#include "wire/spool.h"

#include <stdio.h>
#include <unistd.h>

#include "base/paths.h"
#include "support/sandbox.h"
#include "support/test.h"
#include "wire/samples.h"

#define ROOT "."

enum {
    RUN = 7
};

static const struct begun begun = { .time = 1000, .uid = 5, .tmpdir = "/scratch/7" };
static const struct run_result result = { .run = RUN, .main.exit_status = 3 };

static int claim_in_new_spool(void)
{
    sandbox_enter();
    put_directory(PATH_SPOOL);
    int record = spool_claim(ROOT, RUN, &test_error);
    assert_succeeds(record);
    return record;
}

static enum spool_state state_of_run(void)
{
    struct spool_contents contents;
    enum spool_state state = spool_inspect(ROOT, RUN, &contents);
    if (state == SPOOL_FINISHED) {
        assert_records_equal(&begun_schema, &contents.begun, &begun);
        assert_records_equal(&run_result_schema, &contents.result, &result);
    }
    spool_contents_clear(&contents);
    return state;
}

static void write_whole_record(int record)
{
    assert_succeeds(spool_append(record, MESSAGE_BEGUN, &begun, &test_error));
    assert_succeeds(spool_append(record, MESSAGE_RESULT, &result, &test_error));
}

TEST(a_run_is_in_use_while_any_copy_of_its_descriptor_lives)
{
    int record = claim_in_new_spool();
    int shepherds_copy = dup(record);
    close(record);
    assert_int_equal(state_of_run(), SPOOL_IN_USE);
    close(shepherds_copy);
    assert_int_equal(state_of_run(), SPOOL_UNUSED);
}

TEST(a_run_that_began_and_left_no_result_is_abandoned)
{
    int record = claim_in_new_spool();
    assert_succeeds(spool_append(record, MESSAGE_BEGUN, &begun, &test_error));
    close(record);
    struct spool_contents contents;
    assert_int_equal(spool_inspect(ROOT, RUN, &contents), SPOOL_ABANDONED);
    assert_text(contents.begun.tmpdir, begun.tmpdir);
    spool_contents_clear(&contents);
}

TEST(a_run_is_finished_once_its_shepherd_has_gone)
{
    int record = claim_in_new_spool();
    write_whole_record(record);
    assert_int_equal(state_of_run(), SPOOL_IN_USE);
    close(record);
    assert_int_equal(state_of_run(), SPOOL_FINISHED);
}

/* A job starts only after its whole start entry is written, which is longer than this. */
enum {
    BLANK_RECORD_SIZE = FRAME_HEADER_SIZE + 1
};

TEST(a_record_cut_off_anywhere_is_abandoned_or_was_never_begun)
{
    int record = claim_in_new_spool();
    write_whole_record(record);
    close(record);
    const char *path = freed_later(spool_path(ROOT, RUN, NULL));
    for (size_t size = file_contents(path).size - 1; size > 0; size--) {
        assert_int_equal(truncate(path, (off_t)size), 0);
        bool has_begun = size > BLANK_RECORD_SIZE;
        assert_int_equal(state_of_run(), has_begun ? SPOOL_ABANDONED : SPOOL_UNUSED);
    }
}

TEST(a_run_is_claimed_once_and_listed_until_it_is_removed)
{
    close(claim_in_new_spool());
    assert_refused(spool_claim(ROOT, RUN, &test_error), "cannot create");
    const char *script = freed_later(spool_path(ROOT, RUN, SPOOL_SCRIPT));
    put_text(script, "true\n");
    put_text(PATH_SPOOL "/notes", "");
    struct integers runs = { 0 };
    assert_succeeds(spool_list(ROOT, &runs, &test_error));
    assert_text(freed_later(integers_join(&runs, " ")), "7");
    ARRAY_CLEAR(&runs);

    spool_remove(ROOT, RUN);
    assert_succeeds(spool_list(ROOT, &runs, &test_error));
    assert_int_equal(runs.count, 0);
    assert_int_equal(access(script, F_OK), -1);
    assert_int_equal(state_of_run(), SPOOL_UNUSED);
}

TEST(a_reclaimed_record_is_blank_and_locked)
{
    int record = claim_in_new_spool();
    write_whole_record(record);
    close(record);
    record = spool_reclaim(ROOT, RUN, RUN + 1, true, &test_error);
    assert_succeeds(record);

    struct spool_contents contents;
    assert_int_equal(spool_inspect(ROOT, RUN + 1, &contents), SPOOL_IN_USE);
    close(record);
    assert_int_equal(spool_inspect(ROOT, RUN + 1, &contents), SPOOL_UNUSED);
    assert_int_equal(access(PATH_SPOOL "/7", F_OK), -1);
}

TEST(a_record_that_its_shepherd_still_holds_is_not_reclaimed)
{
    int held = claim_in_new_spool();
    int record = spool_reclaim(ROOT, RUN, RUN + 1, true, &test_error);
    assert_succeeds(record);
    write_whole_record(held);
    close(held);
    close(record);

    struct spool_contents contents;
    assert_int_equal(spool_inspect(ROOT, RUN + 1, &contents), SPOOL_UNUSED);
}

TEST(a_record_with_the_result_of_another_run_is_not_finished)
{
    int record = claim_in_new_spool();
    write_whole_record(record);
    close(record);
    assert_succeeds(rename(PATH_SPOOL "/7", PATH_SPOOL "/8"));

    struct spool_contents contents;
    assert_int_equal(spool_inspect(ROOT, RUN + 1, &contents), SPOOL_ABANDONED);
    spool_contents_clear(&contents);
}
