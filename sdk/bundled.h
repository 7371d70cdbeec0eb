/* The build includes this in every bundled plugin, so that each has Drover's version. */
#include <drover/plugin.h>

DROVER_PLUGIN_VERSION(PACKAGE_VERSION);
