#!/usr/bin/env bats
# Resources whose units have ids.
# shellcheck disable=SC2016
load cluster
load probes
load binding

offer() { qconf -rattr exechost complex_values "$1" "${2:-$(this_host)}"; } # offer VALUES [HOST]

@test "jobs get different ids, and keep them through a crash of the master and a new list" {
    add_complex PHI RSMAP '<=' YES YES 0
    offer 'PHI=3(mic0 mic1 mic2),slots=4'
    same "$(qconf -se "$(this_host)" | field complex_values)" 'PHI=3(mic0 mic1 mic2),slots=4'
    start_job -l phi=1
    first=$JOB
    start_job -pe smp 2 -l PHI=1
    same "$(variable "$first" SGE_HGR_PHI), $(variable "$JOB" SGE_HGR_PHI)" 'mic0, mic1 mic2'
    same "$(job_field "$JOB" 'resource_map *1')" "PHI=$(this_host)=(mic1 mic2)"
    same "$(qstat -j "$JOB" -xml | xpath 'string(//GRU_value)')" 'mic1 mic2'
    json_is '["mic1","mic2"]' '.[0].rows[0].assignments[0].resource_map[0].ids' qstat -j "$JOB" --json
    waiter=$(submit -l PHI=1 note.sh)
    crash master
    drover start
    waits_because "$waiter" '0 of 3 left'
    offer 'PHI=4(mic2 mic1 mic0 mic3)'
    running "$waiter"
    same "$(variable "$waiter" SGE_HGR_PHI)" mic3
}

@test "ids are global or a host's, for each slot, job or host, and may be shared or be a default" {
    add_complex port RSMAP '<=' YES JOB 0
    add_complex card RSMAP '<=' YES HOST 1
    offer 'port=100(65000-65099)' global
    offer 'card=2(c0 c0)'
    start_job -pe smp 2 -l port=2
    same "$(variable "$JOB" SGE_HGR_port), $(variable "$JOB" SGE_HGR_card)" '65000 65001, c0'
    start_job -l port=1
    same "$(variable "$JOB" SGE_HGR_port), $(variable "$JOB" SGE_HGR_card)" '65002, c0'
    same "$(host_value port) $(host_value card)" '97 0'
    waits_because "$(submit ok.sh)" card=1
}

@test "a job in an advance reservation gets an id that was kept from others" {
    add_complex card RSMAP '<=' YES YES 0
    offer 'card=2(a b)'
    kept=$(reserve -d 600 -l card=1)
    start_job -l card=1
    waits_because "$(submit -l card=1 ok.sh)" 'kept for'
    job_prints b 'echo "$SGE_HGR_card"' -ar "$kept" -l card=1
}

@test "a topology mask confines a job to the cores near its id" {
    needs_processors_0_and_1
    pretend 'pack:2 core:1 pu:1' SCSC
    add_complex PHI RSMAP '<=' YES HOST 0
    offer 'PHI=2(mic0:SCSc mic1:ScSC)'
    start_job -binding explicit:0,0
    start_job -l PHI=1 -binding linear:1
    same "$(variable "$JOB" SGE_HGR_PHI) $(cat "cpus.$JOB")" 'mic1 1'
    waiter=$(submit -l PHI=1 -binding linear:1 ok.sh)
    waits_because "$waiter" 'within the topology masks'
    qdel "$waiter"
    start_job -l PHI=1
    same "$(variable "$JOB" SGE_HGR_PHI) $(cat "cpus.$JOB")" 'mic0 0'
}

@test "files describe maps, and give them back as they were" {
    cat >farm.conf <<'END'
complexes = ( { name = "fpga"; type = "rsmap"; consumable = "HOST"; } );
hosts = ( { name = "localhost"; complex_values = { fpga = "2(a[uuid=x,device=/dev/none0] b[device=/dev/none1])"; }; } );
queues = ( { name = "all.q"; hostlist = "localhost"; } );
END
    drover config apply farm.conf
    job_prints 'a b' 'echo "$SGE_HGR_fpga"' -l fpga=2
    drover config export >again.conf
    has "$(cat again.conf)" 'a[uuid=x,device=/dev/none0] b[device=/dev/none1]'
    drover config diff again.conf
}

@test "a map that makes no sense is refused, with the remedy" {
    add_complex card RSMAP '<=' YES YES 0
    add_complex plain INT '<=' YES YES 0
    rejected 'the list has 2' offer 'card=3(a b)'
    rejected 'type RSMAP' offer 'plain=2(a b)'
    rejected 'only a real host' offer 'card=1(a:SC)' global
    rejected 'a queue cannot offer' qconf -rattr queue complex_values 'card=1(a)' all.q
    rejected 'consumable YES, JOB or HOST' qconf -mattr complex consumable NO card
    rejected 'whole' qsub -l card=0.5 ok.sh
    rejected 'as in card=1, and cannot name them' qsub -l 'card=1(a)' ok.sh
    offer 'card=1(a)' global
    rejected 'keep one of the two' offer 'card=1(b)'
}
