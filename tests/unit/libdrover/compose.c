#include "libdrover/compose.h"

#include "base/paths.h"
#include "libdrover/blame.h"
#include "model/environment.h"
#include "support/sandbox.h"
#include "support/test.h"

#define SITE_FILE "root/" PATH_SITE_REQUEST
#define HOME_FILE "home/.sge_request"
#define HERE_FILE ".sge_request"

static struct job_options options;
static const struct job_spec *const spec = &options.submission.spec;

static void prepare(const char *script)
{
    setenv("HOME", freed_later(path_join(sandbox_enter(), "home")), 1);
    put_directory("home");
    put_directory("root");
    put_directory("root/" CELL_NAME);
    put_directory("root/" PATH_COMMON);
    put_text("job.sh", script);
}

/* Fills `options` from a command line whose words hold no spaces. */
static int qsub(const char *line)
{
    struct texts words = { 0 };
    texts_split(&words, line, " ");
    job_options_clear(&options);
    int status = compose_job("root", FOR_QSUB, (const char *const *)texts_vector(&words), &options,
                             &test_error);
    texts_clear(&words);
    return status;
}

static const char *request(void)
{
    return freed_later(request_format(&spec->request));
}

TEST(each_source_overrides_those_before_it)
{
    prepare("#$ -N script -A script\n");
    put_text(SITE_FILE, "-N site -A site -P site -o site -e site\n");
    put_text(HOME_FILE, "-N home -A home -P home -o home\n");
    put_text(HERE_FILE, "-N here -A here -P here\n");
    assert_succeeds(qsub("-N words job.sh"));
    assert_text(spec->name, "words");
    assert_text(spec->account, "script");
    assert_text(spec->project, "here");
    assert_text(spec->stdout_path, "home");
    assert_text(spec->stderr_path, "site");
}

TEST(resources_add_up_and_the_last_value_wins_under_either_name)
{
    prepare("#$ -l mf=2G\n#$ -soft -l arch=lx-*\n");
    put_text(SITE_FILE, "-l h_rt=60,mem_free=1G\n");
    assert_succeeds(qsub("-l mem_free=3G job.sh"));
    assert_succeeds(
        request_normalise(&options.submission.spec.request, &builtin_resources, &test_error));
    assert_text(request(), "-l h_rt=60,mem_free=3G -soft -l arch=lx-*");
}

TEST(clear_forgets_everything_before_it)
{
    prepare("#$ -N early\n#$ -clear\n#$ -q late.q\n");
    put_text(SITE_FILE, "-l h_rt=60\n");
    assert_succeeds(qsub("job.sh"));
    assert_text(spec->name, "job.sh");
    assert_text(request(), "-q late.q");
}

TEST(words_after_the_script_are_its_arguments)
{
    prepare("true\n");
    assert_succeeds(qsub("job.sh -N x"));
    assert_text(spec->name, "job.sh");
    assert_text(freed_later(texts_join(&spec->arguments, "|")), "-N|x");
}

TEST(only_lines_with_the_prefix_are_directives)
{
    prepare("#$TOOL -N no\n #$ -P no\ntrue\n#$ -A usual\n#PBS -A other\n");
    assert_succeeds(qsub("job.sh"));
    assert_text(spec->account, "usual");
    assert_text(spec->project, NULL);
    assert_succeeds(qsub("-C #PBS job.sh"));
    assert_text(spec->account, "other");
}

TEST(a_script_from_windows_is_submitted_as_unix_text)
{
    prepare("\xef\xbb\xbf#$ -N x\r\ntrue\r\n");
    assert_succeeds(qsub("job.sh"));
    assert_text(spec->name, "x");
    assert_text(options.submission.script.data, "#$ -N x\ntrue\n");
}

TEST(named_variables_beat_exported_ones_and_may_hold_commas)
{
    prepare("#$ -v LIST=\"a,b c\",CHOSEN=script\n");
    setenv("CHOSEN", "shell", 1);
    assert_succeeds(qsub("-V job.sh"));
    struct texts environment = { 0 };
    environment_unpack(&environment, &options.submission.environment);
    assert_text(environment_get(&environment, "LIST"), "a,b c");
    assert_text(environment_get(&environment, "CHOSEN"), "script");
    assert_text(environment_get(&environment, "HOME"), getenv("HOME"));
    texts_clear(&environment);
}

