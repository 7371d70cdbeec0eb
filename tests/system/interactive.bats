#!/usr/bin/env bats
# qrsh: terminals, pipes, signals, and tasks inside a parallel job.
# shellcheck disable=SC2016,SC2154
load cluster
load probes

@test "-pty y gives a controlling terminal of the caller's size, and the exit status" {
    script look.sh 'tty' 'stty size' 'echo controlling >/dev/tty' 'exit 7'
    run -7 on_terminal 'stty rows 31 cols 97; qrsh -cwd -pty y ./look.sh'
    matches "${output//$'\r'/}" $'/dev/pts/[0-9]+\n31 97\ncontrolling$'
    run -1 on_terminal 'qrsh -cwd tty'
    has "$output" 'not a tty'
}

@test "-pty y puts the caller's terminal back as it was" {
    on_terminal 'stty -g >before; qrsh -pty y stty raw; stty -g >after'
    [ -s before ]
    cmp before after
}

@test "without a command, qrsh runs a shell that reads its input" {
    run -5 qrsh -cwd -S /bin/sh <<<'echo "job $JOB_ID"; exit 5'
    has "$output" 'job 1'
}

@test "20 MB of arbitrary bytes pass unchanged through all three streams" {
    head -c 20000000 /dev/urandom >data
    qrsh -cwd cat <data >out
    cmp data out
    qrsh -cwd 'cat >&2' < <(cat data) 2>err
    cmp data err
}

@test "qrsh ends when its command stops reading, or its reader does" {
    same "$(yes 2>/dev/null | qrsh -cwd head -n 1)" y
    same "$(qrsh -cwd -nostdin yes | head -n 1)" y
    eventually no_jobs
}

@test "-nostdin leaves the caller's input unread" {
    same "$(echo mine | { qrsh -cwd -nostdin wc -c && cat; })" $'0\nmine'
}

@test "-now n waits for a slot, and withdraws the job if it is interrupted first" {
    blocker=$(submit -pe smp 4 gate.sh)
    running "$blocker"
    in_background qrsh -cwd -verbose -now n true
    eventually grep -q submitted background.out
    kill -INT "$BACKGROUND"
    background_exits 130
    same "$(listed)" "$blocker"
    in_background qrsh -cwd -now n 'echo ran; exit 4'
    eventually in_state 3 qw
    release "$blocker"
    background_exits 4
    file_is background.out ran
}

@test "a killed qrsh takes its job with it" {
    in_background qrsh -cwd 'echo $$ >pids; exec sleep 60'
    eventually test -s pids
    kill -KILL "$BACKGROUND"
    background_exits 137
    finished 1
    all_dead pids 1
    has "$(acct_field 1 failed)" qrsh
}

@test "SIGINT and SIGTERM are passed to the command" {
    script catch.sh 'trap "exit 11" INT' 'trap "exit 12" TERM' ': >ready' 'while :; do sleep 0.1; done'
    for case in INT:11 TERM:12; do
        in_background qrsh -cwd exec ./catch.sh
        eventually rm ready
        kill -"${case%:*}" "$BACKGROUND"
        background_exits "${case#*:}"
    done
}

@test "qrsh says why its job was killed, or could not start" {
    in_background qrsh -cwd ./gate.sh
    running 1
    qdel 1
    background_exits 137
    has "$(cat background.out)" "killed by $(id -un) with qdel"
    rejected "$WORK/absent" qrsh -nostdin -wd absent true
    eventually no_jobs
}

@test "-inherit is refused outside a job, without a parallel environment, and for another host" {
    rejected JOB_ID qrsh -inherit "$(this_host)" touch "$WORK/ran"
    JOB_ID=99 rejected 99 qrsh -inherit "$(this_host)" touch "$WORK/ran"
    serial=$(submit gate.sh)
    parallel=$(submit -pe smp 2 gate.sh)
    running "$serial"
    running "$parallel"
    JOB_ID=$serial rejected 'parallel environment' qrsh -inherit "$(this_host)" touch "$WORK/ran"
    JOB_ID=$parallel rejected 'no slot' qrsh -inherit other.invalid touch "$WORK/ran"
    [ ! -e ran ]
}

@test "-inherit is refused for another user's job" {
    needs_root
    job=$(submit_as nobody -pe smp 2 gate.sh)
    running "$job"
    JOB_ID=$job rejected 'does not belong' as daemon qrsh -inherit "$(this_host)" touch "$WORK/ran"
    [ ! -e ran ]
    JOB_ID=$job prints nobody as nobody qrsh -inherit -nostdin "$(this_host)" id -un
}

@test "a job runs no more tasks than it has slots, and they end with it" {
    job=$(submit -pe smp 1 gate.sh)
    running "$job"
    JOB_ID=$job in_background qrsh -inherit "$(this_host)" 'echo $$ >pids; exec sleep 60'
    eventually test -s pids
    JOB_ID=$job rejected slots qrsh -inherit -nostdin "$(this_host)" true
    release "$job"
    background_exits 137
    all_dead pids 1
}

@test "each -inherit task has its own record in qacct" {
    script steps.sh 'qrsh -inherit "$HOSTNAME" exit 5' 'qrsh -inherit "$HOSTNAME" exit 6' 'exit 7'
    sync_job -pe smp 2 steps.sh
    json_is '[[0,7],[1,5],[2,6]]' 'map([.step, .result.exit_status]) | sort' qacct -j "$JOB" --json
    json_is '[7]' 'map(.result.exit_status)' qacct -j "$JOB" -m --json
}

@test "qrsh obeys a signal although nobody reads its output" {
    mkfifo unread
    exec {keeper}<>unread
    env --default-signal qrsh "yes & touch $WORK/begun; wait" >unread </dev/null 3>&- &
    BACKGROUND=$!
    eventually test -e begun
    is_full() { ! dd if=/dev/zero of=unread bs=4096 count=1 oflag=nonblock; }
    eventually is_full
    kill -TERM "$BACKGROUND"
    background_exits 143
    eventually no_jobs
    exec {keeper}>&-
}
