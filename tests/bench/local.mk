# The stand-in hosts of the benchmarks. Every build makes them, so that they keep up with the protocol.
noinst_PROGRAMS = tests/bench/stand-in-hosts
tests_bench_stand_in_hosts_SOURCES = \
	tests/bench/stand-in/enrol.c tests/bench/stand-in/host.c tests/bench/stand-in/load.c \
	tests/bench/stand-in/main.c tests/bench/stand-in/stand_in.h tests/bench/stand-in/tasks.c \
	core/execd/backoff.c
tests_bench_stand_in_hosts_LDADD = libnet.la libloop.la libclient.la

noinst_PROGRAMS += tests/bench/submitters
tests_bench_submitters_SOURCES = tests/bench/submitters.c
tests_bench_submitters_LDADD = libclient.la
