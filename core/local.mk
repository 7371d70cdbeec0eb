# The layers are libraries that are linked into the programs. libuv is kept apart, in libloop, so
# that the commands and the shepherd start without it.
noinst_LTLIBRARIES += libbase.la libmodel.la libsched.la libwire.la libloop.la libloader.la

libbase_la_SOURCES = \
	core/base/arena.c core/base/arena.h \
	core/base/array.c core/base/array.h \
	core/base/buffer.c core/base/buffer.h \
	core/base/caseless.h \
	core/base/clock.c core/base/clock.h \
	core/base/config_text.c core/base/config_text.h \
	core/base/dates.c core/base/dates.h \
	core/base/error.c core/base/error.h \
	core/base/files.c core/base/files.h \
	core/base/heap.c core/base/heap.h \
	core/base/hex.c core/base/hex.h \
	core/base/log.c core/base/log.h \
	core/base/map.c core/base/map.h \
	core/base/memory.c core/base/memory.h \
	core/base/paths.c core/base/paths.h \
	core/base/random.c core/base/random.h \
	core/base/record.c core/base/record.h \
	core/base/record_weight.c core/base/record_weight.h \
	core/base/saved_text.c core/base/saved_text.h \
	core/base/spelling.c core/base/spelling.h \
	core/base/text.c core/base/text.h \
	core/base/units.c core/base/units.h

libmodel_la_SOURCES = \
	core/model/access.c core/model/access.h \
	core/model/accounting.c core/model/accounting.h \
	core/model/accounting_line.c \
	core/model/accounting_parse.c \
	core/model/assignment.c core/model/assignment.h \
	core/model/binding.c core/model/binding.h \
	core/model/builtin_resources.c \
	core/model/calendar.c core/model/calendar.h \
	core/model/calendar_syntax.c \
	core/model/changes.c core/model/changes.h \
	core/model/checkpoint.c core/model/checkpoint.h \
	core/model/closure.c core/model/closure.h \
	core/model/cluster.c core/model/cluster.h \
	core/model/cluster_build.c \
	core/model/complexes.c core/model/complexes.h \
	core/model/condition.c core/model/condition.h \
	core/model/condition_test.c core/model/condition_test.h \
	core/model/config.c core/model/config.h \
	core/model/config_check.c \
	core/model/config_kinds.c core/model/config_kinds.h \
	core/model/config_names.c \
	core/model/config_value.c core/model/config_value.h \
	core/model/containment.c core/model/containment.h \
	core/model/dialect.c core/model/dialect.h \
	core/model/environment.c core/model/environment.h \
	core/model/event.c core/model/event.h \
	core/model/expression.c core/model/expression.h \
	core/model/formula.c core/model/formula.h \
	core/model/formula_value.c \
	core/model/hook_name.c core/model/hook_name.h \
	core/model/host_groups.c core/model/host_groups.h \
	core/model/id_map.c core/model/id_map.h \
	core/model/id_map_check.c core/model/id_map_check.h \
	core/model/inventory.c core/model/inventory.h \
	core/model/job.c core/model/job.h \
	core/model/job_summary.c core/model/job_summary.h \
	core/model/jsv_url.c core/model/jsv_url.h \
	core/model/layout.c core/model/layout.h \
	core/model/license.c core/model/license.h \
	core/model/license_check.c \
	core/model/load.c core/model/load.h \
	core/model/lsf_params.c core/model/lsf_params.h \
	core/model/lsf_words.c core/model/lsf_words.h \
	core/model/method.c core/model/method.h \
	core/model/newcomer.c core/model/newcomer.h \
	core/model/nice.c core/model/nice.h \
	core/model/offer.c core/model/offer.h \
	core/model/outlet.c core/model/outlet.h \
	core/model/pattern.c core/model/pattern.h \
	core/model/queue_names.c core/model/queue_names.h \
	core/model/quota.c core/model/quota.h \
	core/model/quota_limit.c core/model/quota_limit.h \
	core/model/quota_rule.c core/model/quota_rule.h \
	core/model/regex.c core/model/regex.h \
	core/model/request.c core/model/request.h \
	core/model/request_slots.c \
	core/model/reservation.c core/model/reservation.h \
	core/model/reservation_record.c core/model/reservation_record.h \
	core/model/resource.c core/model/resource.h \
	core/model/run.c core/model/run.h \
	core/model/sensor_settings.c core/model/sensor_settings.h \
	core/model/setting.c core/model/setting.h \
	core/model/share_layout.c \
	core/model/share_settings.c \
	core/model/shares.h \
	core/model/standing.c core/model/standing.h \
	core/model/subordinate_list.c core/model/subordinate_list.h \
	core/model/subordinate_list_check.c \
	core/model/subordination.c core/model/subordination.h \
	core/model/supply.c core/model/supply.h \
	core/model/tasks.c core/model/tasks.h \
	core/model/tenure.c core/model/tenure.h
