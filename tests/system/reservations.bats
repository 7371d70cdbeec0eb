#!/usr/bin/env bats
# Advance reservations and maintenance windows.
load cluster
load probes

says() { has "$(drover why "$1")" "$2"; } # says JOB WORDS
restart_master() { crash master && drover start; }
host() { qconf -sel; }
copy_queue() { qconf -sq all.q | with qname "$1" | load_object -Aq; }
window() { drover maintenance add --json --reason 'new disks' "$@" | jq -e .id; }

@test "a reservation opens and ends by itself, and its jobs end with it" {
    ar=$(qrsub -terse -a +1s -d 3)
    first=$(submit -ar "$ar" gate.sh)
    held=$(submit -ar "$ar" -h gate.sh)
    accounted "$first"
    finished "$held"
    says "$first" "killed because reservation $ar ended"
    says "$held" "because reservation $ar ended"
    same "$(acct_field "$first" arid)" "$ar"
    same "$(awk -F: -v job="$first" '$6 == job { print $44, ($45 > 0) }' "$SGE_ROOT/default/common/accounting")" "$ar 1"
    eventually prints '' qrstat
    same "$(drover events --json | jq -r 'select(.reservation > 0).type' | xargs)" \
        'reservation_granted reservation_begun reservation_closing reservation_ended'
}

@test "only jobs that end in time start before a reservation, and why names it" {
    ar=$(qrsub -terse -N course -a +2h -d 1h -pe smp 4)
    endless=$(submit gate.sh)
    long=$(submit -l h_rt=3:0:0 gate.sh)
    inside=$(submit -ar "$ar" gate.sh)
    running "$(submit -l h_rt=1:0:0 gate.sh)"
    says "$endless" "would run into reservation $ar (course)"
    has "$(qsub -w p -l h_rt=3:0:0 ok.sh 2>&1)" "reservation $ar (course)"
    says "$long" "Estimated start: $(qrstat -xml | xpath 'string(//end_time)')"
    says "$inside" "Estimated start: $(qrstat -xml | xpath 'string(//start_time)')"
    prints "$(id -un) has deleted advance_reservation $ar" qrdel course
    running "$endless"
    running "$long"
    finished "$inside"
}

@test "a reservation and its jobs outlast kill -9 and a change of configuration" {
    ar=$(qrsub -terse -d 1h -pe smp 2)
    inside=$(submit -ar "$ar" -t 1-3 gate.sh)
    eventually prints '1 2' tasks "$inside" r
    before=$(qrstat -ar "$ar" --json)
    restart_master
    qconf -mattr queue seq_no 7 all.q
    prints "$before" qrstat -ar "$ar" --json
    outside=$(submit -t 1-3 gate.sh)
    eventually prints '1 2' tasks "$outside" r
    same "$(tasks "$inside" qw)" 3
    has "$(qstat -f)" ' 2/4/4 '
    has "$(qhost -q)" ' 2/4/4 '
    says "$inside" "reservation $ar is full"
    says "$outside" "slots are kept for reservation $ar"
    qrdel "$ar"
    restart_master
    accounted "$inside"
    says "$inside.1" "deleted reservation $ar"
    eventually prints '1 2 3' tasks "$outside" r
    same "$(qrsub -terse -d 1h)" $((ar + 1))
}

@test "a job must fit its reservation, which must fit beside the others" {
    add_complex seats INT '<=' YES YES 0
    set_host_values global seats=3
    ar=$(qrsub -terse -d 10m -l seats=2)
    rejected "reservation $ar" qrsub -d 10m -l seats=2
    rejected 'seats=3' qsub -ar "$ar" -l seats=3 ok.sh
    rejected 'slots=2' qsub -ar "$ar" -pe smp 2 ok.sh
    rejected 'not made with -l exclusive' qsub -ar "$ar" -l exclusive ok.sh
    rejected 'longer than' qsub -ar "$ar" -l h_rt=1:0:0 ok.sh
    outside=$(submit -l seats=2,h_rt=60 gate.sh)
    inside=$(submit -ar "$ar" -l seats=2,h_vmem=200M gate.sh)
    running "$inside"
    in_state "$outside" qw
    rejected running qalter -ar 0 "$inside"
    prints 'verification: found suitable queue(s)' qrsub -w v -d 10m -l seats=1
    json_is "[$ar]" 'map(.id)' qrstat --json
}

@test "a reserved queue cannot be removed" {
    copy_queue spare.q
    ar=$(qrsub -terse -a +1d -d 1h -q spare.q)
    refused "reservation $ar" qconf -dq spare.q
    qrdel "$ar"
    qconf -dq spare.q
}

@test "quotas do not bind a reservation's jobs, and a queue's calendar must outlast it" {
    add_quota nothing 'users * to slots=0'
    running "$(submit -ar "$(qrsub -terse -d 1h)" gate.sh)"
    add_calendar closing "$(date -d '+2 days' +%d.%m.%Y)=off" NONE
    qconf -mattr queue calendar closing all.q
    rejected 'queue closes' qrsub -d 3d
    qrsub -d 1h
}

