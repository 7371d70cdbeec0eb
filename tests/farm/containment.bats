#!/usr/bin/env bats
# Cores, ids and memory limits of a job that is on several hosts.
# shellcheck disable=SC2016
load farm

@test "each host of a parallel job has its own ids, cores and memory limit" {
    export HWLOC_SYNTHETIC='pack:2 core:2 pu:1'
    add_host node2
    add_host node3
    add_complex card RSMAP '<=' YES YES 0
    add_complex port RSMAP '<=' YES JOB 0
    qconf -rattr exechost complex_values 'card=2(a b)' node2
    qconf -rattr exechost complex_values 'card=2(c d)' node3
    qconf -rattr exechost complex_values port=4 global
    both=(-pe mpi 4 -masterq all.q@node2 -q '*@node2,*@node3')

    script show.sh 'echo "$HOSTNAME: $SGE_HGR_card, $SGE_HGR_port, $SGE_BINDING"'
    script job.sh ./show.sh 'qrsh -inherit -V -cwd node3 ./show.sh' 'cut -d " " -f 1,4 "$PE_HOSTFILE"'
    run_job -o out "${both[@]}" -l card=1,port=2 -binding pe linear:2:1,0 job.sh
    file_is out 'node2: a b, 0 1, 2 3' 'node3: c d, , 2 3' 'node2 1,0:1,1' 'node3 1,0:1,1'

    [[ $(on node3 drover status) != *'memory limits'* ]] || skip "memory cannot be limited here"
    script hog.sh 'qrsh -inherit node3 dd if=/dev/zero of=/dev/null bs=100M count=1' '. ./gate.sh'
    has "$(qsub -sync y -cwd "${both[@]}" -l m_mem_free=20M hog.sh 2>&1)" 'm_mem_free limit of 40.000M'
}
