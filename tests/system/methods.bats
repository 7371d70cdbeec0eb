#!/usr/bin/env bats
# What runs before and after a job, and what its failure means.
# shellcheck disable=SC2016
load cluster
load probes
load methods

@test "the stages run in order, with the job's environment, directory and output" {
    script tell.sh 'echo "$1 $GREETING $JOB_ID $PWD ${JOB_EXIT_STATUS:-none}"'
    queue_has prolog "$WORK/tell.sh prolog"
    queue_has epilog "$WORK/tell.sh epilog"
    pe_has start_proc_args "$WORK/tell.sh start"
    pe_has stop_proc_args "$WORK/tell.sh stop"
    sync_job -pe smp 2 -v GREETING=hi -o out -pre './tell.sh pre' -post './tell.sh post' \
        -b y './tell.sh job; exit 3'
    here="hi $JOB $WORK"
    file_is out "prolog $here none" "start $here none" "pre $here none" "job $here none" \
        "post $here 3" "stop $here 3" "epilog $here 3"
    json_is '[[0,3,0]]' 'map(.result | [.failed, .exit_status, .post_status])' qacct -j "$JOB" --json
}

@test "variables are filled in within words, and a job's name stays text" {
    script words.sh "printf '%s\n' \"\$@\" >$WORK/log"
    queue_has prolog "$WORK/words.sh n=\$job_name \$job_id.\$ja_task_id \$queue@\$host \$pe:\$pe_slots \$stdout_path '\$x y'"
    name='a;touch$IFS"bad"`id`$job_id'
    sync_job -N "$name" -t 5 -pe smp 2 -o out -e err ok.sh
    file_is log "n=$name" "$JOB.5" "all.q@$(this_host)" smp:2 "$WORK/out" '$x y'
    rejected 'did you mean "job_id"' queue_has epilog '/bin/echo $jobid'
}

@test "the cluster's prolog and epilog serve a queue that has none" {
    write_methods
    cluster_has prolog "$WORK/say.sh global prolog"
    cluster_has epilog "$WORK/say.sh global epilog"
    queue_has prolog "$WORK/say.sh own prolog"
    sync_job ok.sh
    file_is log 'own prolog' 'global epilog'
}

@test "a host's local prolog stands in for the cluster's" {
    write_methods
    cluster_has prolog "$WORK/say.sh global"
    echo "prolog $WORK/say.sh local" >"$(this_host)"
    qconf -Aconf "$WORK/$(this_host)"
    sync_job ok.sh
    file_is log local
}

@test "a failed prolog closes the queue, the epilog runs, and the job waits for qmod -cq" {
    write_methods
    all_methods_speak
    queue_has prolog "$WORK/once.sh 4"
    job=$(submit -pe smp 1 -b y './say.sh job $RESTARTED')
    eventually prints 8 failed_codes "$job"
    has "$(queue_error)" "job $job: its prolog exited with status 4"
    in_state "$job" qw
    qmod -cq all.q
    finished "$job"
    file_is log epilog start 'job 0' stop epilog
}

@test "each other method that fails has its own code, and closes the queue" {
    write_methods
    for row in 'pe_has start_proc_args 10 0' 'pe_has stop_proc_args 13' 'queue_has epilog 15'; do
        read -r setter name codes <<<"$row"
        rm -f failed
        "$setter" "$name" "$WORK/once.sh 1"
        job=$(submit -pe smp 1 ok.sh)
        eventually queue_error
        has "$(queue_error)" "job $job: its $name exited with status 1"
        "$setter" "$name" NONE
        qmod -cq all.q
        eventually prints "$codes" failed_codes "$job"
    done
}

@test "status 99 of a prolog or epilog requeues the job, and 100 puts it in error" {
    write_methods
    for name in prolog epilog; do
        rm -f failed
        queue_has "$name" "$WORK/once.sh 99"
        sync_job ok.sh
        prints '25 0' failed_codes "$JOB"
        rm failed
        queue_has "$name" "$WORK/once.sh 100"
        sync_job ok.sh
        in_state "$JOB" Eqw
        has "$(drover why "$JOB")" "its $name exited with status 100"
        prints 30 failed_codes "$JOB"
        queue_has "$name" NONE
    done
    queue_is_open
}

@test "a job's wrong directory or output is its own error, and cannot stop the epilog" {
    write_methods
    all_methods_speak
    sync_job -o missing/out ok.sh
    prints 26 failed_codes "$JOB"
    sync_job -wd "$WORK/missing" ok.sh
    prints 28 failed_codes "$JOB"
    mkdir doomed
    sync_job -wd "$WORK/doomed" -b y "rm -r $WORK/doomed"
    prints 0 failed_codes "$JOB"
    file_is log prolog epilog
    queue_is_open
}

@test "the job's processes are gone before the next stage, but a PE's daemon lives until its stop" {
    script start.sh 'setsid sleep 60 & echo $! >daemon'
    script alive.sh 'for name in daemon stray; do' \
        'if kill -0 "$(cat $name)" 2>/dev/null; then echo "$1 $name"; fi; done >>log'
    pe_has start_proc_args "$WORK/start.sh"
    pe_has stop_proc_args "$WORK/alive.sh stop"
    queue_has epilog "$WORK/alive.sh epilog"
    sync_job -pe smp 1 -post './alive.sh post' -b y 'setsid sleep 60 & echo $! >stray; ./alive.sh job'
    file_is log 'job daemon' 'job stray' 'post daemon' 'stop daemon'
    queue_is_open
}

