/* bsub: submits a command, or a script with #BSUB lines. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/saved_text.h"
#include "cli/lsf/draft.h"
#include "cli/lsf/following.h"
#include "cli/lsf/listing.h"
#include "cli/lsf/old_cluster.h"
#include "cli/lsf/option_values.h"
#include "cli/qrsh/qrsh.h"
#include "cli/submit.h"
#include "libdrover/compose.h"
#include "libdrover/session_options.h"
#include "libdrover/words.h"
#include "model/lsf_words.h"

#define STDIN_NAME "STDIN"
#define BLANKS " \t\n"

static const char usage[] =
    "usage: bsub [OPTION...] COMMAND [ARGUMENT...]\n"
    "       bsub [OPTION...] <SCRIPT\n"
    "Submits a job as LSF does. Options may also stand in the script, on lines that start with\n"
    "\"#BSUB\". With --old as the first word, the job goes to the site's old cluster.\n";

/* What was asked for. */
struct order_form {
    struct lsf_site *site;
    struct choices choices;
    char **command;       /* the words after the options */
    struct buffer script; /* empty for a command */
};

static int refuse(const struct drover_error *err)
{
    say_on_stderr("%s. Job not submitted.", err->message);
    return EXIT_LSF;
}

static int read_stdin(struct order_form *form, struct drover_error *err)
{
    struct buffer *script = &form->script;
    if (isatty(STDIN_FILENO))
        say_on_stderr("bsub: type the job's commands, and end them with Ctrl-D");
    if (read_all(STDIN_FILENO, JOB_MAX_SCRIPT, script) < 0)
        return errno == EFBIG ? INVALID(err, "the script is larger than the limit of %s",
                                        format_memory(JOB_MAX_SCRIPT, 0).text)
                              : FAIL(err, "cannot read the script from standard input: %m");
    if (saved_text_normalise(script, STDIN_NAME, err) < 0)
        return -1;
    if (!script->data[strspn(script->data, BLANKS)])
        return INVALID(err, "No command is specified");
    if (strlen(script->data) < script->size && !strchr(script->data, '\n'))
        return INVALID(err, "standard input is not a script; name a program as the command");
    return choices_from_script(&form->choices, script->data, STDIN_NAME, err);
}

/* A command that is not a script with directives stays a command. */
static int read_named_script(struct order_form *form, struct drover_error *err)
{
    const char *path = form->command[0];
    struct buffer *script = &form->script;
    size_t given = form->choices.count;
    struct drover_error ignored;
    int status = 0;
    if (read_file(path, JOB_MAX_SCRIPT, script, &ignored) == 0 &&
        saved_text_normalise(script, path, &ignored) == 0)
        status = choices_from_script(&form->choices, script->data, path, err);
    if (form->choices.count == given)
        buffer_clear(script);
    return status;
}

static int read_form(struct order_form *form, char **words, struct drover_error *err)
{
    if (choices_from_words(&form->choices, false, &words, err) < 0)
        return -1;
    form->command = words;
    if (!*words)
        return read_stdin(form, err);
    return form->site->params.parses_script ? read_named_script(form, err) : 0;
}

static bool goes_to_old_cluster(const struct order_form *form)
{
    const struct choice *queue = choices_find(&form->choices, "-q");
    struct drover_error ignored;
    if (old_cluster_has_queue(form->site, queue ? queue->value : lsf_default_queue(form->site)))
        return true;
    return form->site->params.forwards_refused && old_cluster_exists(form->site) &&
           choices_check(&form->choices, &ignored) < 0;
}

/*
 * A shell reads the arguments again. As in LSF, one with blanks stays one word, and quotes,
 * backslashes and parentheses stay text, while "$", ">", "|" and ";" get their meaning.
 */
static char *argument_for_shell(const char *word)
{
    struct buffer text = { 0 };
    bool is_quoted = !*word || strpbrk(word, BLANKS);
    if (is_quoted)
        buffer_add_char(&text, '\'');
    for (; *word; word++) {
        if (is_quoted && *word == '\'')
            buffer_add_text(&text, "'\\'");
        else if (!is_quoted && strchr("'\"\\()", *word))
            buffer_add_char(&text, '\\');
        buffer_add_char(&text, *word);
    }
    if (is_quoted)
        buffer_add_char(&text, '\'');
    return buffer_take_text(&text);
}

/* The first word is a command line, unless arguments follow and it is a program's path. */
static char *command_for_shell(char *const *words)
{
    bool is_path = words[1] && strchr(words[0], '/') && access(words[0], X_OK) == 0;
    return is_path ? argument_for_shell(words[0]) : xstrdup(words[0]);
}

