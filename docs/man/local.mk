# Each man page is made from its Markdown here, and from what the built programs say of themselves.
man_MANS = \
	docs/man/qacct.1 docs/man/qalter.1 docs/man/qconf.1 docs/man/qdel.1 docs/man/qhold.1 \
	docs/man/qhost.1 docs/man/qlogin.1 docs/man/qmod.1 docs/man/qquota.1 docs/man/qrdel.1 \
	docs/man/qresub.1 docs/man/qrls.1 docs/man/qrsh.1 docs/man/qrstat.1 docs/man/qrsub.1 \
	docs/man/qselect.1 docs/man/qstat.1 docs/man/qsub.1 \
	docs/man/bhist.1 docs/man/bhosts.1 docs/man/bjobs.1 docs/man/bkill.1 docs/man/bmod.1 \
	docs/man/bpeek.1 docs/man/bqueues.1 docs/man/bresume.1 docs/man/bstop.1 docs/man/bsub.1 \
	docs/man/lshosts.1 docs/man/lsid.1 docs/man/lsload.1 \
	docs/man/drover.1 docs/man/drover-backup.1 docs/man/drover-config.1 docs/man/drover-doctor.1 \
	docs/man/drover-events.1 docs/man/drover-failover.1 docs/man/drover-hook.1 \
	docs/man/drover-host.1 docs/man/drover-import.1 docs/man/drover-init.1 docs/man/drover-join.1 \
	docs/man/drover-license.1 docs/man/drover-logs.1 docs/man/drover-maintenance.1 \
	docs/man/drover-plugins.1 docs/man/drover-report.1 docs/man/drover-restore.1 \
	docs/man/drover-run.1 docs/man/drover-shares.1 docs/man/drover-simulate.1 \
	docs/man/drover-start.1 docs/man/drover-status.1 docs/man/drover-stop.1 docs/man/drover-store.1 \
	docs/man/drover-top.1 docs/man/drover-why.1 \
	docs/man/droverd.8 docs/man/drover-execd.8 docs/man/drover.conf.5 docs/man/drover-settings.5
if HAVE_HTTP
man_MANS += docs/man/drover-web.1
endif

MOSTLYCLEANFILES = $(man_MANS)

$(man_MANS): Makefile $(bin_PROGRAMS) $(sbin_PROGRAMS) $(pkglibexec_PROGRAMS) \
	docs/man/make-page docs/man/assemble.awk docs/man/help.awk docs/man/roff.awk \
	docs/man/parts/client.md docs/man/parts/hold-status.md docs/man/parts/lsf-status.md \
	docs/man/parts/request-files.md docs/man/parts/root.md docs/man/parts/session-status.md \
	docs/man/parts/status.md

MAKE_PAGE = $(MKDIR_P) docs/man && \
	$(SHELL) $(srcdir)/docs/man/make-page $< $@ . '$(VERSION)' '$(docdir)/docs' >$@.new && \
	mv $@.new $@

.md.1:
	$(AM_V_GEN)$(MAKE_PAGE)
.md.5:
	$(AM_V_GEN)$(MAKE_PAGE)
.md.8:
	$(AM_V_GEN)$(MAKE_PAGE)
