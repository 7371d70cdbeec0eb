#include "doctor/report.h"

#include <stdarg.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/json.h"

#define PLAIN_IN_SHELLS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"

enum {
    LEVEL_WIDTH = 8,
    CHECK_WIDTH = 12
};

static const char *const level_names[] = {
    [LEVEL_OK] = "ok",
    [LEVEL_SKIPPED] = "skipped",
    [LEVEL_WARNING] = "warning",
    [LEVEL_ERROR] = "error",
};

static void add_finding(struct report *report, enum level level, char *message)
{
    struct finding *finding = ARRAY_PUSH(&report->findings);
    finding->check = report->check;
    finding->level = level;
    finding->message = message;
}

void report_begin(struct report *report, const char *check)
{
    report->check = check;
    report->first_of_it = report->findings.count;
}

void report_add(struct report *report, enum level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_finding(report, level, xvformat(format, arguments));
    va_end(arguments);
}

void report_remedy(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report->findings.items[report->findings.count - 1].remedy = xvformat(format, arguments);
    va_end(arguments);
}

void report_command(struct report *report, const char *command, const char *path)
{
    const char *quote = path[strspn(path, PLAIN_IN_SHELLS)] ? "'" : "";
    char *escaped = text_substitute(path, "'", "'\\''");
    report_remedy(report, "%s %s%s%s", command, quote, escaped, quote);
    free(escaped);
}

void report_pass(struct report *report, const char *format, ...)
{
    if (report->findings.count > report->first_of_it)
        return;
    va_list arguments;
    va_start(arguments, format);
    add_finding(report, LEVEL_OK, xvformat(format, arguments));
    va_end(arguments);
}

size_t report_count(const struct report *report, enum level level)
{
    size_t count = 0;
    ARRAY_EACH(finding, &report->findings)
        count += finding->level == level;
    return count;
}

void report_print(const struct report *report)
{
    ARRAY_EACH(finding, &report->findings) {
        say("%-*s %-*s %s", LEVEL_WIDTH, level_names[finding->level], CHECK_WIDTH, finding->check,
            finding->message);
        if (finding->remedy)
            say("%-*s %-*s %s", LEVEL_WIDTH, "", CHECK_WIDTH, "  to mend:", finding->remedy);
    }
    size_t errors = report_count(report, LEVEL_ERROR);
    size_t warnings = report_count(report, LEVEL_WARNING);
    say("%zu error%s, %zu warning%s", errors, errors == 1 ? "" : "s", warnings,
        warnings == 1 ? "" : "s");
}

void report_print_json(const struct report *report, const char *root)
{
    json_t *findings = json_array();
    ARRAY_EACH(finding, &report->findings) {
        json_t *item = json_pack(
            "{ss ss so so}", "check", finding->check, "level", level_names[finding->level],
            "message", json_from_text(finding->message), "remedy", json_from_text(finding->remedy));
        json_array_append_new(findings, item);
    }
    json_print_line(json_pack("{so sI sI so}", "root", json_from_text(root), "errors",
                              (json_int_t)report_count(report, LEVEL_ERROR), "warnings",
                              (json_int_t)report_count(report, LEVEL_WARNING), "findings",
                              findings));
}

void report_clear(struct report *report)
{
    ARRAY_EACH(finding, &report->findings) {
        free(finding->message);
        free(finding->remedy);
    }
    ARRAY_CLEAR(&report->findings);
}
