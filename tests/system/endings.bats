#!/usr/bin/env bats
# How jobs end: what is recorded, what the owner is told, and what is left behind.
# shellcheck disable=SC2016
load cluster
load probes

is_told() { # is_told JOB TEXT: both the accounting record and the file "err" hold TEXT
    has "$(acct_field "$1" failed)" "$2" && has "$(cat err)" "$2"
}

killed_for() { # killed_for JOB LIMIT: that limit is named, and no other
    is_told "$1" "$2 limit" || return
    same "$(acct_field "$1" failed | grep -oE '\b[hs]_[a-z]+' | xargs)" "$2"
}

leaves_qstat() { # asks without a pause, so as to catch the very moment
    local end=$((SECONDS + 20))
    while [ -n "$(rows "$1")" ]; do
        ((SECONDS < end)) || fail "job $1 stays in qstat" || return
    done
}

write_escapers() { # the script escape.sh, which leaves three processes and lists them in "pids"
    script linger.sh 'trap "" HUP TERM' 'echo $$ >>pids' 'exec sleep 60'
    script escape.sh ': >pids' \
        'setsid ./linger.sh &' \
        '(setsid sh -c "./linger.sh &" &)' \
        'env -i setsid nohup ./linger.sh &' \
        'while [ "$(wc -l <pids)" -lt 3 ]; do sleep 0.05; done' \
        'exec "$@"'
}

@test "every task of an array is in qacct the instant the job leaves qstat" {
    job=$(submit -t 1-40 -o /dev/null -j y -b y 'exit $((SGE_TASK_ID % 2))')
    leaves_qstat "$job"
    json_is "$(seq -s ' ' 40)" '[.[].tasks.first] | sort | join(" ")' qacct -j "$job" --json
    json_is true 'all(.result.exit_status == .tasks.first % 2)' qacct -j "$job" --json
}

@test "a job deleted while it waits is in qacct when qdel returns" {
    job=$(submit -h ok.sh)
    qdel "$job"
    has "$(acct_field "$job" failed)" "deleted by $(id -un)"
    json_is null '.[0].result.start_time' qacct -j "$job" --json
}

@test "waiting tasks that are deleted get a record each, and the others none" {
    job=$(submit -h -t 1-9:2 ok.sh)
    qdel "$job.3-7"
    same "$(acct_field "$job" taskid | xargs)" '3 5 7'
    same "$(tasks "$job" hqw)" '1 9'
}

@test "a job is told whether its owner or root deleted it" {
    needs_root
    for killer in nobody root; do
        job=$(submit_as nobody -e err gate.sh)
        running "$job"
        as "$killer" qdel "$job"
        leaves_qstat "$job"
        is_told "$job" "killed by $killer with qdel"
        rm err
    done
}

@test "h_rt is named alone among several limits" {
    sync_job -e err -l h_rt=1,h_cpu=100,h_vmem=4G,h_fsize=1G gate.sh
    killed_for "$JOB" h_rt
    matches "$(acct_field "$JOB" exit_status)" '^137'
}

@test "s_rt warns with SIGUSR1, and kills a job that outstays the queue's notify time" {
    qconf -mattr queue notify 1 all.q
    script stay.sh 'trap "echo warned" USR1' 'while :; do sleep 0.1; done'
    unprepared=$(submit -e unprepared -l s_rt=1,h_rt=100 gate.sh)
    sync_job -o out -e err -l s_rt=1,h_rt=100 stay.sh
    file_is out warned
    killed_for "$JOB" s_rt
    finished "$unprepared"
    mv unprepared err
    killed_for "$unprepared" s_rt
}

@test "h_cpu is named when a job has used up its processor time" {
    script spin.sh 'while :; do :; done'
    sync_job -e err -l h_cpu=1,h_rt=100 spin.sh
    killed_for "$JOB" h_cpu
}

@test "h_fsize cuts a file short and is named" {
    script fill.sh 'head -c 1000000 /dev/zero >big'
    sync_job -e err -l h_fsize=100K,h_rt=100 fill.sh
    killed_for "$JOB" h_fsize
    same "$(stat -c %s big)" 102400
}

@test "h_vmem and h_rss count all of a job's processes together" {
    # Each dd fills a 40M buffer, and then blocks on a pipe that nobody reads.
    script hog.sh 'for i in 1 2 3; do dd if=/dev/zero bs=40M count=1 | sleep 30 & done' wait
    by_rss=$(submit -e rss.err -l h_rss=100M,h_rt=100 hog.sh)
    sync_job -e err -l h_vmem=100M,h_rt=100 hog.sh
    killed_for "$JOB" h_vmem
    finished "$by_rss"
    mv rss.err err
    killed_for "$by_rss" h_rss
}

