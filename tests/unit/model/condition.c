#include "model/condition.h"

#include <inttypes.h>
#include <string.h>

#include "support/test.h"

static const struct truth met = { .holds = true, .is_final = true };
static const struct truth never = { .holds = false, .is_final = true };

/* The subject of a condition's one test, as "JOB|NAME|TASKS". */
static char *subject_of(const char *text)
{
    struct condition condition;
    assert_succeeds(condition_parse(&condition, text, &test_error));
    const struct subject *subject = &condition.tests.items->subject;
    struct label tasks = task_range_format_short(&subject->tasks);
    char *result = xformat("%" PRId64 "|%s%s|%s%s", subject->job, text_or(subject->name, ""),
                           subject->is_prefix ? "..." : "", subject->tasks.first ? tasks.text : "",
                           subject->is_paired ? "paired" : "");
    condition_clear(&condition);
    return freed_later(result);
}

TEST(a_condition_names_jobs_in_every_form)
{
    static const struct {
        const char *text;
        const char *subject;
    } forms[] = {
        { "7", "7||" },
        { " DONE ( 7 [ 3 ] ) ", "7||3" },
        { "7.3", "7||3" },
        { "ended(7.1-9:2)", "7||1-9:2" },
        { "ended(7[1 - 9])", "7||1-9:1" },
        { "done(7[*])", "7||paired" },
        { "numdone(7[*], *)", "7||" },
        { "done", "0|done|" },
        { "my-job.sh", "0|my-job.sh|" },
        { "align[3]", "0|align|3" },
        { "al*", "0|al...|" },
        { "done(\"al*\")", "0|al...|" },
        { "done('al'*)", "0|al...|" },
        { "done(\"al*[*]\")", "0|al...|paired" },
        { "done(\"3d\"[2])", "0|3d|2" },
        { "done(\"7\")", "0|7|" },
        { "done(\"a[b]\")", "0|a[b]|" },
        { "done(\"a&&(b)\")", "0|a&&(b)|" },
    };
    EACH_ROW(form, forms)
        assert_text(subject_of(form->text), form->subject);
}

static int try_parse(const char *text)
{
    struct condition condition;
    int status = condition_parse(&condition, text, &test_error);
    condition_clear(&condition);
    return status;
}

TEST(a_wrong_condition_is_refused_with_its_cause)
{
    static const struct {
        const char *text;
        const char *words;
    } mistakes[] = {
        { "", "a term is missing" },
        { "done(7) &&", "missing at the end" },
        { "done(7) & done(8)", "&& or ||" },
        { "done(7", "\")\" is missing" },
        { "done(7, 8)", "takes one job" },
        { "done()", "at character 6: a job's id or name is missing" },
        { "7 && dome(8)", "at character 6: there is no test \"dome\"; did you mean \"done\"?" },
        { "External(7, \"go\")", "external() is not supported" },
        { "done(3d)", "needs quotes" },
        { "done(\"a)", "not closed" },
        { "done(a*b)", "the only wildcard" },
        { "done(a?)", "the only wildcard" },
        { "done(0)", "\"0\"" },
        { "done(99999999999999999999)", "99999999999999999999" },
        { "done(7[0])", "not a task range" },
        { "done(7[1 2])", "not a task range" },
        { "done(7[3)", "\"]\" is missing" },
        { "done(7-9)", "7.3 or 7[3]" },
        { "exit(7, 256)", "255" },
        { "exit(7, >)", "a number is missing" },
        { "numdone(7)", "a count such as" },
    };
    EACH_ROW(mistake, mistakes)
        assert_refused(try_parse(mistake->text), mistake->words);
}

TEST(a_condition_may_be_as_long_as_its_limit)
{
    struct buffer text = { 0 };
    buffer_add_text(&text, "77");
    while (text.size < CONDITION_MAX_LENGTH)
        buffer_add_text(&text, "&&7");
    assert_succeeds(try_parse(buffer_text(&text)));
    buffer_add_char(&text, ' ');
    assert_refused(try_parse(buffer_text(&text)), "longer than the limit");
    buffer_clear(&text);
}

/* "y" or "n" for each of some tests on one task, in upper case if that is final. */
static char *truths_for(int64_t standing)
{
    struct condition condition;
    assert_succeeds(
        condition_parse(&condition,
                        "done(1) || ended(1) || exit(1) || exit(1, >2) || started(1) || "
                        "post_done(1) || post_err(1) || numpend(1, *) || "
                        "numhold(1, *) || numrun(1, *) || numstart(1, *)",
                        &test_error));
    struct buffer letters = { 0 };
    ARRAY_EACH(test, &condition.tests) {
        struct tally tally = { 0 };
        tally_add(&tally, test, standing, 1);
        struct truth truth = tally_judge(&tally, test);
        buffer_add_char(&letters, (truth.is_final ? "NY" : "ny")[truth.holds]);
    }
    condition_clear(&condition);
    return freed_later(buffer_take_text(&letters));
}

static char *truths_after(struct step_result result)
{
    return truths_for(standing_from_result(&result));
}

TEST(tests_mean_what_they_do_in_lsf)
{
    assert_text(truths_for(standing_from_flags(0)), "nnnnnnnynnn");
    assert_text(truths_for(standing_from_flags(TASK_ERROR)), "nnnnnnnynnn");
    assert_text(truths_for(standing_from_flags(TASK_HOLD_USER)), "nnnnnnnnynn");
    assert_text(truths_for(standing_from_flags(TASK_RUNNING)), "nnnnynnnnyy");
    assert_text(truths_for(standing_from_flags(TASK_RUNNING | TASK_SUSPENDED)), "nnnnynnnnny");
    assert_text(truths_after((struct step_result){ 0 }), "YYNNYYNNNNN");
    assert_text(truths_after((struct step_result){ .post_status = 1 }), "YYNNYNYNNNN");
    assert_text(truths_after((struct step_result){ .exit_status = 2 }), "NYYNYYNNNNN");
    assert_text(truths_after((struct step_result){ .exit_status = 3 }), "NYYYYYNNNNN");
    assert_text(truths_after((struct step_result){ .failed = FAILURE_LIMIT }), "NYYNYYNNNNN");
    assert_text(truths_after((struct step_result){ .failed = FAILURE_BEFORE_JOB }), "NYYNYNNNNNN");
}

static char *blamed(const struct condition *condition)
{
    struct culprits culprits = { 0 };
    struct buffer out = { 0 };
    condition_blame(condition, &culprits);
    ARRAY_EACH(culprit, &culprits)
        buffer_printf(&out, "%s%s ", culprit->is_negated ? "!" : "",
                      (char *)freed_later(condition_quote(condition, culprit->test)));
    ARRAY_CLEAR(&culprits);
    return freed_later(buffer_take_text(&out));
}

TEST(only_the_tests_that_matter_are_blamed)
{
    struct condition condition;
    assert_succeeds(condition_parse(&condition, "a && (b || c || d) && !e", &test_error));
    assert_text(blamed(&condition), "a b c d ");
    condition_set(&condition, 0, met);
    condition_set(&condition, 1, never);
    assert_text(blamed(&condition), "c d ");
    condition_set(&condition, 4, met);
    assert_true(truth_is_never(condition_truth(&condition)));
    assert_text(blamed(&condition), "!e ");
    condition_clear(&condition);
}
