/* Random jobs that want cores, memory and ids. The rules here count those from the runs alone. */
#include <string.h>

#include "model/load.h"
#include "sched/hardware.h"
#include "support/chance.h"
#include "support/test.h"

/* The even GPUs are on the first socket. Card "s" is shared by two. */
#define GPUS "4(0:SCCCCScccc 1:SccccSCCCC 2:SCCCCScccc 3:SccccSCCCC)"
#define CARDS "card=4(a b s s)"
#define PORTS "port=5(1-5)"

enum {
    CLUSTERS = 30,
    STEPS = 200,
    MOST_HOSTS = 3,
    SLOTS = 6,
    MOST_JOB_SLOTS = 4
};

static struct config any_config(void)
{
    static const char *const kinds[] = { "YES", "JOB", "HOST" };
    static const char *const rules[] = { "$fill_up", "$round_robin", "2" };
    struct config config = farm_config((size_t)any_between(2, MOST_HOSTS), SLOTS);
    if (one_in(2))
        farm_set(&config, "scheduler", "global", "policies", "priority backfill placement");
    farm_add_queue(&config, "b.q", "node1 node2");
    farm_set(&config, "queue", "b.q", "pe_list", "smp mpi");
    farm_set(&config, "pe", "mpi", "allocation_rule", ANY_OF(rules));
    hardware_add_map(&config, "card", ANY_OF(kinds));
    hardware_add_map(&config, "port", ANY_OF(kinds));
    farm_set(&config, "exechost", "global", "complex_values", PORTS);
    farm_set(&config, "exechost", "node1", "complex_values", CARDS);
    farm_set(&config, "exechost", "node2", "complex_values", CARDS);
    return config;
}

static void submit_one(struct farm *farm)
{
    static const char *const bindings[] = { NULL,           NULL,
                                            "linear:1",     "env linear:3",
                                            "linear:2:0,3", "linear_per_task:1",
                                            "striding:2:2", "explicit:0,0:1,3" };
    static const char *const mbinds[] = { NULL, NULL, "round_robin", "nlocal", "cores:strict" };
    static const char *const requests[] = { NULL,     "gpu=1",        "gpu=2,m_mem_free=1G",
                                            "card=1", "card=2,gpu=1", "port=1,card=1",
                                            "port=2", "m_mem_free=2G" };
    static const int64_t run_times[] = { 0, 10, 60, 600 };
    struct wish wish = { .binding = ANY_OF(bindings) };
    wish.mbind = mbinds[any_below(LENGTH_OF(mbinds) - !wish.binding)];
    wish.resources = ANY_OF(requests);
    wish.seconds = ANY_OF(run_times);
    wish.tasks = one_in(4) ? 3 : 1;
    wish.reserve = one_in(4);
    if (one_in(2)) {
        wish.pe = one_in(2) ? "smp" : "mpi";
        wish.min_slots = any_between(1, MOST_JOB_SLOTS);
        wish.max_slots = wish.min_slots + any_between(0, 2);
    }
    farm_submit(farm, wish);
}

static void end_one(struct farm *farm)
{
    farm->now += any_between(0, MS_PER_SECOND * 30);
    if (farm->runs.count > 0)
        farm_end_run(farm, any_below(farm->runs.count));
}

static void delete_one(struct farm *farm)
{
    if (farm->jobs.count > 0)
        farm_delete(farm, farm->jobs.items[any_below(farm->jobs.count)]);
}

/* As when the execd restarts. */
static void forget_a_host(struct farm *farm)
{
    struct host *host = &farm->cluster->hosts.items[any_below(farm->cluster->hosts.count)];
    host_set_load(host, &(struct load_values){ 0 }, 0, NULL);
    farm_set_host_up(farm, host, false);
    farm_schedule(farm);
    hardware_report(farm, host, GPUS);
    farm_set_host_up(farm, host, true);
}

/* With a NULL host, on all. */
static int64_t holders_of(const struct farm *farm, const char *host, const char *resource,
                          const char *id)
{
    int64_t holders = 0;
    ARRAY_EACH(run, &farm->runs) {
        ARRAY_EACH(assignment, &(*run)->allocation.assignments) {
            const struct texts *ids = assignment_ids(assignment, resource);
            if (ids && (!host || text_equal(host, assignment->host)))
                ARRAY_EACH(each, ids)
                    holders += text_equal(*each, id);
        }
    }
    return holders;
}

static void check_ids(const struct farm *farm, const struct assignment *assignment)
{
    ARRAY_EACH(granted, &assignment->resource_map) {
        const char *host = text_equal(granted->resource, "port") ? NULL : assignment->host;
        ARRAY_EACH(id, &granted->ids)
            assert_in_range(holders_of(farm, host, granted->resource, *id), 1,
                            text_equal(*id, "s") ? 2 : 1);
    }
}