libmodel_la_LIBADD = $(PCRE_LIBS) -lm

libsched_la_SOURCES = \
	core/sched/assigner.c core/sched/assigner.h \
	core/sched/attempt.c core/sched/attempt.h \
	core/sched/backlog.c core/sched/backlog.h \
	core/sched/booking.c core/sched/booking.h \
	core/sched/candidates.c core/sched/candidates.h \
	core/sched/claimant.c core/sched/claimant.h \
	core/sched/core_choice.c core/sched/core_choice.h \
	core/sched/demand.c core/sched/demand.h \
	core/sched/forecast.c core/sched/forecast.h \
	core/sched/job_scope.c core/sched/job_scope.h \
	core/sched/ledger.c core/sched/ledger.h \
	core/sched/lineup.c core/sched/lineup.h \
	core/sched/lot.c core/sched/lot.h \
	core/sched/lot_record.c core/sched/lot_record.h \
	core/sched/match.c core/sched/match.h \
	core/sched/meter.c core/sched/meter.h \
	core/sched/need.c core/sched/need.h \
	core/sched/obstacles.c core/sched/obstacles.h \
	core/sched/occupancy.c core/sched/occupancy.h \
	core/sched/opening.c core/sched/opening.h \
	core/sched/overload.c core/sched/overload.h \
	core/sched/pass.c core/sched/pass.h \
	core/sched/preemption.c core/sched/preemption.h \
	core/sched/quota_check.c core/sched/quota_check.h \
	core/sched/quota_wait.c core/sched/quota_wait.h \
	core/sched/ranking.c core/sched/ranking.h \
	core/sched/reserved.c core/sched/reserved.h \
	core/sched/refusals.c core/sched/refusals.h \
	core/sched/room.c core/sched/room.h \
	core/sched/screen.c core/sched/screen.h \
	core/sched/standings.c core/sched/standings.h \
	core/sched/sensed.c core/sched/sensed.h \
	core/sched/share_tree.c core/sched/share_tree.h \
	core/sched/shortage.c core/sched/shortage.h \
	core/sched/shortlist.c core/sched/shortlist.h \
	core/sched/sieve.c core/sched/sieve.h \
	core/sched/slotwise.c core/sched/slotwise.h \
	core/sched/suitability.c core/sched/suitability.h \
	core/sched/sweep.c core/sched/sweep.h \
	core/sched/taking.c core/sched/taking.h \
	core/sched/tenancy.c core/sched/tenancy.h \
	core/sched/timeline.c core/sched/timeline.h \
	core/sched/vacancy.c core/sched/vacancy.h

libwire_la_SOURCES = \
	core/wire/address.c core/wire/address.h \
	core/wire/broker_messages.c core/wire/broker_messages.h \
	core/wire/channel.c core/wire/channel.h \
	core/wire/client_messages.c core/wire/client_messages.h \
	core/wire/codec.c core/wire/codec.h \
	core/wire/codec_deal.c core/wire/codec_deal.h \
	core/wire/contact.c core/wire/contact.h \
	core/wire/farm_messages.c core/wire/farm_messages.h \
	core/wire/hook_messages.c core/wire/hook_messages.h \
	core/wire/host_messages.c core/wire/host_messages.h \
	core/wire/import_messages.c core/wire/import_messages.h \
	core/wire/message.c core/wire/message.h \
	core/wire/plugin_messages.c core/wire/plugin_messages.h \
	core/wire/precheck.c core/wire/precheck.h \
	core/wire/quota_messages.c core/wire/quota_messages.h \
	core/wire/readiness.h \
	core/wire/report_messages.c core/wire/report_messages.h \
	core/wire/reservation_messages.c core/wire/reservation_messages.h \
	core/wire/share_messages.c core/wire/share_messages.h \
	core/wire/socket.c core/wire/socket.h \
	core/wire/spool.c core/wire/spool.h \
	core/wire/terminal_modes.c core/wire/terminal_modes.h \
	core/wire/token.c core/wire/token.h \
	core/wire/tunnels.c core/wire/tunnels.h \
	core/wire/x11_greeting.c core/wire/x11_greeting.h
