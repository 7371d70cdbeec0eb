#include "hook/call.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/spelling.h"
#include "hook/actions.h"
#include "hook/fields.h"
#include "hook/groups.h"
#include "loader/loader.h"

static const struct {
    const char *name;
    enum occasion occasion;
} functions[] = {
    { "submit", AT_SUBMIT },     { "prolog", AT_PROLOG },   { "pe_start", AT_PROLOG },
    { "starter", AT_STARTER },   { "suspend", AT_CONTROL }, { "resume", AT_CONTROL },
    { "terminate", AT_CONTROL }, { "pe_stop", AT_EPILOG },  { "epilog", AT_EPILOG },
    { "host_up", AT_HOST },      { "host_down", AT_HOST },  { "sense", AT_SENSE },
};

enum occasion occasion_of(const char *function)
{
    for (size_t i = 0; i < LENGTH_OF(functions); i++)
        if (strcmp(functions[i].name, function) == 0)
            return functions[i].occasion;
    return 0;
}

char *hook_function_names(void)
{
    struct buffer names = { 0 };
    for (size_t i = 0; i < LENGTH_OF(functions); i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", functions[i].name);
    return buffer_take_text(&names);
}

struct drover_call call_create(struct hook_request *request)
{
    return (struct drover_call){
        .request = request,
        .occasion = occasion_of(request->function),
        .deadline = clock_monotonic() + (int64_t)(request->seconds * MS_PER_SECOND),
    };
}

void call_clear(struct drover_call *call)
{
    record_clear(&hook_answer_schema, &call->answer);
    texts_clear(&call->environment);
    settings_clear(&call->readings);
    settings_clear(&call->global_readings);
    text_replace(&call->lent, NULL);
}

const char *call_lend(struct drover_call *call, char *text)
{
    free(call->lent);
    call->lent = text;
    return text;
}

char *datum_to_text(const struct drover_datum *value, struct drover_error *err)
{
    double number = value->number;
    if (value->type == DROVER_TEXT)
        return xstrdup(value->text);
    if (value->type == DROVER_BOOLEAN)
        return xstrdup(number != 0 ? "true" : "false");
    if (value->type == DROVER_NUMBER && isinf(number) && number > 0)
        return xstrdup("INFINITY");
    if (value->type == DROVER_NUMBER && isfinite(number))
        return number == floor(number) ? xformat("%.0f", number) : xformat("%.15g", number);
    error_set(err, DROVER_ERROR_INVALID, "it takes text, a number, true or false");
    return NULL;
}

static const char *name_at(struct drover_call *call, const char *group, size_t index)
{
    if (group)
        return group_member_at(call, group, index);
    size_t fields = 0;
    while (field_name_at(call, fields))
        fields++;
    return index < fields ? field_name_at(call, index) : group_name_at(call, index - fields);
}

static int refuse_unknown(struct drover_call *call, const char *name, struct drover_error *err)
{
    struct spelling spelling = { .typed = name };
    for (size_t i = 0; name_at(call, NULL, i); i++)
        spelling_consider(&spelling, name_at(call, NULL, i));
    for (size_t i = 0; action_name_at(call, i); i++)
        spelling_consider(&spelling, action_name_at(call, i));
    return INVALID(err, "in %s, a %s has no \"%s\"%s", call->request->function,
                   call->occasion & AT_JOB ? "job" : "host", name, spelling_hint(&spelling).text);
}

static bool is_listed(struct drover_call *call, const char *(*list)(struct drover_call *, size_t),
                      const char *name)
{
    for (size_t i = 0; list(call, i); i++)
        if (strcmp(list(call, i), name) == 0)
            return true;
    return false;
}

static int get(struct drover_call *call, const char *group, const char *name,
               struct drover_datum *value, struct drover_error *err)
{
    *value = (struct drover_datum){ 0 };
    if (group)
        group_get(call, group, name, value);
    else if (field_get(call, name, value))
        return 0;
    else if (is_listed(call, group_name_at, name))
        value->type = DROVER_GROUP;
    else if (is_listed(call, action_name_at, name))
        value->type = DROVER_ACTION;
    else
        return refuse_unknown(call, name, err);
    return 0;
}

static int set(struct drover_call *call, const char *group, const char *name,
               const struct drover_datum *value, struct drover_error *err)
{
    struct drover_datum old;
    if (group)
        return group_set(call, group, name, value, err) < 0 ? FAIL_IN(err, "%s.%s", group, name)
                                                            : 0;
    if (get(call, NULL, name, &old, err) < 0)
        return -1;
    if (old.type == DROVER_GROUP)
        return INVALID(err, "%s cannot be replaced; set its members", name);
    return field_set(call, name, value, err) < 0 ? FAIL_IN(err, "%s", name) : 0;
}

static int act(struct drover_call *call, const char *action, const struct drover_datum *arguments,
               struct drover_datum *results, struct drover_error *err)
{
    memset(results, 0, DROVER_MAX_RESULTS * sizeof *results);
    if (!is_listed(call, action_name_at, action))
        return refuse_unknown(call, action, err);
    int status = action_perform(call, action, arguments, results, err);
    return status < 0 ? FAIL_IN(err, "%s", action) : status;
}

const struct drover_hook_services hook_services = {
    .size = sizeof hook_services,
    .core = &core_services,
    .get = get,
    .set = set,
    .name_at = name_at,
    .act = act,
};
