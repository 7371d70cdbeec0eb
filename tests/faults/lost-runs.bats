#!/usr/bin/env bats
# Runs whose supervision is gone: a killed shepherd, or a reboot.
# shellcheck disable=SC2016
load faults

BOOT_ID=/proc/sys/kernel/random/boot_id

# Each copy of this job, and a child in a session of its own, hold one lock. A copy that finds it
# taken creates `overlap`.
start_locking_job() { # start_locking_job OPTION...: leaves the id in $JOB
    script locking.sh 'exec 9>lock' 'flock -n 9 || : >overlap' \
        "setsid sh -c 'while [ -e gate.sh ]; do sleep 0.2; done' &" '. ./held.sh'
    JOB=$(submit "$@" locking.sh)
    running "$JOB"
}

no_process_is_left() { flock -n lock true; }
kill_shepherd() { kill -9 "$(cat "shepherd.$1")"; }

failed_as_lost() { # failed_as_lost JOB WORD
    finished "$1"
    matches "$(acct_field "$1" failed)" '^[1-9]'
    has "$(qacct -j "$1")" "$2"
    prints 1 run_count "$1"
}

is_rerun_alone() {
    eventually prints 2 run_count "$JOB"
    [ ! -e overlap ] || fail "two copies ran at once"
    release "$JOB"
    finished "$JOB"
    same "$(acct_field "$JOB" failed | tail -n 1)" 0
    prints 2 run_count "$JOB"
    leaves_nothing_behind
}

@test "a killed shepherd takes its job's processes with it, and the job fails with the reason" {
    bystander=$(submit held.sh)
    running "$bystander"
    start_locking_job -r n
    kill_shepherd "$JOB"
    failed_as_lost "$JOB" "shepherd was killed"
    no_process_is_left
    release "$bystander"
    ended_with "$bystander" 0
    leaves_nothing_behind
}

@test "a rerunnable job whose shepherd is killed runs again, never as two copies" {
    start_locking_job -r y
    kill_shepherd "$JOB"
    is_rerun_alone
}

@test "the same holds if the shepherd is killed while the daemons are down" {
    start_locking_job -r y
    crash_both
    kill_shepherd "$JOB"
    drover start
    is_rerun_alone
}

@test "the same holds if the spawner was killed before the shepherd" {
    start_locking_job -r y
    spawner=$(spawner_pid)
    kill -9 "$spawner"
    eventually is_dead "$spawner"
    kill_shepherd "$JOB"
    is_rerun_alone
}

@test "a shepherd that is told to stop kills its job and says why" {
    start_locking_job
    kill -TERM "$(cat "shepherd.$JOB")"
    failed_as_lost "$JOB" "told to stop"
    no_process_is_left
}

needs_mount_namespace() {
    unshare --mount mount --bind "$BOOT_ID" "$BOOT_ID" || skip "may not mount in a namespace"
}

power_off() { # power_off JOB...
    crash_both
    local job
    for job; do
        kill_shepherd "$job"
        eventually is_dead "$(job_pid "$job")"
    done
}

boot() {
    cat /proc/sys/kernel/random/uuid >boot_id
    timeout 90 unshare --mount sh -c 'mount --bind boot_id "$0" && drover start' "$BOOT_ID"
}

# The spool is never synced, so a reboot may leave any part of it.
reboot_loses_running_jobs() { # reboot_loses_running_jobs COMMAND...: which damages the spool
    needs_mount_namespace
    local plain waiting
    plain=$(submit -r n held.sh)
    waiting=$(submit -h counted.sh)
    running "$plain"
    start_locking_job -r y
    power_off "$plain" "$JOB"
    "$@"
    boot
    failed_as_lost "$plain" rebooted
    qrls "$waiting"
    ended_with "$waiting" 0
    is_rerun_alone
}

@test "after a reboot, running jobs fail or are rerun, and waiting ones stay" {
    reboot_loses_running_jobs true
}

@test "a reboot that empties the spool's records does not make a job look unstarted" {
    empty_records() { find "$DROVER_ROOT/spool" -type f -exec truncate -s 0 {} +; }
    reboot_loses_running_jobs empty_records
}

@test "a reboot that loses the spool's records leaves no script behind" {
    remove_records() { find "$DROVER_ROOT/spool" -type f ! -name '*.*' -delete; }
    reboot_loses_running_jobs remove_records
}

@test "a result that reached the spool before a reboot counts" {
    needs_mount_namespace
    job=$(submit -r y held.sh 7)
    running "$job"
    crash_both
    release "$job"
    eventually results_are_spooled
    boot
    ended_with "$job" 7
}

@test "an execd that restarts just after a lost run does not clear up after it again" {
    first=$(submit -r y held.sh)
    running "$first"
    old=$(job_pid "$first")
    # Ends that keep coming keep the files of forgotten runs in the spool.
    churn=$(submit -t 1-1000000 -tc 2 -o /dev/null -j y ok.sh)
    kill_shepherd "$first"
    eventually prints 2 run_count "$first"
    is_dead "$old"
    crash execd
    drover start
    qdel "$churn"
    steadily in_state "$first" Rr
    release "$first"
    finished "$first"
    same "$(acct_field "$first" failed | cut -d' ' -f1 | xargs)" '19 0'
}
