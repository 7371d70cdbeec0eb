#!/usr/bin/env bats
# The calls that programs make to Grid Engine, with the output parsed as each of them parses it.
# tests/peers runs the same file on the real Grid Engine.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154
load ../system/client-calls

ISO_TIME='^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}$'

nextflow_submit() { qsub -terse "$@" | tail -n 1 | sed -nE 's/^([0-9]+)(\..*)?$/\1/p'; }
nextflow_states() { qstat "$@" | awk 'NR > 2 { print $1 ":" $5 }' | sort | xargs; }

@test "Nextflow" {
    local job array
    { echo '#!/bin/bash' && directives "-wd $WORK" '-N nf-align_(1)' "-o $WORK/.command.log" '-j y' -terse -notify \
        '-q all.q' '-pe smp 2' '-l h_rt=01:00:00' '-l h_rss=64M,mem_free=64M' &&
        echo 'echo "$NSLOTS" >&2; exec ./gate.sh'; } >.command.run
    job=$(nextflow_submit .command.run)
    running "$job"
    file_is .command.log 2
    { echo '#!/bin/bash' && directives "-wd $WORK" '-t 1-3' -terse -h && echo true; } >array.run
    array=$(nextflow_submit array.run)
    same "$(nextflow_states)" "$(printf '%s\n' "$job:r" "$array:hqw" | sort | xargs)"
    same "$(nextflow_states -q all.q)" "$(nextflow_states)"
    qdel "$array.2"
    prints '1 3' tasks "$array" hqw
    qdel "$job" "$array"
    eventually prints '' nextflow_states

    { directives '-l slots=2' && echo true; } >no-pe.run
    rejected slots qsub -terse no-pe.run
    if on_drover; then # with Fusion
        job=$(nextflow_submit - <<<"$(directives -cwd '-o fused')"$'\necho fused')
        finished "$job"
        file_is fused fused
    fi
}

@test "Cromwell" {
    local job
    add_project "$U"
    printf '%s\n' 'echo "$GREETING $NSLOTS"; echo note >&2' ./gate.sh 'echo $? >rc' >script
    job=$(GREETING=hello qsub -terse -V -b y -N cromwell_1a2b_task -wd "$WORK" -o "$WORK/stdout" -e "$WORK/stderr" \
        -pe smp 2 -l mem_free=0.1g -q all.q -P "$U" /usr/bin/env bash "$WORK/script" | first_digits)
    running "$job"
    qstat -j "$job"
    release "$job"
    eventually eval '! qstat -j $job'
    file_is rc 0
    file_is stdout 'hello 2'
    file_is stderr note
    job=$(qsub -terse -V -b y -wd "$WORK" "$WORK/gate.sh" | first_digits)
    qdel "$job"
    eventually eval '! qstat -j $job'
}

kaldi_id() { # kaldi_id LOG
    prints 1 grep -cE 'Your job\S* [0-9]+[. ].* has been submitted' "$1" &&
        sed -nE 's/^Your job\S* ([0-9]+)[. ].* has been submitted.*/\1/p' "$1"
}
kaldi_is_gone() { run -1 qstat -j "$1" && ! grep -qE 'qmaster|gdi request' <<<"$output"; }

@test "Kaldi's queue.pl" {
    local job usual=(-v PATH -cwd -S /bin/bash -j y -l 'arch=*64*' -o "$WORK/q.log")
    add_complex ram_free MEMORY '<=' YES JOB 0
    set_host_values "$(this_host)" ram_free=1G
    printf '%s\n' '#!/bin/bash' 'echo "$PATH" >done.$SGE_TASK_ID' >train.sh
    qsub "${usual[@]}" -l mem_free=64M,ram_free=64M -pe smp 2 -tc 1 -t 2:3 train.sh >said 2>&1
    job=$(kaldi_id said)
    eventually kaldi_is_gone "$job"
    prints 'done.2 done.3' echo done.*
    has "$(cat done.2)" "$PATH"

    script failing.sh 'exit 1'
    run -1 qsub "${usual[@]}" -sync y failing.sh
    echo "$output" >said
    kaldi_id said
    script killed.sh 'exit 100'
    qsub "${usual[@]}" killed.sh >said 2>&1
    job=$(kaldi_id said)
    eventually in_state "$job" Eqw
    qstat -j "$job"

    if on_drover; then # an outage must not look like a job that is gone
        drover stop master
        DROVER_WAIT=0 rejected qmaster qstat -j "$job"
        DROVER_WAIT=0 rejected qmaster qsub "${usual[@]}" train.sh
    fi
}

