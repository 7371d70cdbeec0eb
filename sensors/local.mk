plugin_LTLIBRARIES += arch.la
arch_la_SOURCES = sensors/arch/arch.c
arch_la_CPPFLAGS = $(SDK_CPPFLAGS)
arch_la_CFLAGS = $(PLUGIN_CFLAGS)
arch_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += cpuspeed.la
cpuspeed_la_SOURCES = sensors/cpuspeed/cpuspeed.c \
	sensors/cpuspeed/benchmark.c sensors/cpuspeed/benchmark.h
cpuspeed_la_CPPFLAGS = $(SDK_CPPFLAGS)
cpuspeed_la_CFLAGS = $(PLUGIN_CFLAGS)
cpuspeed_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += flexlm.la
flexlm_la_SOURCES = sensors/flexlm/flexlm.c \
	sensors/flexlm/command.c sensors/flexlm/command.h \
	sensors/flexlm/lmstat.c sensors/flexlm/lmstat.h
flexlm_la_CPPFLAGS = $(SDK_CPPFLAGS)
flexlm_la_CFLAGS = $(PLUGIN_CFLAGS)
flexlm_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += gpu.la
gpu_la_SOURCES = sensors/gpu/gpu.c
gpu_la_CPPFLAGS = $(SDK_CPPFLAGS) $(HWLOC_CFLAGS)
gpu_la_CFLAGS = $(PLUGIN_CFLAGS)
gpu_la_LDFLAGS = $(PLUGIN_LDFLAGS)
gpu_la_LIBADD = $(HWLOC_LIBS)

plugin_LTLIBRARIES += load.la
load_la_SOURCES = sensors/load/load.c \
	sensors/load/logins.c sensors/load/logins.h
load_la_CPPFLAGS = $(SDK_CPPFLAGS)
load_la_CFLAGS = $(PLUGIN_CFLAGS)
load_la_LDFLAGS = $(PLUGIN_LDFLAGS)
load_la_LIBADD = -lm

plugin_LTLIBRARIES += osvendor.la
osvendor_la_SOURCES = sensors/osvendor/osvendor.c \
	sensors/osvendor/os_release.c sensors/osvendor/os_release.h
osvendor_la_CPPFLAGS = $(SDK_CPPFLAGS)
osvendor_la_CFLAGS = $(PLUGIN_CFLAGS)
osvendor_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += script.la
script_la_SOURCES = sensors/script/script.c \
	sensors/script/answer.c sensors/script/answer.h \
	sensors/script/keeper.c sensors/script/keeper.h \
	sensors/script/runner.c sensors/script/runner.h \
	sensors/script/utilities.c sensors/script/utilities.h
script_la_CPPFLAGS = $(SDK_CPPFLAGS)
script_la_CFLAGS = $(PLUGIN_CFLAGS)
script_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += topology.la
topology_la_SOURCES = sensors/topology/topology.c \
	sensors/topology/layout.c sensors/topology/layout.h
topology_la_CPPFLAGS = $(SDK_CPPFLAGS) $(HWLOC_CFLAGS)
topology_la_CFLAGS = $(PLUGIN_CFLAGS)
topology_la_LDFLAGS = $(PLUGIN_LDFLAGS)
topology_la_LIBADD = $(HWLOC_LIBS)
