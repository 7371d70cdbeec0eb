#include "wire/codec.h"

#include "base/record_weight.h"
#include "support/chance.h"
#include "support/test.h"
#include "wire/precheck.h"
#include "wire/samples.h"

enum {
    SAMPLES = 30,
    MUTANTS = 150,
    DEEP_NESTING = 100000
};

static const enum message_type types[] = {
#define X(number, name, body) MESSAGE_##name,
    MESSAGE_TYPES(X)
#undef X
};

/* The decoder gets a block of exactly this size, so that ASan sees any read beyond it. */
static bool decodes(const struct schema *schema, const char *data, size_t size)
{
    char *exact = xrealloc(xmemdup(data, size), size ? size : 1);
    void *record = xalloc(schema->size);
    bool accepted = codec_decode(schema, exact, size, record, &test_error) == 0;
    for (size_t i = 0; !accepted && i < schema->field_count; i++)
        assert_true(record_field_is_empty(&schema->fields[i], record));
    record_clear(schema, record);
    free(record);
    free(exact);
    return accepted;
}

static struct bytes any_encoding(enum message_type type)
{
    struct message message = any_message(type);
    struct bytes encoded = codec_encode_bytes(message_schema(type), message.body);
    message_clear(&message);
    freed_later(encoded.data);
    return encoded;
}

static void assert_numbers_rise(const struct schema *schema)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct field *field = &schema->fields[i];
        REQUIRE(i == 0 || field[-1].number < field->number, "%s is out of order", field->name);
        if (field->schema)
            assert_numbers_rise(field->schema);
    }
}

TEST(field_numbers_rise_in_every_schema)
{
    EACH_ROW(type, types)
        assert_numbers_rise(message_schema(*type));
}

TEST(every_message_survives_encoding_and_copying)
{
    EACH_ROW(type, types) {
        const struct schema *schema = message_schema(*type);
        void *other = freed_later(xalloc(schema->size));
        for (int sample = 0; sample < SAMPLES; sample++) {
            struct message original = any_message(*type);
            struct bytes encoded = codec_encode_bytes(schema, original.body);
            assert_succeeds(codec_decode(schema, encoded.data, encoded.size, other, &test_error));
            assert_records_equal(schema, other, original.body);
            record_clear(schema, other);

            record_copy(schema, other, original.body);
            assert_records_equal(schema, other, original.body);
            record_clear(schema, other);
            bytes_clear(&encoded);
            message_clear(&original);
        }
    }
}

TEST(the_encoding_is_a_map_from_numbers_to_the_fields_that_are_set)
{
    struct bytes encoded =
        codec_encode_bytes(&begun_schema, &(struct begun){ .uid = 5, .tmpdir = "/t" });
    static const char expected[] = "\x82\x02\x05\x04\xc4\x02/t";
    assert_int_equal(encoded.size, sizeof expected - 1);
    assert_memory_equal(encoded.data, expected, encoded.size);
    bytes_clear(&encoded);
}

TEST(unknown_fields_are_skipped)
{
    static const char newer[] = "\x84"
                                "\x00\x92\x01\x80"    /* 0: [1, {}] */
                                "\x02\x05"            /* uid */
                                "\x04\xc4\x02/t"      /* tmpdir */
                                "\x63\x81\x02\xa2no"; /* 99: {2: "no"} */
    struct begun begun;
    assert_succeeds(codec_decode(&begun_schema, LITERAL(newer), &begun, &test_error));
    assert_records_equal(&begun_schema, &begun, &(struct begun){ .uid = 5, .tmpdir = "/t" });
    record_clear(&begun_schema, &begun);
}

TEST(a_record_needs_its_required_fields_and_the_right_types)
{
    assert_true(decodes(&begun_schema, LITERAL("\x81\x04\xc4\x01/")));
    assert_false(decodes(&begun_schema, LITERAL("\x81\x02\x05")));
    assert_false(decodes(&begun_schema, LITERAL("\x81\x04\x05")));
    assert_false(decodes(&begun_schema, LITERAL("\x91\x04")));
}

