plugin_LTLIBRARIES += fork.la
fork_la_SOURCES = executors/fork/fork.c
fork_la_CPPFLAGS = $(SDK_CPPFLAGS)
fork_la_CFLAGS = $(PLUGIN_CFLAGS)
fork_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += ssh.la
ssh_la_SOURCES = executors/ssh/ssh.c
ssh_la_CPPFLAGS = $(SDK_CPPFLAGS)
ssh_la_CFLAGS = $(PLUGIN_CFLAGS)
ssh_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += rsh.la
rsh_la_SOURCES = executors/rsh/rsh.c
rsh_la_CPPFLAGS = $(SDK_CPPFLAGS)
rsh_la_CFLAGS = $(PLUGIN_CFLAGS)
rsh_la_LDFLAGS = $(PLUGIN_LDFLAGS)

if HAVE_CGROUP
plugin_LTLIBRARIES += cgroup.la
cgroup_la_SOURCES = executors/cgroup/cgroup.c executors/cgroup/container.h \
	executors/cgroup/controls.c executors/cgroup/controls.h \
	executors/cgroup/devices.c executors/cgroup/devices.h \
	executors/cgroup/group.c executors/cgroup/group.h \
	executors/cgroup/hierarchies.c executors/cgroup/hierarchies.h \
	executors/cgroup/home.c executors/cgroup/home.h \
	executors/cgroup/rules.c executors/cgroup/rules.h \
	executors/cgroup/seats.c executors/cgroup/seats.h \
	executors/cgroup/meter.c executors/cgroup/meter.h \
	executors/cgroup/signals.c executors/cgroup/signals.h
cgroup_la_CPPFLAGS = $(SDK_CPPFLAGS) $(CGROUP_CFLAGS)
cgroup_la_CFLAGS = $(PLUGIN_CFLAGS)
cgroup_la_LDFLAGS = $(PLUGIN_LDFLAGS)
cgroup_la_LIBADD = $(CGROUP_LIBS)
endif
