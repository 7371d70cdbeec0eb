#!/usr/bin/env bats
# An authority for licences with masters on node1 and node2, and a cluster on node3 that has joined it.
# shellcheck disable=SC2016
load farm
load database

export DROVER_WAIT=60
lab() { on node3 "$@"; }
holders() { drover license tickets --json | jq -r 'map("\(.cluster):\(.state)") | sort | join(" ")'; }
held_by() { eventually prints "$*" holders; }

@test "grants and the link follow the lead to a stand-by, and back to the master that dropped them" {
    add_master node2
    eventually is_standing_by node2
    drover license add solve --count 3
    boot node3
    lab drover init --slots 2
    lab drover start
    drover license invite lab | lab drover license join
    lab drover license add solve --remote
    own=$(submit -l solve=1,h=node1 gate.sh)
    running "$own"
    drover license acquire --cluster sge --id 7 solve=1
    lab qsub -wd "$WORK" -o /dev/null -j y -l solve=1 -t 1-3 gate.sh
    held_by lab:using lab:waiting local:using sge:using

    drover failover node2
    held_by lab:using lab:waiting local:using sge:using
    drover license release --cluster sge --id 7
    held_by lab:using lab:using local:using

    drover failover node1
    release 1.1
    eventually test -e started.1.3
    held_by lab:using lab:using local:using
    release "$own" 1.2 1.3
    held_by
}
