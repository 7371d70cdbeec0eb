# One Makefile builds everything. Each directory's local.mk says what is built from it.
ACLOCAL_AMFLAGS = -I m4

plugindir = $(pkglibdir)

# Plugins get only these, so a plugin that includes a core header does not compile.
SDK_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/sdk/include
AM_CPPFLAGS = $(SDK_CPPFLAGS) -I$(top_srcdir)/core -I$(top_srcdir)/sdk \
	-DDROVER_PREFIX='"$(prefix)"' -DDROVER_BINDIR='"$(bindir)"' -DDROVER_SBINDIR='"$(sbindir)"' \
	-DDROVER_LIBEXECDIR='"$(pkglibexecdir)"' -DDROVER_PLUGINDIR='"$(plugindir)"' \
	-DDROVER_DATADIR='"$(pkgdatadir)"' -DDROVER_LIBDIR='"$(libdir)"' \
	$(UV_CFLAGS) $(MSGPACK_CFLAGS) $(JANSSON_CFLAGS) $(TLS_CFLAGS) $(PCRE_CFLAGS) $(CONFIG_CFLAGS) \
	$(XAU_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-fstack-protector-strong $(WERROR) $(SANITIZERS)
# Binding at start-up spares every forked shepherd from resolving the same symbols again.
LIBRARY_LDFLAGS = -Wl,--as-needed -Wl,-z,now
AM_LDFLAGS = $(LIBRARY_LDFLAGS) $(PROGRAM_LDFLAGS)

PLUGIN_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -include $(top_srcdir)/sdk/bundled.h
PLUGIN_LDFLAGS = $(LIBRARY_LDFLAGS) -module -avoid-version -shared

noinst_LTLIBRARIES =
plugin_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = .ci .clang-format .clang-tidy .gitignore .luacheckrc autogen.sh quickstart LICENSE \
	README.md CONTRIBUTING.md docs packaging tests

include core/local.mk
include core/doctor/local.mk
include core/top/local.mk
include core/web/local.mk
include sdk/local.mk
include policies/local.mk
include sensors/local.mk
include executors/local.mk
include plugins/local.mk
include tests/bench/local.mk
include docs/local.mk
include packaging/local.mk
include tests/unit/local.mk

# The one program is every command. Plugins are opened by their .so, so their .la files can go.
COMMANDS = qacct qalter qconf qdel qhold qhost qlogin qmod qquota qrdel qresub qrls qrsh qrstat \
	qrsub qselect qstat qsub
COMMANDS += bhist bhosts bjobs bkill bmod bpeek bqueues bresume bstop bsub lshosts lsid lsload

DRMAA_LINKS = libdrmaa.so libdrmaa.so.1

install-exec-hook:
	cd '$(DESTDIR)$(bindir)' && for name in $(COMMANDS); do rm -f $$name && $(LN_S) drover $$name; done
	cd '$(DESTDIR)$(libdir)' && for name in $(DRMAA_LINKS); do rm -f $$name && $(LN_S) libdrmaa.so.1.0 $$name; done

install-data-hook: install-completion-links
	rm -f '$(DESTDIR)$(plugindir)'/*.la

uninstall-local: uninstall-completion-links
	for name in $(DRMAA_LINKS); do rm -f '$(DESTDIR)$(libdir)'/$$name; done
	for name in $(COMMANDS); do rm -f '$(DESTDIR)$(bindir)'/$$name; done
	for name in $(plugin_LTLIBRARIES); do rm -f '$(DESTDIR)$(plugindir)'/`basename $$name .la`.so; done

# Whole directories are distributed, and a build in the source tree leaves things in them.
dist-hook:
	chmod -R u+w '$(distdir)'
	cd '$(distdir)' && rm -f $(CLEANFILES) $(MOSTLYCLEANFILES) $(check_PROGRAMS) $(noinst_PROGRAMS)
	cd '$(distdir)' && find . \( -name .deps -o -name .libs \
		-o -name .dirstamp -o -name __pycache__ -o -name .mypy_cache -o -name '*.o' -o -name '*.l[oa]' \
		-o -name '*.log' -o -name '*.trs' -o -name '*~' \) -prune -exec rm -rf {} +