@test "a method of another user takes nothing from the job's owner but facts" {
    needs_root
    script probe.sh "{ id -un; pwd; env; } >$WORK/seen" 'echo said || exit 1' 'echo warned >/dev/stderr'
    queue_has prolog "root@$WORK/probe.sh"
    queue_has epilog "daemon@/bin/sh -c 'id -un'"
    job=$(submit_as nobody -o out -e err -v "PATH=$WORK:/bin,BASH_ENV=x,LD_LIBRARY_PATH=x,IFS=x,MINE=x" ok.sh)
    finished "$job"
    same "$(head -n 2 seen | xargs)" 'root /'
    run -1 grep -E "^(BASH_ENV|LD_LIBRARY_PATH|IFS|MINE|TMPDIR)=|^PATH=.*$WORK" seen
    grep -qx "JOB_ID=$job" seen
    grep -qx SGE_O_LOGNAME=nobody seen
    file_is out said daemon
    file_is err warned
    same "$(stat -c %U out)" nobody

    echo untouched >roots
    job=$(submit_as nobody -o roots -e /dev/full ok.sh)
    eventually in_state "$job" Eqw
    file_is roots untouched
    queue_is_open
}

@test "a method whose user or program is missing closes the queue with the reason" {
    queue_has prolog 'no-such-user@/bin/true'
    job=$(submit ok.sh)
    eventually queue_error
    has "$(queue_error)" 'user "no-such-user" is not known'
    queue_has prolog NONE
    queue_has starter_method /no/starter
    qmod -cq all.q
    eventually prints '8 11' failed_codes "$job"
    has "$(queue_error)" 'cannot run the starter_method "/no/starter"'
    in_state "$job" qw
}

@test "a personal cluster runs methods only as its own user" {
    needs_root
    as nobody env HOME="$WORK" TMPDIR="$WORK" drover run -- sh -c '
        qconf -mattr queue prolog root@/bin/true all.q
        qconf -mattr global epilog daemon@/bin/true global
        qconf -mattr pe stop_proc_args root@/bin/true smp
        qconf -mattr queue priority -1 all.q
        qconf -mattr queue prolog "nobody@/bin/echo ran" all.q
        qsub -sync y -cwd -o out ok.sh' 2>said
    has "$(cat said)" 'prolog: a personal cluster cannot become "root"'
    has "$(cat said)" 'epilog: a personal cluster cannot become "daemon"'
    has "$(cat said)" 'stop_proc_args: a personal cluster cannot become "root"'
    has "$(cat said)" 'priority: a personal cluster cannot go below 0'
    file_is out ran
}

@test "-pre is tried pre_attempts times across a restart, and afresh after qmod -cj" {
    write_methods
    cluster_has pre_attempts 3
    job=$(submit -pre './say.sh pre; test -e ready' -post './say.sh post' -b y './say.sh job $RESTARTED')
    eventually eval "drover why $job | grep 'tried again: its -pre command exited with status 1, in attempt'"
    crash master
    drover start
    eventually in_state "$job" Eqw
    has "$(drover why "$job")" 'in attempt 3 of 3'
    file_is log pre pre pre
    # The pauses are at least 1 s and 2 s.
    json_is true 'map(.result.end_time[:19] + "Z" | fromdate) | .[2] - .[0] >= 3' qacct -j "$job" --json
    queue_is_open
    qmod -cj "$job"
    eventually eval "drover why $job | grep 'in attempt [12] of 3'"
    touch ready
    finished "$job"
    same "$(tail -n 3 log | xargs)" 'pre job 0 post'
}

@test "a failed -post is recorded and told, and changes nothing else" {
    sync_job -e err -post 'exit 99' ok.sh
    json_is '[[0,0,99]]' 'map(.result | [.failed, .exit_status, .post_status])' qacct -j "$JOB" --json
    file_is err "drover: job $JOB: its -post command exited with status 99"
    rejected 'at most 16384' qsub -pre "$(printf '%016385d' 0)" ok.sh
}

@test "a starter is handed scripts, commands and what it needs to know of the shell" {
    script starter.sh 'echo "$1 $SGE_STARTER_SHELL_PATH $SGE_STARTER_SHELL_START_MODE $SGE_STARTER_USE_LOGIN_SHELL"' \
        'shift' 'exec "$@"'
    script job.sh 'echo "$# $1"'
    queue_has starter_method "$WORK/starter.sh \$queue"
    cluster_has login_shells bash
    sync_job -o out -S /bin/bash job.sh 'a b'
    sync_job -o out -b y 'echo $((1 + 1))'
    file_is out 'all.q /bin/bash unix_behavior true' '1 a b' 'all.q /bin/sh unix_behavior false' 2
}

@test "login_shells and the queue's priority apply to the job" {
    echo 'shopt -q login_shell && echo login; nice' >job.sh
    queue_has priority 19
    sync_job -o plain -S /bin/bash job.sh
    file_is plain 19
    cluster_has login_shells sh,bash
    sync_job -o out -S /bin/bash job.sh
    same "$(tail -n 2 out | xargs)" 'login 19'
}

@test "qrsh shows what its prolog and epilog print, and why a prolog failed" {
    queue_has prolog '/bin/echo before'
    queue_has epilog "$(id -un)@/bin/echo after"
    run -3 qrsh 'echo job; exit 3' </dev/null
    same "$(xargs <<<"$output")" 'before job after'
    queue_has prolog '/bin/sh -c "echo no disk >&2; exit 5"'
    run -5 qrsh true </dev/null
    has "$output" 'no disk'
    has "$output" 'its prolog exited with status 5'
    eventually queue_error
    no_jobs
}
