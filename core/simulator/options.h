/* The command line of drover simulate. */
#ifndef DROVER_SIMULATOR_OPTIONS_H
#define DROVER_SIMULATOR_OPTIONS_H

#include "cli/flags.h"
#include "model/config_kinds.h"

/* It borrows from the command line. Whatever is not given is zero. */
struct simulate_options {
    const char *trace;
    const char *config;
    const char *chart;
    const char *added_policy;
    const struct policy_preset *preset;
    int64_t slots;
    int64_t since;
    bool history;
    bool exact;
    bool json;
};

/* Fills in zeroed options, and checks that they go together. Returns as flags_parse does. */
int simulate_options_parse(struct simulate_options *options, char **words);

#endif
