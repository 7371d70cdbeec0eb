#!/usr/bin/env bats
# How qsub reads options, directives and defaults files, and how it refuses wrong ones.
# shellcheck disable=SC2016,SC2154
load cluster
load probes

holds() { # holds EXPECTED FILTER OPTION...: the job that these options make, as qstat -j --json has it
    local job
    job=$(id_from qsub -terse -h "${@:3}") || return
    json_is "$1" ".[0] | $2" qstat -j "$job" --json
}

refused_at() { # refused_at PLACE WORD OPTION...
    rejected "$2" qsub "${@:3}" && has "$stderr" "$1"
}

# Options that are wrong, each after the word that a refusal has to quote.
WRONG=(
    '-bogus|-bogus' 'maybe|-j maybe' '-pe|-pe smp' 'many|-pe smp many' '5-1|-t 5-1'
    'h_vmen|-l h_vmen=1G' 'soon|-l h_rt=soon' '4X|-l h_vmem=4X' 'no.q|-q no.q' 'nope|-pe nope 2'
    '9lives|-N 9lives' '2000|-p 2000' 'open|-N "open' 'blcr|-ckpt blcr' 'x|-m x'
    'sz|-c sz'
)

@test "a wrong directive is refused with its file, line and word" {
    for wrong in "${WRONG[@]}"; do
        script job.sh '#$ -cwd' '' "#\$ ${wrong#*|}" '#$ -r n' true
        refused_at job.sh:4 "${wrong%%|*}" job.sh
    done
    no_jobs
}

@test "a wrong option in a defaults or -@ file is refused with that file's name and line" {
    echo '-@ inner' >outer
    for wrong in '-bogus|-bogus' 'h_vmen|-l h_vmen=1G' 'maybe|-j maybe'; do
        printf '%s\n' '# defaults' "${wrong#*|}" >inner
        refused_at inner:2 "${wrong%%|*}" -@ outer ok.sh
        mv inner .sge_request
        refused_at .sge_request:2 "${wrong%%|*}" ok.sh
        rm .sge_request
    done
    echo '-@ outer' >inner
    rejected nested qsub -@ outer ok.sh
    rejected absent qsub -@ absent ok.sh
    no_jobs
}

@test "a refusal blames the line that is wrong, not another with the same word" {
    script job.sh '#$ -q fast' '#$ -N fast' true
    refused_at job.sh:2 fast job.sh
    script named.sh '#$ -N fast' true
    rejected fast qsub -q fast named.sh
    lacks "$stderr" named.sh:2
}

@test "scripts and option files are read alike with LF, CRLF, CR and a byte order mark" {
    for start in '' $'\xef\xbb\xbf'; do
        for end in $'\n' $'\r\n' $'\r'; do
            printf '%s' "$start#!/bin/sh$end#\$ -o out${end}echo \"\$JOB_NAME\" \$NSLOTS$end" >job.sh
            printf '%s' "$start-N named$end# comment$end-pe smp 2$end" >options
            sync_job -@ options job.sh
            file_is out 'named 2'
            rm out
        done
    done
}

@test "a Unix header on a body with CRLF line ends runs without the CRs" {
    script job.sh '#$ -o out' $'cd .\r' $'echo body\r'
    sync_job job.sh
    file_is out body
}

@test "UTF-16, programs, empty scripts and directories are refused for what they are" {
    iconv -t UTF-16 ok.sh >marked.sh
    iconv -t UTF-16LE ok.sh >unmarked.sh
    : >empty.sh
    rejected UTF-16 qsub marked.sh
    rejected UTF-16 qsub unmarked.sh
    rejected UTF-16 qsub -@ marked.sh ok.sh
    rejected '-b y' qsub /bin/true
    rejected empty qsub empty.sh
    rejected directory qsub "$WORK"
}

