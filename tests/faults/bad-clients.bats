#!/usr/bin/env bats
# Clients that send nonsense, or stall, on the case's own cluster.
load faults

MORE_THAN_BUFFERS_HOLD=1000000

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

# The client stays until it is sent a line.
is_harmless_while_stuck() { # is_harmless_while_stuck master|execd BEHAVIOUR
    local keyboard
    rm -f leave client.*
    mkfifo leave
    exec {keyboard}<>leave
    in_background client bad_client "$@" <leave
    eventually grep -qs . client.out client.err
    prints stuck cat client.out client.err
    harms_nobody true
    echo >&"$keyboard"
    exits_with client 0
}

@test "a client that stalls in a frame holds up nobody" {
    is_harmless_while_stuck master half_a_frame
    is_harmless_while_stuck execd half_a_frame
}

@test "a client that asks and never reads is no longer heard, and holds up nobody" {
    is_harmless_while_stuck master never_read
}

@test "a follower that stops reading holds up no job, and then misses no event" {
    local tasks=8000 long_name
    # Long names make the events overflow the pipe, the socket and the master's allowance.
    long_name=$(printf 'n%.0s' {1..200})
    mkfifo pipe
    exec {pipe}<>pipe
    timeout 60 drover events --follow >pipe 2>/dev/null 3>&- &
    follower=$!
    job=$(submit -h -N "$long_name" -t "1-$tasks" counted.sh)
    # shellcheck disable=SC2046
    qdel $(seq -f "$job.%g" 1 2 "$tasks") >/dev/null
    takes_and_runs_a_job
    drover events >expected
    (($(stat -c %s expected) > MORE_THAN_BUFFERS_HOLD))
    timeout 20 head -n "$(wc -l <expected)" <&"$pipe" >followed
    kill "$follower"
    cmp expected followed
}