static void check_host(const struct farm *farm, const struct host *host)
{
    bool is_held[CORES] = { 0 };
    int64_t bytes[SOCKETS] = { 0 };
    ARRAY_EACH(run, &farm->runs) {
        const struct assignment *assignment =
            assignments_find(&(*run)->allocation.assignments, host->name);
        if (!assignment)
            continue;
        check_ids(farm, assignment);
        ARRAY_EACH(core, &assignment->cores) {
            assert_false(is_held[*core]);
            is_held[*core] = true;
        }
        ARRAY_EACH(share, &assignment->memory) {
            bytes[share->node] += share->bytes;
            assert_true(bytes[share->node] <= NODE_BYTES);
        }
    }
    const char *letter = host_load_text(host, "m_topology_inuse");
    for (size_t core = 0; core < CORES; core++, letter++) {
        letter += strcspn(letter, "Cc");
        assert_int_equal(*letter, is_held[core] ? 'c' : 'C');
    }
}

static size_t cores_wanted(const struct wish *wish, int64_t slots)
{
    struct core_binding binding;
    assert_succeeds(core_binding_parse(wish->binding, &binding, &test_error));
    int64_t count = core_binding_size(&binding, slots);
    core_binding_clear(&binding);
    return (size_t)(!wish->binding && text_equal(wish->mbind, "nlocal") ? slots : count);
}

static size_t ids_wanted(const struct claim *claim, const struct allocation *allocation,
                         const char *host)
{
    size_t amount = (size_t)claim->amount;
    if (claim->resource->consumption == CONSUMED_PER_SLOT)
        return amount * (size_t)allocation_slots_on(allocation, host);
    bool is_first = text_equal(allocation->grants.items->host, host);
    return claim->resource->consumption == CONSUMED_PER_HOST || is_first ? amount : 0;
}

static void check_nearness(const struct assignment *assignment)
{
    const struct texts *gpus = assignment_ids(assignment, "gpu");
    if (!gpus)
        return;
    bool is_near[SOCKETS] = { 0 };
    ARRAY_EACH(id, gpus)
        is_near[(**id - '0') % SOCKETS] = true;
    ARRAY_EACH(core, &assignment->cores)
        assert_true(is_near[*core / CORES_PER_SOCKET]);
    assert_true(assignment->cpus.count > 0);
    ARRAY_EACH(cpu, &assignment->cpus)
        assert_true(is_near[*cpu % CORES / CORES_PER_SOCKET]);
}

/* A run gets all that it asked for, on each of its hosts. */
static void check_start(const struct farm *farm, const struct farm_run *run)
{
    static const struct assignment nothing;
    const struct allocation *allocation = &run->allocation;
    (void)farm;
    ARRAY_EACH(grant, &allocation->grants) {
        const struct assignment *found = assignments_find(&allocation->assignments, grant->host);
        const struct assignment *assignment = found ? found : &nothing;
        assert_int_equal(
            assignment->cores.count,
            cores_wanted(&run->job->wish, allocation_slots_on(allocation, grant->host)));
        ARRAY_EACH(claim, &run->job->sched.bucket->shape->need.claims) {
            const struct texts *ids = assignment_ids(assignment, claim->resource->name);
            if (claim->resource->is_map)
                assert_int_equal(ids ? ids->count : 0, ids_wanted(claim, allocation, grant->host));
        }
        check_nearness(assignment);
    }
}

/* Once nothing runs, only jobs that an idle cluster cannot take may be left. */
static void check_drained(struct farm *farm)
{
    farm_drain(farm);
    ARRAY_EACH(host, &farm->cluster->hosts)
        assert_int_equal(host->inventory.tenures.count, 0);
    assert_int_equal(farm->cluster->whole.inventory.tenures.count, 0);
    ARRAY_EACH(job, &farm->jobs)
        if ((*job)->waiting)
            assert_int_not_equal(
                match_run(&(struct match){ .cluster = farm->cluster,
                                           .need = &(*job)->sched.bucket->shape->need }),
                0);
}

TEST(no_core_or_id_is_given_twice_and_no_node_is_overbooked)
{
    static void (*const actions[])(struct farm *) = { submit_one, submit_one,   submit_one,
                                                      end_one,    end_one,      end_one,
                                                      delete_one, forget_a_host };
    size_t starts = 0;
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        struct farm *farm = farm_create(any_config());
        farm->before_start = check_start;
        ARRAY_EACH(host, &farm->cluster->hosts)
            hardware_report(farm, host, GPUS);
        for (int step = 0; step < STEPS; step++) {
            ANY_OF(actions)(farm);
            farm_schedule(farm);
            ARRAY_EACH(host, &farm->cluster->hosts)
                check_host(farm, host);
        }
        starts += farm->started.count;
        check_drained(farm);
        farm_destroy(farm);
    }
    assert_true(starts > CLUSTERS * STEPS / 10);
}
