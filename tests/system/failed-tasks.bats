#!/usr/bin/env bats
# qsub -failed, beyond the way through it that tests/stories/genomes.bats takes.
# shellcheck disable=SC2016
load cluster
load probes

@test "-failed keeps the range, takes killed and deleted tasks too, and holds across a restart" {
    script step.sh 'echo "$SGE_TASK_ID $SGE_TASK_FIRST-$SGE_TASK_LAST:$SGE_TASK_STEPSIZE" >>"ran.$JOB_ID"' \
        '[ ! -e mended ] || exit 0' 'case $SGE_TASK_ID in 4) exit 3 ;; 7) kill -9 $$ ;; 10) [ $RESTARTED = 1 ] || exit 99 ;; esac'
    first=$(submit -h -t 1-20:3 step.sh)
    qdel "$first.16-19"
    rejected 'still has tasks' qsub -failed "$first" step.sh
    qrls "$first"
    finished "$first"
    json_is '[[2,16],[1,4],[1,7]]' '.causes | map([.tasks, .first_task]) | [.[0]] + (.[1:] | sort)' drover why --json "$first"

    touch mended
    second=$(submit -h -failed "$first" step.sh)
    after=$(submit -depend "done($second)" ok.sh)
    qalter -N renamed "$second"
    qresub "$second"
    crash master
    drover start
    prints '4 7 16 19' tasks "$second" hqw
    prints '4 7 16 19' tasks $((after + 1)) hqw
    prints "$first" job_field "$second" 'only what failed in'
    qrls "$second"
    finished "$second" "$after"
    prints '4 1-20:3,7 1-20:3,16 1-20:3,19 1-20:3' eval 'sort -n "ran.$second" | paste -sd,'
    qsub -sync y -cwd -depend "done($second)" ok.sh
}

@test "-failed says why it submits nothing" {
    sync_job -t 1-2 -b y false
    rejected 'give -t 1-2:1, or no -t' qsub -failed "$JOB" -t 1-3 ok.sh
    rejected 'is not one whole job' qsub -failed "$JOB.1" ok.sh
    rejected 'does not go with -I' qsub -I -failed "$JOB" ok.sh
    rejected 'there has been no job 99' qsub -failed 99 ok.sh
    rejected 'you have had no job named "other"' qsub -failed other ok.sh
    verifier narrow.sh 'echo "PARAM t_max 1"' 'echo "RESULT STATE CORRECT"'
    qconf -mattr global jsv_url "$WORK/narrow.sh" global
    rejected "are not among this job's" qsub -failed "$JOB" ok.sh
    qconf -mattr global jsv_url none global

    sync_job -N plain -b y false
    rejected 'was no array' qsub -failed plain -t 1-2 ok.sh
    qsub -sync y -cwd -N plain -failed plain ok.sh
    rejected 'nothing failed in job 3' qsub -failed plain ok.sh
    no_jobs
}

@test "-failed never lets a task stand for another index of PBS's or LSF's" {
    script pbs.sh '#PBS -t 0-2' 'echo "$PBS_ARRAYID" >>"$PBS_O_WORKDIR/ran.$JOB_ID"' '[ "$PBS_ARRAYID" != 1 ]'
    sync_job pbs.sh
    first=$JOB
    sed 's/0-2/4,6-7/' pbs.sh >moved.sh
    rejected 'had the indexes 0-2' qsub -failed "$first" moved.sh
    rejected 'had the indexes 0-2' qsub -failed "$first" ok.sh
    sync_job -failed "$first" pbs.sh
    prints 1 cat "ran.$JOB"

    sync_job -t 1-3 -b y false
    rejected 'had no such list of indexes' qsub -failed "$JOB" pbs.sh

    run -1 bsub -K -J 'listed[2,7]' -o /dev/null false
    rejected "is an array of bsub's" qsub -failed listed ok.sh
    run -0 drover why $((JOB + 1))
    [[ $output == *'2 of the tasks'* && $output != *-failed* ]]
}
