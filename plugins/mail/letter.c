#include "letter.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LABEL " %-16s = "

enum {
    MS_PER_SECOND = 1000,
    BYTES_PER_MIB = 1 << 20,
};

/* U+0080 to U+009F in UTF-8, which some terminals obey as they do ESC. */
enum {
    UTF8_LATIN_LEAD = 0xc2,
    FIRST_HIGH_CONTROL = 0x80,
    LAST_HIGH_CONTROL = 0x9f
};

struct topic {
    const struct drover_observer_services *services;
    const struct drover_record *event;
};

static const char *text(const struct topic *about, const char *field)
{
    const char *value = about->services->text(about->event, field);
    return value ? value : "";
}

static int64_t integer(const struct topic *about, const char *field)
{
    return about->services->integer(about->event, field);
}

static double real(const struct topic *about, const char *field)
{
    return about->services->real(about->event, field);
}

static bool is_type(const struct topic *about, const char *type)
{
    return strcmp(text(about, "type"), type) == 0;
}

/* A new line would start a header in the subject; in the body, "~" would then start a command. */
static void write_plain(FILE *out, const char *words)
{
    for (const unsigned char *c = (const unsigned char *)words; *c; c++) {
        bool is_high_control =
            c[0] == UTF8_LATIN_LEAD && c[1] >= FIRST_HIGH_CONTROL && c[1] <= LAST_HIGH_CONTROL;
        c += is_high_control;
        fputc(is_high_control || iscntrl(*c) ? ' ' : *c, out);
    }
}

static const char *headline(const struct topic *about)
{
    if (is_type(about, "started"))
        return "Started";
    if (is_type(about, "suspended") || is_type(about, "preempted"))
        return "Suspended";
    if (is_type(about, "requeued"))
        return "Rescheduled";
    if (is_type(about, "erred"))
        return "Set in error state";
    return integer(about, "result.failed") ? "Aborted" : "Complete";
}

static void write_subject(FILE *out, const struct topic *about)
{
    bool is_summary = is_type(about, "finished");
    int64_t job = integer(about, "job");
    if (!integer(about, "array"))
        fprintf(out, "Job %" PRId64 " (", job);
    else if (is_summary)
        fprintf(out, "Job-array %" PRId64 " (", job);
    else
        fprintf(out, "Job-array task %" PRId64 ".%" PRId64 " (", job,
                integer(about, "tasks.first"));
    write_plain(out, text(about, "name"));
    if (is_summary)
        fprintf(out, ") Finished: %" PRId64 " succeeded, %" PRId64 " failed, %" PRId64 " deleted",
                integer(about, "summary.succeeded"), integer(about, "summary.failed"),
                integer(about, "summary.deleted"));
    else
        fprintf(out, ") %s", headline(about));
}

static void write_line(FILE *out, const char *label, const char *words)
{
    if (!*words)
        return;
    fprintf(out, LABEL, label);
    write_plain(out, words);
    fputc('\n', out);
}

static void write_time(FILE *out, const char *label, int64_t moment)
{
    time_t seconds = moment / MS_PER_SECOND;
    struct tm local;
    char date[sizeof "12/31/9999 23:59:59"];
    if (moment && localtime_r(&seconds, &local) &&
        strftime(date, sizeof date, "%m/%d/%Y %H:%M:%S", &local))
        write_line(out, label, date);
}

static void write_seconds(FILE *out, const char *label, double seconds)
{
    fprintf(out, LABEL "%.3f s\n", label, seconds);
}

static void write_memory(FILE *out, const char *label, int64_t bytes)
{
    fprintf(out, LABEL "%.1f MiB\n", label, (double)bytes / BYTES_PER_MIB);
}

