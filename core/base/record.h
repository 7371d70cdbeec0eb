/*
 * Records: plain structures with a table of their fields. The one table drives freeing, the
 * encoding in messages and in the store, JSON, and access by name from the SDK.
 *
 * A field's number is its identity on the wire and on disk, so it is never changed or used again.
 * A zeroed record is empty. Unless a comment says that it borrows, a record owns what it points to.
 */
#ifndef DROVER_BASE_RECORD_H
#define DROVER_BASE_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

/* Those that own nothing come first. Each from FIELD_TEXT on, but FIELD_RECORD, starts with a
 * pointer. */
enum field_type {
    FIELD_BOOLEAN,  /* bool */
    FIELD_INTEGER,  /* int64_t */
    FIELD_MOMENT,   /* int64_t, milliseconds since 1970 */
    FIELD_CHOICE,   /* int64_t, an index into the field's names */
    FIELD_REAL,     /* double */
    FIELD_TEXT,     /* char *, possibly NULL */
    FIELD_BYTES,    /* struct bytes */
    FIELD_TEXTS,    /* struct texts */
    FIELD_INTEGERS, /* struct integers */
    FIELD_RECORD,   /* a record, embedded */
    FIELD_RECORDS,  /* an array of records */
};

enum {
    RECORD_MOST_FIELDS = 128
};

struct field {
    unsigned number;
    const char *name;
    size_t offset;
    enum field_type type;
    bool required;               /* decoding fails without it */
    bool internal;               /* left out of JSON */
    const struct schema *schema; /* of FIELD_RECORD and FIELD_RECORDS */
    const char *const *names;    /* of FIELD_CHOICE, ended by NULL */
};

struct schema {
    size_t size;
    const struct field *fields;
    size_t field_count;
};

/* Any ARRAY_OF records, seen without its type. */
struct __attribute__((may_alias)) any_array {
    void *items;
    size_t count;
};

/* A record together with its schema: what the SDK hands out. */
struct drover_record {
    const struct schema *schema;
    const void *data;
};

/* Table entries. They describe members of the type that the macro RECORD stands for. */
/* clang-format off */
#define FIELD_AT(n, member) .number = (n), .name = #member, .offset = offsetof(RECORD, member)
#define FIELD_TYPE_OF(member) _Generic(((RECORD *)0)->member,                   \
    bool: FIELD_BOOLEAN, int64_t: FIELD_INTEGER, double: FIELD_REAL,            \
    char *: FIELD_TEXT, struct bytes: FIELD_BYTES, struct texts: FIELD_TEXTS,   \
    struct integers: FIELD_INTEGERS)
#define FIELD(n, member)         { FIELD_AT(n, member), .type = FIELD_TYPE_OF(member) }
#define REQUIRED(n, member)      { FIELD_AT(n, member), .type = FIELD_TYPE_OF(member), .required = true }
#define INTERNAL(n, member)      { FIELD_AT(n, member), .type = FIELD_TYPE_OF(member), .internal = true }
#define MOMENT(n, member)        { FIELD_AT(n, member), .type = FIELD_MOMENT }
#define CHOICE(n, member, list)  { FIELD_AT(n, member), .type = FIELD_CHOICE, .names = (list) }
#define NESTED(n, member, inner) { FIELD_AT(n, member), .type = FIELD_RECORD, .schema = &(inner) }
#define HIDDEN(n, member, inner) { FIELD_AT(n, member), .type = FIELD_RECORD, .schema = &(inner), .internal = true }
#define HIDDEN_LIST(n, member, inner) { FIELD_AT(n, member), .type = FIELD_RECORDS, .schema = &(inner), .internal = true }
#define LIST(n, member, inner)   { FIELD_AT(n, member), .type = FIELD_RECORDS, .schema = &(inner) }

/* Defines `NAME_schema` from table entries in rising order of number. */
#define SCHEMA(name, ...)                                        \
    static const struct field name##_fields[] = { __VA_ARGS__ }; \
    _Static_assert(LENGTH_OF(name##_fields) <= RECORD_MOST_FIELDS, "too many fields"); \
    const struct schema name##_schema = { sizeof(RECORD), name##_fields, LENGTH_OF(name##_fields) }
/* clang-format on */

/* Frees what a record owns, and zeroes it. */
void record_clear(const struct schema *schema, void *record);
/* Makes `*copy`, whose old contents are ignored, a deep copy of `*original`. */
void record_copy(const struct schema *schema, void *copy, const void *original);
/* Whether a field of `record` has its zero value. */
bool record_field_is_empty(const struct field *field, const void *record);
/* Lists those that do not, in order, and returns how many they are. */
size_t record_list_filled(const struct schema *schema, const void *record,
                          const struct field *filled[RECORD_MOST_FIELDS]);
/* The name of a FIELD_CHOICE's value, or NULL if it has none. */
const char *record_choice_name(const struct field *field, int64_t value);

/* These take any ARRAY_OF records of the schema. */
void *records_push(const struct schema *schema, void *array) NEVER_NULL;
void records_clear(const struct schema *schema, void *array);

/* A field by name, where a dot leads into a nested record. Absent fields give 0 and NULL. */
int64_t record_get_integer(const struct drover_record *record, const char *path);
double record_get_real(const struct drover_record *record, const char *path);
const char *record_get_text(const struct drover_record *record, const char *path);

#endif
