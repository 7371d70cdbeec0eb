#include "wire/hook_messages.h"

#include <string.h>

#include "model/environment.h"

#define RECORD struct hook_request
SCHEMA(hook_request, REQUIRED(1, script), REQUIRED(2, function), FIELD(3, seconds), FIELD(4, host),
       NESTED(5, job, job_record_schema), NESTED(6, resources, hook_resources_schema),
       FIELD(7, environment), FIELD(8, altering), FIELD(9, hold), FIELD(10, task), FIELD(11, queue),
       FIELD(12, pe), FIELD(13, slots), FIELD(14, tmpdir), FIELD(15, restarted), FIELD(16, pid),
       NESTED(17, login, login_schema), FIELD(18, command), NESTED(19, result, step_result_schema));
#undef RECORD

#define RECORD struct hook_answer
SCHEMA(hook_answer, FIELD(1, verdict), FIELD(2, reason), FIELD(3, disable_reason),
       FIELD(4, messages), FIELD(5, variables), FIELD(6, command), FIELD(7, has_spec),
       NESTED(8, spec, job_spec_schema), FIELD(9, hold), FIELD(10, sets_priority));
#undef RECORD

/* What cannot be read stays text: a hook may mend it, and otherwise the job is refused later. */
void hook_items_read(struct hook_items *items, const struct resources *resources,
                     struct settings *requests)
{
    struct settings tidy = { 0 };
    ARRAY_EACH(request, requests) {
        const struct resource *resource = resources_find(resources, request->name);
        settings_put(&tidy, resource ? resource->name : request->name, request->value);
    }
    settings_clear(requests);
    *requests = tidy;
    ARRAY_EACH(request, requests) {
        const struct resource *resource = resources_find_exact(resources, request->name);
        const char *text = text_or(request->value, "true");
        struct value value;
        struct drover_error later;
        bool is_read = resource && resource_parse(resource, text, &value, &later) == 0;
        *ARRAY_PUSH(items) = (struct hook_item){
            .name = xstrdup(request->name),
            .text = is_read ? value.text : xstrdup(text),
            .number = is_read ? value.number : 0,
            .is_boolean = is_read && resource->type == RESOURCE_BOOL,
        };
    }
}

void hook_variables_apply(const struct texts *variables, struct texts *environment)
{
    ARRAY_EACH(change, variables) {
        size_t length = strcspn(*change, "=");
        char *name = xmemdup(*change, length);
        environment_set(environment, name, (*change)[length] ? *change + length + 1 : NULL);
        free(name);
    }
}
