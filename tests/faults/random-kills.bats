#!/usr/bin/env bats
# kill -9 at random moments under load. FAULT_SEED chooses the victims and the pauses, and
# FAULT_KILLS says how many times to strike; one strike may kill two processes.
load faults
load workload

@test "random kills under load lose no task and run none twice" {
    local seed=${FAULT_SEED:-$RANDOM}
    echo "FAULT_SEED=$seed"
    shorten_alarms
    start_submitters
    kill_at_random "$seed" "${FAULT_KILLS:-20}"
    stop_submitters
    echo "$(wc -l <acknowledged) tasks; killed: $(sort kills | uniq -c | xargs)"
    each_task_ran_once
    leaves_nothing_behind
}

@test "the check notices a repeated, missing, unacknowledged or early run, and a repeated line" {
    touch complaints
    submit_round
    eventually no_jobs
    each_task_ran_once
    cp runs true-runs

    sed 1p true-runs >runs
    refused "> $(head -n 1 true-runs)" each_task_ran_once
    sed 1d true-runs >runs
    refused "< $(head -n 1 true-runs)" each_task_ran_once
    sed '$a999.' true-runs >runs
    refused "> 999." each_task_ran_once
    tac true-runs >runs
    refused "$(head -n 1 dependencies)" each_task_ran_once

    cp true-runs runs
    sed -i '$p' "$(accounting_file)"
    refused "the accounting file's lines" each_task_ran_once
}
