/* Which cores, NUMA nodes and ids jobs get, and how they wait for them. */
#include <inttypes.h>

#include "model/load.h"
#include "sched/hardware.h"
#include "support/test.h"

#define TWO_GPUS "2(0[device=/dev/a]:SCCCCScccc 1[device=/dev/b]:SccccSCCCC)"

enum {
    SLOTS = 16,
    SHORT = 10,
    LONG = 100,
    LONGER = 1000
};

static struct farm *create(struct config config, const char *gpus)
{
    struct farm *farm = farm_create(config);
    ARRAY_EACH(host, &farm->cluster->hosts)
        hardware_report(farm, host, gpus);
    return farm;
}

static void describe(struct buffer *text, const struct assignment *assignment)
{
    buffer_add_text(text, text_or(assignment->core_names, "-"));
    ARRAY_EACH(share, &assignment->memory)
        buffer_printf(text, " node%" PRId64 "=%" PRId64 "M", share->node, share->bytes / MIB);
    ARRAY_EACH(granted, &assignment->resource_map)
        buffer_printf(text, " %s(%s)", granted->resource,
                      (char *)freed_later(texts_join(&granted->ids, " ")));
}

static const struct assignments *newest(const struct farm *farm)
{
    return &farm->runs.items[farm->runs.count - 1]->allocation.assignments;
}

/* What a job gets on each host; or why it cannot start, and then it is deleted. */
static const char *outcome(struct farm *farm, struct wish wish)
{
    struct farm_job *job = farm_submit(farm, wish);
    farm_schedule(farm);
    struct texts lines = { 0 };
    if (job->running) {
        ARRAY_EACH(assignment, newest(farm)) {
            struct buffer text = { 0 };
            describe(&text, assignment);
            texts_adopt(&lines, buffer_take_text(&text));
        }
    } else {
        match_explain(
            &(struct match){ .cluster = farm->cluster, .need = &job->sched.bucket->shape->need },
            &lines);
        farm_delete(farm, job);
    }
    char *text = freed_later(texts_join(&lines, "; "));
    texts_clear(&lines);
    return text;
}

static const char *bound(struct farm *farm, const char *binding)
{
    return outcome(farm, (struct wish){ .binding = binding });
}

TEST(each_strategy_takes_its_cores_and_leaves_those_of_others)
{
    struct farm *farm = create(farm_config(1, SLOTS), NULL);
    assert_text(bound(farm, "explicit:0,1"), "0,1");
    assert_text(freed_later(integers_join(&newest(farm)->items->cpus, ",")), "1,9");
    assert_text(bound(farm, "linear:2"), "1,0:1,1");
    assert_text(bound(farm, "striding:2:4"), "0,2:1,2");
    assert_contains(bound(farm, "linear:2:0,0"), "cores that other jobs have");
    assert_contains(bound(farm, "linear:4"), "(3 of 8 cores free)");
    assert_contains(bound(farm, "explicit:0,4"), "cores that the host does not have");
    assert_contains(bound(farm, "striding:2:8"), "cores that the host does not have");
    assert_text(host_load_text(farm->cluster->hosts.items, "m_topology_inuse"),
                "SCTTcttcttCTTScttcttcttCTT");
    assert_text(bound(farm, "env linear:2"), "0,0:0,3");
    assert_int_equal(newest(farm)->items->cpus.count, 0);
    assert_text(host_load_text(farm->cluster->hosts.items, "m_topology_inuse"),
                "scttcttcttcttScttcttcttCTT");
    farm_destroy(farm);
}

TEST(a_range_of_slots_shrinks_to_the_cores_that_are_left)
{
    struct farm *farm = create(farm_config(2, SLOTS), NULL);
    struct wish wish = { .pe = "smp",
                         .min_slots = 1,
                         .max_slots = SLOTS,
                         .host = "node1",
                         .binding = "linear_per_task:3" };
    assert_text(outcome(farm, wish), "0,0:0,1:0,2:0,3:1,0:1,1");
    assert_int_equal(allocation_slots(&farm->runs.items[0]->allocation), 2);
    wish = (struct wish){ .pe = "mpi", .min_slots = 5, .binding = "linear_per_task:2" };
    assert_contains(outcome(farm, wish), "1,2:1,3");
    assert_int_equal(allocation_slots_on(&farm->runs.items[1]->allocation, "node1"), 1);
    assert_int_equal(newest(farm)->count, 2);
    farm_destroy(farm);
}

TEST(a_core_that_the_execd_may_not_use_is_not_given)
{
    struct farm *farm = farm_create(farm_config(1, SLOTS));
    assert_contains(bound(farm, "linear:1"), "no topology sensor has reported");
    struct load_value values[] = { { .name = "layout.nodes", .text = "0:1" },
                                   { .name = "layout.cores", .text = "0:0: 0:0:1" } };
    host_set_load(farm->cluster->hosts.items, &(struct load_values){ values, 2 }, 0, NULL);
    assert_contains(bound(farm, "linear:2"), "does not have");
    assert_text(bound(farm, "linear:1"), "0,1");
    farm_destroy(farm);
}

