#include "badhost/inquiry.h"

#include <string.h>

#include "base/units.h"
#include "support/chance.h"
#include "support/test.h"

enum {
    QUICK_SECONDS = 5,
    LONG_SECONDS = 60,
    FAILURES = 5,
    HOSTS = 20,
    MANY_TASKS = 20000
};

static struct {
    struct inquiry inquiry;
    double now;
    int64_t tasks;
    int64_t hosts;
    bool is_drained[HOSTS];
    int drained;
    int acquittals;
} farm;

static void begin(int hosts)
{
    memset(&farm, 0, sizeof farm);
    farm.now = LONG_SECONDS;
    farm.hosts = hosts;
}

static struct label name_of(int host)
{
    return label_format("%c", 'a' + host);
}

static void drain(void *context, const char *host, const char *evidence)
{
    (void)context;
    assert_non_null(strstr(evidence, "of ann (status 127)"));
    farm.is_drained[*host - 'a'] = true;
    farm.drained++;
}

static void resume(void *context, const char *host, const char *reason)
{
    (void)context;
    (void)reason;
    farm.is_drained[*host - 'a'] = false;
    farm.drained--;
}

static void acquit(void *context, const char *host)
{
    (void)context;
    (void)host;
    farm.acquittals++;
}

static void inspect_after(double seconds)
{
    farm.now += seconds;
    struct drover_inspection inspection = { .quick_seconds = QUICK_SECONDS,
                                            .failures = FAILURES,
                                            .hosts_in_service = farm.hosts - farm.drained,
                                            .bad_hosts = farm.drained,
                                            .drain = drain,
                                            .resume = resume,
                                            .acquit = acquit };
    inquiry_inspect(&farm.inquiry, &inspection, farm.now);
}

static int64_t start_on(int host, const char *name)
{
    farm.now += 0.01;
    track_start(&farm.inquiry.record, (struct tracked_run){ .job = 1,
                                                            .task = ++farm.tasks,
                                                            .kind = kind_of("ann", name),
                                                            .host = host_key(name_of(host).text),
                                                            .start = farm.now });
    return farm.tasks;
}

static void succeed_on(int host, const char *name)
{
    inquiry_note_success(&farm.inquiry, 1, start_on(host, name));
}

static void fail_on(int host, const char *name, int times)
{
    struct label where = name_of(host);
    while (times--) {
        struct drover_failed_run run = { .job = 1,
                                         .task = start_on(host, name),
                                         .name = name,
                                         .owner = "ann",
                                         .host = where.text,
                                         .exit_status = 127 };
        inquiry_note_failure(&farm.inquiry, &run, farm.now);
    }
}

TEST(a_host_is_drained_once_the_same_kind_has_lasted_elsewhere)
{
    begin(2);
    start_on(1, "sim_17");
    fail_on(0, "sim_4", FAILURES);
    inspect_after(1);
    assert_int_equal(farm.drained + farm.acquittals, 0);
    inspect_after(QUICK_SECONDS + 1);
    assert_true(farm.is_drained[0]);
}

TEST(another_kind_is_no_witness_and_a_success_breaks_the_row)
{
    begin(2);
    succeed_on(1, "other");
    fail_on(0, "sim", FAILURES);
    inspect_after(1);
    assert_int_equal(farm.acquittals, 1);
    succeed_on(0, "other");
    succeed_on(1, "sim");
    fail_on(0, "sim", FAILURES - 1);
    inspect_after(1);
    assert_int_equal(farm.drained, 0);
}

TEST(a_script_that_works_on_one_host_alone_drains_none)
{
    begin(HOSTS);
    succeed_on(0, "sim");
    for (int host = 1; host < HOSTS; host++)
        fail_on(host, "sim", FAILURES);
    inspect_after(1);
    assert_int_equal(farm.drained, 0);
}

TEST(a_host_resumes_if_it_was_the_rest_of_the_array_that_was_bad)
{
    begin(HOSTS);
    for (int host = 0; host < HOSTS; host++)
        start_on(host, "sim");
    inspect_after(LONG_SECONDS);
    fail_on(0, "sim", FAILURES);
    inspect_after(1);
    assert_true(farm.is_drained[0]);
    fail_on(1, "sim", FAILURES);
    inspect_after(1);
    assert_int_equal(farm.drained, 0);
}

TEST(no_more_than_a_tenth_of_the_hosts_are_drained)
{
    begin(HOSTS);
    for (int bad = 0; bad < HOSTS / 2; bad++) {
        for (int host = HOSTS / 2; host < HOSTS; host++)
            succeed_on(host, "sim");
        fail_on(bad, "sim", FAILURES);
        inspect_after(1);
    }
    assert_int_equal(farm.drained, HOSTS / 10);
}

TEST(tasks_that_fail_by_chance_drain_no_host)
{
    static const int odds[] = { 2, 5, 100 };
    EACH_ROW(odd, odds) {
        begin(HOSTS);
        for (int task = 0; task < MANY_TASKS; task++) {
            int host = (int)any_below(HOSTS);
            if (one_in(*odd))
                fail_on(host, "sim", 1);
            else
                succeed_on(host, "sim");
            if (task % (MANY_TASKS / LONG_SECONDS) == 0)
                inspect_after(1);
        }
        assert_int_equal(farm.drained, 0);
    }
}
