/* A workload from a running cluster's accounting records. */
#include <string.h>
#include <sys/param.h>

#include "simulator/workload.h"

/* The options that request_format and Grid Engine write. */
enum option {
    OPTION_QUEUES,
    OPTION_RESOURCES,
    OPTION_PE,
    OPTION_SPREAD,
    OPTION_MASTER_QUEUE,
    OPTION_SELECT,
    OPTION_RESERVE,
    OPTION_SOFT,
    OPTION_BINDING, /* these are left out: a simulated host has no cores to give, and never dies */
    OPTION_MBIND,
    OPTION_CHECKPOINT,
    OPTION_ACCESS_LISTS, /* these are only in imported records, and restate who and what it is */
    OPTION_USER,
    OPTION_PROJECT,
    OPTION_INTERACTIVE,
    OPTION_RESERVATION,
    OPTION_NONE
};

static const char *const options[] = {
    [OPTION_QUEUES] = "-q ",        [OPTION_RESOURCES] = "-l ",
    [OPTION_PE] = "-pe ",           [OPTION_SELECT] = "-select \"",
    [OPTION_RESERVE] = "-R y",      [OPTION_SOFT] = "-soft",
    [OPTION_BINDING] = "-binding ", [OPTION_MBIND] = "-mbind ",
    [OPTION_SPREAD] = "-par ",      [OPTION_MASTER_QUEUE] = "-masterq ",
    [OPTION_CHECKPOINT] = "-ckpt ", [OPTION_ACCESS_LISTS] = "-U ",
    [OPTION_USER] = "-u ",          [OPTION_PROJECT] = "-P ",
    [OPTION_INTERACTIVE] = "-I ",   [OPTION_RESERVATION] = "-ar ",
};

struct reader {
    struct workload *workload;
    int64_t since;
    bool is_full;
};

static enum option option_at(const char *text)
{
    enum option option = 0;
    while (option < OPTION_NONE && !text_starts_with(text, options[option]))
        option++;
    return option;
}

/* Values may hold blanks, so an argument lasts until the next option. */
static size_t argument_length(const char *text, bool is_quoted)
{
    for (const char *blank = strchr(text, ' '); blank; blank = strchr(blank + 1, ' '))
        if (option_at(blank + 1) != OPTION_NONE && (!is_quoted || blank[-1] == '"'))
            return (size_t)(blank - text);
    return strlen(text);
}

static void take_option(struct request *request, enum option option, const char *argument,
                        bool is_soft)
{
    if (option == OPTION_QUEUES)
        texts_split(is_soft ? &request->soft_queues : &request->hard_queues, argument, ",");
    else if (option == OPTION_RESOURCES)
        value_pairs(argument, is_soft ? &request->soft : &request->hard);
    else if (option == OPTION_PE && !request->pe)
        request->pe = xmemdup(argument, strcspn(argument, " "));
    else if (option == OPTION_SPREAD)
        text_replace(&request->spread, argument);
    else if (option == OPTION_MASTER_QUEUE)
        texts_add(&request->master_queues, argument);
    else if (option == OPTION_SELECT && *argument)
        texts_adopt(&request->select, xmemdup(argument, strlen(argument) - 1));
    else if (option == OPTION_RESERVE)
        request->reserve = true;
}

static void read_category(struct request *request, const char *text)
{
    bool is_soft = false;
    for (enum option option; (option = option_at(text)) != OPTION_NONE;) {
        text += strlen(options[option]);
        char *argument = xmemdup(text, argument_length(text, option == OPTION_SELECT));
        is_soft = is_soft || option == OPTION_SOFT;
        take_option(request, option, argument, is_soft);
        text += strlen(argument);
        text += strspn(text, " ");
        free(argument);
    }
}

/* A job that asked for a range of slots asks for what it got, since its run time goes with that. */
static void add_run(struct workload *workload, const struct accounting *record)
{
    struct traced_job *job = ARRAY_PUSH(&workload->jobs);
    *job = (struct traced_job){
        .submit_time = record->submit_time,
        .id = record->job,
        .task = record->tasks.first,
        .run_time = MAX(record->result.end_time - record->result.start_time, 0),
        .slots = record->slots,
        .priority = record->priority,
        .name = xstrdup(text_or(record->name, "")),
        .user = xstrdup(text_or(record->owner, "")),
        .group = xstrdup(record->group),
        .project = xstrdup(record->project),
    };
    read_category(&job->request, text_or(record->category, ""));
    if (job->request.pe) {
        job->request.min_slots = record->slots;
        job->request.max_slots = record->slots;
    }
}

static bool see_record(void *context, void *reply)
{
    struct reader *reader = context;
    const struct accounting *record = reply;
    if (record->step || record->submit_time < reader->since)
        return true;
    if (!record->result.start_time)
        reader->workload->skipped++;
    else if (reader->workload->jobs.count < WORKLOAD_MAX_TASKS)
        add_run(reader->workload, record);
    else
        reader->is_full = true;
    return !reader->is_full;
}

int workload_read_history(struct workload *workload, struct drover_client *client, int64_t since,
                          struct drover_error *err)
{
    struct reader reader = { .workload = workload, .since = since };
    if (client_read_log(client, MESSAGE_READ_HISTORY, (struct log_query){ 0 }, see_record, &reader,
                        err) < 0)
        return -1;
    if (reader.is_full)
        return FAIL(err, "the history has more than %d runs; take the later ones with --since",
                    WORKLOAD_MAX_TASKS);
    return 0;
}
