/* Where jobs go on a farm of several hosts: allocation rules, consumables and placement. */
#include <inttypes.h>

#include "model/load.h"
#include "sched/farm.h"
#include "support/test.h"

/* The newest run's grants, such as "node1=2 node2=1". */
static const char *last_grants(const struct farm *farm)
{
    struct buffer text = { 0 };
    REQUIRE(farm->runs.count, "nothing runs");
    ARRAY_EACH(grant, &farm->runs.items[farm->runs.count - 1]->allocation.grants)
        buffer_printf(&text, "%s%s=%" PRId64, text.size ? " " : "", grant->host, grant->slots);
    return freed_later(buffer_take_text(&text));
}

static const char *grants_for(struct farm *farm, struct wish wish)
{
    size_t before = farm->runs.count;
    struct farm_job *job = farm_submit(farm, wish);
    farm_schedule(farm);
    if (farm->runs.count > before)
        return last_grants(farm);
    farm_delete(farm, job);
    return "";
}

static void report(struct farm *farm, const char *host, double load, double speed)
{
    struct load_value values[] = {
        { .name = "np_load_avg", .number = load },
        { .name = "num_proc", .number = 4, .fixed = true },
        { .name = "cpu_speed", .number = speed, .fixed = true },
    };
    host_set_load(cluster_find_host(farm->cluster, host),
                  &(struct load_values){ values, LENGTH_OF(values) }, 0, NULL);
    backlog_wake(farm->backlog, WAIT_FOR_ANYTHING);
}

static void add_consumable(struct config *config, const char *name, const char *kind)
{
    farm_add(config, "complex", name);
    farm_set(config, "complex", name, "consumable", kind);
}

TEST(allocation_rules_spread_slots_as_they_say)
{
    static const struct {
        const char *rule;
        int64_t least;
        int64_t most;
        const char *grants;
    } cases[] = {
        { "$pe_slots", 2, 9, "node1=4" },
        { "$pe_slots", 5, 5, "" },
        { "$fill_up", 6, 6, "node1=4 node2=2" },
        { "$round_robin", 5, 5, "node1=2 node2=2 node3=1" },
        { "$round_robin", 13, 13, "" },
        { "3", 4, 8, "node1=3 node2=3" },
        { "3", 4, 5, "" },
    };
    EACH_ROW(row, cases) {
        struct config config = farm_config(3, 4);
        farm_set(&config, "pe", "mpi", "allocation_rule", row->rule);
        struct farm *farm = farm_create(config);
        struct wish wish = { .pe = "mpi", .min_slots = row->least, .max_slots = row->most };
        assert_text(grants_for(farm, wish), row->grants);
        farm_destroy(farm);
    }
}

TEST(consumables_are_charged_for_each_slot_each_host_or_once)
{
    static const struct {
        const char *kind;
        double used;
    } cases[] = { { "YES", 12 }, { "HOST", 4 }, { "JOB", 2 } };
    EACH_ROW(row, cases) {
        struct config config = farm_config(2, 4);
        add_consumable(&config, "seats", row->kind);
        farm_set(&config, "exechost", "global", "complex_values", "seats=12");
        struct farm *farm = farm_create(config);
        struct wish wish = { .pe = "mpi", .min_slots = 2, .max_slots = 6, .resources = "seats=2" };
        assert_text(grants_for(farm, wish), "node1=4 node2=2");
        assert_true(farm->cluster->whole.supplies.items->used == row->used);
        farm_drain(farm);
        assert_true(farm->cluster->whole.supplies.items->used == 0);
        farm_destroy(farm);
    }
}

TEST(a_sensor_must_report_enough_for_all_that_a_job_draws)
{
    static const struct {
        const char *kind;
        bool global;
        const char *pe;
        int64_t least;
        const char *grants;
    } cases[] = {
        { "YES", true, "smp", 4, "" },
        { "YES", true, "smp", 1, "node1=2" },
        { "YES", true, "mpi", 1, "node1=2" },
        { "YES", true, "mpi", 3, "" },
        { "YES", false, "mpi", 1, "node1=2 node2=2 node3=2" },
        { "HOST", true, "mpi", 1, "node1=4 node2=4" },
        { "JOB", true, "mpi", 1, "node1=4 node2=4 node3=4" },
    };
    EACH_ROW(row, cases) {
        struct config config = farm_config(3, 4);
        add_consumable(&config, "seats", row->kind);
        farm_set(&config, "exechost", "global", "complex_values", "seats=100");
        struct farm *farm = farm_create(config);
        struct load_value seats = { .name = "seats", .number = 5, .global = row->global };
        ARRAY_EACH(host, &farm->cluster->hosts)
            host_set_load(host, &(struct load_values){ &seats, 1 }, 0, NULL);
        struct wish wish = {
            .pe = row->pe, .min_slots = row->least, .max_slots = 12, .resources = "seats=2"
        };
        assert_text(grants_for(farm, wish), row->grants);
        farm_destroy(farm);
    }
}