TEST(memory_is_taken_from_the_nodes_of_the_cores)
{
    struct farm *farm = create(farm_config(1, SLOTS), NULL);
    struct wish wish = { .binding = "linear:1",
                         .mbind = "cores:strict",
                         .resources = "m_mem_free=5G" };
    assert_contains(outcome(farm, wish), "more memory than the NUMA nodes have,");
    wish.resources = "m_mem_free=3G";
    assert_text(outcome(farm, wish), "0,0 node0=3072M");
    assert_text(outcome(farm, (struct wish){ .binding = "linear:3:1,0" }), "1,0:1,1:1,2");
    /* Node 0 has more cores left, but not the memory. */
    wish.resources = "m_mem_free=2G";
    assert_text(outcome(farm, wish), "1,3 node1=2048M");
    assert_contains(outcome(farm, wish), "NUMA nodes have left");
    wish = (struct wish){ .mbind = "round_robin", .resources = "m_mem_free=3G" };
    assert_contains(outcome(farm, wish), "NUMA nodes have left");
    wish.resources = "m_mem_free=1G";
    assert_text(outcome(farm, wish), "- node0=512M node1=512M");
    farm_destroy(farm);
}

TEST(nlocal_gives_each_slot_a_core_beside_its_memory)
{
    struct farm *farm = create(farm_config(1, SLOTS), NULL);
    struct wish wish = {
        .pe = "smp", .min_slots = 3, .mbind = "nlocal", .resources = "m_mem_free=2G"
    };
    assert_text(outcome(farm, wish), "0,0:0,1:1,0 node0=4096M node1=2048M");
    farm_destroy(farm);
}

TEST(ids_are_drawn_for_each_slot_job_or_host)
{
    static const char *const expected[][2] = {
        { "YES", "- port(1 2); - port(3 4)" },
        { "JOB", "- port(1); -" },
        { "HOST", "- port(1); - port(2)" },
    };
    EACH_ROW(row, expected) {
        struct config config = farm_config(2, 2);
        hardware_add_map(&config, "port", (*row)[0]);
        farm_set(&config, "exechost", "global", "complex_values", "port=9(1-9)");
        struct farm *farm = create(config, NULL);
        struct wish wish = { .pe = "mpi", .min_slots = 4, .resources = "port=1" };
        assert_text(outcome(farm, wish), (*row)[1]);
        farm_destroy(farm);
    }
}

TEST(a_job_gets_the_id_whose_cores_are_free)
{
    struct farm *farm = create(farm_config(1, SLOTS), TWO_GPUS);
    assert_text(bound(farm, "linear:3:0,0"), "0,0:0,1:0,2");
    assert_text(freed_later(texts_join(&newest(farm)->items->denied_devices, " ")),
                "/dev/a /dev/b");
    struct wish wish = { .resources = "gpu=1", .binding = "linear:2" };
    assert_text(outcome(farm, wish), "1,0:1,1 gpu(1)");
    assert_text(newest(farm)->items->gpus.items[0], "1");
    assert_text(newest(farm)->items->confined_gpus.items[0], "0");
    assert_contains(outcome(farm, wish), "within the topology masks");
    assert_text(outcome(farm, (struct wish){ .resources = "gpu=1" }), "- gpu(0)");
    assert_text(freed_later(integers_join(&newest(farm)->items->cpus, ",")), "0,1,2,3,8,9,10,11");
    assert_text(freed_later(texts_join(&newest(farm)->items->denied_devices, " ")), "/dev/b");
    farm_destroy(farm);
}

TEST(a_job_that_asks_for_nothing_has_no_assignment)
{
    struct farm *farm = create(farm_config(1, SLOTS), NULL);
    assert_text(outcome(farm, (struct wish){ 0 }), "");
    assert_int_equal(farm->runs.count, 1);
    assert_contains(outcome(farm, (struct wish){ .resources = "gpu=1" }), "is not offered");
    farm_destroy(farm);
}

TEST(backfill_keeps_the_cores_or_ids_that_the_first_job_waits_for)
{
    static const struct wish wishes[][2] = {
        { { .binding = "linear:4" }, { .binding = "linear:8" } },
        { { .resources = "gpu=1" }, { .resources = "gpu=2" } },
    };
    EACH_ROW(row, wishes) {
        struct config config = farm_config(1, SLOTS);
        farm_set(&config, "scheduler", "global", "policies", "priority backfill placement");
        struct farm *farm = create(config, TWO_GPUS);
        struct wish half = (*row)[0];
        half.seconds = LONG;
        farm_submit(farm, half);
        farm_submit(farm, (*row)[1]);
        half.seconds = LONGER;
        farm_submit(farm, half);
        half.seconds = SHORT;
        farm_submit(farm, half);
        farm_submit(farm, (struct wish){ .seconds = LONGER });
        farm_schedule(farm);
        assert_text(farm_starts(farm), "1 4 5");
        farm_drain(farm);
        assert_text(farm_starts(farm), "1 4 5 2 3");
        farm_destroy(farm);
    }
}
