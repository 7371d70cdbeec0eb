#!/usr/bin/env bats
# What jobs ask for, who may run where, and what drover why says about it.
# shellcheck disable=SC2016
load cluster
load probes

set_attribute() { qconf -mattr "$@" 2>/dev/null; }
waits_because() { has "$(drover why "$1")" "$2"; } # waits_because JOB WORDS

@test "memory requests reserve memory under any of its names, and the largest counts" {
    set_attribute exechost complex_values mem_pool=1G "$(this_host)"
    first=$(submit -pe smp 2 -l h_vmem=300M,mem_free=200M gate.sh)
    running "$first"
    has "$(qhost -F mem_pool)" hc:mem_pool=424.000M
    second=$(submit -l mfree=500M gate.sh)
    waits_because "$second" 'needs mem_pool=500.000M, and the host has less left, on 1 of 1 host'
    rejected '1.000G in all' qsub -w e -l vf=2G ok.sh
    release "$first"
    running "$second"
}

@test "a new cluster's pool is the host's memory, and a site can add a name for it" {
    json_is true '.[0].resources | .mem_pool == .mem_total' qhost -F --json
    add_complex tmem MEMORY '<=' YES NO 100M
    set_attribute global memory_resources tmem global
    set_attribute exechost complex_values mem_pool=1G "$(this_host)"
    running "$(submit -l tmem=500M gate.sh)"
    running "$(submit -l h_vmem=8G gate.sh)"
    has "$(qhost -F mem_pool)" hc:mem_pool=424.000M
}

@test "what running jobs hold is counted again after a restart and a change of capacity" {
    add_complex seats INT '<=' YES YES 0
    set_attribute exechost complex_values seats=3 global
    running "$(submit -l seats=2 gate.sh)"
    crash master
    drover start
    has "$(qhost -F seats)" gc:seats=1
    set_attribute exechost complex_values seats=1 global
    job=$(submit -l seats=1 gate.sh)
    waits_because "$job" '0 of 1 left'
    set_attribute exechost complex_values seats=3 global
    running "$job"
}

@test "-select picks by any value, and drover why names the term that fails" {
    add_complex bigmem BOOL == YES NO 0
    script job.sh "#\$ -select \"num_proc > 0 && !(arch =~ '^sol') && (mem_free > 900T || bigmem)\""
    job=$(submit job.sh)
    waits_because "$job" 'term "(mem_free > 900T || bigmem)" is not true, on 1 of 1 host'
    waits_because "$job" 'no bigmem'
    run ! qselect -select bigmem
    set_attribute exechost complex_values bigmem=true "$(this_host)"
    accounted "$job"
    prints "all.q@$(this_host)" qselect -select bigmem
}

@test "a wrong -select is refused with its file and line, and qalter replaces a good one" {
    script job.sh '#$ -select "mem_fre > 1G"'
    rejected 'job.sh:2' qsub job.sh
    has "$stderr" 'did you mean "mem_free"'
    job=$(submit -select 'ncpus < 0' gate.sh)
    prints 'ncpus < 0' job_field "$job" select
    qalter -select NONE "$job"
    running "$job"
}

@test "a queue's select holds for all its jobs, and follows what is in use" {
    set_attribute queue select 'slots > 3' all.q
    first=$(submit gate.sh)
    second=$(submit gate.sh)
    running "$first"
    waits_because "$second" "the queue's select term \"slots > 3\" is not true"
    release "$first"
    running "$second"
}

@test "a load threshold puts the queue in alarm, and says which" {
    set_attribute queue load_thresholds mem_free=900T all.q
    job=$(submit gate.sh)
    matches "$(qstat -explain a)" 'alarm: hl:mem_free=.*threshold is 900.000T'
    prints "all.q@$(this_host)" qselect -qs a
    waits_because "$job" 'the queue is in alarm'
    set_attribute queue load_thresholds mem_free=1K all.q
    running "$job"
}

