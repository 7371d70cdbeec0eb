#include "model/containment.h"

#include <math.h>
#include <string.h>

#include "base/spelling.h"
#include "base/units.h"
#include "model/config_value.h"

enum {
    DEFAULT_MAX_PROCESSES = 4096,
    MOST_PROCESSES = 4 * 1024 * 1024 /* as many as Linux can number */
};

#define RECORD struct containment
SCHEMA(containment, FIELD(1, memory_name), FIELD(2, memory_bytes), FIELD(3, soft_memory_bytes),
       FIELD(4, memory_and_swap_bytes), FIELD(5, max_processes), FIELD(6, confines_cpus),
       FIELD(7, confines_memory), FIELD(8, freezes), FIELD(9, spares_strangers));
#undef RECORD

#define RECORD struct cgroups_params
static const struct field parameters[] = {
    FIELD(1, cgroup_path),
    FIELD(2, cpuset),
    FIELD(3, mount),
    FIELD(4, freezer),
    FIELD(5, freeze_pe_tasks),
    FIELD(6, killing),
    FIELD(7, forced_numa),
    FIELD(8, h_vmem_limit),
    FIELD(9, m_mem_free_hard),
    FIELD(10, m_mem_free_soft),
    FIELD(11, min_memory_limit),
    FIELD(12, max_processes),
};
#undef RECORD

static const struct field *find_parameter(const char *name, struct drover_error *err)
{
    struct spelling spelling = { .typed = name };
    for (size_t i = 0; i < LENGTH_OF(parameters); i++) {
        if (strcasecmp(parameters[i].name, name) == 0)
            return &parameters[i];
        spelling_consider(&spelling, parameters[i].name);
    }
    error_set(err, DROVER_ERROR_INVALID, "there is no parameter \"%s\"%s", name,
              spelling_hint(&spelling).text);
    return NULL;
}

static int parse_path(const char *text, char **path, struct drover_error *err)
{
    struct texts parts = { 0 };
    texts_split(&parts, text, "/");
    bool climbs = texts_contain(&parts, "..");
    texts_clear(&parts);
    if (climbs)
        return INVALID(err, "\"%s\" holds \"..\"; give the group's whole path", text);
    text_replace(path, text);
    return 0;
}

static int parse_floor(const char *text, double *bytes, struct drover_error *err)
{
    if (parse_memory(text, bytes, err) < 0)
        return -1;
    return isinf(*bytes) ? INVALID(err, "it cannot be infinite; 0 means no floor") : 0;
}

static int parse_value(const struct field *field, const char *text, void *place,
                       struct drover_error *err)
{
    switch (field->type) {
    case FIELD_BOOLEAN:
        return parse_boolean(text, place, err);
    case FIELD_INTEGER:
        return parse_integer(text, 0, MOST_PROCESSES, place, err);
    case FIELD_REAL:
        return parse_floor(text, place, err);
    default:
        return parse_path(text, place, err);
    }
}

static int take_pair(const struct setting *pair, struct cgroups_params *params,
                     struct drover_error *err)
{
    const struct field *field = find_parameter(pair->name, err);
    if (!field)
        return -1;
    if (!pair->value || !*pair->value)
        return INVALID(err, "write %s=VALUE, with no space around the \"=\"", field->name);
    if (parse_value(field, pair->value, (char *)params + field->offset, err) < 0)
        return FAIL_IN(err, "%s", field->name);
    return 0;
}

int cgroups_params_parse(const char *text, struct cgroups_params *params, struct drover_error *err)
{
    *params = (struct cgroups_params){ .cpuset = true,
                                       .freeze_pe_tasks = true,
                                       .killing = true,
                                       .forced_numa = true,
                                       .max_processes = DEFAULT_MAX_PROCESSES };
    struct settings pairs = { 0 };
    value_pairs(text, &pairs);
    int status = 0;
    bool names_hard = false;
    for (size_t i = 0; status == 0 && i < pairs.count; i++) {
        status = take_pair(&pairs.items[i], params, err);
        names_hard = names_hard || strcasecmp(pairs.items[i].name, "m_mem_free_hard") == 0;
    }
    settings_clear(&pairs);
    if (!names_hard)
        params->m_mem_free_hard = !params->m_mem_free_soft;
    return status;
}

void cgroups_params_clear(struct cgroups_params *params)
{
    text_replace(&params->cgroup_path, NULL);
}

static int parse_keep_active(const char *word, enum keeping *keeping, struct drover_error *err)
{
    bool keeps = true;
    bool is_always = strcasecmp(word, "ALWAYS") == 0;
    if (!is_always && strcasecmp(word, "ERROR") != 0 && parse_boolean(word, &keeps, err) < 0)
        return INVALID(err, "KEEP_ACTIVE is \"%s\", and not TRUE, FALSE, ERROR or ALWAYS", word);
    if (keeps)
        *keeping = is_always ? KEEP_ALL : KEEP_FAILED;
    return 0;
}

int keeping_parse(const char *execd_params, enum keeping *keeping, struct drover_error *err)
{
    struct settings pairs = { 0 };
    value_pairs(execd_params, &pairs);
    *keeping = KEEP_NONE;
    int status = 0;
    ARRAY_EACH(pair, &pairs)
        if (status == 0 && strcasecmp(pair->name, "KEEP_ACTIVE") == 0)
            status = parse_keep_active(text_or(pair->value, "TRUE"), keeping, err);
    settings_clear(&pairs);
    return status;
}

int check_cgroups_params(const char *value, struct drover_error *err)
{
    struct cgroups_params params;
    int status = cgroups_params_parse(value, &params, err);
    cgroups_params_clear(&params);
    return status;
}

int check_execd_params(const char *value, struct drover_error *err)
{
    enum keeping keeping;
    return keeping_parse(value, &keeping, err);
}

int check_executors(const char *value, struct drover_error *err)
{
    return value_is_none(value) ? INVALID(err, "name at least one executor") : 0;
}
