#include "master/tokens.h"

#include "base/clock.h"
#include "support/chance.h"
#include "support/test.h"

#define LIFETIME (120 * MS_PER_SECOND)

enum {
    JOBS = 3000,
    LONGEST_GAP_MS = 400
};

TEST(a_token_is_known_for_its_whole_life_and_then_expires_in_its_turn)
{
    static int64_t values[JOBS + 1];
    static int64_t times[JOBS + 1];
    struct tokens tokens = { 0 };
    assert_int_equal(tokens_find(&tokens, 0), 0);
    int64_t expired = 0;
    for (int64_t job = 1; job <= JOBS; job++) {
        times[job] = times[job - 1] + any_between(0, LONGEST_GAP_MS);
        values[job] = (int64_t)any_bits();
        tokens_add(&tokens, values[job], job, times[job]);
        for (int64_t gone; (gone = tokens_expire_one(&tokens, times[job]));) {
            assert_int_equal(gone, ++expired);
            assert_true(times[job] - times[gone] >= LIFETIME);
        }
        int64_t asked = any_between(1, job);
        assert_int_equal(tokens_find(&tokens, values[asked]), asked > expired ? asked : 0);
    }
    assert_true(expired > JOBS / 2);
    assert_true(tokens.capacity < JOBS / 2);
    tokens_clear(&tokens);
}
