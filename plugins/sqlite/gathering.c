#include "gathering.h"

#include <string.h>

static int flush(const struct gathering *gathering, struct gathered *gathered)
{
    int status = gathered->count ? gathering->make(gathering->context, gathered) : 0;
    gathered->count = 0;
    return status;
}

static int replace(const struct gathering *gathering, struct gathered *gathered,
                   const struct drover_store_change *change)
{
    int status = flush(gathering, gathered);
    *gathered = (struct gathered){ *change, 1 };
    return status;
}

static int add_deletion(struct gathering *gathering, const struct drover_store_change *change)
{
    struct gathered *range = &gathering->deletions[change->table];
    int64_t first = range->change.key;
    bool is_before = change->key < first && change->key == first - 1;
    bool is_after = change->key > first && change->key - 1 == first + (range->count - 1);
    if (range->count == 0 || !(is_before || is_after))
        return replace(gathering, range, change);
    range->change.key = is_before ? change->key : first;
    range->count++;
    return 0;
}

static int add_use(struct gathering *gathering, const struct drover_store_change *change)
{
    for (size_t i = 0; i < GATHERED_BLOBS; i++) {
        struct gathered *uses = &gathering->blobs[i];
        if (!uses->count || memcmp(uses->change.digest, change->digest, DROVER_DIGEST_SIZE) != 0)
            continue;
        if (uses->change.action != change->action)
            return replace(gathering, uses, change);
        uses->count++;
        return 0;
    }
    return replace(gathering, &gathering->blobs[gathering->next_blob++ % GATHERED_BLOBS], change);
}

int gathering_add(struct gathering *gathering, const struct drover_store_change *change)
{
    if (change->action == DROVER_STORE_HOLD_BLOB || change->action == DROVER_STORE_DROP_BLOB)
        return add_use(gathering, change);
    bool has_table = change->table >= 0 && change->table < DROVER_STORE_TABLES;
    if (has_table && change->action == DROVER_STORE_DELETE_ROW)
        return add_deletion(gathering, change);
    if (has_table && change->action == DROVER_STORE_PUT_ROW &&
        flush(gathering, &gathering->deletions[change->table]) < 0)
        return -1;
    return gathering->make(gathering->context, &(struct gathered){ *change, 1 });
}

int gathering_finish(struct gathering *gathering)
{
    int status = 0;
    for (size_t i = 0; status >= 0 && i < DROVER_STORE_TABLES; i++)
        status = flush(gathering, &gathering->deletions[i]);
    for (size_t i = 0; status >= 0 && i < GATHERED_BLOBS; i++)
        status = flush(gathering, &gathering->blobs[i]);
    return status;
}
