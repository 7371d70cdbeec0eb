#!/usr/bin/env bats
# Options of the q* commands: those of Grid Engine's transcript, and what that cannot show.
# shellcheck disable=SC2016
load cluster

@test "the commands print what Grid Engine's print, for some 200 lists of options" {
    needs_root
    local peers=$BATS_TEST_DIRNAME/../peers
    DROVER_ROOT='' "$peers/with-drover" --slots 8 "$peers/commands" >transcript 2>&1
    diff -u "$peers/commands.expected" transcript
}

@test "a list of slot counts gets the highest that fits, and none between" {
    local first second third
    qconf -mattr queue slots 7 all.q
    first=$(submit -pe smp 8,2-3,5 gate.sh)
    running "$first"
    prints 5 eval 'rows $first | awk "{ print \$9 }"'
    prints 'smp range: 2-3,5,8' job_field "$first" 'parallel environment'
    second=$(submit -pe mpi 3,6 gate.sh)
    third=$(submit -pe mpi 1,4 -l h_rt=60 gate.sh)
    running "$third"
    prints 1 eval 'rows $third | awk "{ print \$9 }"'
    in_state "$second" qw
    crash master
    drover start
    qdel "$third"
    finished "$third"
    release "$first"
    running "$second"
    prints 6 eval 'rows $second | awk "{ print \$9 }"'
    rejected '"2,x" is not a number of slots' qsub -pe smp 2,x ok.sh
    rejected 'use ranges' qsub -pe smp "$(seq -s, 1 2 199)" ok.sh
}

@test "processor time, errors and reservations show where scripts look for them" {
    local job reservation
    job=$(submit gate.sh)
    running "$job"
    eventually eval '[[ $(rows $job -ext) =~ \ r\ +0:00:00:[0-9]{2}\  ]]'
    prints 1 eval 'qstat -j $job -xml | xpath "count(//JAT_scaled_usage_list/scaled[UA_name=\"cpu\"]/UA_value)"'
    job=$(id_from qsub -terse -wd /absent ok.sh)
    eventually in_state "$job" Eqw
    has "$(qstat -j "$job" -xml | xpath 'string(//JAT_message_list//QIM_message)')" /absent
    has "$(qstat -j "$job" -xml | xpath "string(//SME_message_list/element[.//ULNG_value=$job]/MES_message)")" 'error state'
    prints "$(id -un)@$(qconf -sss) cleared error state of job $job" qmod -cj "$job"

    reservation=$(reserve -d 600)
    run_job -ar "$reservation" -l h_rt=60 ok.sh
    prints "$JOB" eval 'qacct -ar $reservation -j | field jobnumber'
    prints "AR 0 $reservation" eval 'qacct -ar | awk "NR != 2 { print \$1 }" | xargs'
}
