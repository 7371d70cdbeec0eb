#!/usr/bin/env bats
# A store or backup that a released Drover wrote opens whole. See stores/README.md.
load faults
load ../system/database

STORES=$BATS_TEST_DIRNAME/stores

empty_store() {
    needs_root
    drover stop
    rm "$DROVER_ROOT"/store/*
    echo node1 >"$SGE_ROOT/$SGE_CELL/common/act_qmaster"
}

has_all_events() { same "$(drover events | wc -l)" "$(drover status --json | jq .last_event)"; }

# Their reservation is only read, since it does not last for ever.
has_what_copies_add() {
    accounted 5
    prints running acct_field 5 jobname
    prints 'lab 7 solve=1' jq -r '.[] | "\(.cluster) \(.id) \(.request)"' <(drover license tickets --json)
    has "$(drover host list | grep node2)" expired
}

is_whole_and_runs() { # is_whole_and_runs NEXT-JOB
    same "$(qstat | awk 'NR > 2 { print $1, $3, $5, $9 }' | xargs)" \
        '4 broken Eqw 2 array hqw 1,7-9:2 3 after hqw'
    prints 3 acct_field 1 exit_status
    same "$(qacct -j array | field taskid | xargs)" '3 5'
    prints $'job,task,exit_status\n1,,3\n2,3,1' drover report --csv --sql \
        'SELECT job, task, exit_status FROM job_history WHERE job < 3 ORDER BY job, task LIMIT 2'
    same "$(drover report --csv --sql 'SELECT sum(tasks) FROM job_history' | sed 1d)" "$(qacct -j --json | jq length)"
    prints 2 job_field 3 jid_predecessor_list
    prints h_rt=600 job_field 2 'hard resource_list'
    has "$(qstat -j 4)" /nonexistent/out
    prints 3 total_slots
    same "$(qselect -qs d)" all.q@node1

    qalter -wd "$WORK" -o out 2,3
    qmod -e all.q
    qrls 2
    finished 2 3
    same "$(sort out | xargs)" 'after array 1 word array 7 word array 9 word'
    same "$(submit -h ok.sh)" "$1"
}

@test "a store of format 1 opens with its jobs, history and configuration, and its jobs run" {
    empty_store
    cp "$STORES/format-1.db" "$DROVER_ROOT/store/drover.db"
    drover start
    has_all_events
    is_whole_and_runs 5
}

@test "so does one in PostgreSQL" {
    empty_store
    start_database
    psql -qX -v ON_ERROR_STOP=1 -1 -f "$STORES/format-1.sql" "$URL"
    echo "$URL" >"$DROVER_ROOT/store/location"
    drover start
    has_what_copies_add
    has_all_events
    is_whole_and_runs 6
}

@test "and a backup of format 1" {
    empty_store
    rm -r "$DROVER_ROOT"
    drover restore --first-job 6 "$STORES/format-1.backup"
    drover start
    has_what_copies_add
    is_whole_and_runs 6
}
