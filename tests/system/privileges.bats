#!/usr/bin/env bats
# Nothing of an ordinary user's gets root's rights, and nothing of root's reaches the user.
# shellcheck disable=SC2016
load cluster
load probes
load methods
load hooks

make_roots_files() {
    mkdir -m 755 roots
    echo untouched >roots/file
    chmod 600 roots/file
    ROOTS_FILES=$(describe_roots_files)
}
describe_roots_files() { find roots -printf '%p %u %g %m %s\n' | sort; }
roots_files_are_untouched() { prints "$ROOTS_FILES" describe_roots_files && file_is roots/file untouched; }
nothing_is_left() { eventually prints '' find "$DROVER_ROOT"/{spool,tmp} -mindepth 1; }

@test "a job's LD_PRELOAD and BASH_ENV reach only its owner's processes" {
    needs_root
    cc -D_GNU_SOURCE -DWITNESS_LOG="\"$WORK/witness\"" -shared -fPIC -o witness.so "$BATS_TEST_DIRNAME/preload_witness.c"
    echo "echo \$UID \$EUID \$EUID BASH_ENV >>$WORK/witness" >startup.sh
    install -m 666 /dev/null witness
    printf '%s\n' '#!/bin/bash' "echo \"\$(id -u) \${1#-}\" >>$WORK/ran" >as-root.sh
    chmod 755 as-root.sh
    verifier jsv.sh "$WORK/as-root.sh jsv" 'echo RESULT STATE ACCEPT'
    script mailer "$WORK/as-root.sh mailer"
    cluster_has jsv_url "$WORK/jsv.sh"
    cluster_has mailer "$WORK/mailer"
    queue_has prolog "root@$WORK/as-root.sh prolog"
    pe_has start_proc_args "root@$WORK/as-root.sh start"
    queue_has terminate_method "root@/bin/bash -c '$WORK/as-root.sh terminate; kill -9 \$0' \$job_pid"
    queue_has epilog "$(hook epilog "function epilog(job) job:run({ '$WORK/as-root.sh', 'lua' }) end")"

    variables=LD_PRELOAD=$WORK/witness.so,BASH_ENV=$WORK/startup.sh,PLANTED=$U
    job=$(submit_as nobody -v "$variables" -S /bin/bash -pe smp 1 -m b -stagein ok.sh -b y "$WORK/gate.sh")
    running "$job"
    as nobody qrsh -cwd -nostdin -v "$variables" true
    same "$(grep -lsa "PLANTED=$U" /proc/[0-9]*/environ | xargs stat -c %U 2>/dev/null | sort -u)" nobody
    qdel "$job"
    finished "$job"
    all_ran() { same "$(sort -u ran | xargs)" '0 jsv 0 lua 0 mailer 0 prolog 0 start 0 terminate'; }
    eventually all_ran
    uid=$(id -u nobody)
    same "$(cut -d ' ' -f 1-3 witness | sort -u)" "$uid $uid $uid"
    has "$(cat witness)" BASH_ENV
    has "$(cat witness)" sleep
}

@test "sessions, tasks, -pre, -post and methods get no descriptor, group or capability of the daemons" {
    needs_root
    drover stop
    setpriv --groups 0,4242 drover start 9<ok.sh
    # Descriptor 3 is the directory that ls is reading.
    script probe.sh "cd $WORK" \
        'echo "$1" $(ls /proc/self/fd) / $(id -G) / $(grep "^Cap[IPEA]" /proc/self/status | cut -f 2 | sort -u) >>seen'
    pe_has control_slaves true
    queue_has prolog "$WORK/probe.sh prolog"
    queue_has epilog "$(hook epilog "function epilog(job) job:run_as_owner({ '$WORK/probe.sh', 'lua' }) end")"
    as nobody qrsh -cwd -nostdin ./probe.sh session
    as nobody qrsh -cwd -nostdin -pty y ./probe.sh terminal
    as nobody qsub -cwd -sync y -pe smp 2 -pre './probe.sh pre' -post './probe.sh post' -b y \
        "qrsh -inherit -nostdin $(this_host) $WORK/probe.sh task"
    same "$(cut -d ' ' -f 1 seen | sort -u | xargs)" 'lua post pre prolog session task terminal'
    same "$(cut -d ' ' -f 2- seen | sort -u)" "0 1 2 3 / $(id -G nobody) / 0000000000000000"
}

