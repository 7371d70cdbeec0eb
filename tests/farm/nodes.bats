#!/usr/bin/env bats
# Nodes that run no daemon, reached through Debian's sshd and rshd.
# shellcheck disable=SC2016
load farm
load nodes
load ../system/probes
load ../system/terminal

is_up() { PATIENCE=60 host_is "$1" up && eventually lacks_state "$1" u; }
lacks_state() { lacks "$(qstat -f -q "all.q@$1" | awk '/^all.q/ { print $6 }')" "$2"; }
fault_of() { drover host list --json | jq -r --arg name "$1" '.[] | select(.name == $name).fault'; }
has_no_execd() { ! on "$1" pgrep -x drover-execd --runstates R,S,D; }
has_fault() { has "$(fault_of "$1")" "$2"; }

works_as_a_host() { # works_as_a_host MACHINE
    is_up "$1"
    on "$1" sh -c 'mount -t tmpfs own "$0" && hostname >"$0/name"' "$WORK/sensed"
    eventually shows_own_value "$1"

    script words.sh 'printf "[%s]" "$(hostname)" "$(id -un)" "$@"' 'exit 42'
    run -42 as nobody qsub -sync y -cwd -l "h=$1" -o "out.$1" -e /dev/null words.sh "a b" "it's" '$HOME;*' ''
    file_is "out.$1" "[$1][nobody][a b][it's][\$HOME;*][]"

    script count.sh 'while [ -e gate.sh ]; do echo >>"count.$JOB_ID"; sleep 0.05; done'
    local job
    job=$(submit -l "h=$1" count.sh)
    eventually is_counting "$job"
    qmod -sj "$job"
    eventually rests "$job"
    qmod -usj "$job"
    eventually is_counting "$job"
    qdel "$job"
    accounted "$job"
    has "$(acct_field "$job" exit_status)" 137
    matches "$(acct_field "$job" ru_minflt)" '^[1-9]'
    rests "$job"

    edits_with_vi -l "h=$1"
    head -c 3000000 /dev/urandom >noise
    qrsh -cwd -l "h=$1" cat <noise >echoed
    cmp noise echoed
}
shows_own_value() { has "$(qhost -h "$1" -F sensed)" "sensed=$1"; }
is_counting() {
    local before
    before=$(wc -l <"count.$1") && sleep 0.4 && (($(wc -l <"count.$1") > before))
}
rests() { ! is_counting "$1"; }

@test "nodes behind ssh and rsh are ordinary hosts, also to Open MPI and behind another front" {
    mkdir sensed
    script sensor.sh "while read -r _; do printf 'begin\\n%s:sensed:%s\\nend\\n' \"\$(hostname)\" \"\$(cat $WORK/sensed/name || echo none)\"; done 2>/dev/null"
    add_complex sensed STRING == YES NO NONE
    qconf -mattr global load_sensor "$WORK/sensor.sh" global
    qconf -mattr global load_report_time 1 global
    add_host node4
    add_ssh_node node2
    add_rsh_node node3 remote_front node4
    works_as_a_host node2
    works_as_a_host node3
    has "$(drover host list)" 'through node4'

    mpicc -o ranks "$BATS_TEST_DIRNAME/ranks.c"
    script mpi.sh 'exec mpirun --allow-run-as-root --bind-to none --mca mpi_yield_when_idle 1 --mca pml ob1 --mca btl self,tcp ./ranks'
    job=$(submit -pe mpi 4 -par 1 -masterq all.q@node2 -v "HOME=$WORK" -o out -e err mpi.sh)
    PATIENCE=120 accounted "$job"
    same "$(sort out | xargs)" 'node1 of 4: 6 node2 of 4: 6 node3 of 4: 6 node4 of 4: 6'
    same "$(mpirun_errors err)" ''
}

@test "a job outlives its node's connection, and a node that stops answering comes back by itself" {
    set_silence 3 0
    add_ssh_node node2
    is_up node2
    script job.sh 'echo run >>runs' '. ./gate.sh' 'echo done' 'exit 3'
    job=$(submit -l h=node2 job.sh)
    running "$job"
    rejected 'has running tasks' qconf -mattr exechost remote_directory "$DISK/other" node2
    on node1 pkill -9 -x ssh
    kill_daemon node1 execd
    eventually has_no_execd node2
    on node1 drover start
    is_up node2

    cut_off node2
    host_is node2 unknown
    eventually grep -q 'node node2: .*max_unheard' disks/node1/cluster/log/drover-execd.log
    waiting=$(submit -l h=node2 ok.sh)
    release "$job"
    eventually file_is "job.sh.o$job" 'done'
    in_state "$waiting" qw
    reconnect node2
    PATIENCE=60 accounted "$job"
    prints 3 acct_field "$job" exit_status
    file_is runs run
    accounted "$waiting"

    job=$(submit -l h=node2 gate.sh)
    running "$job"
    power_off node2
    boot node2
    start_sshd node2
    PATIENCE=60 accounted "$job"
    has "$(drover why "$job")" rebooted
}

@test "an unknown host key is refused, and a prefix with odd characters survives the remote shell" {
    boot node2
    start_sshd node2
    : >known_hosts
    prefix="$WORK/it's a \$(prefix)!"
    ln -s "$(dirname "$(command -v drover)")/.." "$prefix"
    add_node node2 ssh "$(ssh_command)" remote_prefix "$prefix"
    eventually has_fault node2 'Host key verification failed'
    has "$(drover host list)" 'through node1: its remote command failed'
    rejected 'needs no key' drover host add node2
    trust_key_of node2
    is_up node2
    prints node2 qrsh -cwd -l h=node2 hostname
}
