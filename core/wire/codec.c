#include "wire/codec.h"

#include <inttypes.h>
#include <msgpack.h>
#include <string.h>

#include "wire/precheck.h"

/* A value takes far more memory than its one byte, so a peer may send only so many. */
#define MAX_VALUES_FROM_PEER (1 << 21)
/* And an empty record in a list takes all the room of a full one. */
#define MAX_RECORD_BYTES_FROM_PEER (64 << 20)

enum {
    ZONE_SLACK = 16 /* for alignment */
};

/* What one decoding may use. */
struct budget {
    size_t values;
    size_t record_bytes;
};

/* It leaves the buffer's closing NUL to codec_encode. */
static inline int append(void *buffer, const char *data, size_t size)
{
    struct buffer *out = buffer;
    if (out->capacity - out->size <= size)
        buffer_reserve(out, size);
    memcpy(out->data + out->size, data, size);
    out->size += size;
    return 0;
}

/* With a new one for each value, the compiler sees which function it calls, and inlines that. */
#define PACKER(out) (&(msgpack_packer){ .data = (out), .callback = append })

__attribute__((flatten)) static void pack_integer(struct buffer *out, int64_t number)
{
    msgpack_pack_int64(PACKER(out), number);
}

__attribute__((flatten)) static void pack_bytes(struct buffer *out, const char *data, size_t size)
{
    msgpack_pack_bin(PACKER(out), size);
    append(out, data, size);
}

static void pack_text(struct buffer *out, const char *text)
{
    pack_bytes(out, text, strlen(text));
}

static void pack_record(struct buffer *out, const struct schema *schema, const void *record);

static void pack_array(struct buffer *out, const struct field *field, const struct any_array *array)
{
    msgpack_pack_array(PACKER(out), array->count);
    for (size_t i = 0; i < array->count; i++) {
        if (field->type == FIELD_TEXTS)
            pack_text(out, ((char **)array->items)[i]);
        else if (field->type == FIELD_INTEGERS)
            pack_integer(out, ((int64_t *)array->items)[i]);
        else
            pack_record(out, field->schema, (char *)array->items + i * field->schema->size);
    }
}

static void pack_value(struct buffer *out, const struct field *field, const void *value)
{
    const struct bytes *bytes = value;
    switch (field->type) {
    case FIELD_BOOLEAN:
        msgpack_pack_true(PACKER(out)); /* false is left out */
        break;
    case FIELD_INTEGER:
    case FIELD_MOMENT:
    case FIELD_CHOICE:
        pack_integer(out, *(const int64_t *)value);
        break;
    case FIELD_REAL:
        msgpack_pack_double(PACKER(out), *(const double *)value);
        break;
    case FIELD_TEXT:
        pack_text(out, *(char *const *)value);
        break;
    case FIELD_BYTES:
        pack_bytes(out, bytes->data, bytes->size);
        break;
    case FIELD_RECORD:
        pack_record(out, field->schema, value);
        break;
    default:
        pack_array(out, field, value);
        break;
    }
}

static void pack_record(struct buffer *out, const struct schema *schema, const void *record)
{
    const struct field *present[RECORD_MOST_FIELDS];
    size_t count = record_list_filled(schema, record, present);
    msgpack_pack_map(PACKER(out), count);
    for (size_t i = 0; i < count; i++) {
        pack_integer(out, present[i]->number);
        pack_value(out, present[i], (const char *)record + present[i]->offset);
    }
}

void codec_encode(const struct schema *schema, const void *record, struct buffer *out)
{
    pack_record(out, schema, record);
    buffer_grew(out, 0);
}

struct bytes codec_encode_bytes(const struct schema *schema, const void *record)
{
    struct buffer encoded = { 0 };
    codec_encode(schema, record, &encoded);
    return buffer_take_bytes(&encoded);
}

static bool read_integer(const msgpack_object *object, int64_t *value)
{
    *value = object->via.i64;
    return object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
           (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= INT64_MAX);
}

static bool read_text(const msgpack_object *object, char **text)
{
    const msgpack_object_bin *bin = &object->via.bin;
    if (object->type != MSGPACK_OBJECT_BIN || (bin->size && memchr(bin->ptr, '\0', bin->size)))
        return false;
    *text = xmemdup(bin->ptr, bin->size);
    return true;
}

static bool read_record(const msgpack_object *object, const struct schema *schema, void *record,
                        size_t *room);