TEST(nuls_in_text_huge_numbers_and_trailing_bytes_are_refused)
{
    assert_false(decodes(&begun_schema, LITERAL("\x81\x04\xc4\x02/\x00")));
    assert_false(decodes(&run_reference_schema, LITERAL("\x81\x01\xcf\x80\0\0\0\0\0\0\0")));
    assert_false(decodes(&begun_schema, LITERAL("\x81\x04\xc4\x01/\x00")));
}

TEST(headers_that_claim_gigabytes_are_refused_before_anything_is_allocated)
{
    assert_false(precheck_msgpack(LITERAL("\xdd\xff\xff\xff\xff"), SIZE_MAX));
    assert_false(precheck_msgpack(LITERAL("\xdf\xff\xff\xff\xff"), SIZE_MAX));
    assert_false(precheck_msgpack(LITERAL("\xc6\xff\xff\xff\xff"), SIZE_MAX));
    assert_false(decodes(&run_result_schema, LITERAL("\x81\x04\xdd\xff\xff\xff\xff")));
}

TEST(endless_nesting_is_refused)
{
    struct buffer nest = { 0 };
    for (int depth = 0; depth < DEEP_NESTING; depth++)
        buffer_add_text(&nest, "\x81\x63");
    buffer_add_text(&nest, "\x80");
    assert_false(decodes(&run_result_schema, nest.data, nest.size));
    buffer_clear(&nest);
}

TEST(every_truncated_record_is_refused)
{
    EACH_ROW(type, types) {
        struct bytes encoded = any_encoding(*type);
        for (size_t size = 0; size < encoded.size; size++)
            assert_false(decodes(message_schema(*type), encoded.data, size));
    }
}

TEST(mutated_records_are_decoded_or_refused_cleanly)
{
    size_t accepted = 0;
    EACH_ROW(type, types) {
        struct bytes encoded = any_encoding(*type);
        for (int mutant = 0; mutant < MUTANTS; mutant++) {
            char *changed = xmemdup(encoded.data, encoded.size);
            for (int64_t left = any_between(1, 3); left > 0; left--) {
                size_t place = any_below(encoded.size);
                changed[place] = (char)any_bits();
            }
            accepted += decodes(message_schema(*type), changed, encoded.size);
            free(changed);
        }
    }
    assert_in_range(accepted, 1, LENGTH_OF(types) * MUTANTS - 1);
}

struct bulky {
    int64_t number;
    char room[1000];
};

struct bulkies {
    ARRAY_OF(struct bulky) items;
    struct texts names;
};

#define RECORD struct bulky
SCHEMA(bulky, FIELD(1, number));
#undef RECORD

#define RECORD struct bulkies
SCHEMA(bulkies, LIST(1, items, bulky_schema), FIELD(2, names));
#undef RECORD

TEST(a_peer_cannot_turn_few_bytes_into_much_memory_but_the_store_is_read_whole)
{
    const size_t too_many = 64 * MIB / sizeof(struct bulky) + 1;
    struct bulkies list = { 0 };
    while (list.items.count < too_many)
        records_push(&bulky_schema, &list.items);
    struct bytes encoded = codec_encode_bytes(&bulkies_schema, &list);
    record_clear(&bulkies_schema, &list);
    assert_false(decodes(&bulkies_schema, encoded.data, encoded.size));
    assert_succeeds(
        codec_decode_stored(&bulkies_schema, encoded.data, encoded.size, &list, &test_error));
    assert_int_equal(list.items.count, too_many);
    record_clear(&bulkies_schema, &list);
    bytes_clear(&encoded);
}

TEST(a_records_weight_counts_empty_items_and_texts)
{
    struct bulkies list = { 0 };
    assert_int_equal(record_weight(&bulkies_schema, &list), sizeof list);
    records_push(&bulky_schema, &list.items);
    size_t weight = record_weight(&bulkies_schema, &list);
    assert_int_equal(weight, sizeof list + sizeof(struct bulky));
    texts_add(&list.names, "");
    assert_true(record_weight(&bulkies_schema, &list) > weight + sizeof(char *));
    record_clear(&bulkies_schema, &list);
}

TEST(a_required_field_may_not_be_present_and_empty)
{
    assert_true(decodes(&submission_schema, "\x81\x01\x07", 3));
    assert_false(decodes(&submission_schema, "\x81\x01\x00", 3));
}
