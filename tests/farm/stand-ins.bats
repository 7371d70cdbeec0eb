#!/usr/bin/env bats
# The benchmark of many hosts, at a size at which only its counts mean anything.

@test "stand-in hosts join, run each task once, and all come back after the master is killed" {
    ((EUID == 0)) || skip "needs root"
    # It fails unless every host is listed and up, and each task has started exactly once.
    run timeout 200 "$BATS_TEST_DIRNAME/../bench/hosts" --hosts 20 --scale 0.005 starts commands restart
    echo "$output"
    ((status == 0))
    [[ ${lines[-1]} == '20 hosts, restart: qsub meanwhile, slowest '* ]]
}
