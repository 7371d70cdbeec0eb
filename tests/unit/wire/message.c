#include "wire/message.h"

#include "support/test.h"
#include "wire/samples.h"

enum {
    UNKNOWN_TYPE = 999
};

static int decode_header(const char *header)
{
    struct buffer in = { 0 };
    buffer_add(&in, header, FRAME_HEADER_SIZE);
    size_t offset = 0;
    struct message message;
    int status = message_decode(&in, &offset, &message, &test_error);
    buffer_clear(&in);
    return status;
}

TEST(a_frame_starts_with_length_version_and_type)
{
    struct buffer out = { 0 };
    message_encode(&out, MESSAGE_GET_STATUS, NULL);
    assert_int_equal(out.size, FRAME_HEADER_SIZE + 1);
    assert_memory_equal(out.data, "\0\0\0\x01\0\x01\0\x1f\x80", out.size);
    buffer_clear(&out);
}

TEST(a_frame_is_decoded_once_its_last_byte_is_there)
{
    struct message sent = any_message(MESSAGE_SUBMIT);
    struct buffer frame = { 0 };
    message_encode(&frame, sent.type, sent.body);
    struct buffer in = { 0 };
    struct message received;
    size_t offset = 0;
    while (in.size < frame.size) {
        assert_int_equal(message_decode(&in, &offset, &received, &test_error), 0);
        buffer_add_char(&in, frame.data[in.size]);
    }
    assert_int_equal(message_decode(&in, &offset, &received, &test_error), 1);
    assert_int_equal(offset, frame.size);
    assert_int_equal(received.type, MESSAGE_SUBMIT);
    assert_records_equal(&submission_schema, received.body, sent.body);
    message_clear(&received);
    message_clear(&sent);
    buffer_clear(&in);
    buffer_clear(&frame);
}

TEST(an_oversized_frame_is_refused_by_its_header)
{
    assert_int_equal(decode_header("\x01\0\0\0\0\x01\0\x01"), 0);
    assert_refused(decode_header("\x01\0\0\x01\0\x01\0\x01"), "over the limit of 16M");
    assert_refused(decode_header("\xff\xff\xff\xff\0\x01\0\x01"), "over the limit");
}

TEST(a_frame_in_a_backup_may_be_larger_than_any_message)
{
    struct bytes row = { xalloc(MESSAGE_MAX_SIZE + 1), MESSAGE_MAX_SIZE + 1 };
    struct buffer in = { 0 };
    message_encode(&in, MESSAGE_ARCHIVE_ENTRY, &(struct archive_entry){ .action = 1, .data = row });
    struct message message;
    size_t offset = 0;
    assert_int_equal(message_decode_stored(&in, &offset, &message, &test_error), 1);
    assert_int_equal(((struct archive_entry *)message.body)->data.size, row.size);
    message_clear(&message);
    buffer_clear(&in);
    bytes_clear(&row);
}

TEST(another_protocol_version_is_refused)
{
    assert_refused(decode_header("\0\0\0\x01\0\x02\0\x01"), "protocol version 2, not 1");
}

TEST(a_frame_of_an_unknown_type_is_passed_over_and_an_error_arrives_whole)
{
    struct buffer in = { 0 };
    message_encode_raw(&in, (enum message_type)UNKNOWN_TYPE, "???", 3);
    message_encode_error(&in, &(struct drover_error){ DROVER_ERROR_DENIED, "not yours" });
    struct message message;
    size_t offset = 0;
    assert_int_equal(message_decode(&in, &offset, &message, &test_error), 1);
    assert_int_equal(message.type, UNKNOWN_TYPE);
    assert_null(message.body);
    assert_int_equal(message_decode(&in, &offset, &message, &test_error), 1);
    assert_refused(message_to_error(&message, &test_error), "not yours");
    assert_int_equal(test_error.code, DROVER_ERROR_DENIED);
    message_clear(&message);
    buffer_clear(&in);
}
