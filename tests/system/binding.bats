#!/usr/bin/env bats
# -binding and -mbind. `tests/run vm` runs this file on cgroup v2 with two NUMA nodes.
# shellcheck disable=SC2016
load cluster
load probes
load binding

AFFINITY='grep Cpus_allowed_list /proc/self/status | cut -f 2'
POLICY='head -n 1 /proc/self/numa_maps | cut -d " " -f 2'

needs_two_nodes() {
    [ -n "${DROVER_TEST_VM:-}" ] || skip "needs the two NUMA nodes of tests/run vm"
}

@test "a job runs on its core and no other, under either executor" {
    needs_processors_0_and_1
    for executor in 'cgroup fork' fork; do
        qconf -rattr global executor "$executor" global
        pretend 'pack:2 core:1 pu:1' SCSC
        job_prints 1 "$AFFINITY" -binding explicit:1,0
        job_prints 0-1 "$AFFINITY" -binding set linear:2
    done
}

@test "the cores of this very machine are given out, and a cpuset holds a job to its own" {
    needs_ability cpusets
    start_job -binding linear:1
    own=$(variable "$JOB" SGE_BINDING)
    same "$(cat "cpus.$JOB")" "$(taskset -c "${own// /,}" sh -c "$AFFINITY")"
    has "$(host_value m_topology_inuse)" c
    release "$JOB"
    finished "$JOB"
    job_prints "$(cat "cpus.$JOB")" "taskset -c 0-1023 sh -c '$AFFINITY'" -binding linear:1
}

@test "a job waits for cores that others have, also after a crash of the master" {
    pretend 'pack:2 core:2 pu:2' SCTTCTTSCTTCTT
    start_job -binding env linear:1:0,1
    first=$JOB
    same "$(variable "$first" SGE_BINDING)" '2 3'
    same "$(cat "cpus.$first")" "$(sh -c "$AFFINITY")"
    start_job -binding env linear:2
    same "$(variable "$JOB" SGE_BINDING)" '4 5 6 7'
    same "$(job_field "$JOB" binding)" 'env linear:2'
    same "$(job_field "$JOB" 'binding *1')" "$(this_host)=1,0:1,1"
    has "$(qstat -r)" 'env linear:2'
    waiter=$(submit -binding env striding:2:1 note.sh)
    waits_because "$waiter" 'needs cores that other jobs have'

    crash master
    drover start
    shows m_topology_inuse SCTTcttscttctt
    waits_because "$waiter" '1 of 4 cores free'
    qconf -mattr queue seq_no 1 all.q
    waits_because "$waiter" '1 of 4 cores free'
    release "$first"
    running "$waiter"
    same "$(variable "$waiter" SGE_BINDING)" '0 1 2 3'
}

@test "the host file has the cores with -binding pe, and -V passes no other job's" {
    pretend 'pack:2 core:2 pu:1' SCCSCC
    job_prints 0,0:0,1:1,0 'cut -d " " -f 4 "$PE_HOSTFILE"' -pe smp 3 -binding pe linear_per_task:1
    job_prints UNDEFINED 'cut -d " " -f 4 "$PE_HOSTFILE"' -pe smp 2 -binding env linear:1
    SGE_BINDING=7 SGE_HGR_gpu=1 job_prints none 'echo "${SGE_BINDING-none}$SGE_HGR_gpu"' -V
}

@test "a binding comes from directives and qalter, and a wrong one is refused" {
    pretend 'pack:1 core:2 pu:1' SCC
    printf '#$ -binding ENV Linear:3 -mbind Cores\r\necho "$SGE_BINDING"\r\n' >three.sh
    job=$(submit -o out three.sh)
    same "$(job_field "$job" binding) $(job_field "$job" mbind)" 'env linear:3 cores'
    waits_because "$job" 'cores that the host does not have'
    rejected 'does not have' qsub -w e three.sh
    rejected 'add -binding' qalter -clearp binding "$job"
    qalter -binding env explicit:0,1 -mbind NONE "$job"
    accounted "$job"
    file_is out 1
    has "$(acct_field "$job" category)" '-binding env explicit:0,1'
    rejected 'striding:N:STEP' qsub -binding striding:2 ok.sh
    rejected 'must be followed by' qsub -binding env -cwd ok.sh
    rejected 'add -pe' qsub -binding pe linear:1 ok.sh
    rejected 'round_robin or nlocal' qsub -mbind local ok.sh
}

@test "a JSV sees a binding, and may set another" {
    verifier jsv.sh 'echo "LOG INFO saw $(param binding_strategy) $(param binding_type) $(param binding_exp_core1)"' \
        'echo PARAM binding_strategy striding_automatic' 'echo PARAM binding_amount 2' \
        'echo PARAM binding_step 3' 'echo PARAM mbind cores:strict' 'echo RESULT STATE CORRECT'
    has "$(qsub -h -jsv "$WORK/jsv.sh" -binding env explicit:0,0:1,5 ok.sh 2>&1)" 'saw explicit env 5'
    same "$(job_field 1 binding) $(job_field 1 mbind)" 'env striding:2:3 cores:strict'
}

@test "the memory of a NUMA node is not promised twice" {
    pretend 'pack:2 [numa(memory=100000000)] core:2 pu:1' SCCSCC
    [ -d /sys/devices/system/node/node0 ] || skip "needs NUMA node 0"
    start_job -binding env explicit:0,0 -mbind cores -l mem_free=60M
    waiter=$(submit -binding env explicit:0,1 -mbind cores -l mem_free=60M ok.sh)
    waits_because "$waiter" 'more memory than the NUMA nodes have left'
    release "$JOB"
    accounted "$waiter"
    same "$(acct_field "$waiter" exit_status)" 0
}

@test "-mbind sets the memory policy" {
    [ -e /proc/self/numa_maps ] || skip "the kernel has no NUMA"
    job_prints bind "$POLICY | cut -d : -f 1" -mbind nlocal
    job_prints interleave "$POLICY | cut -d : -f 1" -mbind round_robin
    job_prints prefer "$POLICY | cut -d : -f 1" -binding linear:1 -mbind cores
}

@test "memory follows the cores to their node, and forced_numa holds it there" {
    needs_two_nodes
    needs_ability cpusets
    nodes='grep Mems_allowed_list /proc/self/status | cut -f 2'
    job_prints $'bind:1\n1' "$POLICY; $nodes" -binding explicit:1,0 -mbind cores:strict
    job_prints 0-1 "$nodes" -binding explicit:1,0 -mbind cores
    job_prints interleave:0-1 "$POLICY" -mbind round_robin
    job_prints $'bind:0-1\n0-2' "$POLICY; $AFFINITY" -pe smp 3 -mbind nlocal
    qconf -rattr global cgroups_params forced_numa=false global
    job_prints $'bind:1\n0-1' "$POLICY; $nodes" -binding explicit:1,0 -mbind cores:strict
}
