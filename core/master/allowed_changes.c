#include "master/allowed_changes.h"

#include <string.h>
#include <strings.h>

#include "wire/codec.h"

/* A field that is not listed goes by its own name, so a new one is forbidden until it is named. */
static const struct {
    const char *field;
    const char *parameter;
    const char *option; /* if it has another name, which also allows it */
} names[] = {
    { "name", "N", NULL },
    { "command", "CMDNAME", NULL },
    { "arguments", "CMDARGS", NULL },
    { "no_shell", "shell", NULL },
    { "shell", "S", NULL },
    { "directory", "cwd", "wd" },
    { "stdin_path", "i", NULL },
    { "stdout_path", "o", NULL },
    { "stderr_path", "e", NULL },
    { "merge_stderr", "j", NULL },
    { "rerun", "r", NULL },
    { "account", "A", NULL },
    { "project", "P", NULL },
    { "priority", "p", NULL },
    { "share", "js", NULL },
    { "deadline", "dl", NULL },
    { "override_tickets", "ot", NULL },
    { "not_before", "a", NULL },
    { "max_running", "tc", NULL },
    { "hold_jobs", "hold_jid", NULL },
    { "hold_tasks", "hold_jid_ad", NULL },
    { "context", "ac", NULL },
    { "mail_when", "m", NULL },
    { "mail_to", "M", NULL },
    { "pre_command", "pre", NULL },
    { "post_command", "post", NULL },
    { "stage_in", "stagein", NULL },
    { "stage_out", "stageout", NULL },
    { "job_class", "jc", NULL },
    { "reservation", "ar", NULL },
    { "hard", "l_hard", "l" },
    { "soft", "l_soft", "l" },
    { "hard_queues", "q_hard", "q" },
    { "soft_queues", "q_soft", "q" },
    { "master_queues", "masterq", NULL },
    { "spread", "par", NULL },
    { "pe", "pe_name", "pe" },
    { "min_slots", "pe_min", "pe" },
    { "max_slots", "pe_max", "pe" },
    { "slot_gaps", "pe_max", "pe" },
    { "reserve", "R", NULL },
    { "checkpoint", "ckpt", NULL },
    { "checkpoint_when", "c_occasion", "c" },
    { "checkpoint_seconds", "c_interval", "c" },
};

static bool is_restricted(const struct session *session)
{
    const struct config_object *global = session->master->state->cluster->global;
    return !session->is_manager && !value_is_none(config_get(global, "jsv_url")) &&
           strcasecmp(config_get(global, "jsv_allowed_mod"), "all") != 0;
}

static int check_listed(const struct session *session, const char *parameter, const char *option,
                        struct drover_error *err)
{
    const struct config_object *global = session->master->state->cluster->global;
    struct texts allowed = { 0 };
    config_get_names(global, "jsv_allowed_mod", &allowed);
    bool listed = texts_contain(&allowed, parameter) || (option && texts_contain(&allowed, option));
    texts_clear(&allowed);
    if (listed)
        return 0;
    return DENIED(err,
                  "\"%s\" cannot be changed once the JSV has passed a job, as jsv_allowed_mod is "
                  "%s; submit the job anew, or ask a manager",
                  parameter, config_get(global, "jsv_allowed_mod"));
}

int allowed_changes_check_one(const struct session *session, const char *parameter,
                              struct drover_error *err)
{
    return is_restricted(session) ? check_listed(session, parameter, NULL, err) : 0;
}

static int check_field(const struct session *session, const char *field, struct drover_error *err)
{
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        if (strcmp(names[i].field, field) == 0)
            return check_listed(session, names[i].parameter, names[i].option, err);
    return check_listed(session, field, NULL, err);
}

static bool differs(const struct field *field, const void *old, const void *wanted)
{
    struct schema alone = { .fields = field, .field_count = 1 };
    struct bytes before = codec_encode_bytes(&alone, old);
    struct bytes after = codec_encode_bytes(&alone, wanted);
    bool same = before.size == after.size && memcmp(before.data, after.data, after.size) == 0;
    bytes_clear(&before);
    bytes_clear(&after);
    return !same;
}

static bool same_in_effect(const struct job_spec *old, const struct job_spec *wanted)
{
    return old->dialect.kind == wanted->dialect.kind &&
           text_equal(old->dialect.login_shell, wanted->dialect.login_shell);
}

static int check_fields(const struct session *session, const struct schema *schema, const void *old,
                        const void *wanted, struct drover_error *err)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct field *field = &schema->fields[i];
        /* What bmod changes in the dialect only goes with a change to another field. */
        if (field->schema == &dialect_schema && same_in_effect(old, wanted))
            continue;
        if (field->schema != &request_schema && differs(field, old, wanted) &&
            check_field(session, field->name, err) < 0)
            return -1;
    }
    return 0;
}

int allowed_changes_check(const struct session *session, const struct job *job,
                          const struct job_spec *old, const struct alteration *alteration,
                          struct drover_error *err)
{
    if (!is_restricted(session))
        return 0;
    const struct job_spec *wanted = &alteration->spec;
    if (check_fields(session, &job_spec_schema, old, wanted, err) < 0 ||
        check_fields(session, &request_schema, &old->request, &wanted->request, err) < 0)
        return -1;
    struct digest environment = digest_of(&alteration->environment);
    if (session_owns(session, job) && !digest_equal(&environment, &job->environment))
        return check_listed(session, "v", NULL, err);
    return 0;
}
