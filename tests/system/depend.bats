#!/usr/bin/env bats
# qsub -depend: conditions on other jobs.
# shellcheck disable=SC2016
load cluster
load probes

# A probe has a start time that never comes, so it shows its condition without running.
probe() { submit -a 209901010000 -depend "$@" ok.sh; }
is_met() { in_state "$(probe "$1")" qw; }
is_open() { local job; job=$(probe "$1") && in_state "$job" hqw && lacks "$(drover why "$job")" never; }
is_never() { local job; job=$(probe "$1") && in_state "$job" hqw && says "$job" 'can never be met'; }
says() { has "$(drover why "$1")" "$2"; } # says JOB WORDS
announcements() { drover events --json | jq -r 'select(.type == "unmeetable") | "\(.job).\(.tasks.first)"' | xargs; }
restart_master() { crash master && drover start; }

@test "a job waits until its condition holds, and says for which test" {
    a=$(submit -N a gate.sh)
    b=$(submit -N b gate.sh)
    job=$(submit -depend "a && ( Exit($b) || DONE( b ) )" ok.sh)
    running "$a"
    running "$b"
    in_state "$job" hqw
    same "$(listed -s hj)" "$job"
    says "$job" "Job waits for a: job $a is running"
    release "$a"
    finished "$a"
    says "$job" "Job waits for DONE( b ): job $b is running"
    lacks "$(drover why "$job")" "job $a"
    release "$b"
    finished "$job"
    same "$(acct_field "$job" exit_status)" 0
}

@test "jobs that have finished answer by how they ended" {
    sync_job -N good ok.sh
    sync_job -N bad -b y 'exit 3'
    qdel "$(submit -N deleted -h ok.sh)"
    killed=$(submit -N killed gate.sh)
    running "$killed"
    qdel "$killed"
    finished "$killed"
    is_met '1 && done("good") && ended(bad) && started(good) && post_done(good) && !post_err(good)'
    is_met 'exit(bad) && exit(2, 3) && exit(bad, >= 3) && exit(deleted) && exit(killed, 137)'
    for condition in 'exit(good)' bad 'exit(bad, !=3)' deleted killed '!ended(1)' 'post_done(deleted)'; do
        is_never "$condition"
    done
}

@test "post_done and post_err follow the -post command" {
    clean=$(submit -N clean -h -post true -b y false)
    dirty=$(submit -N dirty -h -post false ok.sh)
    condition='post_done(clean) && exit(clean) && post_err(dirty) && done(dirty)'
    early=$(probe "$condition")
    qrls "$clean" "$dirty"
    finished "$clean" "$dirty"
    in_state "$early" qw
    qdel "$early"
    is_met "$condition"
    says "$(probe 'post_done(dirty)')" "job $dirty ended with status 0, and its -post command failed"
}

@test "a task that is requeued or in error has not ended" {
    script flaky.sh '[ -e mended ] || exit 100'
    flaky=$(submit flaky.sh)
    early=$(probe "ended($flaky)")
    eventually in_state "$flaky" Eqw
    in_state "$early" hqw
    is_open "ended($flaky) || started($flaky)"
    touch mended
    qmod -cj "$flaky"
    finished "$flaky"
    in_state "$early" qw
    is_met "done($flaky)"
}

@test "a condition is judged again until the task starts, and when it is requeued" {
    a=$(submit -N a -h -r y gate.sh)
    job=$(submit -r y -depend 'started(a)' gate.sh)
    waiter=$(probe 'started(a)')
    qrls "$a"
    running "$job"
    in_state "$waiter" qw
    qhold "$a"
    qmod -rj "$a"
    eventually in_state "$waiter" hqw
    qmod -rj "$job"
    eventually in_state "$job" hRqw
}

@test "a start holds back a job that the same pass was about to start" {
    qmod -d all.q
    a=$(submit -N a gate.sh)
    job=$(submit -p -5 -depend '!started(a)' ok.sh)
    in_state "$job" qw
    qmod -e all.q
    running "$a"
    in_state "$job" hqw
    says "$job" "Job waits for !started(a): job $a is running"
}

@test "counts and elements follow an array" {
    script task.sh '[ "$SGE_TASK_ID" -gt 5 ] && exec ./gate.sh' 'exit $((SGE_TASK_ID == 3))'
    terse=$(qsub -terse -cwd -N a -t 1-15:2 -tc 2 -h task.sh)
    a=${terse%%.*}
    counts='numdone(a, 2) && numexit(a, ==1) && numended(a, >2) && numrun(a, 1) && numstart(a, 2)
        && numhold(a, <2) && numhold(a, !=0) && numpend(a, 2)'
    early=$(probe "$counts")
    whole=$(probe "ended($terse)")
    qrls "$a.1-13"
    eventually test -e "started.$a.7" -a -e "started.$a.9"
    says "$early" 'numrun(a, 1): the count is 2 of 8, with 5 yet to end'
    qmod -sj "$a.9"
    in_state "$early" qw
    is_met "$counts"
    is_met "${a}[1] && $a.5 && exit(a[3], 1) && started(\"a[7]\") && ended($a.1-5:2)"
    is_open 'numdone(a, >=7) || a[7] || numended(a, *)'
    is_never 'numdone(a, >7) || numdone(a, *) || a'
    in_state "$whole" hqw
    qdel "$a"
    finished "$a"
    in_state "$whole" qw
    says "$early" 'can never be met'
}

