#!/usr/bin/env bats
# Deleting, suspending and timing out: the methods that do it, and doing it to methods.
# shellcheck disable=SC2016
load cluster
load probes
load methods

write_stubborn() { # the script stubborn.sh, which logs the signals that it survives
    script stubborn.sh 'for name in INT TERM USR1 USR2; do trap "echo $name >>log" $name; done' \
        'echo $$ >pid' 'touch started.$JOB_ID' 'while [ -e gate.sh ]; do sleep 0.05; done'
}

@test "qdel and suspension work during every stage, and what was begun is closed" {
    write_methods
    queue_has terminate_interval 0.2
    for row in 'prolog epilog' 'start_proc_args prolog stop epilog' '-pre prolog start stop epilog' \
        '-post prolog start stop epilog' 'stop_proc_args prolog start epilog' 'epilog prolog start stop'; do
        read -r name others <<<"$row"
        rm -f hung log
        all_methods_speak
        options=()
        case $name in
        -*) options=("$name" 'exec ./hang.sh') ;;
        *_args) pe_has "$name" "$WORK/hang.sh" ;;
        *) queue_has "$name" "$WORK/hang.sh" ;;
        esac
        job=$(submit -pe smp 1 -e "err$name" "${options[@]}" ok.sh)
        eventually test -e hung
        qmod -sj "$job"
        eventually is_stopped "$(cat hung)"
        qmod -usj "$job"
        eventually is_going "$(cat hung)"
        qdel "$job"
        finished "$job"
        all_dead hung 1
        same "$(xargs <log)" "$others"
        prints 100 failed_codes "$job"
        has "$(cat "err$name")" "with qdel, during its $name"
    done
    queue_is_open
}

@test "h_rt ends a prolog without blaming the queue; method_timeout ends it and does" {
    write_methods
    queue_has prolog "$WORK/hang.sh"
    sync_job -l h_rt=1 ok.sh
    prints 37 failed_codes "$JOB"
    queue_is_open
    queue_has method_timeout 1
    job=$(submit ok.sh)
    eventually prints 8 failed_codes "$job"
    has "$(queue_error)" "its prolog took longer than the queue's method_timeout of 00:00:01"
    all_dead hung 1
}

@test "qdel lets an epilog finish that is quick enough" {
    write_methods
    queue_has terminate_interval 60
    queue_has epilog "/bin/sh -c '$WORK/hang.sh; $WORK/say.sh finished'"
    job=$(submit ok.sh)
    eventually test -e hung
    qdel "$job"
    eventually in_state "$job" dr
    touch go
    finished "$job"
    file_is log finished
}

@test "-post runs after h_rt, and qdel still ends it" {
    write_methods
    job=$(submit -l h_rt=1 -post './say.sh $JOB_EXIT_STATUS; exec ./hang.sh' gate.sh)
    eventually test -e hung
    qdel "$job"
    finished "$job"
    file_is log 137
    json_is '[[37,137]]' 'map(.result | [.failed, .post_status])' qacct -j "$job" --json
}

@test "signals go out in turn and then SIGKILL, for qdel, requeuing and h_rt" {
    write_stubborn
    queue_has terminate_method 'sigint, TERM'
    queue_has terminate_interval 0.7
    for row in '100 qdel' '25 qmod -f -rj' '37 true'; do
        read -r code command <<<"$row"
        rm -f log
        limit=$((code == 37 ? 2 : 100))
        job=$(submit -l "h_rt=$limit" -e "err$code" stubborn.sh)
        eventually test -e "started.$job"
        qhold "$job"
        $command "$job"
        eventually prints "$code" failed_codes "$job"
        file_is log INT TERM
        all_dead pid 1
        has "$(cat "err$code")" "drover: job $job was"
    done
}

@test "a child keeps its pause after the script has died, and qdel -f ends the pause" {
    write_methods
    write_stubborn
    queue_has terminate_method SIGTERM
    queue_has terminate_interval 1:00:00
    queue_has epilog "$WORK/say.sh epilog"
    job=$(submit -post './say.sh post' -b y 'echo $$ >parent; ./stubborn.sh; true')
    running "$job"
    qdel "$job"
    eventually all_dead parent 1
    eventually file_is log TERM
    is_going "$(cat pid)"
    qdel -f "$job"
    eventually file_is log TERM epilog
    all_dead pid 1
}

@test "a suspended job hears its termination, and need not wait out the pause" {
    script job.sh 'trap "echo saved; exit 0" TERM' 'echo $$ >pid' './gate.sh'
    queue_has terminate_method SIGTERM
    queue_has terminate_interval 1:00:00
    job=$(submit -o out job.sh)
    running "$job"
    qmod -sj "$job"
    eventually is_stopped "$(cat pid)"
    qdel "$job"
    finished "$job"
    file_is out saved
    prints 100 failed_codes "$job"
}

@test "a terminate command that hangs is followed by SIGKILL" {
    write_methods
    write_stubborn
    queue_has terminate_method "/bin/sh -c '$WORK/say.sh \$0; exec $WORK/hang.sh' \$job_pid"
    queue_has terminate_interval 1
    job=$(submit stubborn.sh)
    running "$job"
    qdel "$job"
    finished "$job"
    file_is log "$(cat pid)"
    all_dead pid 1
    all_dead hung 1
}

@test "suspend and resume methods are signals or commands, in place of the defaults" {
    write_methods
    write_stubborn
    queue_has suspend_method SIGUSR1
    queue_has resume_method "$WORK/say.sh resume \$job_pid"
    job=$(submit stubborn.sh)
    running "$job"
    qmod -sj "$job"
    eventually file_is log USR1
    eventually is_going "$(cat pid)"
    qmod -usj "$job"
    eventually file_is log USR1 "resume $(cat pid)"
}

@test "if a suspend or resume command fails or hangs, the default signal is sent" {
    write_methods
    write_stubborn
    queue_has suspend_method "$WORK/hang.sh"
    queue_has resume_method /bin/false
    queue_has method_timeout 0.5
    job=$(submit stubborn.sh)
    running "$job"
    qmod -sj "$job"
    eventually is_stopped "$(cat pid)"
    qmod -usj "$job"
    eventually is_going "$(cat pid)"
    has "$(cat "$DROVER_ROOT"/log/*)" 'its resume_method exited with status 1'
}

@test "the stages go on while the execd is away" {
    write_methods
    queue_has prolog "$WORK/hang.sh"
    queue_has epilog "$WORK/say.sh epilog"
    job=$(submit -b y './say.sh job')
    eventually test -e hung
    crash execd
    touch go
    eventually file_is log job epilog
    drover start
    eventually prints 0 failed_codes "$job"
}
