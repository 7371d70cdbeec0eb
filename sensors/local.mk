plugin_LTLIBRARIES += arch.la
arch_la_SOURCES = sensors/arch/arch.c
arch_la_CPPFLAGS = $(SDK_CPPFLAGS)
arch_la_CFLAGS = $(PLUGIN_CFLAGS)
arch_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += load.la
load_la_SOURCES = sensors/load/load.c
load_la_CPPFLAGS = $(SDK_CPPFLAGS)
load_la_CFLAGS = $(PLUGIN_CFLAGS)
load_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += topology.la
topology_la_SOURCES = sensors/topology/topology.c
topology_la_CPPFLAGS = $(SDK_CPPFLAGS) $(HWLOC_CFLAGS)
topology_la_CFLAGS = $(PLUGIN_CFLAGS)
topology_la_LDFLAGS = $(PLUGIN_LDFLAGS)
topology_la_LIBADD = $(HWLOC_LIBS)
