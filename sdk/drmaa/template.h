/* Job templates: attributes as the caller set them, checked for their form. */
#ifndef DROVER_DRMAA_TEMPLATE_H
#define DROVER_DRMAA_TEMPLATE_H

#include <drmaa.h>

#include "base/text.h"

/* A copy that no other thread changes. The caller destroys it. */
drmaa_job_template_t *template_copy(const drmaa_job_template_t *job_template) NEVER_NULL;
void template_destroy(drmaa_job_template_t *job_template);

/* An attribute's one value; NULL if it is empty or not set. */
const char *template_value(const drmaa_job_template_t *job_template, const char *name);
/* An attribute's values; none if it is not set. */
const struct texts *template_values(const drmaa_job_template_t *job_template,
                                    const char *name) NEVER_NULL;

#endif
