# The commands are one program, which looks at the name that it was run by.
bin_PROGRAMS = drover
drover_LDADD = libcli.a libclient.la $(JANSSON_LIBS) $(CONFIG_LIBS) $(XAU_LIBS)
drover_LDFLAGS = $(AM_LDFLAGS) $(COMMAND_LDFLAGS)

# What the commands share with the programs behind "drover simulate", "drover web" and the like.
noinst_LIBRARIES = libcli.a
libcli_a_SOURCES = \
	core/cli/capture.c core/cli/capture.h \
	core/cli/cli.c core/cli/cli.h \
	core/cli/config/doubts.c core/cli/config/doubts.h \
	core/cli/config/files.c core/cli/config/files.h \
	core/cli/config/reader.c core/cli/config/reader.h \
	core/cli/drover/cluster_directory.c core/cli/drover/cluster_directory.h \
	core/cli/drover/daemons.c \
	core/cli/flags.c core/cli/flags.h \
	core/cli/json.c core/cli/json.h \
	core/cli/queues.c core/cli/queues.h \
	core/cli/xml.c core/cli/xml.h

# What several commands share.
drover_SOURCES = \
	core/cli/accounting_reader.c core/cli/accounting_reader.h \
	core/cli/control.c core/cli/control.h \
	core/cli/job_detail.c core/cli/job_detail.h \
	core/cli/job_detail_binding.c core/cli/job_detail_binding.h \
	core/cli/job_detail_xml.c \
	core/cli/job_output.c core/cli/job_output.h \
	core/cli/main.c \
	core/cli/outline.c core/cli/outline.h \
	core/cli/reservations.c core/cli/reservations.h \
	core/cli/submit.c core/cli/submit.h \
	core/cli/waiting.c core/cli/waiting.h

# Grid Engine's smaller commands.
drover_SOURCES += \
	core/cli/sge/failed_tasks.c core/cli/sge/failed_tasks.h \
	core/cli/sge/qacct.c core/cli/sge/qacct.h \
	core/cli/sge/qacct_record.c \
	core/cli/sge/qacct_summary.c \
	core/cli/sge/qalter.c \
	core/cli/sge/qalter_report.c core/cli/sge/qalter_report.h \
	core/cli/sge/qdel.c \
	core/cli/sge/qmod.c \
	core/cli/sge/qquota.c \
	core/cli/sge/qrdel.c \
	core/cli/sge/qresub.c \
	core/cli/sge/qrstat.c \
	core/cli/sge/qrsub.c \
	core/cli/sge/qselect.c \
	core/cli/sge/qsub.c

# qhost.
drover_SOURCES += \
	core/cli/qhost/qhost.c core/cli/qhost/qhost.h \
	core/cli/qhost/text.c \
	core/cli/qhost/values.c \
	core/cli/qhost/xml.c

# qstat.
drover_SOURCES += \
	core/cli/qstat/describe.c \
	core/cli/qstat/json.c \
	core/cli/qstat/list.c \
	core/cli/qstat/qstat.c core/cli/qstat/qstat.h \
	core/cli/qstat/text.c \
	core/cli/qstat/xml.c

# qconf.
drover_SOURCES += \
	core/cli/qconf/attributes.c \
	core/cli/qconf/change.c core/cli/qconf/change.h \
	core/cli/qconf/complexes.c \
	core/cli/qconf/differences.c \
	core/cli/qconf/editor.c core/cli/qconf/editor.h \
	core/cli/qconf/listing.c core/cli/qconf/listing.h \
	core/cli/qconf/members.c \
	core/cli/qconf/objects.c \
	core/cli/qconf/options.c \
	core/cli/qconf/qconf.c core/cli/qconf/qconf.h \
	core/cli/qconf/queues.c \
	core/cli/qconf/quota_rules.c core/cli/qconf/quota_rules.h \
	core/cli/qconf/quotas.c \
	core/cli/qconf/show.c \
	core/cli/qconf/text.c core/cli/qconf/text.h \
	core/cli/qconf/tree_change.c \
	core/cli/qconf/tree_show.c \
	core/cli/qconf/tree_text.c core/cli/qconf/tree_text.h

