# The installed units, under a real systemd. `tests/run vm` runs this file.
# shellcheck disable=SC2016
load ../system/cluster
load ../system/cgroups

setup() {
    conformance_setup
    export DROVER_ROOT=$WORK/cluster
    drover init --slots 4
    systemctl set-environment "DROVER_ROOT=$DROVER_ROOT"
    systemctl start droverd drover-execd
    eventually prints cgroup status_of executor
}

teardown() {
    cd /
    [ -n "${BATS_TEST_COMPLETED:-}" ] || tail -n 40 /run/units.log >&2
    systemctl stop drover-web drover-execd drover-jobs droverd
    rm -rf "$WORK"
}

main_pid() { systemctl show --value -p MainPID "$1"; }
execd_pid() { main_pid drover-execd; }
is_replaced() { [ "$(execd_pid)" != "$1" ] && prints cgroup status_of executor; } # is_replaced PID

@test "jobs, their limits and their freezing outlast a restart, a crash and a reload" {
    lacks "$(drover status)" 'cannot enforce'
    params freezer=true
    start_job
    plain=$JOB
    start_job -l m_mem_free=30M -post "$HOG"
    has "$(cat "/proc/$PID/cgroup")" "/system.slice/drover-jobs.service/$CLUSTER/$JOB."
    qmod -sj "$JOB"
    eventually is_frozen

    first=$(execd_pid)
    systemctl restart drover-execd
    eventually is_replaced "$first"
    systemctl daemon-reload
    second=$(execd_pid)
    kill -9 "$second"
    eventually is_replaced "$second"
    is_frozen
    in_state "$JOB" s
    prints $((30 << 20)) control memory.max

    qmod -usj "$JOB"
    release "$plain" "$JOB"
    finished "$plain" "$JOB"
    same "$(result "$plain" '"\(.failed) \(.exit_status)"')" '0 0'
    has "$(result "$JOB" .reason)" 'm_mem_free limit of 30.000M'
    run_job -l m_mem_free=20M -b y "$HOG"
    has "$(result "$JOB" .reason)" 'm_mem_free limit of 20.000M'
}

@test "stopping drover-jobs kills even a frozen job, and its end is recorded" {
    params freezer=true
    start_job -r n
    qmod -sj "$JOB"
    eventually is_frozen
    systemctl stop drover-jobs
    is_dead "$CHILD"
    same "$(groups)" ''
    systemctl start drover-execd
    finished "$JOB"
    # systemd signals the job and its shepherd together.
    matches "$(result "$JOB" .reason)" 'told to stop|killed by SIGTERM'
}

@test "the master, the console and the jobs' unit come back when they are killed" {
    systemctl start drover-web
    start_job
    for unit in droverd drover-web; do
        kill -9 "$(main_pid "$unit")"
    done
    eventually eval 'curl -fsS localhost:6480/metrics | grep -x "drover_jobs 1"'
    prints nobody ps -o user= -p "$(main_pid drover-web)"
    release "$JOB"
    finished "$JOB"
    same "$(result "$JOB" '"\(.failed) \(.exit_status)"')" '0 0'

    first=$(execd_pid)
    kill -9 "$(main_pid drover-jobs)"
    eventually is_replaced "$first"
    run_job -l m_mem_free=20M -b y "$HOG"
    has "$(result "$JOB" .reason)" 'm_mem_free limit of 20.000M'
    drover doctor --strict daemons cgroups
}

@test "cores that AllowedCPUs keeps from both units are never given" {
    for unit in drover-jobs drover-execd; do
        systemctl set-property --runtime "$unit" AllowedCPUs=2-3
    done
    first=$(execd_pid)
    systemctl restart drover-execd
    eventually is_replaced "$first"
    eventually qsub -w v -binding linear:2 ok.sh
    run_job -o out -binding linear:2 -b y 'grep Cpus_allowed_list /proc/self/status | cut -f 2'
    file_is out 2-3
    rejected 'does not have' qsub -w e -binding linear:3 ok.sh
}
