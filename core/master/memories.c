#include "master/memories.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "wire/codec.h"

#define SAVE_PERIOD (60 * MS_PER_SECOND)

enum {
    ONLY_ROW = 0,
    MOST_MEMORIES = 16
};

struct memory {
    char *policy;
    struct bytes data;
};

#define RECORD struct memory
SCHEMA(memory, REQUIRED(1, policy), FIELD(2, data));
#undef RECORD

#define RECORD struct memories
SCHEMA(memories, LIST(1, all, memory_schema));
#undef RECORD

static struct memory *find(const struct memories *memories, const struct policy *policy)
{
    ARRAY_EACH(memory, &memories->all)
        if (strcmp(memory->policy, policy->ops->head.name) == 0)
            return memory;
    return NULL;
}

static void forget(struct memories *memories, struct memory *memory)
{
    record_clear(&memory_schema, memory);
    ARRAY_REMOVE(&memories->all, memory);
}

/* The one that changed last goes to the end, so the first is the one to give up. */
static void keep(struct memories *memories, const struct policy *policy, const char *data,
                 size_t size)
{
    struct memory *known = find(memories, policy);
    if (known && known->data.size == size && (!size || memcmp(known->data.data, data, size) == 0))
        return;
    if (known)
        forget(memories, known);
    else if (memories->all.count >= MOST_MEMORIES)
        forget(memories, memories->all.items);
    *ARRAY_PUSH(&memories->all) =
        (struct memory){ xstrdup(policy->ops->head.name), bytes_copy(data, size) };
    memories->unsaved = true;
}

static void collect(struct memories *memories, const struct policies *policies)
{
    ARRAY_EACH(policy, &policies->all) {
        if (!policy->ops->save)
            continue;
        char *data = xalloc(DROVER_POLICY_SAVE_MAX);
        size_t size = policy->ops->save(policy->self, data, DROVER_POLICY_SAVE_MAX);
        keep(memories, policy, data, MIN(size, (size_t)DROVER_POLICY_SAVE_MAX));
        free(data);
    }
}

static void remind(const struct memories *memories, const struct policies *policies)
{
    ARRAY_EACH(policy, &policies->all) {
        const struct memory *memory = find(memories, policy);
        if (memory && memory->data.size && policy->ops->restore)
            policy->ops->restore(policy->self, memory->data.data, memory->data.size);
    }
}

void memories_hand_over(struct memories *memories, const struct policies *old,
                        const struct policies *new)
{
    collect(memories, old);
    remind(memories, new);
    memories->next_save = 0;
}

static int take_row(void *context, int64_t key, void *record, struct drover_error *err)
{
    (void)key;
    (void)err;
    struct memories *memories = context;
    memories_clear(memories);
    record_copy(&memories_schema, memories, record);
    return 0;
}

int memories_restore(struct memories *memories, const struct policies *policies,
                     struct store *store, struct drover_error *err)
{
    if (store_read_rows(store, TABLE_MEMORIES, ONLY_ROW, &memories_schema, take_row, memories,
                        err) < 0)
        return -1;
    remind(memories, policies);
    return 0;
}

void memories_save(struct memories *memories, const struct policies *policies,
                   struct journal *journal)
{
    int64_t now = clock_monotonic();
    if (now < memories->next_save)
        return;
    memories->next_save = now + SAVE_PERIOD;
    collect(memories, policies);
    if (memories->unsaved)
        journal_put_row(journal, TABLE_MEMORIES, ONLY_ROW, &memories_schema, memories);
    memories->unsaved = false;
}

void memories_save_last(struct memories *memories, const struct policies *policies,
                        struct store *store)
{
    collect(memories, policies);
    if (!memories->unsaved)
        return;
    struct bytes row = codec_encode_bytes(&memories_schema, memories);
    struct drover_store_change change = { .action = DROVER_STORE_PUT_ROW,
                                          .table = TABLE_MEMORIES,
                                          .key = ONLY_ROW,
                                          .data = row.data,
                                          .size = row.size };
    struct drover_error err;
    if (store_commit(store, &change, &err) < 0)
        log_error("what the policies have learnt in the last minute is lost: %s", err.message);
    bytes_clear(&row);
}

void memories_clear(struct memories *memories)
{
    record_clear(&memories_schema, memories);
}
