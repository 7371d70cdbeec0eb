#!/usr/bin/env bats
# bsub, and what a job that it submits finds.
# shellcheck disable=SC2016,SC2154
load cluster
load probes
load lsf

@test "bsub runs commands and #BSUB scripts, with LSF's words, files, variables and statuses" {
    host=$(this_host)
    export PASSED=yes
    bwait -o one.%J.%I 'echo "$LSB_JOBID $LSB_JOBINDEX $LSB_QUEUE $LSB_HOSTS $PASSED $PWD"; echo warned >&2'
    file_is bsub.out 'Job <1> is submitted to default queue <all.q>.'
    file_is bsub.err '<<Waiting for dispatch ...>>' "<<Starting on $host>>" '<<Job is finished>>'
    same "$(head -n 2 one.1.0)" "1 0 all.q $host yes $WORK"$'\nwarned'
    same "$(grep -B 2 -x 'Resource usage summary:' one.1.0 | head -n 1)" 'Successfully completed.'

    # To LSF, 99 and 100 are statuses like any other.
    for code in 99 100; do
        run bwait -o failed "exit $code"
        same "$status" "$code"
        has "$(cat failed)" "Exited with exit code $code."
    done
    bwait 'cd . && printf' '%s\n' 'two words' "it's so" '' 'print("x")' "it's" 'id$LSB_JOBID' '|' tr x y
    file_is 4.out 'two words' "it's so" '' 'print("y")' "it's" id4

    echo stale | tee out >err
    echo fed >'in#1'
    mkdir sub
    printf '\xef\xbb\xbf%s\r\n' '#!/bin/bash' >job
    printf '%s\r\n' '#BSUB -J "my/first job" -n 3 # a comment' '##BSUB -app off' '#BSUB -q nowhere' \
        '# BSUB - what follows' '# BSUB -oo ../out -eo ../err' '#BSUB -i ../in#1 -cwd sub -N' \
        'cat; echo "$LSB_JOBNAME,$LS_SUBCWD,$PWD" >&2' \
        '#BSUB -E "echo before" -Ep '\''echo after $LSB_JOBEXIT_STAT'\' \
        'echo "$LSB_DJOB_NUMPROC,$LSB_MCPU_HOSTS,$(wc -l <"$LSB_DJOB_HOSTFILE")"; exit 2' >>job
    run bwait -q all.q <job
    same "$status" 2
    file_is bsub.out 'Job <5> is submitted to queue <all.q>.'
    file_is out before fed "3,$host 3,3" 'after 512'
    file_is err "my/first job,$WORK,$WORK/sub"

    bwait -env 'none' 'echo "[$PASSED]"'
    bwait -env 'all, ~PASSED, LIST="a,b"' 'echo "[$PASSED] $LIST $LSF_ENVDIR"'
    script login.sh 'echo "$1"; shift; exec sh "$@"'
    bwait -L "$WORK/login.sh" 'echo "[$PASSED]"'
    same "$(cat 6.out 7.out 8.out)" $'[]\n[] a,b /nonexistent\n-l\n[]'
    run bwait -cwd missing true
    ((status != 0))
    has "$(bfield 9 'stat exit_reason')" 'EXIT TERM_CWD_NOTEXIST'

    run --separate-stderr timeout 60 bsub -I 'tr a-z A-Z; exit 3' <<<piped
    same "$status $output" $'3 Job <10> is submitted to default queue <all.q>.\nPIPED'
    has "$stderr" "<<Starting on $host>>"
    has "$(on_terminal 'bsub -Is tty')" /dev/pts/
}

@test "arrays take lists of indexes, and -w names jobs and elements as -J did" {
    mkdir logs
    first=$(bsubmit -H -J 'my array[7,2-4:2,20]%2' -o logs/ 'echo "$LSB_JOBNAME $LSB_JOBINDEX_END"; [ $LSB_JOBINDEX != 7 ]')
    same "$(bfield "$first" 'jobindex stat')" '2 PSUSP 4 PSUSP 7 PSUSP 20 PSUSP'
    by_id=$(bsubmit -w "exit(${first}[7]) && done(${first}[20])" true)
    by_name=$(bsubmit -w 'done("my array[4]") && numdone("my arr*", ==3)' true)
    never=$(bsubmit -w "done(${first}[7])" true)
    prints "Job <${first}[4,20]> is being resumed" bresume "${first}[4,20]"
    eventually bstate "$first" 'PSUSP DONE PSUSP DONE'
    bstate "$by_id" PEND
    bresume "$first"
    eventually bstate "$by_id" DONE
    eventually bstate "$by_name" DONE
    has "$(bjobs -p "$never")" ' Dependency condition invalid or never satisfied;'
    same "$(head -n 1 "logs/$first.7.out")" 'my array[7] 20'
    same "$(bjobs -A -w "$first" | tail -n 1 | squeeze)" "$first my array[2-4:2,7,20] $(id -un) 4 0 3 0 1 0 0 0"
    same "$(bjobs -a -noheader -o job_name -J 'my*[4-7]' | xargs -d '\n')" 'my array[4] my array[7]'
    not_submitted 'my array[3]' -w 'done("my array[3]")' true
    not_submitted 999 -w 'done(999)' true
}

