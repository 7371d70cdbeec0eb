#!/usr/bin/env bats
# The power fails at any write to an SQLite store. POWER_CUT_SAMPLES says how many of the resulting
# disks a real master opens, besides the check of them all in power_cuts.py.
load faults

setup_file() {
    local shim
    for shim in sync_shim write_log_shim; do
        cc -D_GNU_SOURCE -shared -fPIC -o "$BATS_FILE_TMPDIR/$shim.so" "$BATS_TEST_DIRNAME/$shim.c"
    done
}

start_logged_master() {
    WRITE_LOG=$WORK/writes WRITE_LOG_OF=$DROVER_ROOT/store SYNC_CONTROL=$WORK/syncs \
        LD_PRELOAD="$BATS_FILE_TMPDIR/write_log_shim.so $BATS_FILE_TMPDIR/sync_shim.so" \
        ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}verify_asan_link_order=0 drover start master
}

submit_logged() { # submit_logged JOB: the id that it is to get
    script job.sh "# The script of job $1."
    prints "$1" submit -h job.sh
    echo "acknowledged $1 0" >>writes
}

# The master is killed, stopped and given a failing sync, since each has it fold its log into the database.
log_some_submissions() {
    drover stop
    cp -R "$DROVER_ROOT/store" before
    mkdir syncs
    : >writes
    start_logged_master
    submit_logged 1
    crash master
    start_logged_master
    submit_logged 2
    touch syncs/once
    run qmod -d all.q # which may go either way
    [ ! -e syncs/once ]
    eventually qmod -e all.q
    submit_logged 3
    drover stop master
    start_logged_master
    submit_logged 4
    crash master
    cp -R "$DROVER_ROOT/store" after
}

cut_power() { python3 "$BATS_TEST_DIRNAME/power_cuts.py" "$1" before after "$SEED" "${POWER_CUT_SAMPLES:-8}"; }

opens_with_its_jobs() { # opens_with_its_jobs DIRECTORY
    local job
    rm "$DROVER_ROOT"/store/*
    cp "$1"/* "$DROVER_ROOT/store"
    drover start master
    job=$(submit -h ok.sh)
    prints "$(seq "$job" | xargs)" listed
    ((job > $(wc -l <"$1.jobs")))
    crash master
}

@test "a store cut off at any write opens with every acknowledged job" {
    SEED=${FAULT_SEED:-$RANDOM}
    echo "FAULT_SEED=$SEED"
    log_some_submissions
    cut_power writes
    for jobs in cut.*.jobs; do
        opens_with_its_jobs "${jobs%.jobs}"
    done

    # The check notices a master that syncs too little.
    grep -v '^sync drover.db-wal' writes >no-log-syncs
    refused 'jobs [1] are lost' cut_power no-log-syncs
    grep -v '^sync \. ' writes >no-directory-syncs
    refused 'jobs [1] are lost' cut_power no-directory-syncs
    grep -v '^sync drover.db ' writes >no-database-syncs
    refused 'after a cut' cut_power no-database-syncs
}
