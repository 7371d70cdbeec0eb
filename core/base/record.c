#include "base/record.h"

#include <string.h>

static bool record_is_empty(const struct schema *schema, const void *record);

/* Most nested records are, and this is far quicker than asking each field. */
static bool is_zeroed(const struct schema *schema, const void *record)
{
    const char *bytes = record;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, schema->size - 1) == 0;
}

static void *item_at(const struct schema *schema, const struct any_array *array, size_t index)
{
    return (char *)array->items + index * schema->size;
}

void *records_push(const struct schema *schema, void *array)
{
    struct any_array *records = array;
    records->items = array_make_room(records->items, records->count, schema->size);
    return item_at(schema, records, records->count++);
}

void records_clear(const struct schema *schema, void *array)
{
    struct any_array *records = array;
    for (size_t i = 0; i < records->count; i++)
        record_clear(schema, item_at(schema, records, i));
    ARRAY_CLEAR(records);
}

static void clear_field(const struct field *field, void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
        free(*(char **)value);
        break;
    case FIELD_BYTES:
        bytes_clear(value);
        break;
    case FIELD_TEXTS:
        texts_clear(value);
        break;
    case FIELD_INTEGERS:
        ARRAY_CLEAR((struct integers *)value);
        break;
    case FIELD_RECORD:
        record_clear(field->schema, value);
        break;
    case FIELD_RECORDS:
        records_clear(field->schema, value);
        break;
    default:
        break;
    }
}

_Static_assert(offsetof(struct bytes, data) == 0 && offsetof(struct any_array, items) == 0,
               "may_own_memory reads these pointers");

static bool may_own_memory(const struct field *field, const void *value)
{
    if (field->type <= FIELD_REAL)
        return false;
    if (field->type == FIELD_RECORD)
        return true;
    void *owned;
    memcpy(&owned, value, sizeof owned);
    return owned != NULL;
}

void record_clear(const struct schema *schema, void *record)
{
    if (is_zeroed(schema, record))
        return;
    for (size_t i = 0; i < schema->field_count; i++) {
        void *value = (char *)record + schema->fields[i].offset;
        if (may_own_memory(&schema->fields[i], value))
            clear_field(&schema->fields[i], value);
    }
    memset(record, 0, schema->size);
}

static void copy_records(const struct schema *schema, struct any_array *copy,
                         const struct any_array *original)
{
    for (size_t i = 0; i < original->count; i++)
        record_copy(schema, records_push(schema, copy), item_at(schema, original, i));
}

static void copy_field(const struct field *field, void *copy, const void *value)
{
    const struct bytes *bytes = value;
    switch (field->type) {
    case FIELD_BOOLEAN:
        *(bool *)copy = *(const bool *)value;
        break;
    case FIELD_INTEGER:
    case FIELD_MOMENT:
    case FIELD_CHOICE:
        *(int64_t *)copy = *(const int64_t *)value;
        break;
    case FIELD_REAL:
        *(double *)copy = *(const double *)value;
        break;
    case FIELD_TEXT:
        *(char **)copy = xstrdup(*(char *const *)value);
        break;
    case FIELD_BYTES:
        if (bytes->size)
            *(struct bytes *)copy = bytes_copy(bytes->data, bytes->size);
        break;
    case FIELD_TEXTS:
        ARRAY_EACH(text, (const struct texts *)value)
            texts_add(copy, *text);
        break;
    case FIELD_INTEGERS:
        ARRAY_EACH(integer, (const struct integers *)value)
            *ARRAY_PUSH((struct integers *)copy) = *integer;
        break;
    case FIELD_RECORD:
        record_copy(field->schema, copy, value);
        break;
    case FIELD_RECORDS:
        copy_records(field->schema, copy, value);
        break;
    }
}

void record_copy(const struct schema *schema, void *copy, const void *original)
{
    memset(copy, 0, schema->size);
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct field *field = &schema->fields[i];
        copy_field(field, (char *)copy + field->offset, (const char *)original + field->offset);
    }
}

static inline bool is_empty(const struct field *field, const void *record)
{
    const void *value = (const char *)record + field->offset;
    switch (field->type) {
    case FIELD_BOOLEAN:
        return !*(const bool *)value;
    case FIELD_INTEGER:
    case FIELD_MOMENT:
    case FIELD_CHOICE:
        return *(const int64_t *)value == 0;
    case FIELD_REAL:
        return *(const double *)value == 0;
    case FIELD_TEXT:
        return !*(char *const *)value;
    case FIELD_BYTES:
        return ((const struct bytes *)value)->size == 0;
    case FIELD_RECORD:
        return record_is_empty(field->schema, value);
    default:
        return ((const struct any_array *)value)->count == 0;
    }
}

static bool record_is_empty(const struct schema *schema, const void *record)
{
    if (is_zeroed(schema, record))
        return true;
    for (size_t i = 0; i < schema->field_count; i++)
        if (!is_empty(&schema->fields[i], record))
            return false;
    return true;
}

bool record_field_is_empty(const struct field *field, const void *record)
{
    return is_empty(field, record);
}

size_t record_list_filled(const struct schema *schema, const void *record,
                          const struct field *filled[RECORD_MOST_FIELDS])
{
    size_t count = 0;
    for (size_t i = 0; i < schema->field_count; i++)
        if (!is_empty(&schema->fields[i], record))
            filled[count++] = &schema->fields[i];
    return count;
}

const char *record_choice_name(const struct field *field, int64_t value)
{
    for (int64_t i = 0; field->names[i]; i++)
        if (i == value)
            return field->names[i];
    return NULL;
}

/* The field that `path` names, with the address of its value; or NULL. */
static const struct field *find_field(const struct schema *schema, const void *record,
                                      const char *path, const void **value)
{
    size_t length = strcspn(path, ".");
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct field *field = &schema->fields[i];
        if (strncmp(field->name, path, length) != 0 || field->name[length])
            continue;
        *value = (const char *)record + field->offset;
        if (!path[length])
            return field;
        if (field->type == FIELD_RECORD)
            return find_field(field->schema, *value, path + length + 1, value);
    }
    return NULL;
}

int64_t record_get_integer(const struct drover_record *record, const char *path)
{
    const void *value;
    const struct field *field = find_field(record->schema, record->data, path, &value);
    if (field && field->type == FIELD_BOOLEAN)
        return *(const bool *)value;
    if (field && (field->type == FIELD_INTEGER || field->type == FIELD_MOMENT))
        return *(const int64_t *)value;
    return 0;
}

double record_get_real(const struct drover_record *record, const char *path)
{
    const void *value;
    const struct field *field = find_field(record->schema, record->data, path, &value);
    if (field && field->type == FIELD_REAL)
        return *(const double *)value;
    return (double)record_get_integer(record, path);
}

const char *record_get_text(const struct drover_record *record, const char *path)
{
    const void *value;
    const struct field *field = find_field(record->schema, record->data, path, &value);
    if (field && field->type == FIELD_CHOICE)
        return record_choice_name(field, *(const int64_t *)value);
    return field && field->type == FIELD_TEXT ? *(char *const *)value : NULL;
}
