/* The global reporting_params. */
#ifndef DROVER_REPORTING_PARAMS_H
#define DROVER_REPORTING_PARAMS_H

#include <stdbool.h>

#include <drover/plugin.h>

struct params {
    bool reporting;
    bool joblog;
};

/* Reads NAME=VALUE items in any letter case, and logs each that asks for what is not done. */
struct params params_read(const struct drover_services *core, const char *text);

#endif