@test "the reason for disabling a queue is shown, and survives a restart" {
    qmod -d all.q --reason 'new disks'
    job=$(submit gate.sh)
    drover stop
    drover start
    has "$(qstat -explain a)" 'disabled: new disks'
    json_is 'new disks' '.queues[0].disabled_reason' qstat -f --json
    waits_because "$job" '(new disks)'
    qmod -e all.q
    running "$job"
    lacks "$(qstat -explain a)" disks
}

@test "a job waits, with the reason, when a resource that it asks for is removed" {
    add_complex seats INT '<=' YES YES 0
    job=$(submit -l seats=1 gate.sh)
    drop_complex seats
    waits_because "$job" 'the configuration has changed: unknown resource "seats"'
    qalter -l NONE "$job"
    running "$job"
}

@test "a queue in which a job runs cannot be removed" {
    job=$(submit gate.sh)
    running "$job"
    rejected "while job $job runs" qconf -dq all.q
    rejected "while job $job runs" qconf -dattr queue hostlist "$(this_host)" all.q
    in_state "$job" r
}

@test "qtype keeps batch or interactive jobs out" {
    set_attribute queue qtype BATCH all.q
    rejected 'no interactive jobs' qrsh true
    set_attribute queue qtype INTERACTIVE all.q
    qrsh true
    rejected 'no serial batch jobs' qsub -w e ok.sh
}

@test "departments and default projects are recorded, and projects can be enforced" {
    set_attribute global enforce_project true global
    rejected 'needs a project' qsub ok.sh
    add_project chips
    printf '%s\n' "name $(id -un)" 'default_project chips' | load_object -Auser
    printf '%s\n' 'name design' 'type DEPT' "entries @$(id -gn)" | load_object -Au
    rejected 'did you mean "chips"' qsub -P chip ok.sh
    sync_job ok.sh
    prints chips acct_field "$JOB" project
    prints design acct_field "$JOB" department
    set_attribute queue xprojects chips all.q
    rejected 'does not take project chips' qsub -w e ok.sh
}

@test "an operator controls others' jobs but cannot read or steer them, and an owner their queue" {
    needs_root
    qconf -ao nobody
    job=$(submit -h -v SECRET=x gate.sh)
    as nobody qalter -p 9 "$job"
    refused priority as nobody qalter -S /bin/evil "$job"
    refused environment as nobody qalter -v A=b "$job"
    lacks "$(as nobody qstat -j "$job")" SECRET
    has "$(qstat -j "$job")" SECRET=x
    refused permission as daemon qmod -d all.q
    set_attribute queue owner_list daemon all.q
    as daemon qmod -d all.q
    qconf -am daemon
    as daemon qconf -mattr queue slots 1 all.q
}

@test "the cluster's own lists and min_uid refuse a submission" {
    needs_root
    add_userset staff nobody
    set_attribute global user_lists staff global
    rejected 'keep daemon out' as daemon qsub ok.sh
    set_attribute global user_lists NONE global
    set_attribute global min_uid 2 global
    rejected min_uid as daemon qsub ok.sh
    set_attribute queue user_lists staff all.q
    qselect -U nobody
    run ! qselect -U daemon
}

@test "drover why tells how a job ended, by id, name or task" {
    sync_job -N slow -l h_rt=1 gate.sh
    matches "$(drover why slow)" "^Job $JOB \(slow\) ended at .* status 137.*exceeding its h_rt limit"
    sync_job -t 1-5 -b y 'exit $((SGE_TASK_ID == 3))'
    matches "$(drover why "$JOB")" "^Job $JOB\.3 .* status 1,.*4 of the tasks"
    json_is '["ended"]' '[.findings[].state]' drover why --json "$JOB.2"
    rejected 'no such task' drover why "$JOB.9"
    rejected 'never been' drover why 999
    broken=$(submit -o /no/such/place ok.sh)
    eventually waits_because "$broken" /no/such/place
}

lacks_value() { lacks "$(qhost -F "$1")" ":$1="; }

