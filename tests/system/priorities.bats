#!/usr/bin/env bats
# Tickets, urgency and queue priority: who may set them, what qstat shows, and what they do.
# shellcheck disable=SC2016
load cluster
load probes

order() { qstat -u '*' -s p | awk 'NR > 2 { print $1 }' | xargs; }
columns() { rows "$1" "$2" | squeeze | cut -d ' ' -f "$3"; } # columns JOB OPTION LIST
started() { drover events --json | jq -r 'select(.type == "started") | .job' | xargs; }
nice_values() { ps -L -o ni= -p "$(cat "pids.$1")" | sort -u | xargs; } # of all of a job's threads

@test "qstat shows the ratings in the order that jobs start in, and follows live changes" {
    qmod -d all.q
    add_complex licence INT '<=' YES NO 0 50
    qconf -mattr queue complex_values licence=9 all.q
    plain=$(submit ok.sh)
    shared=$(submit -js 5 ok.sh)
    urgent=$(submit -l licence=2 ok.sh)
    held=$(submit -h ok.sh)
    prints "$plain $shared $urgent $held" order

    put_scheduler weight_tickets_functional 10000 weight_ticket 0.25 weight_urgency 0.5
    qalter -ot 500 "$plain"
    prints "$urgent $shared $plain $held" order
    prints '0.55000 0.20000 500 500 500 0 0 0.00' columns "$plain" -ext 2,3,9-14
    prints '0.75000 1.00000 2500 0 0 2500 0 0.25' columns "$shared" -ext 2,3,9-14
    prints '1.00000 1.00000 1100 1100 0 0' columns "$urgent" -urg 2-7
    prints '1.00000 1.00000 0.50000 0.00000 0' columns "$urgent" -pri 2-6
    prints '0.00000 0.00000 0.00000 0.00000 0' columns "$held" -pri 2-6
    has "$(qstat -r)" 'licence=2 (100.000000)'
    same "$(qstat -r -xml | xpath 'string(//hard_request/@resource_contribution)')" 100.000000
    same "$(qstat -ext -urg -xml | xpath 'concat(//JB_rrcontr, " ", //job_list[2]/ftickets)')" '1100 2500'
    json_is '[1,0.75,0.55,0]' 'map(.rating.score // 0)' qstat --json
    prints 500 job_field "$plain" oticket

    drover stop
    drover start
    qmod -e all.q
    eventually prints "$urgent $shared $plain" started
}

@test "deadlines need deadlineusers, and override tickets an operator" {
    needs_root
    rejected 'qconf -au nobody deadlineusers' as nobody qsub -dl 203501020304 ok.sh
    qconf -au nobody deadlineusers
    job=$(submit_as nobody -h -dl 203501020304 ok.sh)
    has "$(rows "$job" -urg)" '01/02/2035 03:04:00'
    rejected '"-ot"' qsub -ot 5 ok.sh
    rejected operator as nobody qalter -ot 5 "$job"
    qconf -ao daemon
    as daemon qalter -ot 5 "$job"
    qconf -du nobody deadlineusers
    as nobody qalter -N renamed "$job"
    rejected deadline as nobody qalter -dl 203001020304 "$job"
    as nobody qalter -clearp dl "$job"
    as nobody qresub "$job"
    json_is '[5,0]' 'map(.override_tickets // 0)' qstat -u nobody --json
}

@test "a deadline moves a job ahead with no event to prompt it" {
    put_scheduler weight_urgency 1 weight_deadline 6000 schedule_interval 0.2
    qconf -mattr global load_report_time 1:0:0 global
    busy=$(submit gate.sh)
    running "$busy"
    wide=$(submit -pe smp 4 ok.sh)
    # It has the wide job's 3000 more once 2 s are left.
    due=$(submit -dl "$(date -d '+4 seconds' +%Y%m%d%H%M.%S)" gate.sh)
    eventually test -e "started.$due"
    in_state "$wide" qw
}

@test "jobs that name a queue of higher priority go first" {
    qconf -sq all.q | with qname express | load_object -Aq
    qmod -d '*'
    qconf -mattr queue dispatch_priority 50 express
    first=$(submit ok.sh)
    second=$(submit -q express ok.sh)
    prints "$second $first" order
    qconf -mattr scheduler weight_queue 0 global
    prints "$first $second" order
}

@test "reprioritize gives every process and thread a nice value by its tickets" {
    needs_root
    script threads.sh './gate.sh &' \
        'xz -T 2 --block-size=4k <(head -c 64k /dev/zero; exec sleep 60) -c >/dev/null &' \
        'jobs -p | xargs echo $$ >"pids.$JOB_ID"' 'wait -n'
    sed -i '1s/sh$/bash/' threads.sh
    rich=$(submit threads.sh)
    poor=$(submit threads.sh)
    eventually test -s "pids.$rich" -a -s "pids.$poor"
    eventually eval '(($(ps -L -o tid= -p "$(cat "pids.$poor")" | wc -l) > 3))'
    qalter -ot 1000 "$rich"
    qalter -ot 500 "$poor"
    qconf -mattr scheduler reprioritize_range 2-10 global
    put_scheduler reprioritize_interval 0:0:1
    put_global reprioritize true
    eventually prints 2 nice_values "$rich"
    eventually prints 5 nice_values "$poor"
    qalter -ot 0 "$rich"
    eventually prints 10 nice_values "$rich"
    eventually prints 2 nice_values "$poor"
    put_global reprioritize false
    eventually prints 0 nice_values "$rich"
}

@test "bad ranges and urgency_slots are refused" {
    refused 'such as 0:19' qconf -mattr scheduler reprioritize_range 9:1 global
    refused 'min, max, avg' qconf -mattr pe urgency_slots most smp
    needs_root
    refused 'personal cluster cannot go below 0' as nobody env HOME="$WORK" TMPDIR="$WORK" \
        drover run -- qconf -mattr scheduler reprioritize_range -5:5 global
}