@test "sizes, times and answers are read as people write them" {
    script limits.sh 'ulimit -v' 'ulimit -t'
    for case in '1GB 1:00:00 1048576 3600' '1g 90 976562 90' '0.5G 1:: 524288 3600' \
        '512M 999:00:00 524288 3596400'; do
        read -r size time kibibytes seconds <<<"$case"
        sync_job -o "out.$size" -l "h_vmem=$size,h_cpu=$time" limits.sh
        file_is "out.$size" "$kibibytes" "$seconds"
    done
    holds '[true,true,"yes"]' '[.merge_stderr, .request.reserve, .rerun]' -j Y -R TRUE -r Yes ok.sh
}

@test "no-break spaces and tabs separate words, and typographic quotes are refused" {
    space=$'\xc2\xa0'
    script job.sh "#\$$space-N${space}pasted$space" $'#$\t-pe\tsmp\t2' true
    holds '["pasted",2]' '[.name, .request.min_slots]' job.sh
    script quoted.sh $'#$ -N \xe2\x80\x9cname\xe2\x80\x9d' true
    refused_at quoted.sh:2 typographic quoted.sh
}

@test "what is pasted from a web page reads the same in every kind of file" {
    space=$'\xc2\xa0' windows_space=$'\xa0' no_width=$'\xe2\x80\x8b'
    script pbs.sh "#PBS$windows_space-N${windows_space}pasted$no_width" true
    holds pasted .name pbs.sh
    printf '%s\n' "#BSUB$windows_space-J${space}pasted_too" true | bsub -H
    qstat -j pasted_too

    printf '%s\n' "name staff$space" 'type ACL' "entries ann,${space}ben$no_width" >staff
    qconf -Au staff
    prints ann,ben eval 'qconf -su staff | field entries'
    echo "projects$windows_space= [ \"a\" ];$no_width" | drover config check --offline /dev/stdin
    echo '1 0 -1 100 1 -1 -1 1 100 -1 1 1 -1 -1 -1 -1 -1 -1' | sed "s/ /$space/g" >trace
    json_is 100 .span_s drover simulate --json --slots 1 trace
    echo "function${space}submit(job) end" >hook.lua
    refused 'no-break space, and retype it' drover hook test hook.lua submit
}

@test "options for what Drover lacks are refused by name" {
    for option in -tcon -umask -inherit; do
        rejected "\"$option\"" qsub "$option" 1 ok.sh
    done
    rejected '"-t"' qrsh -t 1-2 true
    rejected '"-sync"' qalter -sync y 1
    for command in qstat qdel qhold qrls qmod qacct qhost qselect qconf qquota qresub; do
        refused -bogus "$command" -bogus
    done
    no_jobs
}

@test "endless and oversized input is refused with the limit" {
    rejected limit qsub /dev/zero
    rejected limit qsub -@ /dev/zero ok.sh
    rejected limit eval 'yes 2>/dev/null | qsub'
    rejected 511 qsub -N "$(printf 'n%.0s' {1..512})" ok.sh
    rejected 256 qsub -l "$(seq -s , -f 'r%g=1' 5000)" ok.sh
    rejected 1000 qsub -ac "$(seq -s , -f 'c%g=1' 5000)" ok.sh
    rejected 2147483647 qsub -t 1-99999999999999999999 ok.sh
    yes '#$ -cwd' | head -n 200000 >options.sh
    rejected 10000 qsub options.sh
    no_jobs
}

@test "directives: several on a line, disabled, empty, and in a script without #!" {
    printf '%s\n' '' '#$ -N shapes -j y -pe smp 2 # two will do' '##$ -pe smp 3' '# #$ -N no' '#$' \
        true '#$ -l h_rt=259200' '#$ -soft -l h=elsewhere' >job.sh
    holds '["shapes",true,2,{"h_rt":"259200"},1]' \
        '[.name, .merge_stderr, (.request | .max_slots, .hard, (.soft | length))]' job.sh
}

