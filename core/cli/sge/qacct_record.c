/* One accounting record, as qacct -j shows it. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "cli/sge/qacct.h"

enum {
    RULE_LENGTH = 62,
    VALUE_WIDTH = 20
};

char *accounting_value(const struct accounting *record, enum dimension dimension)
{
    const char *const values[DIMENSION_COUNT] = {
        [BY_HOST] = text_or(record->host, "UNKNOWN"),
        [BY_QUEUE] = text_or(record->queue, "UNKNOWN"),
        [BY_GROUP] = record->group,
        [BY_OWNER] = record->owner,
        [BY_PROJECT] = text_or(record->project, CONFIG_NONE),
        [BY_DEPARTMENT] = text_or(record->department, DEFAULT_DEPARTMENT),
        [BY_PE] = text_or(record->pe, CONFIG_NONE),
        [BY_ACCOUNT] = text_or(record->account, DEFAULT_ACCOUNT),
    };
    if (dimension == BY_SLOTS || dimension == BY_RESERVATION)
        return xformat("%" PRId64, dimension == BY_SLOTS ? record->slots : record->reservation);
    return xformat("%s", values[dimension]);
}

static void show(const char *key, const char *value)
{
    say("%-12s %s", key, value);
}

/* Grid Engine pads names and counts, and scripts look for the blank after a value. */
static void show_padded(const char *key, const char *value)
{
    say("%-12s %-*s", key, VALUE_WIDTH, value);
}

static void show_value(const char *key, const struct accounting *record, enum dimension dimension)
{
    char *value = accounting_value(record, dimension);
    show_padded(key, value);
    free(value);
}

static void show_number(const char *key, int64_t number)
{
    show_padded(key, label_format("%" PRId64, number).text);
}

static void show_time(const char *key, int64_t moment)
{
    show(key, moment ? clock_format(moment, TIME_LONG).text : "-/-");
}

static void show_seconds(const char *key, double seconds)
{
    show(key, label_format("%.3fs", seconds).text);
}

static void show_bytes(const char *key, double bytes, const char *unit)
{
    show(key, label_format("%s%s", format_memory(bytes, 3).text, unit).text);
}

static void show_end(const struct step_result *result)
{
    const char *signal = result->signal ? strsignal((int)result->signal) : NULL;
    if (result->failed)
        say("failed       %-3" PRId64 " : %s", result->failed, text_or(result->reason, ""));
    else
        show("failed", "0    ");
    if (signal)
        say("exit_status  %-20" PRId64 " (%s)", result->exit_status, signal);
    else
        show_number("exit_status", result->exit_status);
}

/* Linux keeps no figure for those that are shown as 0. */
static void show_usage(const struct usage *usage, struct stated_usage totals)
{
    show_seconds("ru_utime", usage->user_seconds);
    show_seconds("ru_stime", usage->system_seconds);
    show_bytes("ru_maxrss", (double)usage->max_resident_bytes, "B");
    show_bytes("ru_ixrss", 0, "B");
    show_bytes("ru_ismrss", 0, "B");
    show_bytes("ru_idrss", 0, "B");
    show_bytes("ru_isrss", 0, "B");
    show_number("ru_minflt", usage->minor_faults);
    show_number("ru_majflt", usage->major_faults);
    show_number("ru_nswap", 0);
    show_number("ru_inblock", usage->blocks_in);
    show_number("ru_oublock", usage->blocks_out);
    show_number("ru_msgsnd", 0);
    show_number("ru_msgrcv", 0);
    show_number("ru_nsignals", 0);
    show_number("ru_nvcsw", usage->voluntary_switches);
    show_number("ru_nivcsw", usage->involuntary_switches);
    show_seconds("cpu", totals.cpu_seconds);
    show_bytes("mem", usage->memory_gb_seconds * GIB, "Bs");
    show_bytes("io", totals.io_gb * GIB, "B");
    show_seconds("iow", totals.io_wait_seconds);
    show_bytes("maxvmem", (double)usage->max_virtual_bytes, "B");
}

static void show_reservation(const struct accounting *record)
{
    if (record->reservation) {
        show_number("arid", record->reservation);
        show_time("ar_sub_time", record->reservation_time);
    } else {
        show("arid", "undefined");
        show("ar_sub_time", "undefined");
    }
}

void accounting_print(const struct accounting *record, int64_t task)
{
    put_rule('=', RULE_LENGTH);
    show_value("qname", record, BY_QUEUE);
    show_value("hostname", record, BY_HOST);
    show_value("group", record, BY_GROUP);
    show_value("owner", record, BY_OWNER);
    show_value("project", record, BY_PROJECT);
    show_value("department", record, BY_DEPARTMENT);
    show_padded("jobname", record->name);
    show_number("jobnumber", record->job);
    if (record->array)
        show_number("taskid", task);
    else
        show("taskid", "undefined");
    char *step = accounting_step_name(record);
    if (record->step)
        show("pe_taskid", step);
    free(step);
    show_value("account", record, BY_ACCOUNT);
    show_number("priority", record->priority);
    show_time("qsub_time", record->submit_time);
    show_time("start_time", record->result.start_time);
    show_time("end_time", record->result.end_time);
    show_value("granted_pe", record, BY_PE);
    show_number("slots", record->slots);
    show_end(&record->result);
    show("ru_wallclock",
         label_format("%" PRId64 "s", (int64_t)accounting_wall_seconds(record)).text);
    show_usage(&record->result.usage, accounting_totals(record));
    show_reservation(record);
    show("category", text_or(record->category, CONFIG_NONE));
}
