#!/usr/bin/env bats
# Seconds from a fault of the leading master until a third host's qsub is acknowledged, ROUNDS times.
# As root: ./quickstart bats tests/bench/failover.bats
load ../farm/farm
load ../farm/database

export DROVER_WAIT=60

kill_leader() { signal_master "$1" KILL; }
restart_leader() { on "$1" drover start master; }
freeze_leader() { signal_master "$1" STOP; }
thaw_leader() { signal_master "$1" CONT; }

measure() { # measure FAULT REMEDY
    local round leader began times=()
    add_master node2
    add_host node3 --roles exec,submit,admin
    eventually is_standing_by node2
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        leader=$(leader_seen_from node3)
        began=$EPOCHREALTIME
        "$1" "$leader"
        on node3 qsub -h ok.sh
        times+=("$(awk "BEGIN { printf \"%.1f\", $EPOCHREALTIME - $began }")")
        [ "$(leader_seen_from node3)" != "$leader" ]
        "$2" "$leader"
        eventually is_standing_by "$leader"
    done
    echo "# $1: ${times[*]}" >&3
}

@test "a killed leader" { measure kill_leader restart_leader; }
@test "a frozen leader" { measure freeze_leader thaw_leader; }
@test "a leader that is cut off" { measure cut_off reconnect; }
