plugin_LTLIBRARIES += fork.la
fork_la_SOURCES = executors/fork/fork.c
fork_la_CPPFLAGS = $(SDK_CPPFLAGS)
fork_la_CFLAGS = $(PLUGIN_CFLAGS)
fork_la_LDFLAGS = $(PLUGIN_LDFLAGS)
