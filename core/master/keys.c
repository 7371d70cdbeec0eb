#include "master/keys.h"

#include <string.h>

#include "base/clock.h"

#define RECORD struct host_key
SCHEMA(host_key, REQUIRED(1, id), REQUIRED(2, host), FIELD(3, key), MOMENT(4, join_time),
       FIELD(5, invitation), MOMENT(6, expiry), FIELD(7, roles), FIELD(8, invites_master),
       FIELD(9, master_addresses));
#undef RECORD

static struct host_key *find(const struct state *state, const char *host)
{
    char *lower = text_in_lower_case(host);
    struct host_key *key = map_get_text(&state->keys, lower);
    free(lower);
    return key;
}

const struct host_key *keys_find(const struct state *state, const char *host)
{
    return find(state, host);
}

const struct bytes *keys_secret(const struct state *state, const char *identity)
{
    const char *space = strchr(identity, ' ');
    const struct host_key *key = space ? find(state, space + 1) : NULL;
    if (key && text_starts_with(identity, IDENTITY_OF_HOST))
        return &key->key;
    if (key && text_starts_with(identity, IDENTITY_OF_INVITED) && clock_now() < key->expiry)
        return &key->invitation;
    return NULL;
}

static void free_key(struct state *state, struct host_key *key)
{
    ARRAY_EACH(name, &state->masters) {
        if (text_equal(*name, key->host)) {
            free(*name);
            ARRAY_REMOVE(&state->masters, name);
            break;
        }
    }
    record_clear(&host_key_schema, key);
    free(key);
}

/* `key` may borrow from the one that it replaces. */
static void hold(struct state *state, const struct host_key *key)
{
    struct host_key *old = find(state, key->host);
    struct host_key *copy = xalloc(sizeof *copy);
    record_copy(&host_key_schema, copy, key);
    if (old) {
        map_remove(&state->keys, old->host, strlen(old->host));
        free_key(state, old);
    }
    map_put_text(&state->keys, copy->host, copy);
    if (copy->key.size && copy->master_addresses.count)
        texts_add(&state->masters, copy->host);
}

void keys_put(struct state *state, const struct host_key *key)
{
    journal_put_row(state->journal, TABLE_KEYS, key->id, &host_key_schema, key);
    hold(state, key);
}

void keys_remove(struct state *state, const char *host)
{
    struct host_key *key = find(state, host);
    journal_delete_row(state->journal, TABLE_KEYS, key->id);
    map_remove(&state->keys, key->host, strlen(key->host));
    free_key(state, key);
}

int keys_restore(void *context, int64_t key, void *record, struct drover_error *err)
{
    (void)key;
    (void)err;
    hold(context, record);
    return 0;
}

void keys_clear(struct state *state)
{
    size_t position = 0;
    for (struct host_key *key; (key = map_next(&state->keys, &position));)
        free_key(state, key);
    map_clear(&state->keys);
    texts_clear(&state->masters);
}
