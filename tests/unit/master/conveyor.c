#include "master/conveyor.h"

#include <string.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    ITEMS = 3000,
    USUAL_SIZE = 300,
    HUGE_SIZE = 200000 /* more than travels at a time */
};

struct load {
    size_t sizes[ITEMS];
    size_t count;
    size_t taken;
};

static void make(void *context, struct conveyor *conveyor)
{
    const struct load *load = context;
    for (size_t i = 0; i < load->count; i++)
        memset(conveyor_add(conveyor, load->sizes[i]), (unsigned char)i, load->sizes[i]);
}

static void take(void *context, const void *item, size_t size)
{
    struct load *load = context;
    const unsigned char *bytes = item;
    assert_int_equal(size, load->sizes[load->taken]);
    assert_int_equal((uintptr_t)item % sizeof(int64_t), 0);
    if (size) {
        assert_int_equal(bytes[0], (unsigned char)load->taken);
        assert_memory_equal(bytes, bytes + 1, size - 1);
    }
    load->taken++;
}

TEST(every_item_arrives_whole_and_in_its_turn)
{
    static const size_t counts[] = { 0, 1, ITEMS };
    static struct load load;
    for (size_t i = 0; i < ITEMS; i++)
        load.sizes[i] = any_below(one_in(5) ? HUGE_SIZE : USUAL_SIZE);
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        load.count = counts[i];
        load.taken = 0;
        conveyor_run(&(struct conveyor_stages){ make, take }, &load);
        assert_int_equal(load.taken, load.count);
    }
}
