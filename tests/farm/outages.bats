#!/usr/bin/env bats
# Partitions, dead hosts and reboots: no job is lost, and none runs twice at once.
# shellcheck disable=SC2016
load farm

# Each copy notes its host, and holds a lock for as long as it or a detached child lives.
start_on() { # start_on HOST OPTION...: leaves the id in $JOB
    script locking.sh 'exec 9>"lock.$JOB_ID"' 'flock -n 9 || : >overlap' 'hostname >>"hosts.$JOB_ID"' \
        "setsid sh -c 'while [ -e gate.sh ]; do sleep 0.2; done' &" '. ./gate.sh' 'exit 3'
    JOB=$(submit -soft -q "all.q@$1" -hard "${@:2}" locking.sh)
    running "$JOB"
    file_is "hosts.$JOB" "$1"
}
ran_on() { eventually file_is "hosts.$1" "${@:2}"; } # ran_on JOB HOST...
is_gone() { flock -n "lock.$1" true; }
ends_well() { release "$1" && accounted "$1" && has "$(acct_field "$1" exit_status | tail -n 1)" 3; }

@test "a job on a silent host is unknown, and finishes normally when that returns" {
    add_host node2
    add_host node3
    set_silence 30 0
    start_on node2 -r y
    ending=$JOB
    start_on node2 -r y
    set_silence 3 0
    cut_off node2
    host_is node2 unknown
    has "$(drover why "$JOB")" 'unknown, because host node2 does not answer'
    matches "$(qstat -f -q all.q@node2)" 'all.q@node2 .*u'
    DROVER_WAIT=0 rejected 'unable to contact the qmaster' on_as node2 nobody qstat
    release "$ending"
    eventually is_gone "$ending"
    qdel "$JOB"
    in_state "$ending" r
    reconnect node2
    ends_well "$ending"
    ran_on "$ending" node2
    accounted "$JOB"
    is_gone "$JOB"
}

@test "when a partition outlasts the lease, a rerunnable job is killed there before it runs elsewhere" {
    add_host node2
    add_host node3
    qmod -d all.q@node1
    set_silence 30 12
    start_on node2 -r n
    plain=$JOB
    start_on node2 -r y
    set_silence 3 12
    cut_off node2
    kill_daemon node2 execd
    PATIENCE=60 ran_on "$JOB" node2 node3
    accounted "$plain"
    has "$(drover why "$plain")" 'its host was taken for dead'
    reconnect node2
    on node2 drover start
    eventually is_gone "$plain"
    ends_well "$JOB"
    ran_on "$plain" node2
    [ ! -e overlap ]
    eventually prints '' ls disks/node2/cluster/spool
}

@test "a reboot, or an administrator's word, sends rerunnable jobs elsewhere and fails the others" {
    add_host node2
    add_host node3
    set_silence 30 0
    start_on node2 -r n
    rebooted=$JOB
    start_on node2 -r y
    rerun=$JOB
    start_on node3 -r n
    buried=$JOB
    start_on node3 -r y
    rejected 'still connected' drover host dead node3

    qmod -d all.q@node2
    power_off node2
    boot node2
    on node2 drover start
    ran_on "$rerun" node2 node1
    accounted "$rebooted"
    has "$(drover why "$rebooted")" rebooted

    power_off node3
    kill_daemon node1 master
    on node1 drover start
    in_state "$JOB" r
    rejected 'still has 2 running' drover host add node3
    drover host dead node3
    ran_on "$JOB" node3 node1
    has "$(drover why "$buried")" 'declared dead by root'
    ends_well "$rerun"
    ends_well "$JOB"
    [ ! -e overlap ]
}

@test "each task of an array runs exactly once through partitions and restarts" {
    add_host node2
    add_host node3
    set_silence 2 0
    script task.sh 'echo "$SGE_TASK_ID" >>ran' 'sleep 0.1'
    : >ran
    job=$(id_from on_as node2 nobody qsub -terse -cwd -h -t 1-120 -o /dev/null -j y task.sh)
    chmod 666 ran
    qrls "$job"
    has_run() { (($(wc -l <ran) >= $1)); }
    eventually has_run 10
    cut_off node2
    eventually has_run 25
    kill_daemon node3 execd
    kill_daemon node1 master
    reconnect node2
    on node1 drover start
    on node3 drover start
    eventually has_run 60
    cut_off node3
    host_is node3 unknown
    reconnect node3
    PATIENCE=90 finished "$job"
    same "$(sort -n ran | xargs)" "$(seq 120 | xargs)"
    same "$(acct_field "$job" failed | sort | uniq -c | xargs)" '120 0'
}

@test "a host that returns with jobs that were given up gets no others until those have died" {
    add_host node2
    start_on node2 -r n
    stray=$JOB
    on node2 pkill -STOP -x drover-shepherd
    kill_daemon node2 execd
    eventually drover host dead node2
    JOB=$(submit -q all.q@node2 -pe smp 2 locking.sh)
    on node2 drover start
    has "$(qstat -f -explain a)" 'killing jobs that were given up'
    in_state "$JOB" qw
    on node2 pkill -CONT -x drover-shepherd
    running "$JOB"
    is_gone "$stray"
    ends_well "$JOB"
}
