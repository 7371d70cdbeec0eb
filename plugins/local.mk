plugin_LTLIBRARIES += mail.la
mail_la_SOURCES = plugins/mail/letter.c plugins/mail/letter.h plugins/mail/mail.c \
	plugins/mail/mailer.c plugins/mail/mailer.h plugins/mail/outbox.c plugins/mail/outbox.h
mail_la_CPPFLAGS = $(SDK_CPPFLAGS)
mail_la_CFLAGS = $(PLUGIN_CFLAGS)
mail_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += alerts.la
alerts_la_SOURCES = plugins/alerts/alerts.c plugins/alerts/notice.c plugins/alerts/notice.h
alerts_la_CPPFLAGS = $(SDK_CPPFLAGS)
alerts_la_CFLAGS = $(PLUGIN_CFLAGS)
alerts_la_LDFLAGS = $(PLUGIN_LDFLAGS)

BADHOST_RULES = plugins/badhost/inquiry.c plugins/badhost/inquiry.h \
	plugins/badhost/track_record.c plugins/badhost/track_record.h

plugin_LTLIBRARIES += badhost.la
badhost_la_SOURCES = $(BADHOST_RULES) plugins/badhost/badhost.c
badhost_la_CPPFLAGS = $(SDK_CPPFLAGS)
badhost_la_CFLAGS = $(PLUGIN_CFLAGS)
badhost_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += cloud.la
cloud_la_SOURCES = plugins/cloud/cloud.c
cloud_la_CPPFLAGS = $(SDK_CPPFLAGS)
cloud_la_CFLAGS = $(PLUGIN_CFLAGS)
cloud_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += reporting.la
reporting_la_SOURCES = plugins/reporting/file.c plugins/reporting/file.h \
	plugins/reporting/params.c plugins/reporting/params.h plugins/reporting/records.c \
	plugins/reporting/records.h plugins/reporting/reporting.c plugins/reporting/writer.c \
	plugins/reporting/writer.h
reporting_la_CPPFLAGS = $(SDK_CPPFLAGS)
reporting_la_CFLAGS = $(PLUGIN_CFLAGS)
reporting_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += sqlite.la
sqlite_la_SOURCES = plugins/sqlite/appends.c plugins/sqlite/appends.h \
	plugins/sqlite/database.c plugins/sqlite/database.h \
	plugins/sqlite/file_system.c plugins/sqlite/file_system.h \
	plugins/sqlite/gathering.c plugins/sqlite/gathering.h \
	plugins/sqlite/held_writes.c plugins/sqlite/held_writes.h \
	plugins/sqlite/query.c plugins/sqlite/query.h \
	plugins/sqlite/read_ahead.c plugins/sqlite/read_ahead.h plugins/sqlite/sqlite.c \
	plugins/sqlite/views.c plugins/sqlite/views.h
sqlite_la_CPPFLAGS = $(SDK_CPPFLAGS) $(SQLITE_CFLAGS)
sqlite_la_CFLAGS = $(PLUGIN_CFLAGS)
sqlite_la_LDFLAGS = $(PLUGIN_LDFLAGS)
sqlite_la_LIBADD = $(SQLITE_LIBS)

plugin_LTLIBRARIES += lua.la
lua_la_SOURCES = plugins/lua/hook.c plugins/lua/runtime.c plugins/lua/runtime.h
lua_la_CPPFLAGS = $(SDK_CPPFLAGS) $(LUA_CFLAGS)
lua_la_CFLAGS = $(PLUGIN_CFLAGS)
lua_la_LDFLAGS = $(PLUGIN_LDFLAGS)
lua_la_LIBADD = $(LUA_LIBS) -lm

plugin_LTLIBRARIES += lua_policy.la
lua_policy_la_SOURCES = plugins/lua/policy.c plugins/lua/runtime.c plugins/lua/runtime.h
lua_policy_la_CPPFLAGS = $(SDK_CPPFLAGS) $(LUA_CFLAGS)
lua_policy_la_CFLAGS = $(PLUGIN_CFLAGS)
lua_policy_la_LDFLAGS = $(PLUGIN_LDFLAGS)
lua_policy_la_LIBADD = $(LUA_LIBS) -lm

LICENSE_RULES = plugins/license/allot.c plugins/license/allot.h \
	plugins/license/basics.c plugins/license/basics.h plugins/license/book.c plugins/license/book.h \
	plugins/license/fields.c plugins/license/fields.h \
	plugins/license/history.c plugins/license/history.h \
	plugins/license/reconcile.c plugins/license/reconcile.h

plugin_LTLIBRARIES += license.la
license_la_SOURCES = $(LICENSE_RULES) plugins/license/license.c plugins/license/clients.c \
	plugins/license/commands.c plugins/license/office.c plugins/license/office.h \
	plugins/license/readings.c plugins/license/status.c plugins/license/uplink.c
license_la_CPPFLAGS = $(SDK_CPPFLAGS) $(JANSSON_CFLAGS)
license_la_CFLAGS = $(PLUGIN_CFLAGS)
license_la_LDFLAGS = $(PLUGIN_LDFLAGS)
license_la_LIBADD = $(JANSSON_LIBS) -lm

hookexampledir = $(pkgdatadir)/hooks
dist_hookexample_DATA = plugins/lua/examples/health.lua plugins/lua/examples/route.lua \
	plugins/lua/examples/run-time.lua plugins/lua/examples/scratch.lua \
	plugins/lua/examples/terminate.lua

if HAVE_POSTGRES
plugin_LTLIBRARIES += postgres.la
postgres_la_SOURCES = plugins/postgres/columns.c plugins/postgres/columns.h \
	plugins/postgres/connection.c plugins/postgres/connection.h plugins/postgres/postgres.c \
	plugins/postgres/query.c plugins/postgres/query.h \
	plugins/postgres/views.c plugins/postgres/views.h
postgres_la_CPPFLAGS = $(SDK_CPPFLAGS) $(PQ_CFLAGS) $(JANSSON_CFLAGS)
postgres_la_CFLAGS = $(PLUGIN_CFLAGS)
postgres_la_LDFLAGS = $(PLUGIN_LDFLAGS)
postgres_la_LIBADD = $(PQ_LIBS) $(JANSSON_LIBS)
endif
