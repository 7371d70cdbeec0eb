/* A host that sends only what has changed, against one that sends each report whole. */
#include <math.h>

#include "model/load.h"
#include "sched/farm.h"
#include "support/chance.h"
#include "support/test.h"

enum {
    KINDS_OF_REPORT = 200,
    REPORTS_OF_A_KIND = 6,
    MOST_VALUES = 6
};

static const struct load_value kinds[] = {
    { .name = "np_load_avg" },
    { .name = "load_avg" },
    { .name = "mem_free" },
    { .name = "mf" }, /* the same, by its shortcut */
    { .name = "mem_total" },
    { .name = "num_proc", .fixed = true },
    { .name = "arch" },
    { .name = "os_vendor", .text = "debian", .fixed = true },
    { .name = "cpu", .text = "12" },
    { .name = "swap_free", .global = true },
    { .name = "no_such_complex" },
};

static struct farm *create_scaled_farm(void)
{
    struct config config = farm_config(2, 1);
    farm_set(&config, "exechost", "node1", "load_scaling", "np_load_avg=0.5");
    farm_set(&config, "exechost", "node2", "load_scaling", "np_load_avg=0.5");
    return farm_create(config);
}

static void assert_same_load(const struct host *one, const struct host *other)
{
    for (size_t i = 0; i < one->cluster->resources.count; i++) {
        assert_int_equal(one->load[i].reporter != NULL, other->load[i].reporter != NULL);
        assert_true(one->load[i].value.number == other->load[i].value.number);
        assert_true(text_equal(one->load[i].value.text, other->load[i].value.text));
    }
    assert_true(supplies_find(&one->supplies, RESOURCE_MEMORY_POOL)->capacity ==
                supplies_find(&other->supplies, RESOURCE_MEMORY_POOL)->capacity);
    assert_int_equal(one->report_time, other->report_time);
}

/* Returns whether the changes were enough. */
static bool report_to_both(struct host *hosts, const struct load_values *report, int64_t now)
{
    struct load_changes changes = { 0 };
    assert_true(load_values_compare(&hosts[0].report, report, &changes));
    assert_true(host_knows_changes(&hosts[0], &changes));
    bool is_done = host_change_load(&hosts[0], &changes, now);
    bool has_fixed_changed = !is_done && host_set_load(&hosts[0], &hosts[0].report, now, NULL);
    assert_int_equal(has_fixed_changed, host_set_load(&hosts[1], report, now, NULL));
    assert_same_load(&hosts[0], &hosts[1]);
    ARRAY_CLEAR(&changes);
    return is_done;
}

TEST(changes_to_a_report_have_the_effect_of_the_whole)
{
    static const double numbers[] = { 0, 1, 2.5, 4096, -1, 7, 1e12, INFINITY, NAN };
    struct farm *farm = create_scaled_farm();
    struct host *hosts = farm->cluster->hosts.items;
    int64_t now = 0;
    int done = 0;
    for (int kind = 0; kind < KINDS_OF_REPORT; kind++) {
        struct load_value values[MOST_VALUES];
        struct load_values report = { values, 1 + any_below(MOST_VALUES) };
        ARRAY_EACH(value, &report)
            *value = ANY_OF(kinds);
        host_set_load(&hosts[0], &report, now, NULL);
        host_set_load(&hosts[1], &report, now, NULL);
        for (int i = 0; i < REPORTS_OF_A_KIND; i++) {
            ARRAY_EACH(value, &report)
                value->number = one_in(3) ? ANY_OF(numbers) : value->number;
            done += report_to_both(hosts, &report, ++now);
        }
    }
    assert_in_range(done, KINDS_OF_REPORT, (REPORTS_OF_A_KIND - 1) * KINDS_OF_REPORT);
    farm_destroy(farm);
}

TEST(only_numbers_can_be_sent_as_changes_and_only_for_a_known_report)
{
    struct farm *farm = farm_create(farm_config(1, 1));
    struct host *host = farm->cluster->hosts.items;
    struct load_changes changes = { 0 };
    struct load_value value = { .name = "arch", .text = "lx-amd64" };
    struct load_values report = { &value, 1 };
    assert_false(host_knows_changes(host, &changes));
    host_set_load(host, &report, 0, NULL);
    value.text = "lx-arm64";
    assert_false(load_values_compare(&host->report, &report, &changes));
    assert_false(load_values_compare(&host->report, &(struct load_values){ 0 }, &changes));
    for (int64_t place = -1; place <= 1; place++) {
        changes = (struct load_changes){ &(struct load_change){ .place = place }, 1 };
        assert_int_equal(host_knows_changes(host, &changes), place == 0);
    }
    farm_destroy(farm);
}
