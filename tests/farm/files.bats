#!/usr/bin/env bats
# Jobs whose files are on other hosts: staging, `drover logs`, and checkpoints.
# shellcheck disable=SC2016
load farm

@test "files go from a submit-only host to a job and back, and its output is read from a third" {
    add_host node2 --roles submit
    add_host node3
    home=disks/node2/work
    mkdir -m 777 "$home" "$home/data"
    head -c 2000000 /dev/urandom >"$home/data/noise"
    script "$home/job.sh" 'hostname' 'cp data/noise copy' "(. $WORK/gate.sh)" 'echo last >&2'
    job=$(on_as node2 nobody env -C "$DISK/work" qsub -terse -l h=node3 -stagein data -stageout copy job.sh)
    running "$job"
    prints node3 as nobody drover logs "$job"
    on_as node2 nobody drover logs -f "$job" >followed 2>&1 3>&- &
    follower=$!
    eventually file_is followed node3

    on node2 drover stop execd
    release "$job"
    steadily in_state "$job" r
    on node2 drover start
    wait "$follower"
    file_is followed node3 last
    accounted "$job"
    prints 0 acct_field "$job" failed
    cmp "$home/data/noise" "$home/copy"
    prints nobody stat -c %U "$home/copy"
    file_is "$home/job.sh.o$job" node3
    prints node3 drover logs "$job"
    eventually prints '' ls disks/node3/cluster/tmp

    mkdir -m 777 disks/node3/work
    qsub -sync y -l h=node3 -wd "$DISK/work" -N far -b y hostname
    prints node3 drover logs 2
    rejected 'does not belong' on node2 drover logs 2

    qconf -mattr queue terminate_interval 1 all.q
    job=$(on_as node2 nobody env -C "$DISK/work" qsub -terse -l h=node3 -stagein data -stageout copy job.sh)
    running "$job"
    on node2 drover stop execd
    qdel "$job"
    accounted "$job"
    has "$(drover why "$job")" 'are kept in'
}

@test "a job resumes from its checkpoint on another host, after its own has died" {
    add_host node2
    set_silence 30 0
    script save.sh 'cp "$TMPDIR/progress" "$1"'
    printf '%s\n' 'ckpt_name app' 'interface APPLICATION-LEVEL' "ckpt_command $WORK/save.sh \$ckpt_dir/saved" \
        "ckpt_dir $WORK" 'when m' | load_object -Ackpt
    qconf -mattr queue ckpt_list app all.q
    qconf -mattr queue min_cpu_interval 1 all.q
    script job.sh 'echo "$(hostname) $RESTARTED $(cat saved 2>/dev/null)" >>starts' \
        'echo half >"$TMPDIR/progress"' '. ./gate.sh'
    job=$(submit -ckpt app -soft -q all.q@node2 job.sh)
    is_on_record() { has "$(drover events)" checkpointed; }
    eventually is_on_record
    set_silence 2 0
    power_off node2
    host_is node2 unknown
    drover host dead node2
    eventually matches_starts
}
matches_starts() { matches "$(xargs <starts)" '^node2 0 node1 [12] half$'; }
