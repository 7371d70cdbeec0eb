#include "drmaa/template.h"

#include "base/clock.h"
#include "drmaa/lists.h"
#include "drmaa/session.h"
#include "drmaa/times.h"

static int check_moment(const char *value, struct drover_error *err)
{
    return times_parse_moment(value, clock_now(), &(int64_t){ 0 }, err);
}

static int check_limit(const char *value, struct drover_error *err)
{
    return times_parse_limit(value, &(int64_t){ 0 }, err);
}

static int check_variable(const char *value, struct drover_error *err)
{
    if (value[0] != '=' && strchr(value, '='))
        return 0;
    return INVALID(err, "\"%.80s\" is not NAME=VALUE", value);
}

static const struct template_attribute {
    const char *name;
    bool is_vector;
    const char *choices[2]; /* the only values, if it has such */
    int (*check_form)(const char *value, struct drover_error *err);
    const char *refusal; /* the remedy, if it cannot be set */
} attributes[] = {
    { .name = DRMAA_REMOTE_COMMAND },
    { DRMAA_JS_STATE, .choices = { DRMAA_SUBMISSION_STATE_ACTIVE, DRMAA_SUBMISSION_STATE_HOLD } },
    { .name = DRMAA_WD },
    { .name = DRMAA_JOB_NAME },
    { .name = DRMAA_INPUT_PATH },
    { .name = DRMAA_OUTPUT_PATH },
    { .name = DRMAA_ERROR_PATH },
    { DRMAA_JOIN_FILES, .choices = { "y", "n" } },
    { .name = DRMAA_JOB_CATEGORY },
    { .name = DRMAA_NATIVE_SPECIFICATION },
    { DRMAA_BLOCK_EMAIL, .choices = { "1", "0" } },
    { DRMAA_START_TIME, .check_form = check_moment },
    { DRMAA_SUBMIT_AS_EUID, .choices = { "y", "n" } },
    { DRMAA_WCT_HLIMIT, .check_form = check_limit },
    { DRMAA_WCT_SLIMIT, .check_form = check_limit },
    { DRMAA_V_ARGV, .is_vector = true },
    { DRMAA_V_ENV, .is_vector = true, .check_form = check_variable },
    { DRMAA_V_EMAIL, .is_vector = true },
    { DRMAA_DEADLINE_TIME, .refusal = "set " DRMAA_WCT_HLIMIT },
    { DRMAA_DURATION_HLIMIT, .refusal = "set " DRMAA_WCT_HLIMIT },
    { DRMAA_DURATION_SLIMIT, .refusal = "set " DRMAA_WCT_SLIMIT },
    { DRMAA_TRANSFER_FILES, .refusal = "name paths that the job's host can reach" },
};

/* The library's lock guards it, since threads may share one. */
struct drmaa_job_template_s {
    struct texts values[LENGTH_OF(attributes)];
    bool is_set[LENGTH_OF(attributes)];
};

/* LENGTH_OF(attributes) if there is none. */
static size_t index_of(const char *name)
{
    size_t index = 0;
    while (index < LENGTH_OF(attributes) && strcmp(attributes[index].name, name) != 0)
        index++;
    return index;
}

static struct texts copy_of(const struct texts *texts)
{
    struct texts copy = { 0 };
    ARRAY_EACH(text, texts)
        texts_add(&copy, *text);
    return copy;
}

drmaa_job_template_t *template_copy(const drmaa_job_template_t *job_template)
{
    drmaa_job_template_t *copy = xalloc(sizeof *copy);
    library_lock();
    for (size_t i = 0; i < LENGTH_OF(attributes); i++) {
        copy->values[i] = copy_of(&job_template->values[i]);
        copy->is_set[i] = job_template->is_set[i];
    }
    library_unlock();
    return copy;
}

void template_destroy(drmaa_job_template_t *job_template)
{
    for (size_t i = 0; i < LENGTH_OF(attributes); i++)
        texts_clear(&job_template->values[i]);
    free(job_template);
}

const struct texts *template_values(const drmaa_job_template_t *job_template, const char *name)
{
    return &job_template->values[index_of(name)];
}

const char *template_value(const drmaa_job_template_t *job_template, const char *name)
{
    const struct texts *values = template_values(job_template, name);
    return values->count && *values->items[0] ? values->items[0] : NULL;
}

