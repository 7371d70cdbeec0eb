#!/usr/bin/env bats
# qsub -stagein and -stageout, and drover logs.
# shellcheck disable=SC2016
load cluster

@test "a job works in \$TMPDIR on copies, and its results and output come back" {
    mkdir -p 'in put/deep' results
    echo one >'in put/deep/a'
    ln -s deep/a 'in put/link'
    script tool 'echo "tool $1"'
    touch -d 2020-02-02 tool
    echo three >part.3
    echo earlier >log
    script job.sh '[ "$PWD" = "$TMPDIR" ]' './tool "$(date -r tool +%F)"' 'readlink "in put/link"' \
        'mkdir -m 775 tree; cat "in put/link" part.3 >tree/sum' 'echo made >out.3' 'echo stray >stray' 'echo oops >&2'
    qsub -sync y -t 3 -o log -stagein 'in put/,tool' -stagein "$WORK/part.\$TASK_ID" \
        -stageout 'tree,results/out.$TASK_ID' job.sh
    file_is log earlier 'tool 2020-02-02' deep/a
    file_is job.sh.e1.3 oops
    file_is tree/sum one three
    file_is results/out.3 made
    prints 775 stat -c %a tree
    [ ! -e stray ]

    job=$(submit -h -stagein tool -stageout tree ok.sh)
    prints tool job_field "$job" stage_in
    rejected 'would be one file' qsub -stagein a/x,b/x ok.sh
    rejected 'does not end in a name' qsub -stageout .. ok.sh
    rejected 'at most 200' qsub -stagein "$(seq -s , 201)" ok.sh
    rejected stagein qrsh -stagein tool true
}

@test "what cannot be staged fails the job with the cause, and no result is lost" {
    job=$(submit -stagein absent ok.sh)
    eventually in_state "$job" Eqw
    has "$(drover why "$job")" "cannot read $WORK/absent: No such file"
    : >absent
    qmod -cj "$job"
    accounted "$job"

    run -1 qsub -sync y -cwd -stageout wanted,other -b y touch other
    has "$output" 'made no wanted'
    [ -e other ]
    run -7 qsub -sync y -cwd -stageout wanted -b y exit 7

    run -1 qsub -sync y -cwd -stageout nowhere/result -b y 'echo precious >result'
    matches "$output" 'kept in ([^ ]+) on .*cannot write .*/nowhere/result'
    kept=${BASH_REMATCH[1]}
    drover stop
    drover start
    file_is "$kept/result" precious

    script slow.sh 'echo partial >part' '. '"$WORK/gate.sh"
    job=$(submit -stageout part -j y -o killed slow.sh)
    running "$job"
    qdel "$job"
    accounted "$job"
    file_is part partial
    has "$(cat killed)" 'with qdel'
}

@test "a run keeps its files when its job is altered, and the next task gets the new ones" {
    script job.sh 'echo "task $SGE_TASK_ID" | tee old new' '. '"$WORK/gate.sh"
    job=$(submit -t 1-2 -tc 1 -N before -stageout old job.sh)
    eventually test -e "started.$job.1"
    qalter -N after -stageout new,old -e errors "$job"
    crash master
    drover start
    release "$job.1"
    eventually test -e "started.$job.2"
    file_is old 'task 1'
    [ ! -e new ]
    file_is "before.o$job.1" 'task 1'
    prints 'task 1' drover logs "$job.1"
    release "$job"
    finished "$job"
    file_is new 'task 2'
    file_is "after.o$job.2" 'task 2'
}

@test "files are staged and read with their owner's rights only" {
    needs_root
    echo secret >private
    chmod 600 private
    job=$(submit_as nobody -stagein private ok.sh)
    eventually in_state "$job" Eqw
    has "$(drover why "$job")" 'Permission denied'

    job=$(submit_as nobody -o out -j y -b y "rm out; ln -s private out")
    accounted "$job"
    rejected 'Permission denied' drover logs "$job"
    rejected 'does not belong' as daemon drover logs "$job"

    script loud.sh "printf 'a\\033[2J\\302\\233\\000\\tb\\n'"
    job=$(submit_as nobody -o loud -j y loud.sh)
    accounted "$job"
    prints $'a\\x1b[2J\\xc2\\x9b\\x00\tb\r' command script -qec "drover logs $job" /dev/null
}

@test "drover logs shows a job's two streams, and follows it from before its start to its end" {
    script job.sh 'echo "first $SGE_TASK_ID"; echo error >&2' '. ./gate.sh' 'printf last'
    job=$(submit -h -t 1-2 job.sh)
    rejected 'name one task' drover logs "$job"
    rejected 'has not run' drover logs "$job.2"
    rejected 'no job 99' drover logs 99
    timeout 120 drover logs -f "$job.2" >out 2>err 3>&- &
    follower=$!
    qrls "$job"
    eventually file_is out 'first 2'
    crash master
    drover start
    release "$job"
    wait "$follower"
    file_is out 'first 2' last
    file_is err error
    finished "$job"
    run -0 --separate-stderr drover logs -f "$job.1"
    same "$output $stderr" $'first 1\nlast error'
    rm job.sh.[oe]*
    rejected "there is no $WORK/job.sh.o$job.1" drover logs "$job.1"
    qrsh -cwd true
    rejected interactive drover logs 2
}
