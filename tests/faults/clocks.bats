#!/usr/bin/env bats
# The wall clock jumps, for chosen processes alone; see clock_shim.c.
# shellcheck disable=SC2016
load faults

DAY=86400

eval "faults_$(declare -f setup)"

setup_file() {
    cc -shared -fPIC -o "$BATS_FILE_TMPDIR/clock_shim.so" "$BATS_TEST_DIRNAME/clock_shim.c"
}

setup() {
    faults_setup
    truncate -s 16 clock
    drover stop
    with_clock drover start
}

with_clock() { # with_clock COMMAND...
    CLOCK_CONTROL=$WORK/clock LD_PRELOAD=$BATS_FILE_TMPDIR/clock_shim.so \
        ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}verify_asan_link_order=0 "$@"
}

shift_clock() { # shift_clock WALL [SINCE-BOOT]
    python3 -c 'import struct, sys; open("clock", "r+b").write(struct.pack("qq", *map(int, sys.argv[1:])))' "$1" "${2:-0}"
}

took_under_an_hour() { # took_under_an_hour JOB
    local seconds
    seconds=$(qacct -j "$1" --json |
        jq '.[0].result | [.end_time, .start_time | sub("\\..*"; "Z") | fromdate] | .[0] - .[1]')
    ((seconds >= 0 && seconds < 3600)) || fail "job $1 took $seconds s"
}

@test "a job's recorded duration is what it took, and h_rt is not affected" {
    for jump in "$DAY" "-$DAY"; do
        job=$(submit -l h_rt=1:00:00 held.sh 7)
        running "$job"
        shift_clock "$jump"
        takes_and_runs_a_job
        release "$job"
        ended_with "$job" 7
        took_under_an_hour "$job"
    done
    lost=$(submit held.sh)
    running "$lost"
    shift_clock $((-2 * DAY))
    kill -9 "$(cat "shepherd.$lost")"
    finished "$lost"
    took_under_an_hour "$lost"
}

@test "a clock that is set back prolongs no pause between runs, and -a still holds" {
    has_run() { (($(run_count "$1") >= $2)); }
    later=$(submit -a "$(date -d '1 hour' +%Y%m%d%H%M)" counted.sh)
    job=$(submit counted.sh 99)
    eventually has_run "$job" 2
    eventually in_state "$job" Rq
    shift_clock "-$DAY"
    eventually has_run "$job" $(($(run_count "$job") + 2))
    in_state "$later" qw
    shift_clock "$DAY"
    ended_with "$later" 0
}

@test "a client that has slept for longer than the master remembers does not submit again" {
    "$BATS_TEST_DIRNAME/build-crowd" crowd
    drover stop execd
    kill -STOP "$(daemon_pid master)"
    in_background submitter with_clock timeout 60 ./crowd 1
    is_connected() { (($(grep -c "$DROVER_ROOT/run/master.sock" /proc/net/unix) > 1)); }
    eventually is_connected
    shift_clock 0 "$DAY"
    restart_master
    exits_with submitter 1
    has "$(cat submitter.err)" 'may yet run'
    no_jobs
}
