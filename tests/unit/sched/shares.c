/* The sharetree and fairshare policies, on a virtual clock. */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "sched/farm.h"
#include "sched/share_tree.h"
#include "support/chance.h"
#include "support/test.h"

#define HOUR (INT64_C(3600) * MS_PER_SECOND)
#define ENDLESS 1000000
#define TWO_POINTS 0.02
#define ROUNDING 1e-6

static const char *const both[] = { "sharetree", "fairshare" };

/* The tree is "PATH=SHARES ...". The projects are chips and tools. */
static struct config shares_config(const char *policy, size_t hosts, int64_t slots,
                                   const char *tree)
{
    struct config config = farm_config(hosts, slots);
    farm_set(&config, "scheduler", "global", "policies",
             label_format("priority %s backfill placement", policy).text);
    farm_set(&config, "scheduler", "global", "usage_weight_list", "wallclock=1");
    farm_add(&config, "project", "chips");
    farm_add(&config, "project", "tools");
    struct settings nodes = { 0 };
    value_pairs(tree, &nodes);
    ARRAY_EACH(node, &nodes) {
        farm_add(&config, "sharenode", node->name);
        farm_set(&config, "sharenode", node->name, "shares", node->value);
    }
    settings_clear(&nodes);
    return config;
}

static const struct drover_node *node_at(struct farm *farm, const char *path)
{
    const struct policy *policy = &farm->setup.policies.all.items[1];
    policy->ops->prepare(policy->self, &farm->ledger, farm->now);
    const struct drover_tree *tree = policy->ops->report_tree(policy->self, 0);
    for (size_t i = 0; i < tree_size(tree); i++)
        if (text_equal(tree_node(tree, i)->path, path))
            return tree_node(tree, i);
    test_fail(__FILE__, __LINE__, "there is no node %s", path);
}

static void give_past(struct farm *farm, const char *user, const char *project, struct amounts past)
{
    struct account *account = ledger_account(&farm->ledger, user, project);
    account->record.whole.time = farm->now;
    account->record.whole.past = past;
}

static void give_usage(struct farm *farm, const char *user, const char *project, double seconds)
{
    give_past(farm, user, project, (struct amounts){ .slot_seconds = seconds });
}

static struct farm_job *flood(struct farm *farm, const char *user, const char *project)
{
    return farm_submit(farm, (struct wish){ .owner = user, .project = project, .tasks = ENDLESS });
}

/* A user who always has jobs waiting. */
struct demand {
    const char *user;
    const char *project;
    int64_t slots;
    int64_t longest; /* seconds; each task takes from half of that to all of it */
    double target;
};

static void saturate(struct farm *farm, const struct demand *demands, size_t count, double *used)
{
    for (size_t i = 0; i < count; i++)
        farm_submit(farm, (struct wish){ .owner = demands[i].user,
                                         .project = demands[i].project,
                                         .tasks = ENDLESS,
                                         .pe = "smp",
                                         .min_slots = demands[i].slots,
                                         .seconds = demands[i].longest });
    struct integers ends = { 0 };
    while (farm->now < 48 * HOUR) {
        farm_schedule(farm);
        size_t first = 0;
        for (size_t i = 0; i < farm->runs.count; i++) {
            int64_t longest = farm->runs.items[i]->job->wish.seconds * MS_PER_SECOND;
            if (i == ends.count)
                *ARRAY_PUSH(&ends) = farm->now + any_between(longest / 2, longest);
            first = ends.items[i] < ends.items[first] ? i : first;
        }
        REQUIRE(ends.count > 0, "nothing runs");
        ARRAY_EACH(run, &farm->runs)
            used[(*run)->job->sched.id - 1] +=
                (double)((*run)->job->wish.min_slots * (ends.items[first] - farm->now));
        farm->now = ends.items[first];
        ARRAY_REMOVE(&ends, &ends.items[first]);
        farm_end_run(farm, first);
    }
    ARRAY_CLEAR(&ends);
}

static void check_shares(size_t hosts, int64_t slots, const char *tree,
                         const struct demand *demands, size_t count)
{
    EACH_ROW(policy, both) {
        struct farm *farm = farm_create(shares_config(*policy, hosts, slots, tree));
        double *used = freed_later(xalloc(count * sizeof *used));
        saturate(farm, demands, count, used);
        double total = 0;
        double worst = 0;
        for (size_t i = 0; i < count; i++)
            total += used[i];
        for (size_t i = 0; i < count; i++)
            worst = MAX(worst, fabs(used[i] / total - demands[i].target));
        print_message("%s on %zu x %" PRId64 " slots: off by %.2f points\n", *policy, hosts, slots,
                      worst * 100);
        assert_true(worst <= TWO_POINTS);
        farm_destroy(farm);
    }
}

#define FLAT "/ann=60 /bob=30 /cat=10"
#define NESTED_TREE "/chips=70 /chips/ann=3 /chips/default=1 /tools=30 /tools/default=1"

