#!/usr/bin/env bats
# The benchmarks of many hosts and jobs, at sizes at which only their counts mean anything.

@test "stand-in hosts join, run each task once, and all come back after the master is killed" {
    ((EUID == 0)) || skip "needs root"
    # It fails unless every host is listed and up, and each task has started exactly once.
    run timeout 200 "$BATS_TEST_DIRNAME/../bench/hosts" --hosts 20 --scale 0.005 starts commands restart
    echo "$output"
    ((status == 0))
    [[ ${lines[-1]} == '20 hosts, restart: qsub meanwhile, slowest '* ]]
}

@test "a crowded backlog of many users is listed whole, outlives the master, runs once and is deleted" {
    ((EUID == 0)) || skip "needs root"
    run timeout 300 "$BATS_TEST_DIRNAME/../bench/backlog" --jobs 2500 --hosts 2 --scale 0.005 restart starts deletion
    echo "$output"
    ((status == 0))
    [[ ${lines[-1]} == '2500 jobs, deletion: all that are left '* ]]
}

@test "a -now y job that needs every host is judged only once the last one's return has been heeded" {
    ((EUID == 0)) || skip "needs root"
    PYTHONPATH=$BATS_TEST_DIRNAME/../bench run timeout 200 "$BATS_TEST_DIRNAME/../peers/with-drover" python3 -B -c '
import os
from farm import Farm
farm = Farm(slots=1)
farm.declare(100)
farm.join(100)
farm.master.kill()
farm.master.start()
os.system("qsub -now y -o /dev/null -j y -pe mpi 100 -b y true")'
    echo "$output"
    ((status == 0))
    # On a very busy machine the hosts can be too late, and then the job is rightly refused for that.
    [[ $output == *"successfully scheduled"* || $output == *"did not start"* ]]
    [[ $output != *"kept for a job ahead"* ]]
}
