#include "hook/fields.h"

#include <math.h>
#include <string.h>

#define LARGEST_INTEGER 1e15

enum storage {
    AS_TEXT,
    AS_INTEGER,
    AS_OPTIONAL, /* an integer that is absent while it is 0 */
    AS_BOOLEAN,
    AS_LIST,
    AS_OUTCOME, /* an integer that is absent until the job has run */
    AS_SLOTS,
    AS_TASKS,
};

struct subject_field {
    const char *name;
    enum storage storage;
    size_t offset; /* in the request */
    int shown;     /* enum occasion */
    int writable;
};

#define AT(member) offsetof(struct hook_request, member)
#define SPEC(member) AT(job.spec.member)

/* clang-format off */
static const struct subject_field fields[] = {
    { "name", AS_TEXT, AT(host), AT_HOST | AT_SENSE, 0 },
    { "id", AS_OPTIONAL, AT(job.id), AT_JOB, 0 },
    { "task", AS_OPTIONAL, AT(task), AT_RUN, 0 },
    { "tasks", AS_TASKS, SPEC(tasks), AT_JOB, 0 },
    { "name", AS_TEXT, SPEC(name), AT_JOB, AT_SUBMIT },
    { "user", AS_TEXT, AT(job.owner.name), AT_JOB, 0 },
    { "group", AS_TEXT, AT(job.owner.group), AT_JOB, 0 },
    { "uid", AS_INTEGER, AT(job.owner.uid), AT_JOB, 0 },
    { "gid", AS_INTEGER, AT(job.owner.gid), AT_JOB, 0 },
    { "project", AS_TEXT, SPEC(project), AT_JOB, AT_SUBMIT },
    { "department", AS_TEXT, AT(job.department), AT_JOB, 0 },
    { "account", AS_TEXT, SPEC(account), AT_JOB, AT_SUBMIT },
    { "class", AS_TEXT, SPEC(job_class), AT_JOB, 0 },
    { "priority", AS_INTEGER, SPEC(priority), AT_JOB, AT_SUBMIT },
    { "interactive", AS_BOOLEAN, SPEC(interactive), AT_JOB, 0 },
    { "script", AS_TEXT, SPEC(command), AT_JOB, 0 },
    { "arguments", AS_LIST, SPEC(arguments), AT_JOB, AT_SUBMIT },
    { "directory", AS_TEXT, SPEC(directory), AT_JOB, AT_SUBMIT },
    { "output", AS_TEXT, SPEC(stdout_path), AT_JOB, AT_SUBMIT },
    { "errors", AS_TEXT, SPEC(stderr_path), AT_JOB, AT_SUBMIT },
    { "queues", AS_LIST, SPEC(request.hard_queues), AT_JOB, AT_SUBMIT },
    { "soft_queues", AS_LIST, SPEC(request.soft_queues), AT_JOB, AT_SUBMIT },
    { "select", AS_LIST, SPEC(request.select), AT_JOB, AT_SUBMIT },
    { "pe", AS_TEXT, SPEC(request.pe), AT_SUBMIT, AT_SUBMIT },
    { "slots", AS_SLOTS, SPEC(request), AT_SUBMIT, AT_SUBMIT },
    { "max_slots", AS_OPTIONAL, SPEC(request.max_slots), AT_SUBMIT, AT_SUBMIT },
    { "max_running", AS_OPTIONAL, SPEC(max_running), AT_SUBMIT, AT_SUBMIT },
    { "reserve", AS_BOOLEAN, SPEC(request.reserve), AT_SUBMIT, AT_SUBMIT },
    { "hold", AS_BOOLEAN, AT(hold), AT_SUBMIT, AT_SUBMIT },
    { "altering", AS_BOOLEAN, AT(altering), AT_SUBMIT, 0 },
    { "queue", AS_TEXT, AT(queue), AT_RUN, 0 },
    { "host", AS_TEXT, AT(host), AT_RUN, 0 },
    { "pe", AS_TEXT, AT(pe), AT_RUN, 0 },
    { "slots", AS_INTEGER, AT(slots), AT_RUN, 0 },
    { "tmpdir", AS_TEXT, AT(tmpdir), AT_RUN, 0 },
    { "restarted", AS_BOOLEAN, AT(restarted), AT_RUN, 0 },
    { "command", AS_LIST, AT(command), AT_STARTER, AT_STARTER },
    { "pid", AS_OPTIONAL, AT(pid), AT_CONTROL, 0 },
    { "exit_status", AS_OUTCOME, AT(result.exit_status), AT_EPILOG, 0 },
    { "reason", AS_TEXT, AT(result.reason), AT_EPILOG, 0 },
};
/* clang-format on */

const char *field_name_at(struct drover_call *call, size_t index)
{
    for (size_t i = 0; i < LENGTH_OF(fields); i++)
        if ((fields[i].shown & call->occasion) && index-- == 0)
            return fields[i].name;
    return NULL;
}

