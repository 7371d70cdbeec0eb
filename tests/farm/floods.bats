#!/usr/bin/env bats
# One user floods the sockets of a host that is not the master's.
load farm
load ../faults/flood

@test "a flood through an execd or its bridge leaves room for other users, there and at the master" {
    add_host node2
    on node2 drover stop
    on node2 prlimit --nofile=256 drover start
    host_is node2 up
    another_is_served() { prints node1 on_as node2 daemon qrsh -cwd -nostdin -l h=node1 hostname; }

    for row in 'master.sock idle' 'execd.sock stalled_calls'; do
        begin_flood "$DISK/cluster/run/${row% *}" "${row#* }" 150 on node2
        kept_between 48 100
        another_is_served
        end_flood
    done

    # shellcheck disable=SC2016
    on node1 sh -c 'prlimit --nofile=96 --pid "$(cat "$DROVER_ROOT/run/master.pid")"'
    begin_flood "$DISK/cluster/run/master.sock" idle 45 on node2
    eventually grep -q 'user nobody has 36 connections open' "$DROVER_ROOT/log/droverd.log"
    another_is_served
    end_flood
}
