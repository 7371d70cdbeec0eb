/*
 * Random work on random clusters. The rules here know nothing of shapes, parking or the matcher,
 * and count the slots in use from the runs themselves.
 */
#include <string.h>
#include <sys/param.h>

#include "sched/farm.h"
#include "support/chance.h"
#include "support/test.h"

enum {
    CLUSTERS = 25,
    STEPS = 200,
    MOST_HOSTS = 4,
    MOST_SLOTS = 4
};

static const char *const queues[] = { DEFAULT_QUEUE, "b.q", "c.q" };

static struct config any_config(void)
{
    static const char *const slots[] = { "0", "1", "2", "4" };
    static const char *const limits[] = { "INFINITY", "60", "600" };
    static const char *const environments[] = { "NONE", "smp", "mpi", "smp mpi" };
    static const char *const pe_slots[] = { "3", "6", "999" };
    struct config config =
        farm_config((size_t)any_between(2, MOST_HOSTS), any_between(1, MOST_SLOTS));
    for (size_t i = 1; i < LENGTH_OF(queues); i++) {
        farm_add_queue(&config, queues[i], one_in(2) ? "node2" : "node1 node2");
        farm_set(&config, "queue", queues[i], "slots", ANY_OF(slots));
        farm_set(&config, "queue", queues[i], "seq_no", ANY_OF(slots));
        farm_set(&config, "queue", queues[i], "pe_list", ANY_OF(environments));
    }
    EACH_ROW(queue, queues)
        farm_set(&config, "queue", *queue, "h_rt", ANY_OF(limits));
    farm_set(&config, "pe", "smp", "slots", ANY_OF(pe_slots));
    farm_set(&config, "pe", "mpi", "slots", ANY_OF(pe_slots));
    return config;
}

static struct wish any_wish(void)
{
    static const int64_t run_times[] = { 0, 0, 30, 60, 61, 600, 601 };
    struct wish wish = { .owner = one_in(2) ? "one" : "other" };
    wish.priority = any_between(-1, 1);
    wish.tasks = one_in(4) ? any_between(2, 6) : 1;
    wish.seconds = ANY_OF(run_times);
    wish.queue = one_in(4) ? ANY_OF(queues) : NULL;
    wish.host = one_in(5) ? "node2" : NULL;
    if (one_in(3)) {
        wish.pe = one_in(2) ? "smp" : "mpi";
        wish.min_slots = any_between(1, MOST_SLOTS + 1);
        wish.max_slots = wish.min_slots + any_between(0, 2);
    }
    return wish;
}

static int64_t room_in_instance(const struct farm *farm, const struct instance *instance)
{
    int64_t room = (int64_t)config_get_number(instance->queue->config, "slots");
    ARRAY_EACH(run, &farm->runs)
        ARRAY_EACH(grant, &(*run)->allocation.grants)
            if (text_equal(grant->queue, instance->queue->name) &&
                text_equal(grant->host, instance->host->name))
                room -= grant->slots;
    return room;
}

static int64_t room_in_pe(const struct farm *farm, const char *name)
{
    int64_t room = (int64_t)cluster_find_pe(farm->cluster, name)->slots.capacity;
    ARRAY_EACH(run, &farm->runs)
        if (text_equal((*run)->job->wish.pe, name))
            room -= allocation_slots(&(*run)->allocation);
    return room;
}

static bool suits(const struct instance *instance, const struct wish *wish)
{
    const struct config_object *queue = instance->queue->config;
    return instance->host->up && !instance->flags &&
           (!wish->queue || text_equal(wish->queue, queue->name)) &&
           (!wish->host || text_equal(wish->host, instance->host->name)) &&
           (!wish->pe || strstr(config_get(queue, "pe_list"), wish->pe)) &&
           (double)wish->seconds <= config_get_number(queue, "h_rt");
}

