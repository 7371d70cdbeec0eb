# LSF's commands are part of the one program.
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
