# The cgroup executor, against the real kernel. `tests/run vm` runs this file on cgroup v2.
# shellcheck disable=SC2016,SC2030,SC2031
load cluster
load probes
load methods
load cgroups

teardown() {
    cd /
    rm -f "$WORK/gate.sh"
    remove_cluster
    [ ! -e "$WORK/.made" ] || eventually find "$(cat "$WORK/.made")" -type d -delete
    rm -rf "$WORK"
}

@test "each task has a group of its own, and a stopped cluster leaves none" {
    needs_cgroups
    qsub -sync y -cwd -t 1-6 -tc 1 -o 'seen.$TASK_ID' -b y cat /proc/self/cgroup
    for task in 1 2 3 4 5 6; do
        same "$(grep -o 'drover-.*' "seen.$task" | sed 's,.*/,,' | sort -u)" "1.$task"
    done
    start_job
    [ -n "$(groups "$JOB.*")" ]
    release "$JOB"
    finished "$JOB"
    is_dead "$CHILD"
    same "$(groups "$JOB.*")" ''
    drover stop
    same "$(groups)" ''
}

@test "a job over m_mem_free ends whole and is told the limit and the peak; mem_free only reserves" {
    needs_cgroups 'memory limits'
    script hog.sh "$HOG" 'sleep 600'
    run_job -l m_mem_free=12M -pe smp 2 hog.sh
    same "$(result "$JOB" '"\(.failed) \(.exit_status)"')" '37 137'
    matches "$(cat "hog.sh.e$JOB")" "job $JOB was killed for exceeding its m_mem_free limit of 24.000M; its peak was 2[34]\."
    has "$(acct_field "$JOB" failed)" 'm_mem_free limit of 24.000M; its peak was'

    # However soon the script ends after the kill, and with whatever status.
    run_job -l m_mem_free=20M -b y "$HOG; exit 0"
    same "$(result "$JOB" '"\(.failed) \(.exit_status)"')" '37 137'
    run_job -l m_mem_free=100 ok.sh
    same "$(result "$JOB" .failed)" 37

    qsub -sync y -cwd -l m_mem_free=200M -b y "$HOG"
    qsub -sync y -cwd -l mem_free=20M -b y "$HOG"
}

@test "a site's own name for memory, and the floor" {
    needs_cgroups 'memory limits'
    add_complex tmem MEMORY '<=' YES NO 0
    qconf -rattr global memory_resources tmem global
    qconf -rattr global memory_limits tmem global
    params min_memory_limit=40M
    run_job -l tmem=1M -b y "$HOG"
    has "$(result "$JOB" .reason)" 'tmem limit of 40.000M'
}

@test "a soft limit can be passed" {
    needs_cgroups 'soft limits'
    params m_mem_free_soft=true
    start_job -l m_mem_free=20M -pre "$HOG"
    same "$(control memory.soft_limit_in_bytes memory.low)" $((20 << 20))
}

@test "with h_vmem_limit, h_vmem is memory plus swap, and address space is free" {
    needs_cgroups 'swap limits'
    prints 51200 qrsh -l h_vmem=50M ulimit -v
    params h_vmem_limit=true
    prints unlimited qrsh -l h_vmem=50M ulimit -v
    run_job -l h_vmem=50M -b y "$HOG"
    has "$(result "$JOB" .reason)" 'h_vmem limit of 50.000M; its peak was'
    start_job -l h_vmem=50M,m_mem_free=30M
    same "$(control memory.limit_in_bytes memory.max)" $((30 << 20))
    same "$(control memory.memsw.limit_in_bytes memory.swap.max)" $(($(is_v2 && echo 20 || echo 50) << 20))
}