@test "qrdel -f does not wait for a host that is away" {
    ar=$(qrsub -terse -d 1h)
    job=$(submit -ar "$ar" gate.sh)
    running "$job"
    crash execd
    has "$(qrdel "$ar")" 'for deletion'
    same "$(qrstat -ar "$ar" | field state)" d
    rejected invalid qsub -ar "$ar" ok.sh
    has "$(qrdel -f "$ar")" 'has deleted'
    no_jobs
}

@test "who may reserve, use and delete" {
    needs_root
    rejected arusers as nobody qrsub -d 60
    rejected operator as nobody drover maintenance add "$(host)" --start now --duration 1h --reason x
    qconf -au nobody arusers
    theirs=$(as nobody qrsub -terse -d 1h)
    shared=$(qrsub -terse -d 1h -u '@arusers,daemon,!daemon')
    submit_as nobody -h -ar "$shared" ok.sh
    rejected 'no access' as daemon qsub -ar "$shared" ok.sh
    rejected operator as nobody qrdel "$shared"
    json_is "[$shared]" 'map(.id)' qrstat --json
    json_is "[$theirs,$shared]" 'map(.id)' qrstat -u '*' --json
    put_global max_advance_reservations 2
    rejected max_advance_reservations qrsub -d 60
    as nobody qrdel "$theirs"
}

@test "bad times and names are refused with their cause, and odd names stay text" {
    rejected duration qrsub -a +1h
    rejected past qrsub -a 200001011200 -d 60
    rejected disagree qrsub -a +1h -e +3h -d 1h
    rejected 'after the start' qrsub -a +2h -e +1h
    rejected years qrsub -d 500w
    rejected 'not a date' qrsub -a soon -d 60
    rejected '"-masterq"' qrsub -d 60 -masterq all.q
    rejected empty qrdel ''
    rejected nodeX drover maintenance add nodeX --start now --duration 1h --reason x
    rejected --start drover maintenance add "$(host)" --duration 1h --reason x
    qrsub -N 'a<&">' -e +2h -d 1h
    same "$(qrstat -ar 'a*' -xml | xpath 'concat(//name, " ", //state, " ", //duration)')" 'a<&"> w 01:00:00'
}

@test "a window says what overlaps it, and lets only shorter jobs start" {
    endless=$(submit gate.sh)
    brief=$(submit -l h_rt=600 gate.sh)
    running "$endless"
    running "$brief"
    ar=$(qrsub -terse -a +150m -d 1h)
    said=$(drover maintenance add "$(host)" --start +2h --duration 1h --reason 'new disks')
    has "$said" "job $endless (gate.sh)"
    has "$said" "reservation $ar"
    lacks "$said" "job $brief "
    restart_master
    id=$(drover maintenance list --json | jq '.[0].id')
    long=$(submit -l h_rt=3:0:0 gate.sh)
    running "$(submit -l h_rt=1:0:0 gate.sh)"
    says "$long" "would run into maintenance window $id (new disks)"
    has "$(qstat -explain a)" "maintenance window $id (new disks)"
    refused 'does not exist' qrdel "$id"
    drover maintenance remove "$id"
    running "$long"
}

@test "nothing starts during a window, even in a new queue, and it ends by itself" {
    add_hostgroup @rack "$(host)"
    id=$(window @rack --start now --end +1h)
    copy_queue new.q
    job=$(submit -q new.q -l h_rt=5 ok.sh)
    says "$job" "the host is in maintenance window $id"
    same "$(qstat -f -q new.q -xml | xpath 'string(//Queue-List/state)')" d
    window "$(host)" --start now --duration 1s
    drover maintenance remove "$id"
    accounted "$job"
    prints '' drover maintenance list
    same "$(drover events --json | jq -r .type | grep -E 'maintenance_ended|started' | xargs)" \
        'maintenance_ended maintenance_ended started'
}

@test "a superior queue neither blocks nor preempts a reservation's jobs" {
    copy_queue high.q
    for list in all.q=1 'slots=4(all.q)'; do
        qconf -mattr queue subordinate_list "$list" high.q
        ar=$(qrsub -terse -q all.q -pe smp 2 -d 1h)
        first=$(submit -ar "$ar" gate.sh)
        running "$first"
        high=$(submit -q high.q -pe smp 4 gate.sh)
        running "$high"
        running "$(submit -ar "$ar" gate.sh)"
        in_state "$first" r
        in_state "$high" r
        qrdel "$ar"
        release "$high"
        eventually no_jobs
    done
}

@test "a queue cannot shrink below what is reserved in it" {
    qrsub -a +1h -d 1h -pe smp 3
    rejected 'cannot shrink' qconf -mattr queue slots 2 all.q
    qconf -mattr queue slots 3 all.q
}