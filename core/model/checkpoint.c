#include "model/checkpoint.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "model/method.h"

/* In the order of enum checkpoint_occasion. */
#define OCCASION_LETTERS "smxr"
#define SHORTEST_INTERVAL_SECONDS 0.1

#define RECORD struct checkpoint_plan
SCHEMA(checkpoint_plan, FIELD(1, name), FIELD(2, is_application_level),
       FIELD(3, checkpoint_command), FIELD(4, migrate_command), FIELD(5, restart_command),
       FIELD(6, clean_command), FIELD(7, directory), FIELD(8, signal), FIELD(9, occasions),
       FIELD(10, interval_seconds), FIELD(11, grace_seconds), FIELD(12, has_checkpoint));
#undef RECORD

int checkpoint_parse_occasions(const char *text, int64_t *occasions, struct drover_error *err)
{
    static const char letters[] = OCCASION_LETTERS;
    *occasions = 0;
    if (strcasecmp(text, "n") == 0 || value_is_none(text))
        return 0;
    const char *next = text;
    for (const char *found; *next && (found = strchr(letters, tolower((unsigned char)*next)));
         next++)
        *occasions |= INT64_C(1) << (found - letters);
    if (*next || !*occasions)
        return INVALID(err,
                       "\"%.80s\" names no occasions for checkpoints; write some of the letters "
                       "s, m, x and r together, or n for none",
                       text);
    return 0;
}

int checkpoint_check_occasions(const char *value, struct drover_error *err)
{
    int64_t occasions;
    return checkpoint_parse_occasions(value, &occasions, err);
}

int checkpoint_check_job(const struct job_spec *spec, struct drover_error *err)
{
    if (!spec->request.checkpoint && (spec->checkpoint_when || spec->checkpoint_seconds))
        return INVALID(err, "-c is only for checkpointing jobs; add -ckpt, or leave it out");
    if (spec->request.checkpoint && spec->interactive)
        return INVALID(err, "an interactive job cannot be checkpointed; leave out -ckpt");
    if (spec->checkpoint_seconds < 0)
        return INVALID(err, "the time between checkpoints may not be negative");
    return spec->checkpoint_when ? checkpoint_check_occasions(spec->checkpoint_when, err) : 0;
}

static char *copy_unless_none(const struct config_object *environment, const char *attribute)
{
    const char *value = config_get(environment, attribute);
    return value_is_none(value) ? NULL : xstrdup(value);
}

/* A time given with -c asks for periodic checkpoints, unless the same job says "-c n". */
static int64_t occasions_of(const struct config_object *environment, const struct job_spec *spec)
{
    const char *when = text_or(spec->checkpoint_when, config_get(environment, "when"));
    int64_t occasions = 0;
    struct drover_error impossible;
    if (!value_is_none(when))
        checkpoint_parse_occasions(when, &occasions, &impossible);
    bool wants_none = spec->checkpoint_when && !occasions;
    return spec->checkpoint_seconds && !wants_none ? occasions | OCCASION_INTERVAL : occasions;
}

static double interval_of(const struct config_object *queue, const struct job_spec *spec)
{
    double least = config_get_number(queue, "min_cpu_interval");
    double seconds = MAX(least, (double)spec->checkpoint_seconds);
    return seconds > 0 && isfinite(seconds) ? MAX(seconds, SHORTEST_INTERVAL_SECONDS) : 0;
}

struct checkpoint_plan checkpoint_plan_create(const struct config *config,
                                              const struct config_object *queue,
                                              const struct job_spec *spec)
{
    const char *name = spec->request.checkpoint;
    const struct config_object *environment =
        name ? config_find(config, &checkpoint_kind, name) : NULL;
    if (!environment)
        return (struct checkpoint_plan){ 0 };
    struct checkpoint_plan plan = {
        .name = xstrdup(name),
        .is_application_level =
            text_equal(config_get(environment, "interface"), CHECKPOINT_APPLICATION_LEVEL),
        .checkpoint_command = copy_unless_none(environment, "ckpt_command"),
        .migrate_command = copy_unless_none(environment, "migr_command"),
        .restart_command = copy_unless_none(environment, "restart_command"),
        .clean_command = copy_unless_none(environment, "clean_command"),
        .directory = copy_unless_none(environment, "ckpt_dir"),
        .signal = method_signal_number(config_get(environment, "signal")),
        .occasions = occasions_of(environment, spec),
        .grace_seconds = config_get_number(queue, "preempt_grace"),
    };
    if ((plan.occasions & OCCASION_INTERVAL) && (plan.checkpoint_command || plan.signal))
        plan.interval_seconds = interval_of(queue, spec);
    return plan;
}

void checkpoint_list_offered(const struct config_object *queue, struct texts *names)
{
    const struct attribute *list = kind_find_attribute(&queue_kind, CHECKPOINT_LIST, NULL);
    ARRAY_EACH(setting, &queue->attributes)
        if (config_key_attribute(queue, setting->name) == list)
            value_items(setting->value, names);
}
