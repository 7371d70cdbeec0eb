# Unit tests, which "make check" builds and runs: a program for each layer, a file for each topic.
# DROVER_TEST_SEED=NUMBER gives the property tests other random choices.
if HAVE_CMOCKA

UNIT_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS) $(SQLITE_CFLAGS) -I$(top_srcdir)/tests/unit \
	-DBUILD_DIRECTORY='"$(abs_top_builddir)"'
UNIT_LIBS = tests/unit/libsupport.la

check_PROGRAMS = \
	tests/unit/test-base tests/unit/test-model tests/unit/test-sched tests/unit/test-wire \
	tests/unit/test-libdrover tests/unit/test-loader
TESTS = $(check_PROGRAMS)

check_LTLIBRARIES = tests/unit/libsupport.la
tests_unit_libsupport_la_SOURCES = \
	tests/unit/support/chance.c tests/unit/support/chance.h tests/unit/support/sandbox.c \
	tests/unit/support/sandbox.h tests/unit/support/test.c tests/unit/support/test.h
tests_unit_libsupport_la_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_libsupport_la_LIBADD = $(CMOCKA_LIBS)

tests_unit_test_base_SOURCES = \
	tests/unit/base/clock.c tests/unit/base/heap.c tests/unit/base/map.c \
	tests/unit/base/dates.c \
	tests/unit/base/text.c tests/unit/base/units.c
tests_unit_test_base_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_base_LDADD = $(UNIT_LIBS) libbase.la

tests_unit_test_model_SOURCES = \
	tests/unit/model/accounting.c \
	tests/unit/model/binding.c \
	tests/unit/model/calendar.c \
	tests/unit/model/checkpoint.c \
	tests/unit/model/condition.c \
	tests/unit/model/condition_random.c \
	tests/unit/model/config.c \
	tests/unit/model/config_check.c \
	tests/unit/model/environment.c \
	tests/unit/model/formula.c \
	tests/unit/model/method.c \
	tests/unit/model/nice.c \
	tests/unit/model/dialect.c \
	tests/unit/model/job.c \
	tests/unit/model/pattern.c \
	tests/unit/model/request.c \
	tests/unit/model/task_map.c \
	tests/unit/model/tasks.c
tests_unit_test_model_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_model_LDADD = $(UNIT_LIBS) libmodel.la libbase.la

tests_unit_test_sched_SOURCES = \
	tests/unit/sched/backfill.c \
	tests/unit/sched/binding.c \
	tests/unit/sched/crowds.c \
	tests/unit/sched/farm.c \
	tests/unit/sched/farm.h \
	tests/unit/sched/gate.c \
	tests/unit/sched/hardware.c \
	tests/unit/sched/hardware.h \
	tests/unit/sched/large_farms.c \
	tests/unit/sched/ledger.c \
	tests/unit/sched/load_changes.c \
	tests/unit/sched/order.c \
	tests/unit/sched/places.c \
	tests/unit/sched/predictive.c \
	tests/unit/sched/preemption.c \
	tests/unit/sched/quotas.c \
	tests/unit/sched/random_binding.c \
	tests/unit/sched/random_quotas.c \
	tests/unit/sched/random_search.c \
	tests/unit/sched/priorities.c \
	tests/unit/sched/random_work.c \
	tests/unit/sched/reservations.c \
	tests/unit/sched/shares.c \
	tests/unit/sched/shapes.c
tests_unit_test_sched_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_sched_LDADD = $(UNIT_LIBS) libloader.la libwire.la

tests_unit_test_wire_SOURCES = \
	tests/unit/wire/channel.c tests/unit/wire/codec.c tests/unit/wire/message.c \
	tests/unit/wire/samples.c tests/unit/wire/samples.h tests/unit/wire/spool.c \
	tests/unit/wire/tunnels.c tests/unit/wire/x11_greeting.c
tests_unit_test_wire_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_wire_LDADD = $(UNIT_LIBS) libwire.la

tests_unit_test_libdrover_SOURCES = \
	tests/unit/libdrover/compose.c tests/unit/libdrover/parameters.c tests/unit/libdrover/words.c
tests_unit_test_libdrover_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_libdrover_LDADD = $(UNIT_LIBS) libclient.la

tests_unit_test_loader_SOURCES = \
	tests/unit/loader/loader.c tests/unit/loader/programs.c tests/unit/loader/stores.c
tests_unit_test_loader_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_loader_LDADD = $(UNIT_LIBS) libloader.la libwire.la $(SQLITE_LIBS)

check_PROGRAMS += tests/unit/test-drmaa
tests_unit_test_drmaa_SOURCES = \
	tests/unit/drmaa/roster.c tests/unit/drmaa/times.c sdk/drmaa/roster.c sdk/drmaa/times.c
