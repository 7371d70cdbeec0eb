/* From a template to a submission. */
#ifndef DROVER_DRMAA_TRANSLATION_H
#define DROVER_DRMAA_TRANSLATION_H

#include <drmaa.h>

#include "libdrover/options.h"

/*
 * Composes a job, or an array unless `tasks` is empty. No other thread may change the template.
 * The caller clears the options, which start zeroed, even after a failure.
 */
int translate_template(const char *root, const drmaa_job_template_t *job_template,
                       struct task_range tasks, struct job_options *options,
                       struct drover_error *err);

#endif