TEST(shares_of_60_30_10_are_met_on_few_slots_and_on_many)
{
    static const struct demand demands[] = { { "cat", NULL, 1, 600, 0.1 },
                                             { "bob", NULL, 1, 600, 0.3 },
                                             { "ann", NULL, 1, 600, 0.6 } };
    check_shares(1, 1, FLAT, demands, LENGTH_OF(demands));
    check_shares(1, 4, FLAT, demands, LENGTH_OF(demands));
    check_shares(4, 16, FLAT, demands, LENGTH_OF(demands));
}

TEST(shares_are_met_with_uneven_sizes_and_lengths)
{
    static const struct demand small_first[] = { { "ann", NULL, 1, 300, 0.6 },
                                                 { "bob", NULL, 4, 1200, 0.3 },
                                                 { "cat", NULL, 8, 3600, 0.1 } };
    static const struct demand wide_first[] = { { "ann", NULL, 8, 900, 0.6 },
                                                { "bob", NULL, 3, 3600, 0.3 },
                                                { "cat", NULL, 1, 200, 0.1 } };
    static const struct demand one_too_wide[] = { { "ann", NULL, 1, 600, 0.6 },
                                                  { "bob", NULL, 16, 600, 0.3 },
                                                  { "cat", NULL, 1, 600, 0.1 } };
    check_shares(2, 16, FLAT, one_too_wide, LENGTH_OF(one_too_wide));
    check_shares(4, 16, FLAT, small_first, LENGTH_OF(small_first));
    check_shares(4, 16, FLAT, wide_first, LENGTH_OF(wide_first));
}

TEST(shares_are_met_on_two_levels)
{
    static const struct demand demands[] = { { "ann", "chips", 2, 900, 0.42 },
                                             { "bob", "chips", 1, 300, 0.14 },
                                             { "cat", "chips", 4, 1800, 0.14 },
                                             { "ann", "tools", 1, 2400, 0.15 },
                                             { "dan", "tools", 2, 600, 0.15 } };
    check_shares(4, 16, NESTED_TREE, demands, LENGTH_OF(demands));
}

TEST(shares_divide_a_burst_level_by_level)
{
    EACH_ROW(policy, both) {
        struct farm *farm = farm_create(shares_config(*policy, 1, 100, NESTED_TREE));
        for (int i = 0; i < 200; i++)
            flood(farm, label_format("user%d", i).text, "tools");
        struct farm_job *ann = flood(farm, "ann", "chips");
        struct farm_job *bob = flood(farm, "bob", "chips");
        farm_schedule(farm);
        assert_in_range(ann->running, 52, 53);
        assert_in_range(bob->running, 17, 18);
        assert_int_equal(node_at(farm, "/tools")->running_slots, 30);
        assert_int_equal(node_at(farm, "/tools/user0")->running_slots, 1);
        farm_destroy(farm);
    }
}

TEST(shares_need_no_tree_under_fairshare_and_sharetree_is_then_inert)
{
    static const char *const orders[] = { "1 1 1 1", "1 2 1 2" };
    for (size_t i = 0; i < LENGTH_OF(both); i++) {
        struct farm *farm = farm_create(shares_config(both[i], 1, 4, ""));
        flood(farm, "ann", NULL);
        flood(farm, "bob", NULL);
        farm_schedule(farm);
        assert_text(farm_starts(farm), orders[i]);
        farm_destroy(farm);
    }
}

TEST(shares_leave_only_spare_slots_to_jobs_outside_the_tree)
{
    EACH_ROW(policy, both) {
        struct farm *farm = farm_create(shares_config(*policy, 1, 4, "/ann=1 /chips=1"));
        flood(farm, "bob", NULL);
        farm_submit(farm, (struct wish){ .owner = "ann", .project = "tools" });
        farm_submit(farm, (struct wish){ .owner = "bob", .project = "chips" });
        farm_schedule(farm);
        assert_text(farm_starts(farm), "2 3 1 1");
        farm_destroy(farm);
    }
}

TEST(shares_due_are_shares_squared_over_usage_up_to_the_compensation_factor)
{
    static const struct {
        const char *factor;
        double cat;
    } cases[] = { { "0", 10 / (0.6 + 0.3 + 10) }, { "5", 0.5 }, { "2", 0.2 }, { "1", 0.1 } };
    EACH_ROW(row, cases) {
        struct config config = shares_config("sharetree", 1, 100, FLAT " /idle=900");
        farm_set(&config, "scheduler", "global", "compensation_factor", row->factor);
        struct farm *farm = farm_create(config);
        give_usage(farm, "ann", NULL, 6e11);
        give_usage(farm, "bob", NULL, 3e11);
        give_usage(farm, "cat", NULL, 1e9);
        flood(farm, "ann", NULL);
        flood(farm, "bob", NULL);
        struct farm_job *cat = flood(farm, "cat", NULL);
        assert_float_equal(node_at(farm, "/cat")->due, row->cat, ROUNDING);
        assert_float_equal(node_at(farm, "/bob")->due, (1 - row->cat) / 3, ROUNDING);
        farm_schedule(farm);
        assert_float_equal((double)cat->running, 100 * row->cat, 1.01);
        farm_destroy(farm);
    }
}

