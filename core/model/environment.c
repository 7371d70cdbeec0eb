#include "model/environment.h"

#include <string.h>

#include "base/map.h"

static char **find(const struct texts *environment, const char *name)
{
    size_t length = strlen(name);
    ARRAY_EACH(entry, environment)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return entry;
    return NULL;
}

const char *environment_get(const struct texts *environment, const char *name)
{
    char **entry = find(environment, name);
    return entry ? *entry + strlen(name) + 1 : NULL;
}

char *environment_entry(const char *name, const char *value)
{
    size_t name_length = strlen(name);
    size_t value_size = strlen(value) + 1;
    char *entry = xalloc(name_length + 1 + value_size);
    *stpcpy(entry, name) = '=';
    memcpy(entry + name_length + 1, value, value_size);
    return entry;
}

void environment_set(struct texts *environment, const char *name, const char *value)
{
    char *made = value ? environment_entry(name, value) : NULL;
    char **entry = find(environment, name);
    if (entry) {
        free(*entry);
        ARRAY_REMOVE(environment, entry);
    }
    if (made)
        texts_adopt(environment, made);
}

void environment_merge(struct texts *environment, const struct texts *additions)
{
    struct map latest = { 0 };
    ARRAY_EACH(entry, additions) {
        size_t length = strcspn(*entry, "=");
        map_remove(&latest, *entry, length);
        map_put(&latest, *entry, length, *entry);
    }
    struct texts merged = { 0 };
    ARRAY_EACH(entry, environment)
        if (!map_get(&latest, *entry, strcspn(*entry, "=")))
            texts_add(&merged, *entry);
    ARRAY_EACH(entry, additions)
        if (map_get(&latest, *entry, strcspn(*entry, "=")) == *entry)
            texts_add(&merged, *entry);
    map_clear(&latest);
    texts_clear(environment);
    *environment = merged;
}

struct bytes environment_pack(const struct texts *environment)
{
    struct buffer packed = { 0 };
    ARRAY_EACH(entry, environment)
        buffer_add(&packed, *entry, strlen(*entry) + 1);
    return buffer_take_bytes(&packed);
}

void environment_unpack(struct texts *environment, const struct bytes *packed)
{
    for (size_t offset = 0; offset < packed->size;) {
        size_t length = strnlen(packed->data + offset, packed->size - offset);
        if (memchr(packed->data + offset, '=', length))
            texts_adopt(environment, xmemdup(packed->data + offset, length));
        offset += length + 1;
    }
}