@test "the pool keeps its size without a sensor, and memory requests wait while it has none" {
    set_attribute global sensors arch global
    eventually lacks_value mem_total
    set_attribute queue seq_no 2 all.q
    huge=$(submit -l h_vmem=900T gate.sh)
    waits_because "$huge" 'needs mem_pool=900.000T, and the host has less'
    crash master
    drover start
    small=$(submit -l h_vmem=200M gate.sh)
    eventually waits_because "$small" "no sensor has reported the host's mem_total"
    set_attribute global sensors load global
    running "$small"
    in_state "$huge" qw
}

@test "INFINITY lifts a mere limit, and fits no finite consumable, pool or quota" {
    add_complex tmem MEMORY '<=' YES NO 100M
    set_attribute global memory_resources 'tmem h_vmem' global
    set_attribute exechost complex_values mem_pool=1G "$(this_host)"
    running "$(submit -l h_vmem=INFINITY gate.sh)"
    has "$(qhost -F mem_pool)" hc:mem_pool=924.000M
    rejected '1.000G in all' qsub -w e -l tmem=INFINITY ok.sh
    set_attribute global memory_resources tmem global
    set_attribute complex consumable YES h_vmem
    set_attribute exechost complex_values h_vmem=2G "$(this_host)"
    rejected '2.000G in all' qsub -w e -l h_vmem=INFINITY ok.sh
    has "$(qhost -F h_vmem)" hc:h_vmem=2.000G
    set_attribute exechost complex_values h_vmem=INFINITY "$(this_host)"
    running "$(submit -l h_vmem=INFINITY gate.sh)"
    add_quota memory 'users * to h_vmem=3G'
    rejected 'limits h_vmem' qsub -w e -l h_vmem=INFINITY ok.sh
}

@test "a running job keeps the defaults and the memory that it started with" {
    add_complex gpu INT '<=' YES YES 1
    set_attribute exechost complex_values gpu=4,mem_pool=1G "$(this_host)"
    running "$(submit -l h_vmem=300M gate.sh)"
    set_attribute complex default 0 gpu
    running "$(submit gate.sh)"
    set_attribute complex default 2 gpu
    set_attribute complex default 100M mem_free
    set_attribute global memory_resources mem_free global
    crash master
    drover start
    has "$(qhost -F gpu)" hc:gpu=3
    has "$(qhost -F mem_pool)" hc:mem_pool=724.000M
}

@test "a fraction of an INT and a soft selection are refused" {
    add_complex gpu INT '<=' YES YES 0
    rejected 'fractions need type DOUBLE' qsub -l gpu=0.5 ok.sh
    rejected 'fractions need type DOUBLE' qconf -mattr complex default 0.5 gpu
    rejected 'cannot be -soft' qsub -soft -select 'ncpus > 0' ok.sh
    no_jobs
    script job.sh '#$ -soft -l gpu=1.0' true
    qsub -h -select 'ncpus > 0' job.sh
    qsub -h -soft -l gpu=1 -hard -select 'ncpus > 0' ok.sh
}

@test "a start that makes a selection true wakes its job" {
    set_attribute global load_report_time 1:00:00 global
    add_complex gpu INT '<=' YES YES 0
    set_attribute exechost complex_values gpu=1 "$(this_host)"
    job=$(submit -select 'gpu == 0' gate.sh)
    waits_because "$job" '"gpu == 0" is not true'
    submit -l gpu=1 gate.sh
    running "$job"
}

@test "a job can be altered after what it names is removed, and drover why names that" {
    qconf -sq all.q | with qname b.q initial_state disabled | load_object -Aq
    add_project chips
    add_complex seats INT '<=' YES NO 0
    printf '%s\n' 'jcname plain' 'options -j y' | load_object -Ajc
    job=$(submit -q b.q -P chips -jc plain gate.sh)
    seated=$(submit -l seats=1 gate.sh)
    qconf -dq b.q
    qconf -dprj chips
    qconf -djc plain
    drop_complex seats
    waits_because "$job" 'unknown queue "b.q"'
    qalter -N renamed -p -5 "$job" "$seated"
    prints renamed job_field "$seated" job_name
    qalter -l h_rt=100 "$job"
    rejected 'unknown queue "c.q"' qalter -q c.q "$job"
    qalter -q all.q "$job"
    running "$job"
}
