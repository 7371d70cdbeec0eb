#include "cli/lsf/draft.h"

#include <string.h>

#include "cli/lsf/request.h"

static void forget(struct settings *typed, const char *name)
{
    while (settings_find(typed, name))
        settings_remove(typed, name);
}

/* Several -R add up, and together replace the job's. Of any other option, the last counts. */
static void keep(struct settings *typed, const struct choice *choice)
{
    const char *name = choice->option->name;
    if (!text_equal(name, "-R") || !choice->value)
        forget(typed, name);
    if (choice->value)
        *ARRAY_PUSH(typed) = (struct setting){ xstrdup(name), xstrdup(choice->value) };
}

static int apply_choice(struct draft *draft, const struct choice *choice, struct drover_error *err)
{
    const struct lsf_option *option = choice->option;
    if (option->traits & IS_KEPT)
        keep(&draft->spec->dialect.typed, choice);
    if (option->apply && option->apply(draft, choice->value, err) < 0)
        return choice_blame(choice, err);
    return 0;
}

/* -G comes last, because it overrides the project of -P. */
static int apply_choices(struct draft *draft, const struct choices *choices,
                         struct drover_error *err)
{
    if (choices_find(choices, "-R"))
        forget(&draft->spec->dialect.typed, "-R");
    const struct choice *group = choices_find(choices, "-G");
    ARRAY_EACH(choice, choices)
        if (!text_equal(choice->option->name, "-G") && apply_choice(draft, choice, err) < 0)
            return -1;
    return group ? apply_choice(draft, group, err) : 0;
}

static int blame(const struct choices *choices, const struct setting *culprit,
                 struct drover_error *err)
{
    ARRAY_EACH(choice, choices)
        if (text_equal(choice->option->name, culprit->name) &&
            text_equal(choice->value, culprit->value))
            return choice_blame(choice, err);
    return FAIL_IN(err, "%s", culprit->name);
}

static void settle_queue(const struct draft *draft, const struct choices *choices)
{
    struct job_spec *spec = draft->spec;
    const char *usual = lsf_default_queue(draft->site);
    bool needs_one = draft->exists ? choices_find(choices, "-q") != NULL
                                   : spec->request.hard_queues.count == 0 && !spec->reservation;
    if (needs_one && usual && !settings_find(&spec->dialect.typed, "-q"))
        settings_put(&spec->dialect.typed, "-q", usual);
}

int draft_apply(struct draft *draft, const struct choices *choices, struct drover_error *err)
{
    struct job_spec *spec = draft->spec;
    const struct settings *typed = &spec->dialect.typed;
    bool had_slots = settings_find(typed, "-n");
    int64_t slots = had_slots ? 1 : request_slots(&spec->request);
    struct request before = { 0 };
    struct request after = { 0 };
    const struct setting *culprit;
    /* What the job named may have left the configuration, and bmod is how that is mended. */
    lsf_derive_request(draft->site, typed, slots, &before, &culprit, err);
    int status = apply_choices(draft, choices, err);
    settle_queue(draft, choices);
    if (status == 0 && lsf_derive_request(draft->site, typed, slots, &after, &culprit, err) < 0)
        status = blame(choices, culprit, err);
    /* So that "-n 1" also undoes a -pe that came from elsewhere. */
    if (choices_find(choices, "-n"))
        before.min_slots = -1;
    if (status == 0)
        lsf_update_request(&spec->request, &before, &after);
    spec->dialect.wants_report = spec->dialect.kind == DIALECT_LSF && spec->stdout_path &&
                                 !text_equal(spec->stdout_path, "/dev/null") &&
                                 !strchr(text_or(spec->mail_when, ""), 'e');
    record_clear(&request_schema, &before);
    record_clear(&request_schema, &after);
    return status;
}
