#!/usr/bin/env bats
# LSF's commands that list and control jobs, and the cluster that a site is leaving.
# shellcheck disable=SC2016,SC2154
load cluster
load probes
load lsf

WHEN='[A-Z][a-z]{2} [ 0-9][0-9] [0-9:]{5}'

eval "cluster_$(declare -f teardown)"
teardown() {
    [ ! -d "$WORK/old" ] || DROVER_ROOT=$WORK/old remove_cluster
    cluster_teardown
}

@test "bjobs, bstop, bresume, bkill, bmod and bhist follow a job through LSF's states" {
    host=$(this_host) me=$(id -un)
    run --separate-stderr bjobs
    same "$status,$output,$stderr" '0,,No unfinished job found'
    script worker.sh 'trap "echo usr1 >>heard" USR1' 'trap "echo int >>heard; exit 130" INT' 'echo working; echo $$ >pid' \
        'while [ -e gate.sh ]; do sleep 0.1; done'
    bsubmit -n 4 -J a_rather_long_name -g /team/one -W 10 -o out exec ./worker.sh
    bsubmit -J second -g /team -n 2 -M 1000 true
    eventually test -s pid
    mapfile -t lines < <(bjobs)
    same "${lines[0]}" 'JOBID   USER    STAT  QUEUE      FROM_HOST   EXEC_HOST   JOB_NAME   SUBMIT_TIME'
    matches "${lines[1]}" "^1       .{7} RUN   all\\.q      .{11} 4\\*.{9} \\*long_name $WHEN\$"
    matches "${lines[2]}" "^2       .{7} PEND  all\\.q      .{11}  {11} second     $WHEN\$"
    has "$(bjobs -wuall | squeeze)" "1 $me RUN all.q $(hostname) 4*$host a_rather_long_name "
    prints $'JOBID|STAT| SLOTS|JOB_N\n1|RUN|     4|a_rat' bjobs -r -o "id stat slots:-6 name:5 delimiter='|'"
    json_is '[1,"PEND","",true]' '[.JOBS, .RECORDS[0].STAT, .RECORDS[0].EXIT_CODE, (.RECORDS[0].PEND_REASON != "")]' \
        bjobs -json -o 'user exit_code stat exit_reason pend_reason' 2
    prints 1 bjobs -noheader -o jobid -g /team/one
    has "$(bjobs -l 2)" ' PENDING REASONS:'
    has "$(bjobs -UF 1)" "Job <1>, Job Name <a_rather_long_name>, User <$me>, Project <default>, Job Group </team/one>, Status <RUN>"
    prints 'all.q 0 Open:Active 4 - - - 6 2 4 0' eval 'bqueues -noheader | squeeze'
    prints "$host closed - 4 4 4 0 0 0" eval 'bhosts -w -noheader | squeeze'

    prints $'<< output from stdout >>\nworking' bpeek -J 'a_rather*'
    lsf_fails 'Job <2> : Not yet started.' bpeek

    # The memory is for the whole job, so it is shared out anew.
    prints 'Parameters of job <2> are being changed' bmod -n 4 -J renamed -W 5 2
    same "$(bfield 2 'name memlimit runtimelimit min_req_proc')" 'renamed 1000 M 5.0 4'
    bmod -Wn -Mn 2
    same "$(bfield 2 'memlimit runtimelimit')" '- -'
    lsf_fails 'already started' bmod -W 20 1
    lsf_fails '"-H" cannot be changed' bmod -H 2

    prints $'Job <1> is being stopped\nJob <2> is being stopped' bstop 0
    same "$(bjobs -noheader -o stat | xargs)" 'USUSP PSUSP'
    eventually is_stopped "$(cat pid)"
    prints 'Job <1> is being resumed' bresume 1
    prints 'Job <1> is being signaled' bkill -s USR1 1
    eventually file_is heard usr1
    lsf_fails 'Job <2>: Job has not started yet' bkill -s USR1 2
    if ((EUID == 0)); then
        lsf_fails 'Job <1>: User permission denied' as nobody bkill 1
    fi
    prints 'Job <2> is being terminated' bkill -g /team
    prints 'Job <1> is being terminated' bkill 1
    eventually bstate 1 EXIT
    file_is heard usr1 int
    same "$(bfield 1 'exit_code exit_reason')" '130 TERM_OWNER: job killed by owner'
    has "$(bjobs -l 1)" ': Exited with exit code 130. The CPU time used is'
    has "$(cat out)" $'TERM_OWNER: job killed by owner.\nExited with exit code 130.'
    lsf_fails 'Job <1>: Job has already finished' bkill 1
    lsf_fails 'Job <77>: No matching job found' bkill 77
    lsf_fails 'Job <77> is not found' bjobs 77
    lsf_fails '<colour>' bjobs -o colour

    sync_job -N 'from_qsub' ok.sh
    same "$(bjobs -a -noheader -o 'jobid stat name' | xargs)" '1 EXIT a_rather_long_name 2 EXIT renamed 3 DONE from_qsub'
    same "$(bhist -UF 1 | sed -nE 's/^.{19}: ([A-Z][a-z]+).*/\1/p' | xargs)" \
        'Submitted Dispatched Held Suspended Running Released Signal Exited Completed Reason'
    matches "$(bhist -w -e | squeeze)" $'\nJOBID USER JOB_NAME PEND PSUSP RUN USUSP SSUSP UNKWN TOTAL\n1 [^\n]*\n2 [^ ]+ renamed [0-9]+ [0-9]+ 0 0 0 0 [0-9]+$'
    set_lsf lsf_params CLEAN_PERIOD=0
    eventually prints '' bjobs -a
    bstate 3 DONE

    eventually eval 'matches "$(lsload -w -noheader | squeeze)" "^$host ok ([0-9.]+ ){3}[0-9]+% .* [0-9.]+[MGT]\$"'
    same "$(lshosts | head -n 1)" 'HOST_NAME      type    model  cpuf ncpus maxmem maxswp server RESOURCES'
    same "$(lshosts -noheader -o ncpus)" "$(qhost --json | jq -r '.[-1].resources.num_proc')"
    lsf_fails eligible lsload -R 'select[ncpus>99999]'
    qmod -d all.q
    has "$(bqueues -l all.q)" Open:Inact
    prints closed_Adm bhosts -noheader -o reason
}

