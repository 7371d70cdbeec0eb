#include "hook/trial.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "hook/runner.h"
#include "libdrover/compose.h"
#include "loader/scripts.h"
#include "model/hook_name.h"

#define TRIAL_SECONDS 10

enum {
    EXIT_USAGE = 2,
    EXIT_DECLINED = 3
};

static const char usage[] =
    "usage: drover hook test FILE HOOK [QSUB-OPTION...] [SCRIPT [ARGUMENT...]]\n"
    "Calls one function of a hook's file on a made-up job or host, and prints what it decided and\n"
    "changed. It needs no cluster. Signals are only printed, but commands are really run, as you.\n"
    "The status is 0, 1 if the hook had an error, or 3 if it rejected, requeued or failed the "
    "job.\n";

static void say(const char *label, const char *text)
{
    struct buffer line = { 0 };
    text_add_printable(&line, text);
    printf("%s%s\n", label, buffer_text(&line));
    buffer_clear(&line);
}

/* With only options, the job is a command that does nothing. */
static int compose(char **words, struct job_options *options, struct drover_error *err)
{
    struct texts all = { 0 };
    size_t next = 0;
    for (const struct option *option; words[next] && (option = options_find(words[next]));)
        for (size_t left = option_argument_count(option, words[next + 1]) + 1; left && words[next];
             left--)
            next++;
    if (!words[next])
        texts_split(&all, "-b y", " ");
    for (size_t i = 0; words[i]; i++)
        texts_add(&all, words[i]);
    if (!words[next])
        texts_add(&all, "true");
    char *root = cluster_root();
    int status = compose_job(root, FOR_QSUB, (const char *const *)texts_vector(&all), options, err);
    free(root);
    texts_clear(&all);
    return status;
}

static struct owner find_caller(void)
{
    const struct passwd *user = getpwuid(geteuid());
    const struct group *group = getgrgid(getegid());
    return (struct owner){ .name = user ? xstrdup(user->pw_name) : xformat("%u", geteuid()),
                           .group = group ? xstrdup(group->gr_name) : xformat("%u", getegid()),
                           .uid = geteuid(),
                           .gid = getegid() };
}

static void make_up_run(struct hook_request *request, enum occasion occasion)
{
    const struct job_spec *spec = &request->job.spec;
    const struct texts *queues = &spec->request.hard_queues;
    request->job.id = 1;
    request->task = spec->tasks.first;
    request->queue = queues->count ? xmemdup(queues->items[0], strcspn(queues->items[0], "@"))
                                   : xstrdup(DEFAULT_QUEUE);
    request->pe = xstrdup(spec->request.pe);
    request->slots = request_slots(&spec->request);
    request->tmpdir = xformat("%s/drover-trial.XXXXXX", text_or(getenv("TMPDIR"), "/tmp"));
    if (!mkdtemp(request->tmpdir))
        text_replace(&request->tmpdir, NULL);
    *ARRAY_PUSH(&request->resources.granted) =
        (struct hook_item){ .name = xstrdup("slots"), .number = (double)request->slots };
    texts_add(&request->command, spec->command);
    ARRAY_EACH(argument, &spec->arguments)
        texts_add(&request->command, *argument);
    if (occasion == AT_EPILOG)
        request->result = (struct step_result){ .start_time = clock_now() - MS_PER_SECOND,
                                                .end_time = clock_now() };
}

static int make_up_job(struct hook_request *request, char **words, struct drover_error *err)
{
    struct job_options options;
    int status = compose(words, &options, err);
    struct job_spec *spec = &request->job.spec;
    record_copy(&job_spec_schema, spec, &options.submission.spec);
    request->environment =
        bytes_copy(options.submission.environment.data, options.submission.environment.size);
    request->hold = options.submission.holds != 0;
    job_options_clear(&options);
    request->job.owner = find_caller();
    hook_items_read(&request->resources.hard, &builtin_resources, &spec->request.hard);
    hook_items_read(&request->resources.soft, &builtin_resources, &spec->request.soft);
    if (status == 0 && occasion_of(request->function) != AT_SUBMIT)
        make_up_run(request, occasion_of(request->function));
    return status;
}

static char *format_value(const struct drover_datum *value)
{
    struct drover_error none;
    if (value->type != DROVER_LIST)
        return datum_to_text(value, &none);
    struct buffer text = { 0 };
    for (size_t i = 0; i < value->count; i++)
        buffer_printf(&text, "%s \"%s\"", i ? "," : "", value->items[i]);
    char *list = xformat("{%s }", buffer_text(&text));
    buffer_clear(&text);
    return list;
}

/* Everything that the hook can see, by its path from the subject. */
static void take_snapshot(struct drover_call *call, const char *group, struct settings *snapshot)
{
    for (size_t i = 0; hook_services.name_at(call, group, i); i++) {
        char *name = xstrdup(hook_services.name_at(call, group, i));
        struct drover_datum value;
        struct drover_error impossible;
        hook_services.get(call, group, name, &value, &impossible);
        char *text = format_value(&value);
        if (value.type == DROVER_GROUP)
            take_snapshot(call, name, snapshot);
        else if (text)
            *ARRAY_PUSH(snapshot) =
                (struct setting){ xformat("%s%s%s", text_or(group, ""), group ? "." : "", name),
                                  text };
        free(name);
    }
}

