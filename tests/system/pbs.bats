#!/usr/bin/env bats
# Scripts with #PBS lines.
# shellcheck disable=SC2016,SC2154
load cluster
load probes

pbs() { script job.pbs "${@/#/#PBS }" true; } # pbs DIRECTIVE...: writes job.pbs
request_is() { # request_is EXPECTED [OPTION...]: what qsub makes of job.pbs
    local job
    job=$(submit -h "${@:2}" job.pbs) && qdel "$job" >/dev/null && same "$(acct_field "$job" category)" "$1"
}

@test "a script for Torque or PBS Pro runs with its files, variables and node file" {
    host=$(this_host)
    echo stale >joined
    printf '%s\r\n' '#!/bin/bash' '#PBS -N 3d -l nodes=1:ppn=2,walltime=10:00' '' '# a comment' '#PBS -joe -o joined' \
        "#PBS -q all.q@server -d $WORK/cluster -v A='x,y'" 'echo "$PBS_JOBID $PBS_JOBNAME $PBS_O_WORKDIR $PWD $A" >&2' \
        '#PBS -z' 'echo "$PBS_NP $PBS_NUM_NODES $PBS_WALLTIME $PBS_QUEUE $PBS_O_HOME" $(cat "$PBS_NODEFILE")' 'exit 99' >job.pbs
    run timeout 60 qsub -sync y job.pbs
    same "$status" 99
    file_is joined "1 3d $WORK $WORK/cluster x,y" "2 1 600 all.q $HOME $host $host"

    script torque.pbs '#PBS -t 0-2,9%2 -N t -d /' '#PBS -e err' 'echo "$PBS_JOBID $PBS_ARRAYID"; echo e >&2'
    script pro.pbs '#PBS -J 0-4:4 -l select=1:ncpus=4:mpiprocs=2 -d /' '#PBS -j eo -e $PBS_O_WORKDIR/p.^array_index^' \
        'echo "$PBS_ARRAY_INDEX $NCPUS $OMP_NUM_THREADS $(wc -l <"$PBS_NODEFILE")"'
    script last.pbs '#PBS -W depend=afterok:3[].server,afternotok:1 -d /' 'cat "$PBS_O_WORKDIR"/p.*'
    first=$(qsub -terse -h torque.pbs)
    qsub -W "depend=afterok:$first" pro.pbs
    qsub last.pbs
    in_state 3 hqw
    in_state 4 hqw
    qrls 2
    finished 2 3 4
    same "$(cat t.o2-{0,1,2,9} err-9)" $'2[0] 0\n2[1] 1\n2[2] 2\n2[9] 9\ne'
    file_is last.pbs.o4 '0 4 2 2' '4 4 2 2'
}

@test "#PBS lines become the request that qsub's own would, and the rest are refused by name" {
    add_complex gpu INT '<=' YES HOST 0
    add_complex ib BOOL == YES NO 0
    pbs '-l nodes=2:ppn=4:gpus=1:ib' '-l mem=16gb,walltime=1:02:00:00'
    request_is '-l ib=TRUE,h_rt=93600,gpu=1,h_rss=2G,m_mem_free=2G -pe mpi 8 -par 4'
    request_is '-l h_rt=90,h_rss=1G,m_mem_free=1G -pe smp 2 -par $pe_slots' -l nodes=1:ppn=2,walltime=90 -l mem=2GB
    pbs '-l select=3:ncpus=2:mem=1gb -l place=pack:excl'
    request_is '-l exclusive=TRUE,h_rss=512M,m_mem_free=512M -pe smp 6 -par $pe_slots'
    request_is '-l exclusive=TRUE -pe smp 2 -par $pe_slots' -l nodes=1:ppn=2
    for shape in nodes=2:ppn=4,procs=8 nodes=2:ppn=4,ncpus=8 nodes=2:ppn=4,ncpus=4 nodes=2,ncpus=8; do
        pbs "-l $shape"
        request_is '-pe mpi 8 -par 4'
    done
    pbs '-l procs=5,pvmem=100mb,cput=50'
    request_is '-l h_cpu=10,h_vmem=100M -pe mpi 5 -par $fill_up'

    # Grid Engine's lines, or a prefix, put them out of use.
    pbs '-l walltime=5'
    request_is '-l h_cpu=1' -C '' -l h_cpu=1
    echo '#$ -l h_rt=7' >>job.pbs
    request_is '-l h_rt=7'

    while IFS='|' read -r directive complaint; do
        pbs '-N fine' "$directive"
        rejected "$complaint" qsub job.pbs
        rejected job.pbs:3 qsub job.pbs
    done <<'END'
-z|"-z"
-W stagein=a@b:c|"stagein"
-W depend=beforeok:1|"beforeok:1"
-l nodes=1:ppn=2+2:ppn=4|"+"
-l nodes=2:ppn=4,procs=6|6 does not fit
-l mem=4gw|"4gw"
-l walltime=soon|"soon"
-l colour=red|"colour"
-t 5-1|"5-1"
END
    no_jobs
}

@test "the rarer directives become the job's limits, time and paths" {
    script rare.sh '#PBS -k oe -a 0100 -n -c n' '#PBS -l file=1gb,pmem=2gb,vmem=4gb,ncpus=2' true
    JOB=$(submit -h rare.sh)
    same "$(job_field "$JOB" 'hard resource_list' | tr , '\n' | sort | xargs)" \
        'exclusive=TRUE h_fsize=1G h_rss=2G h_vmem=2G m_mem_free=2G'
    has "$(job_field "$JOB" execution_time)" ' 01:00:00 '
    has "$(job_field "$JOB" stdout_path_list)" 'HOME/'
}
