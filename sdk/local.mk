pkginclude_HEADERS = \
	sdk/include/drover/client.h sdk/include/drover/error.h sdk/include/drover/executor.h \
	sdk/include/drover/hook.h \
	sdk/include/drover/broker.h \
	sdk/include/drover/observer.h sdk/include/drover/plugin.h sdk/include/drover/policy.h \
	sdk/include/drover/sensor.h sdk/include/drover/store.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = sdk/drover.pc

# The commands link libdrover's code statically, so that the shared library exports only the SDK.
noinst_LTLIBRARIES += libclient.la
libclient_la_SOURCES = \
	sdk/libdrover/binding_parameters.c sdk/libdrover/binding_parameters.h \
	sdk/libdrover/blame.c sdk/libdrover/blame.h \
	sdk/libdrover/catalog.c sdk/libdrover/catalog.h \
	sdk/libdrover/client.c sdk/libdrover/client.h \
	sdk/libdrover/client_jsv.c sdk/libdrover/client_jsv.h \
	sdk/libdrover/compose.c sdk/libdrover/compose.h \
	sdk/libdrover/configure.c sdk/libdrover/configure.h \
	sdk/libdrover/coprocess.c sdk/libdrover/coprocess.h \
	sdk/libdrover/exports.c sdk/libdrover/exports.h \
	sdk/libdrover/job_classes.c sdk/libdrover/job_classes.h \
	sdk/libdrover/jsv.c sdk/libdrover/jsv.h \
	sdk/libdrover/mentions.c sdk/libdrover/mentions.h \
	sdk/libdrover/option_edits.c sdk/libdrover/option_edits.h \
	sdk/libdrover/option_values.c sdk/libdrover/option_values.h \
	sdk/libdrover/options.c sdk/libdrover/options.h \
	sdk/libdrover/parameter_changes.c \
	sdk/libdrover/parameter_table.c sdk/libdrover/parameter_table.h \
	sdk/libdrover/parameters.c sdk/libdrover/parameters.h \
	sdk/libdrover/pbs.c sdk/libdrover/pbs.h \
	sdk/libdrover/pbs_attributes.c sdk/libdrover/pbs_attributes.h \
	sdk/libdrover/pbs_resources.c sdk/libdrover/pbs_resources.h \
	sdk/libdrover/public.c \
	sdk/libdrover/reach.c sdk/libdrover/reach.h \
	sdk/libdrover/revisions.c sdk/libdrover/revisions.h \
	sdk/libdrover/session_options.c sdk/libdrover/session_options.h \
	sdk/libdrover/slots.c sdk/libdrover/slots.h \
	sdk/libdrover/variables.c sdk/libdrover/variables.h \
	sdk/libdrover/words.c sdk/libdrover/words.h
libclient_la_LIBADD = libwire.la

lib_LTLIBRARIES = libdrover.la
libdrover_la_SOURCES =
libdrover_la_LIBADD = libclient.la
libdrover_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 1:0:0 \
	-Wl,--version-script=$(top_srcdir)/sdk/libdrover/libdrover.map
EXTRA_DIST += sdk/libdrover/libdrover.map
EXTRA_DIST += sdk/bundled.h

# Its soname is Grid Engine's. It is never unloaded, since it has a thread and fork handlers.
include_HEADERS = sdk/include/drmaa.h
lib_LTLIBRARIES += libdrmaa.la
libdrmaa_la_SOURCES = \
	sdk/drmaa/about.c \
	sdk/drmaa/category.c sdk/drmaa/category.h \
	sdk/drmaa/control.c \
	sdk/drmaa/diagnosis.c sdk/drmaa/diagnosis.h \
	sdk/drmaa/follower.c sdk/drmaa/follower.h \
	sdk/drmaa/job_id.c sdk/drmaa/job_id.h \
	sdk/drmaa/listing.c sdk/drmaa/listing.h \
	sdk/drmaa/lists.c sdk/drmaa/lists.h \
	sdk/drmaa/outcome.c sdk/drmaa/outcome.h \
	sdk/drmaa/roster.c sdk/drmaa/roster.h \
	sdk/drmaa/session.c sdk/drmaa/session.h \
	sdk/drmaa/submit.c \
	sdk/drmaa/template.c sdk/drmaa/template.h \
	sdk/drmaa/times.c sdk/drmaa/times.h \
	sdk/drmaa/translation.c sdk/drmaa/translation.h \
	sdk/drmaa/wait.c sdk/drmaa/wait.h
libdrmaa_la_LIBADD = libclient.la
libdrmaa_la_LDFLAGS = $(LIBRARY_LDFLAGS) -avoid-version -shrext .so.1.0 -Wl,-z,nodelete \
	-Wl,--version-script=$(top_srcdir)/sdk/drmaa/libdrmaa.map
EXTRA_DIST += sdk/drmaa/libdrmaa.map

dist_pkgdata_DATA = sdk/plugin.mk

# The examples are installed as sources. `drover plugins new` copies them.
EXTRA_DIST += sdk/examples
sdkexamplesdir = $(pkgdatadir)/examples
dist_sdkexamples_DATA = sdk/examples/Makefile

sdkpolicydir = $(sdkexamplesdir)/policy
sdkpolicy_DATA = sdk/examples/policy/Makefile sdk/examples/policy/test.sh \
	sdk/examples/policy/short_first.c

sdksensordir = $(sdkexamplesdir)/sensor
sdksensor_DATA = sdk/examples/sensor/Makefile sdk/examples/sensor/test.sh \
	sdk/examples/sensor/scratch_space.c

sdkexecutordir = $(sdkexamplesdir)/executor
sdkexecutor_DATA = sdk/examples/executor/Makefile sdk/examples/executor/test.sh \
	sdk/examples/executor/expendable.c

sdkobserverdir = $(sdkexamplesdir)/observer
sdkobserver_DATA = sdk/examples/observer/Makefile sdk/examples/observer/test.sh \
	sdk/examples/observer/failure_log.c

sdkhookdir = $(sdkexamplesdir)/hook
sdkhook_DATA = sdk/examples/hook/Makefile sdk/examples/hook/test.sh \
	sdk/examples/hook/envfile.c

sdkclientdir = $(sdkexamplesdir)/client
sdkclient_DATA = sdk/examples/client/Makefile sdk/examples/client/test.sh \
	sdk/examples/client/run_and_wait.c