martian_script() { # martian_script DIRECTORY
    echo '#!/usr/bin/env bash'
    directives '-N ID.run.SC_RNA.fork0.chnk0.main' -V '-pe smp 1' -cwd '-l mem_free=1G' "-o $1/_stdout" "-e $1/_stderr" \
        '-S "/usr/bin/env bash"'
    echo 'echo "${BASH_VERSION:+bash}"; ./gate.sh'
}
martian_state() { qstat -s a -xml | xpath "string(/job_info/$1/job_list[JB_job_number=$2]/state)"; }

@test "Martian, of Cell Ranger" {
    local job dead
    job=$(martian_script "$WORK" | qsub -terse 2>&1)
    dead=$(martian_script "$WORK/absent" | qsub -terse 2>&1)
    matches "$job $dead" '^[0-9]+ [0-9]+$'
    running "$job"
    file_is _stdout bash
    prints r martian_state queue_info "$job"
    eventually prints Eqw martian_state job_info "$dead"
    if on_drover; then
        prints 3 env -i sh -c '. "$0/default/common/settings.sh"; env | grep -cE "^SGE_(ROOT|CELL|CLUSTER_NAME)=."' "$SGE_ROOT"
    fi
}

@test "FSL's fsl_sub" {
    local first second third
    qconf -sq all.q
    qconf -sp smp
    run ! qconf -sq absent.q
    run ! qconf -sp absent
    prints all.q eval 'qstat -g c -pe smp -xml | xpath "//name/text()"'
    local usual=(-V -p -10 -o "$WORK" -e "$WORK" -M nobody@localhost -m n -cwd -q all.q -r y)
    script task.sh 'echo "$JOB_NAME $SGE_TASK_ID" >>order'
    first=$(qsub "${usual[@]}" -h -pe smp 1 -w e -binding linear:1 -l "hostname=$(this_host)|other" -N one -t 1-3:2 -tc 1 \
        task.sh | third_word | cut -d. -f1)
    second=$(qsub "${usual[@]}" -hold_jid_ad "$first" -N two -t 1-3:2 task.sh | third_word | cut -d. -f1)
    third=$(qsub "${usual[@]}" -hold_jid "$first,$second" -N three -shell n -b y "$WORK/task.sh" '$unexpanded' | third_word)
    qrls "$first"
    finished "$third"
    prints 'one 1 two 1 three undefined' eval 'grep -v 3 order | xargs'
    prints 'one 3 two 3 three undefined' eval 'grep -v 1 order | xargs'
}

@test "clustermq" {
    { directives '-N cmq7312' '-j y' '-o log.$TASK_ID' -cwd -V '-t 1-2' '-pe smp 1' &&
        printf '%s\n' '' 'echo "$CMQ_AUTH"' ./gate.sh; } | CMQ_AUTH=secret qsub
    eventually file_is log.1 secret
    eventually file_is log.2 secret
    qdel cmq7312
    eventually no_jobs
}

@test "AiiDA" {
    local job held user path
    quietly qstat -ext -urg -xml -u "$(id -un)" >list
    prints '1 1' value_of list 'concat(count(/*[1]/queue_info), " ", count(/*[1]/job_info))'
    add_project "$U"
    aiida_script() {
        echo '#!/bin/bash'
        directives "$@" '-S /bin/bash' '-r no' '-M nobody@localhost' '-m n' '-N aiida-42' -V '-o _scheduler-stdout.txt' \
            '-e _scheduler-stderr.txt' '-q all.q' "-P $U" '-p -1' '-pe smp 2' '-l h_rt=00:30:00'
        echo ./gate.sh
    }
    aiida_script -cwd >run.sh
    aiida_script "-wd $WORK" -h '-j y' >held.sh
    job=$(quietly qsub -terse run.sh)
    held=$(quietly qsub -terse held.sh)
    running "$job"
    for user in "$(id -un)" '*'; do
        quietly qstat -ext -urg -xml -u "$user" >list
        path="//job_list[JB_job_number=$job]"
        prints "r $(id -un) aiida-42 all.q@$(this_host) 2" value_of list \
            "concat($path/state, ' ', $path/JB_owner, ' ', $path/JB_name, ' ', $path/queue_name, ' ', $path/slots)"
        matches "$(value_of list "$path/JAT_start_time")" "$ISO_TIME"
        prints hqw value_of list "//job_list[JB_job_number=$held]/state"
        matches "$(value_of list "//job_list[JB_job_number=$held]/JB_submission_time")" "$ISO_TIME"
    done
    quietly qdel "$held"
    release "$job"
    accounted "$job"
    prints 0 eval 'quietly qacct -j $job | field exit_status'
}