static void print_changes(const struct settings *before, const struct settings *after)
{
    ARRAY_EACH(now, after) {
        char *line = xformat("%s = %s", now->name, now->value);
        if (!text_equal(settings_get(before, now->name), now->value))
            say("sets ", line);
        free(line);
    }
    ARRAY_EACH(old, before)
        if (!settings_find(after, old->name))
            say("removes ", old->name);
}

static int print_verdict(const struct hook_answer *answer)
{
    static const char *const labels[] = { [HOOK_PASSED] = "passes",
                                          [HOOK_BROKE] = "has an error: ",
                                          [HOOK_REJECTED] = "rejects the job: ",
                                          [HOOK_REQUEUED] = "requeues the job: ",
                                          [HOOK_FAILED] = "fails the job: " };
    ARRAY_EACH(message, &answer->messages)
        if (answer->verdict == HOOK_PASSED)
            say("tells the user: ", *message);
    if (answer->disable_reason)
        say("disables the host: ", answer->disable_reason);
    say(labels[answer->verdict], text_or(answer->reason, ""));
    if (answer->verdict == HOOK_PASSED)
        return EXIT_SUCCESS;
    return answer->verdict == HOOK_BROKE ? EXIT_FAILURE : EXIT_DECLINED;
}

static void give_up(int signal)
{
    (void)signal;
    static const char line[] = "has an error: it was blocked for too long\n";
    ssize_t written = write(STDOUT_FILENO, line, sizeof line - 1);
    (void)written;
    _exit(EXIT_FAILURE);
}

/* As far as that can be done with no cluster. */
static void check_outcome(struct hook_answer *answer)
{
    struct drover_error err;
    if (answer->verdict != HOOK_PASSED || !answer->has_spec ||
        job_check_spec(&answer->spec, &err) == 0)
        return;
    answer->verdict = HOOK_BROKE;
    text_replace(&answer->reason, err.message);
}

static int try_request(struct hook_request *request)
{
    struct runner runner = { 0 };
    struct drover_call call = call_create(request);
    struct settings before = { 0 };
    struct settings after = { 0 };
    call.is_trial = true;
    take_snapshot(&call, NULL, &before);
    signal(SIGALRM, give_up);
    alarm(TRIAL_SECONDS + 1);
    runner_call(&runner, &call);
    alarm(0);
    check_outcome(&call.answer);
    take_snapshot(&call, NULL, &after);
    print_changes(&before, &after);
    int status = print_verdict(&call.answer);
    settings_clear(&before);
    settings_clear(&after);
    call_clear(&call);
    runner_clear(&runner);
    return status;
}

/* A file's plugin is named as its ending is, unless it is written as in the configuration. */
static int name_script(const char *file, char **script, struct drover_error *err)
{
    const char *dot = strrchr(basename(file), '.');
    if (!is_hook(file) && !dot)
        return INVALID(err, "cannot tell the language of %s; write it as in lua:%s", file, file);
    char *path = path_absolute(is_hook(file) ? hook_path(file) : file);
    *script = xformat("%s:%s", is_hook(file) ? hook_plugin(file).text : dot + 1, path);
    free(path);
    return 0;
}

static int make_up(struct hook_request *request, char **words, struct drover_error *err)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    *request = (struct hook_request){ .function = xstrdup(words[1]),
                                      .seconds = TRIAL_SECONDS,
                                      .host = xstrdup(host) };
    enum occasion occasion = occasion_of(words[1]);
    if (text_equal(words[1], "priority") || text_equal(words[1], "place"))
        return INVALID(err,
                       "%s compares jobs or hosts, so it needs many; try it with "
                       "\"drover simulate --history --with %s\"",
                       words[1], words[0]);
    if (!occasion) {
        char *names = hook_function_names();
        error_set(err, DROVER_ERROR_INVALID, "\"%s\" is not one of the hooks: %s", words[1], names);
        free(names);
        return -1;
    }
    if (name_script(words[0], &request->script, err) < 0)
        return -1;
    if (occasion & AT_JOB)
        return make_up_job(request, words + 2, err);
    return words[2] ? INVALID(err, "%s is about a host, and takes no options", words[1]) : 0;
}

int trial_main(char **words)
{
    bool wants_help = words[0] && strcmp(words[0], "--help") == 0;
    if (wants_help || !words[0] || !words[1]) {
        fputs(usage, wants_help ? stdout : stderr);
        return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    scripts_trust_all();
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct hook_request request;
    struct drover_error err;
    int status = EXIT_USAGE;
    if (make_up(&request, words, &err) < 0)
        fprintf(stderr, "drover: %s\n", err.message);
    else
        status = try_request(&request);
    if (request.tmpdir)
        remove_tree(request.tmpdir);
    record_clear(&hook_request_schema, &request);
    return status;
}
