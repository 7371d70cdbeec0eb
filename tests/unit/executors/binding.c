/* Binding and denied devices, through the executors' tables and against the real kernel. */
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shepherd/affinity.h"
#include "shepherd/executors.h"
#include "support/sandbox.h"
#include "support/test.h"

/* What the run's first process finds. */
struct findings {
    bool is_bound;
    cpu_set_t cpus;
    cpu_set_t cpus_after_escape;
    int memory_mode;
    int node_of_new_page;
    bool may_use_node_0;
    bool opens_zero;
    bool opens_full;
    bool opens_null;
};

struct visit {
    const struct drover_run_info *run;
    int report;
};

static struct executor_choice choice;

static void skip_because(const char *reason)
{
    print_message("# skipped: %s\n", reason);
    executors_release(&choice);
    skip();
}

static void open_executor(const char *name, uint32_t needed)
{
    setenv("DROVER_PLUGIN_PATH", BUILT_PLUGINS, 1);
    struct executor_wish wish = {
        .root = sandbox_enter(), .host = "unit", .names = name, .params = ""
    };
    if (executors_choose(&wish, &choice, &test_error) < 0)
        skip_because(test_error.message);
    if (needed & ~choice.abilities)
        skip_because(choice.unenforced);
}

static struct drover_run_info plain_run(void)
{
    static const char *const none[] = { NULL };
    return (struct drover_run_info){ .size = sizeof(struct drover_run_info),
                                     .job = 1,
                                     .task = 1,
                                     .slots = 1,
                                     .cpus = "",
                                     .memory_nodes = "",
                                     .denied_devices = none,
                                     .confines_cpus = true,
                                     .confines_memory = true,
                                     .cpu_weight = 1 };
}

static bool opens(const char *path)
{
    return open(path, O_RDONLY) >= 0;
}

static void look_at_memory(struct findings *found)
{
    static char page[2 * BUFSIZ];
    unsigned long node_0 = 1;
    page[BUFSIZ] = 1;
    syscall(SYS_get_mempolicy, &found->memory_mode, NULL, 0, NULL, 0);
    syscall(SYS_get_mempolicy, &found->node_of_new_page, NULL, 0, &page[BUFSIZ],
            MPOL_F_NODE | MPOL_F_ADDR);
    found->may_use_node_0 = syscall(SYS_set_mempolicy, MPOL_BIND, &node_0, sizeof node_0) == 0;
}

/* It binds itself as a step does, and then tries to get out. */
static void look_around(void *argument)
{
    const struct visit *visit = argument;
    const struct drover_run_info *run = visit->run;
    struct findings found = { .opens_zero = opens("/dev/zero"),
                              .opens_full = opens("/dev/full"),
                              .opens_null = opens("/dev/null") };
    found.is_bound = affinity_set_cpus(run->cpus, &test_error) == 0 &&
                     affinity_set_memory(run->memory_nodes, run->memory_policy, &test_error) == 0;
    sched_getaffinity(0, sizeof found.cpus, &found.cpus);
    look_at_memory(&found);
    affinity_set_cpus("0-1023", &test_error);
    sched_getaffinity(0, sizeof found.cpus, &found.cpus_after_escape);
    _exit(write(visit->report, &found, sizeof found) != sizeof found);
}

static struct findings run_and_look(const struct drover_run_info *run)
{
    const struct drover_executor_ops *executor = &choice.plugin->ops.executor;
    int ends[2];
    void *container;
    pid_t pid;
    struct findings found;
    assert_int_equal(pipe(ends), 0);
    assert_succeeds(executor->prepare(&executor_services, run, &container, &test_error));
    assert_succeeds(executor->start(container, look_around, &(struct visit){ run, ends[1] }, &pid,
                                    &test_error));
    close(ends[1]);
    ssize_t size = read(ends[0], &found, sizeof found);
    close(ends[0]);
    waitpid(pid, NULL, 0);
    executor->clean_up(container);
    if (executor->rest)
        executor->rest();
    REQUIRE(size == sizeof found && found.is_bound, "the process could not bind itself");
    return found;
}

/* Returns the last processor that this process may use. */
static int need_two_cpus(void)
{
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    if (CPU_COUNT(&cpus) < 2)
        skip_because("needs two processors");
    int last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &cpus))
        last--;
    return last;
}