static bool can_start(const struct farm *farm, const struct farm_job *job)
{
    const struct wish *wish = &job->wish;
    if (job->held || job->waiting == 0 ||
        (wish->pe && room_in_pe(farm, wish->pe) < wish->min_slots))
        return false;
    int64_t room = 0;
    ARRAY_EACH(instance, &farm->cluster->instances) {
        int64_t here = suits(instance, wish) ? room_in_instance(farm, instance) : 0;
        room = text_equal(wish->pe, "mpi") ? room + here : MAX(room, here);
    }
    return room >= wish->min_slots;
}

/* The id of the job whose turn it is, or 0. */
static int64_t next_in_turn(const struct farm *farm)
{
    const struct farm_job *best = NULL;
    ARRAY_EACH(job, &farm->jobs)
        if ((!best || (*job)->wish.priority > best->wish.priority) && can_start(farm, *job))
            best = *job;
    return best ? best->sched.id : 0;
}

static void check_start(const struct farm *farm, const struct farm_run *run)
{
    const struct wish *wish = &run->job->wish;
    int64_t slots = allocation_slots(&run->allocation);
    assert_int_equal(run->job->sched.id, next_in_turn(farm));
    assert_text(run->allocation.pe, wish->pe);
    assert_in_range(slots, wish->min_slots, wish->max_slots);
    assert_true(!wish->pe || slots <= room_in_pe(farm, wish->pe));
    assert_true(run->allocation.grants.count == 1 || text_equal(wish->pe, "mpi"));
    ARRAY_EACH(grant, &run->allocation.grants) {
        const struct instance *instance =
            cluster_find_instance(farm->cluster, grant->queue, grant->host);
        assert_true(suits(instance, wish));
        assert_true(grant->slots > 0 && grant->slots <= room_in_instance(farm, instance));
    }
}

static void check_books(const struct farm *farm)
{
    int64_t free_slots = 0;
    ARRAY_EACH(instance, &farm->cluster->instances) {
        int64_t room = room_in_instance(farm, instance);
        assert_true(room >= 0);
        assert_int_equal(instance_slots(instance) - instance_used(instance), room);
        free_slots += room;
    }
    assert_int_equal(farm->cluster->free_slots, free_slots);
}

static void submit_one(struct farm *farm)
{
    farm_submit(farm, any_wish());
}

static void end_one(struct farm *farm)
{
    if (farm->runs.count > 0)
        farm_end_run(farm, any_below(farm->runs.count));
}

static void meddle_with_a_job(struct farm *farm)
{
    if (farm->jobs.count == 0)
        return;
    struct farm_job *job = farm->jobs.items[any_below(farm->jobs.count)];
    if (one_in(3))
        farm_delete(farm, job);
    else
        farm_hold(farm, job, !job->held);
}

static void meddle_with_an_instance(struct farm *farm)
{
    struct instance *instance =
        &farm->cluster->instances.items[any_below(farm->cluster->instances.count)];
    if (one_in(2)) {
        farm_set_host_up(farm, instance->host, !one_in(4));
    } else {
        instance->flags = one_in(4) ? QUEUE_DISABLED : 0;
        backlog_wake_for_host(farm->backlog, instance->host);
    }
}

TEST(each_start_is_in_turn_and_has_room_and_nothing_that_fits_is_left_waiting)
{
    static void (*const actions[])(struct farm *) = { submit_one,
                                                      submit_one,
                                                      end_one,
                                                      end_one,
                                                      end_one,
                                                      meddle_with_a_job,
                                                      meddle_with_an_instance };
    size_t starts = 0;
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        struct farm *farm = farm_create(any_config());
        farm->before_start = check_start;
        for (int step = 0; step < STEPS; step++) {
            ANY_OF(actions)(farm);
            if (one_in(2))
                continue;
            farm_schedule(farm);
            assert_int_equal(next_in_turn(farm), 0);
            check_books(farm);
        }
        starts += farm->started.count;
        farm_destroy(farm);
    }
    assert_true(starts > CLUSTERS);
}