static bool read_item(const msgpack_object *item, const struct field *field, void *array,
                      size_t *room)
{
    if (field->type == FIELD_TEXTS)
        return read_text(item, ARRAY_PUSH((struct texts *)array));
    if (field->type == FIELD_INTEGERS)
        return read_integer(item, ARRAY_PUSH((struct integers *)array));
    if (*room < field->schema->size)
        return false;
    *room -= field->schema->size;
    return read_record(item, field->schema, records_push(field->schema, array), room);
}

static bool read_array(const msgpack_object *object, const struct field *field, void *array,
                       size_t *room)
{
    if (object->type != MSGPACK_OBJECT_ARRAY)
        return false;
    for (size_t i = 0; i < object->via.array.size; i++)
        if (!read_item(&object->via.array.ptr[i], field, array, room))
            return false;
    return true;
}

static bool read_value(const msgpack_object *object, const struct field *field, void *value,
                       size_t *room)
{
    switch (field->type) {
    case FIELD_BOOLEAN:
        *(bool *)value = object->type == MSGPACK_OBJECT_BOOLEAN && object->via.boolean;
        return object->type == MSGPACK_OBJECT_BOOLEAN;
    case FIELD_INTEGER:
    case FIELD_MOMENT:
    case FIELD_CHOICE:
        return read_integer(object, value);
    case FIELD_REAL:
        *(double *)value = object->via.f64;
        return object->type == MSGPACK_OBJECT_FLOAT64;
    case FIELD_TEXT:
        return read_text(object, value);
    case FIELD_BYTES:
        if (object->type != MSGPACK_OBJECT_BIN)
            return false;
        *(struct bytes *)value = bytes_copy(object->via.bin.ptr, object->via.bin.size);
        return true;
    case FIELD_RECORD:
        return read_record(object, field->schema, value, room);
    default:
        return read_array(object, field, value, room);
    }
}

/* The number of an entry's field. The end, or a key that is no such number, is past every field. */
static uint64_t number_at(const msgpack_object_kv *entry, const msgpack_object_kv *end)
{
    bool is_number = entry != end && entry->key.type == MSGPACK_OBJECT_POSITIVE_INTEGER;
    return is_number ? entry->key.via.u64 : UINT64_MAX;
}

/* Numbers rise in both the map and the table, so one walk pairs them and none can come twice. */
static bool read_record(const msgpack_object *object, const struct schema *schema, void *record,
                        size_t *room)
{
    if (object->type != MSGPACK_OBJECT_MAP)
        return false;
    const msgpack_object_kv *entry = object->via.map.ptr;
    const msgpack_object_kv *end = entry ? entry + object->via.map.size : NULL;
    uint64_t number = number_at(entry, end);
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct field *field = &schema->fields[i];
        while (number < field->number)
            number = number_at(++entry, end);
        if (number == field->number) {
            if (!read_value(&entry->val, field, (char *)record + field->offset, room))
                return false;
            number = number_at(++entry, end);
        }
        /* An empty one would be left out when the record is stored or passed on. */
        if (field->required && record_field_is_empty(field, record))
            return false;
    }
    return true;
}

static bool decode_onto(const struct schema *schema, const void *data, size_t size,
                        struct budget budget, void *record)
{
    size_t values = precheck_msgpack(data, size, budget.values);
    msgpack_zone zone;
    /* The library's own size would take the allocator's slow path for every small record. */
    if (!values || !msgpack_zone_init(&zone, values * sizeof(msgpack_object) + ZONE_SLACK))
        return false;
    msgpack_object object;
    size_t offset = 0;
    bool valid = msgpack_unpack(data, size, &offset, &zone, &object) == MSGPACK_UNPACK_SUCCESS &&
                 read_record(&object, schema, record, &budget.record_bytes);
    msgpack_zone_destroy(&zone);
    return valid;
}

static int decode(const struct schema *schema, const void *data, size_t size, struct budget budget,
                  void *record, struct drover_error *err)
{
    memset(record, 0, schema->size);
    if (decode_onto(schema, data, size, budget, record))
        return 0;
    record_clear(schema, record);
    return INVALID(err, "a record is malformed");
}

void codec_decode_more(const struct schema *schema, const void *data, size_t size, void *record)
{
    decode_onto(schema, data, size, (struct budget){ size, SIZE_MAX }, record);
}

int codec_decode(const struct schema *schema, const void *data, size_t size, void *record,
                 struct drover_error *err)
{
    struct budget budget = { MAX_VALUES_FROM_PEER, MAX_RECORD_BYTES_FROM_PEER };
    return decode(schema, data, size, budget, record, err);
}

int codec_decode_stored(const struct schema *schema, const void *data, size_t size, void *record,
                        struct drover_error *err)
{
    return decode(schema, data, size, (struct budget){ size, SIZE_MAX }, record, err);
}
