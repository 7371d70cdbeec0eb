#include "libdrover/session_options.h"

#include <string.h>

static const char *const batch_only[] = { "-c", "-ckpt", "-e",    "-failed", "-i", "-j",
                                          "-o", "-r",    "-sync", "-terse",  NULL };
static const char *const session_only[] = { "-display", "-log", "-nostdin", "-pty",
                                            "-verbose", "-X",   NULL };

static bool is_among(const char *const *names, const struct option *option)
{
    for (; *names; names++)
        if (strcmp(*names, option->name) == 0)
            return true;
    return false;
}

bool session_options_ask_for_session(const struct mentions *words)
{
    ARRAY_EACH(mention, words)
        if (strcmp(mention->option->name, "-I") == 0)
            return true;
    return false;
}

/* That is what a batch job gets anyway. */
static bool declines_terminal(const struct mention *mention)
{
    bool wants_one;
    struct drover_error ignored;
    return text_equal(mention->option->name, "-pty") &&
           parse_boolean(mention->arguments[0], &wants_one, &ignored) == 0 && !wants_one;
}

static int check_mention(const struct mention *mention, bool is_interactive,
                         struct drover_error *err)
{
    const char *name = mention->option->name;
    if (is_interactive && !mention->place && is_among(batch_only, mention->option))
        return INVALID(err, "option \"%s\" does not go with -I; leave it out", name);
    if (!is_interactive && is_among(session_only, mention->option) && !declines_terminal(mention))
        return INVALID(err, "option \"%s\" is only for interactive jobs; add -I, or leave it out",
                       name);
    return 0;
}

int session_options_check(const struct mentions *mentions, bool is_interactive,
                          struct drover_error *err)
{
    ARRAY_EACH(mention, mentions)
        if (check_mention(mention, is_interactive, err) < 0)
            return mention->place ? FAIL_IN(err, "%s", mention->place) : -1;
    return 0;
}

void session_options_override(struct job_options *options)
{
    struct job_spec *spec = &options->submission.spec;
    text_replace(&spec->stdin_path, NULL);
    text_replace(&spec->stdout_path, NULL);
    text_replace(&spec->stderr_path, NULL);
    text_replace(&spec->request.checkpoint, NULL);
    text_replace(&spec->checkpoint_when, NULL);
    spec->checkpoint_seconds = 0;
    texts_clear(&spec->stage_in);
    texts_clear(&spec->stage_out);
    spec->merge_stderr = false;
    spec->rerun = ANSWER_DEFAULT;
}
