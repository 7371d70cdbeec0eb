#include "model/condition.h"

struct condition_term {
    struct truth truth;
    size_t parent; /* 0 for the whole, since a parent follows its parts */
};

bool truth_equal(struct truth a, struct truth b)
{
    return a.holds == b.holds && a.is_final == b.is_final;
}

bool truth_is_never(struct truth truth)
{
    return !truth.holds && truth.is_final;
}

static bool compare(int64_t value, const struct comparison *comparison)
{
    switch (comparison->operation) {
    case OP_LESS:
        return value < comparison->number;
    case OP_AT_MOST:
        return value <= comparison->number;
    case OP_GREATER:
        return value > comparison->number;
    case OP_AT_LEAST:
        return value >= comparison->number;
    case OP_UNEQUAL:
        return value != comparison->number;
    default:
        return value == comparison->number;
    }
}

bool condition_test_counts(const struct condition_test *test, int64_t standing)
{
    enum phase phase = standing_phase(standing);
    bool has_ended = standing_has_ended(standing);
    bool is_dispatched = phase == PHASE_RUNNING || phase == PHASE_SUSPENDED;
    switch (test->criterion) {
    case CRITERION_DONE:
        return phase == PHASE_DONE;
    case CRITERION_ENDED:
        return has_ended;
    case CRITERION_EXIT:
        return has_ended && phase != PHASE_DONE &&
               (!test->status.is_given || compare(standing_exit_status(standing), &test->status));
    case CRITERION_STARTED:
        return has_ended || is_dispatched;
    case CRITERION_POST_DONE:
        return has_ended && phase != PHASE_DELETED && !standing_post_failed(standing);
    case CRITERION_POST_ERROR:
        return standing_post_failed(standing);
    case CRITERION_HELD:
        return phase == PHASE_HELD;
    case CRITERION_PENDING:
        return phase == PHASE_PENDING;
    case CRITERION_RUNNING:
        return phase == PHASE_RUNNING;
    case CRITERION_DISPATCHED:
        return is_dispatched;
    }
    return false;
}

void tally_add(struct tally *tally, const struct condition_test *test, int64_t standing,
               int64_t tasks)
{
    int64_t counted = condition_test_counts(test, standing) ? tasks : 0;
    tally->total += tasks;
    tally->counted += counted;
    if (standing_has_ended(standing)) {
        tally->ended += tasks;
        tally->counted_for_good += counted;
    }
}

/* The count may yet be anything from `least` to `most`. A comparison turns only at its number. */
struct truth tally_judge(const struct tally *tally, const struct condition_test *test)
{
    struct comparison all = { .operation = OP_EQUAL, .number = tally->total };
    const struct comparison *wanted = test->count.is_given ? &test->count : &all;
    int64_t least = tally->counted_for_good;
    int64_t most = least + tally->total - tally->ended;
    bool holds = compare(tally->counted, wanted);
    bool can_reach_number = least <= wanted->number && wanted->number <= most;
    bool can_turn = compare(least, wanted) != holds || compare(most, wanted) != holds ||
                    (can_reach_number && compare(wanted->number, wanted) != holds);
    return (struct truth){ .holds = holds, .is_final = !can_turn };
}

static struct truth combine(const struct condition *condition, size_t index)
{
    const struct term *term = &condition->expression.terms.items[index];
    struct truth left = condition->judgments[term->left].truth;
    struct truth right = condition->judgments[term->right].truth;
    if (term->operation == OP_NOT)
        return (struct truth){ .holds = !left.holds, .is_final = left.is_final };
    struct truth decisive = { .holds = term->operation == OP_OR, .is_final = true };
    if (truth_equal(left, decisive) || truth_equal(right, decisive))
        return decisive;
    return (struct truth){
        .holds = term->operation == OP_OR ? left.holds || right.holds : left.holds && right.holds,
        .is_final = left.is_final && right.is_final,
    };
}

static int take_test(void *context, const char **next, struct drover_error *err)
{
    struct condition *condition = context;
    if (condition_test_parse(ARRAY_PUSH(&condition->tests), next, err) == 0)
        return 0;
    return FAIL_IN(err, "at character %td", *next - condition->expression.text + 1);
}

int condition_parse(struct condition *condition, const char *text, struct drover_error *err)
{
    static const struct grammar grammar = { .max_length = CONDITION_MAX_LENGTH,
                                            .is_logical = true,
                                            .take_operand = take_test };
    *condition = (struct condition){ 0 };
    if (expression_parse(&condition->expression, text, &grammar, condition, err) < 0)
        return -1;
    size_t count = condition->expression.terms.count;
    condition->judgments = xalloc(count * sizeof *condition->judgments);
    for (size_t i = 0; i < count; i++) {
        const struct term *term = &condition->expression.terms.items[i];
        if (term->operation == OP_OPERAND) {
            *ARRAY_PUSH(&condition->test_terms) = i;
            continue;
        }
        condition->judgments[term->left].parent = i;
        condition->judgments[term->right].parent = i;
        condition->judgments[i].truth = combine(condition, i);
    }
    return 0;
}

void condition_clear(struct condition *condition)
{
    ARRAY_EACH(test, &condition->tests)
        free(test->subject.name);
    ARRAY_CLEAR(&condition->tests);
    ARRAY_CLEAR(&condition->test_terms);
    expression_clear(&condition->expression);
    free(condition->judgments);
    condition->judgments = NULL;
}

bool condition_set(struct condition *condition, size_t test, struct truth truth)
{
    struct condition_term *term = &condition->judgments[condition->test_terms.items[test]];
    bool differs = !truth_equal(term->truth, truth);
    while (!truth_equal(term->truth, truth)) {
        term->truth = truth;
        if (!term->parent)
            break;
        truth = combine(condition, term->parent);
        term = &condition->judgments[term->parent];
    }
    return differs;
}

struct truth condition_truth(const struct condition *condition)
{
    return condition->judgments[condition->expression.terms.count - 1].truth;
}

/* Whether a part is a reason why the term around it is as it is. */
static bool is_reason(const struct condition *condition, size_t part, bool needs_final)
{
    const struct condition_term *inner = &condition->judgments[part];
    if (condition->expression.terms.items[inner->parent].operation == OP_NOT)
        return true;
    return inner->truth.holds == condition->judgments[inner->parent].truth.holds &&
           inner->truth.is_final == needs_final;
}

void condition_blame(const struct condition *condition, struct culprits *culprits)
{
    size_t count = condition->expression.terms.count;
    bool needs_final = condition_truth(condition).is_final;
    bool *is_blamed = xalloc(count * sizeof *is_blamed);
    is_blamed[count - 1] = true;
    for (size_t i = count - 1; i-- > 0;)
        is_blamed[i] =
            is_blamed[condition->judgments[i].parent] && is_reason(condition, i, needs_final);
    for (size_t test = 0; test < condition->tests.count; test++) {
        size_t term = condition->test_terms.items[test];
        if (is_blamed[term])
            *ARRAY_PUSH(culprits) =
                (struct culprit){ test, .is_negated = condition->judgments[term].truth.holds };
    }
    free(is_blamed);
}

char *condition_quote(const struct condition *condition, size_t test)
{
    return expression_quote(&condition->expression, condition->test_terms.items[test]);
}
