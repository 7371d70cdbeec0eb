/* Writing the lines of Grid Engine's accounting file. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "model/accounting.h"
#include "model/job.h"

enum {
    FIELDS_BEFORE_JOB = 5
};

/* The format has no quoting, so whatever would end a field or a line is replaced. */
static void add_text(struct buffer *out, const char *text)
{
    size_t start = out->size;
    buffer_add_text(out, text);
    for (char *c = out->data + start; *c; c++)
        if (*c == ':' || (unsigned char)*c < ' ')
            *c = '_';
    buffer_add_char(out, ':');
}

static void add_number(struct buffer *out, int64_t number)
{
    buffer_add_integer(out, number);
    buffer_add_char(out, ':');
}

static void add_real(struct buffer *out, double number)
{
    if (number == 0)
        buffer_add_text(out, "0.000000:");
    else
        buffer_printf(out, "%f:", number);
}

static void add_rusage(struct buffer *out, const struct usage *usage)
{
    add_real(out, usage->user_seconds);
    add_real(out, usage->system_seconds);
    add_real(out, (double)usage->max_resident_bytes / KIB);
    buffer_add_text(out, "0:0:0:0:"); /* ixrss, ismrss, idrss and isrss: Linux keeps none */
    add_number(out, usage->minor_faults);
    add_number(out, usage->major_faults);
    buffer_add_text(out, "0:"); /* nswap */
    add_real(out, (double)usage->blocks_in);
    add_number(out, usage->blocks_out);
    buffer_add_text(out, "0:0:0:"); /* msgsnd, msgrcv and nsignals */
    add_number(out, usage->voluntary_switches);
    add_number(out, usage->involuntary_switches);
}

void accounting_format_line(const struct accounting *record, struct buffer *out)
{
    const struct step_result *result = &record->result;
    struct stated_usage totals = accounting_totals(record);
    char *step = accounting_step_name(record);
    add_text(out, text_or(record->queue, "UNKNOWN"));
    add_text(out, text_or(record->host, "UNKNOWN"));
    add_text(out, record->group);
    add_text(out, record->owner);
    add_text(out, record->name);
    add_number(out, record->job);
    add_text(out, text_or(record->account, DEFAULT_ACCOUNT));
    add_number(out, record->priority);
    add_number(out, record->submit_time / MS_PER_SECOND);
    add_number(out, result->start_time / MS_PER_SECOND);
    add_number(out, result->end_time / MS_PER_SECOND);
    add_number(out, result->failed);
    add_number(out, result->exit_status);
    add_number(out, (int64_t)accounting_wall_seconds(record));
    add_rusage(out, &result->usage);
    add_text(out, text_or(record->project, "NONE"));
    add_text(out, text_or(record->department, DEFAULT_DEPARTMENT));
    add_text(out, text_or(record->pe, "NONE"));
    add_number(out, record->slots);
    add_number(out, record->array ? record->tasks.first : 0);
    add_real(out, totals.cpu_seconds);
    add_real(out, result->usage.memory_gb_seconds);
    add_real(out, totals.io_gb);
    add_text(out, text_or(record->category, "NONE"));
    add_real(out, totals.io_wait_seconds);
    add_text(out, step);
    add_real(out, (double)result->usage.max_virtual_bytes);
    add_number(out, record->reservation);
    buffer_printf(out, "%" PRId64 "\n", record->reservation_time / MS_PER_SECOND);
    free(step);
}

int64_t accounting_line_job(const char *line)
{
    for (int field = 0; line && field < FIELDS_BEFORE_JOB; field++) {
        line = strchr(line, ':');
        line = line ? line + 1 : NULL;
    }
    return line ? strtoll(line, NULL, 10) : 0;
}
