#include "wire/samples.h"

#include <limits.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    MOST_ITEMS = 3,
    SHORT_TEXT = 6,
    LONG_TEXT = 300 /* needs two bytes for its length */
};

static void fill_record(const struct schema *schema, void *record);

/* Of every width, since msgpack has a form for each. Never 0. */
static int64_t any_integer(void)
{
    static const int64_t extremes[] = { INT64_MIN, INT64_MAX };
    if (one_in(16))
        return ANY_OF(extremes);
    size_t unused_bits = 1 + any_below(sizeof(int64_t) * CHAR_BIT - 1);
    int64_t magnitude = (int64_t)(any_bits() >> unused_bits) | 1;
    return one_in(2) ? magnitude : -magnitude;
}

static char *any_string(void)
{
    return any_text(one_in(32) ? LONG_TEXT : SHORT_TEXT);
}

static void fill_array(const struct field *field, void *array)
{
    for (int64_t left = any_between(1, MOST_ITEMS); left > 0; left--) {
        if (field->type == FIELD_TEXTS)
            texts_adopt(array, any_string());
        else if (field->type == FIELD_INTEGERS)
            *ARRAY_PUSH((struct integers *)array) = any_integer();
        else
            fill_record(field->schema, records_push(field->schema, array));
    }
}

static void fill_field(const struct field *field, void *value)
{
    int64_t number = any_integer();
    switch (field->type) {
    case FIELD_BOOLEAN:
        *(bool *)value = true;
        break;
    case FIELD_INTEGER:
    case FIELD_MOMENT:
    case FIELD_CHOICE:
        *(int64_t *)value = number;
        break;
    case FIELD_REAL:
        *(double *)value = (double)number / 3;
        break;
    case FIELD_TEXT:
        *(char **)value = any_string();
        break;
    case FIELD_BYTES:
        *(struct bytes *)value = bytes_copy(&number, sizeof number);
        break;
    case FIELD_RECORD:
        fill_record(field->schema, value);
        break;
    default:
        fill_array(field, value);
        break;
    }
}

static void fill_record(const struct schema *schema, void *record)
{
    for (size_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].required || !one_in(3))
            fill_field(&schema->fields[i], (char *)record + schema->fields[i].offset);
}

struct message any_message(enum message_type type)
{
    const struct schema *schema = message_schema(type);
    struct message message = { .type = type, .body = xalloc(schema->size) };
    fill_record(schema, message.body);
    return message;
}

static void assert_arrays_equal(const struct field *field, const struct any_array *actual,
                                const struct any_array *expected)
{
    REQUIRE(actual->count == expected->count, "the lengths of %s differ", field->name);
    for (size_t i = 0; i < expected->count; i++) {
        if (field->type == FIELD_TEXTS)
            assert_text(((char **)actual->items)[i], ((char **)expected->items)[i]);
        else if (field->type == FIELD_INTEGERS)
            assert_int_equal(((int64_t *)actual->items)[i], ((int64_t *)expected->items)[i]);
        else
            assert_records_equal(field->schema, (char *)actual->items + i * field->schema->size,
                                 (char *)expected->items + i * field->schema->size);
    }
}

static void assert_bytes_equal(const struct bytes *actual, const struct bytes *expected)
{
    assert_int_equal(actual->size, expected->size);
    assert_memory_equal(actual->data, expected->data, expected->size);
}

static void assert_fields_equal(const struct field *field, const void *actual, const void *expected)
{
    switch (field->type) {
    case FIELD_BOOLEAN:
        assert_int_equal(*(const bool *)actual, *(const bool *)expected);
        break;
    case FIELD_INTEGER:
    case FIELD_MOMENT:
    case FIELD_CHOICE:
        assert_int_equal(*(const int64_t *)actual, *(const int64_t *)expected);
        break;
    case FIELD_REAL:
        assert_true(*(const double *)actual == *(const double *)expected);
        break;
    case FIELD_TEXT:
        assert_text(*(char *const *)actual, *(char *const *)expected);
        break;
    case FIELD_BYTES:
        assert_bytes_equal(actual, expected);
        break;
    case FIELD_RECORD:
        assert_records_equal(field->schema, actual, expected);
        break;
    default:
        assert_arrays_equal(field, actual, expected);
        break;
    }
}

void assert_records_equal(const struct schema *schema, const void *actual, const void *expected)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct field *field = &schema->fields[i];
        assert_fields_equal(field, (const char *)actual + field->offset,
                            (const char *)expected + field->offset);
    }
}