static void write_result(FILE *out, const struct topic *about)
{
    int64_t start = integer(about, "result.start_time");
    int64_t end = integer(about, "result.end_time");
    write_time(out, "Start Time", start);
    write_time(out, "End Time", end);
    if (start)
        write_seconds(out, "Wallclock Time", (double)(end - start) / MS_PER_SECOND);
    write_seconds(out, "CPU",
                  real(about, "result.usage.user_seconds") +
                      real(about, "result.usage.system_seconds"));
    write_memory(out, "Max rss", integer(about, "result.usage.max_resident_bytes"));
    write_memory(out, "Max vmem", integer(about, "result.usage.max_virtual_bytes"));
    fprintf(out, LABEL "%" PRId64 "\n", "Exit Status", integer(about, "result.exit_status"));
    const char *signal = sigabbrev_np((int)integer(about, "result.signal"));
    if (integer(about, "result.signal") && signal)
        write_line(out, "Signal", signal);
    write_line(out, "Reason", text(about, "result.reason"));
}

static void write_failed_tasks(FILE *out, const struct topic *about)
{
    const char *tasks = text(about, "summary.failed_tasks");
    if (!*tasks || !integer(about, "array"))
        return;
    int64_t unnamed = integer(about, "summary.failed") - 1;
    for (const char *c = tasks; *c; c++)
        unnamed -= *c == ',';
    fprintf(out, LABEL "%s", "Failed Tasks", tasks);
    if (unnamed)
        fprintf(out, " and %" PRId64 " more", unnamed);
    fputc('\n', out);
}

static void write_summary(FILE *out, const struct topic *about)
{
    write_time(out, "Start Time", integer(about, "summary.start_time"));
    write_time(out, "End Time", integer(about, "time"));
    write_seconds(out, "Total Wallclock", real(about, "summary.wall_seconds"));
    write_seconds(out, "Total CPU", real(about, "summary.cpu_seconds"));
    write_memory(out, "Max rss", integer(about, "summary.max_resident_bytes"));
    write_failed_tasks(out, about);
    fprintf(out, LABEL "qacct -j %" PRId64 "\n", "Details", integer(about, "job"));
}

static void write_body(FILE *out, const struct topic *about)
{
    write_subject(out, about);
    fputc('\n', out);
    write_line(out, "User", text(about, "owner"));
    if (is_type(about, "finished")) {
        write_summary(out, about);
        return;
    }
    fprintf(out, LABEL "%s@%s\n", "Queue", text(about, "queue"), text(about, "host"));
    if (integer(about, "result.end_time"))
        write_result(out, about);
    else
        write_time(out, "Time", integer(about, "time"));
}

/* What `write` writes, for the caller to free; or NULL. */
static char *capture(void (*write)(FILE *out, const struct topic *about), const struct topic *about)
{
    char *written = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&written, &size);
    if (!out)
        return NULL;
    write(out, about);
    if (fclose(out) == 0)
        return written;
    free(written);
    return NULL;
}

struct letter *letter_create(const char *mailer, const char *recipients, const char *subject,
                             const char *body)
{
    struct letter *letter = calloc(1, sizeof *letter);
    if (!letter)
        return NULL;
    letter->mailer = strdup(mailer);
    letter->recipients = strdup(recipients);
    letter->subject = strdup(subject);
    letter->body = strdup(body);
    if (letter->mailer && letter->recipients && letter->subject && letter->body)
        return letter;
    letter_destroy(letter);
    return NULL;
}

struct letter *letter_about(const struct drover_observer_services *services,
                            const struct drover_record *event)
{
    struct topic about = { services, event };
    char *subject = capture(write_subject, &about);
    char *body = capture(write_body, &about);
    struct letter *letter = NULL;
    if (subject && body)
        letter = letter_create(services->setting("mailer"), text(&about, "mail_to"), subject, body);
    free(subject);
    free(body);
    return letter;
}

void letter_destroy(struct letter *letter)
{
    if (!letter)
        return;
    free(letter->mailer);
    free(letter->recipients);
    free(letter->subject);
    free(letter->body);
    free(letter);
}
