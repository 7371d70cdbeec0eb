#!/usr/bin/env bats
# Jobs that follow each other closely share a shepherd and its files, and must not notice.
load cluster
load probes

# With one slot and everything held, releasing makes the jobs run back to back, in order.
one_after_another() {
    qconf -mattr queue slots 1 all.q 2>/dev/null
    qrls -u '*' >/dev/null
    eventually no_jobs
}

@test "each task of a burst has its own empty TMPDIR, whatever the one before did to its own" {
    script job.sh 'echo "${TMPDIR##*/} $(stat -c %a "$TMPDIR") [$(ls -A "$TMPDIR")] $PPID" >>seen' \
        'case $((SGE_TASK_ID % 4)) in 1) touch "$TMPDIR/.left" ;; 2) chmod 777 "$TMPDIR" ;; esac'
    job=$(submit -h -t 1-24 -o /dev/null -j y job.sh)
    one_after_another
    same "$(cut -d' ' -f1-3 seen)" "$(for task in {1..24}; do echo "$job.$task.all.q 700 []"; done)"
    (($(cut -d' ' -f4 seen | sort -u | wc -l) < 24)) || fail "no shepherd was used twice"
    eventually prints '' find "$DROVER_ROOT"/{spool,tmp} -mindepth 1
}

@test "a script is whole and private although the one before was longer, or changed its own file" {
    script long.sh 'exit 0' "# $(printf 'x%.0s' {1..5000})" 'echo tail of the long script >>seen'
    script edit.sh 'echo "echo edited >>seen" >>"$0"; chmod 755 "$0"; exit 0'
    script show.sh 'stat -c "%a %s" "$0" >>seen'
    for name in long show show edit show show long show edit show; do
        submit -h -o /dev/null -j y "$name.sh"
    done
    one_after_another
    same "$(uniq -c seen | squeeze)" "6 700 $(stat -c %s show.sh)"
}

@test "limits, variables and the cause of a kill do not pass to the next job" {
    script limited.sh 'kill -9 $$'
    script plain.sh 'echo "$(ulimit -t) ${WORD-unset} ${PE-serial}" >>seen'
    for _ in 1 2 3; do
        submit -h -l h_cpu=100,h_rt=100 -v WORD=x -pe smp 1 limited.sh
        last=$(submit -h plain.sh)
    done
    one_after_another
    same "$(uniq -c seen | squeeze)" "3 $(ulimit -t) unset serial"
    prints 0 acct_field "$last" failed
    file_is "plain.sh.e$last" ''
}

@test "a script or TMPDIR is never one that another user's job has had" {
    needs_root
    # Files that stay open keep their inode numbers from being given out again.
    script job.sh 'stat -c "%U %d.%i" "$0" "$TMPDIR" >>"seen.$USER"' \
        "echo \"\$0 \$TMPDIR\" >$WORK/paths" "read -r _ <$WORK/opened"
    mkfifo -m 666 paths opened
    users=(nobody daemon nobody daemon nobody daemon)
    for user in "${users[@]}"; do
        submit_as "$user" -h -o /dev/null -j y job.sh
    done
    qconf -mattr queue slots 1 all.q
    qrls -u '*'
    for _ in "${users[@]}"; do
        read -r script_path tmpdir < <(timeout 20 cat paths)
        # shellcheck disable=SC2034 # the descriptors only have to stay open
        exec {script_fd}<"$script_path" {tmpdir_fd}<"$tmpdir"
        timeout 20 sh -c 'echo >opened'
    done
    eventually no_jobs
    same "$(cut -d' ' -f1 seen.nobody seen.daemon | uniq -c | xargs)" '6 nobody 6 daemon'
    same "$(sort -u seen.nobody seen.daemon | cut -d' ' -f2 | sort | uniq -d)" ''
}

@test "far more long jobs than processors all run at once, and all their shepherds but one then go" {
    slots=$((8 * $(nproc) + 8))
    qconf -mattr queue slots "$slots" all.q
    script job.sh 'echo $PPID >>shepherds' 'exec ./gate.sh'
    job=$(submit -t "1-$slots" -o /dev/null -j y job.sh)
    started() { same "$(find . -name 'started.*' | wc -l)" "$slots"; }
    eventually started
    release "$job"
    finished "$job"
    at_most_one_left() { (($(xargs -I PID find /proc/PID -maxdepth 0 <shepherds 2>/dev/null | wc -l) <= 1)); }
    eventually at_most_one_left
}

@test "a directory that another user puts in the place of TMPDIR is not passed on" {
    needs_root
    mkdir -m 1777 shared
    qconf -mattr queue tmpdir "$WORK/shared" all.q
    script job.sh 'stat -c %U "$TMPDIR" >>owners' '[ "$SGE_TASK_ID" = 1 ] || exit 0' \
        'rmdir "$TMPDIR"; echo "$TMPDIR" >vacant' 'exec ./gate.sh'
    job=$(submit_as nobody -t 1-2 -tc 1 -o /dev/null -j y job.sh)
    eventually test -e "started.$job.1"
    as daemon mkdir -m 700 "$(cat vacant)"
    release "$job"
    finished "$job"
    file_is owners nobody nobody
}

@test "a job's peak memory does not include the large script before it" {
    { echo 'exit 0' && head -c 7000000 /dev/zero | tr '\0' '#'; } >large.sh
    first=$(submit -h ok.sh)
    submit -h -t 1-4 large.sh
    last=$(submit -h ok.sh)
    one_after_another
    peak() { qacct -j "$1" --json | jq '.[0].result.usage.max_resident_bytes'; }
    (($(peak "$last") < $(peak "$first") + 4000000))
}
