#!/usr/bin/env bats
# One authority for licences, on node1, and a cluster of its own on node2 that has joined it.
# shellcheck disable=SC2016,SC2154
load farm

SLOTS=6

seats() { # total, inside, outside, promised, waiting, free
    "$@" drover license status solve | awk 'NR == 2 { print $2, $3, $4, $5, $6, $7 }'
}
shows() { eventually prints "$1" seats "${@:2}"; } # shows SEATS [on MACHINE]
lab() { on node2 "$@"; }
lab_submit() { lab qsub -terse -wd "$WORK" -o /dev/null -j y -l solve=1 "$@" | cut -d . -f 1; }
lab_says() { has "$(lab drover why "$1")" "$2"; }
link_is() { has "$(drover license clusters | squeeze)" "lab $1"; }
has_started() { eventually test -e "$WORK/started.$1"; }

@test "grants cross the link, outlast a partition and a crash of either side, and can be reclaimed" {
    drover license add solve --count 3 --shares lab=2
    qconf -mattr global max_unheard 3 global
    boot node2
    lab drover init --slots "$SLOTS"
    lab drover start
    lab qconf -mattr global max_unheard 3 global
    token=$(drover license invite Lab)
    link_is invited
    lab drover license join "$token"
    lab drover license add solve --remote
    lab qrsh -l solve=3 true

    # The lab borrows the authority's own seat, and gives it back as its tasks end.
    array=$(lab_submit -t 1-5 gate.sh)
    has_started "$array.3"
    shows '3 3 0 0 2 0' lab
    eventually lab_says "$array" 'the authority says that too few seats of solve are free (3 in all'
    qsub -b y -h true
    qsub -b y -h true
    own=$(submit -l solve=1 gate.sh)
    shows '3 3 0 0 3 0'
    release "$array.1"
    running "$own"
    rejected 'is linked' drover license reclaim --cluster lab

    cut_off node2
    eventually link_is away
    release "$array.2"
    eventually lab_says "$array" 'no link to the authority'
    kill_daemon node1 master
    on node1 drover start
    shows '3 3 0 0 0 0'
    kill_daemon node2 master
    lab drover start
    [ ! -e "started.$array.4" ]
    reconnect node2
    has_started "$array.4"
    shows '3 3 0 0 1 0'

    # Seats that were reclaimed too soon count again once the cluster is back.
    lab drover stop master
    eventually link_is away
    prints 'Reclaimed 2 grants of lab.' drover license reclaim --cluster lab
    shows '3 1 0 0 0 2'
    lab drover start
    shows '3 3 0 0 1 0'

    drover license revoke lab
    eventually eval 'lab drover license clusters | grep "refuses this cluster.s key"'
    rejected 'used, replaced or expired' lab drover license join "$token"
    shows '3 3 0 0 0 0'
    drover license invite lab | lab drover license join
    release "$array" "$own"
    shows '3 0 0 0 0 3'
    eventually prints '' lab qstat
    prints 6 jq '.[] | select(.cluster == "lab") | .starts' <(drover license history --json)
    lab drover license leave
    eventually link_is away

    # Another scheduler's host needs only to be a submit host.
    add_host node3 --roles submit
    prints solve=2 on_as node3 nobody drover license acquire --cluster sge --id 7 solve=2
    prints 'nobody node3' jq -r '.[] | "\(.user) \(.hosts)"' <(drover license tickets --json)
    rejected 'no admin host' on node3 drover license release --cluster sge --id 7
    on_as node3 nobody drover license release --cluster sge --id 7
    shows '3 0 0 0 0 3'
}
