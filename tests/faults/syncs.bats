#!/usr/bin/env bats
# A master whose syncs are stuck, slow or failing; sync_shim.c explains the files in syncs/.
# shellcheck disable=SC2030,SC2031,SC2154
load faults

eval "faults_$(declare -f setup)"
eval "faults_$(declare -f teardown)"

setup_file() {
    cc -shared -fPIC -o "$BATS_FILE_TMPDIR/sync_shim.so" "$BATS_TEST_DIRNAME/sync_shim.c"
}

setup() {
    faults_setup
    mkdir syncs
    drover stop master
    SYNC_CONTROL=$WORK/syncs LD_PRELOAD=$BATS_FILE_TMPDIR/sync_shim.so \
        ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}verify_asan_link_order=0 drover start master
}

teardown() {
    rm -f "$WORK"/syncs/{hold,delay,fail,once,die}
    faults_teardown
}

sync_count() { stat -c %s syncs/count; }
is_faulty() { [[ $(drover status) == *"takes no changes"* ]]; }
a_moment() { sleep 0.5; } # long enough for something that must not happen to show

@test "until its sync ends, a job is not acknowledged, listed, announced or started" {
    touch syncs/hold
    in_background submitter submit counted.sh
    eventually test -e syncs/held
    in_background lister qstat -u '*'
    in_background events drover events --job 1
    a_moment
    [ ! -e submitter.status ]
    prints '' cat submitter.out lister.out events.out runs
    prints '' ls "$DROVER_ROOT/spool"

    rm syncs/hold
    exits_with submitter 0
    ended_with "$(cat submitter.out)" 0
}

@test "until its sync ends, a deletion is not acknowledged and kills nothing" {
    job=$(submit held.sh)
    running "$job"
    touch syncs/hold
    in_background deleter qdel "$job"
    eventually test -e syncs/held
    a_moment
    [ ! -e deleter.status ]
    is_alive "$(job_pid "$job")"

    rm syncs/hold
    exits_with deleter 0
    eventually is_dead "$(job_pid "$job")"
}

@test "until its sync ends, a result stays in the spool and is not reported" {
    in_background waiter qsub -cwd -sync y held.sh 7
    running 1
    touch syncs/hold
    release 1
    eventually test -e syncs/held
    a_moment
    [ ! -e waiter.status ]
    prints '' accounted_jobs
    [ -n "$(ls "$DROVER_ROOT/spool")" ]

    restart_master
    exits_with waiter 7
    ended_with 1 7
    prints 1 accounted_jobs
}

@test "until its sync ends, no other change is acknowledged either" {
    job=$(submit -h counted.sh)
    changes=("qalter -N renamed $job" "qhold -h o $job" "qresub -h u $job" 'qconf -ao nobody'
        "qrsub -a $(date -d tomorrow +%Y%m%d%H%M) -d 60" 'qmod -d all.q')
    for change in "${changes[@]}"; do
        echo "$change"
        rm -f syncs/held
        touch syncs/hold
        # shellcheck disable=SC2086
        in_background changer $change
        eventually test -e syncs/held
        a_moment
        [ ! -e changer.status ]
        prints '' cat changer.out changer.err
        rm syncs/hold
        exits_with changer 0
        rm changer.*
    done
}

@test "submitters share slow syncs" {
    local submitters=24 i
    before=$(sync_count)
    # The first sync is held, so that the result does not depend on how fast processes start.
    touch syncs/delay syncs/hold
    for ((i = 0; i < submitters; i++)); do
        in_background "submitter$i" submit -h counted.sh
    done
    all_connected() { (($(grep -c "$DROVER_ROOT/run/master.sock" /proc/net/unix) >= submitters)); }
    eventually all_connected
    rm syncs/hold
    for ((i = 0; i < submitters; i++)); do
        exits_with "submitter$i" 0
    done
    used=$(($(sync_count) - before))
    echo "$used syncs"
    ((used > 0 && used <= submitters / 3))
    prints "$(seq "$submitters" | xargs)" listed
}

@test "a reply lost between the sync and the answer makes no second job" {
    master=$(daemon_pid master)
    touch syncs/die
    in_background submitter submit counted.sh
    eventually is_dead "$master"
    [ ! -e submitter.status ]
    drover start
    exits_with submitter 0
    file_is submitter.out 1
    ended_with 1 0
    no_jobs
    file_is runs 1.
}

@test "while syncs fail, changes are refused and listings work; then the master recovers" {
    master=$(daemon_pid master)
    waiting=$(submit -h counted.sh)
    active=$(submit held.sh 7)
    running "$active"
    touch syncs/fail
    release "$active"
    eventually is_faulty

    rejected "takes no changes" qsub -cwd -N refused counted.sh
    has "$stderr" "I/O error"
    rejected "takes no changes" qdel "$waiting"
    in_state "$waiting" hqw
    has "$(qhost)" global

    rm syncs/fail
    eventually is_healthy
    prints "$master" daemon_pid master
    ended_with "$active" 7
    qrls "$waiting"
    ended_with "$waiting" 0
    no_jobs
    file_is runs "$active." "$waiting."
    prints "$active $waiting" accounted_jobs
}

# The log may hold a commit whose sync failed, so the job can go either way; qsub must say which.
verdict_was_true() {
    eventually is_healthy
    eventually no_jobs
    restart_master
    eventually no_jobs
    if ((status == 0)); then
        file_is runs 1.
    elif [[ $stderr == *"may yet run"* ]]; then
        (($(wc -l <runs) <= 1))
    else
        has "$stderr" "takes no changes"
        prints '' cat runs
    fi
}

@test "a job whose own sync fails is not acknowledged, and runs only if qsub said that it might" {
    touch syncs/fail
    DROVER_WAIT=1 rejected "I/O error" qsub -cwd counted.sh
    prints '' cat runs
    rm syncs/fail
    verdict_was_true
}

@test "the same holds if the master is killed before the disk recovers" {
    touch syncs/fail
    DROVER_WAIT=1 rejected "I/O error" qsub -cwd counted.sh
    restart_master
    verdict_was_true
}

@test "after a single failed sync, qsub's answer is true" {
    touch syncs/once
    run --separate-stderr qsub -cwd counted.sh
    [ ! -e syncs/once ]
    verdict_was_true
    takes_and_runs_a_job
}

@test "qsub says that a job may run when its sync failed and the store cannot be opened again" {
    touch syncs/hold syncs/fail
    DROVER_WAIT=1 in_background submitter submit counted.sh
    eventually test -e syncs/held
    mv "$DROVER_ROOT/store" store-away
    rm syncs/hold
    exits_with submitter 1
    mv store-away "$DROVER_ROOT/store"
    rm syncs/fail
    eventually is_healthy
    eventually no_jobs
    matches "$(cat submitter.err)" "may (yet run|have been accepted)"
    (($(wc -l <runs) <= 1))
}