@test "batchspawner" {
    local job
    job=$({ echo '#!/bin/bash' && directives '-j yes' '-N spawner-jupyterhub' "-o $WORK/hub.out" "-e $WORK/hub.err" \
        '-v API_TOKEN,HUB_URL' '' -h && echo "echo \$API_TOKEN \$HUB_URL >&2; $WORK/gate.sh"; } |
        API_TOKEN=abc HUB_URL='http://hub:8081/?a=b' qsub | third_word)
    prints pending value_of <(qstat -xml) "//job_list[JB_job_number=$job]/@state"
    qrls "$job"
    running "$job"
    qstat -xml >list
    prints running value_of list "//job_list[JB_job_number=$job]/@state"
    prints "$(this_host)" value_of list "substring-after(//job_list[JB_job_number=$job]/queue_name, '@')"
    file_is hub.out 'abc http://hub:8081/?a=b'
    qdel "$job"
    finished "$job"
}

ondemand_submit() { qsub "$@" <gate.sh | sed -nE 's/^Your job(-array)? ([0-9]+).*/\2/p'; }

@test "Open OnDemand" {
    local job array twin path whose
    add_project "$U"
    job=$(ondemand_submit -h -r yes -v A=1,B=2 -wd "$WORK" -M nobody@localhost -m n -N desktop -o out -e err -q all.q \
        -p -1 -a "$(date -d -1min +%C%y%m%d%H%M.%S)" -l h_rt=01:00:00 -P "$U")
    array=$(ondemand_submit -h -cwd -t 1-4)
    twin=$(ondemand_submit -cwd -t 1-4 -hold_jid_ad "$array")
    path="//job_list[JB_job_number=$job]"
    for whose in '' "-u $(id -un)"; do
        # shellcheck disable=SC2086
        qstat -r -xml $whose >list
        prints "hqw $(id -un) desktop 1 all.q 3600" value_of list "concat($path/state, ' ', $path/JB_owner, ' ',
            $path/JB_name, ' ', $path/slots, ' ', $path/hard_req_queue, ' ', $path/hard_request[@name='h_rt'])"
        matches "$(value_of list "$path/JB_submission_time")" "$ISO_TIME"
    done
    prints hqw value_of list "//job_list[JB_job_number=$twin]/state"

    qstat -r -xml -j "$job" >one
    prints "desktop 0 3600 all.q $U" value_of one 'concat(//JB_job_name, " ", count(//JB_ja_tasks), " ",
        //*[CE_name="h_rt"]/CE_stringval, " ", //QR_name, " ", //JB_project)'
    matches "$(value_of one //JB_submission_time)" '^[0-9]{10}$'
    qrls "$job"
    running "$job"
    qstat -r -xml -j "$job" >one
    matches "$(value_of one //JB_ja_tasks//JAT_start_time)" '^[0-9]{10}$'
    qhold "$job"
    in_state "$job" hr
    qdel "$job" "$twin" "$array"
    finished "$job"
    prints unknown_jobs value_of <(qstat -r -xml -j "$job") 'name(/*)'

    local reservation
    reservation=$(reserve -d 600)
    job=$(ondemand_submit -cwd -ar "$reservation" -l h_rt=00:01:00)
    running "$job"
}

