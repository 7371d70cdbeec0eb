#include "libdrover/parameters.h"

#include <string.h>

#include "base/clock.h"
#include "libdrover/variables.h"
#include "model/environment.h"
#include "support/chance.h"
#include "support/test.h"
#include "wire/codec.h"

#define A_MOMENT INT64_C(1900000000)

enum {
    ROUNDS = 300,
    MOST_ITEMS = 4,
    LONGEST_TEXT = 20,
    MOST_TASKS = 50,
};

/* Makes text that is not empty, for the caller to free. */
typedef char *text_source(void);

static char *plain_text(void)
{
    static const char *const words[] = { "alpha", "b_2", "x.y", "Zed", "h_rt", "q+r" };
    return xformat("%s%zu", ANY_OF(words), any_below(LONGEST_TEXT));
}

static char *wild_text(void)
{
    static const char *const traps[] = { "\n", "\r", ",", "=", "\\n", "\nBEGIN\n", " ", "\\x2c" };
    char *rest = any_text(LONGEST_TEXT);
    char *text = xformat("a%s%s", ANY_OF(traps), rest);
    free(rest);
    return text;
}

static void fill_lists(struct job_spec *spec, text_source *text)
{
    struct texts *names[] = { &spec->arguments,           &spec->hold_jobs,
                              &spec->hold_tasks,          &spec->mail_to,
                              &spec->request.hard_queues, &spec->request.soft_queues };
    EACH_ROW(list, names)
        for (size_t count = any_below(MOST_ITEMS); count > 0; count--)
            texts_adopt(*list, text());
    struct settings *pairs[] = { &spec->context, &spec->request.hard, &spec->request.soft };
    EACH_ROW(list, pairs)
        for (size_t count = any_below(MOST_ITEMS); count > 0; count--)
            *ARRAY_PUSH(*list) = (struct setting){ text(), one_in(3) ? NULL : text() };
    if (one_in(2))
        texts_adopt(&spec->request.select, text());
}

static void fill_numbers(struct job_spec *spec)
{
    spec->rerun = any_between(ANSWER_DEFAULT, ANSWER_NO);
    spec->priority = any_between(JOB_MIN_PRIORITY, JOB_MAX_PRIORITY);
    spec->share = any_between(0, MOST_ITEMS);
    spec->max_running = any_between(0, MOST_ITEMS);
    spec->not_before = one_in(2) ? 0 : (A_MOMENT + any_between(0, MOST_TASKS)) * MS_PER_SECOND;
    if (one_in(2))
        spec->tasks =
            (struct task_range){ any_between(1, MOST_ITEMS), any_between(MOST_ITEMS, MOST_TASKS),
                                 any_between(1, MOST_ITEMS) };
    if (spec->request.pe) {
        spec->request.min_slots = any_between(1, MOST_ITEMS);
        spec->request.max_slots = one_in(2) ? SLOTS_MAX : spec->request.min_slots;
    }
}

static struct submission any_job(text_source *text)
{
    static const char *const occasions[] = { NULL, "b", "ea", "beas" };
    struct submission job = { .holds = one_in(2) ? TASK_HOLD_USER : 0,
                              .verification = any_between(VERIFY_WARN_QUIETLY, VERIFY_REFUSE),
                              .spec = { .name = plain_text(), .command = text(), .binary = true } };
    struct job_spec *spec = &job.spec;
    char **texts[] = { &spec->shell,       &spec->directory,   &spec->stdin_path,
                       &spec->stdout_path, &spec->stderr_path, &spec->account,
                       &spec->project,     &spec->request.pe,  &spec->depend,
                       &spec->pre_command, &spec->post_command };
    EACH_ROW(place, texts)
        **place = one_in(2) ? text() : NULL;
    bool *flags[] = { &spec->no_shell, &spec->merge_stderr, &spec->notify, &spec->request.reserve };
    EACH_ROW(flag, flags)
        **flag = one_in(2);
    spec->mail_when = xstrdup(ANY_OF(occasions));
    fill_lists(spec, text);
    fill_numbers(spec);
    return job;
}

static void assert_same_job(const struct submission *a, const struct submission *b)
{
    struct bytes first = codec_encode_bytes(&submission_schema, a);
    struct bytes second = codec_encode_bytes(&submission_schema, b);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
    bytes_clear(&first);
    bytes_clear(&second);
}

