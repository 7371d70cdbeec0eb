#!/usr/bin/env bats
# Interactive jobs on another host than their client's.
# shellcheck disable=SC2016
load farm
load ../system/probes
load ../system/terminal

@test "vi edits a file on another host, and 100 MB pass through there unchanged" {
    add_host node2
    add_host node3
    edits_with_vi -l h=node2
    pipes_100_mb -l h=node3
    run -7 on_as node2 nobody qrsh -cwd -l h=node3 'hostname; exit 7'
    same "$output" node3
}

@test "a session outlives the master and both execds, and ends with its client" {
    add_host node2
    add_host node3
    mkfifo keys
    exec 8<>keys
    on_as node2 nobody qrsh -cwd -l h=node3 'exec 9>lock; flock 9; cat' <keys >screen 3>&- 8>&- &
    echo before >&8
    eventually file_is screen before
    on node1 drover stop
    on node2 drover stop
    kill_daemon node3 execd
    echo during >&8
    eventually file_is screen before during
    for name in node1 node2 node3; do
        on "$name" drover start
    done
    echo after >&8
    eventually file_is screen before during after
    on node2 pkill -9 -x qrsh
    accounted 1
    has "$(drover why 1)" 'went away'
    flock -n lock true
}
