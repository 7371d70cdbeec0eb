#!/usr/bin/env bats
# Checkpointing environments, and jobs that resume from their checkpoints.
# shellcheck disable=SC2016,SC2154
load cluster
load probes
load methods
load preemption

# work.sh holds a number, as `progress` in its $TMPDIR, which dies with the run. It starts from its
# checkpoint, or else from 0, and `advance` changes it. Each start adds a line to the file `starts`.
write_job() {
    mkdir saved
    write_methods
    script work.sh 'saved=$SGE_CKPT_DIR/$JOB_ID' \
        'trap '\''cp "$TMPDIR/progress" "$saved"; [ ! -e leave ] || exit 0'\'' USR2' \
        'if [ "$RESTARTED" != 0 ] && [ -e "$saved" ]; then cat "$saved"; else echo 0; fi >"$TMPDIR/new"' \
        'mv "$TMPDIR/new" "$TMPDIR/progress"' \
        'echo $$ >pid.$JOB_ID; echo $PPID >shepherd; echo "$TMPDIR" >scratch' \
        'echo "$RESTARTED:$(cat "$TMPDIR/progress")" >>starts' \
        'while [ -e gate.sh ] && [ ! -e go.$JOB_ID ]; do sleep 0.05; done' 'exit "${1:-0}"'
    script save.sh 'cp "$TMPDIR/progress" "$1.new" && mv "$1.new" "$1"' "echo \"\$2\" >>$WORK/log"
}

environment() { # environment [ATTRIBUTE VALUE]...: adds "app", which all.q offers
    write_job
    printf '%s\n' 'ckpt_name app' 'interface APPLICATION-LEVEL' \
        "ckpt_command $WORK/save.sh \$ckpt_dir/\$job_id checkpoint" \
        "migr_command $WORK/save.sh \$ckpt_dir/\$job_id migrate" \
        "restart_command $WORK/say.sh restart" "clean_command $WORK/say.sh clean" \
        "ckpt_dir $WORK/saved" 'signal none' 'when sx' | with "$@" | load_object -Ackpt
    queue_has ckpt_list app
}

started() { eventually file_is starts "$@"; } # started RESTARTED:PROGRESS...
begin() { submit -ckpt app "$@" work.sh && started 0:0; }
advance() { echo "$1" >"$(cat scratch)/new" && mv "$(cat scratch)"/{new,progress}; }
ends_after() { release 1 && finished 1 && prints "$1" failed_codes 1; } # ends_after FAILED-CODES
is_on_record() { has "$(job_events 1)" checkpointed; }

@test "qconf and configuration files describe an environment" {
    environment signal usr2
    prints app qconf -sckptl
    same "$(qconf -sckpt app | awk '{ print $1 }' | xargs)" \
        'ckpt_name interface ckpt_command migr_command restart_command clean_command ckpt_dir signal when'
    has "$(qstat -f)" ' BIPC '
    qconf -sckpt app | with when xm | sed 's/$/\r/' | load_object -Mckpt
    script editor 'sed -i "s|^ckpt_dir.*|ckpt_dir /scratch|" "$1"'
    VISUAL=$WORK/editor qconf -mckpt app
    VISUAL=$WORK/editor qconf -ackpt other
    same "$(qconf -sckpt app,other | field ckpt_dir | xargs)" '/scratch /scratch'
    drover config export >farm.conf
    rejected 'ckpt_list of queue "all.q"' qconf -dckpt app
    queue_has ckpt_list NONE
    qconf -dckpt app,other
    drover config apply --force farm.conf
    same "$(qconf -sckpt app | field when)" xm
}

@test "what cannot work is refused by name" {
    environment
    for wrong in 'interface hibernator' 'interface cpr' 'when sz' 'signal KILL' 'ckpt_dir here' \
        'ckpt_command save.sh'; do
        rejected "${wrong#* }" qconf -mattr ckpt "${wrong% *}" "${wrong#* }" app
    done
    rejected hook qconf -mattr ckpt migr_command lua:/x.lua app
    rejected 'add -ckpt' qsub -c x ok.sh
    rejected '"0"' qsub -ckpt app -c 0 ok.sh
    rejected '"-ckpt"' qrsh -ckpt app true
    rejected '"-ckpt"' qsub -I -ckpt app
    no_jobs
    run -0 qconf -aattr queue ckpt_list apq all.q
    has "$output" 'warning: ckpt_list: '
}

@test "a job waits for a queue that offers its environment, and qalter changes its options" {
    environment
    queue_has ckpt_list NONE
    script show.sh 'echo "$SGE_CKPT_ENV $SGE_CKPT_DIR $RESTARTED" >shown'
    submit -ckpt app -c x show.sh
    has "$(drover why 1)" 'does not offer checkpointing environment app'
    qalter -c 1:0:0 1
    prints app job_field 1 checkpoint_object
    prints x job_field 1 checkpoint_attr
    prints '3600 seconds' job_field 1 checkpoint_interval
    queue_has qtype NONE
    queue_has ckpt_list app
    finished 1
    file_is shown "app $WORK/saved 0"
    file_is log clean
}

