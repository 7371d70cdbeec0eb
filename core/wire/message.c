#include "wire/message.h"

#include <endian.h>
#include <string.h>

#include "wire/codec.h"

struct frame_header {
    uint32_t size;
    uint16_t version;
    uint16_t type;
};

_Static_assert(sizeof(struct frame_header) == FRAME_HEADER_SIZE, "the header has no padding");

struct refusal {
    int64_t code; /* enum drover_error_code */
    char *message;
};

#define RECORD struct refusal
SCHEMA(refusal, FIELD(1, code), REQUIRED(2, message));
#undef RECORD

static const struct schema nothing_schema = { .size = 1 };

const struct schema *message_schema(enum message_type type)
{
    static const struct schema *const schemas[] = {
#define X(number, name, body) [number] = &body##_schema,
        MESSAGE_TYPES(X)
#undef X
    };
    return (size_t)type < LENGTH_OF(schemas) ? schemas[type] : NULL;
}

static size_t begin_frame(struct buffer *out)
{
    buffer_reserve(out, FRAME_HEADER_SIZE);
    buffer_grew(out, FRAME_HEADER_SIZE);
    return out->size;
}

static void end_frame(struct buffer *out, size_t body_offset, enum message_type type)
{
    struct frame_header header = { .size = htobe32((uint32_t)(out->size - body_offset)),
                                   .version = htobe16(PROTOCOL_VERSION),
                                   .type = htobe16((uint16_t)type) };
    memcpy(out->data + body_offset - sizeof header, &header, sizeof header);
}

void message_encode(struct buffer *out, enum message_type type, const void *body)
{
    size_t body_offset = begin_frame(out);
    codec_encode(message_schema(type), body, out);
    end_frame(out, body_offset, type);
}

void message_encode_error(struct buffer *out, const struct drover_error *err)
{
    struct refusal refusal = { .code = err->code, .message = xstrdup(err->message) };
    message_encode(out, MESSAGE_FAILED, &refusal);
    free(refusal.message);
}

void message_encode_raw(struct buffer *out, enum message_type type, const void *body, size_t size)
{
    size_t body_offset = begin_frame(out);
    buffer_add(out, body, size);
    end_frame(out, body_offset, type);
}

static int decode_frame(const struct buffer *in, size_t *offset, size_t limit,
                        struct message *message, struct drover_error *err)
{
    struct frame_header header;
    if (in->size - *offset < sizeof header)
        return 0;
    const char *frame = in->data + *offset;
    memcpy(&header, frame, sizeof header);
    size_t size = be32toh(header.size);
    if (be16toh(header.version) != PROTOCOL_VERSION)
        return INVALID(err, "the peer speaks protocol version %d, not %d; upgrade the older one",
                       be16toh(header.version), PROTOCOL_VERSION);
    if (size > limit)
        return INVALID(err, "a message of %zu bytes is over the limit of %s", size,
                       format_memory((int64_t)limit, 0).text);
    if (in->size - *offset - sizeof header < size)
        return 0;

    *offset += sizeof header + size;
    *message = (struct message){ .type = be16toh(header.type) };
    const struct schema *schema = message_schema(message->type);
    if (!schema)
        return 1;
    message->body = xalloc(schema->size);
    if (codec_decode(schema, frame + sizeof header, size, message->body, err) == 0)
        return 1;
    message_clear(message);
    return -1;
}

int message_decode(const struct buffer *in, size_t *offset, struct message *message,
                   struct drover_error *err)
{
    return decode_frame(in, offset, MESSAGE_MAX_SIZE, message, err);
}

int message_decode_stored(const struct buffer *in, size_t *offset, struct message *message,
                          struct drover_error *err)
{
    return decode_frame(in, offset, UINT32_MAX, message, err);
}

int message_to_error(const struct message *message, struct drover_error *err)
{
    if (message->type != MESSAGE_FAILED)
        return FAIL(err, "an unexpected message of type %d arrived", message->type);
    const struct refusal *refusal = message->body;
    return FAIL_AS(err, (int)refusal->code, "%s", refusal->message);
}

void message_clear(struct message *message)
{
    if (message->body)
        record_clear(message_schema(message->type), message->body);
    free(message->body);
    message->body = NULL;
}
