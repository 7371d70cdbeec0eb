/* Which job starts next, with and without reservations. */
#include "sched/farm.h"
#include "support/test.h"

enum {
    SLOTS = 4
};

static const struct wish whole_host = { .pe = "smp", .min_slots = SLOTS };
static const struct wish reserved_host = { .pe = "smp", .min_slots = SLOTS, .reserve = true };

/* Job 1 fills the host, job 2 is the wide one, and job 3 wants each slot that comes free. */
static struct farm *wide_job_among_small_ones(struct wish wide)
{
    struct farm *farm = farm_create(farm_config(1, SLOTS));
    farm_submit(farm, (struct wish){ .tasks = SLOTS });
    farm_submit(farm, wide);
    farm_submit(farm, (struct wish){ .tasks = 3 });
    farm_schedule(farm);
    return farm;
}

TEST(jobs_start_by_priority_and_then_by_age)
{
    struct farm *farm = farm_create(farm_config(1, 1));
    farm_submit(farm, (struct wish){ .priority = -1 });
    farm_submit(farm, (struct wish){ .owner = "other" });
    farm_submit(farm, (struct wish){ .priority = 5, .tasks = 2 });
    farm_submit(farm, (struct wish){ .host = "node1" });
    farm_submit(farm, (struct wish){ .owner = "other" });
    farm_drain(farm);
    assert_text(farm_starts(farm), "3 3 2 4 5 1");
    farm_destroy(farm);
}

TEST(a_released_job_gets_its_place_back)
{
    struct farm *farm = farm_create(farm_config(1, 1));
    struct farm_job *first = farm_submit(farm, (struct wish){ 0 });
    farm_submit(farm, (struct wish){ .tasks = 2 });
    farm_hold(farm, first, true);
    farm_schedule(farm);
    farm_hold(farm, first, false);
    farm_drain(farm);
    assert_text(farm_starts(farm), "2 1 2");
    farm_destroy(farm);
}

TEST(small_jobs_pass_a_wide_one)
{
    struct farm *farm = wide_job_among_small_ones(whole_host);
    farm_drain(farm);
    assert_text(farm_starts(farm), "1 1 1 1 3 3 3 2");
    farm_destroy(farm);
}

TEST(a_reservation_keeps_freed_slots)
{
    struct farm *farm = wide_job_among_small_ones(reserved_host);
    farm_drain(farm);
    assert_text(farm_starts(farm), "1 1 1 1 2 3 3 3");
    farm_destroy(farm);
}

TEST(deleting_a_reserving_job_frees_the_slots_kept_for_it)
{
    struct farm *farm = wide_job_among_small_ones(reserved_host);
    farm_end_run(farm, 0);
    farm_schedule(farm);
    assert_text(farm_starts(farm), "1 1 1 1");
    farm_delete(farm, farm->jobs.items[1]);
    farm_schedule(farm);
    assert_text(farm_starts(farm), "1 1 1 1 3");
    farm_destroy(farm);
}

TEST(a_reservation_that_can_never_be_met_blocks_nobody)
{
    static const char *const environments[] = { "smp", "mpi" };
    EACH_ROW(pe, environments) {
        struct farm *farm = wide_job_among_small_ones(
            (struct wish){ .pe = *pe, .min_slots = SLOTS + 1, .reserve = true });
        farm_drain(farm);
        assert_text(farm_starts(farm), "1 1 1 1 3 3 3");
        farm_destroy(farm);
    }
}

/* No job's end brings the host back, so keeping slots would leave the cluster idle for good. */
TEST(a_reservation_that_needs_an_absent_host_blocks_nobody)
{
    struct farm *farm = farm_create(farm_config(2, SLOTS));
    struct host *absent = cluster_find_host(farm->cluster, "node2");
    farm_set_host_up(farm, absent, false);
    farm_submit(farm, (struct wish){ .pe = "mpi", .min_slots = SLOTS + 1, .reserve = true });
    farm_submit(farm, (struct wish){ 0 });
    farm_schedule(farm);
    const char *while_absent = farm_starts(farm);
    farm_set_host_up(farm, absent, true);
    farm_schedule(farm);
    const char *in_the_end = farm_starts(farm);
    farm_destroy(farm);
    assert_text(while_absent, "2");
    assert_text(in_the_end, "2 1");
}
