#include "base/record_weight.h"

#include <string.h>

enum {
    BLOCK_OVERHEAD = 32 /* malloc's smallest block */
};

static size_t text_weight(const char *text)
{
    return text ? strlen(text) + BLOCK_OVERHEAD : 0;
}

static size_t texts_weight(const struct texts *texts)
{
    size_t weight = texts->count * sizeof *texts->items;
    ARRAY_EACH(text, texts)
        weight += text_weight(*text);
    return weight;
}

static size_t records_weight(const struct schema *schema, const struct any_array *records)
{
    size_t weight = 0;
    for (size_t i = 0; i < records->count; i++)
        weight += record_weight(schema, (const char *)records->items + i * schema->size);
    return weight;
}

/* Of what the field points to. */
static size_t field_weight(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
        return text_weight(*(char *const *)value);
    case FIELD_BYTES:
        return ((const struct bytes *)value)->size;
    case FIELD_TEXTS:
        return texts_weight(value);
    case FIELD_INTEGERS:
        return ((const struct integers *)value)->count * sizeof(int64_t);
    case FIELD_RECORD:
        return record_weight(field->schema, value) - field->schema->size;
    case FIELD_RECORDS:
        return records_weight(field->schema, value);
    default:
        return 0;
    }
}

size_t record_weight(const struct schema *schema, const void *record)
{
    size_t weight = schema->size;
    for (size_t i = 0; i < schema->field_count; i++)
        weight += field_weight(&schema->fields[i], (const char *)record + schema->fields[i].offset);
    return weight;
}
