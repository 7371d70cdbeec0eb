/* -binding as a JSV sees it: binding_strategy, binding_amount and their kin. */
#ifndef DROVER_LIBDROVER_BINDING_PARAMETERS_H
#define DROVER_LIBDROVER_BINDING_PARAMETERS_H

#include "model/request.h"

bool binding_parameter_exists(const char *name);

/* Appends the parameters of a request's binding, if it has one. */
void binding_parameters_show(const struct request *request, struct settings *shown);

/* Applies those of `changes` that are a binding's, all together. An empty value unsets one. */
int binding_parameters_change(struct request *request, const struct settings *changes,
                              struct drover_error *err);

#endif
