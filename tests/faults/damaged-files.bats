#!/usr/bin/env bats
# An accounting file or a store that is not as the master left it.
load faults

BLOCK_SIZE=4096

run_three_jobs() {
    local job
    for _ in 1 2 3; do
        job=$(submit -hold_jid "${job:-none}" counted.sh)
    done
    finished "$job"
}

is_mended_after() { # is_mended_after COMMAND...: which is given the accounting file
    run_three_jobs
    crash master
    cp "$(accounting_file)" whole
    "$@" "$(accounting_file)"
    run ! cmp -s whole "$(accounting_file)"
    drover start
    cmp whole "$(accounting_file)"
    takes_and_runs_a_job
    prints '1 2 3 4' accounted_jobs
}

@test "an accounting file that ends in the middle of a line is mended" {
    is_mended_after truncate -s -20
}

@test "an accounting file that lacks its last lines is filled up" {
    is_mended_after sed -i 2q
}

@test "an accounting file that has only its heading is filled up" {
    is_mended_after sed -i 1q
}

@test "an accounting file that ends in zeros, as after a power cut, is mended" {
    is_mended_after truncate -s "+$BLOCK_SIZE"
}

@test "a rotated accounting file goes on with no line lost or repeated" {
    takes_and_runs_a_job
    mv "$(accounting_file)" renamed
    takes_and_runs_a_job
    cp "$(accounting_file)" copied
    : >"$(accounting_file)"
    takes_and_runs_a_job
    drover stop master
    mv "$(accounting_file)" renamed-while-down
    drover start
    restart_master
    takes_and_runs_a_job
    prints 1 accounted_jobs renamed
    prints 2 accounted_jobs copied
    prints 3 accounted_jobs renamed-while-down
    prints 4 accounted_jobs
    prints 0 acct_field 1 exit_status
}

store_files() { find "$DROVER_ROOT/store" -type f -size +0 -exec cksum {} +; }

# The master must leave the evidence alone, and serve again once a copy is put back.
is_refused_after() { # is_refused_after WORD COMMAND...: which is given the store's file
    local store=$DROVER_ROOT/store/drover.db job damaged
    job=$(submit -h counted.sh)
    drover stop
    cp "$store" copy
    "${@:2}" "$store"
    damaged=$(store_files)
    rejected "$1" drover start master
    prints "$damaged" store_files

    cp copy "$store"
    drover start
    qrls "$job"
    ended_with "$job" 0
}

@test "a missing store is refused" {
    is_refused_after "cannot open" rm
}

@test "an empty store is refused" {
    is_refused_after "not a Drover store" truncate -s 0
}

@test "a store that is something else is refused" {
    is_refused_after "not a database" cp counted.sh
}

@test "a store that was cut short is refused" {
    is_refused_after malformed truncate -s $((2 * BLOCK_SIZE))
}

wipe_page() { # wipe_page NUMBER STORE
    local size
    size=$(sqlite3 "$2" 'PRAGMA page_size')
    dd if=/dev/zero of="$2" bs="$size" seek=$(($1 - 1)) count=1 conv=notrunc status=none
}

@test "a store with wiped tables is refused" {
    wipe_all_but_the_schema() {
        local size
        size=$(stat -c %s "$1")
        truncate -s "$BLOCK_SIZE" "$1"
        truncate -s "$size" "$1"
    }
    is_refused_after malformed wipe_all_but_the_schema
}

# Scripts are not read at start-up, so this damage shows only when a job needs its script.
@test "a job whose script is damaged in the store goes into the error state with the reason" {
    store=$DROVER_ROOT/store/drover.db
    job=$(submit -h counted.sh)
    drover stop
    wipe_page "$(sqlite3 "$store" "SELECT rootpage FROM sqlite_schema WHERE name = 'blobs'")" "$store"
    drover start
    qrls "$job"
    eventually in_state "$job" Eqw
    has "$(drover events --job "$job" | grep " erred ")" malformed
    rejected malformed qstat -j "$job" # it reads the environment, from the same page
    prints '' cat runs
}
