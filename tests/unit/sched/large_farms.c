/* What a host's coming and going costs the scheduler when there are thousands. */
#include "sched/farm.h"
#include "support/test.h"

enum {
    HOSTS = 2000,
    NEWS_MS = 100, /* for so many */
    SHAPES = 100
};

static struct farm *create_farm_with_one_host_up(void)
{
    struct farm *farm = farm_create(farm_config(HOSTS, 1));
    for (size_t i = 1; i < HOSTS; i++)
        farm_set_host_up(farm, &farm->cluster->hosts.items[i], false);
    return farm;
}

static void bring_back(struct farm *farm, size_t index)
{
    struct host *host = &farm->cluster->hosts.items[index];
    host->up = true;
    backlog_note_news(farm->backlog, host, WAIT_FOR_LOAD | WAIT_FOR_SETUP);
}

static void submit_shapes_that_fit_nowhere(struct farm *farm)
{
    for (int i = 0; i < SHAPES; i++)
        farm_submit(farm, (struct wish){ .resources = freed_later(xformat("arch=none%d", i)) });
}

static size_t count_slices(struct farm *farm)
{
    size_t slices = 0;
    for (; farm->backlog->wants_pass; slices++)
        farm_run_slice(farm);
    return slices;
}

TEST(hosts_that_return_together_wake_the_backlog_together)
{
    struct farm *farm = create_farm_with_one_host_up();
    struct farm_job *job = farm_submit(farm, (struct wish){ .tasks = HOSTS });
    farm_schedule(farm);
    int64_t now = farm->backlog->news_due;
    assert_int_equal(backlog_follow_news(farm->backlog, now, false), INT64_MAX);

    bring_back(farm, 1);
    assert_int_equal(backlog_follow_news(farm->backlog, now, false), INT64_MAX);
    farm_schedule(farm);
    assert_int_equal(job->running, 2);

    bring_back(farm, 2);
    bring_back(farm, 3);
    assert_int_equal(backlog_follow_news(farm->backlog, now + 1, false), NEWS_MS - 1);
    assert_false(farm->backlog->wants_pass);
    assert_int_equal(backlog_follow_news(farm->backlog, now + NEWS_MS, false), INT64_MAX);
    farm_schedule(farm);
    assert_int_equal(job->running, 4);
    farm_destroy(farm);
}

TEST(a_job_that_waits_for_a_host_is_not_overtaken_while_the_news_is_gathered)
{
    struct farm *farm = create_farm_with_one_host_up();
    struct farm_job *first = farm_submit(farm, (struct wish){ .host = "node2" });
    farm_schedule(farm);
    struct host *host = cluster_find_host(farm->cluster, "node2");
    bring_back(farm, (size_t)(host - farm->cluster->hosts.items));
    assert_int_equal(backlog_follow_news(farm->backlog, 0, false), NEWS_MS);

    struct farm_job *later = farm_submit(farm, (struct wish){ .host = "node2", .reserve = true });
    assert_int_equal(backlog_follow_news(farm->backlog, 0, false), INT64_MAX);
    farm_schedule(farm);
    assert_int_equal(first->running, 1);
    assert_int_equal(later->running, 0);
    farm_destroy(farm);
}

TEST(asking_every_host_takes_several_slices_and_one_that_returns_is_then_asked_alone)
{
    struct farm *farm = create_farm_with_one_host_up();
    submit_shapes_that_fit_nowhere(farm);
    assert_in_range(count_slices(farm), 3, SHAPES);
    farm_set_host_up(farm, &farm->cluster->hosts.items[1], true);
    assert_int_equal(count_slices(farm), 1);
    farm_destroy(farm);
}
