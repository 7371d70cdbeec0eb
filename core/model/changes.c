#include "model/changes.h"

#include "model/cluster.h"

static struct serials serials_create(size_t blocks)
{
    return (struct serials){ .of_instance = xalloc(blocks * BLOCK_INSTANCES * sizeof(uint64_t)),
                             .of_block = xalloc(blocks * sizeof(uint64_t)) };
}

struct changes changes_create(size_t instances)
{
    size_t blocks = (instances + BLOCK_INSTANCES - 1) / BLOCK_INSTANCES;
    return (struct changes){ .last = 1,
                             .everywhere = 1,
                             .any = serials_create(blocks),
                             .setups = serials_create(blocks),
                             .instances = instances,
                             .blocks = blocks };
}

void changes_clear(struct changes *changes)
{
    free(changes->any.of_instance);
    free(changes->any.of_block);
    free(changes->setups.of_instance);
    free(changes->setups.of_block);
    *changes = (struct changes){ 0 };
}

static void mark(const struct serials *serials, const struct host *host, uint64_t serial)
{
    ARRAY_EACH(instance, &host->instances) {
        size_t index = (size_t)(*instance - host->cluster->instances.items);
        serials->of_instance[index] = serial;
        serials->of_block[index / BLOCK_INSTANCES] = serial;
    }
}

void changes_note_host(const struct host *host)
{
    struct changes *changes = &host->cluster->changes;
    mark(&changes->any, host, ++changes->last);
}

void changes_note_setup(const struct host *host)
{
    changes_note_host(host);
    mark(&host->cluster->changes.setups, host, host->cluster->changes.last);
}

void changes_note_all(struct changes *changes)
{
    changes->everywhere = ++changes->last;
}

uint64_t changes_whole_block(const struct changes *changes, size_t block)
{
    size_t count = changes->instances - block * BLOCK_INSTANCES;
    return count < BLOCK_INSTANCES ? mask_of(count) - 1 : UINT64_MAX;
}

static uint64_t marked_since(const struct changes *changes, const struct serials *serials,
                             size_t block, uint64_t serial)
{
    if (changes->everywhere > serial)
        return changes_whole_block(changes, block);
    if (serials->of_block[block] <= serial)
        return 0;
    const uint64_t *in_block = &serials->of_instance[block * BLOCK_INSTANCES];
    uint64_t mask = 0;
    for (size_t i = 0; i < BLOCK_INSTANCES; i++)
        mask |= (uint64_t)(in_block[i] > serial) << i;
    return mask;
}

uint64_t changes_since(const struct changes *changes, size_t block, uint64_t serial)
{
    return marked_since(changes, &changes->any, block, serial);
}

uint64_t changes_of_setup_since(const struct changes *changes, size_t block, uint64_t serial)
{
    return marked_since(changes, &changes->setups, block, serial);
}