@test "the site's methods are free of the job's limits; start_proc_args and -pre are not" {
    needs_cgroups 'memory limits'
    script where.sh "echo \$1 \$(grep -c \"/\$JOB_ID\\.[0-9]*\$\" /proc/self/cgroup | sed 's/^[1-9].*/in/; s/^0/out/') >>$WORK/log"
    script big.sh "$HOG && exec $WORK/where.sh \$1"
    queue_has prolog "$WORK/big.sh prolog"
    queue_has epilog "$WORK/big.sh epilog"
    pe_has start_proc_args "$WORK/where.sh start"
    pe_has stop_proc_args "$WORK/where.sh stop"
    run_job -pe smp 1 -l m_mem_free=20M -pre "$WORK/where.sh pre" -post "$WORK/where.sh post" -b y "$HOG"
    file_is log 'prolog out' 'start in' 'pre in' 'post in' 'stop out' 'epilog out'

    pe_has start_proc_args "$WORK/big.sh start"
    run_job -pe smp 1 -l m_mem_free=20M ok.sh
    matches "$(result "$JOB" .reason)" 'm_mem_free limit.*during its start_proc_args'
    queue_is_open
}

@test "max_processes stops a job that forks without end" {
    needs_cgroups 'process limits'
    params max_processes=12
    script bomb.sh 'for i in $(seq 40); do sleep 600 & echo $! >>forked; done'
    run_job bomb.sh
    same "$(wc -l <forked)" 11
    while read -r pid; do is_dead "$pid"; done <forked
    params max_processes=0
    rm forked
    run_job bomb.sh
    same "$(wc -l <forked)" 40
}

@test "CPU weight follows slots, the nice value and tickets" {
    needs_cgroups 'CPU weights'
    usual=$(is_v2 && echo 100 || echo 1024)
    start_job -pe smp 3
    same "$(control cpu.shares cpu.weight)" $((3 * usual))
    queue_has priority 1
    start_job
    same "$(control cpu.shares cpu.weight)" $((usual * 4 / 5))

    # The job with all the tickets gets the lowest nice value.
    qalter -ot 1000 "$JOB"
    qconf -mattr scheduler reprioritize_range 0-10 global
    put_scheduler reprioritize_interval 0:0:1
    put_global reprioritize true
    eventually prints "$usual" control cpu.shares cpu.weight
}

@test "suspension is by SIGSTOP, or with freezer=true by no signal at all" {
    needs_cgroups
    start_job
    qmod -sj "$JOB"
    eventually is_stopped "$CHILD"
    run ! is_frozen

    params freezer=true
    script deaf.sh 'trap "echo CONT >>heard" CONT' ". $WORK/gate.sh"
    JOB=$(submit deaf.sh)
    running "$JOB"
    qmod -sj "$JOB"
    eventually is_frozen
    qmod -usj "$JOB"
    release "$JOB"
    finished "$JOB"
    same "$(result "$JOB" .exit_status)" 0
    [ ! -e heard ]

    params freezer=true freeze_pe_tasks=false
    start_job -pe smp 2
    qmod -sj "$JOB"
    eventually is_stopped "$CHILD"
    run ! is_frozen
}

@test "a frozen job dies, and its -post and stop_proc_args still run" {
    needs_cgroups
    write_methods
    params freezer=true
    script daemon.sh 'setsid sleep 600 &'
    pe_has start_proc_args "$WORK/daemon.sh"
    pe_has stop_proc_args "$WORK/say.sh stop"
    start_job -pe smp 1 -post "$WORK/say.sh post"
    qmod -sj "$JOB"
    eventually is_frozen
    qdel "$JOB"
    finished "$JOB"
    is_dead "$CHILD"
    file_is log post stop
}

@test "reaping catches a process that keeps changing its id, and one that was put in the group" {
    needs_cgroups
    script hop.sh "echo >>$WORK/hops" '[ "$1" = 0 ] || setsid "$0" $(($1 - 1)) &'
    start_job -pre "$WORK/hop.sh 5000"
    sleep 600 3>&- &
    stranger=$!
    for group in $(groups "$JOB.*"); do echo "$stranger" >"$group/cgroup.procs"; done
    qdel "$JOB"
    finished "$JOB"
    is_dead "$stranger" || { kill "$stranger" && false; }
    same "$(groups "$JOB.*")" ''
}

