#!/usr/bin/env bats
# One user, nobody, takes all that they can of the case's own daemons. Another, daemon, is served.
# shellcheck disable=SC2016
load faults
load flood
load ../system/caps

flood() { needs_root && begin_flood "$DROVER_ROOT/run/$1.sock" "${@:2}"; } # flood master|execd BEHAVIOUR COUNT
limit_descriptors() { prlimit --pid "$(daemon_pid "$1")" --nofile="$2"; }
another_is_served() { prints daemon as daemon qrsh -cwd -nostdin id -un; }
job_of_another() { listed -u daemon; }

@test "one user's idle connections take half of the shared descriptors, and no more" {
    for daemon in master execd; do
        limit_descriptors "$daemon" 256
        flood "$daemon" idle 400
        kept_between 96 96
        another_is_served
        DROVER_WAIT=0 rejected '96 connections open' as nobody qrsh -cwd -nostdin true
        end_flood
        as nobody qrsh -cwd -nostdin true
        has "$(cat "$DROVER_ROOT"/log/*)" 'turned a connection away'
    done
    lacks "$(cat "$DROVER_ROOT"/log/*)" 'Too many open files'
}

@test "a thousand waiters of one user are all told, under the kernel's default limit" {
    limit_descriptors master 4096
    flood master followers 1000
    another_is_served
    end_flood
    file_is flood.out 'kept 1000' 'told 1000'
}

@test "one user's unfinished frames, open requests and unread replies stay within their memory" {
    needs_root
    # A configuration of 3 MB, so that each reply is large.
    {
        drover config export | sed '/^user_sets/,/^);/d'
        echo "user_sets = ( { name = \"many\"; entries = \"$(seq -s , -f "%0200.0f" 15000)\"; } );"
    } >large.conf
    drover config apply large.conf
    drover stop
    with_memory_cap 512 drover start
    daemons=$(daemon_pid master && daemon_pid execd)
    for row in 'master unfinished_frames 20' 'execd unfinished_frames 20' 'master large_followers 20' \
        'master unread_replies 100' 'master unread_revisions 200'; do
        read -r daemon behaviour count <<<"$row"
        flood "$daemon" "$behaviour" "$count"
        kept_between $((count / 4)) $((count * 9 / 10))
        another_is_served
        end_flood
    done
    same "$(daemon_pid master && daemon_pid execd)" "$daemons"
    has "$(cat "$DROVER_ROOT/log/droverd.log")" 'user nobody are over the limit of 256M'
}

@test "a request that comes after another user's flood is served before most of it" {
    flood master costly_submissions 200
    end_flood
    file_is flood.out sent 'accepted 201'
    (($(job_of_another) < 150))
}

@test "one user's submissions take only a few places in the line for a verifier" {
    verifier jsv.sh "while [ -e $WORK/gate.sh ] && [ ! -e $WORK/go ]; do sleep 0.1; done" 'echo RESULT STATE ACCEPT'
    qconf -mattr global jsv_timeout 50 global
    qconf -mattr global jsv_url "$WORK/jsv.sh" global
    flood master submissions 100
    touch go
    end_flood
    file_is flood.out sent 'accepted 101'
    (($(job_of_another) < 50))
}
