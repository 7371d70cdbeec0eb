#!/usr/bin/env bats
# Which jobs may pass one that waits for room.
load cluster

# Leaves one slot of four free for an hour, and a job in $WIDE that needs them all.
block_a_wide_job() {
    FIRST=$(submit -pe smp 3 -l h_rt=1:00:00 gate.sh)
    running "$FIRST"
    WIDE=$(submit -pe smp 4 -l h_rt=1:00:00 "$@" gate.sh)
}

scheduler_has() { qconf -mattr scheduler "$1" "$2" global; }

@test "a short job passes a wide one, a long one does not, and drover why says so" {
    block_a_wide_job
    long=$(submit -l h_rt=2:00:00 ok.sh)
    run_job -l h_rt=0:10:00 ok.sh
    in_state "$long" qw
    has "$(drover why "$long")" "would delay job $WIDE"
    matches "$(drover why "$WIDE")" 'Estimated start: [-0-9T:]+, in (00:59:..|01:00:00)'
    release "$FIRST"
    running "$WIDE"
    in_state "$long" qw
    release "$WIDE"
    finished "$long"
}

@test "a job with no run time is planned with default_duration" {
    block_a_wide_job
    job=$(submit ok.sh)
    has "$(drover why "$job")" "would delay job $WIDE"
    scheduler_has default_duration 0:10:00
    finished "$job"
}

@test "under fifo a long job passes, unless the wide one has -R y" {
    scheduler_has policies 'priority fifo'
    block_a_wide_job
    run_job -l h_rt=2:00:00 ok.sh
    qalter -R y "$WIDE"
    long=$(submit -l h_rt=2:00:00 ok.sh)
    run_job -l h_rt=0:10:00 ok.sh
    in_state "$long" qw
}

@test "under strict order nothing passes" {
    scheduler_has policies 'priority fifo'
    scheduler_has strict_order TRUE
    block_a_wide_job
    short=$(submit -l h_rt=0:10:00 ok.sh)
    has "$(drover why "$short")" 'may not pass'
    qdel "$WIDE"
    finished "$short"
}

# A long job must not pass the wide one, although a short one does.
wide_job_is_protected() {
    local long
    long=$(submit "$@" ok.sh)
    run_job -l h_rt=0:10:00 ok.sh
    in_state "$long" qw
}

@test "a job that waits for a distant window does not take the wide job's turn" {
    drover maintenance add "$(qconf -sel)" --start +30d --duration 1h --reason disks
    submit ok.sh
    submit -pe smp 4 ok.sh
    block_a_wide_job
    wide_job_is_protected -l h_rt=2:00:00
}

@test "a distant closing does not let jobs of unknown length pass a wide one" {
    printf '%s\n' 'calendar_name holiday' "year $(date -d '+100 days' +%d.%m.%Y)=off" 'week NONE' | load_object -Acal
    qconf -mattr queue calendar holiday all.q
    running "$(submit -pe smp 3 gate.sh)"
    submit -pe smp 4 ok.sh
    wide_job_is_protected
}

@test "-R y keeps room on a quota" {
    qconf -mattr queue slots 8 all.q
    printf '%s\n' '{' 'name hosts' 'enabled TRUE' 'limit hosts {*} to slots=4' '}' | load_object -Arqs
    block_a_wide_job -R y
    wide_job_is_protected -l h_rt=2:00:00
    release "$FIRST"
    running "$WIDE"
}

@test "settings that would quietly turn a policy off are refused" {
    rejected 'from 1 to 1000' scheduler_has reservation_depth 0
    rejected 'from 1 to 1000' scheduler_has reservation_depth 1001
    rejected 'less than 0' scheduler_has halftime -1
    rejected 'add priority' scheduler_has policies 'sharetree backfill'
}