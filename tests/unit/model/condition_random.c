/* Random conditions follow random lives of an array, beside a model that counts afresh each time.
 */
#include "model/condition.h"

#include <inttypes.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 2000,
    TASKS = 4,
    MAX_DEPTH = 4,
    MAX_NODES = 1 << (MAX_DEPTH + 1),
    MAX_STATUS = 2
};

/* A task's life is a letter: pending, held, running, suspended, or its exit status. */
static const char lives[] = { 'p', 'h', 'r', 's', '0', '1', '2' };
static const char *const relations[] = { "<", "<=", ">", ">=", "==", "!=" };
static const struct kind {
    const char *word;
    const char *counted; /* the lives that count */
    bool takes_count;
} kinds[] = {
    { "done", "0", false },        { "ended", "012", false },  { "exit", "12", false },
    { "started", "rs012", false }, { "numdone", "0", true },   { "numended", "012", true },
    { "numexit", "12", true },     { "numhold", "h", true },   { "numpend", "p", true },
    { "numrun", "r", true },       { "numstart", "rs", true },
};

struct node {
    char symbol; /* one of "!&|", or 0 for a test */
    const struct node *left;
    const struct node *right;
    const struct kind *kind;
    size_t relation;
    int64_t number;
};

struct model {
    struct node nodes[MAX_NODES];
    size_t count;
    char tasks[TASKS];
};

static const struct node *any_node(struct model *model, int depth)
{
    struct node *node = &model->nodes[model->count++];
    *node = (struct node){ .kind = &ANY_OF(kinds),
                           .relation = any_below(LENGTH_OF(relations)),
                           .number = any_between(0, TASKS + 1) };
    if (depth == 0 || one_in(4))
        return node;
    node->symbol = "!&|"[any_below(3)];
    node->left = any_node(model, depth - 1);
    node->right = node->symbol == '!' ? NULL : any_node(model, depth - 1);
    return node;
}

/* Writes only the parentheses that the order of binding needs. */
static void write_node(struct buffer *out, const struct node *node, char outer)
{
    bool is_grouped = node->right && (outer == '!' || (outer == '&' && node->symbol == '|'));
    buffer_add_text(out, is_grouped ? "(" : "");
    if (node->right) {
        write_node(out, node->left, node->symbol);
        buffer_printf(out, " %c%c", node->symbol, node->symbol);
        write_node(out, node->right, node->symbol);
    } else if (node->left) {
        buffer_add_char(out, '!');
        write_node(out, node->left, '!');
    } else if (node->kind->takes_count) {
        buffer_printf(out, "%s(7, %s%" PRId64 ")", node->kind->word, relations[node->relation],
                      node->number);
    } else {
        buffer_printf(out, "%s(7)", node->kind->word);
    }
    buffer_add_text(out, is_grouped ? ")" : "");
}

static bool holds(const struct node *node, const char *tasks)
{
    if (node->right)
        return node->symbol == '&' ? holds(node->left, tasks) && holds(node->right, tasks)
                                   : holds(node->left, tasks) || holds(node->right, tasks);
    if (node->left)
        return !holds(node->left, tasks);
    int64_t count = 0;
    for (size_t i = 0; i < TASKS; i++)
        for (const char *life = node->kind->counted; *life; life++)
            count += *life == tasks[i];
    int64_t n = node->number;
    const bool answers[] = { (count < n), count <= n, (count > n),
                             count >= n,  count == n, count != n };
    return node->kind->takes_count ? answers[node->relation] : count == TASKS;
}

static bool has_ended(char life)
{
    return life >= '0' && life <= '0' + MAX_STATUS;
}

static int64_t standing_of(char life)
{
    if (has_ended(life))
        return standing_from_result(&(struct step_result){ .exit_status = life - '0' });
    return standing_from_flags((life == 'h' ? TASK_HOLD_USER : 0) |
                               (life == 'r' || life == 's' ? TASK_RUNNING : 0) |
                               (life == 's' ? TASK_SUSPENDED : 0));
}

static void count_task(struct condition *condition, struct tally *tallies, char life, int64_t sign)
{
    for (size_t i = 0; i < condition->tests.count; i++) {
        const struct condition_test *test = &condition->tests.items[i];
        tally_add(&tallies[i], test, standing_of(life), sign);
        condition_set(condition, i, tally_judge(&tallies[i], test));
    }
}

static void check_blame(const struct condition *condition)
{
    struct culprits culprits = { 0 };
    condition_blame(condition, &culprits);
    REQUIRE(culprits.count > 0, "nothing is blamed for %s", condition->expression.text);
    ARRAY_CLEAR(&culprits);
}

static void live_through(struct model *model, struct condition *condition)
{
    const char *text = condition->expression.text;
    struct tally tallies[MAX_NODES] = { 0 };
    for (size_t i = 0; i < TASKS; i++) {
        model->tasks[i] = 'p';
        count_task(condition, tallies, 'p', 1);
    }
    struct truth truth = condition_truth(condition);
    for (int ended = 0; ended < TASKS;) {
        char *life = &model->tasks[any_below(TASKS)];
        if (has_ended(*life))
            continue;
        count_task(condition, tallies, *life, -1);
        *life = ANY_OF(lives);
        count_task(condition, tallies, *life, 1);
        ended += has_ended(*life);

        struct truth before = truth;
        truth = condition_truth(condition);
        REQUIRE(truth.holds == holds(model->nodes, model->tasks), "%s is wrong for %.*s", text,
                TASKS, model->tasks);
        REQUIRE(!before.is_final || truth_equal(before, truth), "%s was final, and changed", text);
        if (!truth.holds)
            check_blame(condition);
    }
    REQUIRE(truth.is_final, "%s is not final after all has ended", text);
}

TEST(conditions_agree_with_a_naive_model_and_stay_final)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct model model = { 0 };
        struct buffer text = { 0 };
        write_node(&text, any_node(&model, MAX_DEPTH), 0);
        struct condition condition;
        assert_succeeds(condition_parse(&condition, buffer_text(&text), &test_error));
        live_through(&model, &condition);
        condition_clear(&condition);
        buffer_clear(&text);
    }
}

TEST(any_jumble_is_a_condition_or_is_refused_with_a_message)
{
    static const char *const pieces[] = { "done", "exit", "numrun", "(", ")",  "[",   "]", "*",
                                          "\"",   "'",    "7",      ".", "-",  "a",   ",", ">",
                                          "=",    "!",    "&&",     " ", "||", "\xff" };
    for (int round = 0; round < 10 * ROUNDS; round++) {
        struct buffer text = { 0 };
        for (size_t count = any_below(10); count > 0; count--)
            buffer_add_text(&text, ANY_OF(pieces));
        struct condition condition;
        struct drover_error err = { 0 };
        int status = condition_parse(&condition, buffer_text(&text), &err);
        REQUIRE(status == 0 ? condition.tests.count > 0 : err.message[0] != '\0',
                "nothing came of %s", buffer_text(&text));
        condition_clear(&condition);
        buffer_clear(&text);
    }
}