# qrsh and qlogin, and their end of a session.
drover_SOURCES += \
	core/cli/qrsh/qlogin.c \
	core/cli/qrsh/qrsh.c core/cli/qrsh/qrsh.h \
	core/cli/qrsh/session.c core/cli/qrsh/session.h \
	core/cli/qrsh/session_plan.c core/cli/qrsh/session_plan.h \
	core/cli/qrsh/terminal.c core/cli/qrsh/terminal.h \
	core/cli/qrsh/x11.c core/cli/qrsh/x11.h \
	core/cli/qrsh/x11_server.c core/cli/qrsh/x11_server.h

# LSF's commands.
drover_SOURCES += \
	core/cli/lsf/bhist.c \
	core/cli/lsf/bhosts.c \
	core/cli/lsf/bjobs.c \
	core/cli/lsf/bkill.c \
	core/cli/lsf/bmod.c \
	core/cli/lsf/bpeek.c \
	core/cli/lsf/bqueues.c \
	core/cli/lsf/bsub.c \
	core/cli/lsf/census.c core/cli/lsf/census.h \
	core/cli/lsf/commands.c core/cli/lsf/commands.h \
	core/cli/lsf/conditions.c core/cli/lsf/conditions.h \
	core/cli/lsf/draft.c core/cli/lsf/draft.h \
	core/cli/lsf/entry.c core/cli/lsf/entry.h \
	core/cli/lsf/filter.c core/cli/lsf/filter.h \
	core/cli/lsf/following.c core/cli/lsf/following.h \
	core/cli/lsf/hosts.c core/cli/lsf/hosts.h \
	core/cli/lsf/job_fields.c core/cli/lsf/job_fields.h \
	core/cli/lsf/job_report.c core/cli/lsf/job_report.h \
	core/cli/lsf/listing.c core/cli/lsf/listing.h \
	core/cli/lsf/lsload.c \
	core/cli/lsf/merging.c core/cli/lsf/merging.h \
	core/cli/lsf/old_cluster.c core/cli/lsf/old_cluster.h \
	core/cli/lsf/option_values.c core/cli/lsf/option_values.h \
	core/cli/lsf/options.c core/cli/lsf/options.h \
	core/cli/lsf/places.c core/cli/lsf/places.h \
	core/cli/lsf/request.c core/cli/lsf/request.h \
	core/cli/lsf/requirements.c core/cli/lsf/requirements.h \
	core/cli/lsf/rusage.c core/cli/lsf/rusage.h \
	core/cli/lsf/site.c core/cli/lsf/site.h \
	core/cli/lsf/table.c core/cli/lsf/table.h

# The subcommands of drover.
drover_SOURCES += \
	core/cli/drover/backup.c \
	core/cli/drover/causes.c core/cli/drover/causes.h \
	core/cli/drover/config.c core/cli/drover/config.h \
	core/cli/drover/config_files.c \
	core/cli/drover/config_log.c \
	core/cli/drover/control.c \
	core/cli/drover/drain.c \
	core/cli/drover/drover.c core/cli/drover/drover.h \
	core/cli/drover/events.c \
	core/cli/drover/failover.c \
	core/cli/drover/helpers.c \
	core/cli/drover/host.c core/cli/drover/host.h \
	core/cli/drover/import.c \
	core/cli/drover/init.c \
	core/cli/drover/join.c \
	core/cli/drover/license.c core/cli/drover/license.h \
	core/cli/drover/license_config.c \
	core/cli/drover/license_links.c \
	core/cli/drover/license_reports.c \
	core/cli/drover/license_seats.c \
	core/cli/drover/logs.c \
	core/cli/drover/maintenance.c \
	core/cli/drover/report.c \
	core/cli/drover/report_output.c core/cli/drover/report_output.h \
	core/cli/drover/run.c \
	core/cli/drover/shares.c \
	core/cli/drover/store.c \
	core/cli/drover/why.c

# A configuration as libconfig files.
drover_SOURCES += \
	core/cli/config/diff.c core/cli/config/diff.h \
	core/cli/config/reference.c \
	core/cli/config/replacement.c \
	core/cli/config/writer.c core/cli/config/writer.h

# drover import.
drover_SOURCES += \
	core/cli/import/config.c \
	core/cli/import/history.c \
	core/cli/import/import.h \
	core/cli/import/objects.c \
	core/cli/import/repair.c \
	core/cli/import/source.c
