#include "columns.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* PostgreSQL's fixed numbers of these types. */
enum {
    TYPE_BYTEA = 17,
    TYPE_BIGINT = 20
};

static void put_word(FILE *out, size_t word)
{
    uint32_t big_end_first = htobe32((uint32_t)word);
    fwrite(&big_end_first, sizeof big_end_first, 1, out);
}

static void put_bytes(FILE *out, const void *data, size_t size)
{
    put_word(out, size);
    if (size)
        fwrite(data, size, 1, out);
}

static void put_number(FILE *out, int64_t number)
{
    uint64_t big_end_first = htobe64((uint64_t)number);
    put_bytes(out, &big_end_first, sizeof big_end_first);
}

static void put_header(FILE *out, enum column column, size_t count)
{
    put_word(out, 1); /* dimensions */
    put_word(out, 0); /* whether any element is NULL */
    put_word(out, column < COLUMN_NAME ? TYPE_BIGINT : TYPE_BYTEA);
    put_word(out, count);
    put_word(out, 1); /* the first index */
}

static void put_element(FILE *out, enum column column, const struct drover_store_change *change)
{
    const int64_t numbers[] = { change->action, change->table, change->key, change->job };
    bool is_blob =
        change->action == DROVER_STORE_HOLD_BLOB || change->action == DROVER_STORE_DROP_BLOB;
    if (column < COLUMN_NAME)
        put_number(out, numbers[column]);
    else if (column == COLUMN_DATA)
        put_bytes(out, change->data, change->size);
    else if (is_blob)
        put_bytes(out, change->digest, sizeof change->digest);
    else
        put_bytes(out, change->name, change->name ? strlen(change->name) : 0);
}

int columns_fill(struct columns *columns, const struct drover_store_change *first)
{
    *columns = (struct columns){ 0 };
    size_t count = 0;
    for (const struct drover_store_change *change = first; change; change = change->next)
        count++;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        FILE *out = open_memstream(&columns->data[column], &columns->sizes[column]);
        if (!out)
            return -1;
        put_header(out, column, count);
        for (const struct drover_store_change *change = first; change; change = change->next)
            put_element(out, column, change);
        bool has_failed = ferror(out);
        if (fclose(out) != 0 || has_failed)
            return -1;
    }
    return 0;
}

void columns_clear(struct columns *columns)
{
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        free(columns->data[column]);
}