TEST(any_job_becomes_any_other_through_their_parameters)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct submission job = any_job(plain_text);
        struct submission wanted = any_job(plain_text);
        struct settings shown = { 0 };
        struct settings changes = { 0 };
        parameters_show(&job, &shown);
        parameters_show(&wanted, &changes);
        ARRAY_EACH(item, &shown)
            if (!settings_find(&changes, item->name))
                settings_put(&changes, item->name, "");
        assert_succeeds(parameters_change(&job, &shown, &changes, &test_error));
        assert_same_job(&job, &wanted);
        settings_clear(&shown);
        settings_clear(&changes);
        record_clear(&submission_schema, &job);
        record_clear(&submission_schema, &wanted);
    }
}

TEST(any_text_is_shown_on_one_line_and_survives_being_sent_back)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct submission job = any_job(wild_text);
        struct submission wanted;
        record_copy(&submission_schema, &wanted, &job);
        *ARRAY_PUSH(&wanted.spec.context) = (struct setting){ xstrdup("new"), xstrdup("1") };
        texts_add(&wanted.spec.hold_jobs, "7");
        struct settings shown = { 0 };
        struct settings changes = { 0 };
        parameters_show(&job, &shown);
        parameters_show(&wanted, &changes);
        ARRAY_EACH(item, &shown)
            assert_null(strpbrk(item->value, "\r\n"));
        assert_succeeds(parameters_change(&job, &shown, &changes, &test_error));
        assert_same_job(&job, &wanted);
        settings_clear(&shown);
        settings_clear(&changes);
        record_clear(&submission_schema, &job);
        record_clear(&submission_schema, &wanted);
    }
}

TEST(any_variable_is_shown_under_a_safe_name_by_which_it_can_be_removed)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct texts environment = { 0 };
        texts_adopt(&environment,
                    environment_entry(freed_later(wild_text()), freed_later(wild_text())));
        struct submission job = { .environment = environment_pack(&environment) };
        struct settings shown = { 0 };
        variables_show(&job, &shown);
        REQUIRE(shown.count == 1, "%zu variables are shown", shown.count);
        assert_null(strpbrk(shown.items[0].name, " \t\r\n;$`'\"\\=()&|<>"));
        assert_null(strpbrk(shown.items[0].value, "\r\n"));
        assert_succeeds(variables_change(&job, &shown, &test_error));
        assert_text(job.environment.data, environment.items[0]);
        text_replace(&shown.items[0].value, NULL);
        assert_succeeds(variables_change(&job, &shown, &test_error));
        assert_int_equal(job.environment.size, 0);
        settings_clear(&shown);
        texts_clear(&environment);
        record_clear(&submission_schema, &job);
    }
}

static int change_script_job(const char *name, const char *value)
{
    struct submission job = { .spec = { .name = xstrdup("a"), .command = xstrdup("a.sh") } };
    struct settings shown = { 0 };
    struct settings changes = { 0 };
    parameters_show(&job, &shown);
    settings_put(&changes, name, value);
    int status = parameters_change(&job, &shown, &changes, &test_error);
    settings_clear(&shown);
    settings_clear(&changes);
    record_clear(&submission_schema, &job);
    return status;
}

TEST(a_wrong_change_is_refused_by_name)
{
    static const char *const changes[][2] = {
        { "binding_strategy", "linear" },
        { "b", "y" },
        { "jc", "other" },
        { "CMDNAME", "b.sh" },
        { "j", "perhaps" },
        { "a", "noon" },
        { "h", "s" },
        { "w", "v" },
        { "t_min", "-1" },
        { "CMDARG100000", "x" },
        { "CMDARGS", "-1" },
        { "p", "high" },
    };
    EACH_ROW(change, changes)
        assert_refused(change_script_job((*change)[0], (*change)[1]),
                       label_format("\"%s\"", (*change)[0]).text);
}

TEST(what_is_so_already_may_be_asked_for)
{
    assert_succeeds(change_script_job("binding_strategy", ""));
    assert_succeeds(change_script_job("b", "n"));
    assert_succeeds(change_script_job("CMDNAME", "a.sh"));
}