TEST(a_job_starts_on_a_host_that_has_what_it_consumes_once)
{
    struct config config = farm_config(2, 2);
    add_consumable(&config, "dongle", "JOB");
    farm_set(&config, "exechost", "node1", "complex_values", "dongle=0");
    farm_set(&config, "exechost", "node2", "complex_values", "dongle=1");
    struct farm *farm = farm_create(config);
    struct wish wish = { .pe = "mpi", .min_slots = 3, .resources = "dongle=1" };
    assert_text(grants_for(farm, wish), "node2=2 node1=1");
    farm_destroy(farm);
}

TEST(a_hosts_slots_limit_all_its_queues_together)
{
    struct config config = farm_config(1, 4);
    farm_add_queue(&config, "other.q", "node1");
    farm_set(&config, "queue", "other.q", "slots", "4");
    farm_set(&config, "queue", "other.q", "pe_list", "mpi");
    farm_set(&config, "exechost", "node1", "complex_values", "slots=5");
    struct farm *farm = farm_create(config);
    assert_text(grants_for(farm, (struct wish){ .pe = "mpi", .max_slots = 8 }), "node1=4 node1=1");
    assert_text(grants_for(farm, (struct wish){ 0 }), "");
    farm_destroy(farm);
}

TEST(fractions_add_up_exactly)
{
    struct config config = farm_config(1, 20);
    add_consumable(&config, "gpu", "YES");
    farm_set(&config, "complex", "gpu", "type", "DOUBLE");
    farm_set(&config, "exechost", "node1", "complex_values", "gpu=1");
    struct farm *farm = farm_create(config);
    farm_submit(farm, (struct wish){ .tasks = 11, .resources = "gpu=0.1" });
    farm_schedule(farm);
    assert_int_equal(farm->runs.count, 10);
    farm_drain(farm);
    assert_text(grants_for(farm, (struct wish){ .resources = "gpu=1" }), "node1=1");
    farm_destroy(farm);
}

TEST(an_exclusive_job_has_its_host_to_itself)
{
    struct farm *farm = farm_create(farm_config(2, 4));
    struct wish alone = { .resources = "excl" };
    assert_text(grants_for(farm, (struct wish){ .host = "node1" }), "node1=1");
    assert_text(grants_for(farm, alone), "node2=1");
    assert_text(grants_for(farm, alone), "");
    assert_text(grants_for(farm, (struct wish){ .host = "node2" }), "");
    farm_destroy(farm);
}

TEST(each_sort_method_picks_its_host)
{
    static const char *const cases[][2] = { { "load", "node1=1" },
                                            { "seqno", "node2=1" },
                                            { "pack", "node3=1" },
                                            { "fastest", "node4=1" } };
    EACH_ROW(row, cases) {
        struct config config = farm_config(4, 4);
        farm_set(&config, "scheduler", "global", "queue_sort_method", (*row)[0]);
        farm_set(&config, "queue", DEFAULT_QUEUE, "seq_no", "5");
        assert_succeeds(config_set(config_find(&config, &queue_kind, DEFAULT_QUEUE), "seq_no",
                                   "node2", "1", &test_error));
        struct farm *farm = farm_create(config);
        report(farm, "node1", 0.1, 1);
        report(farm, "node2", 0.5, 1);
        report(farm, "node3", 0.5, 1);
        report(farm, "node4", 0.5, 2);
        grants_for(farm, (struct wish){ .host = "node3" });
        assert_text(grants_for(farm, (struct wish){ 0 }), (*row)[1]);
        farm_destroy(farm);
    }
}

TEST(the_load_adjustment_spreads_a_burst_and_can_raise_an_alarm)
{
    struct config config = farm_config(2, 8);
    farm_set(&config, "scheduler", "global", "job_load_adjustments", "np_load_avg=1");
    farm_set(&config, "queue", DEFAULT_QUEUE, "load_thresholds", "np_load_avg=0.7");
    struct farm *farm = farm_create(config);
    report(farm, "node1", 0, 1);
    report(farm, "node2", 0.3, 1);
    static const char *const expected[] = { "node1=1", "node1=1", "node2=1",
                                            "node1=1", "node2=1", "" };
    EACH_ROW(grants, expected)
        assert_text(grants_for(farm, (struct wish){ 0 }), *grants);
    farm_submit(farm, (struct wish){ 0 });
    farm_schedule(farm);
    farm_end_run(farm, 0);
    farm_schedule(farm);
    assert_int_equal(farm->runs.count, 5);
    farm_destroy(farm);
}

TEST(reasons_are_grouped_and_counted_by_host)
{
    struct config config = farm_config(6, 1);
    add_consumable(&config, "gpu", "YES");
    farm_set(&config, "exechost", "node6", "complex_values", "gpu=1");
    struct farm *farm = farm_create(config);
    struct farm_job *job = farm_submit(farm, (struct wish){ .resources = "gpu=2" });
    struct texts reasons = { 0 };
    match_explain(
        &(struct match){ .cluster = farm->cluster, .need = &job->sched.bucket->shape->need },
        &reasons);
    assert_text(
        freed_later(texts_join(&reasons, "\n")),
        "-l gpu=2 is not offered, on 5 of 6 hosts: all.q@node1 (no gpu), all.q@node2 (no "
        "gpu), all.q@node3 (no gpu) and 2 more\n"
        "the job needs gpu=2, and the host has less, on 1 of 6 hosts: all.q@node6 (1 in all)");
    texts_clear(&reasons);
    farm_destroy(farm);
}