@test "bsub's options become the request that qsub's would, and what cannot be honoured is refused by name" {
    host=$(this_host)
    add_complex lic INT '<=' YES JOB 0
    add_complex each INT '<=' YES YES 0
    add_hostgroup @rack "$host"
    add_project chips
    request_is '-q all.q -l h_rt=5400,h_cpu=150,exclusive=TRUE -pe mpi 4 -par $fill_up' -W 1:30 -c 10 -x -n4 true
    # As Nextflow and Toil write it.
    request_is '-q all.q -l mem=1G,h_rss=1G,m_mem_free=1G -pe smp 4 -par $pe_slots -select "type==X86_64 && mem>=4096"' \
        -n 4 -M 1024 -R 'span[hosts=1]' -R 'select[type==X86_64 && mem>=4GB] rusage[mem=4096]' true
    request_is '-q all.q@@rack -l lic=2,each=3,mem=500M -pe mpi 4-8 -par 2' -n 4,8 -m rack \
        -R'rusage[lic=2:each=6, mem=500/task] span[ptile=2]' true
    request_is '-q all.q -select "swp > 10"' -R 'swp > 10 order[-r1m]' true
    drover license add v2 --count 1
    drover license add v1 --count 2
    bwait -n 2 -oo got -R 'rusage[mem=10, v2=2:duration=1 || mem=10, v1=2:duration=30s]' 'echo $DROVER_LICENSES'
    same "$(head -n 1 got)" v1=2
    request_is '-q all.q -l v2=1:duration=600&&v1=1' -R 'rusage[v2=1:duration=10, v1=1]' true
    not_submitted 'licence "v1" cannot choose hosts' -R 'select[v1>0] rusage[v1=1]' true
    not_submitted 'licence "v1" cannot choose hosts' -R 'order[v1]' true
    not_submitted '"duration" only for licences' -R 'rusage[mem=10:duration=1]' true
    not_submitted '"||" only between licences' -R 'rusage[mem=10:v2=1||mem=20:v1=1]' true
    mkdir etc
    printf 'LSF_UNIT_FOR_LIMITS="GB"\r\n' >etc/lsf.conf
    LSF_ENVDIR=etc request_is '-q all.q -l mem=2G,h_rss=3G,m_mem_free=3G -select "mem>2048"' -M 3 -R 'mem>2 rusage[mem=2]' true
    : >etc/lsf.conf
    LSF_ENVDIR=etc request_is '-q all.q -l mem=2M,h_rss=4M,m_mem_free=4M' -M 4096 -R 'rusage[mem=2]' true

    job=$(TZ=UTC bsubmit -b 2099:2:3:4:05 -P anything -G chips -r -B -N -u ann@example.org true)
    json_is '["2099-02-03T04:05:00","anything","chips","yes","bea",["ann@example.org"]]' \
        '.[0] | [.not_before[:19], .account, .project, .rerun, .mail_when, .mail_to]' qstat -j "$job" --json
    bkill "$job"

    not_submitted '-app: Drover cannot honour' -app big true
    not_submitted 'invalid option "-oops"' -oops true
    for option in -sum -sla -gpu -rusage; do
        lsf_fails "invalid option \"$option\"" bjobs "$option"
    done
    not_submitted 'nowhere: No such queue' -q nowhere true
    not_submitted 'Bad host name' -m ghost true
    not_submitted 'Bad user group name' -G nobody true
    not_submitted 'cu[]' -R 'cu[type=rack]' true
    not_submitted '"mme"' -R 'select[mme>1]' true
    not_submitted 'each=3 does not divide' -n 2 -R 'rusage[each=3]' true
    not_submitted 'span[ptile=2]' -n 3 -R 'span[ptile=2]' true
    not_submitted 'overlap' -J 'a[1-5,3]' true
    not_submitted '"2:30:24:00" is not a time' -b 2:30:24:00 true
    not_submitted '"-o" does not go with -I' -I -o out true
    not_submitted 'STDIN:2: -W: "1:00:00" is not a time' <<<$'true\n#BSUB -W 1:00:00'
    not_submitted 'STDIN:1: "–q" starts with a typographic dash' <<<'#BSUB –q all.q'
    not_submitted 'No command is specified' </dev/null
    no_jobs

    script named.sh '#BSUB -J inside' 'echo "$LSB_JOBNAME $1"'
    cp -p named.sh 'my named.sh'
    bwait -oo plain './my named.sh' word
    same "$(head -n 1 plain)" "'./my named.sh' word word"
    set_lsf lsf_params 'LSB_BSUB_PARSE_SCRIPT=Y'
    bwait -oo parsed named.sh word
    same "$(head -n 1 parsed)" 'inside word'
    refused UNIT qconf -mattr global lsf_params UNIT=MB global
}

@test "bsub's rarer options become the job's request, or are refused with the cause" {
    JOB=$(bsubmit -H -C 10 -F 10 -S 8 -v 4000 -gpu num=2 -rn -R 'affinity[core(2)]' true)
    same "$(job_field "$JOB" 'hard resource_list' | tr , '\n' | sort | xargs)" \
        'gpu=2 h_core=10M h_fsize=10K h_stack=8M h_vmem=4000M'
    prints n job_field "$JOB" restart
    prints 'set linear_per_task:2' job_field "$JOB" binding
    not_submitted 'give only num=N' -gpu num=1:mode=exclusive_process true
    not_submitted 'is not num=N' -gpu num=x true
    not_submitted 'only core(N)' -R 'affinity[thread(1)]' true
    not_submitted 'compound requirements' -R '{a}' true
    not_submitted 'use hosts=1 or ptile=N' -R 'span[block=2]' true
    not_submitted 'which is text' -R 'order[arch]' true
    not_submitted 'is not a job group' -g group true
    not_submitted 'is not an absolute path' -L sh true
    not_submitted 'an array is written' -J 'a[1' true
    not_submitted 'are not filled in here' -cwd /x/%J true
    has "$(timeout 40 lsid)" 'My cluster name is'
}
