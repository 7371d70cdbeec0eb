#!/usr/bin/env bats
# What goes on, and what is remembered, when a daemon is killed or stopped.
# shellcheck disable=SC2016,SC2154
load faults

# One job ends during the outage, and the other after it.
jobs_outlive() { # jobs_outlive COMMAND...
    local during after
    during=$(submit held.sh 7)
    after=$(submit held.sh 8)
    running "$during"
    running "$after"
    "$@"
    release "$during"
    eventually is_dead "$(job_pid "$during")"
    drover start
    ended_with "$during" 7
    in_state "$after" r
    is_alive "$(job_pid "$after")"
    release "$after"
    ended_with "$after" 8
    leaves_nothing_behind
}

@test "running jobs outlive a killed master" {
    jobs_outlive crash master
}

@test "running jobs outlive a killed execd" {
    jobs_outlive crash execd
}

@test "running jobs outlive both daemons and the spawner being killed" {
    crash_all() { kill -9 "$(spawner_pid)" && crash_both; }
    jobs_outlive crash_all
}

@test "running jobs outlive drover stop" {
    jobs_outlive drover stop
}

@test "h_rt is enforced while both daemons are down" {
    job=$(submit -l h_rt=2 held.sh)
    eventually test -e "started.$job"
    crash_both
    eventually is_dead "$(job_pid "$job")"
    drover start
    finished "$job"
    has "$(qacct -j "$job")" "h_rt limit"
    has "$(cat "held.sh.e$job")" "h_rt limit"
}

@test "a deletion and a suspension given while the execd is down take effect when it returns" {
    deleted=$(submit held.sh)
    suspended=$(submit held.sh)
    running "$deleted"
    running "$suspended"
    crash execd
    qdel "$deleted"
    qmod -sj "$suspended"
    crash master
    is_alive "$(job_pid "$deleted")"
    drover start

    finished "$deleted"
    is_dead "$(job_pid "$deleted")"
    prints "137 (Killed)" acct_field "$deleted" exit_status
    eventually is_stopped "$(job_pid "$suspended")"
    in_state "$suspended" s
    qmod -usj "$suspended"
    release "$suspended"
    ended_with "$suspended" 0
}

@test "a job removed with qdel -f while the execd is down is killed when it returns" {
    job=$(submit held.sh)
    running "$job"
    crash execd
    qdel -f "$job"
    finished "$job"
    drover start
    eventually is_dead "$(job_pid "$job")"
    leaves_nothing_behind
    prints "$job" accounted_jobs
}

@test "a job sent to an execd that dies before reading it runs once" {
    kill -STOP "$(daemon_pid execd)"
    job=$(submit counted.sh)
    eventually in_state "$job" r
    crash execd
    drover start
    ended_with "$job" 0
}

@test "a result sent to a master that dies before reading it is sent again" {
    job=$(submit held.sh 7)
    running "$job"
    kill -STOP "$(daemon_pid master)"
    release "$job"
    eventually results_are_spooled
    crash_both
    drover start
    ended_with "$job" 7
}

@test "a qrsh session goes on while the daemons are down, and after" {
    mkfifo input
    exec {keyboard}<>input
    in_background session qrsh 'head -n 1; head -n 1; head -n 1; exit 5' <input
    echo before >&"$keyboard"
    eventually file_is session.out before
    crash_both
    echo during >&"$keyboard"
    eventually file_is session.out before during
    drover start
    echo after >&"$keyboard"
    exits_with session 5
    file_is session.out before during after
    eventually prints 5 acct_field 1 exit_status
}

@test "qsub -sync y reports each task once across restarts" {
    DROVER_WAIT=0 in_background waiter qsub -terse -cwd -sync y -t 1-3 held.sh 6
    eventually prints '1 2 3' tasks 1 r
    release 1.1
    eventually grep -q 'Job 1.1 ' waiter.err
    crash master
    release 1.2
    drover start
    eventually grep -q 'Job 1.2 ' waiter.err
    drover stop
    release 1.3
    drover start
    exits_with waiter 6
    file_is waiter.err "Job 1."{1,2,3}" exited with exit code 6."
}

@test "drover events --follow goes on across restarts, with no gap or repeat" {
    timeout 60 drover events --follow >followed 2>&1 3>&- &
    follower=$!
    for outage in 'crash master' 'drover stop' crash_both; do
        submit -t 1-5 counted.sh
        $outage
        drover start
    done
    eventually no_jobs
    eventually prints "$(drover events)" cat followed
    kill "$follower"
    prints 15 grep -c ' ended ' followed
}

@test "commands wait for a master that is restarting" {
    crash master
    in_background submitter submit counted.sh
    in_background lister qstat -f
    sleep 0.3
    [ ! -e submitter.status ]
    [ ! -e lister.status ]
    drover start
    exits_with submitter 0
    exits_with lister 0
    has "$(cat lister.out)" all.q
    ended_with "$(cat submitter.out)" 0
}

@test "commands say so when the master stays away" {
    crash master
    DROVER_WAIT=1 rejected "unable to contact the qmaster" qsub -cwd counted.sh
    has "$stderr" "it is not running"
    lacks "$stderr" "may have been accepted"
    for command in qstat 'qdel 1' qhost 'qacct -j 1' 'qconf -sq all.q' 'drover events'; do
        # shellcheck disable=SC2086
        DROVER_WAIT=0 rejected "unable to contact the qmaster" $command
    done
    drover start
    no_jobs
}

@test "holds, error states and dependencies survive a restart" {
    held=$(submit -h counted.sh)
    dependent=$(submit -hold_jid "$held" counted.sh)
    erred=$(submit counted.sh 100)
    eventually in_state "$erred" Eqw
    before=$(qstat -u '*' && qstat -j "$held,$dependent,$erred")
    restart_master
    same "$(qstat -u '*' && qstat -j "$held,$dependent,$erred")" "$before"

    qrls "$held"
    ended_with "$dependent" 0
    file_is runs "$erred." "$held." "$dependent."
}

@test "an array's progress survives a restart" {
    job=$(submit -t 1-8 -tc 2 held.sh)
    qhold "$job.7"
    qdel "$job.8"
    release "$job.1" "$job.3"
    eventually prints '2 4' tasks "$job" r
    crash_both
    drover start
    prints '2 4' tasks "$job" r
    prints '5 6' tasks "$job" qw
    prints 7 tasks "$job" hqw

    qrls "$job.7"
    release "$job"
    finished "$job"
    same "$(sort runs | xargs)" "$(echo "$job".{1..7})"
}

@test "queue states and configuration survive a restart" {
    qconf -mattr queue slots 3 all.q
    qmod -d all.q
    job=$(submit counted.sh)
    before=$(qconf -sq all.q)
    restart_master
    prints "$before" qconf -sq all.q
    prints 3 total_slots
    matches "$(qstat -f | grep all.q@)" ' d *$'
    in_state "$job" qw
    qmod -e all.q
    ended_with "$job" 0
}

@test "a job id is not used again, even when no job is left" {
    run_job counted.sh
    restart_master
    deleted=$(submit -h counted.sh)
    ((deleted > JOB))
    qdel "$deleted"
    drover stop
    drover start
    (($(submit counted.sh) > deleted))
}
