#include "master/masters.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/random.h"
#include "master/apply.h"
#include "master/keys.h"
#include "net/key_file.h"
#include "net/tcp.h"

#define PUBLIC_FILE 0644

static bool is_masters(const struct host_key *key)
{
    return key && key->key.size && key->master_addresses.count;
}

bool masters_include(const struct state *state, const char *host)
{
    ARRAY_EACH(name, &state->masters)
        if (strcasecmp(*name, host) == 0)
            return true;
    return false;
}

void masters_list_addresses(const struct state *state, struct texts *addresses)
{
    ARRAY_EACH(host, &state->masters)
        ARRAY_EACH(address, &keys_find(state, *host)->master_addresses)
            if (!texts_contain(addresses, *address))
                texts_add(addresses, *address);
}

bool masters_are_several(const struct state *state)
{
    return state->masters.count > 1;
}

static int write_public(const struct master *master, const char *name, char *text,
                        struct drover_error *err)
{
    char *path = path_join(master->daemon.root, name);
    int status = replace_file(path, text, PUBLIC_FILE, err);
    free(path);
    free(text);
    return status;
}

static struct texts own_addresses(const struct master *master)
{
    struct texts addresses = { 0 };
    tcp_list_addresses(&master->site.listen, master->daemon.host, &addresses);
    return addresses;
}

/* The name comes last, since it is what makes this a host that has joined. */
int masters_prepare_first(struct master *master, struct drover_error *err)
{
    const char *root = master->daemon.root;
    if (!store_is_shared(&master->store) || !master->site.listen.port || cluster_is_joined(root))
        return 0;
    struct bytes key = random_bytes(KEY_SIZE);
    struct texts addresses = own_addresses(master);
    int status = key_file_save(root, &key, err);
    if (status == 0)
        status = write_public(master, PATH_MASTERS, texts_join(&addresses, "\n"), err);
    if (status == 0)
        status = write_public(master, PATH_UNENROLLED, xstrdup(""), err);
    if (status == 0)
        status = write_public(master, PATH_MASTER_MARK, xstrdup(""), err);
    if (status == 0)
        status = write_public(master, PATH_HOST_NAME, xformat("%s\n", master->daemon.host), err);
    texts_clear(&addresses);
    bytes_clear(&key);
    return status;
}

static void put_own_key(struct master *master, struct bytes secret)
{
    const struct host_key *old = keys_find(master->state, master->daemon.host);
    struct host_key key = { .id = old ? old->id : master->state->counters.event + 1,
                            .host = text_in_lower_case(master->daemon.host),
                            .key = secret,
                            .join_time = old ? old->join_time : clock_now(),
                            .master_addresses = own_addresses(master) };
    state_apply(master->state, &(struct change){ .type = EVENT_HOST_JOINED, .key = &key });
    texts_clear(&key.master_addresses);
    free(key.host);
}

static bool is_stored(const struct master *master, const struct bytes *secret)
{
    const struct host_key *key = keys_find(master->state, master->daemon.host);
    return is_masters(key) && key->key.size == secret->size &&
           memcmp(key->key.data, secret->data, secret->size) == 0;
}

int masters_check_own_key(struct master *master, struct drover_error *err)
{
    const char *root = master->daemon.root;
    struct bytes secret = { 0 };
    if (!cluster_is_joined(root))
        return 0;
    char *mark = path_join(root, PATH_UNENROLLED);
    int status = key_file_load(root, &secret, err);
    if (status == 0 && is_stored(master, &secret))
        unlink(mark);
    else if (status == 0 && access(mark, F_OK) == 0)
        put_own_key(master, secret);
    else if (status == 0)
        status = DENIED(err, "host %s has been revoked; see \"drover host add --master\"",
                        master->daemon.host);
    free(mark);
    bytes_clear(&secret);
    return status;
}

void masters_note_own_addresses(struct master *master)
{
    const struct host_key *key = keys_find(master->state, master->daemon.host);
    if (!is_masters(key) || !master->site.listen.port)
        return;
    struct texts addresses = own_addresses(master);
    char *present = texts_join(&addresses, " ");
    char *stored = texts_join(&key->master_addresses, " ");
    if (!text_equal(present, stored))
        put_own_key(master, key->key);
    free(stored);
    free(present);
    texts_clear(&addresses);
}

int masters_check_heir(const struct master *master, const char *heir, struct drover_error *err)
{
    if (!master->election || !masters_are_several(master->state))
        return FAIL(err, "no master stands by; add one with \"drover host add NAME --master\"");
    if (heir && strcasecmp(heir, master->daemon.host) == 0)
        return FAIL(err, "%s leads already", heir);
    if (heir && !masters_include(master->state, heir))
        return NOT_FOUND(err, "\"%s\" is no master; see \"drover host list\"", heir);
    return 0;
}
