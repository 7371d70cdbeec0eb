/* The services that run programs for plugins. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loader/loader.h"
#include "support/sandbox.h"
#include "support/test.h"

enum {
    AMPLE_SECONDS = 60,
    KILLED = 128 + SIGKILL,
    MORE_THAN_A_PIPE_HOLDS = 1 << 20
};

#define BRIEF_SECONDS 0.05
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static int run(struct drover_program program, double seconds)
{
    program.size = sizeof program;
    return core_services.program_run(&program, seconds, &test_error);
}

static int run_script(const char *script, const char *input)
{
    struct drover_program program = { .words = WORDS("sh", "-c", script), .input = input };
    return run(program, AMPLE_SECONDS);
}

TEST(a_program_gets_its_words_environment_and_input_as_they_are)
{
    sandbox_enter();
    struct drover_program program = {
        .words = WORDS("sh", "-c", "echo \"$0 $ONLY ${HOME-no home}\" >out; cat >>out; exit 7",
                       "$(a b)"),
        .environment = WORDS("ONLY=this"),
        .input = "one\ntwo",
    };
    assert_int_equal(run(program, AMPLE_SECONDS), 7);
    assert_text(file_contents("out").data, "$(a b) this no home\none\ntwo");
}

TEST(a_program_need_not_read_its_input_and_may_have_none)
{
    char *input = freed_later(xformat("%*s", MORE_THAN_A_PIPE_HOLDS, ""));
    assert_int_equal(run_script("exit 0", input), 0);
    assert_int_equal(run_script("read -r line", NULL), 1);
}

TEST(a_program_inherits_no_descriptor_and_no_ignored_signal)
{
    int secret = open("/dev/null", O_RDONLY);
    assert_int_equal(run_script(freed_later(xformat("test -e /proc/$$/fd/%d", secret)), NULL), 1);
    close(secret);
    sighandler_t before = signal(SIGTERM, SIG_IGN);
    int status = run_script("kill -TERM $$", NULL);
    signal(SIGTERM, before);
    assert_int_equal(status, 128 + SIGTERM);
}

TEST(a_late_program_is_killed)
{
    struct drover_program program = { .words = WORDS("sleep", "600") };
    assert_int_equal(run(program, BRIEF_SECONDS), KILLED);
}

TEST(a_started_program_leads_its_group_and_is_the_callers_to_reap)
{
    struct drover_program program = { .size = sizeof program, .words = WORDS("sleep", "600") };
    pid_t pid = core_services.program_start(&program, &test_error);
    assert_succeeds(pid);
    assert_int_equal(kill(-pid, SIGKILL), 0);
    assert_int_equal(waitpid(pid, NULL, 0), pid);
}

TEST(a_program_that_cannot_start_gives_the_cause)
{
    sandbox_enter();
    put_text("plain", "");
    assert_refused(run((struct drover_program){ .words = WORDS("./absent") }, 1), "No such file");
    assert_refused(run((struct drover_program){ .words = WORDS("./plain") }, 1), "denied");
    assert_refused(run((struct drover_program){ .words = WORDS(NULL) }, 1), "no program");
}