TEST(shares_weigh_usage_and_halve_it)
{
    struct config config = shares_config("sharetree", 1, 1, FLAT);
    farm_set(&config, "scheduler", "global", "usage_weight_list", "wallclock=1,cpu=2,mem=3,IO=4");
    farm_set(&config, "scheduler", "global", "halftime", "2");
    struct farm *farm = farm_create(config);
    give_past(farm, "ann", NULL, (struct amounts){ 1, 10, 100, 1000 });
    assert_float_equal(node_at(farm, "/ann")->usage, 4321, ROUNDING);
    farm->now += 4 * HOUR;
    assert_float_equal(node_at(farm, "/")->usage, 4321.0 / 4, ROUNDING);
    farm_destroy(farm);
}

TEST(shares_in_fair_tree_rank_depth_first_and_tie_as_in_slurm)
{
    static const char *const paths[] = { "/a/ann", "/a/bob", "/b/cat", "/b/dan", "/eve" };
    static const struct {
        double usage[LENGTH_OF(paths)];
        int ranks[LENGTH_OF(paths)];
    } cases[] = {
        { { 1, 50, 30, 40, 99 }, { 5, 4, 3, 2, 1 } },  /* a better parent beats a better leaf */
        { { 20, 20, 30, 40, 0 }, { 4, 4, 2, 1, 5 } },  /* siblings tie */
        { { 10, 20, 30, 40, 30 }, { 5, 3, 2, 1, 5 } }, /* a user ties with a group's best */
        { { 10, 60, 30, 40, 99 }, { 5, 2, 4, 3, 1 } }, /* groups that tie are pooled */
        { { 0, 0, 0, 0, 0 }, { 5, 5, 5, 5, 5 } },
    };
    EACH_ROW(row, cases) {
        struct farm *farm = farm_create(shares_config(
            "fairshare", 1, 1, "/a=1 /a/ann=1 /a/bob=1 /b=1 /b/cat=1 /b/dan=1 /eve=1"));
        static const char *const users[] = { "ann", "bob", "cat", "dan", "eve" };
        for (size_t i = 0; i < LENGTH_OF(users); i++)
            give_usage(farm, users[i], NULL, row->usage[i]);
        for (size_t i = 0; i < LENGTH_OF(paths); i++)
            assert_float_equal(node_at(farm, paths[i])->standing, row->ranks[i] / 5.0, ROUNDING);
        farm_destroy(farm);
    }
}

static void run_for(struct farm *farm, struct wish wish, int64_t hours)
{
    farm_submit(farm, wish);
    farm_schedule(farm);
    farm->now += hours * HOUR;
    farm_end_run(farm, 0);
}

TEST(shares_in_a_scope_count_only_what_was_used_there)
{
    static const struct {
        const char *scopes;
        const char *starts;
    } cases[] = { { "global", "1 2 4 3" }, { "big.q global", "1 2 3 4" }, { "@big", "1 2 3 4" } };
    EACH_ROW(row, cases) {
        struct config config = shares_config("fairshare", 2, 1, "");
        farm_add(&config, "hostgroup", "@big");
        farm_set(&config, "hostgroup", "@big", "hostlist", "node2");
        farm_set(&config, "queue", DEFAULT_QUEUE, "hostlist", "node1");
        farm_add_queue(&config, "big.q", "@big");
        farm_set(&config, "scheduler", "global", "fairshare_scopes", row->scopes);
        struct farm *farm = farm_create(config);
        run_for(farm, (struct wish){ .owner = "ann", .queue = DEFAULT_QUEUE }, 10);
        run_for(farm, (struct wish){ .owner = "bob", .queue = "big.q" }, 1);
        farm_submit(farm, (struct wish){ .owner = "ann", .host = "node2" });
        farm_submit(farm, (struct wish){ .owner = "bob", .queue = "big.q" });
        farm_drain(farm);
        assert_text(farm_starts(farm), row->starts);
        farm_destroy(farm);
    }
}

TEST(shares_are_not_worked_out_again_while_nothing_moves)
{
    struct farm *farm = farm_create(shares_config("fairshare", 1, 1, ""));
    struct drover_tree *tree = tree_create((struct drover_config *)farm->cluster, "global");
    flood(farm, "ann", NULL);
    assert_true(tree_update(tree, &farm->ledger, farm->now));
    flood(farm, "ann", NULL);
    assert_false(tree_update(tree, &farm->ledger, farm->now + 1));
    farm_schedule(farm);
    assert_true(tree_update(tree, &farm->ledger, farm->now + 2));
    assert_false(tree_update(tree, &farm->ledger, farm->now + 3));
    assert_true(tree_update(tree, &farm->ledger, farm->now + MS_PER_SECOND));
    tree_destroy(tree);
    farm_destroy(farm);
}
