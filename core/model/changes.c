#include "model/changes.h"

#include "model/cluster.h"

struct changes changes_create(size_t instances)
{
    size_t blocks = (instances + BLOCK_INSTANCES - 1) / BLOCK_INSTANCES;
    return (struct changes){ .last = 1,
                             .everywhere = 1,
                             .of_instance = xalloc(blocks * BLOCK_INSTANCES * sizeof(uint64_t)),
                             .of_block = xalloc(blocks * sizeof(uint64_t)),
                             .instances = instances,
                             .blocks = blocks };
}

void changes_clear(struct changes *changes)
{
    free(changes->of_instance);
    free(changes->of_block);
    *changes = (struct changes){ 0 };
}

void changes_note_host(const struct host *host)
{
    struct changes *changes = &host->cluster->changes;
    changes->last++;
    ARRAY_EACH(instance, &host->instances) {
        size_t index = (size_t)(*instance - host->cluster->instances.items);
        changes->of_instance[index] = changes->last;
        changes->of_block[index / BLOCK_INSTANCES] = changes->last;
    }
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

uint64_t changes_since(const struct changes *changes, size_t block, uint64_t serial)
{
    if (changes->everywhere > serial)
        return changes_whole_block(changes, block);
    if (changes->of_block[block] <= serial)
        return 0;
    const uint64_t *serials = &changes->of_instance[block * BLOCK_INSTANCES];
    uint64_t mask = 0;
    for (size_t i = 0; i < BLOCK_INSTANCES; i++)
        mask |= (uint64_t)(serials[i] > serial) << i;
    return mask;
}
