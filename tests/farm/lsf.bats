#!/usr/bin/env bats
# Jobs written for LSF and PBS, on several hosts.
# shellcheck disable=SC2016
load farm
load ../system/lsf

hosts_of() { timeout 60 bsub -I "$@" 'echo $LSB_HOSTS' 2>/dev/null </dev/null | tail -n 1; }

@test "span, order and -m choose hosts, bpeek reads from afar, and the node file lists each slot" {
    add_host node2
    host_is node2 up
    add_complex speed INT '<=' YES NO 0
    qconf -mattr exechost complex_values speed=1 node1
    qconf -mattr exechost complex_values speed=2 node2
    prints node2 hosts_of -R 'order[speed]'
    prints node1 hosts_of -R 'order[-speed]'
    prints node1 hosts_of -R 'order[speed]' -m 'node1+1 others'
    prints node2 hosts_of -m 'node1+1 node2+2'
    prints 'node2 node2 node1' hosts_of -n 3 -R 'order[speed]'
    prints 'node1 node2' hosts_of -n 2 -R 'span[ptile=1] order[speed]' -m 'node1! node2'
    same "$(bjobs -noheader -o exec_host 5)" '2*node2:node1'
    prints $'node2\nnode1' lshosts -noheader -o hname -R 'order[speed]'

    job=$(bsubmit -m node2 -cwd "$DISK" -J 'far[3,8]' -o out.%I "echo element \$LSB_JOBINDEX; . $WORK/gate.sh")
    eventually prints $'<< output from stdout >>\nelement 8' bpeek "${job}[8]"
    [ ! -e disks/node1/out.8 ]
    release "$job"

    script nodes.pbs '#PBS -l nodes=2:ppn=2 -d /' 'sort "$PBS_NODEFILE" | xargs echo "$PBS_NUM_NODES"'
    timeout 60 qsub -sync y -o "$WORK/nodes" nodes.pbs
    file_is nodes '2 node1 node1 node2 node2'
}