@test "a lost run resumes from its last periodic checkpoint, even after the master restarts" {
    environment when m
    queue_has min_cpu_interval 0.2
    begin
    advance 41
    eventually file_is saved/1 41
    eventually is_on_record
    crash master
    kill -9 "$(cat shepherd)"
    drover start
    started 0:0 2:41
    ends_after '19 0'
    same "$(grep -v checkpoint log | xargs)" 'restart clean'
}

@test "without a checkpoint a lost run starts afresh, and with -r n not at all" {
    environment
    begin
    kill -9 "$(cat shepherd)"
    started 0:0 1:0
    qalter -r n 1
    kill -9 "$(cat shepherd)"
    ends_after '19 19'
    [ ! -e log ]
}

@test "with x, a suspended job is saved and waits again; with -c n it is only stopped" {
    environment
    begin
    advance 7
    qmod -sj 1
    started 0:0 2:7
    in_state 1 Rr
    advance 8
    qmod -sq all.q
    eventually in_state 1 Rq
    qalter -c n 1
    qmod -usq all.q
    started 0:0 2:7 2:8
    qmod -sj 1
    stops_in 1 Rs
    qmod -usj 1
    ends_after '24 24 0'
    file_is log migrate restart migrate restart clean
    has "$(cat work.sh.e1)" 'job 1 was migrated in place of being suspended'
}

@test "a preempted job frees its slot, and resumes when its superior is done" {
    environment
    qconf -cloneq all.q high.q
    qconf -mattr queue subordinate_list all.q=1 high.q
    begin -q all.q
    expected=(0:0)
    for action in suspend requeue; do
        queue_has preempt_action "$action"
        advance "$action"
        high=$(start_in high.q)
        eventually in_state 1 Rq
        release "$high"
        expected+=("2:$action")
        started "${expected[@]}"
    done
    ends_after '24 24 0'
}

@test "a signal alone takes checkpoints, and a job that leaves on it is still migrated" {
    environment interface transparent ckpt_command NONE migr_command NONE signal SIGUSR2
    begin
    advance 5
    touch leave
    qmod -sj 1
    started 0:0 1:5
    ends_after '24 0'
    # This one does no harm if it comes before the script can catch it.
    queue_has min_cpu_interval 0.1
    qconf -mattr ckpt signal SIGWINCH app
    script count.sh 'n=0; trap "n=\$((n + 1))" WINCH' 'while [ $n -lt 2 ]; do sleep 0.05; done'
    qsub -cwd -sync y -ckpt app -c m count.sh
}

@test "a migr_command may kill the job, and one that fails is named" {
    environment migr_command "$WORK/finish.sh \$job_pid \$ckpt_dir/\$job_id"
    script finish.sh "[ ! -e $WORK/broken ] || exit 3" 'kill -s KILL -- "-$1"' \
        'while kill -0 "$1" 2>/dev/null; do sleep 0.05; done' 'cp "$TMPDIR/progress" "$2"'
    begin
    advance 9
    qmod -rj 1
    started 0:0 2:9
    touch broken
    advance 10
    qmod -sj 1
    started 0:0 2:9 2:9
    ends_after '24 24 0'
    has "$(qacct -j 1)" 'although its migr_command exited with status 3'
}

@test "at a shutdown a job is saved with s, and without it goes back to its last checkpoint" {
    environment
    begin
    advance 3
    qalter -c x 1
    kill -TERM "$(cat shepherd)"
    started 0:0 2:3
    advance 4
    kill -TERM "$(cat shepherd)"
    started 0:0 2:3 2:3
    ends_after '24 24 0'
    file_is log migrate restart restart clean
}

@test "qdel cuts a migration short and cleans up, but qdel -f leaves the checkpoint" {
    environment migr_command "$WORK/hang.sh"
    begin
    qmod -sj 1
    eventually test -e hung
    qdel 1
    finished 1
    all_dead hung 1
    has "$(acct_field 1 failed)" qdel
    file_is log clean
    submit -ckpt app work.sh
    started 0:0 0:0
    qdel -f 2
    eventually prints '' ls "$DROVER_ROOT/spool"
    file_is log clean
}

@test "a job that is suspended before it starts goes back unsaved" {
    environment
    queue_has prolog "$WORK/hang.sh"
    submit -ckpt app work.sh
    eventually test -e hung
    qmod -sq all.q
    eventually in_state 1 Rq
    [ ! -e log ]
    [ ! -e starts ]
}

@test "a restart_command that fails puts the job in error, and keeps its checkpoint" {
    environment restart_command "$WORK/once.sh 5" clean_command /bin/false
    begin
    advance 6
    qmod -sj 1
    eventually in_state 1 Eqw
    has "$(qstat -j 1)" 'its restart_command exited with status 5'
    qmod -cj 1
    started 0:0 2:6
    ends_after '24 11 0'
    queue_is_open
}

@test "a job that asks to run again is not cleaned up" {
    environment
    script again.sh '[ "$RESTARTED" != 0 ] || exit 99' "$WORK/say.sh second"
    sync_job -ckpt app again.sh
    file_is log second clean
}
