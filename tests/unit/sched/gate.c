/* Jobs that need licences: what they hold back while they wait, and what they claim. */
#include "sched/demand.h"
#include "sched/farm.h"
#include "support/test.h"

static struct clearance answer;
static int questions;

static struct clearance ask(void *context, struct drover_job *job, struct allocation *allocation)
{
    (void)context;
    (void)job;
    (void)allocation;
    questions++;
    return answer;
}

static struct farm *licensed_farm(size_t hosts, int64_t slots)
{
    struct config config = farm_config(hosts, slots);
    farm_add(&config, "license", "solve");
    struct farm *farm = farm_create(config);
    farm->backlog->gate = ask;
    answer = (struct clearance){ 0 };
    questions = 0;
    return farm;
}

static void give_answer(struct farm *farm, struct clearance clearance)
{
    answer = clearance;
    backlog_wake(farm->backlog, WAIT_FOR_GRANT);
    farm_schedule(farm);
}

TEST(a_place_is_kept_only_while_the_answer_is_on_its_way)
{
    static const struct {
        struct clearance clearance;
        const char *starts;
    } cases[] = { { { .is_given = true }, "2 1 1" }, { { 0 }, "2 2 2" } };
    EACH_ROW(row, cases) {
        struct farm *farm = licensed_farm(1, 3);
        farm_submit(farm, (struct wish){ .resources = "solve=1", .tasks = 2 });
        farm_submit(farm, (struct wish){ .tasks = 5 });
        give_answer(farm, (struct clearance){ .imminent = 2 });
        assert_text(farm_starts(farm), "2");
        give_answer(farm, row->clearance);
        assert_text(farm_starts(farm), row->starts);
        farm_destroy(farm);
    }
}

TEST(jobs_that_wait_for_licences_cost_nothing_until_the_broker_answers)
{
    struct farm *farm = licensed_farm(1, 3);
    for (int i = 0; i < 100; i++) {
        farm_submit(farm, (struct wish){ .resources = "solve=1" });
        farm_submit(farm, (struct wish){ 0 });
        farm_schedule(farm);
        farm_drain(farm);
    }
    assert_int_equal(questions, 1);
    farm_destroy(farm);
}

static int64_t count_waiting(const struct drover_job *job)
{
    return CONTAINER_OF(job, struct farm_job, sched)->waiting;
}

static int count_wanted_hosts(struct farm *farm)
{
    struct standbys standbys = { 0 };
    ARRAY_EACH(host, &farm->cluster->hosts)
        *ARRAY_PUSH(&standbys) = (struct standby){ host, .may_start = !host->up };
    demand_survey(farm->backlog, &standbys, count_waiting);
    int wanted = 0;
    ARRAY_EACH(standby, &standbys)
        wanted += standby->is_wanted;
    ARRAY_CLEAR(&standbys);
    return wanted;
}

TEST(one_host_is_started_to_ask_for_licences_and_none_while_they_are_short)
{
    struct farm *farm = licensed_farm(4, 1);
    ARRAY_EACH(host, &farm->cluster->hosts)
        farm_set_host_up(farm, host, false);
    farm_submit(farm, (struct wish){ .resources = "solve=1", .tasks = 9 });
    farm_schedule(farm);
    assert_int_equal(count_wanted_hosts(farm), 1);
    farm_set_host_up(farm, farm->cluster->hosts.items, true);
    farm_schedule(farm);
    assert_int_equal(count_wanted_hosts(farm), 0);
    farm_destroy(farm);
}