@test "with killing=false, a process that is not the job's own is left alone" {
    needs_cgroups
    params killing=false
    start_job
    sleep 600 3>&- &
    stranger=$!
    for group in $(groups "$JOB.*"); do echo "$stranger" >"$group/cgroup.procs"; done
    qdel "$JOB"
    finished "$JOB"
    is_dead "$CHILD"
    is_going "$stranger"
    kill "$stranger"
}

@test "usage counts children that nobody waits for, while the job runs and afterwards" {
    needs_cgroups 'memory limits'
    # With SIGCHLD ignored, a child's usage reaches no parent.
    cat >unwaited.py <<'PYTHON'
import os, signal, time
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
if os.fork() == 0:
    block = b"x" * (60 << 20)
    while time.process_time() < 1.1:
        pass
    os._exit(0)
try:
    os.wait()
except ChildProcessError:
    pass
PYTHON
    start_job -l m_mem_free=200M -pre 'python3 -S unwaited.py'
    shows_usage() { matches "$(qstat -j "$JOB")" 'cpu=00:00:0[1-9].*maxrss=[6-9][0-9]\.[0-9]*M'; }
    eventually shows_usage
    release "$JOB"
    finished "$JOB"
    same "$(result "$JOB" '.usage | .user_seconds + .system_seconds > 1 and .max_resident_bytes > 60e6')" true
}

@test "the peak of resident memory leaves out files, whether they are many and empty, or deleted" {
    needs_cgroups 'memory limits'
    run_job -l m_mem_free=200M ok.sh
    most=$(($(result "$JOB" .usage.max_resident_bytes) + (10 << 20)))
    stays_small() {
        qsub -sync y -cwd -l m_mem_free=200M -b y "$1"
        JOB=$((JOB + 1))
        (($(result "$JOB" .usage.max_resident_bytes) < most))
    }
    stays_small 'mkdir many && cd many && seq 20000 | xargs touch'
    # Elsewhere, as on tmpfs, a file's contents really are the job's memory.
    [[ $(stat -f -c %T .) =~ ^(ext|xfs|btrfs) ]] || return 0
    stays_small 'head -c 40M /dev/zero >big && rm big'
}

@test "limits and freezing outlast the execd" {
    needs_cgroups 'memory limits'
    params freezer=true
    start_job -l m_mem_free=30M -post "$HOG"
    qmod -sj "$JOB"
    eventually is_frozen
    crash execd
    restart_execd
    is_frozen
    qmod -usj "$JOB"
    release "$JOB"
    finished "$JOB"
    has "$(result "$JOB" .reason)" 'm_mem_free limit of 30.000M'
    drover stop
    eventually prints '' groups
}

@test "strays are cleared at the start, frozen or not, and another cluster's groups are not" {
    needs_cgroups
    params freezer=true
    start_job
    qmod -sj "$JOB"
    eventually is_frozen
    shepherd=$(shepherd_of "$PID")
    drover stop execd
    kill -9 "$(shepherd_of "$shepherd")"
    kill -9 "$shepherd"

    first=$DROVER_ROOT
    (make_cluster "$WORK/other" && qrsh true && drover stop)
    is_frozen
    DROVER_ROOT=$first drover start
    finished "$JOB"
    eventually is_dead "$CHILD"
    eventually prints '' groups "$JOB.*"
}

@test "a shepherd that outlives its spawner and its execd removes the cluster's group" {
    needs_cgroups
    start_job
    spawner=$(shepherd_of "$(shepherd_of "$PID")")
    kill -9 "$spawner"
    eventually is_dead "$spawner"
    drover stop execd
    release "$JOB"
    eventually prints '' groups
}

