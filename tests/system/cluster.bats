#!/usr/bin/env bats
# Making, starting and stopping clusters: drover run, init, start, stop and status.
# shellcheck disable=SC2016,SC2154
load cluster
load probes

drover_run() { TMPDIR=$WORK timeout -k 2 60 drover run "$@"; }

write_leaver() { # leave.sh starts a job, notes its cluster, and lists the job and daemons in "pids"
    script sleeper.sh 'echo $$ >job.pid' 'exec sleep 60'
    script leave.sh 'qsub -cwd sleeper.sh' 'until [ -s job.pid ]; do sleep 0.05; done' \
        'cat job.pid "$DROVER_ROOT"/run/*.pid >pids' 'echo "$DROVER_ROOT" >root' 'exec "$@"'
}

@test "drover run returns its command's status, as env does" {
    run -7 drover_run -- sh -c 'exit 7'
    run -143 drover_run -- sh -c 'kill $$'
    run -127 drover_run -- ./absent
    has "$output" absent
    run -125 drover_run --slots many -- true
    has "$output" many
    same "$(find . -maxdepth 1 -name 'drover.*')" ''
}

@test "drover run gives the command a cluster of --slots, and its input" {
    run -0 drover_run --slots 7 -- sh <<'END'
drover status --json | jq -r '.slots, .root == env.DROVER_ROOT and .root == env.SGE_ROOT'
echo "$SGE_CELL"
END
    same "${lines[*]}" '7 true default'
}

@test "drover run kills the jobs that are left, and removes its directory" {
    write_leaver
    drover_run -- ./leave.sh true
    all_dead pids 3
    [ ! -e "$(cat root)" ]
}

@test "drover run cleans up even after its command has stopped the daemons" {
    write_leaver
    drover_run -- ./leave.sh drover stop
    all_dead pids 3
    [ ! -e "$(cat root)" ]
}

@test "drover run cleans up when it is itself terminated or killed" {
    write_leaver
    for signal in TERM KILL; do
        TMPDIR=$WORK in_background drover run -- ./leave.sh ./gate.sh
        eventually test -s root
        kill -"$signal" "$BACKGROUND"
        background_exits $((128 + $(kill -l "$signal")))
        eventually test ! -e "$(cat root)"
        all_dead pids 3
        rm root job.pid
    done
}

@test "drover run --dir resumes jobs, history and numbering" {
    drover_run --dir kept --slots 1 -- sh -c 'qsub -cwd -sync y ok.sh && qsub -cwd -h ok.sh'
    run -0 drover_run --dir kept --slots 2 -- sh -c 'qacct -j --json | jq ".[].job"
        qstat --json | jq ".[].job"; qsub -terse -h ok.sh; drover status --json | jq .slots'
    same "${lines[*]}" '1 2 3 2'
    DROVER_ROOT=$WORK/kept run -3 drover status
}

@test "drover run --dir refuses a cluster that is running, and leaves it running" {
    run -125 drover_run --dir "$DROVER_ROOT" -- true
    has "$output" running
    drover status
}

@test "a cluster's directory may have a long or odd name" {
    long=$(printf 'd%.0s' {1..200})
    script use.sh 'unset DROVER_ROOT SGE_ROOT' '. "$1/default/common/settings.sh"' \
        'qsub -cwd -sync y ok.sh >/dev/null && qrsh -cwd -nostdin printenv SGE_ROOT'
    for name in "$long" $'it\'s a "$dir" `x` \\ %s ?#* \xc3\xa9\xff'; do
        prints "$WORK/$name" drover_run --dir "$name" -- ./use.sh "$name"
    done
    run -125 drover_run --dir a:b -- true
    has "$output" colon
}

@test "drover init refuses to overwrite a cluster" {
    job=$(submit -h ok.sh)
    rejected "$DROVER_ROOT" drover init --slots 1
    same "$(total_slots) $(listed)" "4 $job"
}

@test "start and stop may be repeated, act on the daemon named, and show in status" {
    master=$(daemon_pid master)
    drover start
    drover stop execd
    run -3 drover status
    matches "$output" "master +up .* $master.*execd +down"
    drover stop
    drover stop
    is_dead "$master"
    run -3 drover status --json
    json_is '[false,false,null]' '[.healthy, .master.up, .jobs]' echo "$output"
    drover start
    run -0 drover status
    rejected nonsense drover stop nonsense
}

@test "a job runs on through drover stop, and its end is picked up at the next start" {
    script slow.sh 'echo $$ >pids' './gate.sh' 'exit 3'
    job=$(submit slow.sh)
    running "$job"
    drover stop
    release "$job"
    eventually all_dead pids 1
    drover start
    finished "$job"
    same "$(acct_field "$job" exit_status)" 3
}

@test "commands say what to do when there is no cluster" {
    DROVER_ROOT=$WORK/none rejected 'drover init' qstat
    DROVER_ROOT=$WORK/none rejected 'drover init' drover start
    [ ! -e none ]
}

@test "settings.sh is all that a bare shell needs to use the cluster" {
    env -i PATH=/usr/bin:/bin sh -c '. "$1" && command -v qsub && echo "$SGE_ROOT $SGE_CELL"' \
        sh "$SGE_ROOT/default/common/settings.sh" >out
    file_is out "$(type -P qsub)" "$DROVER_ROOT default"
}
