# drover-top, the program behind "drover top". The commands are static, and so do without curses.
pkglibexec_PROGRAMS += drover-top
drover_top_SOURCES = \
	core/top/board.c core/top/board.h \
	core/top/live.c core/top/live.h \
	core/top/main.c \
	core/top/paint.c core/top/paint.h \
	core/top/pane.c core/top/pane.h \
	core/top/places.c core/top/places.h \
	core/top/plain.c core/top/plain.h \
	core/top/screen.c core/top/screen.h \
	core/top/survey.c core/top/survey.h \
	core/top/table.c core/top/table.h \
	core/top/terminal.c core/top/terminal.h \
	core/top/users.c core/top/users.h
drover_top_CPPFLAGS = $(AM_CPPFLAGS) $(CURSES_CFLAGS)
drover_top_LDADD = libcli.a libclient.la $(CURSES_LIBS)
