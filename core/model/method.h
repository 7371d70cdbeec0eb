/* Methods: what a queue or parallel environment runs, or which signals it sends, around a job. */
#ifndef DROVER_MODEL_METHOD_H
#define DROVER_MODEL_METHOD_H

#include "base/error.h"

/* The `check` of each kind of method. */
int method_check_command(const char *value, struct drover_error *err);
int method_check_starter(const char *value, struct drover_error *err);
int method_check_control(const char *value, struct drover_error *err);
int method_check_termination(const char *value, struct drover_error *err);

#endif