TEST(a_wrong_directive_is_refused_with_file_line_and_word)
{
    static const char *const cases[][2] = {
        { "-frob", "job.sh:2: invalid option \"-frob\"" },
        { "-t 5-1", "job.sh:2: -t: \"5-1\"" },
        { "-N", "job.sh:2: option \"-N\" must be followed by NAME" },
        { "-o -cwd", "job.sh:2: option \"-o\" must be followed by PATH" },
        { "-N my job", "job.sh:2: \"job\" is not an option" },
        { "–cwd", "job.sh:2: \"–cwd\" starts with a typographic dash" },
        { "-N 'x", "job.sh:2: a quote is not closed" },
        { "-inherit", "job.sh:2: option \"-inherit\" does not apply" },
        { "-l h_rt= 5", "job.sh:2: \"5\" is not an option" },
    };
    prepare("");
    EACH_ROW(row, cases) {
        put_text("job.sh", freed_later(xformat("#!/bin/sh\n#$ %s\n", (*row)[0])));
        assert_refused(qsub("job.sh"), (*row)[1]);
    }
}

TEST(errors_in_files_of_options_name_each_file_on_the_way)
{
    prepare("#$ -@ outer\n");
    put_text("outer", "# a comment\n-@ inner\n");
    put_text("inner", "\n\n-frob\n");
    assert_refused(qsub("job.sh"), "job.sh:1: outer:2: inner:3: invalid option \"-frob\"");
    put_text("inner", "-@ outer\n");
    assert_refused(qsub("job.sh"), "nested more than");
    put_text(HOME_FILE, "\n-p high\n");
    assert_refused(qsub("job.sh"), HOME_FILE ":2: -p: invalid priority: \"high\"");
}

TEST(the_masters_refusal_is_traced_to_its_line)
{
    prepare("#$ -cwd\n#$ -l h_rt=60,gpus=1\n");
    assert_succeeds(qsub("job.sh"));
    assert_refused(
        request_normalise(&options.submission.spec.request, &builtin_resources, &test_error),
        "gpus");
    blame_locate(&options, &test_error);
    assert_contains(test_error.message, "job.sh:2: unknown resource \"gpus\"");
}

TEST(what_is_no_script_is_refused)
{
    prepare("");
    assert_refused(qsub("job.sh"), "is empty");
    put_text("program", "\177ELF\n");
    assert_refused(qsub("program"), "add -b y");
    assert_refused(qsub("-b y"), "needs a command");
    assert_refused(qsub("absent.sh"), "absent.sh");
    assert_int_equal(test_error.code, DROVER_ERROR_NOT_FOUND);
}

struct refusal {
    const char *text;
    const char *words;
};

TEST(options_that_do_not_go_together_are_refused_with_the_cause)
{
    static const struct refusal cases[] = {
        { "-w x job.sh", "is not one of e, w, n, v and p" },
        { "-soft -select true job.sh", "cannot be -soft" },
        { "-js 99999999999 job.sh", "-js" },
        { "-hold_jid_ad 1 job.sh", "only for array jobs" },
        { "-I -t 1-2", "cannot be an array" },
        { "-I -ckpt c", "does not go with -I" },
        { "-stagein a/x,b/x job.sh", "two paths end in \"x\"" },
        { "-stageout .. job.sh", "does not end in a name" },
    };
    prepare("true\n");
    EACH_ROW(row, cases) {
        int status = qsub(row->text) < 0 ? -1 : job_check_spec(spec, &test_error);
        REQUIRE(status < 0, "%s was accepted", row->text);
        assert_contains(test_error.message, row->words);
    }
}

TEST(a_wrong_line_for_either_scheduler_is_refused_with_the_script_and_the_cause)
{
    static const struct refusal cases[] = {
        { "#$ -b y\n", "cannot be a directive" },
        { "#$ -I\n", "belongs on the command line" },
        { "#PBS -j x\n", "is not oe, eo or n" },
        { "#PBS -k x\n", "letters o, e, d and n" },
        { "#PBS -a 2561\n", "is not a time" },
        { "#PBS -c s\n", "use qsub -ckpt" },
        { "#PBS \xe2\x80\x93N name\n", "typographic dash" },
        { "#PBS -N two words\n", "\"words\" is not an option" },
        { "#PBS -N caf \xc3\xa9\n", "is not an option" },
        { "#PBS -W depend=afterok:first\n", "is not the id of a job" },
        { "#PBS -l place=group=rack\n", "it has free, pack" },
    };
    prepare("");
    EACH_ROW(row, cases) {
        put_text("job.sh", row->text);
        REQUIRE(qsub("job.sh") < 0, "%s was accepted", row->text);
        assert_contains(test_error.message, "job.sh");
        assert_contains(test_error.message, row->words);
    }
}
