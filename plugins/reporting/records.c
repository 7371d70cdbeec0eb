#include "records.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    MS_PER_SECOND = 1000,
    PRIORITY_OFFSET = 1024, /* the file shows -p 0 as this */
    WHOLE_JOB = -1,
    /* Globus's event generator hangs on a line of 4,096 bytes. Few fields can be this long. */
    MAX_FIELD = 600,
    /* A change to more tasks than this at once is one record, about the whole job. */
    MAX_TASKS_LISTED = 1000,
};

/* What the job log calls an event. Globus acts on "pending", "delivered" and "deleted". */
static const struct entry {
    const char *type;
    const char *word;
    const char *state;
    const char *message; /* if the event gives no reason */
} entries[] = {
    { "submitted", "pending", "", "new job" },
    { "started", "sent", "t", "sent to execd" },
    { "started", "delivered", "r", "job started" },
    { "suspended", "suspended", "s", "" },
    { "preempted", "suspended", "S", "" },
    { "resumed", "unsuspended", "r", "" },
    { "readmitted", "unsuspended", "r", "" },
    { "held", "held", "", "" },
    { "released", "released", "", "" },
    { "requeued", "restart", "", "job rescheduled" },
    { "erred", "error", "E", "job set in error state" },
    { "ended", "finished", "r", "job exited" },
    { "ended", "deleted", "", "job left the queue" },
    { "deleted", "deleted", "", "job deleted" },
};

struct source {
    FILE *out;
    const struct drover_observer_services *services;
    const struct drover_record *event;
};

static int64_t integer(const struct source *source, const char *field)
{
    return source->services->integer(source->event, field);
}

static int64_t seconds(const struct source *source, const char *field)
{
    return integer(source, field) / MS_PER_SECOND;
}

/* The format has no quoting, so whatever would end a field or a line is replaced. */
static void write_text(const struct source *source, const char *field, const char *fallback)
{
    const char *text = source->services->text(source->event, field);
    text = text ? text : fallback;
    fputc(':', source->out);
    for (size_t i = 0; text[i] && i < MAX_FIELD; i++)
        fputc(text[i] == ':' || (unsigned char)text[i] < ' ' ? '_' : text[i], source->out);
}

static void write_particulars(const struct source *source)
{
    write_text(source, "name", "");
    write_text(source, "owner", "");
    write_text(source, "group", "");
    write_text(source, "project", "");
    write_text(source, "department", "defaultdepartment");
    write_text(source, "account", "sge");
}

static void write_new_job(const struct source *source)
{
    fprintf(source->out, "%" PRId64 ":new_job:%" PRId64 ":%" PRId64 ":%d:NONE",
            seconds(source, "time"), seconds(source, "submit_time"), integer(source, "job"),
            WHOLE_JOB);
    write_particulars(source);
    fprintf(source->out, ":%" PRId64 "\n", integer(source, "priority") + PRIORITY_OFFSET);
}

static const char *own_host(void)
{
    static char name[HOST_NAME_MAX + 1];
    if (!*name)
        gethostname(name, HOST_NAME_MAX);
    return name;
}

static void write_job_log(const struct source *source, const struct entry *entry, int64_t task)
{
    int64_t time = seconds(source, "time");
    fprintf(source->out, "%" PRId64 ":job_log:%" PRId64 ":%s:%" PRId64 ":%" PRId64 ":NONE:%s", time,
            time, entry->word, integer(source, "job"), task, entry->state);
    write_text(source, "actor", "master");
    write_text(source, "host", own_host());
    fprintf(source->out, ":0:%" PRId64 ":%" PRId64, integer(source, "priority") + PRIORITY_OFFSET,
            seconds(source, "submit_time"));
    write_particulars(source);
    write_text(source, "reason", entry->message);
    fputc('\n', source->out);
}

static void write_for_tasks(const struct source *source, const struct entry *entry)
{
    int64_t first = integer(source, "tasks.first");
    int64_t last = integer(source, "tasks.last");
    int64_t step = integer(source, "tasks.step");
    if (step < 1 || (last - first) / step >= MAX_TASKS_LISTED) {
        write_job_log(source, entry, WHOLE_JOB);
        return;
    }
    for (int64_t task = first; task <= last; task += step)
        write_job_log(source, entry, integer(source, "array") ? task : 0);
}

void records_write_event(FILE *out, const struct drover_observer_services *services,
                         const struct drover_record *event, bool with_job_log)
{
    struct source source = { out, services, event };
    const char *type = services->text(event, "type");
    if (!type)
        return;
    bool is_new = strcmp(type, "submitted") == 0;
    if (is_new)
        write_new_job(&source);
    for (size_t i = 0; with_job_log && i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(entries[i].type, type) != 0)
            continue;
        if (is_new)
            write_job_log(&source, &entries[i], WHOLE_JOB);
        else
            write_for_tasks(&source, &entries[i]);
    }
}

void records_write_accounting(FILE *out, const struct drover_observer_services *services,
                              const struct drover_record *record, const char *line)
{
    fprintf(out, "%" PRId64 ":acct", services->integer(record, "result.end_time") / MS_PER_SECOND);
    while (*line) {
        size_t length = strcspn(line, ":\n");
        fprintf(out, ":%.*s", (int)(length < MAX_FIELD ? length : MAX_FIELD), line);
        line += length + (line[length] != '\0');
    }
    fputc('\n', out);
}
