/* qdel, qhold and qrls: one action on a list of jobs. */
#include "cli/control.h"
#include "cli/flags.h"

#define JOBS_HELP \
    "JOB is ID, ID.FIRST[-LAST[:STEP]], or the name of, or a pattern for, your own jobs.\n"

/* Grid Engine's exit statuses for qhold and qrls. */
enum {
    EXIT_NO_JOB = 3,
    EXIT_DENIED = 18
};

enum {
    FLAG_TASKS,
    FLAG_USERS,
    FLAG_OWN
};

static const struct flag delete_flags[] = {
    [FLAG_TASKS] = { "-t", "FIRST[-LAST[:STEP]]", "only these tasks of the job before it" },
    [FLAG_USERS] = { "-u", "USER,...", "these users' jobs; \"*\" for everyone's" },
    [FLAG_OWN] = { "-f", NULL,
                   "skip the grace of -notify; for a manager, do not wait for the host" },
};

static const struct flag hold_flags[] = {
    [FLAG_TASKS] = { "-t", "FIRST[-LAST[:STEP]]", "only these tasks of the job before it" },
    [FLAG_USERS] = { "-u", "USER,...", "these users' jobs; \"*\" for everyone's" },
    [FLAG_OWN] = { "-h", "u|o|s", "the user's (the default), operator's or system's hold" },
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct job_control *control = context;
    switch (which) {
    case FLAG_OPERAND:
        return flags_add_targets(&control->selection, argument, err);
    case FLAG_TASKS:
        return flags_limit_last_target(&control->selection, argument, err);
    case FLAG_USERS:
        flags_add_list(&control->selection.users, argument);
        return 0;
    default:
        control->force = control->action == ACTION_DELETE;
        return control->force ? 0 : control_parse_holds(argument, &control->holds, err);
    }
}

static int status_for(enum job_action action, enum trouble trouble)
{
    if (trouble == TROUBLE_NONE)
        return EXIT_SUCCESS;
    if (action == ACTION_DELETE || trouble == TROUBLE_OTHER)
        return EXIT_FAILURE;
    return trouble == TROUBLE_DENIED ? EXIT_DENIED : EXIT_NO_JOB;
}

static int run(struct drover_client *client, char **words, const struct syntax *syntax,
               enum job_action action)
{
    struct job_control control = { .action = action };
    int status = flags_parse(syntax, words, &control);
    if (status == FLAGS_PROCEED && !control.selection.targets.count &&
        !control.selection.users.count) {
        say_on_stderr("no job was named; usage: %s", syntax->usage);
        status = EXIT_FAILURE;
    }
    if (action != ACTION_DELETE && !control.holds)
        control.holds = TASK_HOLD_USER;
    if (status == FLAGS_PROCEED)
        status = status_for(action, control_jobs(client, &control));
    record_clear(&job_control_schema, &control);
    return status;
}

int qdel_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "qdel [OPTION...] JOB...", "Deletes waiting jobs, and kills running ones.\n" JOBS_HELP,
        FLAGS(delete_flags), .take = take
    };
    return run(client, words, &syntax, ACTION_DELETE);
}

int qhold_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "qhold [OPTION...] JOB...",
                                          "Keeps jobs from starting, until qrls.\n" JOBS_HELP,
                                          FLAGS(hold_flags), .take = take };
    return run(client, words, &syntax, ACTION_HOLD);
}

int qrls_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "qrls [OPTION...] JOB...",
                                          "Releases held jobs.\n" JOBS_HELP, FLAGS(hold_flags),
                                          .take = take };
    return run(client, words, &syntax, ACTION_RELEASE);
}
