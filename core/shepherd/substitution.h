/* The values of a method's $variables. */
#ifndef DROVER_SHEPHERD_SUBSTITUTION_H
#define DROVER_SHEPHERD_SUBSTITUTION_H

#include "shepherd/shepherd.h"

/* A command method's program and arguments, for this run. There is always a first word. */
struct texts substitution_words(const struct shepherd *shepherd, const char *text);

#endif