@test "beneath cgroup_path, jobs survive the killing of the execd's whole service" {
    needs_cgroups
    own=$(sed -n 's/^0:://p' /proc/self/cgroup)
    top=$(findmnt -n -t cgroup2 -o TARGET | head -n 1)${own%/}/$U
    [ -n "$own" ] && mkdir "$top" "$top/service" "$top/jobs" || skip "needs a writable group of cgroup v2"
    echo "$top" >"$WORK/.made"
    in_service() { sh -c 'echo 0 >"$0/cgroup.procs" && exec "$@"' "$top/service" "$@"; }
    params "cgroup_path=$top/jobs"
    restart_execd in_service
    start_job
    has "$(cat "/proc/$PID/cgroup")" "/$U/jobs/$CLUSTER/$JOB."

    # One may have ended by itself since it was listed.
    xargs kill -9 <"$top/service/cgroup.procs" || true
    eventually prints '' cat "$top/service/cgroup.procs"
    in_service drover start execd
    release "$JOB"
    finished "$JOB"
    same "$(result "$JOB" '"\(.failed) \(.exit_status)"')" '0 0'
}

@test "version 1 alone freezes, kills and counts" {
    needs_cgroups
    needs_root
    unified=$(findmnt -n -t cgroup2 -o TARGET | head -n 1)
    [ -w /sys/fs/cgroup/freezer ] || skip "needs the freezer of cgroup v1"
    params freezer=true
    restart_execd unshare --mount sh -c '[ -z "$0" ] || umount "$0"; exec "$@"' "$unified"
    start_job
    qmod -sj "$JOB"
    eventually prints FROZEN control freezer.state
    (($(control cpuacct.usage) > 0))
    qdel "$JOB"
    finished "$JOB"
    is_dead "$CHILD"
    drover stop
    same "$(groups)" ''
}

@test "mount=true mounts cgroups where there are none" {
    [ -n "${DROVER_TEST_VM:-}" ] || skip "a mount can change the whole machine's options; see tests/run vm"
    unmounted() { unshare --mount sh -c 'umount /sys/fs/cgroup && exec "$@"' sh "$@"; }
    restart_execd unmounted
    has "$(status_of unenforced)" 'mount=true'
    params mount=true
    restart_execd unmounted
    prints cgroup status_of executor
}

@test "without cgroups jobs still run, and status and the log say what is not enforced" {
    params cgroup_path=/no/such/group h_vmem_limit=true
    restart_execd
    prints fork status_of executor
    matches "$(drover status)" 'cannot enforce memory limits.*the executor cgroup is unusable'
    prints 51200 qrsh -l m_mem_free=20M,h_vmem=50M ulimit -v
    has "$(cat "$DROVER_ROOT/log/drover-execd.log")" 'job 1: this host cannot enforce memory limits, swap limits'
    params cgroup_path=none
    restart_execd
    prints fork status_of executor
}

@test "Univa's cgroups_params is taken, also for one host, and a mistake is named" {
    univa='cgroup_path=/sys/fs/cgroup cpuset=true mount=false freezer=true freeze_pe_tasks=false killing=true forced_numa=true h_vmem_limit=true m_mem_free_hard=false m_mem_free_soft=true min_memory_limit=250M'
    params "${univa// /, }"
    same "$(qconf -sconf --json | jq -r '.cgroups_params | length > 0')" true
    rejected freezer params frezer=true
    rejected min_memory_limit params min_memory_limit=lots
    rejected 'cpuset=VALUE' params cpuset
    rejected KEEP_ACTIVE qconf -rattr global execd_params KEEP_ACTIVE=perhaps global

    needs_cgroups 'process limits'
    host=$(qconf -sel)
    echo 'cgroups_params max_processes=77' >"$host"
    qconf -Aconf "$host"
    start_job
    prints 77 control pids.max
}

@test "KEEP_ACTIVE keeps the files of a failed job, and of no other" {
    script fails.sh 'echo clue >"$TMPDIR/note"' 'exit 3'
    run_job fails.sh
    qconf -rattr global execd_params KEEP_ACTIVE=true global
    run_job ok.sh
    [ ! -e "$DROVER_ROOT/kept" ]
    run_job -v WHO=me fails.sh
    cd "$DROVER_ROOT/kept/$JOB".*
    cmp script "$WORK/fails.sh"
    file_is tmp/note clue
    file_is result 'exit_status 3' 'failed 0'
    grep -qx WHO=me environment
}
