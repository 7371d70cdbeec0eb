#!/usr/bin/env bats
# Job classes, and the options that edit what came before them.
# shellcheck disable=SC2016
load cluster

add_class() { # add_class NAME OPTIONS [LINE...]
    printf '%s\n' "jcname $1" "options $2" "${@:3}" | load_object -Ajc
}
resources() { job_field "$1" 'hard resource_list'; }

@test "a class comes above the defaults files, and below directives and the command line" {
    add_class long '-N class -A class -p -2 -l h_rt=100'
    echo '-N file -A file -p -1 -js 7' >.sge_request
    script job.sh '#$ -N script -A script' true
    job=$(submit -h -N words -jc long job.sh)
    prints words job_field "$job" job_name
    prints script job_field "$job" account
    prints -2 job_field "$job" priority
    prints 7 job_field "$job" jobshare
    prints long job_field "$job" jc_name
    prints h_rt=100 resources "$job"
}

@test "the last -jc counts, wherever it stands" {
    add_class one '-l h_rt=1 -A one'
    add_class two '-l h_rt=2'
    echo '-jc one' >.sge_request
    script job.sh '#$ -jc two' true
    prints h_rt=1 resources "$(submit -h ok.sh)"
    job=$(submit -h job.sh)
    prints h_rt=2 resources "$job"
    prints sge job_field "$job" account
    prints h_rt=1 resources "$(submit -h -jc one job.sh)"
    prints '' resources "$(submit -h -jc NONE job.sh)"
}

@test "-clear forgets a class named before it, and not one named after it" {
    add_class long '-l h_rt=100'
    script job.sh '#$ -l h_vmem=1G' true
    prints h_rt=100 resources "$(qsub -clear -terse -h -jc long job.sh)"
    prints '' resources "$(qsub -jc long -clear -terse -h job.sh)"
}

@test "qrsh takes from a class what applies to it" {
    add_class greeting '-v WORD=hello -o ignored -j y'
    prints hello qrsh -jc greeting 'echo $WORD'
}

@test "a class with wrong options is refused when it is configured" {
    refused 'job class "bad": invalid option "-bogus"' add_class bad -bogus
    refused 'job class "bad": -p' add_class bad '-p high'
    refused nosuch add_class bad '-l nosuch=1'
    refused nosuch add_class bad '-P nosuch'
    refused '"-jc" cannot be part of a class' add_class bad '-jc other'
    rejected 'job class "bad"' qsub -jc bad ok.sh
    add_complex seats INT '<=' YES NO 0
    add_class seated '-l seats=1'
    refused 'job class "seated"' drop_complex seats
}

@test "a misspelt class, and one that is closed to the user, are refused" {
    needs_root
    add_userset staff daemon
    add_class private NONE 'user_lists staff'
    rejected 'did you mean "private"' qsub -jc privat ok.sh
    rejected 'no access to job class "private"' as nobody qsub -jc private ok.sh
    in_state "$(submit_as daemon -h -jc private ok.sh)" hqw
}

@test "-adds, -mods and -clears edit a class's lists, under either name of a resource" {
    add_complex seats INT '<=' YES NO 0
    add_class big '-l vf=1G,h_rt=100,seats=2 -q all.q -ac a=1,b=2 -M x@example.org'
    script job.sh '#$ -jc big -mods l_hard virtual_free 2G -adds M y@example.org ""' true
    job=$(submit -h -clears l_hard seats_s -adds l_soft mf 1M -clears q_hard all.q -mods ac a 3 \
        -clears ac b job.sh)
    prints h_rt=100,virtual_free=2G resources "$job"
    prints mem_free=1M job_field "$job" 'soft resource_list'
    prints '' job_field "$job" hard_queue_list
    prints a=3 job_field "$job" context
    prints x@example.org,y@example.org job_field "$job" mail_list
}

@test "variables are edited too, even those of -V" {
    add_class vars '-v A=1,B=2'
    script job.sh 'echo "${A-no} ${B-no} ${C-no} ${D-no}"'
    D=4 run_job -o out -jc vars -V -mods v A 'x,y z' -clears v B -adds v C 3 -clears v D job.sh
    file_is out 'x,y z no 3 no'
}

@test "qalter edits one entry and keeps the rest, and -clearp forgets a parameter" {
    script job.sh 'echo "${A-no} ${B-no} $NSLOTS"'
    job=$(submit -h -o out -l h_rt=100,vf=1M -v A=1,B=2 -pe smp 2 job.sh)
    qalter -mods l_hard h_rt 200 -clears v A "$job"
    prints virtual_free=1M,h_rt=200 resources "$job"
    qalter -clears l_hard vf "$job"
    prints h_rt=200 resources "$job"
    qalter -clearp l_hard -clearp pe "$job"
    prints '' resources "$job"
    qrls "$job"
    finished "$job"
    file_is out 'no 2 1'
}

@test "a wrong edit is refused with its cause" {
    rejected '"colours" is not one of the lists' qsub -adds colours a b ok.sh
    rejected h_rtt qsub -clears l_hard h_rtt ok.sh
    rejected 'is not a key' qsub -adds l_hard h_rt=1 ok.sh
    rejected 'have no values' qsub -adds q_hard all.q ok.sh
    rejected 'LIST KEY VALUE' qsub -mods l_hard h_rt -cwd ok.sh
    rejected '"bogus"' qsub -clearp bogus ok.sh
    rejected '"-jc"' qalter -jc any 1
    no_jobs
}
