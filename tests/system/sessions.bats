#!/usr/bin/env bats
# qsub -I, qlogin and qrsh, as a person at a terminal uses them.
# shellcheck disable=SC2016,SC2154
load cluster
load probes
load terminal

# What is typed is echoed, so the cases look for text that only running it can make.

@test "vi edits a file through qrsh" {
    edits_with_vi
}

@test "100 MB are piped through qrsh unchanged" {
    pipes_100_mb
}

@test "in qlogin, Ctrl-Z stops a command, Ctrl-C ends it, and the size follows the window" {
    script nap.sh 'echo "napping $((6 * 7))"' 'exec sleep 600'
    open_terminal 'qlogin -cwd -S /bin/bash'
    shows 'successfully scheduled'
    eventually is_raw
    enter ./nap.sh
    shows 'napping 42'
    press "$CTRL_Z"
    shows Stopped
    enter 'kill -9 %1; wait; sh -c '\''echo "again $((6 * 8))"; exec sleep 600'\'
    shows 'again 48'
    press "$CTRL_C"
    shows '^C'
    enter 'echo "status $?"'
    shows 'status 130'
    script sized.sh 'trap "stty size" WINCH' 'stty size' 'until [ -e resized ]; do sleep 0.1; done'
    enter './sized.sh; exit 9'
    shows '24 80'
    on_own_terminal rows 50 cols 132
    shows '50 132'
    touch resized
    background_exits 9
    finished 1
    prints QLOGIN acct_field 1 jobname
    prints 9 acct_field 1 exit_status
}

@test "qsub -I waits for a slot, and what is typed meanwhile reaches the job" {
    blocker=$(submit -pe smp 4 gate.sh)
    running "$blocker"
    open_terminal 'qsub -I -cwd -b y "cat >first; echo; echo ended \$((1 + 1)); head -n 1 >second"'
    shows 'Your job 2 '
    press $'one\r' two "$CTRL_D$CTRL_D" thr
    shows thr
    in_state 2 qw
    release "$blocker"
    shows 'ended 2'
    enter ee
    background_exits 0
    same "$(od -An -c first)" "$(printf 'one\ntwo' | od -An -c)"
    file_is second three
}

@test "Ctrl-C withdraws a qsub -I that waits" {
    open_terminal 'exec qsub -I -h'
    shows 'Your job 1 ("INTERACTIVE")'
    press "$CTRL_C"
    background_exits 130
    no_jobs
}

@test "the job's terminal has the user's keys, and is the user's alone" {
    run -0 on_terminal 'stty erase ^H intr ^X iutf8 -ixon; qrsh -pty y "stty -a; stat -Lc mode=%a /dev/stdin"'
    has "$output" 'intr = ^X'
    has "$output" 'erase = ^H'
    has "$output" ' iutf8'
    has "$output" -ixon
    has "$output" mode=600
}

@test "a session that is stopped and continued makes the terminal raw again" {
    open_terminal 'sh -c "echo \$\$ >client; exec qrsh -cwd -pty y ./gate.sh"; exit $?'
    eventually is_raw
    kill -STOP "$(cat client)"
    on_own_terminal sane
    kill -CONT "$(cat client)"
    eventually is_raw
    release 1
    background_exits 0
}

@test "qsub -I runs a script with its directives and arguments, but keeps the streams" {
    script job.sh '#$ -N named -pe smp 2 -o file -j y' 'read -r line' \
        'echo "$JOB_NAME $NSLOTS $1 $line"' 'echo complaint >&2' 'exit 3'
    run -3 --separate-stderr qsub -I -cwd job.sh 'a  b' <<<typed
    same "$output" 'named 2 a  b typed'
    same "$stderr" complaint
    [ ! -e file ]
    finished 1
    prints 2 acct_field 1 slots
}

@test "without a script, qsub -I runs a shell; it has a terminal only if its caller has" {
    run -5 qsub -I -S /bin/sh <<<'tty; exit 5'
    has "$output" 'not a tty'
    matches "$(on_terminal 'qsub -I -b y tty')" /dev/pts/
    has "$(on_terminal 'qsub -I -b y tty | cat')" 'not a tty'
    has "$(on_terminal 'qsub -I -pty n -b y tty')" 'not a tty'
}

@test "an interactive job is held to its limits" {
    run -137 qsub -I -l h_rt=1 -nostdin -b y sleep 600
    has "$output" 'qsub: '
    has "$output" h_rt
}

@test "options that do not suit the kind of job are refused by name" {
    for option in '-o x' '-e x' '-i x' '-j y' '-r y' '-sync y' -terse; do
        # shellcheck disable=SC2086
        rejected "\"${option% *}\" does not go with -I" qsub -I $option ok.sh
    done
    for option in -X '-display :0' '-log x' '-pty y' -nostdin -verbose; do
        # shellcheck disable=SC2086
        rejected "\"${option% *}\" is only for interactive" qsub $option ok.sh
    done
    rejected 'leave out -t' qsub -I -t 1-2 ok.sh
    script directive.sh '#$ -I'
    rejected 'directive.sh:2: option "-I" belongs on the command line' qsub directive.sh
    rejected 'takes no command' qlogin hostname
    no_jobs
}

@test "-log appends what the job shows, and nothing that it hides" {
    echo earlier >session.log
    script ask.sh 'stty -echo' 'echo Password:' 'read -r secret' 'echo "${#secret} letters" >&2'
    open_terminal 'qsub -I -cwd -log session.log ask.sh'
    shows Password:
    enter swordfish
    background_exits 0
    file_is session.log earlier $'Password:\r' $'9 letters\r'
    prints out qrsh -nostdin -log new.log echo out
    prints 600 stat -c %a new.log
}

@test "a log that cannot be opened costs no job, and one that fills up does not end it" {
    rejected 'absent/log' qrsh -log absent/log true
    run -4 --separate-stderr qrsh -nostdin -log /dev/full 'echo "job $JOB_ID"; exit 4'
    same "$output" 'job 1'
    has "$stderr" 'the log "/dev/full" is incomplete: No space'
}

@test "a session outlives both daemons, while it waits and while it runs" {
    open_terminal 'qsub -I -h -S /bin/sh'
    shows 'Your job 1 '
    crash master
    drover start
    qrls 1
    eventually is_raw
    crash master
    crash execd
    enter 'echo "alone $((2 + 3))"'
    shows 'alone 5'
    drover start
    in_state 1 r
    enter 'exit 6'
    background_exits 6
    finished 1
    prints 6 acct_field 1 exit_status
}

@test "closing the terminal ends the job and all its processes" {
    open_terminal 'qlogin -cwd -S /bin/sh'
    eventually is_raw
    enter 'setsid sleep 600 & echo $$ $! | tr " " "\n" >pids; echo "ready $((1 + 2))"'
    shows 'ready 3'
    kill -KILL "$BACKGROUND"
    background_exits 137
    finished 1
    all_dead pids 2
}