libwire_la_LIBADD = libmodel.la libbase.la $(MSGPACK_LIBS)

libloop_la_SOURCES = \
	core/wire/allowance.c core/wire/allowance.h \
	core/wire/daemon.c core/wire/daemon.h \
	core/wire/link.c core/wire/link.h \
	core/wire/users.c core/wire/users.h
libloop_la_LIBADD = $(UV_LIBS)

noinst_LTLIBRARIES += libnet.la
libnet_la_SOURCES = \
	core/net/call.c core/net/call.h \
	core/net/key_file.c core/net/key_file.h \
	core/net/pacer.c core/net/pacer.h \
	core/net/porter.c core/net/porter.h \
	core/net/race.c core/net/race.h \
	core/net/site_file.c core/net/site_file.h \
	core/net/splice.c core/net/splice.h \
	core/net/tcp.c core/net/tcp.h \
	core/net/tls.c core/net/tls.h \
	core/net/vigil.c core/net/vigil.h
libnet_la_LIBADD = $(TLS_LIBS) $(CONFIG_LIBS)

noinst_LTLIBRARIES += libhelper.la
libhelper_la_SOURCES = core/helper/helper.c core/helper/helper.h

libloader_la_SOURCES = \
	core/loader/inspect.c core/loader/inspect.h \
	core/loader/loader.c core/loader/loader.h \
	core/loader/policies.c core/loader/policies.h \
	core/loader/programs.c core/loader/programs.h \
	core/loader/rehearsal.c core/loader/rehearsal.h \
	core/loader/scripts.c core/loader/scripts.h
libloader_la_LIBADD = libsched.la $(LTDL_LIBS)

sbin_PROGRAMS = droverd drover-execd
pkglibexec_PROGRAMS = drover-shepherd drover-sensor

include core/cli/local.mk

droverd_SOURCES = \
	core/master/accounting_file.c core/master/accounting_file.h \
	core/master/admission.c core/master/admission.h \
	core/master/alerting.c core/master/alerting.h \
	core/master/allowed_changes.c core/master/allowed_changes.h \
	core/master/apply.c core/master/apply.h \
	core/master/archive.c core/master/archive.h \
	core/master/backup.c \
	core/master/broker.c core/master/broker.h \
	core/master/broker_calls.c core/master/broker_calls.h \
	core/master/broker_samples.c core/master/broker_samples.h \
	core/master/checkpoints.c core/master/checkpoints.h \
	core/master/cluster_listing.c \
	core/master/condition_report.c core/master/condition_report.h \
	core/master/condition_search.c core/master/condition_search.h \
	core/master/conditions.c core/master/conditions.h \
	core/master/configure.c core/master/configure.h \
	core/master/control.c \
	core/master/conveyor.c core/master/conveyor.h \
	core/master/demands.c core/master/demands.h \
	core/master/dependencies.c core/master/dependencies.h \
	core/master/dependent.c core/master/dependent.h \
	core/master/dispatch.c core/master/dispatch.h \
	core/master/dossier.c core/master/dossier.h \
	core/master/drains.c core/master/drains.h \
	core/master/election.c core/master/election.h \
	core/master/endings.c core/master/endings.h \
	core/master/enrolment.c \
	core/master/entrance.c core/master/entrance.h \
	core/master/explain.c core/master/explain.h \
	core/master/feeds.c core/master/feeds.h \
	core/master/file_passes.c \
	core/master/fronts.c core/master/fronts.h \
	core/master/history.c core/master/history.h \
	core/master/history_rows.c core/master/history_rows.h \
	core/master/history_views.c core/master/history_views.h \
	core/master/hook_worker.c core/master/hook_worker.h \
	core/master/hooks.c core/master/hooks.h \
	core/master/import.c core/master/import.h \
	core/master/job_limits.c core/master/job_limits.h \
	core/master/job_listing.c \
	core/master/job_rows.c core/master/job_rows.h \
	core/master/job_table.c core/master/job_table.h \
	core/master/journal.c core/master/journal.h \
	core/master/keys.c core/master/keys.h \
	core/master/leadership.c core/master/leadership.h \
	core/master/logs.c core/master/logs.h \
	core/master/lookalikes.c core/master/lookalikes.h \
	core/master/main.c \
	core/master/master.c core/master/master.h \
	core/master/masters.c core/master/masters.h \
	core/master/member_listing.c \
	core/master/memories.c core/master/memories.h \
	core/master/name_search.c core/master/name_search.h \
	core/master/nodes.c core/master/nodes.h \
	core/master/observers.c core/master/observers.h \
	core/master/orders.c core/master/orders.h \
	core/master/parts.c core/master/parts.h \
	core/master/passes.c core/master/passes.h \
	core/master/peer_enrolment.c \
	core/master/peers.c core/master/peers.h \
	core/master/personal.c core/master/personal.h \
	core/master/predecessors.c core/master/predecessors.h \
	core/master/preempt.c core/master/preempt.h \
	core/master/queries.c core/master/queries.h \
	core/master/query_run.c core/master/query_run.h \
	core/master/queue_control.c \
	core/master/quota_listing.c \
	core/master/ratings.c core/master/ratings.h \
	core/master/recall.c core/master/recall.h \
	core/master/relocation.c core/master/relocation.h \
	core/master/report_sql.c core/master/report_sql.h \
	core/master/reprioritize.c core/master/reprioritize.h \
	core/master/requests.c core/master/requests.h \
	core/master/reservation_control.c \
	core/master/reservations.c core/master/reservations.h \
	core/master/reserve.c \
	core/master/retention.c core/master/retention.h \
	core/master/retries.c core/master/retries.h \
	core/master/revisions.c \
	core/master/rows.c core/master/rows.h \
	core/master/run_binding.c core/master/run_binding.h \
	core/master/run_containment.c core/master/run_containment.h \
	core/master/run_files.c core/master/run_files.h \
	core/master/run_licenses.c core/master/run_licenses.h \
	core/master/session.c core/master/session.h \
	core/master/shares.c \
	core/master/silence.c core/master/silence.h \
	core/master/starts.c core/master/starts.h \
	core/master/state.c core/master/state.h \
	core/master/store.c core/master/store.h \
	core/master/submit.c \
	core/master/suspects.c core/master/suspects.h \
	core/master/templates.c core/master/templates.h \
	core/master/tickets.c \
	core/master/tokens.c core/master/tokens.h \
	core/master/trust.c core/master/trust.h \
	core/master/turnstile.c core/master/turnstile.h \
	core/master/verifier.c core/master/verifier.h \
	core/master/waiting.c core/master/waiting.h \
	core/master/walk.c core/master/walk.h \
	core/master/watched.c core/master/watched.h
