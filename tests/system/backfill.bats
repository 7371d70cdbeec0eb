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
