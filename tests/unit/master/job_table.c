#include "master/job_table.h"

#include "support/chance.h"
#include "support/test.h"

enum {
    LAST_ID = 300,
    LONGEST_GAP = 20
};

/* The table only keeps the addresses. */
static char jobs[LAST_ID + 1];
static bool is_live[LAST_ID + 1];

/* The first live job from `id` on, in a direction; or NULL. */
static const void *nearest(int64_t id, int direction)
{
    for (; id >= 0 && id <= LAST_ID; id += direction)
        if (is_live[id])
            return &jobs[id];
    return NULL;
}

static void assert_agrees(const struct job_table *table)
{
    for (int64_t id = 0; id <= LAST_ID; id++) {
        assert_ptr_equal(job_table_find(table, id), is_live[id] ? &jobs[id] : NULL);
        assert_ptr_equal(job_table_after(table, id), nearest(id + 1, 1));
        assert_ptr_equal(job_table_before(table, id), nearest(id - 1, -1));
    }
    assert_null(job_table_find(table, INT64_MIN));
    assert_null(job_table_find(table, INT64_MAX));
}

TEST(jobs_are_found_by_id_whatever_gaps_lie_between_them)
{
    struct job_table table = { 0 };
    assert_agrees(&table);
    for (int64_t id = 2; id <= LAST_ID; id += one_in(4) ? any_between(1, LONGEST_GAP) : 1) {
        job_table_add(&table, id, (struct job *)&jobs[id]);
        is_live[id] = true;
        assert_agrees(&table);
    }
    while (table.live) {
        int64_t id = any_between(0, LAST_ID);
        if (!is_live[id])
            continue;
        job_table_remove(&table, id);
        is_live[id] = false;
        assert_agrees(&table);
    }
    job_table_clear(&table);
}