@test "[*] pairs tasks by their place" {
    script task.sh './gate.sh' 'exit $((SGE_TASK_ID == 20))'
    a=$(submit -N a -t 10-40:10 task.sh)
    job=$(submit -t 1-4 -depend 'done(a[*])' ok.sh)
    release "$a.20" "$a.30"
    eventually prints '1 2 4' tasks "$job" hqw
    eventually says "$job.2" "Task 2's condition can never be met: done(a[*]): job $a.20 ended with status 1"
    eventually says "$job.3" 'ended at'
    says "$job.4" "Task 4 waits for done(a[*]): job $a.40 is running"
    restart_master
    release "$a"
    eventually prints 2 tasks "$job" hqw
    finished "$a"
    same "$(announcements)" "$job.2"
    same "$(tasks "$(probe 'exit(a[*]) && ended(a)' -t 5-8)" qw)" 6
}

@test "a name stands for live and recent jobs, or else the last, and is fixed at submission" {
    sync_job -N step1 -b y false
    sync_job -N step1 ok.sh
    is_never step1
    is_never 'step*'
    sync_job -N filler -t 1-600 -b y true
    is_never step1
    is_never 'step*'
    qconf -mattr global dependency_window 0:0:0 global
    is_met step1
    rejected 'ended within the dependency_window' probe 'step*'
    first=$(submit -N step1 -h ok.sh)
    second=$(submit -N step2 -h ok.sh)
    job=$(probe 'step*')
    submit -N step3 -h ok.sh
    qalter -N renamed "$job"
    restart_master
    qrls "$first"
    finished "$first"
    in_state "$job" hqw
    qrls "$second"
    finished "$second"
    in_state "$job" qw
}

@test "another user's job answers to its id, but not to its name" {
    needs_root
    sync_job -N mine ok.sh
    submit -N mine -h ok.sh
    rejected 'nobody has no job named "mine"' submit_as nobody -depend mine ok.sh
    in_state "$(submit_as nobody -a 209901010000 -depend "$JOB" ok.sh)" qw
}

@test "what is unknown or wrong is refused, and makes no job" {
    submit -N plain -h ok.sh
    submit -N array -h -t 1-100001 ok.sh
    rejected 'there has never been a job 3' probe 'done(1) || done(3)'
    rejected 'no job named "nope"' probe 'ended(nope)'
    rejected 'job 1 is not an array' probe 'plain[1]'
    rejected 'do not include 100002' probe 2.100002
    rejected 'equal size' probe 'array[*]' -t 1-3
    rejected 'at most 100000 tasks' probe 'array[*]' -t 1-100001
    rejected 'external() is not supported' probe 'external(1, "go")'
    script wrong.sh '#$ -depend "1 && dome(2)"'
    rejected 'did you mean "done"' submit wrong.sh
    rejected 'wrong.sh' submit wrong.sh
    same "$(listed)" '1 2'
}

@test "a condition that can never be met is reported once, and qalter mends it" {
    a=$(submit -N a -h -b y 'exit 3')
    in_background qsub -cwd -sync y -depend 'done(a)' ok.sh
    job=$((a + 1))
    eventually in_state "$job" hqw
    qrls "$a"
    background_exits 1
    cause="can never be met: done(a): job $a ended with status 3"
    has "$(cat background.out)" "$cause"
    qalter -p -1 "$job"
    restart_master
    has "$(qstat -j "$job")" "$cause"
    says "$job" "$cause"
    same "$(announcements)" "$job.1"
    qalter -depend 'exit(a, 3)' "$job"
    finished "$job"
    same "$(acct_field "$job" exit_status)" 0
}

@test "a hopeless condition gets a warning on a terminal, and -w e refuses it" {
    sync_job -b y false
    has "$(on_terminal 'qsub -depend 1 ok.sh')" 'warning: the condition can never be met: 1: job 1 ended'
    same "$(qsub -terse -cwd -depend 1 ok.sh 2>&1)" 3
    rejected 'can never be met' qsub -w e -depend 1 ok.sh
    rejected 'can never be met' qsub -w v -depend 1 ok.sh
    rejected 'can never be met' qsub -sync y -depend 1 ok.sh
    same "$(listed)" '2 3 4'
    qalter -depend NONE 3
    finished 3
}

@test "qalter cannot make a job wait for itself" {
    a=$(submit -N a -h ok.sh)
    b=$(submit -N b -depend a ok.sh)
    c=$(submit -N c -hold_jid b ok.sh)
    rejected 'wait for itself' qalter -depend "$a" "$a"
    rejected 'no job named "a"' qalter -depend a "$a"
    rejected 'wait for itself' qalter -depend 'started(c)' "$a"
    rejected 'wait for itself' qalter -hold_jid b "$a"
    later=$(submit -h ok.sh)
    qalter -depend "$later" "$a"
    restart_master
    qrls "$a"
    in_state "$a" hqw
    qrls "$later"
    finished "$b" "$c"
}

@test "no ending is missed while the array is busy and the master is killed" {
    a=$(submit -N a -t 1-1500 -b y -o /dev/null -j y 'exit $((SGE_TASK_ID % 3 == 0))')
    for round in $(seq 24); do
        job=$(probe 'numdone(a, 1000) && numexit(a, 500)')
        # With no watcher left, the next one has to read the history afresh.
        ((round % 8 == 0)) || qdel "$job"
        ((round % 8 != 0)) || restart_master
        ((round % 8 != 0 || round == 24)) || qdel "$job"
    done
    finished "$a"
    in_state "$job" qw
    same "$(announcements)" ''
}