int drmaa_allocate_job_template(drmaa_job_template_t **job_template, char *diagnosis,
                                size_t diagnosis_size)
{
    if (!job_template)
        return REFUSE_NULL(DIAGNOSIS);
    struct drmaa_session *session;
    int code = session_enter(&session, DIAGNOSIS);
    if (code)
        return code;
    session_leave(session);
    *job_template = xalloc(sizeof **job_template);
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_delete_job_template(drmaa_job_template_t *job_template, char *diagnosis,
                              size_t diagnosis_size)
{
    if (!job_template)
        return REFUSE_NULL(DIAGNOSIS);
    template_destroy(job_template);
    return DRMAA_ERRNO_SUCCESS;
}

static int check_value(const struct template_attribute *attribute, const char *value,
                       struct diagnosis out)
{
    const char *const *choices = attribute->choices;
    if (choices[0] && !text_equal(value, choices[0]) && !text_equal(value, choices[1]))
        return REFUSE(out, DRMAA_ERRNO_INVALID_ATTRIBUTE_VALUE,
                      "%s must be \"%s\" or \"%s\", and not \"%.80s\"", attribute->name, choices[0],
                      choices[1], value);
    struct drover_error err;
    bool unsets = !*value && !attribute->is_vector;
    if (attribute->check_form && !unsets && attribute->check_form(value, &err) < 0)
        return REFUSE(out, DRMAA_ERRNO_INVALID_ATTRIBUTE_FORMAT, "%s: %s", attribute->name,
                      err.message);
    return DRMAA_ERRNO_SUCCESS;
}

static int check_name(const char *name, bool is_vector, struct diagnosis out)
{
    size_t index = index_of(name);
    if (index == LENGTH_OF(attributes))
        return REFUSE(out, DRMAA_ERRNO_INVALID_ARGUMENT, "there is no attribute \"%.80s\"", name);
    if (attributes[index].refusal)
        return REFUSE(out, DRMAA_ERRNO_INVALID_ARGUMENT, "Drover does not have %s; %s", name,
                      attributes[index].refusal);
    if (attributes[index].is_vector != is_vector)
        return REFUSE(out, DRMAA_ERRNO_INVALID_ARGUMENT, "%s is %s vector attribute", name,
                      is_vector ? "no" : "a");
    return DRMAA_ERRNO_SUCCESS;
}

static int set_values(drmaa_job_template_t *job_template, const char *name, bool is_vector,
                      const char *const *values, struct diagnosis out)
{
    size_t index = index_of(name);
    int code = check_name(name, is_vector, out);
    for (const char *const *value = values; !code && *value; value++)
        code = check_value(&attributes[index], *value, out);
    if (code)
        return code;
    library_lock();
    texts_clear(&job_template->values[index]);
    for (const char *const *value = values; *value; value++)
        texts_add(&job_template->values[index], *value);
    job_template->is_set[index] = true;
    library_unlock();
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_set_attribute(drmaa_job_template_t *job_template, const char *name, const char *value,
                        char *diagnosis, size_t diagnosis_size)
{
    if (!job_template || !name || !value)
        return REFUSE_NULL(DIAGNOSIS);
    return set_values(job_template, name, false, (const char *[]){ value, NULL }, DIAGNOSIS);
}

int drmaa_set_vector_attribute(drmaa_job_template_t *job_template, const char *name,
                               const char *values[], char *diagnosis, size_t diagnosis_size)
{
    if (!job_template || !name || !values)
        return REFUSE_NULL(DIAGNOSIS);
    return set_values(job_template, name, true, values, DIAGNOSIS);
}

/* Grid Engine has one code for all that it has no value of, and bindings look for that. */
static int get_values(const drmaa_job_template_t *job_template, const char *name, bool is_vector,
                      struct texts *values, struct diagnosis out)
{
    if (check_name(name, is_vector, out))
        return DRMAA_ERRNO_INVALID_ATTRIBUTE_VALUE;
    library_lock();
    bool is_set = job_template->is_set[index_of(name)];
    *values = copy_of(template_values(job_template, name));
    library_unlock();
    return is_set ? DRMAA_ERRNO_SUCCESS
                  : REFUSE(out, DRMAA_ERRNO_INVALID_ATTRIBUTE_VALUE, "%s has not been set", name);
}

int drmaa_get_attribute(drmaa_job_template_t *job_template, const char *name, char *value,
                        size_t value_size, char *diagnosis, size_t diagnosis_size)
{
    if (!job_template || !name || !value)
        return REFUSE_NULL(DIAGNOSIS);
    struct texts values = { 0 };
    int code = get_values(job_template, name, false, &values, DIAGNOSIS);
    ARRAY_EACH(only, &values)
        copy_out(value, value_size, *only);
    texts_clear(&values);
    return code;
}

int drmaa_get_vector_attribute(drmaa_job_template_t *job_template, const char *name,
                               drmaa_attr_values_t **values, char *diagnosis, size_t diagnosis_size)
{
    if (!job_template || !name || !values)
        return REFUSE_NULL(DIAGNOSIS);
    struct texts copy = { 0 };
    int code = get_values(job_template, name, true, &copy, DIAGNOSIS);
    if (code)
        texts_clear(&copy);
    else
        *values = list_of_values(copy);
    return code;
}

static drmaa_attr_names_t *names_of(bool vectors)
{
    struct texts names = { 0 };
    for (size_t i = 0; i < LENGTH_OF(attributes); i++)
        if (!attributes[i].refusal && attributes[i].is_vector == vectors)
            texts_add(&names, attributes[i].name);
    return list_of_names(names);
}

int drmaa_get_attribute_names(drmaa_attr_names_t **names, char *diagnosis, size_t diagnosis_size)
{
    if (!names)
        return REFUSE_NULL(DIAGNOSIS);
    *names = names_of(false);
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_vector_attribute_names(drmaa_attr_names_t **names, char *diagnosis,
                                     size_t diagnosis_size)
{
    if (!names)
        return REFUSE_NULL(DIAGNOSIS);
    *names = names_of(true);
    return DRMAA_ERRNO_SUCCESS;
}