static struct findings run_on_one_cpu(bool confines)
{
    int cpu = need_two_cpus();
    struct drover_run_info run = plain_run();
    run.cpus = freed_later(xformat("%d", cpu));
    run.confines_cpus = confines;
    struct findings found = run_and_look(&run);
    REQUIRE(CPU_COUNT(&found.cpus) == 1 && CPU_ISSET(cpu, &found.cpus), "not on processor %d", cpu);
    return found;
}

TEST(under_fork_a_run_is_bound_by_affinity)
{
    open_executor("fork", 0);
    run_on_one_cpu(true);
    executors_release(&choice);
}

TEST(a_run_cannot_leave_its_cpuset)
{
    open_executor("cgroup", DROVER_CAN_CONFINE);
    struct findings confined = run_on_one_cpu(true);
    struct findings unconfined = run_on_one_cpu(false);
    executors_release(&choice);
    assert_int_equal(CPU_COUNT(&confined.cpus_after_escape), 1);
    assert_true(CPU_COUNT(&unconfined.cpus_after_escape) > 1);
}

TEST(each_memory_policy_is_set)
{
    static const struct {
        enum drover_memory_policy policy;
        const char *nodes;
        int mode;
        int mode_of_older_kernels;
    } cases[] = {
        { DROVER_MEMORY_NONE, "0", MPOL_DEFAULT, MPOL_DEFAULT },
        { DROVER_MEMORY_PREFERRED, "0", MPOL_PREFERRED_MANY, MPOL_PREFERRED },
        { DROVER_MEMORY_STRICT, "0", MPOL_BIND, MPOL_BIND },
        { DROVER_MEMORY_INTERLEAVE, "", MPOL_INTERLEAVE, MPOL_INTERLEAVE },
        { DROVER_MEMORY_LOCAL, "", MPOL_LOCAL, MPOL_PREFERRED },
    };
    if (syscall(SYS_get_mempolicy, NULL, NULL, 0, NULL, 0) < 0)
        skip_because("the kernel has no NUMA");
    open_executor("fork", 0);
    EACH_ROW(row, cases) {
        struct drover_run_info run = plain_run();
        run.memory_policy = row->policy;
        run.memory_nodes = row->nodes;
        int mode = run_and_look(&run).memory_mode;
        REQUIRE(mode == row->mode || mode == row->mode_of_older_kernels, "policy %d gave mode %d",
                row->policy, mode);
    }
    executors_release(&choice);
}

TEST(a_run_cannot_leave_its_memory_node)
{
    if (access("/sys/devices/system/node/node1", F_OK) < 0)
        skip_because("needs two NUMA nodes");
    open_executor("cgroup", DROVER_CAN_CONFINE);
    struct drover_run_info run = plain_run();
    run.memory_nodes = "1";
    run.memory_policy = DROVER_MEMORY_STRICT;
    struct findings confined = run_and_look(&run);
    run.confines_memory = false;
    struct findings unconfined = run_and_look(&run);
    executors_release(&choice);
    assert_int_equal(confined.node_of_new_page, 1);
    assert_false(confined.may_use_node_0);
    assert_int_equal(unconfined.node_of_new_page, 1);
    assert_true(unconfined.may_use_node_0);
}

TEST(denied_devices_do_not_open_and_the_next_run_has_them_again)
{
    open_executor("cgroup", DROVER_CAN_DENY_DEVICES);
    struct drover_run_info run = plain_run();
    struct drover_run_info next = plain_run();
    run.denied_devices =
        (const char *const[]){ "/dev/zero", "/dev/no-such-device", "/dev/full", NULL };
    struct findings denied = run_and_look(&run);
    struct findings allowed = run_and_look(&next);
    executors_release(&choice);
    assert_true(!denied.opens_zero && !denied.opens_full && denied.opens_null);
    assert_true(allowed.opens_zero && allowed.opens_full);
}

TEST(a_binding_that_cannot_be_had_is_refused_by_name)
{
    assert_refused(affinity_set_cpus("3-1", &test_error), "3-1");
    assert_refused(affinity_set_cpus("8191", &test_error), "processors 8191");
    open_executor("cgroup", DROVER_CAN_CONFINE | DROVER_CAN_DENY_DEVICES);
    const struct drover_executor_ops *executor = &choice.plugin->ops.executor;
    struct drover_run_info run = plain_run();
    void *container;
    run.cpus = "8191";
    assert_refused(executor->prepare(&executor_services, &run, &container, &test_error), "8191");
    run = plain_run();
    run.denied_devices = (const char *const[]){ "/dev", NULL };
    assert_refused(executor->prepare(&executor_services, &run, &container, &test_error),
                   "/dev: it is not a device");
    executor->rest();
    executors_release(&choice);
}