static void set_work(const struct order_form *form, struct submission *submission)
{
    struct job_spec *spec = &submission->spec;
    char **words = form->command;
    spec->binary = form->script.size == 0;
    spec->no_shell = false;
    if (!spec->binary)
        submission->script = bytes_copy(form->script.data, form->script.size);
    free(spec->command);
    spec->command =
        spec->binary ? command_for_shell(words) : xstrdup(text_or(words[0], STDIN_NAME));
    for (size_t i = 1; words[0] && words[i]; i++)
        texts_adopt(&spec->arguments,
                    spec->binary ? argument_for_shell(words[i]) : xstrdup(words[i]));
    char *title = lsf_job_command(spec);
    lsf_set_title(spec, title);
    free(title);
}

/* What the defaults files say about these is meant for qsub. */
static void set_defaults(struct job_options *options)
{
    struct job_spec *spec = &options->submission.spec;
    spec->dialect.kind = DIALECT_LSF;
    text_replace(&spec->stdin_path, NULL);
    text_replace(&spec->stdout_path, NULL);
    text_replace(&spec->stderr_path, NULL);
    spec->merge_stderr = true;
    free(spec->directory);
    spec->directory = get_current_dir_name();
    options->export_all = true;
    options->sync = false;
    options->now = ANSWER_NO;
}

/* A script's own files give way, so that it can be tried out with -I as it is. */
static int settle_session(const struct choices *choices, struct job_options *options,
                          struct drover_error *err)
{
    struct job_spec *spec = &options->submission.spec;
    if (!spec->interactive)
        return options->forwards_x11 ? INVALID(err, "-XF is only for interactive jobs; add -I") : 0;
    if (job_is_array(spec))
        return INVALID(err, "an interactive job cannot be an array; leave the indexes out of -J");
    ARRAY_EACH(choice, choices)
        if ((choice->option->traits & IS_BATCH_ONLY) && !choice->place)
            return INVALID(err, "option \"%s\" does not go with -I; leave it out",
                           choice->option->name);
    session_options_override(options);
    return 0;
}

static int translate(void *context, struct job_options *options, struct drover_error *err)
{
    const struct order_form *form = context;
    struct draft draft = { form->site, options, &options->submission.spec, false };
    set_defaults(options);
    set_work(form, &options->submission);
    if (draft_apply(&draft, &form->choices, err) < 0)
        return -1;
    return settle_session(&form->choices, options, err);
}

static int send_job(const struct order_form *form, struct job_options *options, int64_t *job)
{
    struct job_spec *spec = &options->submission.spec;
    struct receipt receipt;
    struct drover_error err;
    if (client_ask(form->site->client, MESSAGE_SUBMIT, &options->submission, MESSAGE_RECEIPT,
                   &receipt, &err) < 0)
        return refuse(&err);
    *job = receipt.job;
    if (receipt.name)
        spec->tasks = receipt.tasks;
    if (spec->interactive || options->sync)
        form->site->client->cancel_fd = catch_interruptions();
    int status = submit_report_verification(options->submission.verification, &receipt);
    record_clear(&receipt_schema, &receipt);
    if (*job)
        say("Job <%" PRId64 "> is submitted to %squeue <%s>.", *job,
            choices_find(&form->choices, "-q") ? "" : "default ", lsf_asked_queue(spec).text);
    fflush(stdout);
    return status;
}

static int submit(const struct order_form *form, struct job_options *options)
{
    struct drover_client *client = form->site->client;
    const struct job_spec *spec = &options->submission.spec;
    struct session_plan plan;
    struct drover_error err;
    int64_t job = 0;
    int status =
        session_plan_make(&plan, options, &err) < 0 ? refuse(&err) : send_job(form, options, &job);
    if (job && spec->interactive) {
        status = lsf_follow(client, job, UNTIL_START);
        if (status == EXIT_SUCCESS)
            status = qrsh_join(client, job, &plan);
    } else if (job && options->sync) {
        status = lsf_follow(client, job, UNTIL_END);
    }
    session_plan_clear(&plan);
    return status;
}

static int submit_here(struct order_form *form)
{
    struct job_options options = { 0 };
    struct drover_error err;
    bool is_composed =
        choices_check(&form->choices, &err) == 0 &&
        compose_translated(&form->site->catalog, translate, form, &options, &err) == 0;
    int status = is_composed ? submit(form, &options) : refuse(&err);
    job_options_clear(&options);
    return status;
}

int bsub_main(struct lsf_site *site, char **words)
{
    if (text_equal(*words, "--help")) {
        fputs(usage, stdout);
        lsf_options_print_help(false);
        return EXIT_SUCCESS;
    }
    struct order_form form = { .site = site };
    struct drover_error err;
    int status;
    if (read_form(&form, words, &err) < 0) {
        status = refuse(&err);
    } else if (goes_to_old_cluster(&form)) {
        struct bytes script = { form.script.data, form.script.size };
        status = old_cluster_run(site, words, *form.command ? NULL : &script);
    } else {
        status = submit_here(&form);
    }
    choices_clear(&form.choices);
    buffer_clear(&form.script);
    return status;
}
