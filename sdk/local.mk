pkginclude_HEADERS = \
	sdk/include/drover/client.h sdk/include/drover/error.h sdk/include/drover/executor.h \
	sdk/include/drover/hook.h \
	sdk/include/drover/observer.h sdk/include/drover/plugin.h sdk/include/drover/policy.h \
	sdk/include/drover/sensor.h sdk/include/drover/store.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = sdk/drover.pc

# The commands link libdrover's code statically, so that the shared library exports only the SDK.
noinst_LTLIBRARIES += libclient.la
libclient_la_SOURCES = \
	sdk/libdrover/catalog.c sdk/libdrover/catalog.h \
	sdk/libdrover/client.c sdk/libdrover/client.h \
	sdk/libdrover/client_jsv.c sdk/libdrover/client_jsv.h \
	sdk/libdrover/compose.c sdk/libdrover/compose.h \
	sdk/libdrover/configure.c sdk/libdrover/configure.h \
	sdk/libdrover/coprocess.c sdk/libdrover/coprocess.h \
	sdk/libdrover/job_classes.c sdk/libdrover/job_classes.h \
	sdk/libdrover/jsv.c sdk/libdrover/jsv.h \
	sdk/libdrover/mentions.c sdk/libdrover/mentions.h \
	sdk/libdrover/option_edits.c sdk/libdrover/option_edits.h \
	sdk/libdrover/option_values.c sdk/libdrover/option_values.h \
	sdk/libdrover/options.c sdk/libdrover/options.h \
	sdk/libdrover/parameters.c sdk/libdrover/parameters.h \
	sdk/libdrover/public.c \
	sdk/libdrover/revisions.c sdk/libdrover/revisions.h \
	sdk/libdrover/variables.c sdk/libdrover/variables.h \
	sdk/libdrover/words.c sdk/libdrover/words.h
libclient_la_LIBADD = libwire.la

lib_LTLIBRARIES = libdrover.la
libdrover_la_SOURCES =
libdrover_la_LIBADD = libclient.la
libdrover_la_LDFLAGS = $(AM_LDFLAGS) -version-info 1:0:0 \
	-Wl,--version-script=$(top_srcdir)/sdk/libdrover/libdrover.map
EXTRA_DIST += sdk/libdrover/libdrover.map
