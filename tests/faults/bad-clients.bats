#!/usr/bin/env bats
# Clients that send nonsense, or stall, on the case's own cluster.
load faults

bad_client() { # bad_client master|execd BEHAVIOUR
    timeout 60 python3 "$BATS_TEST_DIRNAME/bad_client.py" "$DROVER_ROOT/run/$1.sock" "$2"
}

harms_nobody() { # harms_nobody COMMAND...
    local daemons job
    daemons=$(daemon_pid master && daemon_pid execd)
    job=$(submit held.sh 7)
    running "$job"
    "$@"
    is_healthy
    prints "$job" listed
    takes_and_runs_a_job
    release "$job"
    ended_with "$job" 7
    same "$(daemon_pid master && daemon_pid execd)" "$daemons"
    lacks "$(cat "$DROVER_ROOT/log/droverd.log")" "has left"
}

on_both_sockets() { bad_client master "$1" && bad_client execd "$1"; }

@test "oversized, foreign and unfinished frames are hung up on" {
    harms_nobody on_both_sockets bad_headers
}

@test "malformed bodies of every message type harm nobody" {
    harms_nobody on_both_sockets bad_bodies
}

@test "clients that stall in a frame, or never read, hold up nobody" {
    mkfifo leave
    exec {leave}<>leave
    in_background deaf bad_client master never_read <leave
    in_background halfway-master bad_client master half_a_frame <leave
    in_background halfway-execd bad_client execd half_a_frame <leave
    harms_nobody eventually prints $'stuck\nstuck\nstuck' cat {deaf,halfway-master,halfway-execd}.out
    drover stop
    for client in deaf halfway-master halfway-execd; do
        echo >&"$leave"
        eventually eval "ls ./*.status | wc -l | grep -qx $((++gone))"
    done
    prints $'0\n0\n0' cat ./*.status
}

@test "a follower that stops reading holds up no job, and then misses no event" {
    local jobs=40 long_name
    # Long names make the events overflow the pipe, the socket and the master's allowance.
    long_name=$(printf 'n%.0s' {1..200})
    mkfifo pipe
    exec {pipe}<>pipe
    timeout 60 drover events --follow >pipe 2>/dev/null 3>&- &
    follower=$!
    job=$(submit -h -N "$long_name" -t "1-$((jobs * 200))" counted.sh)
    # shellcheck disable=SC2046
    qdel $(seq -f "$job.%g" 1 2 $((jobs * 200))) >/dev/null
    takes_and_runs_a_job
    drover events >expected
    (($(stat -c %s expected) > 1000000))
    timeout 20 head -n "$(wc -l <expected)" <&"$pipe" >followed
    kill "$follower"
    cmp expected followed
}
