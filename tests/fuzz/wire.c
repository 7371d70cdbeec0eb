/* Targets for what arrives over sockets. */
#include <string.h>

#include "fuzz.h"
#include "wire/address.h"
#include "wire/codec.h"
#include "wire/message.h"
#include "wire/token.h"
#include "wire/x11_greeting.h"

#define COOKIE "0123456789abcdef"

/* What has been decoded encodes to something that decodes to the same. */
static void expect_round_trip(const struct schema *schema, const void *record)
{
    struct bytes first = codec_encode_bytes(schema, record);
    void *copy = xalloc(schema->size);
    EXPECT(codec_decode(schema, first.data, first.size, copy, &ignored) == 0);
    struct bytes second = codec_encode_bytes(schema, copy);
    EXPECT(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);
    record_clear(schema, copy);
    free(copy);
    bytes_clear(&first);
    bytes_clear(&second);
}

/* The master's first look at a client's job, which need not have come from qsub. */
static void judge_submission(struct submission *submission)
{
    if (job_check_spec(&submission->spec, &ignored) == 0 &&
        request_normalise(&submission->spec.request, &builtin_resources, &ignored) == 0)
        free(request_format(&submission->spec.request));
}

static void read_frames(const struct buffer *frames)
{
    size_t offset = 0;
    struct message message;
    while (message_decode(frames, &offset, &message, &ignored) > 0) {
        if (is_accepted(message.body))
            expect_round_trip(message_schema(message.type), message.body);
        if (message.type == MESSAGE_SUBMIT)
            judge_submission(message.body);
        message_clear(&message);
    }
}

/* A type in one byte, and a body. Mutations would seldom keep a frame's length right. */
static void read_message(const struct buffer *input)
{
    if (input->size == 0)
        return;
    struct buffer frame = { 0 };
    message_encode_raw(&frame, (unsigned char)input->data[0], input->data + 1, input->size - 1);
    read_frames(&frame);
    buffer_clear(&frame);
}

static void read_token(const struct buffer *input)
{
    struct invitation invitation = { 0 };
    if (is_accepted(token_parse(input->data, &invitation, &ignored) == 0)) {
        char *token = token_format(&invitation);
        record_clear(&invitation_schema, &invitation);
        EXPECT(token_parse(token, &invitation, &ignored) == 0);
        free(token);
    }
    record_clear(&invitation_schema, &invitation);
}

static void read_address(const struct buffer *input)
{
    struct address address;
    if (!is_accepted(address_parse(input->data, &address, &ignored) == 0))
        return;
    char *text = address_format(&address);
    struct address again;
    EXPECT(address_parse(text, &again, &ignored) == 0);
    EXPECT(text_equal(address.host, again.host) && address.port == again.port);
    free(text);
}

static void read_x11_greeting(const struct buffer *input)
{
    struct bytes made_up = { COOKIE, strlen(COOKIE) };
    struct bytes real = { "real", strlen("real") };
    struct buffer stream = { 0 };
    buffer_add(&stream, input->data, input->size);
    if (is_accepted(x11_greeting_exchange(&stream, &made_up, &real) == GREETING_ACCEPTED))
        EXPECT(memmem(input->data, input->size, made_up.data, made_up.size));
    buffer_clear(&stream);
}

const struct fuzz_target wire_targets[] = {
    { "frames", read_frames },   { "message", read_message },           { "token", read_token },
    { "address", read_address }, { "x11-greeting", read_x11_greeting }, { 0 },
};
