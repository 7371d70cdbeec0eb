/* Usage decays as the formula says, whenever it is looked at and however runs are moved about. */
#include "sched/ledger.h"

#include <math.h>

#include "base/clock.h"
#include "support/chance.h"
#include "support/test.h"

#define HOUR (3600 * MS_PER_SECOND)
#define LONG_AGO (480000 * HOUR)

static void assert_near(double actual, double expected)
{
    REQUIRE(fabs(actual - expected) <= 1e-4 * expected + 1e-3, "%f is not %f", actual, expected);
}

TEST(use_halves_with_each_half_life_and_a_new_one_counts_from_then_on)
{
    struct drover_ledger ledger = { 0 };
    ledger_set_half_life(&ledger, 0, LONG_AGO);
    struct ledger_entry run = { .account = ledger_account(&ledger, "user", NULL),
                                .start_time = LONG_AGO,
                                .slots = 2 };
    ledger_enter(&run);
    ledger_report(&run, &(struct usage){ .user_seconds = 100 });
    ledger_settle(&run, LONG_AGO + HOUR);
    ledger_withdraw(&run);
    assert_near(account_use(run.account, LONG_AGO + 9 * HOUR).slot_seconds, 7200);
    ledger_set_half_life(&ledger, 2, LONG_AGO + 10 * HOUR);
    assert_near(account_use(run.account, LONG_AGO + 14 * HOUR).slot_seconds, 1800);
    assert_near(account_use(run.account, LONG_AGO + 14 * HOUR).cpu_seconds, 25);
    ledger_clear(&ledger);
}

TEST(the_ledger_agrees_with_adding_up_each_minute)
{
    enum {
        RUNS = 6,
        MINUTES = 600
    };
    const double keep = pow(0.5, 1.0 / 60);
    struct drover_ledger ledger = { 0 };
    ledger_set_half_life(&ledger, 1, LONG_AGO);
    struct account *account = ledger_account(&ledger, "user", "project");
    struct ledger_entry runs[RUNS] = { 0 };
    double expected = 0;
    for (int64_t now = LONG_AGO; now < LONG_AGO + MINUTES * (HOUR / 60); now += HOUR / 60) {
        assert_near(account_use(account, now).slot_seconds, expected);
        struct ledger_entry *run = &runs[any_below(RUNS)];
        if (!run->account) {
            *run = (struct ledger_entry){ .account = account,
                                          .start_time = now,
                                          .slots = any_between(1, 8) };
            ledger_enter(run);
        } else if (one_in(2)) {
            ledger_withdraw(run);
            ledger_enter(run);
        } else {
            ledger_settle(run, now);
            ledger_withdraw(run);
            run->account = NULL;
        }
        expected =
            expected * keep + (double)account->shown.running_slots * 60 * (keep - 1) / log(keep);
    }
    ledger_clear(&ledger);
}