static const struct subject_field *find(const struct drover_call *call, const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(fields); i++)
        if ((fields[i].shown & call->occasion) && strcmp(fields[i].name, name) == 0)
            return &fields[i];
    return NULL;
}

static struct drover_datum number_if(bool is_present, int64_t number)
{
    return (struct drover_datum){ .type = is_present ? DROVER_NUMBER : DROVER_NOTHING,
                                  .number = (double)number };
}

static struct drover_datum read_field(const struct hook_request *request, enum storage storage,
                                      const void *place)
{
    const struct texts *list = place;
    switch (storage) {
    case AS_TEXT:
        return (struct drover_datum){ .type = *(char *const *)place ? DROVER_TEXT : DROVER_NOTHING,
                                      .text = *(char *const *)place };
    case AS_BOOLEAN:
        return (struct drover_datum){ .type = DROVER_BOOLEAN, .number = *(const bool *)place };
    case AS_LIST:
        return (struct drover_datum){ .type = DROVER_LIST,
                                      .items = (const char *const *)list->items,
                                      .count = list->count };
    case AS_SLOTS:
        return number_if(true, request_slots(place));
    case AS_TASKS:
        return number_if(true, job_is_array(&request->job.spec) ? task_range_count(place) : 1);
    case AS_OUTCOME:
        return number_if(request->result.start_time, *(const int64_t *)place);
    default:
        return number_if(storage == AS_INTEGER || *(const int64_t *)place, *(const int64_t *)place);
    }
}

bool field_get(struct drover_call *call, const char *name, struct drover_datum *value)
{
    const struct subject_field *field = find(call, name);
    if (field)
        *value = read_field(call->request, field->storage, (char *)call->request + field->offset);
    return field;
}

static int write_integer(const struct drover_datum *value, int64_t *place, struct drover_error *err)
{
    bool is_whole = value->number == floor(value->number) && fabs(value->number) < LARGEST_INTEGER;
    if (value->type != DROVER_NOTHING && (value->type != DROVER_NUMBER || !is_whole))
        return INVALID(err, "it takes a whole number");
    *place = (int64_t)value->number;
    return 0;
}

static int write_list(const struct drover_datum *value, struct texts *place,
                      struct drover_error *err)
{
    if (value->type != DROVER_NOTHING && value->type != DROVER_LIST)
        return INVALID(err, "it takes a list, such as { \"a\", \"b\" }");
    struct texts list = { 0 };
    for (size_t i = 0; i < value->count; i++)
        texts_add(&list, value->items[i]);
    texts_clear(place);
    *place = list;
    return 0;
}

static int write_slots(const struct drover_datum *value, struct request *request,
                       struct drover_error *err)
{
    if (!request->pe && value->number != 1)
        return INVALID(err, "only a parallel job has more than one; set pe first");
    if (value->type != DROVER_NUMBER || value->number < 1)
        return INVALID(err, "it takes a number from 1");
    if (write_integer(value, &request->min_slots, err) < 0)
        return -1;
    request->max_slots = request->min_slots;
    return 0;
}

static int write_field(enum storage storage, const struct drover_datum *value, void *place,
                       struct drover_error *err)
{
    switch (storage) {
    case AS_TEXT:
        if (value->type != DROVER_NOTHING && value->type != DROVER_TEXT)
            return INVALID(err, "it takes text");
        text_replace(place, value->type == DROVER_TEXT ? value->text : NULL);
        return 0;
    case AS_BOOLEAN:
        if (value->type != DROVER_BOOLEAN)
            return INVALID(err, "it takes true or false");
        *(bool *)place = value->number != 0;
        return 0;
    case AS_LIST:
        return write_list(value, place, err);
    case AS_SLOTS:
        return write_slots(value, place, err);
    default:
        return write_integer(value, place, err);
    }
}

int field_set(struct drover_call *call, const char *name, const struct drover_datum *value,
              struct drover_error *err)
{
    const struct subject_field *field = find(call, name);
    if (!field || !(field->writable & call->occasion))
        return INVALID(err, "%s cannot change it", call->request->function);
    if (field->offset == AT(hold) && call->request->altering)
        return INVALID(err, "only a new job can be held; see job.altering");
    if (field->offset == SPEC(request.max_slots) && !call->request->job.spec.request.pe)
        return INVALID(err, "only a parallel job has a range of slots; set pe first");
    if (field->offset == AT(command) && value->count == 0)
        return INVALID(err, "it takes a list that starts with a program");
    if (write_field(field->storage, value, (char *)call->request + field->offset, err) < 0)
        return -1;
    struct request *request = &call->request->job.spec.request;
    if (request->pe && !request->min_slots)
        request->min_slots = request->max_slots = 1;
    call->answer.sets_priority |= field->offset == SPEC(priority);
    call->answer.has_spec = call->occasion == AT_SUBMIT;
    if (call->occasion == AT_STARTER)
        return write_list(value, &call->answer.command, err);
    return 0;
}
