/* Job categories: lines of Grid Engine's qtask files, or else job classes. */
#ifndef DROVER_DRMAA_CATEGORY_H
#define DROVER_DRMAA_CATEGORY_H

#include "base/error.h"
#include "model/setting.h"

/* Appends the options that a category stands for, named by the place that they come from. */
int category_add_options(const char *root, const char *category, struct settings *layers,
                         struct drover_error *err);

#endif
