# What ties Drover into a system: units, log rotation and completion. And "make deb".

# systemd looks here under /usr and /usr/local.
systemdunitdir = $(prefix)/lib/systemd/system
UNITS = packaging/units/droverd.service packaging/units/drover-execd.service \
	packaging/units/drover-jobs.service
if HAVE_HTTP
UNITS += packaging/units/drover-web.service
endif
systemdunit_DATA = $(UNITS)
UNIT_TEMPLATES = packaging/systemd/droverd.service packaging/systemd/drover-execd.service \
	packaging/systemd/drover-jobs.service packaging/systemd/drover-web.service

# In the source they name programs with no directory, which systemd takes only under those two.
$(UNITS): Makefile $(UNIT_TEMPLATES)
	$(AM_V_GEN)$(MKDIR_P) packaging/units && sed \
		-e 's|^ExecStart=drover |ExecStart=$(bindir)/drover |' \
		-e 's|^ExecStart=drover|ExecStart=$(sbindir)/drover|' \
		'$(srcdir)/packaging/systemd/'`basename $@` >$@

# Not in /etc, where another installation would overwrite what a site has changed.
systemdir = $(pkgdatadir)/system
system_DATA = packaging/logrotate.conf packaging/needrestart.conf

pkgdata_SCRIPTS = packaging/completion/list-words
bashcompletiondir = $(datadir)/bash-completion/completions
bashcompletion_DATA = packaging/completion/drover
zshcompletiondir = $(datadir)/zsh/site-functions
zshcompletion_DATA = packaging/completion/_drover

packaging/completion/_drover: Makefile $(srcdir)/packaging/completion/drover.zsh
	$(AM_V_GEN)$(MKDIR_P) packaging/completion && \
		{ echo '#compdef drover $(COMMANDS)' && cat '$(srcdir)/packaging/completion/drover.zsh'; } >$@

# bash-completion loads the file that has a command's name.
install-completion-links:
	cd '$(DESTDIR)$(bashcompletiondir)' && for name in $(COMMANDS); do rm -f $$name && $(LN_S) drover $$name; done

uninstall-completion-links:
	for name in $(COMMANDS); do rm -f '$(DESTDIR)$(bashcompletiondir)'/$$name; done

CLEANFILES += $(UNITS) packaging/completion/_drover

deb: dist-gzip
	'$(srcdir)/packaging/make-debs' $(distdir).tar.gz $(VERSION) debs

distclean-local:
	rm -rf debs

.PHONY: deb install-completion-links uninstall-completion-links
