/* The services with which plugins run a site's programs. <drover/plugin.h> has their contracts. */
#ifndef DROVER_LOADER_PROGRAMS_H
#define DROVER_LOADER_PROGRAMS_H

#include <drover/plugin.h>

int program_start(const struct drover_program *program, struct drover_error *err);
int program_run(const struct drover_program *program, double seconds, struct drover_error *err);

#endif
