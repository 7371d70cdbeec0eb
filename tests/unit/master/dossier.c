#include "master/dossier.h"

#include "support/chance.h"
#include "support/test.h"
#include "wire/client_messages.h"
#include "wire/codec.h"
#include "wire/samples.h"

enum {
    SAMPLES = 200,
    MUTANTS = 20
};

static struct job_record any_job(void)
{
    struct message message = any_message(MESSAGE_JOB_DETAIL);
    struct job_record record;
    record_copy(&job_record_schema, &record, &((struct job_detail *)message.body)->record);
    message_clear(&message);
    text_replace(&record.owner.name, "owner");
    text_replace(&record.spec.name, text_or(record.spec.command, "job"));
    return record;
}

static struct dossier *file_job(struct shelf *shelf, const struct job_record *record)
{
    struct bytes encoded = codec_encode_bytes(&job_record_schema, record);
    struct job_heading heading;
    struct dossier *dossier = dossier_create(shelf, &encoded, &heading);
    bytes_clear(&encoded);
    return dossier;
}

/* Returns false if it is refused. */
static bool check_filing(struct shelf *shelf, const struct bytes *encoded)
{
    struct job_heading heading;
    struct dossier *dossier = dossier_create(shelf, encoded, &heading);
    if (!dossier)
        return false;
    struct job_record read;
    dossier_read(dossier, &read);
    assert_non_null(read.owner.name);
    assert_string_equal(read.spec.name, dossier->name);
    assert_int_equal(dossier_terms(dossier)->max_running, read.spec.max_running);
    record_clear(&job_record_schema, &read);
    dossier_destroy(shelf, dossier);
    return true;
}

TEST(a_dossier_gives_back_every_field_of_any_job)
{
    struct shelf shelf = { 0 };
    for (int sample = 0; sample < SAMPLES; sample++) {
        struct job_record record = any_job();
        struct bytes encoded = codec_encode_bytes(&job_record_schema, &record);
        struct job_heading heading;
        struct dossier *dossier = dossier_create(&shelf, &encoded, &heading);
        assert_non_null(dossier);
        struct job_record read;
        dossier_read(dossier, &read);
        read.id = heading.id;
        read.submit_time = heading.submit_time;
        assert_records_equal(&job_record_schema, &read, &record);
        assert_int_equal(heading.not_before, record.spec.not_before);
        record_clear(&job_record_schema, &read);
        record_clear(&job_record_schema, &record);
        bytes_clear(&encoded);
        dossier_destroy(&shelf, dossier);
    }
    assert_int_equal(shelf.pieces.count, 0);
    shelf_clear(&shelf);
}

TEST(jobs_that_differ_in_name_arguments_and_output_share_all_their_pieces)
{
    struct shelf shelf = { 0 };
    struct job_record record = any_job();
    struct dossier *first = file_job(&shelf, &record);
    size_t pieces = shelf.pieces.count;
    record.id ^= 1;
    record.submit_time ^= 1;
    text_replace(&record.spec.name, "another");
    text_replace(&record.spec.stdout_path, "another.out");
    texts_add(&record.spec.arguments, "another");
    struct dossier *second = file_job(&shelf, &record);
    assert_int_equal(shelf.pieces.count, pieces);

    dossier_destroy(&shelf, first);
    assert_int_equal(shelf.pieces.count, pieces);
    dossier_destroy(&shelf, second);
    record_clear(&job_record_schema, &record);
    shelf_clear(&shelf);
}

TEST(a_damaged_record_is_refused_or_else_can_be_read)
{
    struct shelf shelf = { 0 };
    size_t refusals = 0;
    for (int sample = 0; sample < SAMPLES / MUTANTS; sample++) {
        struct job_record record = any_job();
        struct bytes encoded = codec_encode_bytes(&job_record_schema, &record);
        assert_false(
            check_filing(&shelf, &(struct bytes){ encoded.data, any_below(encoded.size) }));
        for (int mutant = 0; mutant < MUTANTS; mutant++) {
            struct bytes damaged = bytes_copy(encoded.data, encoded.size);
            damaged.data[any_below(damaged.size)] = (char)any_bits();
            refusals += !check_filing(&shelf, &damaged);
            bytes_clear(&damaged);
        }
        bytes_clear(&encoded);
        record_clear(&job_record_schema, &record);
    }
    assert_true(refusals > 0);
    assert_null(file_job(&shelf, &(struct job_record){ .id = 1, .spec.name = "no owner" }));
    assert_null(file_job(&shelf, &(struct job_record){ .id = 1, .owner.name = "no name" }));
    assert_int_equal(shelf.pieces.count, 0);
    shelf_clear(&shelf);
}
