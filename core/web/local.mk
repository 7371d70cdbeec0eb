# drover-web, the program behind "drover web", and the console's files.
if HAVE_HTTP
pkglibexec_PROGRAMS += drover-web
drover_web_SOURCES = \
	core/web/assets.c core/web/assets.h \
	core/web/census.c core/web/census.h \
	core/web/command.c core/web/command.h \
	core/web/desk.c core/web/desk.h \
	core/web/endings.c core/web/endings.h \
	core/web/entry.c core/web/entry.h \
	core/web/exchange.c core/web/exchange.h \
	core/web/gate.c core/web/gate.h \
	core/web/inquiries.h \
	core/web/job_inquiry.c \
	core/web/listener.c core/web/listener.h \
	core/web/main.c \
	core/web/metrics.c \
	core/web/options.c core/web/options.h \
	core/web/privileges.c core/web/privileges.h \
	core/web/report_inquiry.c \
	core/web/routes.c core/web/routes.h \
	core/web/search.c \
	core/web/series.c core/web/series.h \
	core/web/server.c core/web/server.h \
	core/web/snapshot.c core/web/snapshot.h \
	core/web/views.c core/web/views.h \
	core/web/watch.c core/web/watch.h
drover_web_CFLAGS = $(AM_CFLAGS) $(HTTP_CFLAGS) -pthread
drover_web_LDADD = libcli.a libclient.la $(HTTP_LIBS) $(JANSSON_LIBS) $(TLS_LIBS)

consoledir = $(pkgdatadir)/console
dist_console_DATA = \
	core/web/console/api.js \
	core/web/console/charts.js \
	core/web/console/dom.js \
	core/web/console/format.js \
	core/web/console/host.js \
	core/web/console/hosts.js \
	core/web/console/icon.svg \
	core/web/console/index.html \
	core/web/console/job.js \
	core/web/console/jobs.js \
	core/web/console/layout.css \
	core/web/console/licenses.js \
	core/web/console/main.js \
	core/web/console/overview.js \
	core/web/console/pages.css \
	core/web/console/queues.js \
	core/web/console/reports.js \
	core/web/console/route.js \
	core/web/console/shares.js \
	core/web/console/sign-in.js \
	core/web/console/tallies.js \
	core/web/console/task-table.js \
	core/web/console/timeline.js \
	core/web/console/users.js \
	core/web/console/widgets.css \
	core/web/console/widgets.js
endif
EXTRA_DIST += core/web/console.d.ts core/web/jsconfig.json