@test "links that a job leaves in its spool and temporary directory lead root nowhere" {
    needs_root
    make_roots_files
    script links.sh 'exec 2>/dev/null' \
        'ln -s $PWD/roots $TMPDIR/directory; ln -s $PWD/roots/file $TMPDIR/file' \
        'for path in "$0" "$PE_HOSTFILE" "${0%/*}/new" "$TMPDIR.spare"; do' \
        '    ln -sfT $PWD/roots/file "$path" && echo "replaced $path"' 'done' \
        'mv "$TMPDIR" "$TMPDIR.moved" && echo "moved $TMPDIR"' 'echo tried'
    as nobody qsub -cwd -sync y -t 1-3 -tc 1 -pe smp 1 -o out links.sh
    file_is out tried tried tried
    nothing_is_left
    roots_files_are_untouched

    # In a shared tmpdir, the user can plant a link beforehand, and swap the directory for one.
    mkdir -m 1777 shared
    queue_has tmpdir "$WORK/shared"
    script swap.sh 'stat -c "%F %U" "$TMPDIR"' 'rmdir "$TMPDIR" && ln -s "$PWD/roots" "$TMPDIR" && echo swapped'
    job=$(submit_as nobody -h -o swapped swap.sh)
    as nobody ln -s "$WORK/roots" "shared/$job.1.all.q"
    qrls "$job"
    finished "$job"
    file_is swapped 'directory nobody' swapped
    roots_files_are_untouched
}

@test "links at default output names, session logs and staged results are followed only as their owner" {
    needs_root
    make_roots_files
    job=$(submit_as nobody -h -N named -b y echo out)
    as nobody ln -s roots/new "named.o$job"
    qrls "$job"
    eventually in_state "$job" Eqw

    as nobody ln -s roots/file log
    rejected 'Permission denied' as nobody qrsh -cwd -nostdin -log log echo out

    as nobody ln -s roots results
    job=$(submit_as nobody -o /dev/null -j y -stageout results/file -b y 'echo mine >file')
    accounted "$job"
    has "$(drover why "$job")" 'Permission denied'

    job=$(submit_as nobody -o /dev/null -j y -stageout stolen -b y "ln -s $WORK/roots/file stolen")
    accounted "$job"
    [ -L stolen ] || [ ! -e stolen ]
    roots_files_are_untouched
}

@test "a user cannot enter, signal or trace another's job, nor use their reservation" {
    needs_root
    pe_has control_slaves true
    job=$(submit_as nobody -pe smp 2 -b y 'echo $PPID >shepherd; exec ./gate.sh')
    running "$job"
    JOB_ID=$job rejected 'does not belong' as daemon qrsh -inherit -nostdin "$(this_host)" touch "$WORK/entered"
    [ ! -e entered ]
    for user in nobody daemon; do
        rejected 'not permitted' as "$user" env LC_ALL=C kill -STOP "$(cat shepherd)"
        rejected denied as "$user" env LC_ALL=C ls "/proc/$(cat shepherd)/fd"
    done
    for command in "qmod -usj $job" "qmod -cj $job" "qalter -v A=b $job" "qalter -o stolen $job"; do
        read -ra words <<<"$command"
        refused '' as daemon "${words[@]}"
    done
    qrsub -d 600 -u nobody
    refused '' as daemon qsub -ar 1 -l h_rt=60 ok.sh
    refused '' as daemon qrdel 1
    qrstat -ar 1
    same "$(drover events --json | jq -r "select(.job == $job) | .type" | xargs)" 'submitted started'
}