droverd_LDADD = libhelper.la libloader.la libnet.la libloop.la libwire.la

drover_execd_SOURCES = \
	core/execd/backoff.c core/execd/backoff.h \
	core/execd/door.c core/execd/door.h \
	core/execd/execd.h \
	core/execd/ferries.c core/execd/ferries.h \
	core/execd/host_key.c core/execd/host_key.h \
	core/execd/joining.c core/execd/joining.h \
	core/execd/leftovers.c core/execd/leftovers.h \
	core/execd/line.c core/execd/line.h \
	core/execd/main.c \
	core/execd/masters.c core/execd/masters.h \
	core/execd/pool.c core/execd/pool.h \
	core/execd/proxy.c core/execd/proxy.h \
	core/execd/pulse.c core/execd/pulse.h \
	core/execd/runs.c core/execd/runs.h \
	core/execd/sensor_limits.c core/execd/sensor_limits.h \
	core/execd/sensors.c core/execd/sensors.h \
	core/execd/spawner.c core/execd/spawner.h \
	core/execd/uplink.c core/execd/uplink.h \
	core/execd/visitors.c core/execd/visitors.h
drover_execd_LDADD = libhelper.la libnet.la libloop.la libwire.la

pkglibexec_PROGRAMS += drover-bridge
drover_bridge_SOURCES = core/bridge/main.c
drover_bridge_LDADD = libnet.la libloop.la libwire.la

pkglibexec_PROGRAMS += drover-ferry
drover_ferry_SOURCES = \
	core/ferry/crossings.c core/ferry/ferry.h core/ferry/front.c core/ferry/main.c \
	core/ferry/node.c core/ferry/remote_command.c core/ferry/remote_command.h
drover_ferry_LDADD = libcli.a libloader.la libclient.la

drover_sensor_SOURCES = core/execd/sensor_main.c core/execd/sensor_limits.c
drover_sensor_LDADD = libloader.la libwire.la

