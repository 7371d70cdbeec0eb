#!/usr/bin/env bats
# Jobs on several hosts.
# shellcheck disable=SC2016
load farm

three_hosts() { add_host node2 && add_host node3; }
spread() { # spread OPTION...: the slots that such a job gets on each host, the script's first
    qrsh -cwd "$@" 'cut -d " " -f 1,2 "$PE_HOSTFILE"' | xargs
}
sizes() { spread "$@" | xargs -n 2 | cut -d ' ' -f 2 | sort -r | xargs; }

# A task on each host holds a lock, also through a detached child, and counts while it can.
start_everywhere() { # start_everywhere OPTION...: leaves the id in $JOB
    script task.sh 'exec 9>"lock.$HOSTNAME"' 'flock -n 9 || : >overlap' 'echo "$HOSTNAME" >>tasks' \
        "setsid sh -c 'while [ -e gate.sh ]; do sleep 0.2; done' &" \
        'while [ -e gate.sh ]; do echo >>"count.$HOSTNAME"; sleep 0.1; done'
    script everywhere.sh 'for host in $(cut -d " " -f 1 "$PE_HOSTFILE"); do' \
        'qrsh -inherit -nostdin -cwd "$host" ./task.sh & done' '. ./gate.sh'
    : >tasks
    JOB=$(submit -pe mpi 3 -par 1 -masterq all.q@node2 "$@" everywhere.sh)
    running "$JOB"
    eventually prints 3 grep -c . tasks
}
all_are_gone() { flock -n lock.node1 flock -n lock.node2 flock -n lock.node3 true; }
is_counting() {
    local before
    before=$(wc -l <"count.$1") && sleep 0.6 && (($(wc -l <"count.$1") > before))
}
rests() { ! is_counting "$1"; }

@test "allocation rules, ranges, -par and -masterq spread the slots" {
    three_hosts
    qconf -mattr queue slots 3 all.q@node3
    add_pe turns allocation_rule '$round_robin'
    add_pe pairs allocation_rule 2
    prints 'node3 3' spread -pe smp 1-8
    prints '3 2 2' sizes -pe mpi 2-99
    prints '2 1 1' sizes -pe turns 4
    prints '2 2' sizes -pe pairs 4
    prints '1 1 1' sizes -pe smp 3 -par round_robin
    prints 'node3 3' spread -pe mpi 3 -par '$pe_slots'
    prints 'node2 2 node3 1' spread -pe mpi 3 -masterq all.q@node2 -q '*@node2,*@node3'
    prints 'node1 1 node3 3' spread -pe mpi 4 -masterq all.q@node1 -q '*@node3'
    rejected 'add -pe' qsub -par 2 ok.sh
    rejected 'without the $' qsub -pe mpi 2 -par '' ok.sh
    rejected nowhere qsub -pe mpi 2 -masterq nowhere.q ok.sh
    job=$(submit -pe smp 3 -masterq all.q@node1 ok.sh)
    has "$(drover why "$job")" 'only in its -masterq'
}

@test "qrsh -inherit stays inside the allocation, and is accounted to the job on its host" {
    three_hosts
    script note.sh 'echo "$1 $HOSTNAME" >>procedures'
    add_pe noted allocation_rule 1 start_proc_args "$WORK/note.sh start" stop_proc_args "$WORK/note.sh stop"
    script job.sh 'qrsh -inherit node3 "hostname; id -un; echo \$JOB_ID; test -w \$TMPDIR; exit 5"' 'echo $?' \
        'qrsh -inherit node1 true || echo outside' \
        'qrsh -inherit -nostdin -cwd node3 ./gate.sh &' 'until [ -e "started.$JOB_ID" ]; do sleep 0.1; done' \
        'qrsh -inherit node3 true || echo full'
    job=$(submit_as nobody -pe noted 2 -masterq all.q@node2 -q '*@node3' -o out -e err job.sh)
    accounted "$job"
    file_is out node3 nobody "$job" 5 outside full
    has "$(cat err)" 'no slot on host "node1"'
    file_is procedures 'start node2' 'stop node2'
    same "$(acct_field "$job" hostname | xargs)" 'node3 node3 node2'
    same "$(acct_field "$job" exit_status | cut -d ' ' -f 1 | xargs)" '5 137 0'

    script parting.sh 'touch parting' 'until [ -e left ]; do sleep 0.05; done' 'sleep 0.1'
    script leaving.sh 'qrsh -inherit -nostdin -cwd node3 ./parting.sh &' 'until [ -e parting ]; do sleep 0.05; done' 'touch left'
    job=$(submit_as nobody -pe noted 2 -masterq all.q@node2 -q '*@node3' leaving.sh)
    accounted "$job"
    same "$(acct_field "$job" exit_status | xargs)" '0 0'
    eventually prints '' find disks/node{2,3}/cluster/{spool,tmp} -mindepth 1
}

@test "a job is listed, suspended and deleted on all its hosts, through restarts of their daemons" {
    three_hosts
    start_everywhere
    same "$(qstat -g t | grep -oE 'all.q@node. +(MASTER|SLAVE)' | sort | xargs)" \
        'all.q@node1 SLAVE all.q@node2 MASTER all.q@node3 SLAVE'
    same "$(qstat -f | grep -c everywhere)" 3
    same "$(qhost -j | grep -c everywhere)" 3
    same "$(listed -q all.q@node3)" "$JOB"
    on node1 drover stop
    kill_daemon node3 execd
    on node1 drover start
    on node3 drover start
    eventually is_counting node3
    qmod -sj "$JOB"
    eventually rests node1
    eventually rests node3
    qmod -usj "$JOB"
    eventually is_counting node3
    qdel "$JOB"
    finished "$JOB"
    all_are_gone
    has "$(drover why "$JOB")" 'killed by root with qdel'
}

@test "losing one host ends a job on all, and a rerunnable one starts afresh" {
    three_hosts
    start_everywhere -r n
    power_off node3
    boot node3
    on node3 drover start
    finished "$JOB"
    all_are_gone
    matches "$(drover why "$JOB")" 'rebooted.*on node3'

    set_silence 2 0
    start_everywhere -r y
    power_off node3
    host_is node3 unknown
    has "$(drover why "$JOB")" 'host node3 does not answer'
    drover host dead node3
    eventually in_state "$JOB" Rq
    all_are_gone
    add_host node4
    eventually prints 6 grep -c . tasks
    [ ! -e overlap ]
}

@test "Open MPI finds its hosts, and runs its ranks on them through qrsh" {
    three_hosts
    sed 's#/usr/sbin/nologin#/bin/sh#' /etc/passwd >passwd
    on node2 mount --bind passwd /etc/passwd
    mpicc -o ranks "$BATS_TEST_DIRNAME/ranks.c"
    script mpi.sh 'exec mpirun --bind-to none --mca mpi_yield_when_idle 1 --mca pml ob1 --mca btl self,tcp ./ranks'
    job=$(submit_as nobody -pe mpi 4 -par round_robin -masterq all.q@node2 -v "HOME=$WORK" -o out -e err mpi.sh)
    PATIENCE=120 accounted "$job"
    same "$(sort out | xargs)" 'node1 of 4: 6 node2 of 4: 6 node2 of 4: 6 node3 of 4: 6'
    same "$(mpirun_errors err)" ''
    same "$(acct_field "$job" hostname | sort | xargs)" 'node1 node2 node3'
    same "$(acct_field "$job" exit_status | xargs)" '0 0 0'
}
