#include "drmaa/lists.h"

#include <stdatomic.h>

#include "drmaa/job_id.h"

struct strings {
    struct texts texts;
    atomic_size_t next;
};

struct drmaa_attr_names_s {
    struct strings strings;
};

struct drmaa_attr_values_s {
    struct strings strings;
};

struct drmaa_job_ids_s {
    int64_t job;
    struct task_range tasks;
    _Atomic int64_t next;
};

drmaa_attr_names_t *list_of_names(struct texts names)
{
    drmaa_attr_names_t *list = xalloc(sizeof *list);
    list->strings.texts = names;
    return list;
}

drmaa_attr_values_t *list_of_values(struct texts values)
{
    drmaa_attr_values_t *list = xalloc(sizeof *list);
    list->strings.texts = values;
    return list;
}

drmaa_job_ids_t *list_of_tasks(int64_t job, struct task_range tasks)
{
    drmaa_job_ids_t *list = xalloc(sizeof *list);
    list->job = job;
    list->tasks = tasks;
    return list;
}

static int next_string(struct strings *strings, char *buffer, size_t size)
{
    size_t index = strings->next++;
    if (index >= strings->texts.count)
        return DRMAA_ERRNO_NO_MORE_ELEMENTS;
    copy_out(buffer, size, strings->texts.items[index]);
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_next_attr_name(drmaa_attr_names_t *names, char *name, size_t name_size)
{
    return names ? next_string(&names->strings, name, name_size) : DRMAA_ERRNO_INVALID_ARGUMENT;
}

int drmaa_get_next_attr_value(drmaa_attr_values_t *values, char *value, size_t value_size)
{
    return values ? next_string(&values->strings, value, value_size) : DRMAA_ERRNO_INVALID_ARGUMENT;
}

int drmaa_get_next_job_id(drmaa_job_ids_t *job_ids, char *job_id, size_t job_id_size)
{
    if (!job_ids)
        return DRMAA_ERRNO_INVALID_ARGUMENT;
    int64_t index = job_ids->next++;
    if (index >= task_range_count(&job_ids->tasks))
        return DRMAA_ERRNO_NO_MORE_ELEMENTS;
    struct job_id id = { job_ids->job, job_ids->tasks.first + index * job_ids->tasks.step };
    copy_out(job_id, job_id_size, job_id_format(id).text);
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_num_attr_names(drmaa_attr_names_t *names, int *count)
{
    if (!names || !count)
        return DRMAA_ERRNO_INVALID_ARGUMENT;
    *count = (int)names->strings.texts.count;
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_num_attr_values(drmaa_attr_values_t *values, int *count)
{
    if (!values || !count)
        return DRMAA_ERRNO_INVALID_ARGUMENT;
    *count = (int)values->strings.texts.count;
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_num_job_ids(drmaa_job_ids_t *job_ids, int *count)
{
    if (!job_ids || !count)
        return DRMAA_ERRNO_INVALID_ARGUMENT;
    *count = (int)task_range_count(&job_ids->tasks);
    return DRMAA_ERRNO_SUCCESS;
}

void drmaa_release_attr_names(drmaa_attr_names_t *names)
{
    if (names)
        texts_clear(&names->strings.texts);
    free(names);
}

void drmaa_release_attr_values(drmaa_attr_values_t *values)
{
    if (values)
        texts_clear(&values->strings.texts);
    free(values);
}

void drmaa_release_job_ids(drmaa_job_ids_t *job_ids)
{
    free(job_ids);
}