@test "host requests take alternatives, wildcards and negation" {
    host=$(this_host)
    for request in "h=other|$host" "h=\"gpu-4*|${host:0:1}*\"" 'hostname=!(a|b)' 'arch=*'; do
        script job.sh "#\$ -l $request" true
        qsub -w v job.sh
    done
    for request in 'h=a|b' "hostname=!(a|$host)"; do
        script job.sh "#\$ -l $request" true
        run -1 qsub -w v job.sh
    done
}

@test "-S names the interpreter of a script without #!" {
    printf '%s\n' '#$ -S /usr/bin/perl' 'print 6 * 7, "\n";' >job.pl
    sync_job -o perl.out job.pl
    file_is perl.out 42
    printf '%s\n' '#$ -S "/usr/bin/env bash"' 'echo {1..3}' >job.sh
    sync_job -o bash.out job.sh
    file_is bash.out '1 2 3'
}

@test "Nextflow's, Cromwell's and Kaldi's submissions run" {
    script nextflow.sh '#$ -N nf-align_(1)' '#$ -cwd' "#\$ -o $WORK/nextflow.log" '#$ -j y' \
        '#$ -terse' '#$ -notify' '#$ -q all.q' '#$ -pe smp 2' '#$ -l h_rt=01:00:00' \
        '#$ -l h_rss=100M,mem_free=100M' 'echo $NSLOTS'
    same "$(qsub - <nextflow.sh)" 1
    script task.sh 'echo "$SGE_TASK_ID"'
    qsub -terse -V -b y -N cromwell_1 -wd "$WORK" -o cromwell.log -e /dev/null -pe smp 1 \
        -l mem_free=0.1g /usr/bin/env bash task.sh
    run -0 qsub -v PATH -cwd -S /bin/bash -j y -l 'arch=*' -o kaldi.log -tc 1 -t 1:3 -sync y task.sh
    same "$(grep -c 'Your job-array 3.*has been submitted' <<<"$output")" 1
    finished 1 2
    file_is nextflow.log 2
    file_is cromwell.log undefined
    file_is kaldi.log 1 2 3
}

@test "the listings that AiiDA, Martian, Open OnDemand and the exporters read" {
    same "$(qstat -ext -urg -xml -u '*' | xpath 'count(/*/queue_info | /*/job_info)')" 2
    sync_job ok.sh
    job=$(submit -r yes -q all.q -l h_rt=1:00:00 gate.sh)
    running "$job"
    same "$(qstat -s a -xml | xpath 'string(//queue_info/job_list/JB_job_number)')" "$job"
    same "$(qstat -xml -s psrz | xpath 'string(//job_list[@state="zombie"]/JB_job_number)')" "$JOB"
    same "$(qstat -r -xml | xpath 'string(//hard_request[@name="h_rt"])')" 3600
    same "$(qstat -r -xml | xpath 'string(//hard_req_queue)')" all.q
    same "$(qstat -r -xml -j "$job" | xpath 'concat(//CE_stringval, " ", //QR_name)')" '3600 all.q'
    same "$(qstat -g c -pe smp -xml | xpath 'string(//name)')" all.q
    same "$(qhost -q -xml | xpath 'string(//queuevalue[@name="slots_used"])')" 1
    same "$(qstat -u '*' -q '*' -xml -f | xpath 'count(//Queue-List/job_list)')" 1
    same "$(qstat -u '*' -F -xml | xpath 'count(//Queue-List/resource[@name="mem_free"])')" 1
    same "$(qacct -o "$(id -un)" -j "$JOB" | field jobnumber)" "$JOB"
}

@test "a comment needs no space before it, and an address matters only if mail is asked for" {
    script job.sh '#$ -l h_rt=1:00:00# an hour' '#$ -pe smp 2#cores' '#$ -A "a#b"' '#$ -M <your_email>'
    job=$(submit -h job.sh)
    prints h_rt=3600 job_field "$job" 'hard resource_list'
    prints 'a#b' job_field "$job" account
    rejected 'job.sh:5' qsub -m e job.sh
    job=$(USER=ada submit -h -m e -M '$USER@example.org' ok.sh)
    prints ada@example.org job_field "$job" mail_list
}
