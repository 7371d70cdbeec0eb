/* The long report on a job, of bjobs -l and bhist -l. */
#ifndef DROVER_CLI_LSF_JOB_REPORT_H
#define DROVER_CLI_LSF_JOB_REPORT_H

#include "cli/lsf/entry.h"

struct report {
    const struct lsf_entry *entry;
    int64_t task;
    bool is_unfolded; /* -UF: lines are as long as they are */
};

/* Prints a paragraph, folded as LSF does it. A moment other than 0 goes before it. */
void report_paragraph(const struct report *report, int64_t moment, const char *format, ...)
    PRINTF_LIKE(3);
/* Prints what the job is, and how it was submitted. */
void report_submission(const struct report *report, bool with_state);
/* Prints how a run ended. */
void report_end(const struct report *report, const struct step_result *result);
/* The whole report of bjobs -l, with the reasons why the task waits or is suspended. */
void report_job(const struct report *report, const struct texts *reasons);
/* The line between two reports. */
void report_separate(void);

#endif
