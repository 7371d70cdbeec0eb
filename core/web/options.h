/* The command line of `drover web`. */
#ifndef DROVER_WEB_OPTIONS_H
#define DROVER_WEB_OPTIONS_H

#include "web/gate.h"
#include "wire/address.h"

/* It borrows from the words. */
struct web_options {
    struct address address;
    struct gate gate;
    const char *user;          /* or NULL */
    const char *chart_library; /* or NULL */
    int64_t interval;          /* milliseconds */
};

/* Returns as flags_parse does. The caller clears the gate in any case. */
int web_options_parse(struct web_options *options, char **words);

#endif
