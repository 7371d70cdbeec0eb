#!/usr/bin/env bats
# A store that a released Drover wrote opens whole. See stores/README.md.
load faults

@test "a store of format 1 opens with its jobs, history and configuration, and its jobs run" {
    needs_root
    drover stop
    rm "$DROVER_ROOT"/store/*
    cp "$BATS_TEST_DIRNAME/stores/format-1.db" "$DROVER_ROOT/store/drover.db"
    echo node1 >"$SGE_ROOT/$SGE_CELL/common/act_qmaster"
    drover start

    same "$(qstat | awk 'NR > 2 { print $1, $3, $5, $9 }' | xargs)" \
        '4 broken Eqw 2 array hqw 1,7-9:2 3 after hqw'
    prints 3 acct_field 1 exit_status
    same "$(qacct -j array | field taskid | xargs)" '3 5'
    prints 2 job_field 3 jid_predecessor_list
    prints h_rt=600 job_field 2 'hard resource_list'
    has "$(qstat -j 4)" /nonexistent/out
    prints 3 total_slots
    same "$(qselect -qs d)" all.q@node1
    same "$(drover events | wc -l)" "$(drover status --json | jq .last_event)"

    qalter -wd "$WORK" -o out 2,3
    qmod -e all.q
    qrls 2
    finished 2 3
    same "$(sort out | xargs)" 'after array 1 word array 7 word array 9 word'
    same "$(submit -h ok.sh)" 5
}
