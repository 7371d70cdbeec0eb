/* Loads a plugin in a child process, so that one that crashes or hangs is only reported. */
#ifndef DROVER_WORKSHOP_PROBE_H
#define DROVER_WORKSHOP_PROBE_H

#include "base/text.h"
#include "wire/plugin_messages.h"

struct probe {
    struct plugin_row plugin; /* with a fault if a daemon would refuse it */
    struct texts warnings;    /* what would load, but is probably not meant */
};

/* Takes an absolute path. The caller clears the result. */
struct probe probe_plugin(const char *path);
void probe_clear(struct probe *probe);

#endif