@test "jobs of some queues go to the old cluster, and bjobs and bkill reach them" {
    new=$DROVER_ROOT
    make_cluster "$WORK/old" 1
    qconf -sq all.q | with qname legacy | load_object -Aq
    for _ in 1 2 3; do
        qsub -h ok.sh
    done
    qdel -u '*'
    export DROVER_ROOT=$new SGE_ROOT=$new
    set_lsf lsf_old_cluster "$(command -v env) DROVER_ROOT='$WORK/old'"
    set_lsf lsf_forward_queues 'leg*'

    prints 'Job <4> is submitted to queue <legacy>.' bsub -H <<<$'#BSUB -q legacy -J "over there"\ntrue'
    prints 4 bjobs -noheader -o jobid
    bsubmit -H -J here true
    prints $'JOBID JOB_NAME\n1 here\n4 over there' bjobs -o 'jobid name'
    same "$(bjobs -w | awk '{ print $1 }' | xargs)" 'JOBID 1 4'
    json_is '[2,"1","4"]' '[.JOBS, .RECORDS[].JOBID]' bjobs -json -o jobid 1 4
    prints 4 bjobs -noheader -o jobid -q legacy
    prints 1 bjobs -noheader -o jobid -q all.q
    prints 4 bjobs --old -noheader -o jobid
    lsf_fails 'Job <9> is not found' bjobs 9
    bmod -J moved 4
    has "$(bhist -w 4)" moved
    prints $'Job <1> is being terminated\nJob <4> is being terminated' bkill 1 4
    same "$(bjobs 2>&1)" 'No unfinished job found'

    script echo.sh 'printf "[%s]" "$@"'
    set_lsf lsf_old_cluster "$WORK/echo.sh"
    not_submitted -app -app big true
    set_lsf lsf_params 'FORWARD_REFUSED=Y OLD_CLUSTER_TIMEOUT=1'
    prints '[bsub][-app][big][echo $HOME; two]' bsub -app big 'echo $HOME; two'
    # A list that may lack jobs must not pass for a whole one.
    script echo.sh 'exec sleep 600'
    lsf_fails 'did not answer in 1 s' bjobs
}
