plugin_LTLIBRARIES += mail.la
mail_la_SOURCES = plugins/mail/mail.c
mail_la_CPPFLAGS = $(SDK_CPPFLAGS)
mail_la_CFLAGS = $(PLUGIN_CFLAGS)
mail_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += sqlite.la
sqlite_la_SOURCES = plugins/sqlite/sqlite.c
sqlite_la_CPPFLAGS = $(SDK_CPPFLAGS) $(SQLITE_CFLAGS)
sqlite_la_CFLAGS = $(PLUGIN_CFLAGS)
sqlite_la_LDFLAGS = $(PLUGIN_LDFLAGS)
sqlite_la_LIBADD = $(SQLITE_LIBS)
