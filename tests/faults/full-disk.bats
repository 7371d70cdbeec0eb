#!/usr/bin/env bats
# A cluster, or a part of it, on a small file system that fills up.
# shellcheck disable=SC2154
load faults

DISK_SIZE=4m
LARGE_SCRIPT_BYTES=600000
LONG_PATH_BYTES=4020

teardown() {
    cd /
    rm -f "$WORK/gate.sh"
    [ -z "${DISK:-}" ] || make_room
    remove_cluster
    [ -z "${DISK:-}" ] || umount --lazy "$DISK"
    rm -rf "$WORK"
}

mount_small_disk() { # mount_small_disk DIRECTORY
    mount -t tmpfs -o "size=$DISK_SIZE,mode=755" drover-test "$1" || skip "may not mount a tmpfs"
    DISK=$1
}

move_cluster_to_small_disk() {
    mkdir disk
    mount_small_disk "$WORK/disk"
    drover stop
    make_cluster "$DISK/cluster"
}

fill_disk() { ! cat /dev/zero >>"$DISK/filler" 2>/dev/null; }
make_room() { rm -f "$DISK/filler"; }
queue_is_in_alarm() {
    local listing
    listing=$(qstat -f -explain a) &&
        matches "$(grep all.q@ <<<"$listing")" ' a *$' &&
        has "$listing" "No space left"
}

@test "a full disk refuses new work, keeps results, and recovers when there is room" {
    move_cluster_to_small_disk
    script tell.sh "cat >>$WORK/told"
    printf '%s\n' 'alert_name store' 'measure store_failing' 'delay 0' "command $WORK/tell.sh" | load_object -Aalert
    master=$(daemon_pid master)
    waiting=$(submit -h counted.sh)
    active=$(submit held.sh 7)
    running "$active"
    # It is larger than the room that the store can make by folding its log.
    { cat counted.sh && yes '#' | head -c "$LARGE_SCRIPT_BYTES"; } >large.sh
    fill_disk

    rejected "disk is full" qsub -cwd large.sh
    has "$stderr" "takes no changes"
    refused "the master takes no changes" drover doctor daemons
    fill_disk
    release "$active"
    eventually results_are_spooled
    in_state "$waiting" hqw
    eventually grep -q 'store raised' told

    make_room
    eventually is_healthy
    eventually grep -q 'store cleared' told
    prints "$master" daemon_pid master
    ended_with "$active" 7
    qrls "$waiting"
    ended_with "$waiting" 0
    no_jobs
    file_is runs "$active." "$waiting."
    prints "$active $waiting" accounted_jobs
}

@test "daemons started on a full disk answer listings, and carry on when there is room" {
    move_cluster_to_small_disk
    job=$(submit held.sh 7)
    running "$job"
    drover stop
    fill_disk
    release "$job"
    eventually results_are_spooled
    drover start
    rejected "takes no changes" qsub -cwd counted.sh
    prints "$job" listed

    make_room
    eventually is_healthy
    ended_with "$job" 7
    takes_and_runs_a_job
}

@test "an accounting file on a full disk holds up no job, and catches up" {
    common=$DROVER_ROOT/default/common
    drover stop
    cp -a "$common" common
    rm common/accounting
    mount_small_disk "$common"
    cp -a common/. "$common"
    fill_disk
    drover start
    takes_and_runs_a_job
    takes_and_runs_a_job
    has "$(cat "$DROVER_ROOT/log/droverd.log")" "No space left"
    make_room
    takes_and_runs_a_job
    prints '1 2 3' accounted_jobs
}

# Each load report ends the alarm for a moment, and the job is tried again.
waits_in_alarm_for_room() {
    local job
    job=$(submit counted.sh)
    eventually queue_is_in_alarm
    eventually in_state "$job" qw
    shorten_alarms
    prints '' cat runs
    make_room
    ended_with "$job" 0
    leaves_nothing_behind
}

@test "a full spool puts the queue in alarm and loses no job" {
    mount_small_disk "$DROVER_ROOT/spool"
    fill_disk
    waits_in_alarm_for_room
}

@test "no room for temporary directories puts the queue in alarm and loses no job" {
    mount_small_disk "$DROVER_ROOT/tmp"
    # A directory on a tmpfs takes an inode but no block.
    mount -o remount,nr_inodes=2 "$DISK"
    touch "$DISK/filler"
    waits_in_alarm_for_room
}

# A record holds the path of the job's temporary directory. One this long nearly fills the record's
# first block, so the result needs another.
use_long_tmpdir() {
    local path=$WORK
    while ((${#path} < LONG_PATH_BYTES)); do
        path+=/directory
    done
    mkdir -p "$path"
    qconf -mattr queue tmpdir "$path" all.q
}

@test "a result outlives a full spool and a dead execd" {
    mount_small_disk "$DROVER_ROOT/spool"
    use_long_tmpdir
    job=$(submit -r y held.sh 7)
    running "$job"
    crash execd
    fill_disk
    release "$job"
    eventually is_dead "$(job_pid "$job")"
    eventually grep -q "No space left" "$DROVER_ROOT/log/drover-execd.log"
    drover start
    make_room
    ended_with "$job" 7
}
