#include "model/job.h"

#include <string.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 500
};

static const char *on_node1(const char *list)
{
    return freed_later(job_path_for_host(list, "node1"));
}

TEST(a_hosts_own_path_beats_the_general_one)
{
    assert_text(on_node1(NULL), NULL);
    assert_text(on_node1("out.log"), "out.log");
    assert_text(on_node1(":out.log"), "out.log");
    assert_text(on_node1("NODE1:out.log"), "out.log");
    assert_text(on_node1("node1:/own,/general"), "/own");
    assert_text(on_node1("/general,node1:/own"), "/own");
    assert_text(on_node1("node10:/other,/general"), "/general");
    assert_text(on_node1("node:/other"), NULL);
}

TEST(colons_and_commas_may_be_part_of_a_files_name)
{
    static const char *const paths[] = { "run_17:28.log", "/logs/a:/b", "a,b.log", "a,b_17:28.log",
                                         "$JOB_ID:/x" };
    EACH_ROW(path, paths)
        assert_text(on_node1(*path), *path);
}

TEST(job_names_are_safe_in_files_and_listings)
{
    static const char *const wrong[] = { "",    "1st",  "a b", "a/b", "a:b",
                                         "a@b", "a\\b", "a*",  "a?",  "a\nb" };
    assert_succeeds(job_check_name("größe_1.2-x", &test_error));
    EACH_ROW(name, wrong)
        assert_refused(job_check_name(*name, &test_error), "job name");

    char longest[JOB_MAX_NAME + 2] = "";
    memset(longest, 'x', JOB_MAX_NAME);
    assert_succeeds(job_check_name(longest, &test_error));
    longest[JOB_MAX_NAME] = 'x';
    assert_refused(job_check_name(longest, &test_error), "1 to 511");
}

TEST(any_command_gives_a_name_that_is_accepted)
{
    assert_text(freed_later(job_default_name("/opt/my job.sh")), "my_job.sh");
    for (int round = 0; round < ROUNDS; round++) {
        struct job_spec spec = { .command = any_text(one_in(2) ? 4 : 2 * JOB_MAX_NAME) };
        spec.name = job_default_name(spec.command);
        assert_succeeds(job_check_spec(&spec, &test_error));
        record_clear(&job_spec_schema, &spec);
    }
}

TEST(recipients_cannot_pass_for_options_commands_or_files)
{
    static const char *const wrong[] = { "", "-x", "|x", "/x", "+x", "a b", "a;b", "a\nb" };
    assert_succeeds(job_check_recipient("first.last+jobs@example.org", &test_error));
    EACH_ROW(address, wrong)
        assert_refused(job_check_recipient(*address, &test_error), "not a mail address");
}

TEST(specs_that_break_a_rule_are_refused)
{
    static const struct {
        struct job_spec spec;
        const char *words;
    } cases[] = {
        { { .command = "x" }, "job name" },
        { { .name = "x" }, "no command" },
        { { .name = "x", .command = "x", .priority = JOB_MAX_PRIORITY + 1 }, "priority" },
        { { .name = "x", .command = "x", .max_running = -1 }, "concurrency" },
        { { .name = "x", .command = "x", .tasks = { 1, 5, 0 } }, "task range" },
        { { .name = "x", .command = "x", .directory = "here" }, "not absolute" },
        { { .name = "x", .command = "x", .account = "a:b" }, "colon" },
        { { .name = "x", .command = "x", .mail_when = "z" }, "mail" },
        { { .name = "x", .interactive = true }, "interactive" },
    };
    EACH_ROW(row, cases)
        assert_refused(job_check_spec(&row->spec, &test_error), row->words);
}
