#include "model/method.h"

#include <signal.h>
#include <string.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 3000,
    LONGEST_VALUE = 24,
    LONGEST_NOISE = 12
};

static const char *const values[METHOD_VARIABLE_COUNT] = {
    [VARIABLE_JOB_ID] = "7",
    [VARIABLE_PE] = "smp",
    [VARIABLE_PE_SLOTS] = "4",
    [VARIABLE_SGE_ROOT] = "/grid",
};

TEST(a_command_is_split_unquoted_and_filled_in)
{
    static const struct {
        const char *text;
        const char *user;
        const char *words;
    } rows[] = {
        { "/bin/a", NULL, "/bin/a" },
        { "  root@/bin/a \t b  ", "root", "/bin/a|b" },
        { "/bin/a me@host", NULL, "/bin/a|me@host" },
        { "sge.admin@$sge_root/a", "sge.admin", "/grid/a" },
        { "/a $pe $pe_slots --id=${job_id}x $JOB_ID", NULL, "/a|smp|4|--id=7x|7" },
        { "/a '$HOME; \"b\"' \"$pe  '\"", NULL, "/a|$HOME; \"b\"|smp  '" },
        { "/a $pe_hostfile '' b", NULL, "/a|||b" },
    };
    EACH_ROW(row, rows) {
        struct method method;
        assert_succeeds(method_check_command(row->text, &test_error));
        assert_succeeds(method_parse(row->text, values, &method, &test_error));
        assert_text(method.user, row->user);
        assert_text(freed_later(texts_join(&method.words, "|")), row->words);
        method_clear(&method);
    }
}

TEST(signals_are_read_as_people_write_them)
{
    static const char *const texts[] = { "SIGINT SIGTERM SIGKILL", " int,  sigTerm ,KILL ",
                                         "2 15 9" };
    static const int64_t expected[] = { SIGINT, SIGTERM, SIGKILL };
    EACH_ROW(text, texts) {
        struct method method;
        assert_succeeds(method_check_termination(*text, &test_error));
        assert_succeeds(method_parse(*text, NULL, &method, &test_error));
        assert_int_equal(method.signals.count, LENGTH_OF(expected));
        assert_memory_equal(method.signals.items, expected, sizeof expected);
        method_clear(&method);
    }
}

TEST(a_wrong_method_is_refused_with_its_cause)
{
    static const struct {
        int (*check)(const char *value, struct drover_error *err);
        const char *text;
        const char *words;
    } rows[] = {
        { method_check_command, "prolog.sh", "not an absolute path" },
        { method_check_command, "SIGTERM", "not an absolute path" },
        { method_check_command, "root@", "not an absolute path" },
        { method_check_command, "$job_name", "not an absolute path" },
        { method_check_command, "$pe/a", "not an absolute path" },
        { method_check_command, "@/bin/a", "user's name" },
        { method_check_command, "/a $job_nmae", "did you mean \"job_name\"" },
        { method_check_command, "/a $LD_PRELOAD", "single quotes" },
        { method_check_command, "/a ${job_id", "}" },
        { method_check_command, "/a 'b", "not closed" },
        { method_check_command, "/a >log", "no shell" },
        { method_check_command, "/a $job_pid", "$job_pid" },
        { method_check_starter, "root@/a", "leave out \"root@\"" },
        { method_check_control, "SIGTSTP SIGSTOP", "more than one" },
        { method_check_control, "SIGNONE", "neither a signal" },
        { method_check_control, "0", "neither a signal" },
        { method_check_termination, "KILL TERM", "put SIGKILL last" },
        { method_check_termination, "1 1 1 1 1 1 1 1 1", "at most 8" },
        { method_check_termination, ",", "empty" },
        { method_check_time, "INFINITY", "at most 24:00:00" },
        { method_check_time, "0", "above zero" },
    };
    EACH_ROW(row, rows)
        assert_refused(row->check(row->text, &test_error), row->words);
}

TEST(a_method_has_a_longest_length)
{
    char *text = freed_later(xalloc(METHOD_MAX_LENGTH + 2));
    memset(text, '/', METHOD_MAX_LENGTH);
    assert_succeeds(method_check_command(text, &test_error));
    text[METHOD_MAX_LENGTH] = '/';
    assert_refused(method_check_command(text, &test_error), "at most 4096");
}

TEST(a_value_never_becomes_syntax)
{
    for (int round = 0; round < ROUNDS; round++) {
        const char *name = freed_later(any_text(LONGEST_VALUE));
        const char *const given[METHOD_VARIABLE_COUNT] = { [VARIABLE_JOB_NAME] = name };
        struct method method;
        assert_succeeds(method_parse("/a $job_name \"<$job_name>\"", given, &method, &test_error));
        assert_int_equal(method.words.count, 3);
        assert_text(method.words.items[1], name);
        assert_text(method.words.items[2], freed_later(xformat("<%s>", name)));
        method_clear(&method);
    }
}

TEST(whatever_passes_the_check_can_be_carried_out)
{
    static const char *const pieces[] = { "/a",      " ", " ",  "'",    "\"", "$", "${pe}",
                                          "$job_id", "@", "me", "TERM", ",",  "{", "$sge_root" };
    int passed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct buffer text = { 0 };
        for (int64_t left = any_between(1, LONGEST_NOISE); left > 0; left--)
            buffer_add_text(&text, ANY_OF(pieces));
        if (method_check_termination(text.data, &test_error) == 0) {
            struct method method;
            assert_succeeds(method_parse(text.data, values, &method, &test_error));
            assert_true((method.words.count > 0) != (method.signals.count > 0));
            method_clear(&method);
            passed++;
        }
        buffer_clear(&text);
    }
    assert_true(passed > 0);
}
