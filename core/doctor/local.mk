# drover-doctor, the program behind "drover doctor". It loads plugins and looks up names, which the
# static commands cannot.
pkglibexec_PROGRAMS += drover-doctor
drover_doctor_SOURCES = \
	core/doctor/checks.h \
	core/doctor/clocks.c \
	core/doctor/daemons.c \
	core/doctor/disk.c \
	core/doctor/exam.c core/doctor/exam.h \
	core/doctor/keys.c \
	core/doctor/main.c \
	core/doctor/names.c \
	core/doctor/permissions.c \
	core/doctor/plugins.c \
	core/doctor/programs.c \
	core/doctor/report.c core/doctor/report.h \
	core/doctor/versions.c \
	core/workshop/probe.c
drover_doctor_LDADD = libcli.a libloader.la libnet.la libloop.la libclient.la $(JANSSON_LIBS)