@test "the Prometheus exporters of Speechmatics and Metrum" {
    local job waiting host name queue
    job=$(submit -pe smp 2 gate.sh)
    waiting=$(submit -h ok.sh)
    running "$job"
    host=$(this_host)
    eventually eval 'qhost -q -xml >hosts && [[ $(value_of hosts "//host[@name=\"$host\"]/*[@name=\"load_avg\"]") == [0-9]* ]]'
    matches "$(value_of hosts "//host[@name='$host']/hostvalue[@name='arch_string']")" '^lx-'
    for name in num_proc m_socket m_core m_thread load_avg; do
        matches "$(value_of hosts "//host[@name='$host']/hostvalue[@name='$name']")" '^[0-9]+(\.[0-9]+)?$'
    done
    queue="//host[@name='$host']/queue[@name='all.q']/queuevalue"
    prints 'BIP 4 2 0 1:' value_of hosts "concat(${queue}[@name='qtype_string'], ' ', ${queue}[@name='slots'], ' ',
        ${queue}[@name='slots_used'], ' ', ${queue}[@name='slots_resv'], ' ', count(${queue}[@name='state_string']), ':',
        ${queue}[@name='state_string'])"

    queue="/job_info/queue_info/Queue-List[name='all.q@$host']"
    qstat -u '*' -q '*' -xml -f >queues
    prints "$job $waiting" value_of queues "concat($queue/job_list/JB_job_number, ' ', /job_info/job_info/job_list/JB_job_number)"

    qstat -u '*' -F -xml >full
    prints "2 4 $job" value_of full "concat($queue/slots_used, ' ', $queue/slots_total, ' ', $queue/job_list/JB_job_number)"
    matches "$(value_of full "$queue/load_avg")" '^[0-9]+\.[0-9]+$'
    for name in mem_free mem_used mem_total; do
        matches "$(value_of full "$queue/resource[@name='$name']")" '^[0-9]+\.[0-9]+[KMGT]$'
    done
    eventually eval '[[ $(value_of <(qstat -F -xml) "$queue/resource[@name=\"cpu\"]") =~ ^[0-9]+\.[0-9]+$ ]]'
}

@test "the commands of Snakemake, Dask and Globus" {
    local snake dask globus
    mkdir logs
    snake=$(qsub -terse -V -cwd -pe smp 2 -l h_rt=600 -o logs -e logs ok.sh | head -n 1)
    finished "$snake"
    [ -e "logs/ok.sh.e$snake" ]

    { echo '#!/usr/bin/env bash' && echo && directives '-N dask-worker' '-q all.q' '-l m_core=1' '-l h_rt=00:30:00' \
        '-e logs/' '-o logs/' -cwd '-j y' && echo ./gate.sh; } >worker.sh
    dask=$(qsub worker.sh | first_digits)
    rm worker.sh
    running "$dask"
    prints 'm_core=1,h_rt=1800' job_field "$dask" 'hard resource_list'
    run qdel "$snake" "$dask" # one has ended already
    finished "$dask"

    { echo '#!/bin/sh' && directives '-S /bin/sh' '-m n' '-o /dev/null' '-e /dev/null' '-l h_rt=5:00:00' &&
        echo "$WORK/gate.sh"; } >scheduler_sge_job_script
    globus=$(qsub scheduler_sge_job_script | third_word)
    running "$globus"
    lacks "$(qstat -j "$globus" 2>&1 | head -n 1)" 'do not exist'
    qdel "$globus"
    eventually eval '[[ $(qstat -j $globus 2>&1 | head -n 1) == *"do not exist"* ]]'
}

@test "what clients call in general" {
    local held job after me
    me=$(id -un)
    prints '' qstat
    printf '%s\n' '' '#$ -cwd' '' '# a comment' '#$ -o out.$JOB_ID -e err.$JOB_ID' 'echo "$A$B"; ./gate.sh' >plain.sh
    job=$(id_from qsub -terse -hard -l vf=65536K,h_vmem=2097152K -v A=x,B=y plain.sh)
    held=$(submit -h ok.sh)
    after=$(submit -hold_jid "$job,$held,unheard_of" -o args -b y echo one two)
    running "$job"
    file_is "out.$job" xy
    [ -e "err.$job" ]
    run -0 qstat
    matches "${lines[0]} ${lines[1]}" '^job-ID .* -+$'
    matches "${lines[2]}" "^ *$job +[0-9.]+ +plain.sh +$me +r +[0-9]{2}/[0-9]{2}/[0-9]{4} [0-9]{2}:[0-9]{2}:[0-9]{2} "
    prints "$held $after" listed -u "$me" -s p
    prints "$job" listed -u "$me" -s rs

    run -1 --separate-stderr qdel "$job" 9999999 "$held"
    has "$output" 'denied: job "9999999" does not exist'
    finished "$job" "$after"
    file_is args 'one two'
    prints zombie value_of <(qstat -xml -s psrz) "//job_list[JB_job_number=$after]/@state"
    run -1 --separate-stderr qstat -j "$job"
    has "$stderr" 'Following jobs do not exist'
    qstat -xml -j "$job" >gone
    prints unknown_jobs value_of gone 'name(/*)'
    on_drover || accounted "$job"
    prints '100 137' eval 'qacct -o "$me" -j "$job" | awk "/^(failed|exit_status)/ { print \$2 }" | xargs'
    matches "$(qacct -j "$job" | grep ^exit_status)" '137 +\(Killed\)'
}