@test "memory and processor limits are multiplied by the slots" {
    script limits.sh 'ulimit -v' 'ulimit -t'
    sync_job -o out -pe smp 3 -l h_vmem=100M,h_cpu=10 limits.sh
    file_is out $((3 * 100 * 1024)) 30
}

@test "a signal from outside is named, and not blamed on a limit" {
    script victim.sh 'echo $$ >pid' 'exec sleep 60'
    job=$(submit -e err -l h_rt=100,h_cpu=100 victim.sh)
    eventually test -s pid
    kill -KILL "$(cat pid)"
    leaves_qstat "$job"
    is_told "$job" 'KILL, which did not come from the scheduler'
}

@test "a job that exits with 137 by itself is not said to be killed" {
    sync_job -e err -l h_rt=100,h_cpu=100 -b y exit 137
    same "$(acct_field "$JOB" failed)" 0
    file_is err
}

@test "no process outlives a job that ends by itself" {
    write_escapers
    sync_job escape.sh true
    all_dead pids 3
    same "$(acct_field "$JOB" failed)" 0
}

@test "no process outlives a job that is deleted while it is suspended" {
    write_escapers
    job=$(submit escape.sh ./gate.sh)
    running "$job"
    qmod -sj "$job"
    eventually is_stopped "$(head -n 1 pids)"
    qdel "$job"
    leaves_qstat "$job"
    all_dead pids 3
}

@test "TMPDIR goes with its read-only directories, and what its links point to stays" {
    # Modes do not hinder root, so the job runs as someone else where it can.
    script litter.sh 'set -e' 'mkdir kept' 'echo precious >kept/file' 'chmod 500 kept' \
        'echo "$TMPDIR"' 'cd "$TMPDIR"' 'mkdir -p a/b/c' ': >a/b/c/file' \
        'ln -s "$SGE_O_WORKDIR/kept" a/b/directory' 'ln -s "$SGE_O_WORKDIR/kept/file" link' \
        'chmod 0 a/b/c' 'chmod 500 a/b a .'
    if ((EUID == 0)); then
        as nobody qsub -cwd -sync y -o out litter.sh
    else
        qsub -cwd -sync y -o out litter.sh
    fi
    has "$(cat out)" "$DROVER_ROOT"
    [ ! -e "$(cat out)" ]
    file_is kept/file precious
    same "$(stat -c %a kept)" 500
    chmod 700 kept
}

@test "a job that swaps its TMPDIR for a link does not get the target emptied" {
    mkdir kept
    echo precious >kept/file
    script swap.sh 'rmdir "$TMPDIR" && ln -s "$PWD/kept" "$TMPDIR"'
    sync_job swap.sh
    file_is kept/file precious
}

@test "a job inherits no signal setting, descriptor or variable from the daemons" {
    drover stop
    DAEMONS_SECRET=1 env --ignore-signal=HUP,INT,QUIT,USR1,PIPE --block-signal=USR2 \
        drover start 9<ok.sh
    sync_job -o signals -b y -shell n grep -E '^Sig(Blk|Ign)' /proc/self/status
    same "$(squeeze <signals | xargs)" 'SigBlk: 0000000000000000 SigIgn: 0000000000000000'
    sync_job -o descriptors -b y -shell n ls /proc/self/fd
    file_is descriptors 0 1 2 3 # the last is the directory that ls is reading
    sync_job -o variables -b y -shell n env
    has "$(cat variables)" "JOB_ID=$JOB"
    lacks "$(cat variables)" DAEMONS_SECRET
    lacks "$(cat variables)" BATS_
}

@test "a job has its owner's ids and groups, and no privilege of the daemons" {
    needs_root
    drover stop
    setpriv --groups 0,4242 drover start
    script who.sh 'id -u' 'id -ru' 'id -G' 'grep CapEff /proc/self/status | cut -f 2'
    as nobody qsub -cwd -sync y -o out who.sh
    file_is out "$(id -u nobody)" "$(id -u nobody)" "$(id -G nobody)" 0000000000000000
}

@test "a crash under a memory limit mentions the limit" {
    sync_job -e err -l h_vmem=4 ok.sh # four bytes: the unit was forgotten
    is_told "$JOB" h_vmem
}
