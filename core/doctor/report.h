/* What the checks find, and how that is printed. */
#ifndef DROVER_DOCTOR_REPORT_H
#define DROVER_DOCTOR_REPORT_H

#include "base/text.h"

enum level {
    LEVEL_OK,
    LEVEL_SKIPPED, /* it could not be looked at */
    LEVEL_WARNING, /* jobs run, but not as well or as safely as they should */
    LEVEL_ERROR,   /* something does not work, or a user could take over the cluster */
};

struct finding {
    const char *check;
    enum level level;
    char *message;
    char *remedy; /* of every warning and error */
};

/* It starts zeroed. */
struct report {
    ARRAY_OF(struct finding) findings;
    const char *check;  /* the one that is running */
    size_t first_of_it; /* the index of that one's first finding */
};

/* What follows is found by this check. Its name must outlive the report. */
void report_begin(struct report *report, const char *check);
/* Adds a finding. A warning or an error is followed by report_remedy. */
void report_add(struct report *report, enum level level, const char *format, ...) PRINTF_LIKE(3);
void report_remedy(struct report *report, const char *format, ...) PRINTF_LIKE(2);
/* The remedy is `command`, with `path` as one more word, quoted for a shell. */
void report_command(struct report *report, const char *command, const char *path);
/* Says what is right, unless the running check has found something else. */
void report_pass(struct report *report, const char *format, ...) PRINTF_LIKE(2);

size_t report_count(const struct report *report, enum level level);
void report_print(const struct report *report);
void report_print_json(const struct report *report, const char *root);
void report_clear(struct report *report);

#endif
