/* Fetching jobs in full, and showing them as qstat -j does. */
#ifndef DROVER_CLI_JOB_DETAIL_H
#define DROVER_CLI_JOB_DETAIL_H

#include "cli/cli.h"

enum detail_extra {
    DETAIL_PLAIN,
    DETAIL_WITH_SCRIPT,
    DETAIL_WITH_ESTIMATE
};

/* One job. The caller clears the detail, even after a failure. */
int job_detail_fetch(struct drover_client *client, int64_t job, enum detail_extra extra,
                     struct job_detail *detail, struct drover_error *err);
/* The same, with reasons for waiting that are about the target's tasks. */
int job_detail_fetch_target(struct drover_client *client, struct target target,
                            enum detail_extra extra, struct job_detail *detail,
                            struct drover_error *err);
/* Appends the ids of the selected jobs. Says which targets match none, and then returns false. */
bool job_detail_find(struct drover_client *client, const struct selection *selection,
                     struct integers *jobs);
/* Whether a target stands for this job. */
bool target_matches(const struct target *target, int64_t job, const char *name);

/* "key: value" lines. A job with id 0 has not been submitted. */
void job_detail_print(const struct job_detail *detail);
/* The lines that qsub -verify adds to those. */
void job_detail_print_script(const struct bytes *script);
/* One <element> of <djob_info>. */
void job_detail_print_xml(const struct job_detail *detail, const struct resources *resources);
/* The addresses of -M, or else the owner's. The caller clears them. */
struct texts job_detail_recipients(const struct job_record *record);

#endif
