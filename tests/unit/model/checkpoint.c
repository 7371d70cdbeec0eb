#include "model/checkpoint.h"

#include <ctype.h>
#include <signal.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 500,
    MOST_LETTERS = 6,
    S = OCCASION_SHUTDOWN,
    M = OCCASION_INTERVAL,
    X = OCCASION_SUSPENSION
};

TEST(occasions_come_in_any_order_and_either_case)
{
    static const struct {
        char letter;
        int64_t occasion;
    } known[] = { { 's', S }, { 'm', M }, { 'x', X }, { 'r', OCCASION_LOSS } };
    for (int round = 0; round < ROUNDS; round++) {
        char text[MOST_LETTERS + 1] = "";
        int64_t wanted = 0;
        for (int64_t i = any_between(1, MOST_LETTERS); i-- > 0;) {
            size_t choice = any_below(LENGTH_OF(known));
            text[i] = (char)(one_in(2) ? toupper(known[choice].letter) : known[choice].letter);
            wanted |= known[choice].occasion;
        }
        int64_t occasions;
        assert_succeeds(checkpoint_parse_occasions(text, &occasions, &test_error));
        assert_int_equal(occasions, wanted);
    }
}

TEST(other_occasions_are_refused)
{
    static const char *const wrong[] = { "", "nx", "xn", "s,x", "s x", "q", "x\xff" };
    EACH_ROW(text, wrong)
        assert_refused(checkpoint_check_occasions(*text, &test_error), "s, m, x and r");
}

TEST(a_job_overrides_the_occasions_but_cannot_undercut_the_queues_interval)
{
    static const struct {
        const char *when;
        const char *min_cpu_interval;
        char *job_when;
        int64_t job_seconds;
        int64_t occasions;
        double interval;
    } rows[] = {
        { "sx", "60", NULL, 0, S | X, 0 },   { "m", "60", NULL, 0, M, 60 },
        { "sx", "60", "m", 0, M, 60 },       { "x", "60", NULL, 90, X | M, 90 },
        { "x", "60", "s", 10, S | M, 60 },   { "smx", "60", "n", 90, 0, 0 },
        { "NONE", "60", NULL, 90, M, 90 },   { "m", "0", NULL, 0, M, 0 },
        { "m", "INFINITY", NULL, 90, M, 0 }, { "m", "0.001", NULL, 0, M, 0.1 },
    };
    struct config config = config_create("node1", 1);
    struct config_object *environment = config_add(&config, &checkpoint_kind, "own", &test_error);
    struct config_object *queue = config_find(&config, &queue_kind, DEFAULT_QUEUE);
    assert_succeeds(config_set(environment, "signal", NULL, "usr2", &test_error));
    EACH_ROW(row, rows) {
        assert_succeeds(config_set(environment, "when", NULL, row->when, &test_error));
        assert_succeeds(
            config_set(queue, "min_cpu_interval", NULL, row->min_cpu_interval, &test_error));
        struct job_spec spec = { .request.checkpoint = "own",
                                 .checkpoint_when = row->job_when,
                                 .checkpoint_seconds = row->job_seconds };
        struct checkpoint_plan plan = checkpoint_plan_create(&config, queue, &spec);
        assert_int_equal(plan.occasions, row->occasions);
        assert_int_equal(plan.signal, SIGUSR2);
        assert_true(plan.interval_seconds == row->interval);
        record_clear(&checkpoint_plan_schema, &plan);
    }
    record_clear(&config_schema, &config);
}