tests_unit_test_drmaa_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_drmaa_LDADD = $(UNIT_LIBS) libmodel.la libbase.la

check_PROGRAMS += tests/unit/test-observers
tests_unit_test_observers_SOURCES = \
	tests/unit/observers/inquiry.c $(BADHOST_RULES) \
	tests/unit/observers/outbox.c tests/unit/observers/report_file.c \
	plugins/mail/letter.c plugins/mail/outbox.c plugins/reporting/file.c
tests_unit_test_observers_CPPFLAGS = $(UNIT_CPPFLAGS) -I$(top_srcdir)/plugins
tests_unit_test_observers_LDADD = $(UNIT_LIBS) libbase.la

check_PROGRAMS += tests/unit/test-master
tests_unit_test_master_SOURCES = \
	tests/unit/master/conveyor.c tests/unit/master/dossier.c tests/unit/master/job_table.c \
	tests/unit/master/tokens.c tests/unit/wire/samples.c \
	core/master/conveyor.c core/master/dossier.c core/master/job_table.c core/master/tokens.c
tests_unit_test_master_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_master_LDADD = $(UNIT_LIBS) libwire.la $(UV_LIBS)

check_PROGRAMS += tests/unit/test-sensors
tests_unit_test_sensors_SOURCES = \
	tests/unit/sensors/answer.c tests/unit/sensors/limits.c tests/unit/sensors/logins.c \
	tests/unit/sensors/os_release.c \
	core/execd/sensor_limits.c sensors/load/logins.c sensors/osvendor/os_release.c sensors/script/answer.c
tests_unit_test_sensors_CPPFLAGS = $(UNIT_CPPFLAGS) -I$(top_srcdir)/sensors
tests_unit_test_sensors_LDADD = $(UNIT_LIBS) libmodel.la libbase.la

check_PROGRAMS += tests/unit/test-license
tests_unit_test_license_SOURCES = tests/unit/license/desk.c tests/unit/license/desk.h \
	tests/unit/license/lmstat.c tests/unit/license/random_seats.c tests/unit/license/rules.c \
	tests/unit/model/license.c sensors/flexlm/lmstat.c $(LICENSE_RULES)
tests_unit_test_license_CPPFLAGS = $(UNIT_CPPFLAGS) -I$(top_srcdir)/plugins -I$(top_srcdir)/sensors
tests_unit_test_license_LDADD = $(UNIT_LIBS) libmodel.la libbase.la $(JANSSON_LIBS) -lm

check_PROGRAMS += tests/unit/test-executors
tests_unit_test_executors_SOURCES = tests/unit/executors/binding.c \
	core/shepherd/affinity.c core/shepherd/executors.c core/shepherd/processes.c
tests_unit_test_executors_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_test_executors_LDADD = $(UNIT_LIBS) libloader.la libwire.la

# Plugins for the loader's tests. They bind lazily, as a site's plugin does unless it asks not to.
# Without -rpath, libtool would make no shared object of a library that is not installed.
FIXTURE_LDFLAGS = -module -avoid-version -shared -rpath $(plugindir) -Wl,-z,lazy

check_LTLIBRARIES += tests/unit/fixtures/missing_symbol.la
tests_unit_fixtures_missing_symbol_la_SOURCES = tests/unit/fixtures/missing_symbol.c
tests_unit_fixtures_missing_symbol_la_LDFLAGS = $(FIXTURE_LDFLAGS)

check_LTLIBRARIES += tests/unit/fixtures/no_operation.la
tests_unit_fixtures_no_operation_la_SOURCES = tests/unit/fixtures/no_operation.c
tests_unit_fixtures_no_operation_la_LDFLAGS = $(FIXTURE_LDFLAGS)

check_LTLIBRARIES += tests/unit/fixtures/no_table.la
tests_unit_fixtures_no_table_la_SOURCES = tests/unit/fixtures/no_table.c
tests_unit_fixtures_no_table_la_LDFLAGS = $(FIXTURE_LDFLAGS)

check_LTLIBRARIES += tests/unit/fixtures/older_table.la
tests_unit_fixtures_older_table_la_SOURCES = tests/unit/fixtures/older_table.c
tests_unit_fixtures_older_table_la_LDFLAGS = $(FIXTURE_LDFLAGS)

check_LTLIBRARIES += tests/unit/fixtures/wrong_abi.la
tests_unit_fixtures_wrong_abi_la_SOURCES = tests/unit/fixtures/wrong_abi.c
tests_unit_fixtures_wrong_abi_la_LDFLAGS = $(FIXTURE_LDFLAGS)

endif