pkglibexec_PROGRAMS += drover-simulate
drover_simulate_SOURCES = \
	core/simulator/assumptions.c core/simulator/assumptions.h \
	core/simulator/calendars.c core/simulator/calendars.h \
	core/simulator/chart.c \
	core/simulator/figures.c core/simulator/figures.h \
	core/simulator/history.c \
	core/simulator/main.c \
	core/simulator/options.c core/simulator/options.h \
	core/simulator/replay.c core/simulator/replay.h \
	core/simulator/report.c core/simulator/report.h \
	core/simulator/site.c core/simulator/site.h \
	core/simulator/swf.c \
	core/simulator/workload.c core/simulator/workload.h
drover_simulate_LDADD = libcli.a libloader.la libclient.la $(JANSSON_LIBS) $(CONFIG_LIBS)

pkglibexec_PROGRAMS += drover-plugins
drover_plugins_SOURCES = \
	core/workshop/check.c core/workshop/list.c core/workshop/main.c core/workshop/new.c \
	core/workshop/probe.c core/workshop/probe.h core/workshop/workshop.h
drover_plugins_LDADD = libcli.a libloader.la libclient.la $(JANSSON_LIBS)

pkglibexec_PROGRAMS += drover-jsv
drover_jsv_SOURCES = core/jsv/main.c
drover_jsv_LDADD = libclient.la

drover_shepherd_SOURCES = \
	core/shepherd/affinity.c core/shepherd/affinity.h \
	core/shepherd/checkpoints.c core/shepherd/checkpoints.h \
	core/shepherd/command.c core/shepherd/command.h \
	core/shepherd/container.c core/shepherd/container.h \
	core/shepherd/courier.c core/shepherd/courier.h \
	core/shepherd/dialect_output.c core/shepherd/dialect_output.h \
	core/shepherd/dialect_variables.c core/shepherd/dialect_variables.h \
	core/shepherd/display.c core/shepherd/display.h \
	core/shepherd/executors.c core/shepherd/executors.h \
	core/shepherd/hooks.c core/shepherd/hooks.h \
	core/shepherd/identity.c core/shepherd/identity.h \
	core/shepherd/keeping.c core/shepherd/keeping.h \
	core/shepherd/launch.c core/shepherd/launch.h \
	core/shepherd/lease.c core/shepherd/lease.h \
	core/shepherd/lifecycle.c core/shepherd/lifecycle.h \
	core/shepherd/main.c \
	core/shepherd/members.c core/shepherd/members.h \
	core/shepherd/output_reader.c core/shepherd/output_reader.h \
	core/shepherd/parcels.c core/shepherd/parcels.h \
	core/shepherd/processes.c core/shepherd/processes.h \
	core/shepherd/relay.c core/shepherd/relay.h \
	core/shepherd/remains.c core/shepherd/remains.h \
	core/shepherd/scratch.c core/shepherd/scratch.h \
	core/shepherd/service.c core/shepherd/service.h \
	core/shepherd/settling.c core/shepherd/settling.h \
	core/shepherd/shepherd.c core/shepherd/shepherd.h \
	core/shepherd/spawner.c core/shepherd/spawner.h \
	core/shepherd/stages.c core/shepherd/stages.h \
	core/shepherd/staging.c core/shepherd/staging.h \
	core/shepherd/steps.c core/shepherd/steps.h \
	core/shepherd/streams.c core/shepherd/streams.h \
	core/shepherd/substitution.c core/shepherd/substitution.h \
	core/shepherd/suspension.c core/shepherd/suspension.h \
	core/shepherd/termination.c core/shepherd/termination.h \
	core/shepherd/transcript.c core/shepherd/transcript.h \
	core/shepherd/variables.c core/shepherd/variables.h \
	core/shepherd/verdict.c core/shepherd/verdict.h \
	core/shepherd/watch.c core/shepherd/watch.h
drover_shepherd_LDADD = libloader.la libclient.la $(XAU_LIBS)

pkglibexec_PROGRAMS += drover-hook
drover_hook_SOURCES = \
	core/hook/actions.c core/hook/actions.h \
	core/hook/call.c core/hook/call.h \
	core/hook/command.c core/hook/command.h \
	core/hook/fields.c core/hook/fields.h \
	core/hook/groups.c core/hook/groups.h \
	core/hook/main.c \
	core/hook/runner.c core/hook/runner.h \
	core/hook/trial.c core/hook/trial.h
drover_hook_LDADD = libloader.la libclient.la
